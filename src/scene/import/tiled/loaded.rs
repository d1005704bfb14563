//! What a map becomes.

use std::path::PathBuf;

use crate::{
    base::error::Diagnostic,
    game::{
        squad::{Monster, Squad},
        terrain::Terrain,
    },
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TiledMap {
    pub terrain: Terrain,
    /// In the order of the file.
    pub spawns: Vec<Spawn>,
    /// What messages call the object of each spawn.
    pub objects: Vec<String>,
    /// Every file that the map uses, itself first.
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
