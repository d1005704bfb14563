//! Exporting, and the questions that keep it from replacing a file unasked.

use std::path::PathBuf;

use pyrelight::{Diagnostic, Palette, Result};

use super::{Editor, Prompt, files::with_extension};
use crate::viewer::bake::export::Format;

impl Editor {
    /// Exports under a name that the user chose, but asks before replacing a file.
    pub fn export_as(&mut self, format: Format, path: PathBuf) {
        let path = with_extension(path, format.extension());
        let files = self.files_to_export(format, &path);
        match self.report(files) {
            Some(files) if files.iter().any(|file| file.exists()) => {
                self.prompt = Some(Prompt::Replace(format, path));
            }
            Some(_) => self.export(format, path),
            None => {}
        }
    }

    fn files_to_export(&self, format: Format, path: &std::path::Path) -> Result<Vec<PathBuf>> {
        let files = format.files(&self.baker.flipbook, path)?;
        let inputs = self.document().scene().files().iter().chain(&self.palette_file);
        let inputs: Vec<_> = inputs.filter_map(|file| file.canonicalize().ok()).collect();
        match files.iter().find(|file| file.canonicalize().is_ok_and(|file| inputs.contains(&file)))
        {
            Some(file) => Err(Diagnostic::new("the scene or its palette is read from this file")
                .in_file(file)
                .into()),
            None => Ok(files),
        }
    }

    /// Exports without asking.
    pub fn export(&mut self, format: Format, path: PathBuf) {
        self.prompt = None;
        if format != Format::Still {
            return self.baker.export(format, path);
        }
        if self.playback.is_catching_up() {
            return self
                .notify("The scene is still being worked out. Export it when that is done.");
        }
        let world = self.playback.full_budget_world();
        if let Some(world) = self.report(world) {
            self.baker.export_still(world, path);
        }
    }

    /// Keeps sheets to the colours of the picture at `path`, or with `None` to no palette.
    pub fn set_palette(&mut self, path: Option<PathBuf>) {
        if let Some(palette) = self.report(path.as_ref().map(Palette::open).transpose()) {
            (self.baker.flipbook.palette, self.palette_file) = (palette, path);
        }
    }

    pub fn cancel_bake(&mut self) {
        self.baker.cancel(self.playback.document());
    }
}
