//! The files of a map: finding them, listing them, and the limits on them all together.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::{model::Link, warnings::Warnings};
use crate::base::{
    error::{Diagnostic, Error, Result, quoted},
    files,
    limits::MAX_FILE_BYTES,
};

/// Tilesets, templates and images that one map refers to.
const MAX_FILES: usize = 10_000;

pub(super) struct Sources<'a> {
    pub map: &'a Path,
    pub warnings: &'a Warnings,
    /// Those that exist, the map first.
    pub files: Vec<PathBuf>,
    sought: HashSet<PathBuf>,
    text_bytes: u64,
}

impl<'a> Sources<'a> {
    pub fn new(map: &'a Path, warnings: &'a Warnings) -> Self {
        Self { map, warnings, files: vec![map.into()], sought: HashSet::new(), text_bytes: 0 }
    }

    /// An error about the map as a whole.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Diagnostic::new(message).in_file(self.map).into()
    }

    pub fn warn(&self, message: String) {
        self.warnings.add(|| Diagnostic::new(message).in_file(self.map));
    }

    /// The path that `link` means, whether or not there is such a file.
    pub fn find(&mut self, link: &Link) -> Result<PathBuf> {
        let written = link.written.strip_prefix("file://").unwrap_or(&link.written);
        let path = files::resolve(link.from.parent().unwrap_or(Path::new("")), written);
        if self.sought.insert(path.clone()) && path.is_file() {
            self.files.push(path.clone());
        }
        if self.sought.len() > MAX_FILES {
            return Err(self.error(format!("it reads over the limit of {MAX_FILES} files")));
        }
        Ok(path)
    }

    pub fn count_text(&mut self, text: &str) -> Result<()> {
        self.text_bytes += text.len() as u64;
        if self.text_bytes > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(self.error(format!("its files add up to over the limit of {limit} MiB")));
        }
        Ok(())
    }

    /// Says that the tileset, template or image at `link` is left out. The warning is on the file
    /// that asked for it, unless `error` has a place of its own.
    pub fn warn_unreadable(&self, kind: &str, link: &Link, error: Error) {
        let cause = match error {
            Error::Input(cause) => *cause,
            Error::Io { source, .. } => Diagnostic::new(source.to_string()),
            other => Diagnostic::new(other.to_string()),
        };
        let name = quoted(&link.written);
        let message = format!("the {kind} {name} is left out: {}", cause.message);
        let warning = Diagnostic { message, ..cause };
        self.warnings
            .add(|| if warning.place.is_some() { warning } else { warning.in_file(&link.from) });
    }
}
