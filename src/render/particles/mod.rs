//! Where particles are kept on the GPU, and the passes that bring them to a frame's tick.

mod colliders;
mod flow_textures;
mod layer_table;
mod pool;
mod poses;
pub(crate) mod programs;
mod rings;
mod simulation;

pub(crate) use simulation::{Batch, Simulation};
