//! Models from OBJ, glTF and GLB files, each read as one mesh.

#[cfg(feature = "models")]
mod builder;
#[cfg(feature = "models")]
mod gltf;
#[cfg(feature = "models")]
mod obj;

use std::path::{Path, PathBuf};

use crate::{
    base::{
        error::{Diagnostic, Result},
        files::{self, has_extension},
    },
    fire::Mesh,
};

/// Whether it names a model, in a format that is read or not.
pub(super) fn is_any_model_path(path: &Path) -> bool {
    is_model_path(path)
        || has_extension(path, &["fbx", "stl", "ply", "dae", "blend", "usd", "usdz"])
}

fn is_model_path(path: &Path) -> bool {
    has_extension(path, &["obj", "gltf", "glb"])
}

impl Mesh {
    /// Reads every triangle of an OBJ, glTF or GLB file, as its nodes place them. It needs the
    /// `models` feature. Only files are read: a URL in a model is never fetched.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        read(path.as_ref(), &mut Vec::new())
    }
}

/// Adds the other files that it reads to `used`.
pub(super) fn read(path: &Path, used: &mut Vec<PathBuf>) -> Result<Mesh> {
    if !is_model_path(path) {
        return Err(Diagnostic::new("a model must be an `.obj`, `.gltf` or `.glb` file")
            .in_file(path)
            .into());
    }
    read_known(path, used).map_err(|error| files::in_file(error, path))
}

#[cfg(feature = "models")]
fn read_known(path: &Path, used: &mut Vec<PathBuf>) -> Result<Mesh> {
    let mut builder = builder::Builder::new(path, used);
    if has_extension(path, &["obj"]) {
        obj::read(path, &mut builder)?
    } else {
        gltf::read(path, &mut builder)?
    }
    builder.finish()
}

#[cfg(not(feature = "models"))]
fn read_known(_: &Path, _: &mut Vec<PathBuf>) -> Result<Mesh> {
    let help = "turn on the `models` feature of pyrelight";
    Err(Diagnostic::new("this build cannot read models").with_help(help).into())
}
