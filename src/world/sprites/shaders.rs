//! The programs of the sprite layer, and the structs that they share with Rust.

use crate::{
    base::layout::shared_structs,
    render::gpu::{Program, program},
};

pub(crate) static SHADOWS: Program =
    program!("shadows", ["common.wgsl", "sprites/stage.wgsl", "sprites/shadows.wgsl"], &[], &[]);
pub(crate) static CASTS: Program =
    program!("casts", ["common.wgsl", "sprites/stage.wgsl", "sprites/casts.wgsl"], &[], &[]);
pub(crate) static MARKS: Program =
    program!("marks", ["common.wgsl", "sprites/stage.wgsl", "sprites/marks.wgsl"], &[], &[]);
pub(crate) static GROUND: Program = program!(
    "ground",
    [
        "common.wgsl",
        "sprites/stage.wgsl",
        "sprites/light.wgsl",
        "sprites/terrain.wgsl",
        "sprites/ground.wgsl",
    ],
    &["WALLS", "TILED"],
    &[]
);
pub(crate) static WALLS: Program = program!(
    "walls",
    ["common.wgsl", "sprites/stage.wgsl", "sprites/light.wgsl", "sprites/walls.wgsl"],
    &["WALLS"],
    &[]
);
pub(crate) static CARDS: Program = program!(
    "cards",
    ["common.wgsl", "sprites/stage.wgsl", "sprites/light.wgsl", "sprites/cards.wgsl"],
    &["WALLS"],
    &[]
);

pub(crate) static PROGRAMS: &[&Program] = &[&SHADOWS, &CASTS, &GROUND, &MARKS, &WALLS, &CARDS];

// The fields are described in WGSL.
shared_structs! {
    struct Stage {
        to_clip: [[f32; 4]; 4],
        to_ground: [[f32; 4]; 3],
        floor_depth: [f32; 3],
        relief: f32,
        eye: [f32; 4],
        right: [f32; 3],
        stretch: f32,
        up: [f32; 3],
        wall_rise: f32,
        ambient: [f32; 3],
        ripple: u32,
        moon: [f32; 3],
        layers: u32,
        background: [f32; 3],
        bins_per_metre: f32,
        seen: [f32; 4],
        shaded: [f32; 4],
        origin: [i32; 2],
        map_size: [i32; 2],
        density: [f32; 2],
        bin_corner: [f32; 2],
        bin_count: [i32; 2],
        shadow_size: [u32; 2],
        shadow_columns: u32,
        shadowed: u32,
        coarseness: f32,
        distant_pixel: f32,
    }

    struct Frame {
        corner: [u16; 2],
        size: [u16; 2],
        average: [u8; 4],
        _padding: u32,
    }

    struct Lamp {
        position: [f32; 3],
        range: f32,
        color: [f32; 3],
        core: f32,
        channel: u32,
        _padding: [u32; 3],
    }

    struct Ground {
        first: u32,
        count: u32,
        ripples: u32,
        distant: [u8; 4],
    }

    struct Face {
        cell: [i32; 2],
        bottom: f32,
        top: f32,
        side: u32,
        brinks: u32,
        first: u32,
        count: u32,
    }

    struct Card {
        rect: [f32; 4],
        anchor: [f32; 3],
        hang: f32,
        size: [f32; 2],
        setback: f32,
        holder: u32,
    }

    struct Silhouette {
        rect: [f32; 4],
        foot: [f32; 2],
        along: [f32; 2],
        across: [f32; 2],
        spread: f32,
        darkness: [u8; 4],
    }

    struct Mark {
        start: [f32; 2],
        end: [f32; 2],
        radius: f32,
        shape: u32,
        color: [u8; 4],
        _padding: u32,
    }
}
