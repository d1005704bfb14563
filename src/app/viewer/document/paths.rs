//! The paths by which a document names its files.

use std::path::{Component, Path, PathBuf};

use pyrelight::{Error, Result};
use serde_json::Value;

use super::{
    Document, changed,
    tree::{get_mut, same},
};

impl Document {
    /// The text, with its paths made relative to the folder of `path`. A texture that came out of
    /// an imported emitter is called `texture_file` in it, and its former name is returned too.
    pub(super) fn text_for(
        &self,
        path: &Path,
        texture_file: &str,
    ) -> Result<(String, Option<String>)> {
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
                                "texture" if self.is_embedded(value) => {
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

    fn is_embedded(&self, texture: &Value) -> bool {
        let is_own = |name: &str| !name.is_empty() && !same(name, "logo");
        texture.as_str().is_some_and(is_own) && !self.is_file(texture)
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
