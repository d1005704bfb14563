//! Opening, saving, reloading and leaving, and the questions that keep them from losing work.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use pyrelight::{Error, Result, Source, export::write_atomic};

use super::{Editor, OPENING_FRAMES};
use crate::viewer::{
    bake::export::Format,
    document::{Document, Reload, tree::unused_name},
};

/// What comes after the present document.
#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    Quit,
    Builtin(&'static str),
    Open(PathBuf),
}

/// A question that waits for the user. It holds where to go once it is answered.
#[derive(Clone, Debug, PartialEq)]
pub enum Prompt {
    Gallery,
    Open,
    AddModel,
    Palette,
    SaveAs(Option<Destination>),
    Unsaved(Destination),
    /// Whether to quit before an export has ended.
    Exporting,
    Overwrite(PathBuf, Option<Destination>),
    Export(Format),
    Replace(Format, PathBuf),
}

/// `path`, with `extension` added unless it has it.
pub(super) fn with_extension(mut path: PathBuf, extension: &str) -> PathBuf {
    if !path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
        path.as_mut_os_string().push(format!(".{extension}"));
    }
    path
}

impl Editor {
    /// Goes to `destination`, but asks first if that would lose edits or an export.
    pub fn leave(&mut self, destination: Destination) {
        if destination == Destination::Quit && self.baker.is_exporting() {
            self.prompt = Some(Prompt::Exporting);
        } else if self.document().is_modified() {
            self.prompt = Some(Prompt::Unsaved(destination));
        } else {
            self.go(destination);
        }
    }

    /// Goes to `destination`, whatever is unsaved.
    pub fn go(&mut self, destination: Destination) {
        self.prompt = None;
        let source = match destination {
            Destination::Quit => return self.is_done = true,
            Destination::Builtin(name) => Source::builtin(name),
            Destination::Open(path) => Source::open(path),
        };
        let document = source.and_then(|source| Document::new(source, Vec::new()));
        match document.and_then(|document| self.playback.open(document)) {
            Ok(()) => {
                self.reset_selection();
                self.opening_frames = OPENING_FRAMES;
                self.baker.forget();
                self.clear_file_problems();
                self.show_first_warning();
            }
            Err(error) => self.set_message(error.to_string(), true),
        }
    }

    /// Saves over the scene's own file, or asks where to.
    pub fn save(&mut self, then: Option<Destination>) {
        match self.document().source().path().map(Path::to_owned) {
            None => self.prompt = Some(Prompt::SaveAs(then)),
            Some(path) if self.document().changed_on_disk() => {
                self.prompt = Some(Prompt::Overwrite(path, then))
            }
            Some(path) => self.write(&path, then),
        }
    }

    /// Saves under a name that the user chose, but asks before replacing a file.
    pub fn save_as(&mut self, path: PathBuf, then: Option<Destination>) {
        let path = with_extension(path, "toml");
        if path.exists() {
            self.prompt = Some(Prompt::Overwrite(path, then));
        } else {
            self.write(&path, then);
        }
    }

    /// Saves without asking.
    pub fn write(&mut self, path: &Path, then: Option<Destination>) {
        self.prompt = None;
        if self.edit(|document| document.save_as(path)).is_some() {
            self.clear_file_problems();
            self.notify(format!("Saved {}", path.display()));
            then.into_iter().for_each(|destination| self.go(destination));
        }
    }

    /// Writes unsaved edits to a new file, if there are any, and returns its path.
    pub fn save_recovery_file(&self) -> Result<Option<PathBuf>> {
        if !self.document().is_modified() {
            return Ok(None);
        }
        let path = self.unused_path("recovered.toml");
        write_atomic(&path, self.document().source().text().as_bytes())?;
        Ok(Some(path))
    }

    /// A path beside the scene, named after it, at which there is no file.
    pub fn unused_path(&self, extension: &str) -> PathBuf {
        let source = self.document().source();
        let path = |stem: &str| source.folder().join(format!("{stem}.{extension}"));
        path(&unused_name(source.name(), |stem| path(stem).exists()))
    }

    /// Reloads the scene if any of its files has changed, and says whether the window must show it.
    pub fn poll_files(&mut self) -> bool {
        let has_changed =
            self.watcher.poll(self.playback.document().scene().files().iter().cloned());
        if !has_changed && self.retry.is_none_or(|due| Instant::now() < due) {
            return false;
        }
        let describe = |editor: &Self| editor.problems.scene.as_ref().map(Error::to_string);
        let before = describe(self);
        self.reload(false);
        has_changed || describe(self) != before
    }

    /// Reads the files again. After a fault the last good scene plays on.
    pub fn reload(&mut self, discard: bool) {
        let start = Instant::now();
        let outcome = self.playback.edit(|document| document.reload(discard));
        self.check_selection();
        self.problems.has_conflict = matches!(outcome, Ok(Reload::Conflict));
        self.problems.scene = outcome.err();
        let pause = (100 * start.elapsed()).max(Duration::from_secs(1));
        self.retry = self.problems.scene.is_some().then(|| Instant::now() + pause);
    }

    /// Call it once the document and its file agree.
    fn clear_file_problems(&mut self) {
        (self.problems.scene, self.problems.has_conflict, self.retry) = (None, false, None);
    }
}
