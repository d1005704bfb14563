//! Real-time fire for any wgpu program.
//!
//! [`Fires`] holds what burns, as plain data. A [`Renderer`] simulates and draws it on your device,
//! into your encoder and your target:
//!
//! ```no_run
//! use pyrelight::{Camera, Emitter, Fires, Renderer, Settings, Target, Viewpoint, effect::Effect};
//!
//! # fn host(device: &wgpu::Device, queue: &wgpu::Queue, color: &wgpu::TextureView) -> pyrelight::Result<()> {
//! let mut renderer = Renderer::new(device, queue);
//! let mut fires = Fires::new(Settings::default())?;
//! fires.spawn(Emitter::new(Effect::builtin("campfire")?, [0.0; 3]))?;
//!
//! // Each frame:
//! let mut encoder = device.create_command_encoder(&Default::default());
//! fires.set_time(2.5)?;
//! let camera = Camera::from_viewpoint(&Viewpoint::default(), [1280, 720]);
//! renderer.prepare(&mut encoder, &fires, &[camera])?;
//! renderer.draw(&mut encoder, 0, &Target::new(color))?;
//! queue.submit([encoder.finish()]);
//! # Ok(()) }
//! ```
//!
//! A [`Scene`] is a whole file: fires, a camera, a map and actors. A [`World`] plays one, and
//! [`Headless`] renders that to an [`Image`]. The [`grid`] and [`squad`] modules need no GPU.

#![deny(missing_docs)]
#![forbid(unsafe_code)]

mod base;
pub mod export;
mod fire;
mod game;
mod render;
mod scene;
mod world;

pub use base::{
    camera::{Camera, Viewpoint},
    error::{Diagnostic, Error, Place, Result},
    files::read_text,
    image::Image,
    limits,
};
#[cfg(feature = "flip")]
pub use export::compare::{Comparison, compare};
pub use export::headless::{Headless, PendingImage};
pub use fire::{
    Collider, ColliderId, ColliderShape, Controls, Detail, Emitter, FireId, Fires, Heat,
    Importance, Keyframe, Keyframes, Lighting, Lod, Mesh, Post, Sampling, Settings, Sun, Tonemap,
    Waypoint, effect, flow, particles::Light,
};
pub use game::{grid, spread, squad};
pub use render::{
    Draw, Falloff, Fog, MotionVectors, Particle, Precompile, Resolution, Show, Stats, Target,
    gpu::{PassTime, Timings, adapters, open_device, useful_features},
};
#[cfg(feature = "import")]
pub use scene::import;
pub use scene::{Atlas, Effects, Palette, Scene, Source};
pub use world::{Renderer, Sprite, World};

/// The manual's pages that hold Rust, so that `cargo test` checks their snippets.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;

    #[doc = include_str!("../docs/contact.md")]
    struct Contact;

    #[doc = include_str!("../docs/solver.md")]
    struct Solver;

    #[doc = include_str!("../docs/embedding.md")]
    struct Embedding;

    #[cfg(feature = "serde")]
    #[doc = include_str!("../docs/gameplay.md")]
    struct Gameplay;

    #[doc = include_str!("../docs/paths.md")]
    struct Paths;

    #[doc = include_str!("../docs/spread.md")]
    struct Spread;

    #[doc = include_str!("../docs/sprites.md")]
    struct Sprites;

    #[doc = include_str!("../docs/squads.md")]
    struct Squads;
}
