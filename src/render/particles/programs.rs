//! The programs that run over particles.

use crate::{
    base::layout::constants,
    fire::{
        effect::shape::{DRAW_MEASURES, DRAW_RADIUS, DRAW_SHAPE},
        particles::{
            Constants,
            layout::{Pose, RingParams, WORKGROUP},
            packing,
        },
    },
    render::gpu::Program,
};

/// The files that every such program starts with, and then its own.
macro_rules! particle_files {
    ($($file:literal),+) => {
        $crate::render::gpu::shader_files![
            "common.wgsl", "table.wgsl", "words.wgsl", "particles/layer.wgsl", "particles/pool.wgsl", $($file),+
        ]
    };
}

pub(crate) use particle_files;

/// What those files share with Rust.
pub(crate) fn declarations() -> String {
    [constants![WORKGROUP], RingParams::wgsl(), Pose::wgsl(), packing::declarations()].concat()
}

pub(crate) static BIRTH: Program = Program {
    declarations: || declarations() + &constants![DRAW_SHAPE, DRAW_RADIUS, DRAW_MEASURES],
    default_layer: || Constants::plain().birth.to_string(),
    ..Program::new("birth", particle_files!["particles/shapes.wgsl", "particles/birth.wgsl"])
};

pub(crate) static STEP: Program = Program {
    declarations,
    default_layer: || Constants::plain().step.to_string(),
    ..Program::new(
        "step",
        particle_files!["particles/forces.wgsl", "particles/flow.wgsl", "particles/step.wgsl"],
    )
};
