//! A scene as a sheet of frames, for engines that play flipbooks.

mod bake;
mod baker;
mod cell;
mod engine;
mod files;
mod framing;
mod godot;
mod map;
mod maps;
mod settings;
mod sheet;
mod sidecar;
mod timeline;
mod trial;

pub use engine::Engine;
pub use files::SheetPaths;
pub use map::Map;
pub use maps::MapSheet;
pub use settings::Flipbook;
pub use sheet::Sheet;
