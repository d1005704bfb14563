//! The ground round a leader as a small graph: the cells nearest by walking, and the distances
//! from each of them to each slot.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::{
    assign::MAX,
    floor::{Floor, Id},
    geometry::{MOVES, STRAIGHT, area, index, move_cost, shifted},
    work::HAZARD_COST,
};
use crate::game::grid::Cell;

/// How far followers go out of their way to avoid squeezing past their leader, or an outsider.
const LEADER_TOLL: u32 = 10 * STRAIGHT;
pub const OUTSIDER_TOLL: u32 = 4 * STRAIGHT;

const NO_LINK: u32 = u32::MAX;
/// Room for the ground round the largest squad, so that a new shape of ground allocates nothing.
const SPOTS: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub cell: Cell,
    /// The walk from the leader, tolls included.
    pub distance: u32,
    /// What it costs to enter, beyond the length of the move.
    pub toll: u32,
    pub has_outsider: bool,
    /// The spot that each of [`MOVES`] leads to.
    links: [u32; 8],
}

impl Spot {
    /// Each neighbour's index, and the length of the move there.
    pub fn links(&self) -> impl Iterator<Item = (usize, u32)> {
        let linked = self.links.iter().enumerate().filter(|&(_, &link)| link != NO_LINK);
        linked.map(|(direction, &link)| (link as usize, move_cost(direction)))
    }
}

#[derive(Default)]
pub struct Survey {
    /// The leader's cell first. Every neighbour of a ranked spot is here too.
    pub spots: Vec<Spot>,
    /// The spots whose distance is final, nearest first, without the leader's.
    pub ranked: Vec<usize>,
    /// The spots ranked by all searches so far.
    pub searched: usize,
    /// For each cell of the grid, its spot. Entries go stale, and are checked rather than cleared.
    lookup: Vec<u32>,
    frontier: BinaryHeap<Reverse<u64>>,
    /// For each slot, the distance to it from each spot.
    fields: Vec<u32>,
    queue: VecDeque<usize>,
}

impl Survey {
    fn allocate(&mut self, cells: usize) {
        self.lookup = vec![0; cells];
        self.spots.reserve(SPOTS);
        self.ranked.reserve(SPOTS);
        self.frontier.reserve(SPOTS);
        self.queue.reserve(SPOTS);
        self.fields.reserve(SPOTS * MAX);
    }

    pub fn find(&self, floor: &Floor, cell: Cell) -> Option<usize> {
        let spot = self.lookup[index(&floor.grid, cell)] as usize;
        self.spots.get(spot).is_some_and(|spot| spot.cell == cell).then_some(spot)
    }

    fn add(&mut self, floor: &Floor, cell: Cell, leader: Option<Id>) -> usize {
        let has_outsider = leader.is_some_and(|leader| floor.has_outsider(cell, leader));
        let is_hazard = leader.is_some() && floor.fires.is_hazard(cell);
        let toll =
            u32::from(has_outsider) * OUTSIDER_TOLL + u32::from(is_hazard) * HAZARD_COST * STRAIGHT;
        self.lookup[index(&floor.grid, cell)] = self.spots.len() as u32;
        self.spots.push(Spot { cell, distance: u32::MAX, toll, has_outsider, links: [NO_LINK; 8] });
        self.spots.len() - 1
    }

    /// Dijkstra's search from `post`, until `is_enough` has held for a spot and all as near are
    /// ranked. Tolls are those for the squad of `leader`; without one there are none.
    pub fn explore(
        &mut self,
        floor: &Floor,
        post: Cell,
        leader: Option<Id>,
        mut is_enough: impl FnMut(&Spot) -> bool,
    ) {
        if self.lookup.is_empty() {
            self.allocate(area(&floor.grid));
        }
        self.spots.clear();
        self.ranked.clear();
        self.frontier.clear();
        self.add(floor, post, leader);
        (self.spots[0].distance, self.spots[0].toll) = (0, LEADER_TOLL);
        self.frontier.push(Reverse(0));

        let mut limit = u32::MAX;
        while let Some(Reverse(entry)) = self.frontier.pop() {
            let (distance, here) = ((entry >> 32) as u32, entry as u32 as usize);
            if distance > limit {
                break;
            }
            if distance > self.spots[here].distance {
                continue;
            }
            if here != 0 {
                self.ranked.push(here);
                if is_enough(&self.spots[here]) {
                    limit = distance;
                }
            }
            self.expand(floor, here, leader);
        }
        self.searched = self.searched.saturating_add(self.ranked.len());
    }

    fn expand(&mut self, floor: &Floor, here: usize, leader: Option<Id>) {
        let Spot { cell, distance, links, .. } = self.spots[here];
        for (direction, by) in MOVES.into_iter().enumerate() {
            // A link that is there already was made by a nearer spot.
            let next = shifted(cell, by);
            if links[direction] != NO_LINK || !floor.grid.can_step(cell, next) {
                continue;
            }
            let there = self.find(floor, next).unwrap_or_else(|| self.add(floor, next, leader));
            self.spots[here].links[direction] = there as u32;
            let spot = &mut self.spots[there];
            spot.links[direction ^ 1] = here as u32;
            let through = distance.saturating_add(move_cost(direction) + spot.toll);
            if through < spot.distance {
                spot.distance = through;
                self.frontier.push(Reverse(u64::from(through) << 32 | there as u64));
            }
        }
    }

    /// Makes the first `slots` of `ranked` the slots, and measures the way to each.
    pub fn measure(&mut self, slots: usize) {
        self.fields.clear();
        self.fields.resize(slots * self.spots.len(), u32::MAX);
        for (field, &slot) in self.fields.chunks_exact_mut(self.spots.len()).zip(&self.ranked) {
            // Moves cost much the same, so a plain queue seldom visits a spot twice and beats a heap.
            field[slot] = 0;
            self.queue.push_back(slot);
            while let Some(here) = self.queue.pop_front() {
                let spot = &self.spots[here];
                let onwards = field[here] + spot.toll;
                for (there, length) in spot.links() {
                    if onwards + length < field[there] {
                        field[there] = onwards + length;
                        self.queue.push_back(there);
                    }
                }
            }
        }
    }

    /// The walk from `spot` to `slot`, with the tolls of the spots entered.
    pub fn distance(&self, spot: usize, slot: usize) -> u32 {
        self.fields[slot * self.spots.len() + spot]
    }

    pub fn slot_cell(&self, slot: usize) -> Cell {
        self.spots[self.ranked[slot]].cell
    }
}
