//! A key that names a squad.

use crate::{
    base::{bounds::Bounds, error::Result, limits::MAX_ACTORS},
    scene::{
        field::{Rule, Value, read_new},
        node::{Data, Node},
    },
};

/// A squad, counted from 0; `true` is the first and `false` is none.
#[derive(Clone, Copy, Default)]
pub(in crate::scene) struct SquadIndex(pub Option<usize>);

impl SquadIndex {
    pub const BOUNDS: Bounds = Bounds::new(0.0, MAX_ACTORS as f64);

    /// The index, if the scene has such a squad. `node` is where it was written.
    pub fn among(self, squads: usize, node: &Node) -> Result<Option<usize>> {
        match self.0 {
            Some(index) if index >= squads => Err(node.site.error_with(
                format!("there is no squad {index}: the scene has {squads}"),
                "squads count from 0".to_owned(),
            )),
            index => Ok(index),
        }
    }
}

impl Value for SquadIndex {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        self.0 = match node.data {
            Data::Boolean(is_first) => is_first.then_some(0),
            _ => Some(read_new::<u32>(node, Rule { bounds: Self::BOUNDS, ..rule })? as usize),
        };
        Ok(())
    }
}
