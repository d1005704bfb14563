//! Tiled maps, as terrain and the things that stand on it.
//!
//! [`read`] parses each file, XML or JSON, into the one [`model`]. [`build`] walks its layers and
//! makes tiles, walls, fuel and spawns of them. What Tiled opens in spite of a fault, such as a
//! missing image, is a warning here.

mod build;
pub(crate) mod loaded;
mod model;
mod read;
mod sources;
#[cfg(test)]
mod tests;
mod warnings;

use std::path::Path;

use self::{loaded::TiledMap, sources::Sources, warnings::Warnings};
use crate::base::error::Result;

/// Reads an orthogonal map. Its cell (x, y) is the square metre centred on (x, 0, y).
pub(crate) fn load(path: &Path) -> Result<TiledMap> {
    load_with(path, true)
}

/// As [`load`], but no image is decoded, and so the terrain has no tiles to draw.
pub(crate) fn load_undrawn(path: &Path) -> Result<TiledMap> {
    load_with(path, false)
}

fn load_with(path: &Path, is_drawn: bool) -> Result<TiledMap> {
    let warnings = Warnings::default();
    let mut sources = Sources::new(path, &warnings);
    let map = read::map(&mut sources)?;
    build::terrain(&map, sources, is_drawn)
}
