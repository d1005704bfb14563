//! The state that both searches share: the best known cost of each cell, and the open list.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;

use super::{Cell, Grid, diagonal, spot::Spot};

// Costs are integers, so that equal routes tie exactly. The ratio of these two is a convergent of
// √2, right to 12 digits: routes of under 470,832 moves rank as their true lengths do.
pub(super) const STRAIGHT: u64 = 470_832;
pub(super) const DIAGONAL: u64 = 665_857;

/// A cell that a search has reached.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub spot: Spot,
    /// The cost from the start.
    pub cost: u64,
    /// The direction of the last move, or `None` at the start.
    pub heading: Option<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Frontier {
    /// The complement of each cell's best cost. Unreached is then 0, and the system need not supply
    /// the pages of a large grid that no search touches.
    inverted_costs: Vec<u64>,
    /// The packed spot from which each reached cell was reached.
    parents: Vec<u32>,
    /// The cells to forget before the next search.
    reached: Vec<u32>,
    /// Keys: estimate of the whole route, then of what is left, then the packed node.
    heap: BinaryHeap<Reverse<u128>>,
    /// Keys whose estimate is that of the node last taken. None is better, so they skip the heap.
    ties: Vec<u128>,
    estimate: u64,
    goal: Spot,
    pub expanded: usize,
}

impl Frontier {
    /// Forgets the last search, and gives the first node of a new one.
    pub fn begin(&mut self, grid: &Grid, start: Spot, goal: Spot) -> Node {
        for index in self.reached.drain(..) {
            self.inverted_costs[index as usize] = 0;
        }
        if self.parents.len() < grid.moves.len() {
            self.inverted_costs = vec![0; grid.moves.len()];
            self.parents = vec![0; grid.moves.len()];
            self.ties.reserve(64);
        }
        self.heap.clear();
        self.ties.clear();
        self.goal = goal;
        self.estimate = self.remaining(start);
        let index = grid.index(start);
        self.inverted_costs[index] = !0;
        self.reached.push(index as u32);
        Node { spot: start, cost: 0, heading: None }
    }

    /// Whether `cost` is less than any yet known for the cell at `index`.
    #[inline]
    pub fn improves(&self, index: usize, cost: u64) -> bool {
        !cost > self.inverted_costs[index]
    }

    /// Records an improved `cost` for `spot`, whose table index is `index`, and queues it.
    #[inline]
    pub fn push(&mut self, index: usize, spot: Spot, cost: u64, heading: usize, parent: Spot) {
        self.inverted_costs[index] = !cost;
        self.parents[index] = pack(parent);
        self.reached.push(index as u32);
        let remaining = self.remaining(spot);
        let estimate = cost + remaining;
        let low = (remaining >> 1) << 32 | (heading as u64) << 28 | u64::from(pack(spot));
        let key = u128::from(estimate) << 64 | u128::from(low);
        if estimate == self.estimate {
            self.ties.push(key);
        } else {
            self.heap.push(Reverse(key));
        }
    }

    /// The most promising node, once the last has been expanded.
    #[inline]
    pub fn pop(&mut self, grid: &Grid) -> Option<Node> {
        self.expanded += 1;
        loop {
            let key = self.ties.pop().or_else(|| Some(self.heap.pop()?.0))?;
            let spot = unpack(key as u32);
            self.estimate = (key >> 64) as u64;
            let cost = self.estimate - self.remaining(spot);
            // Otherwise a cheaper way here was found after this one was queued.
            if !cost == self.inverted_costs[grid.index(spot)] {
                return Some(Node { spot, cost, heading: Some((key as u32 >> 28) as usize % 8) });
            }
        }
    }

    /// Fills the empty `out` with the cells from `start` to the goal, which must have been reached.
    pub fn trace(&self, grid: &Grid, start: Spot, out: &mut Vec<Cell>) {
        // Each leg is walked from its parent, diagonally first. Measuring them all beforehand
        // lets `out` grow once and be written in place, from the goal back.
        let spots = successors(Some(self.goal), |&spot| {
            (spot != start).then(|| unpack(self.parents[grid.index(spot)]))
        });
        let legs = spots.clone().skip(1).zip(spots);
        let moves = |(a, b): (Spot, Spot)| a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) as usize;
        let mut end = legs.clone().map(moves).sum();
        out.resize(end + 1, grid.cell(self.goal));
        for (parent, spot) in legs {
            let begin = end - moves((parent, spot));
            let leg = diagonal(grid.cell(parent), grid.cell(spot));
            out[begin..end].iter_mut().zip(leg).for_each(|(cell, new)| *cell = new);
            end = begin;
        }
    }

    /// The octile distance to the goal.
    #[inline]
    fn remaining(&self, spot: Spot) -> u64 {
        let (dx, dy) = (spot.x.abs_diff(self.goal.x), spot.y.abs_diff(self.goal.y));
        u64::from(dx.max(dy)) * STRAIGHT + u64::from(dx.min(dy)) * (DIAGONAL - STRAIGHT)
    }
}

const COORDINATE_BITS: u32 = 14;
const _: () = assert!(super::MAX_SIDE + 2 <= 1 << COORDINATE_BITS);

#[inline]
fn pack(spot: Spot) -> u32 {
    spot.y << COORDINATE_BITS | spot.x
}

#[inline]
fn unpack(bits: u32) -> Spot {
    let mask = (1 << COORDINATE_BITS) - 1;
    Spot { x: bits & mask, y: bits >> COORDINATE_BITS & mask }
}
