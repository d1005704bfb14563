//! The flames and smoke of a spreading fire.
//!
//! They are ordinary fires, made anew for each frame from the burn times and the camera alone, so
//! a frame that is sought equals one that is played.
//!
//! 1. Each burning cell has a flame that crosses it with the front (`cell`).
//! 2. Cells are merged into square blocks that grow with distance, each one fire (`blocks`).
//! 3. Each tall prop on a burning cell has a fire too (`props`).
//! 4. Those fires join the world's own (`frame`), and their lights are pooled (`lights`).

mod blocks;
mod cell;
mod effects;
mod frame;
mod key;
mod lights;
mod props;

pub(super) use effects::FrontEffects;
pub(super) use frame::FrameFires;
