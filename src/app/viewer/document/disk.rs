//! Saving a document, and following its file.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use pyrelight::{
    Error, Result, Scene, Source, World,
    export::{write_atomic, write_png},
};
use serde_json::Value;

use super::{
    Document, changed,
    tree::{get_mut, same, unused_name},
};

/// What came of reading a document's files again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reload {
    Done,
    /// The scene's own file changed, but unsaved edits were kept in its place.
    Conflict,
}

impl Document {
    /// Reads every file again. Unsaved edits give way to the scene's file only if `discard` is
    /// set, and undo then brings them back.
    pub fn reload(&mut self, discard: bool) -> Result<Reload> {
        let Some(origin) = &self.origin else {
            return self.set_source(self.source.clone()).map(|_| Reload::Done);
        };
        let disk = Source::open(origin)?;
        let is_new = disk.text() != self.saved;
        if self.is_modified() && !discard && disk.text() != self.source.text() {
            self.set_source(disk.with_text(self.source.text().into()))?;
            return Ok(if is_new { Reload::Conflict } else { Reload::Done });
        }
        let left = self.set_source(disk)?;
        self.saved = self.source.text().into();
        if left != self.saved {
            self.push_undo(left);
            self.end_gesture();
        }
        Ok(Reload::Done)
    }

    /// Whether saving would overwrite something that was never read.
    pub fn changed_on_disk(&self) -> bool {
        let file = self.source.path().filter(|path| path.exists());
        file.is_some_and(|path| !Source::open(path).is_ok_and(|disk| disk.text() == self.saved))
    }

    /// Writes the scene to `path`, which is its file from then on.
    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let beside = |stem: &str| path.with_file_name(format!("{stem}.png"));
        let texture = unused_name(&format!("{stem}-texture"), |stem| beside(stem).exists());
        let (text, embedded) = self.text_for(path, &format!("{texture}.png"))?;
        // The texture goes first, so that no scene is ever without it.
        embedded.iter().try_for_each(|name| self.write_texture(name, &beside(&texture)))?;
        let has_crlf = fs::read(path).is_ok_and(|old| old.windows(2).any(|pair| pair == b"\r\n"));
        let written = if has_crlf { text.replace('\n', "\r\n") } else { text };
        write_atomic(path, written.as_bytes())?;
        let left = self.set_source(Source::open(path)?)?;
        self.saved = self.source.text().into();
        self.origin = Some(path.into());
        if left != self.saved {
            // The old texts name their files from the old folder.
            self.undo.clear();
            self.redo.clear();
        }
        Ok(())
    }

    /// Writes the texture that the text calls `name` to a file of its own.
    fn write_texture(&self, name: &str, path: &Path) -> Result<()> {
        let probe = changed("format = 1\n[[emitter]]\neffect = 'a'\n[effect.a.b]", |values| {
            values["effect"]["a"]["b"]["texture"] = name.into();
        })?;
        let world = World::new(&Scene::parse(&self.source.with_text(probe), &[])?)?;
        let emitters = world.fires().ids().filter_map(|id| world.fires().get(id));
        let layers = emitters.flat_map(|emitter| &emitter.effect.layers);
        layers.flat_map(|layer| &layer.texture).try_for_each(|image| write_png(path, image))
    }

    /// The text, with its paths made relative to the folder of `path`. A texture that came out of
    /// an imported emitter is called `texture_file` in it, and its former name is returned too.
    fn text_for(&self, path: &Path, texture_file: &str) -> Result<(String, Option<String>)> {
        let old_folder =
            relative_path(path.parent().unwrap_or(Path::new("")), self.source.folder())?;
        let mut embedded = None;
        let text = changed(self.source.text(), |values| {
            let mut paths = Vec::new();
            for (key, value) in values.as_object_mut().into_iter().flatten() {
                match key.to_lowercase().as_str() {
                    "map" => paths.extend(get_mut(value, "file")),
                    "atlas" if value.is_string() => paths.push(value),
                    "atlas" => paths.extend(get_mut(value, "image")),
                    "model" | "collider" => {
                        let files = children(value).filter_map(|keys| get_mut(keys, "file"));
                        paths.extend(files.filter(|name| self.is_file(name)));
                    }
                    "spread" => paths.extend(children(value).filter(|name| self.is_file(name))),
                    "emitter" => {
                        let effects = children(value).filter_map(|keys| get_mut(keys, "effect"));
                        paths.extend(effects.filter(|name| {
                            name.as_str().is_some_and(|name| self.layers(name).is_none())
                        }));
                    }
                    "effect" => {
                        let layers = children(value).flat_map(children);
                        for (key, value) in layers.filter_map(Value::as_object_mut).flatten() {
                            let name = match key.to_lowercase().as_str() {
                                "shape" => get_mut(value, "file"),
                                "flow" => get_mut(value, "table"),
                                "texture" if !self.is_file(value) && *value != "" => {
                                    let name = std::mem::replace(value, texture_file.into());
                                    embedded = name.as_str().map(str::to_owned);
                                    None
                                }
                                "texture" => Some(value),
                                _ => None,
                            };
                            paths.extend(name.filter(|name| self.is_file(name)));
                        }
                    }
                    _ => {}
                }
            }
            for path in paths {
                if let Some(written) = path.as_str().filter(|written| !written.is_empty())
                    && !old_folder.as_os_str().is_empty()
                {
                    *path = old_folder.join(written).to_string_lossy().replace('\\', "/").into();
                }
            }
        })?;
        Ok((text, embedded))
    }

    /// Whether a value stands for a real file, and not for something built in or embedded.
    fn is_file(&self, written: &Value) -> bool {
        let name =
            written.as_str().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
        // An effect in a file may be picked by a name after `#`.
        let file = name.rsplit_once('#').map_or(name, |(file, _)| file);
        let mut names = self.scene.files().iter().filter_map(|file| file.file_name());
        names.any(|known| [name, file].iter().any(|name| same(&known.to_string_lossy(), name)))
    }

    /// How the text would name the file at `path`.
    pub fn name_of(&self, path: &Path) -> Result<String> {
        let folder = relative_path(self.source.folder(), path.parent().unwrap_or(Path::new("")))?;
        Ok(folder.join(path.file_name().unwrap_or_default()).to_string_lossy().replace('\\', "/"))
    }
}

fn children(value: &mut Value) -> Box<dyn Iterator<Item = &mut Value> + '_> {
    match value {
        Value::Array(list) => Box::new(list.iter_mut()),
        Value::Object(table) => Box::new(table.values_mut()),
        _ => Box::new(std::iter::empty()),
    }
}

/// The path from one folder to another: relative, unless they are on different drives.
fn relative_path(from: &Path, to: &Path) -> Result<PathBuf> {
    let real = |folder: &Path| {
        Path::new(".").join(folder).canonicalize().map_err(|error| Error::io(folder, error))
    };
    let (from, to) = (real(from)?, real(to)?);
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    Ok(if shared == 0 { to } else { up.chain(to.components().skip(shared)).collect() })
}
