//! The files that a scene names.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    meshes,
    node::Site,
    shapes,
    source::neighbour_of,
    words::{quoted, same},
};
use crate::base::{
    error::{Diagnostic, Error, Result},
    files,
    image::Image,
    limits::{MAX_SCENE_PIXELS, MAX_SCENE_TRIANGLES},
};
use crate::fire::Mesh;

/// What has been read for one scene.
#[derive(Default)]
pub(super) struct Inputs {
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
    listed: HashSet<PathBuf>,
    images: HashMap<PathBuf, Arc<Image>>,
    pixels: u64,
    meshes: HashMap<PathBuf, Arc<Mesh>>,
}

/// Whether `written` is the built-in `name`, which a file of that name hides.
fn is_builtin(folder: &Path, written: &str, name: &str) -> bool {
    same(written, name) && !files::resolve(folder, written).is_file()
}

impl Inputs {
    pub fn record(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.files.extend(files.into_iter().filter(|file| self.listed.insert(file.clone())));
    }

    /// Finds the file that was `written` at `site`, a file in `folder`.
    pub fn find(&mut self, folder: &Path, written: &str, site: &Site) -> Result<PathBuf> {
        let path = files::resolve(folder, written);
        if written.is_empty() || !path.exists() {
            let message = format!("there is no file {}", quoted(&path.to_string_lossy()));
            let escaped = "in double quotes a backslash starts an escape: write `/` in its place";
            let help = written
                .contains(char::is_control)
                .then(|| escaped.to_owned())
                .or_else(|| neighbour_of(&path))
                .unwrap_or_else(|| "a path is relative to the file that holds it".into());
            return Err(site.error_with(message, help));
        }
        self.record([path.clone()]);
        Ok(path)
    }

    /// Reads an image, once however often it is named.
    pub fn image(&mut self, folder: &Path, written: &str, site: &Site) -> Result<Arc<Image>> {
        if is_builtin(folder, written, "logo") {
            return Ok(shapes::LOGO.clone());
        }
        let path = self.find(folder, written, site)?;
        if let Some(image) = self.images.get(&path) {
            return Ok(image.clone());
        }
        let image = Arc::new(Image::open(&path).map_err(|error| asked_at(site, error))?);
        self.count(&image).map_err(|error| asked_at(site, error))?;
        self.images.insert(path, image.clone());
        Ok(image)
    }

    /// Reads a model, once however often it is named.
    pub fn mesh(&mut self, folder: &Path, written: &str, site: &Site) -> Result<Arc<Mesh>> {
        for (name, mesh) in [("house", &shapes::HOUSE), ("wall", &shapes::WALL)] {
            if is_builtin(folder, written, name) {
                return Ok(Arc::clone(mesh));
            }
        }
        let path = self.find(folder, written, site)?;
        if !self.meshes.contains_key(&path) {
            let mut used = Vec::new();
            let mesh = meshes::read(&path, &mut used).map_err(|error| asked_at(site, error))?;
            self.record(used);
            self.meshes.insert(path.clone(), Arc::new(mesh));
        }
        if self.meshes.values().map(|mesh| mesh.triangles.len()).sum::<usize>()
            > MAX_SCENE_TRIANGLES
        {
            let limit = MAX_SCENE_TRIANGLES;
            return Err(
                site.error(format!("the models are above the limit of {limit} triangles in all"))
            );
        }
        Ok(self.meshes[&path].clone())
    }

    /// Counts an image that the scene keeps.
    pub fn count(&mut self, image: &Image) -> Result<()> {
        self.pixels += image.pixels().len() as u64;
        if self.pixels > MAX_SCENE_PIXELS {
            let limit = MAX_SCENE_PIXELS;
            return Err(Error::invalid(format!(
                "the images are above the limit of {limit} pixels in all"
            )));
        }
        Ok(())
    }
}

/// Gives an error about a whole file the place that asked for the file.
pub(super) fn asked_at(site: &Site, error: Error) -> Error {
    match error {
        Error::Input(diagnostic) if diagnostic.place.is_none() => {
            let Diagnostic { message, help, file, .. } = *diagnostic;
            let file = file.map(|file| format!("{}: ", quoted(&file.to_string_lossy())));
            site.error_with(file.unwrap_or_default() + &message, help)
        }
        other => other,
    }
}
