//! Other programs' files as scenes see them. A build without the importers refuses theirs clearly.

use std::path::{Path, PathBuf};

use super::node::Site;
use crate::{
    base::{
        error::{Diagnostic, Error, Result},
        files::{self, has_extension},
        image::Image,
    },
    game::{
        grid,
        squad::{Monster, Squad},
        terrain::Terrain,
    },
};

/// A Particle Designer file as a scene.
pub(super) struct Emitter {
    pub toml: String,
    pub texture: Option<(String, Image)>,
    pub texture_file: Option<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

/// A map, and what its file places on it.
pub(super) struct Map {
    pub terrain: Terrain,
    pub fires: Vec<Fire>,
    pub squads: Vec<Squad>,
    pub monsters: Vec<Monster>,
    /// Where each squad and each monster was placed.
    pub objects: [Vec<Object>; 2],
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

pub(super) struct Fire {
    pub effect: String,
    pub position: [f64; 3],
    pub scale: f32,
    pub intensity: f32,
    pub light: f32,
    pub prop: Option<String>,
    pub object: Object,
}

/// An object in a map's file.
pub(super) struct Object {
    pub file: PathBuf,
    pub name: String,
}

impl Object {
    /// Moves the blame for `error` here, if it lies on `site`, which only names the map.
    pub fn blame(&self, error: Error, site: &Site) -> Error {
        let (Error::Input(fault), named) = (&error, site.diagnostic("")) else { return error };
        match fault.message.strip_prefix(&named.message) {
            Some(cause) if (&fault.file, &fault.place) == (&named.file, &named.place) => {
                let moved = Diagnostic::new(format!("{}: {cause}", self.name)).in_file(&self.file);
                Diagnostic { help: fault.help.clone(), ..moved }.into()
            }
            _ => error,
        }
    }
}

impl From<Terrain> for Map {
    fn from(terrain: Terrain) -> Self {
        Self {
            terrain,
            fires: Vec::new(),
            squads: Vec::new(),
            monsters: Vec::new(),
            objects: Default::default(),
            files: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

pub(super) fn is_tiled_path(path: &Path) -> bool {
    has_extension(path, &["tmx", "tmj", "json", "xml"])
}

/// Emitters come as JSON too, so there the content decides.
pub(super) fn is_map(path: &Path) -> bool {
    if has_extension(path, &["json"]) {
        let has_key = |text: &str, key| text.contains(&format!("\"{key}\""));
        return files::read_text(path).is_ok_and(|text| {
            !has_key(&text, "maxParticles")
                && (has_key(&text, "tilesets") || has_key(&text, "tilewidth"))
        });
    }
    has_extension(path, &["map"]) || is_tiled_path(path)
}

pub(super) fn moving_ai(path: &Path) -> Result<grid::Map> {
    let text = files::read_text(path)?;
    grid::Map::parse(&text).map_err(|error| {
        let diagnostic = Diagnostic::new(error.to_string()).in_file(path);
        match error.line() {
            Some(line) => diagnostic.at_line(&text, line, error.column().unwrap_or(1)).into(),
            None => diagnostic.into(),
        }
    })
}

pub(super) fn is_emitter_path(path: &Path) -> bool {
    has_extension(path, &["pex", "plist", "json"])
}

pub(super) use importers::{emitter, tiled, tiled_undrawn};

#[cfg(feature = "import")]
mod importers {
    use super::{Emitter, Fire, Map, Object, Path, Result};
    use crate::scene::import::{
        self,
        tiled::loaded::{Spawn, TiledMap},
    };

    pub fn emitter(path: &Path) -> Result<Emitter> {
        let import::Imported { toml, texture, texture_file, warnings, .. } = import::emitter(path)?;
        Ok(Emitter { toml, texture, texture_file, warnings })
    }

    pub fn tiled(path: &Path) -> Result<Map> {
        Ok(by_kind(import::tiled::load(path)?, path))
    }

    /// The map without tiles to draw, for which no image is decoded.
    pub fn tiled_undrawn(path: &Path) -> Result<Map> {
        Ok(by_kind(import::tiled::load_undrawn(path)?, path))
    }

    /// Sorts the spawns of the map at `path` by kind.
    fn by_kind(map: TiledMap, path: &Path) -> Map {
        let TiledMap { terrain, spawns, objects, files, warnings } = map;
        let mut map = Map { files, warnings, ..terrain.into() };
        for (spawn, name) in spawns.into_iter().zip(objects) {
            let object = Object { file: path.into(), name };
            match spawn {
                Spawn::Fire { effect, position, scale, intensity, light, prop } => {
                    map.fires.push(Fire {
                        effect,
                        position,
                        scale,
                        intensity,
                        light,
                        prop,
                        object,
                    });
                }
                Spawn::Squad(squad) => {
                    map.squads.push(squad);
                    map.objects[0].push(object);
                }
                Spawn::Monster(monster) => {
                    map.monsters.push(monster);
                    map.objects[1].push(object);
                }
            }
        }
        map
    }
}

#[cfg(not(feature = "import"))]
mod importers {
    use super::{Diagnostic, Emitter, Map, Path, Result};

    pub fn emitter(path: &Path) -> Result<Emitter> {
        refuse(path, "Particle Designer files")
    }

    pub fn tiled(path: &Path) -> Result<Map> {
        refuse(path, "Tiled maps")
    }

    pub use tiled as tiled_undrawn;

    fn refuse<T>(path: &Path, what: &str) -> Result<T> {
        Err(Diagnostic::new(format!("this build cannot read {what}"))
            .with_help("turn on the `import` feature of pyrelight")
            .in_file(path)
            .into())
    }
}
