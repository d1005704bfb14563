//! A scene at one time. It joins fire and game, and draws the sprites.

mod edit;
mod front;
mod hash;
mod hazards;
mod host;
mod models;
mod play;
mod renderer;
mod rig;
mod spreading;
mod sprites;
mod state;
#[cfg(test)]
mod tests;
mod timeline;

pub use host::Sprite;
pub use renderer::Renderer;
pub use state::World;
