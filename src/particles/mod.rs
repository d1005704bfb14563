//! Who is born, where they are kept and how they are advanced.
//!
//! A particle is a function of its identity and the tick, so the GPU holds nothing that cannot be
//! replayed. Each frame, [`roster`] decides on the CPU which births exist, and [`simulation`]
//! brings the pool into line with that.

pub(crate) mod layout;
mod light;
mod lives;
mod params;
mod plan;
mod pool;
mod poses;
mod reach;
mod rings;
mod roster;
mod sampling;
mod schedule;
mod simulation;
mod thinning;
mod waves;

pub use light::Light;
pub(crate) use plan::{LayerPlan, Plans};
pub(crate) use roster::{Roster, Stream};
pub(crate) use simulation::{BIRTH, Batch, STEP, Simulation};
