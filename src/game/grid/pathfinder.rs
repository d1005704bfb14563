//! The path queries, and what they return.

use std::f64::consts::SQRT_2;
use std::fmt;

use super::{
    Cell, Grid, astar, frontier::Frontier, jump, line, spot::Spot, straighten::straighten,
};

/// A walk of legal moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    cells: Vec<Cell>,
}

impl Path {
    /// The cells in order, both ends included. A path from a cell to itself has one.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The distance walked: 1 for a straight move and √2 for a diagonal, whatever the cells cost.
    pub fn length(&self) -> f64 {
        let diagonals = self
            .cells
            .windows(2)
            .filter(|step| step[0].x != step[1].x && step[0].y != step[1].y)
            .count();
        (self.cells.len() - 1 - diagonals) as f64 + SQRT_2 * diagonals as f64
    }
}

/// Finds paths, and keeps its working memory from one query to the next.
///
/// One pathfinder serves any number of grids. An answer depends on the query alone, never on
/// earlier ones. An end that is blocked, off the grid or cut off gives no path, without a search.
#[derive(Clone, Default)]
pub struct Pathfinder {
    frontier: Frontier,
}

impl Pathfinder {
    /// A pathfinder that has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A shortest path from `from` to `to`.
    ///
    /// It is the Bresenham [`line()`] if that can be walked. Otherwise jump point search finds a
    /// route, which is redrawn as Bresenham legs of the same length.
    pub fn shortest(&mut self, grid: &Grid, from: Cell, to: Cell) -> Option<Path> {
        let mut cells = Vec::new();
        self.shortest_into(grid, from, to, &mut cells).then_some(Path { cells })
    }

    /// Like [`shortest`](Self::shortest), but replaces the contents of `out` and says whether there
    /// is a path. It allocates nothing once the buffers have grown to fit.
    pub fn shortest_into(
        &mut self,
        grid: &Grid,
        from: Cell,
        to: Cell,
        out: &mut Vec<Cell>,
    ) -> bool {
        let search =
            |frontier: &mut Frontier, start, goal| jump::search(frontier, grid, start, goal);
        self.find(grid, [from, to], out, |a, b| grid.can_walk_line(a, b), search)
    }

    /// A cheapest path from `from` to `to`, where a move costs its length times the `cost` of the
    /// cell that it enters.
    ///
    /// A cost below 1, or NaN, counts as 1, and one above 100,000 as 100,000. A cell of infinite cost
    /// is never entered, though a diagonal may pass its corner. `cost` must give the same answer for
    /// a cell throughout the query. Stretches that cost 1 are drawn as Bresenham legs.
    pub fn astar(
        &mut self,
        grid: &Grid,
        from: Cell,
        to: Cell,
        cost: impl Fn(Cell) -> f32,
    ) -> Option<Path> {
        let mut cells = Vec::new();
        self.astar_into(grid, from, to, cost, &mut cells).then_some(Path { cells })
    }

    /// Like [`astar`](Self::astar), but replaces the contents of `out` and says whether there is a
    /// path. It allocates nothing once the buffers have grown to fit.
    pub fn astar_into(
        &mut self,
        grid: &Grid,
        from: Cell,
        to: Cell,
        cost: impl Fn(Cell) -> f32,
        out: &mut Vec<Cell>,
    ) -> bool {
        let can_walk_line = |a, b| {
            grid.can_walk_line(a, b) && line(a, b).skip(1).all(|cell| astar::is_plain(cost(cell)))
        };
        let search = |frontier: &mut Frontier, start, goal| {
            astar::search(frontier, grid, start, goal, &cost)
        };
        self.find(grid, [from, to], out, can_walk_line, search)
    }

    /// How many nodes the last query expanded: 0 if it needed no search.
    pub fn expanded(&self) -> usize {
        self.frontier.expanded
    }

    fn find(
        &mut self,
        grid: &Grid,
        [from, to]: [Cell; 2],
        out: &mut Vec<Cell>,
        can_walk_line: impl Fn(Cell, Cell) -> bool,
        search: impl FnOnce(&mut Frontier, Spot, Spot) -> bool,
    ) -> bool {
        out.clear();
        self.frontier.expanded = 0;
        let (Some(start), Some(goal)) = (grid.spot(from), grid.spot(to)) else { return false };
        if !grid.connected(from, to) {
            return false;
        }
        if can_walk_line(from, to) {
            out.extend(line(from, to));
            return true;
        }
        if !search(&mut self.frontier, start, goal) {
            return false;
        }
        self.frontier.trace(grid, start, out);
        straighten(out, can_walk_line);
        true
    }
}

impl fmt::Debug for Pathfinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pathfinder").field("expanded", &self.expanded()).finish_non_exhaustive()
    }
}
