//! Working memory that all actors share, so that a tick allocates nothing.

use std::ops::{Deref, DerefMut};

use super::{floor::Floor, survey::Survey};
use crate::game::grid::{Cell, Pathfinder};

/// A squad walks up to this many cells to avoid one cell of a hazard.
pub const HAZARD_COST: u32 = 16;

/// Memory that can be made again, and so is left out of a clone.
#[derive(Default)]
pub struct Scratch<T>(T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> Deref for Scratch<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

#[derive(Default)]
pub struct Work {
    pub finder: Pathfinder,
    pub survey: Survey,
    pub path: Vec<Cell>,
}

/// Puts a squad member's path in `path`, both ends included: the shortest, unless that meets a hazard.
pub fn safe_path(
    finder: &mut Pathfinder,
    floor: &Floor,
    from: Cell,
    to: Cell,
    path: &mut Vec<Cell>,
) -> bool {
    let is_hazard = |cell| floor.fires.is_hazard(cell);
    let cost = |cell| if is_hazard(cell) { HAZARD_COST as f32 } else { 1.0 };
    finder.shortest_into(&floor.grid, from, to, path)
        && (!path[1..].iter().copied().any(is_hazard)
            || finder.astar_into(&floor.grid, from, to, cost, path))
}
