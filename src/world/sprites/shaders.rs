//! The programs of the sprite layer, and the structs that they share with Rust.

use crate::{
    base::layout::{constant, constants, shared_structs},
    game::terrain::TALLEST_WALL,
    render::gpu::{Program, shader_files},
};

/// The states of a holder, a prop that carries a flame.
pub(super) const HOLDS_FLAME: u32 = 1;
pub(super) const GONE_OUT: u32 = 2;
pub(super) const TOP: u32 = 4;
pub(super) const STROKE: u32 = 0;
pub(super) const CELL: u32 = 1;
pub(super) const OUTLINE: u32 = 2;
pub(super) const DIGIT: u32 = 3;
/// Of the atlas.
pub(super) const MIP_LEVELS: u32 = 4;
/// The cells over which the ground fades out past the map's edge.
pub(super) const FADE_MARGIN: f64 = 8.0;
/// The period of the noise texture.
pub(super) const NOISE_SIDE: i32 = 64;

fn declarations() -> String {
    let floats = [
        ("FADE_MARGIN", FADE_MARGIN as f32),
        ("NOISE_SIDE", NOISE_SIDE as f32),
        ("LAST_MIP", (MIP_LEVELS - 1) as f32),
    ];
    constants![HOLDS_FLAME, GONE_OUT, TOP, STROKE, CELL, OUTLINE, DIGIT, TALLEST_WALL]
        + &floats.map(|(name, value)| constant(name, value)).concat()
}

macro_rules! sprite_program {
    ($name:literal, [$($file:literal),+], $flags:expr) => {
        Program {
            flags: $flags,
            declarations,
            ..Program::new($name, shader_files!["common.wgsl", "table.wgsl", "sprites/globals.wgsl", $($file),+])
        }
    };
}

pub(crate) static SHADOWS: Program = sprite_program!("shadows", ["sprites/shadows.wgsl"], &[]);
pub(crate) static SILHOUETTES: Program =
    sprite_program!("silhouettes", ["sprites/silhouettes.wgsl"], &[]);
pub(crate) static OVERLAYS: Program = sprite_program!("overlays", ["sprites/overlays.wgsl"], &[]);
pub(crate) static GROUND: Program = sprite_program!(
    "ground",
    ["sprites/light.wgsl", "sprites/terrain.wgsl", "sprites/scorch.wgsl", "sprites/ground.wgsl"],
    &["WALLS", "TILED", "SCORCHED"]
);
pub(crate) static WALLS: Program =
    sprite_program!("walls", ["sprites/light.wgsl", "sprites/walls.wgsl"], &["WALLS"]);
pub(crate) static BILLBOARDS: Program =
    sprite_program!("billboards", ["sprites/light.wgsl", "sprites/billboards.wgsl"], &["WALLS"]);

pub(crate) static PROGRAMS: &[&Program] =
    &[&SHADOWS, &SILHOUETTES, &GROUND, &OVERLAYS, &WALLS, &BILLBOARDS];

// The fields are described in WGSL.
shared_structs! {
    struct Globals {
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
        to_moon: [f32; 3],
        bins_per_metre: f32,
        smoke: [f32; 4],
        smoke_used: [f32; 2],
        ember_phase: f32,
        _padding: f32,
        seen: [f32; 4],
        shaded: [f32; 4],
        scorched: [f32; 4],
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

    struct PointLight {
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
        exposed_edges: u32,
        first: u32,
        count: u32,
    }

    struct Billboard {
        rect: [f32; 4],
        anchor: [f32; 3],
        hang: f32,
        size: [f32; 2],
        setback: f32,
        holder: u32,
        charred: f32,
        embers: f32,
        consumed: f32,
        _padding: f32,
    }

    struct Silhouette {
        rect: [f32; 4],
        foot: [f32; 2],
        along: [f32; 2],
        across: [f32; 2],
        spread: f32,
        darkness: [u8; 4],
    }

    struct OverlayShape {
        start: [f32; 2],
        end: [f32; 2],
        radius: f32,
        kind: u32,
        color: [u8; 4],
        _padding: u32,
    }
}
