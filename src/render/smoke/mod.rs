//! The order and the light of smoke, without a sort.
//!
//! Smoke adds its optical depth to a coarse grid. Each particle then looks up how much of it lies
//! in front of it, and the light that reaches it.

mod grid;
mod passes;

pub(crate) use passes::GroundShadow;
pub(super) use passes::{DENSITY, SMOKE_LIGHT, SmokeVolumes, declarations};
