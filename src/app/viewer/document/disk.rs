//! Saving a document, and following its file.

use std::{fs, path::Path};

use pyrelight::{
    Result, Scene, Source, World,
    export::{write_atomic, write_png},
};

use super::{Document, changed, tree::unused_name};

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
}
