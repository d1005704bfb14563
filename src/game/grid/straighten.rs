//! Redraws a path as Bresenham legs of the same length.
//!
//! A stretch made of one straight and one neighbouring diagonal direction has the same moves as the
//! line between its ends, in another order. The line can therefore overwrite it cell for cell.

use super::{Cell, direction::bit_of, line};

/// Replaces stretches of `cells` by lines wherever `can_walk_line` allows.
pub(super) fn straighten(cells: &mut [Cell], can_walk_line: impl Fn(Cell, Cell) -> bool) {
    let mut anchor = 0;
    // The end of the stretch that starts at the anchor. It is kept, so that no stretch is scanned twice.
    let mut end = 0;
    while anchor + 2 < cells.len() {
        let first = way(cells, anchor);
        let mut bend = anchor + 1;
        while bend + 1 < cells.len() && way(cells, bend) == first {
            bend += 1;
        }
        if bend >= end {
            let mut ways = first;
            end = bend;
            while end + 1 < cells.len() && is_one_octant(ways | way(cells, end)) {
                ways |= way(cells, end);
                end += 1;
            }
        }
        // Try the whole stretch, then bisect for a far cell that a line still reaches.
        let (mut clear, mut blocked, mut probe) = (bend, end + 1, end);
        while probe > clear {
            if can_walk_line(cells[anchor], cells[probe]) {
                clear = probe;
            } else {
                blocked = probe;
            }
            probe = clear.midpoint(blocked);
        }
        if clear > bend {
            let leg = line(cells[anchor], cells[clear]);
            cells[anchor..clear].iter_mut().zip(leg).for_each(|(cell, new)| *cell = new);
        }
        anchor = clear;
    }
}

/// The move from `cells[index]` to the next, as a set of directions.
#[inline]
fn way(cells: &[Cell], index: usize) -> u8 {
    let (from, to) = (cells[index], cells[index + 1]);
    bit_of(Cell::new(to.x - from.x, to.y - from.y))
}

/// Whether `ways` is one direction, or two that are neighbours.
#[inline]
fn is_one_octant(ways: u8) -> bool {
    ways.is_power_of_two()
        || (ways & ways.rotate_left(1)).is_power_of_two() && (ways & (ways - 1)).is_power_of_two()
}
