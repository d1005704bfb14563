//! What the importers take and give.

use std::path::PathBuf;

use crate::{
    base::{error::Diagnostic, image::Image},
    game::grid::Grid,
};

/// An emitter file as a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Imported {
    /// The text of the scene file.
    pub toml: String,
    /// The texture as its engine shows it, and the bare `.png` file name under which the scene expects it beside itself.
    /// That is never the name of the emitter's own texture file.
    pub texture: Option<(String, Image)>,
    /// The file that the texture was read from, unless it was embedded.
    pub texture_file: Option<PathBuf>,
    /// What could not be honoured.
    pub warnings: Vec<Diagnostic>,
}

/// Choices that an emitter file leaves open.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Whether y points down in a file that has no `yCoordFlipped`. By default it does in a pex
    /// file, and points up in the others.
    pub y_down: Option<bool>,
    /// What to call the texture; by default, the emitter file's stem and `-texture.png`. It is
    /// reduced to a safe, bare name, so take the outcome from [`Imported::texture`].
    pub texture_name: Option<String>,
}

/// The cells of a Tiled map, without its look.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TiledGrid {
    /// Its open and blocked cells.
    pub grid: Grid,
    /// The map, and the tilesets, templates and images that it uses.
    pub files: Vec<PathBuf>,
    /// What was odd about those files, but not wrong.
    pub warnings: Vec<Diagnostic>,
}
