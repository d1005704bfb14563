//! Game logic on a grid: lines, paths and squads. Nothing here uses the GPU or knows a particle.

pub mod grid;
pub mod spread;
pub mod squad;
pub mod terrain;
