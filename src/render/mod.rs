//! Fire on the GPU: the pool, the step, and the passes that turn particles into a picture.

mod bloom;
mod canvas;
mod census;
pub(crate) mod gpu;
mod importance;
mod layout;
mod particles;
mod picture;
mod programs;
mod quads;
mod renderer;
mod sight;
mod splat;
mod target;

pub use census::{Particle, Stats};
#[cfg(test)]
pub(crate) use programs::LAYOUTS;
pub(crate) use programs::PROGRAMS;
pub(crate) use renderer::FireRenderer;
pub use target::{Draw, Show, Target};
