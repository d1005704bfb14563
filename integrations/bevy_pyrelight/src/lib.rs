//! Real-time fire for Bevy. Add [`FirePlugin`], and spawn a [`Fire`]:
//!
//! ```ignore
#![doc = include_str!("../examples/minimal.rs")]
//! ```

#![deny(missing_docs)]
#![forbid(unsafe_code)]
#![allow(clippy::type_complexity, reason = "Bevy's queries are long types")]

mod asset;
mod colliders;
mod components;
mod heat;
mod lights;
mod meshes;
mod pose;
mod render;
mod report;
mod simulation;

use bevy::{camera::visibility::VisibilitySystems, prelude::*};

pub use asset::FireEffect;
pub use components::{
    BurntOut, EffectSource, Fire, FireCamera, FireCollider, FireSettings, FireTeleport,
};
pub use heat::{FireHeat, Heat};
pub use lights::FireLight;
pub use pyrelight;

/// Simulates and draws every [`Fire`]. Add it after `DefaultPlugins`.
///
/// Without a renderer, as on a server, fires still burn and [`FireHeat`] still answers.
#[derive(Default)]
pub struct FirePlugin;

/// The systems that hand each [`Fire`] to the simulation. They run in `PostUpdate`, after
/// transforms and visibility are propagated.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FireSystems;

impl Plugin for FirePlugin {
    fn build(&self, app: &mut App) {
        let loader = asset::EffectLoader::new(app);
        app.init_asset::<FireEffect>()
            .register_asset_loader(loader)
            .register_type::<Fire>()
            .register_type::<FireCamera>()
            .register_type::<FireCollider>()
            .init_resource::<meshes::Converted>()
            .init_resource::<FireSettings>()
            .init_resource::<simulation::Simulation>()
            .configure_sets(
                PostUpdate,
                FireSystems
                    .after(TransformSystems::Propagate)
                    .after(VisibilitySystems::VisibilityPropagate)
                    .before(VisibilitySystems::CheckVisibility),
            )
            .add_systems(
                PostUpdate,
                (
                    simulation::advance,
                    meshes::forget_changed,
                    colliders::follow_entities,
                    simulation::follow_entities,
                    simulation::retire,
                    lights::follow_fires,
                )
                    .chain()
                    .in_set(FireSystems),
            );
        render::build(app);
    }
}
