//! The programs that run over particles.

use crate::{
    base::layout::{constant, constants},
    fire::{
        effect::{
            Collide, Event,
            shape::{DRAW_MEASURES, DRAW_RADIUS, DRAW_SHAPE},
            wrinkles::WRINKLE_REACH,
        },
        mesh::DistanceField,
        particles::{
            Constants, instancing,
            layout::{
                CONVEX_TRIES, ColliderParams, KIND_MESH, KIND_PLANE, MESH_TRIES, MOST_HITS,
                PlacementParams, Pose, RingParams, SHEET_KNOTS, TrailPoint, UNITS_A_METRE,
                WORKGROUP,
            },
            packing,
        },
    },
    render::gpu::Program,
};

/// The files that every such program starts with, and then its own.
macro_rules! particle_files {
    ($($file:literal),+) => {
        $crate::render::gpu::shader_files![
            "common.wgsl", "table.wgsl", "words.wgsl", "particles/layer.wgsl",
            "particles/uniforms.wgsl", "particles/pool.wgsl", "particles/surface.wgsl", $($file),+
        ]
    };
}

pub(crate) use particle_files;

/// What those files share with Rust.
pub(crate) fn declarations() -> String {
    [
        constants![WORKGROUP, DRAW_SHAPE],
        constant("SHEET_KNOTS", SHEET_KNOTS as u32),
        RingParams::wgsl(),
        TrailPoint::wgsl(),
        Pose::wgsl(),
        packing::declarations(),
        instancing::declarations(),
    ]
    .concat()
}

pub(crate) static BIRTH: Program = Program {
    flags: &["INSTANCED"],
    declarations: || declarations() + &constants![DRAW_RADIUS, DRAW_MEASURES],
    default_layer: || Constants::plain().birth.to_string(),
    ..Program::new("birth", particle_files!["particles/shapes.wgsl", "particles/birth.wgsl"])
};

/// What `step.wgsl` and `collide.wgsl` share with Rust.
fn step_declarations() -> String {
    let responses = [Collide::Slide, Collide::Bounce, Collide::Die, Collide::Off]
        .map(|mode| constant(&format!("COLLIDE_{mode:?}").to_uppercase(), mode as u32));
    let events = [Event::Life, Event::Death, Event::Hit]
        .map(|event| constant(&format!("ON_{event:?}").to_uppercase(), event as u32));
    [
        declarations(),
        responses.concat(),
        events.concat(),
        constants![
            UNITS_A_METRE,
            KIND_PLANE,
            KIND_MESH,
            MOST_HITS,
            CONVEX_TRIES,
            MESH_TRIES,
            WRINKLE_REACH
        ],
        constant("UNITS_A_CELL", DistanceField::UNITS_A_CELL),
        constant("SKIN", DistanceField::SKIN),
        constant("COLLIDER_TEXELS", size_of::<ColliderParams>() as u32 / 16),
        ColliderParams::wgsl(),
        PlacementParams::wgsl(),
    ]
    .concat()
}

pub(crate) static STEP: Program = Program {
    flags: &["INSTANCED", "NEAR_COLLIDERS", "NEAR_MESHES"],
    general: &["NEAR_COLLIDERS", "NEAR_MESHES"],
    declarations: step_declarations,
    default_layer: || Constants::plain().step.to_string(),
    ..Program::new(
        "step",
        particle_files![
            "particles/forces.wgsl",
            "particles/flow.wgsl",
            "particles/collide.wgsl",
            "particles/step.wgsl"
        ],
    )
};
