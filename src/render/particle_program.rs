//! What the programs that draw or list particles have in common.

use super::{depth::DEPTH_TILE, gpu::Program, particles::programs, target::Show};
use crate::{
    base::layout::{constant, constants},
    fire::{
        effect::sheet::GAPS_A_WIDTH,
        particles::{Constants, KERNEL_MEAN},
    },
};

/// `look_program!("name", ["own.wgsl"], ["OWN_FLAG"], own declarations)`: a program that starts
/// with `particle.wgsl`.
macro_rules! look_program {
    ($name:literal, [$($file:literal),+], [$($flag:literal),*], $declarations:expr) => {
        $crate::render::gpu::Program {
            name: $name,
            files: $crate::render::particles::programs::particle_files!["particles/particle.wgsl", $($file),+],
            flags: &["INSTANCED", "CHANGING", "LOCAL", "GREYED", "CULL", "LIT", "FOG", "RANGE", "THIN_SMOKE", "CULL_SMOKE", "CULL_FLAT_SMOKE" $(, $flag)*],
            declarations: || $crate::render::particle_program::declarations() + ($declarations).as_str(),
            ..$crate::render::particle_program::LOOK
        }
    };
}

pub(super) use look_program;

pub(super) const LOOK: Program = Program {
    general: &["CHANGING", "LOCAL", "GREYED", "FOG", "RANGE"],
    numbers: &["SHOW"],
    default_layer: || Constants::plain().look.to_string(),
    ..Program::new("", &[])
};

pub(super) fn declarations() -> String {
    programs::declarations()
        + &constants![KERNEL_MEAN, GAPS_A_WIDTH, DEPTH_TILE]
        + &show_constants()
}

/// The values that the constant `SHOW` can have.
pub(super) fn show_constants() -> String {
    let shows = [Show::Fire, Show::Importance, Show::Curvature, Show::Lod, Show::Overdraw];
    shows.map(|show| constant(&format!("SHOW_{show:?}").to_uppercase(), show as u32)).concat()
}
