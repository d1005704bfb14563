//! What the CPU knows of particles: who is born, how far they can get and how bright they are.
//!
//! A particle is a function of its identity and the tick, so the GPU holds nothing that cannot be
//! replayed. Each frame, [`roster`] decides which births exist.

pub(crate) mod layout;
mod light;
mod lives;
mod params;
mod plan;
mod poses;
mod reach;
mod roster;
mod sampling;
pub(crate) mod schedule;
pub(crate) mod thinning;
mod waves;

pub use light::Light;
pub(crate) use plan::{LayerPlan, Plans};
pub(crate) use roster::{Roster, Stream};
