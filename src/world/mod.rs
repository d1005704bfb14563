//! A scene at one time. It joins fire and game, and draws the sprites.

mod models;
mod renderer;
mod rig;
mod sprites;
mod state;
#[cfg(test)]
mod tests;
mod timeline;

pub use renderer::Renderer;
pub use state::World;
