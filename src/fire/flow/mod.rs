//! Flows of hot gas, solved ahead of time and kept as tables that particles ride.
//!
//! [`FlowSettings`] describes a source in still air, and [`Flow::solve`] turns it into a [`Flow`].
//! None of this needs a GPU.

mod advection;
mod confinement;
mod file;
mod gas;
mod grid;
mod multigrid;
mod noise;
mod obstacle;
mod openings;
mod packing;
mod presets;
mod pressure;
mod settings;
mod source;
mod table;

pub use obstacle::{Obstacle, ObstacleKind};
pub(crate) use presets::{PRESETS, shipped};
pub use settings::FlowSettings;
pub(crate) use settings::MAX_OBSTACLES;
pub use table::Flow;
