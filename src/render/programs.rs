//! The list of the fire's shader programs.

use super::{
    bloom::BLOOM,
    composite::COMPOSITE,
    depth::LINEAR_DEPTH,
    gpu::Program,
    importance::IMPORTANCE,
    inspect::INSPECT,
    motion::MOTION,
    particles::programs::{BIRTH, STEP},
    quads::QUADS,
    smoke::{DENSITY, SMOKE_LIGHT},
    sort::{SORT, SORT_KEYS},
    splat::{DEPOSIT, LIST_CUT, RESOLVE, WIPE},
};

pub(crate) static PROGRAMS: &[&Program] = &[
    &BIRTH,
    &STEP,
    &DEPOSIT,
    &QUADS,
    &MOTION,
    &SORT_KEYS,
    &IMPORTANCE,
    &INSPECT,
    &SORT,
    &RESOLVE,
    &WIPE,
    &LIST_CUT,
    &LINEAR_DEPTH,
    &BLOOM,
    &DENSITY,
    &SMOKE_LIGHT,
    &COMPOSITE,
];

#[cfg(test)]
pub(crate) static LAYOUTS: &[&[crate::base::layout::Layout]] =
    &[crate::fire::particles::layout::LAYOUTS, super::layout::LAYOUTS];
