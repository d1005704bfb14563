//! The cells nearest one cell by walking, as a small graph, and distance fields over it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::{
    assign::MAX,
    geometry::{MOVES, area, index, move_cost, shifted},
};
use crate::game::grid::{Cell, Grid};

const NO_LINK: u32 = u32::MAX;
/// Enough nodes for the largest squad, so that a new shape of ground allocates nothing.
const CAPACITY: usize = 1024;

/// How a search is to treat a cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Access {
    /// What it costs to enter, beyond the length of the move.
    pub toll: u32,
    /// Whether it can be walked over but is no place to stop.
    pub unavailable: bool,
    /// Whether the search goes no farther through it.
    pub dead_end: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub cell: Cell,
    /// The walk from the root, tolls included.
    pub distance: u32,
    pub access: Access,
    /// The node before it on that walk.
    parent: u32,
    /// The node that each of [`MOVES`] leads to.
    links: [u32; 8],
}

impl Node {
    /// Each neighbour's index, and the length of the move there.
    pub fn links(&self) -> impl Iterator<Item = (usize, u32)> {
        let linked = self.links.iter().enumerate().filter(|&(_, &link)| link != NO_LINK);
        linked.map(|(direction, &link)| (link as usize, move_cost(direction)))
    }
}

#[derive(Default)]
pub struct LocalMap {
    /// The root first. Every neighbour of a ranked node is here too.
    pub nodes: Vec<Node>,
    /// The nodes whose distance is final, nearest first, without the root and dead ends.
    pub ranked: Vec<usize>,
    /// For each cell of the grid, its node. Entries go stale, and are checked rather than cleared.
    lookup: Vec<u32>,
    frontier: BinaryHeap<Reverse<u64>>,
    /// For each slot, the distance to it from each node.
    fields: Vec<u32>,
    queue: VecDeque<usize>,
}

impl LocalMap {
    fn allocate(&mut self, cells: usize) {
        self.lookup = vec![0; cells];
        self.nodes.reserve(CAPACITY);
        self.ranked.reserve(CAPACITY);
        self.frontier.reserve(CAPACITY);
        self.queue.reserve(CAPACITY);
        self.fields.reserve(CAPACITY * MAX);
    }

    pub fn find(&self, grid: &Grid, cell: Cell) -> Option<usize> {
        let node = self.lookup[index(grid, cell)] as usize;
        self.nodes.get(node).is_some_and(|node| node.cell == cell).then_some(node)
    }

    fn add(&mut self, grid: &Grid, cell: Cell, access: Access) -> usize {
        self.lookup[index(grid, cell)] = self.nodes.len() as u32;
        self.nodes.push(Node { cell, distance: u32::MAX, access, parent: 0, links: [NO_LINK; 8] });
        self.nodes.len() - 1
    }

    /// Dijkstra's search from `root`, until `is_enough` has held for a node and all as near are ranked.
    pub fn explore(
        &mut self,
        grid: &Grid,
        root: Cell,
        access: impl Fn(Cell) -> Access,
        mut is_enough: impl FnMut(&Node) -> bool,
    ) {
        if self.lookup.is_empty() {
            self.allocate(area(grid));
        }
        self.nodes.clear();
        self.ranked.clear();
        self.frontier.clear();
        self.add(grid, root, access(root));
        self.nodes[0].distance = 0;
        self.frontier.push(Reverse(0));

        let mut limit = u32::MAX;
        while let Some(Reverse(entry)) = self.frontier.pop() {
            let (distance, here) = ((entry >> 32) as u32, entry as u32 as usize);
            if distance > limit {
                break;
            }
            if distance > self.nodes[here].distance {
                continue;
            }
            if here != 0 {
                self.ranked.push(here);
                if is_enough(&self.nodes[here]) {
                    limit = distance;
                }
            }
            self.expand(grid, here, &access);
        }
    }

    fn expand(&mut self, grid: &Grid, here: usize, access: impl Fn(Cell) -> Access) {
        let Node { cell, distance, links, .. } = self.nodes[here];
        for (direction, by) in MOVES.into_iter().enumerate() {
            // A link that is there already was made by a nearer node.
            let next = shifted(cell, by);
            if links[direction] != NO_LINK || !grid.can_step(cell, next) {
                continue;
            }
            let there = self.find(grid, next).unwrap_or_else(|| self.add(grid, next, access(next)));
            self.nodes[here].links[direction] = there as u32;
            let node = &mut self.nodes[there];
            node.links[direction ^ 1] = here as u32;
            let through = distance.saturating_add(move_cost(direction) + node.access.toll);
            if through < node.distance && !node.access.dead_end {
                (node.distance, node.parent) = (through, here as u32);
                self.frontier.push(Reverse(u64::from(through) << 32 | there as u64));
            }
        }
    }

    /// Puts the walk from the root to a ranked node in `path`, both ends included.
    pub fn trace(&self, mut node: usize, path: &mut Vec<Cell>) {
        path.clear();
        while node != 0 {
            path.push(self.nodes[node].cell);
            node = self.nodes[node].parent as usize;
        }
        path.push(self.nodes[0].cell);
        path.reverse();
    }

    /// Makes the first `slots` of `ranked` the slots, and measures the way to each.
    pub fn measure(&mut self, slots: usize) {
        self.fields.clear();
        self.fields.resize(slots * self.nodes.len(), u32::MAX);
        for (field, &slot) in self.fields.chunks_exact_mut(self.nodes.len()).zip(&self.ranked) {
            // Moves cost much the same, so a plain queue seldom visits a node twice and beats a heap.
            field[slot] = 0;
            self.queue.push_back(slot);
            while let Some(here) = self.queue.pop_front() {
                let node = &self.nodes[here];
                let onwards = field[here].saturating_add(node.access.toll);
                for (there, length) in node.links() {
                    let through = onwards.saturating_add(length);
                    if through < field[there] {
                        field[there] = through;
                        self.queue.push_back(there);
                    }
                }
            }
        }
    }

    /// The walk from `node` to `slot`, with the tolls of the nodes entered.
    pub fn distance(&self, node: usize, slot: usize) -> u32 {
        self.fields[slot * self.nodes.len() + node]
    }

    pub fn slot_cell(&self, slot: usize) -> Cell {
        self.nodes[self.ranked[slot]].cell
    }
}
