//! Tiled maps, as terrain and the things that stand on it.
//!
//! The `tiled` crate trusts its input: it allocates what a count asks for, inflates without bound,
//! follows templates in circles and indexes past short data. So [`reader`] hands it only documents
//! that [`screen`] has checked and rewritten, and the cells of layers go round it, through [`cells`].

mod builder;
mod canvas;
mod cells;
mod footprint;
mod pictures;
mod properties;
mod reader;
mod screen;
mod solid;
mod spawn;
mod stamp;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use crate::{
    base::error::{Diagnostic, Result},
    game::{
        squad::{Monster, Squad},
        terrain::Terrain,
    },
};

/// Cells in all the layers of a map, those made for overlapping tiles included.
const MAX_CELLS: usize = 1 << 25;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TiledMap {
    pub terrain: Terrain,
    /// In the order of the file.
    pub spawns: Vec<Spawn>,
    /// What messages call the object of each spawn.
    pub objects: Vec<String>,
    /// Every file that was read, the map first.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Spawn {
    /// `effect` is as the map spells it: a name, or a path from the map's folder.
    Fire {
        effect: String,
        position: [f64; 3],
        scale: f32,
        intensity: f32,
        light: f32,
        prop: Option<String>,
    },
    Squad(Squad),
    Monster(Monster),
}

/// Reads an orthogonal TMX map. Its cell (x, y) is the square metre centred on (x, 0, y).
pub(crate) fn load(path: &Path) -> Result<TiledMap> {
    let (map, sources) = reader::read(path)?;
    builder::build(&map, sources)
}

pub(super) fn json_refusal(path: &Path) -> Diagnostic {
    Diagnostic::new("Tiled's JSON formats are not supported")
        .with_help("in Tiled, use File > Save As and choose .tmx (.tsx for a tileset)")
        .in_file(path)
}
