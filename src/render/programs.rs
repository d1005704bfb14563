//! Every shader program, with the constants that pick its variants.

use super::{
    gpu::{Program, program},
    particles::{BIRTH, STEP},
};

/// Programs that look at particles start with the constants of `layer.wgsl` and `particle.wgsl`.
macro_rules! particle_program {
    ($name:literal, $($file:literal)+ $(, $flag:literal)*) => {
        program!(
            $name,
            ["common.wgsl", "words.wgsl", "layer.wgsl", "pool.wgsl", "forces.wgsl", "particle.wgsl", $($file),+],
            &["EVEN", "BALLISTIC", "VARYING_FORCES", "MOVING", "GREYED", "CARRIED", "GLOW", "STREAK", "CULL" $(, $flag)*],
            &["KEY_COUNTS", "VARYING_CURVES", "SHOW"]
        )
    };
}

pub(super) static DEPOSIT: Program = particle_program!(
    "deposit", "pyramid.wgsl" "sums.wgsl" "deposit.wgsl", "SMOKE", "DEPTH", "NEAREST"
);
pub(super) static QUADS: Program = particle_program!(
    "quads",
    "quads.wgsl",
    "SMOKE",
    "DEPTH",
    "TEXTURED",
    "SORTED",
    "COVERS",
    "HAZE",
    "WIDE_ONLY"
);
pub(super) static SORT_KEYS: Program = particle_program!("sort keys", "sort_keys.wgsl");
pub(super) static RECORD: Program = particle_program!("record", "record.wgsl");
pub(super) static CENSUS: Program = particle_program!("census", "census.wgsl");
pub(super) static SORT: Program = program!("sort", ["sort.wgsl"], &[], &[]);
pub(super) static RESOLVE: Program = program!(
    "resolve",
    ["words.wgsl", "pyramid.wgsl", "resolve.wgsl"],
    &["BLURRED", "SHARP", "COARSER", "SMOKE"],
    &[]
);
pub(super) static SURFACES: Program =
    program!("surfaces", ["common.wgsl", "surfaces.wgsl"], &[], &[]);
pub(super) static BLOOM: Program =
    program!("bloom", ["common.wgsl", "bloom.wgsl"], &["COVERED", "ROUND"], &[]);
pub(super) static COMPOSITE: Program = program!(
    "composite",
    ["common.wgsl", "composite.wgsl"],
    &["SMOKE", "COVERED", "DISPLAYED", "HAZE", "BLOOM", "BACKDROP", "FILM", "DITHER", "ENCODE"],
    &["SHOW"]
);

pub(crate) static PROGRAMS: &[&Program] = &[
    &BIRTH, &STEP, &DEPOSIT, &QUADS, &SORT_KEYS, &RECORD, &CENSUS, &SORT, &RESOLVE, &SURFACES,
    &BLOOM, &COMPOSITE,
];

#[cfg(test)]
pub(crate) static LAYOUTS: &[&[crate::base::layout::Layout]] =
    &[crate::fire::particles::layout::LAYOUTS, super::layout::LAYOUTS];
