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
mod imported;
mod text;
pub(crate) mod tiled;
mod xml;

use std::path::Path;

pub use imported::{Imported, Options, TiledGrid};

use crate::base::error::Result;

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

/// Reads which cells of a Tiled map are open, as [`Scene::grid`](crate::Scene::grid) would give
/// them. No image is decoded.
///
/// # Errors
/// If the file cannot be read or is not an orthogonal map.
pub fn tiled_grid(path: &Path) -> Result<TiledGrid> {
    let map = tiled::load_undrawn(path)?;
    Ok(TiledGrid { grid: map.terrain.grid, files: map.files, warnings: map.warnings })
}
