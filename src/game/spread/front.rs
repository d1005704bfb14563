//! The unburnt cells next to the fire, in a priority queue by arrival time.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::wind::Arrival;
use crate::game::grid::Cell;

/// The earliest known way for the fire to reach a cell.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub cell: Cell,
    pub arrival: Arrival,
    /// The record that the fire comes from in a straight line.
    pub source: u32,
    /// Whether that line crosses only one speed of fuel.
    pub is_uniform: bool,
}

#[derive(Clone, Default)]
pub(super) struct Front {
    slots: Vec<Option<Candidate>>,
    free: Vec<u32>,
    /// Entries that no longer match their slot are skipped when they reach the top.
    heap: BinaryHeap<Reverse<u128>>,
}

impl Front {
    pub fn get(&self, slot: u32) -> Option<Candidate> {
        self.slots[slot as usize]
    }

    /// Queues a candidate in its cell's `slot`, or else in a new one. Returns the slot.
    pub fn put(&mut self, slot: Option<u32>, candidate: Candidate) -> u32 {
        let slot = slot.or_else(|| self.free.pop()).unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize] = Some(candidate);
        self.heap.push(Reverse(heap_entry(&candidate, slot)));
        slot
    }

    pub fn remove(&mut self, slot: u32) {
        self.slots[slot as usize] = None;
        self.free.push(slot);
    }

    pub fn earliest(&mut self) -> Option<Candidate> {
        loop {
            let &Reverse(entry) = self.heap.peek()?;
            let slot = entry as u32;
            match self.get(slot) {
                Some(held) if heap_entry(&held, slot) == entry => return Some(held),
                _ => self.heap.pop(),
            };
        }
    }

    /// Empties the queue, and returns the cells that were in it.
    pub fn drain(&mut self) -> impl Iterator<Item = Cell> {
        self.free.clear();
        self.heap.clear();
        self.slots.drain(..).flatten().map(|candidate| candidate.cell)
    }
}

/// Time, cell and slot in one integer, which compares without a branch. The bits of positive floats
/// sort as the floats do. Ties go by cell, since slots are numbered differently after a rewind.
fn heap_entry(Candidate { cell, arrival, .. }: &Candidate, slot: u32) -> u128 {
    let time = arrival.time.max(f64::MIN_POSITIVE).to_bits();
    // No map is wide enough for two cells to share their low 16 bits.
    let cell = u32::from(cell.y as u16) << 16 | u32::from(cell.x as u16);
    u128::from(time) << 64 | u128::from(cell) << 32 | u128::from(slot)
}
