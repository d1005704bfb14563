//! Fire on the GPU: the pool, the step, and the passes that turn particles into a picture.

mod batch_view;
mod bloom;
mod composite;
mod depth;
mod fog;
pub(crate) mod gpu;
mod importance;
mod inspect;
mod layout;
mod motion;
mod output;
mod particle_program;
mod particles;
mod precompile;
mod programs;
mod quads;
mod rect;
mod renderer;
mod resolution;
mod smoke;
mod sort;
mod splat;
mod target;
mod texture;
mod variants;
mod view_images;
mod view_plan;

pub use fog::{Falloff, Fog};
pub use inspect::{Particle, Stats};
pub use precompile::Precompile;
#[cfg(test)]
pub(crate) use programs::LAYOUTS;
pub(crate) use programs::PROGRAMS;
pub(crate) use renderer::FireRenderer;
pub use resolution::Resolution;
pub(crate) use smoke::GroundShadow;
pub use target::{Draw, MotionVectors, Show, Target};
