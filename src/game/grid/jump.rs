//! Jump point search (Harabor and Grastien) without corner cutting.
//!
//! Straight jumps scan the grid's bit rows. A diagonal run queues only what the straight jumps off
//! it find, so a node is always reached from its parent diagonally first and then straight.

use super::{
    Grid,
    direction::{self, bit, turn},
    frontier::{DIAGONAL, Frontier, STRAIGHT},
    spot::Spot,
    stops::forced_turns,
};

/// Searches until `goal` is reached, and says whether it was.
pub(super) fn search(frontier: &mut Frontier, grid: &Grid, start: Spot, goal: Spot) -> bool {
    let mut node = frontier.begin(grid, start, goal);
    let goal_positions = [0, 2, 4, 6].map(|way| grid.stops.position(way, goal));
    let mut jumper = Jumper { frontier, grid, goal_positions, parent: start };
    while node.spot != goal {
        let (spot, cost) = (node.spot, node.cost);
        let moves = grid.moves[grid.index(spot)];
        let ways = node.heading.map_or(moves, |way| moves & (bit(way) | forced_turns(way, moves)));
        jumper.parent = spot;
        for way in direction::each(ways) {
            match way {
                0 => jumper.straight(0, spot, cost),
                1 => jumper.diagonal::<1>(spot, cost),
                2 => jumper.straight(2, spot, cost),
                3 => jumper.diagonal::<3>(spot, cost),
                4 => jumper.straight(4, spot, cost),
                5 => jumper.diagonal::<5>(spot, cost),
                6 => jumper.straight(6, spot, cost),
                _ => jumper.diagonal::<7>(spot, cost),
            }
        }
        let Some(next) = jumper.frontier.pop(grid) else { return false };
        node = next;
    }
    true
}

struct Jumper<'a> {
    frontier: &'a mut Frontier,
    grid: &'a Grid,
    goal_positions: [usize; 4],
    /// The node being expanded.
    parent: Spot,
}

impl Jumper<'_> {
    /// Jumps from `from`, reached at `cost`, and queues the goal or jump point that it meets.
    // Inlined so that `way` is a constant and the arithmetic on directions folds away.
    #[inline(always)]
    fn straight(&mut self, way: usize, from: Spot, cost: u64) {
        let position = self.grid.stops.position(way, from);
        let to_goal = self.goal_positions[way / 2].wrapping_sub(position);
        let distance = self.grid.stops.distance(way, position).min(to_goal);
        let spot = from.moved(way, distance as u32);
        let index = self.grid.index(spot);
        let cost = cost + distance as u64 * STRAIGHT;
        // A stop without moves is a wall.
        if self.grid.moves[index] != 0 && self.frontier.improves(index, cost) {
            self.frontier.push(index, spot, cost, way, self.parent);
        }
    }

    /// Runs diagonally as far as is legal, jumping straight along both axes from every cell.
    #[inline(always)]
    fn diagonal<const WAY: usize>(&mut self, mut spot: Spot, mut cost: u64) {
        loop {
            spot = spot.moved(WAY, 1);
            cost += DIAGONAL;
            self.straight(turn(WAY, -1), spot, cost);
            self.straight(turn(WAY, 1), spot, cost);
            if self.grid.moves[self.grid.index(spot)] & bit(WAY) == 0 {
                return;
            }
        }
    }
}
