//! Finding the table that a layer's `flow` names.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    node::Node,
    words::{choices, quoted, same},
};
use crate::{
    base::{
        error::{Error, Result},
        files,
        limits::MAX_SCENE_FLOWS,
    },
    fire::flow::{Flow, FlowSettings, PRESETS, shipped},
};

/// Turns settings into a table: by a solve, or from a cache.
pub(super) type Solver<'a> = &'a mut dyn FnMut(&FlowSettings) -> Result<Arc<Flow>>;

/// The flows of one scene. Each is made once, so that layers share it.
#[derive(Default)]
pub(super) struct Flows<'a> {
    /// By default, [`Flow::solve`].
    solver: Option<Solver<'a>>,
    /// By what was asked for: a solver may give a stand-in that has other settings.
    solved: Vec<(FlowSettings, Arc<Flow>)>,
    read: HashMap<PathBuf, Arc<Flow>>,
}

/// The `[flow.NAME]` tables of one file.
#[derive(Clone, Copy, Default)]
pub(super) struct Defined<'a> {
    pub names: &'a [super::node::Entry],
    pub settings: &'a [FlowSettings],
}

impl<'a> Flows<'a> {
    pub fn new(solver: Solver<'a>) -> Self {
        Self { solver: Some(solver), ..Self::default() }
    }

    /// The table that the `flow` at `node` names, and the file that it was read from. Errors have
    /// no place yet.
    pub fn find(
        &mut self,
        node: &Node,
        defined: Defined<'_>,
        folder: &Path,
    ) -> Result<(Arc<Flow>, Option<PathBuf>)> {
        let written = node
            .get("table")
            .and_then(Node::text)
            .filter(|name| !name.is_empty())
            .unwrap_or("pool");
        let mut own = defined.names.iter().zip(defined.settings);
        if let Some((_, settings)) = own.find(|(entry, _)| same(&entry.key, written)) {
            return Ok((self.solve(settings)?, None));
        }
        if let Some(name) = PRESETS.iter().find(|name| same(name, written)) {
            return Ok((Flow::builtin(name)?, None));
        }
        let path = files::resolve(folder, written);
        if !path.is_file() {
            let known: Vec<&str> = defined
                .names
                .iter()
                .map(|entry| entry.key.as_str())
                .chain(PRESETS.iter().copied())
                .collect();
            let message = format!("there is no flow or file called {}", quoted(written));
            return Err(node.nearest("table").site.error_with(message, choices(written, &known)));
        }
        if !self.read.contains_key(&path) {
            self.check_count()?;
            let flow = Flow::from_bytes(&files::read_bytes(&path)?)
                .map_err(|error| files::in_file(error, &path))?;
            self.read.insert(path.clone(), Arc::new(flow));
        }
        Ok((self.read[&path].clone(), Some(path)))
    }

    fn solve(&mut self, settings: &FlowSettings) -> Result<Arc<Flow>> {
        let known = self.solved.iter().find(|(asked, _)| asked == settings);
        if let Some(flow) = known.map(|(_, flow)| flow.clone()).or_else(|| shipped(settings)) {
            return Ok(flow);
        }
        self.check_count()?;
        let flow = match &mut self.solver {
            Some(solver) => solver(settings)?,
            None => Arc::new(Flow::solve(settings)?),
        };
        self.solved.push((settings.clone(), flow.clone()));
        Ok(flow)
    }

    fn check_count(&self) -> Result<()> {
        if self.solved.len() + self.read.len() < MAX_SCENE_FLOWS {
            return Ok(());
        }
        Err(Error::invalid(format!("the scene is above the limit of {MAX_SCENE_FLOWS} flows")))
    }
}
