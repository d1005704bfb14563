//! The set of files that a flipbook is stored as.

use std::{
    collections::HashSet,
    path::{self, Component, Path, PathBuf},
};

use serde_json::Value;

use super::{engine::Engine, godot, map::Map, settings::Flipbook, sheet::Sheet};
use crate::{
    base::{
        error::{Diagnostic, Result},
        files::read_text,
    },
    export::{
        atomic::{check_writable, write_all_atomic},
        still::encode_png,
    },
};

/// Where the files of a flipbook go. All but those named here lie beside the sheet, and begin as its
/// name does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SheetPaths {
    /// The sheet of colours.
    pub sheet: PathBuf,
    /// The motion vectors, in place of `F-motion.png`.
    pub motion: Option<PathBuf>,
    /// The JSON, in place of `F.json`.
    pub sidecar: Option<PathBuf>,
}

impl SheetPaths {
    /// Everything beside `sheet`.
    pub fn new(sheet: impl Into<PathBuf>) -> Self {
        Self { sheet: sheet.into(), motion: None, sidecar: None }
    }

    fn beside(&self, suffix: &str) -> PathBuf {
        let mut name = self.sheet.file_stem().unwrap_or_default().to_owned();
        name.push(suffix);
        self.sheet.with_file_name(name)
    }

    fn motion(&self) -> PathBuf {
        self.motion.clone().unwrap_or_else(|| self.beside("-motion.png"))
    }

    fn sidecar(&self) -> PathBuf {
        self.sidecar.clone().unwrap_or_else(|| self.beside(".json"))
    }
}

/// One file of the set.
#[derive(Clone, Copy)]
enum Part {
    Colors,
    Motion,
    Map(&'static str),
    Godot(godot::File),
    Sidecar,
}

impl Flipbook {
    /// Every file that its sheet is stored as; the first is the colours and the last the sidecar.
    ///
    /// Fails if one that `paths` does not name would replace JSON or a Godot file that no bake wrote.
    pub fn files(&self, paths: &SheetPaths) -> Result<Vec<PathBuf>> {
        let checked = |(part, path): (Part, PathBuf)| {
            let text = || read_text(&path).unwrap_or_default();
            let is_sidecar = |json: Value| json["meta"]["app"] == "pyrelight";
            let (message, help) = match part {
                _ if !path.exists() => return Ok(path),
                Part::Sidecar
                    if paths.sidecar.is_none()
                        && !serde_json::from_str(&text()).is_ok_and(is_sidecar) =>
                {
                    (
                        "the sidecar would overwrite a file of another kind",
                        "name another with `--sidecar`",
                    )
                }
                Part::Godot(_) if !text().contains(godot::MARK) => (
                    "this would overwrite a file that was not baked",
                    "move it, or give the sheet another name",
                ),
                _ => return Ok(path),
            };
            Err(Diagnostic::new(message).in_file(path).with_help(help).into())
        };
        self.parts(paths).into_iter().map(checked).collect()
    }

    /// Fails if [`Sheet::write`] could not write all its [`files`](Self::files). Call it before a bake.
    pub fn check_paths(&self, paths: &SheetPaths) -> Result<()> {
        let mut seen = HashSet::new();
        self.files(paths)?.into_iter().try_for_each(|path| match seen.insert(absolute(&path)) {
            true => check_writable(path),
            false => {
                Err(Diagnostic::new("two outputs would go to the same place").in_file(path).into())
            }
        })
    }

    /// What the file of the map `name` adds to the sheet's stem.
    pub(super) fn suffix(&self, name: &str) -> String {
        let is_linear = self.linear && name == Map::Emission.name();
        format!("-{name}.{}", if is_linear { "exr" } else { "png" })
    }

    /// The sidecar comes last, so that a program that watches it finds the rest in place.
    fn parts(&self, paths: &SheetPaths) -> Vec<(Part, PathBuf)> {
        let mut parts = vec![(Part::Colors, paths.sheet.clone())];
        parts.extend(self.has_motion().then(|| (Part::Motion, paths.motion())));
        let maps = Map::ALL.iter().filter(|map| self.maps.contains(map));
        let names = maps.flat_map(|map| map.sheet_names());
        parts.extend(names.map(|&name| (Part::Map(name), paths.beside(&self.suffix(name)))));
        if self.engine == Some(Engine::Godot) {
            parts.extend(godot::FILES.map(|(file, end)| (Part::Godot(file), paths.beside(end))));
        }
        parts.push((Part::Sidecar, paths.sidecar()));
        parts
    }
}

impl Sheet {
    /// The path and the bytes of each of its [`files`](Flipbook::files), in their order.
    pub fn encode(&self, paths: &SheetPaths) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let encode = |(part, path): (Part, PathBuf)| {
            let [image, motion] =
                [&paths.sheet, &paths.motion()].map(|it| relative_path(&path, it));
            let bytes = match part {
                Part::Colors => Some(self.picture.encode()),
                Part::Motion => self.motion.as_ref().map(encode_png),
                Part::Map(name) => self.map(name).map(|picture| picture.encode()),
                Part::Godot(file) => Some(Ok(godot::text(self, file, &image, &motion).into())),
                Part::Sidecar => {
                    Some(Ok(self.sidecar(&image, self.motion.as_ref().map(|_| &*motion)).into()))
                }
            };
            Some(bytes?.map(|bytes| (path, bytes)))
        };
        self.flipbook.parts(paths).into_iter().filter_map(encode).collect()
    }

    /// Writes all its files or, if any fails, none: earlier files then stay as they were. Returns
    /// their paths.
    pub fn write(&self, paths: &SheetPaths) -> Result<Vec<PathBuf>> {
        self.flipbook.check_paths(paths)?;
        let files = self.encode(paths)?;
        write_all_atomic(files.iter().map(|(path, bytes)| (path, bytes)))?;
        Ok(files.into_iter().map(|(path, _)| path).collect())
    }
}

/// With no `..` left in it, if its folder exists.
fn absolute(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    in_real_folder().unwrap_or(path)
}

/// The relative path by which the file `from` names the file `to`.
fn relative_path(from: &Path, to: &Path) -> String {
    let [from, to] = [from, to].map(absolute);
    let folder = from.parent().unwrap_or(&from);
    let shared = folder.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(to.components().skip(shared));
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
