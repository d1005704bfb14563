//! Opening a scene, and what its users can ask of it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

#[cfg(feature = "export")]
use super::schema;
use super::{builtin, flows::Flows, load, model::Scene, overrides, source::Source};
use crate::{
    base::error::{Diagnostic, Result},
    fire::{
        Post, Settings,
        flow::{Flow, FlowSettings},
    },
    game::grid::Grid,
};

impl Scene {
    /// The name of the built-in scene that is shown when none is named.
    pub const DEFAULT: &str = "camp";

    /// Loads a built-in scene or a file: see [`Source::open`].
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&Source::open(name_or_path)?, &[])
    }

    /// Reads and checks a scene, and every file that it names.
    ///
    /// Each override is `KEY=VALUE`: a dotted key, in which list elements count from 0 as in
    /// `emitter.0.scale`, and a TOML value or a bare word. An override of a built-in effect that
    /// the scene does not define edits a copy of it.
    ///
    /// A `[flow.NAME]` that a layer rides is solved here, which can take seconds.
    pub fn parse(source: &Source, overrides: &[String]) -> Result<Self> {
        Self::parse_with(source, overrides, |settings| Flow::solve(settings).map(Arc::new))
    }

    /// As [`parse`](Self::parse), but `solve` gives each flow's table: from a cache, say, or with
    /// progress shown.
    pub fn parse_with(
        source: &Source,
        overrides: &[String],
        mut solve: impl FnMut(&FlowSettings) -> Result<Arc<Flow>>,
    ) -> Result<Self> {
        let mut tree = source.tree()?;
        overrides.iter().try_for_each(|text| overrides::apply(&mut tree, text))?;
        load::scene(source, &tree, Flows::new(&mut solve))
    }

    /// The name of each built-in scene, and a line that describes it.
    pub fn builtins() -> impl Iterator<Item = (&'static str, &'static str)> {
        builtin::SCENES.iter().map(|&(name, text)| (name, builtin::description(text)))
    }

    /// The JSON Schema of scene files.
    #[cfg(feature = "export")]
    pub fn schema() -> String {
        format!("{:#}", schema::of_scene())
    }

    /// The built-in scene's name, or the file's without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A moment worth a still picture, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// What holds for all its fires.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What holds for all its fires.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// How its light becomes a picture.
    pub fn post(&self) -> &Post {
        &self.post
    }

    /// How its light becomes a picture.
    pub fn post_mut(&mut self) -> &mut Post {
        &mut self.post
    }

    /// Every file that it was made from.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What was odd about those files, but not wrong.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The open and blocked cells of its map.
    pub fn grid(&self) -> Option<&Grid> {
        self.terrain.as_deref().map(|terrain| &terrain.grid)
    }
}
