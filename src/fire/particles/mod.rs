//! What the CPU knows of particles: who is born, how far they can get and how bright they are.
//!
//! A particle is a function of its identity and the tick, so the GPU holds nothing that cannot be
//! replayed. Each frame, a [`FramePlan`] decides which births exist.

mod bounds;
mod culling;
mod flow_clock;
mod frame_plan;
mod general;
pub(crate) mod instancing;
pub(crate) mod layout;
pub(super) mod light;
pub(crate) mod lineage;
pub(super) mod lives;
pub(crate) mod mean_particle;
pub(crate) mod obstacles;
pub(crate) mod packing;
mod params;
pub(super) mod plan;
pub(super) mod radiance;
pub(super) mod sampling;
pub(crate) mod schedule;
mod stream;
pub(crate) mod thinning;
mod tracers;
mod trail;
mod waves;

pub(crate) use frame_plan::FramePlan;
pub use light::Light;
pub(crate) use params::Constants;
pub(crate) use plan::{LayerPlan, PlanCache};
pub(crate) use radiance::KERNEL_MEAN;
pub(crate) use sampling::{sheet_neighbours, sheet_trust};
pub(crate) use stream::Stream;
