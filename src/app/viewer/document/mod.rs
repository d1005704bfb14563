//! The scene being edited. Its TOML text is the only state: every edit makes a new text, which is
//! kept only if it is a valid scene, and undo is a stack of texts.

pub mod control;
pub mod curve;
pub mod dials;
mod disk;
mod effects;
mod emitters;
pub mod flows;
mod paths;
pub mod schema;
pub mod shapes;
pub mod solids;
mod solver;
#[cfg(test)]
mod tests;
mod text;
pub mod tracks;
pub mod tree;

use std::{
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering},
};

pub use disk::Reload;
pub use effects::builtin_effects;
pub use emitters::place;
use pyrelight::{Result, Scene, Source};
use serde_json::Value;
use solver::Solver;
use tree::{Address, get, items, slot};

/// The bytes of old texts that are kept for undo.
const HISTORY_BYTES: usize = 8 << 20;

pub struct Document {
    source: Source,
    overrides: Vec<String>,
    scene: Scene,
    values: Value,
    /// The effects as they were when the scene was opened.
    first_effects: Value,
    solver: Solver,
    revision: u64,
    /// The file that the text was read or converted from.
    origin: Option<PathBuf>,
    /// The text as it was last read or written.
    saved: String,
    undo: Vec<String>,
    redo: Vec<String>,
    /// Whether the next edit belongs to the same step of undo as the last.
    in_gesture: bool,
}

impl Document {
    pub fn new(source: Source, overrides: Vec<String>) -> Result<Self> {
        let mut solver = Solver::default();
        let scene;
        (scene, solver.ridden) = solver.parse(&source, &overrides)?;
        let values = text::read(source.text()).unwrap_or_default();
        Ok(Self {
            scene,
            first_effects: get(&values, "effect").clone(),
            values,
            solver,
            revision: new_revision(),
            origin: origin(&source),
            saved: source.text().into(),
            source,
            overrides,
            undo: Vec::new(),
            redo: Vec::new(),
            in_gesture: false,
        })
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The scene that the text and the overrides describe.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene with further overrides.
    pub fn scene_with(&self, more: &[String]) -> Result<Scene> {
        Ok(self.solver.parse(&self.source, &[&self.overrides, more].concat())?.0)
    }

    /// Changes with the scene. No two documents share one.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn solver(&self) -> &Solver {
        &self.solver
    }

    /// Goes on with solving flows, and says whether the scene has got a better table.
    pub fn poll_solver(&mut self) -> Result<bool> {
        let is_news = self.solver.poll();
        if is_news {
            self.set_source(self.source.clone())?;
        }
        Ok(is_news)
    }

    /// What the text says, without the overrides.
    pub fn values(&self) -> &Value {
        &self.values
    }

    pub fn overrides(&self) -> &[String] {
        &self.overrides
    }

    pub fn drop_overrides(&mut self) -> Result<()> {
        (self.scene, self.solver.ridden) = self.solver.parse(&self.source, &[])?;
        self.revision = new_revision();
        self.overrides.clear();
        Ok(())
    }

    pub fn is_modified(&self) -> bool {
        self.source.text() != self.saved
    }

    /// Changes values. If the result is not a valid scene, nothing changes.
    pub fn edit(&mut self, change: impl FnOnce(&mut Value)) -> Result<()> {
        self.commit(changed(self.source.text(), change)?)
    }

    /// Changes one value. A built-in effect that it is in is copied into the scene first.
    pub fn edit_at(&mut self, address: &Address, change: impl FnOnce(&mut Value)) -> Result<()> {
        let text = match address.effect() {
            Some(effect) => self.text_defining(effect)?,
            None => self.source.text().into(),
        };
        self.commit(changed(&text, |values| change(address.slot(values)))?)
    }

    pub fn set(&mut self, address: &Address, value: Value) -> Result<()> {
        self.edit_at(address, |old| *old = value)
    }

    /// Adds a table to a list at the top of the scene, and returns its index.
    pub fn push(&mut self, list: &str, keys: Value) -> Result<usize> {
        let mut tables = items(get(&self.values, list)).to_vec();
        tables.push(keys);
        let index = tables.len() - 1;
        self.edit(|values| *slot(values, list) = tables.into()).map(|()| index)
    }

    /// Takes a table out of a list at the top of the scene.
    pub fn remove(&mut self, list: &str, index: usize) -> Result<()> {
        self.edit(|values| {
            let tables = tree::get_mut(values, list).and_then(Value::as_array_mut);
            tables.filter(|tables| index < tables.len()).map(|tables| tables.remove(index));
        })
    }

    /// Makes the next edit a step of undo of its own. Until then edits merge, as those of a drag do.
    pub fn end_gesture(&mut self) {
        self.in_gesture = false;
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) -> Result<()> {
        let Some(text) = self.undo.last() else { return Ok(()) };
        let left = self.set_source(self.source.with_text(text.clone()))?;
        self.undo.pop();
        self.redo.push(left);
        self.end_gesture();
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        let Some(text) = self.redo.last() else { return Ok(()) };
        let left = self.set_source(self.source.with_text(text.clone()))?;
        self.redo.pop();
        self.undo.push(left);
        self.end_gesture();
        Ok(())
    }

    fn commit(&mut self, text: String) -> Result<()> {
        if text != self.source.text() {
            let left = self.set_source(self.source.with_text(text))?;
            if !std::mem::replace(&mut self.in_gesture, true) {
                self.push_undo(left);
            }
        }
        Ok(())
    }

    fn push_undo(&mut self, text: String) {
        let mut bytes = 0;
        let kept = self.undo.iter().rev().take_while(|text| {
            bytes += text.len();
            bytes <= HISTORY_BYTES
        });
        let forgotten = self.undo.len() - kept.count();
        self.undo.drain(..forgotten);
        self.undo.push(text);
        self.redo.clear();
    }

    /// Takes `source` if it is a valid scene, and returns the text that it replaces.
    fn set_source(&mut self, source: Source) -> Result<String> {
        (self.scene, self.solver.ridden) = self.solver.parse(&source, &self.overrides)?;
        self.revision = new_revision();
        self.values = text::read(source.text()).unwrap_or_default();
        Ok(std::mem::replace(&mut self.source, source).text().into())
    }
}

fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// `text` after a change to its values.
fn changed(text: &str, change: impl FnOnce(&mut Value)) -> Result<String> {
    let mut values = text::read(text)?;
    change(&mut values);
    text::write(text, &values)
}

/// The file that `source` was read or converted from. A blank scene in its place reads
/// that file and no other.
fn origin(source: &Source) -> Option<PathBuf> {
    let blank = Scene::parse(&source.with_text("format = 1".into()), &[]).ok()?;
    blank.files().first().cloned()
}
