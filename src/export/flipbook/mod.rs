//! A scene as a sheet of frames, for engines that play flipbooks.

mod bake;
mod cell;
mod framing;
mod motion;
mod settings;
mod sheet;
mod timeline;

pub use settings::Flipbook;
pub use sheet::Sheet;
