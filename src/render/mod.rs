//! Fire on the GPU: the pool, the step, and the passes that turn particles into a picture.

mod batch_view;
mod bloom;
mod composite;
mod depth;
pub(crate) mod gpu;
mod importance;
mod inspect;
mod layout;
mod particle_program;
mod particles;
mod programs;
mod quads;
mod rect;
mod renderer;
mod smoke;
mod sort;
mod splat;
mod target;
mod texture;
mod view_images;
mod view_plan;

pub use inspect::{Particle, Stats};
#[cfg(test)]
pub(crate) use programs::LAYOUTS;
pub(crate) use programs::PROGRAMS;
pub(crate) use renderer::FireRenderer;
pub(crate) use smoke::GroundShadow;
pub use target::{Draw, Show, Target};
