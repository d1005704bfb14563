//! The cells marked with a [`Danger`], and the risk of standing on or beside them.

use std::collections::BTreeMap;

use super::{
    Danger,
    geometry::{MOVES, area, index, shifted},
    scratch::Scratch,
};
use crate::game::grid::{Cell, Grid};

/// How bad a cell is to stand on, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    Safe,
    BesideDanger,
    Threatened,
    Burning,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    danger: Danger,
    marked_neighbours: u8,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DangerMap {
    pub marks: BTreeMap<Cell, Danger>,
    /// One for each cell of the grid, made with the first mark.
    #[cfg_attr(feature = "serde", serde(skip))]
    entries: Scratch<Vec<Entry>>,
}

impl DangerMap {
    pub fn is_empty(&self) -> bool {
        self.marks.is_empty()
    }

    /// Rebuilds the table that a clone or a loaded save lacks.
    pub fn prepare(&mut self, grid: &Grid) {
        if self.entries.is_empty() {
            for (&cell, &danger) in &self.marks {
                write(&mut self.entries, grid, cell, danger);
            }
        }
    }

    /// Marks or unmarks a cell of `grid`.
    pub fn set(&mut self, grid: &Grid, cell: Cell, danger: Danger) {
        self.prepare(grid);
        let old = match danger {
            Danger::None => self.marks.remove(&cell),
            _ => self.marks.insert(cell, danger),
        };
        if old.unwrap_or_default() != danger {
            write(&mut self.entries, grid, cell, danger);
        }
    }

    #[inline]
    pub fn risk(&self, grid: &Grid, cell: Cell) -> Risk {
        if self.is_empty() {
            return Risk::Safe;
        }
        match self.entries[index(grid, cell)] {
            Entry { danger: Danger::Burning, .. } => Risk::Burning,
            Entry { danger: Danger::Threatened, .. } => Risk::Threatened,
            Entry { marked_neighbours: 1.., .. } => Risk::BesideDanger,
            _ => Risk::Safe,
        }
    }
}

fn write(entries: &mut Vec<Entry>, grid: &Grid, cell: Cell, danger: Danger) {
    entries.resize(area(grid), Entry::default());
    let old = std::mem::replace(&mut entries[index(grid, cell)].danger, danger);
    let change = i8::from(danger != Danger::None) - i8::from(old != Danger::None);
    for next in MOVES.map(|by| shifted(cell, by)).into_iter().filter(|&next| grid.contains(next)) {
        let count = &mut entries[index(grid, next)].marked_neighbours;
        *count = count.wrapping_add_signed(change);
    }
}
