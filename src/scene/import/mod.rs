//! Other programs' files: Particle Designer emitters and Tiled maps.
//!
//! ```no_run
//! let imported = pyrelight::import::emitter("comet.plist".as_ref())?;
//! for warning in &imported.warnings {
//!     eprintln!("{warning}");
//! }
//! print!("{}", imported.toml);
//! # Ok::<(), pyrelight::Error>(())
//! ```

mod designer;
mod encoded;
mod text;
pub(crate) mod tiled;
mod xml;

use std::path::{Path, PathBuf};

use crate::base::{
    error::{Diagnostic, Result},
    image::Image,
};

/// An emitter file as a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Imported {
    /// The text of the scene file.
    pub toml: String,
    /// The texture, and the bare `.png` file name under which the scene expects it beside itself.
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

/// Reads a Particle Designer emitter: an XML or binary plist, a pex file or JSON. The content
/// tells which, not the name. Nothing is written.
///
/// # Errors
/// If the file cannot be read or is not an emitter. A texture that cannot be had is a warning.
pub fn emitter(path: &Path) -> Result<Imported> {
    emitter_with(path, &Options::default())
}

/// As [`emitter`], with choices.
///
/// # Errors
/// As for [`emitter`].
pub fn emitter_with(path: &Path, options: &Options) -> Result<Imported> {
    designer::import(path, options)
}
