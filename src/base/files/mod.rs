//! Reading files as people save them: bounded, in any common encoding, by loosely written paths.

mod picture;
mod text;

use std::{
    fs::{self, File},
    io::{ErrorKind, Read},
    path::{Component, Path, PathBuf},
};

pub(crate) use text::{decode_text, tidy};

use super::{
    error::{Diagnostic, Error, Result},
    limits::MAX_FILE_BYTES,
};

/// Reads a whole file. One that is missing, is a folder or is too large is [`Error::Input`].
pub(crate) fn read_bytes(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    let path = path.as_ref();
    let refuse = |message: &str| Error::from(Diagnostic::new(message).in_file(path));
    let too_large =
        || refuse(&format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
    let metadata = fs::metadata(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => refuse("there is no such file"),
        ErrorKind::InvalidInput | ErrorKind::InvalidFilename => refuse("this is not a file name"),
        _ => Error::io(path, error),
    })?;
    if metadata.is_dir() {
        return Err(refuse("this is a folder, not a file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    // A pipe reports no length, so the read is bounded too.
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::io(path, error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Reads a text file in UTF-8 or UTF-16, with or without a byte-order mark. Every line of the
/// result ends in `\n`, whatever it ended in before.
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    decode_text(&read_bytes(path)?).map_err(|error| in_file(error, path))
}

/// Names `path` in an error that names no file yet.
pub(crate) fn in_file(error: Error, path: &Path) -> Error {
    match error {
        Error::Input(diagnostic) if diagnostic.file.is_none() => diagnostic.in_file(path).into(),
        other => other,
    }
}

/// The file that a file in `folder` means by `written`, which may have been typed on a system with
/// backslashes and names in any letter case. If there is none, the path as written.
pub(crate) fn resolve(folder: impl AsRef<Path>, written: &str) -> PathBuf {
    let folder = folder.as_ref();
    let literal = folder.join(written);
    if literal.exists() {
        return literal;
    }
    let slashed = PathBuf::from(written.replace('\\', "/"));
    let found = slashed.components().try_fold(folder.to_path_buf(), |path, component| {
        let exact = path.join(component);
        match component {
            Component::Normal(name) if !exact.exists() => in_any_case(&path, name.to_str()?),
            _ => Some(exact),
        }
    });
    found.unwrap_or_else(|| folder.join(slashed))
}

/// The only entry of `folder` that is called `name` in some letter case.
fn in_any_case(folder: &Path, name: &str) -> Option<PathBuf> {
    let wanted = name.to_lowercase();
    let mut matches = names_in(folder).filter(|entry| entry.to_lowercase() == wanted);
    let first = matches.next()?;
    matches.next().is_none().then(|| folder.join(first))
}

/// Whether `path` ends in one of `extensions`, in any letter case.
pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The names in a folder, where the empty path is the current one.
pub(crate) fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}
