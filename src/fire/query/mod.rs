//! What a game can ask of its fires, with no GPU: heat, bounds and light.
//!
//! A few particles of each layer are traced once, in still air (`trace`), and boxed age by age
//! (`profile`). A fire's history then says where each age's boxes are now (`volume`). A grid of
//! loose bounds (`index`) keeps that work to the fires near the question.

mod grid;
mod index;
pub(super) mod memo;
mod model;
mod profile;
mod questions;
mod reach;
mod trace;
mod volume;

pub use questions::Heat;
