//! Where particles are kept on the GPU, and the passes that bring them to a frame's tick.

mod pool;
mod rings;
mod simulation;

pub(crate) use simulation::{BIRTH, Batch, STEP, Simulation};
