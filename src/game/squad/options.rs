//! The cells that would bring a follower nearer its aim.

use super::{
    board::Board,
    body::{Intent, direction_bit},
    geometry::{gap_squared, neighbours},
    local_map::LocalMap,
};
use crate::game::grid::{Cell, line, octile};

/// How many cells along its path a distant follower looks for other ways to rejoin it.
const LOOK_AHEAD: usize = 4;

#[derive(Default)]
pub struct Options {
    /// Each cell after its cost and a tie-break, in order.
    ranked: [(u32, u32, Cell); 8],
    count: usize,
}

impl Options {
    pub fn add(&mut self, cost: u32, tie: u32, cell: Cell) {
        self.ranked[self.count] = (cost, tie, cell);
        self.count += 1;
        self.ranked[..self.count].sort_unstable();
    }

    pub fn best_first(&self) -> impl Iterator<Item = Cell> {
        self.ranked[..self.count].iter().map(|&(.., cell)| cell)
    }

    pub fn intent(&self, here: Cell) -> Intent {
        let accepted = self.best_first().fold(0, |set, cell| set | direction_bit(here, cell));
        self.best_first().next().map_or(Intent::Stay, |best| Intent::Step { best, accepted })
    }

    /// The safe cells nearer `slot` than `node` is.
    pub fn towards_slot(map: &LocalMap, node: usize, slot: usize, board: &Board) -> Self {
        let mut options = Self::default();
        for (next, length) in map.nodes[node].links() {
            let cell = map.nodes[next].cell;
            let left = map.nodes[next].access.toll.saturating_add(map.distance(next, slot));
            if left < map.distance(node, slot) && board.is_safe(cell) {
                let tie = gap_squared(cell, map.slot_cell(slot));
                options.add(left.saturating_add(length), tie, cell);
            }
        }
        options
    }

    /// The second cell of `path`, and the cells from which the rest of it is a shorter walk.
    pub fn along(path: &[Cell], board: &Board) -> Self {
        let mut options = Self::default();
        let [here, next, _, ..] = *path else { return options };
        let can_walk = |from, to| {
            line(from, to).zip(line(from, to).skip(1)).all(|(a, b)| board.grid.can_step(a, b))
                && line(from, to).all(|cell| board.is_safe(cell) && !board.fires.is_hazard(cell))
        };
        // Looking far is needed only to get round a leader.
        let end = (path.len() - 1).min(if board.has_leader(next) { LOOK_AHEAD } else { 2 });
        let length: f64 = path[..=end].windows(2).map(|step| octile(step[0], step[1])).sum();
        for cell in neighbours(&board.grid, here) {
            let left = octile(cell, path[end]);
            let is_nearer = if end == 2 { left < 1.5 } else { left < length - 0.1 };
            if cell == next || is_nearer && can_walk(cell, path[end]) {
                let cost = 2 * u32::from(board.has_leader(cell)) + u32::from(cell != next);
                options.add(cost, gap_squared(here, cell), cell);
            }
        }
        options
    }
}
