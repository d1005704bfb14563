//! A* over single moves, with a cost for entering each cell.

use super::{
    Cell, Grid, direction,
    frontier::{DIAGONAL, Frontier, STRAIGHT},
    spot::Spot,
};

/// The greatest multiplier. A route over every cell of the largest grid then still fits 63 bits.
const DEAREST: f32 = 100_000.0;

const LENGTHS: [u64; 2] = [STRAIGHT, DIAGONAL];

/// Searches until `goal` is reached, and says whether it was.
pub(super) fn search(
    frontier: &mut Frontier,
    grid: &Grid,
    start: Spot,
    goal: Spot,
    cost: impl Fn(Cell) -> f32,
) -> bool {
    let steps = direction::index_steps(grid.stride());
    let mut node = frontier.begin(grid, start, goal);
    while node.spot != goal {
        let index = grid.index(node.spot);
        // Most neighbours cannot be improved even at the least cost. Ruling them out without
        // branches is quicker than asking one by one, and spares calls to `cost`.
        let hopeful = (0..8).fold(0, |set, way| {
            set | u8::from(
                frontier
                    .improves(index.wrapping_add_signed(steps[way]), node.cost + LENGTHS[way % 2]),
            ) << way
        });
        for way in direction::each(hopeful & grid.moves[index]) {
            let (spot, index) = (node.spot.moved(way, 1), index.wrapping_add_signed(steps[way]));
            let Some(price) = price(LENGTHS[way % 2], cost(grid.cell(spot))) else { continue };
            if frontier.improves(index, node.cost + price) {
                frontier.push(index, spot, node.cost + price, way, node.spot);
            }
        }
        let Some(next) = frontier.pop(grid) else { return false };
        node = next;
    }
    true
}

/// Whether a cell with this multiplier costs the least that any can.
#[inline]
pub(super) fn is_plain(multiplier: f32) -> bool {
    multiplier <= 1.0 || multiplier.is_nan()
}

/// The cost of a move of `length` into a cell, or `None` if it may not be entered.
#[inline]
fn price(length: u64, multiplier: f32) -> Option<u64> {
    if is_plain(multiplier) {
        return Some(length);
    }
    multiplier.is_finite().then(|| (length as f64 * f64::from(multiplier.min(DEAREST))) as u64)
}
