//! The cells that have caught, in the order in which they did.

use std::ops::{Index, Range};

use super::chunked::ChunkedVec;
use crate::game::grid::Cell;

/// The records that a search for cells alight can skip at once.
const BLOCK: usize = 256;

/// A cell that has caught. It is alight from `lit` until just before `out`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Burn {
    /// The cell.
    pub cell: Cell,
    /// When it caught, in seconds.
    pub lit: f64,
    /// When it went out, or will unless it is doused first.
    pub out: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub burn: Burn,
    /// The record that the fire came from in a straight line: its own, for an ignition or an ember.
    pub source: u32,
    /// The front's normal, unless the record is its own source.
    pub normal: u8,
}

#[derive(Clone, Default)]
pub(super) struct BurnLog {
    records: ChunkedVec<Record>,
    /// For each block of records, a time by which all of them are out.
    all_out: Vec<f64>,
}

impl BurnLog {
    pub fn len(&self) -> u32 {
        self.records.len() as u32
    }

    pub fn push(&mut self, record: Record) {
        match self.all_out.get_mut(self.records.len() / BLOCK) {
            Some(latest) => *latest = latest.max(record.burn.out),
            None => self.all_out.push(record.burn.out),
        }
        self.records.push(record);
    }

    /// Removes the last record if it caught after `time`.
    pub fn pop_after(&mut self, time: f64) -> Option<Record> {
        let record = self.records.pop_if(|last| last.burn.lit > time)?;
        self.all_out.truncate(self.records.len().div_ceil(BLOCK));
        Some(record)
    }

    /// `out` must not be later than the one that the record was pushed with.
    pub fn set_out(&mut self, index: u32, out: f64) {
        self.records[index as usize].burn.out = out;
    }

    /// The number of cells that have caught by `time`.
    pub fn lit_by(&self, time: f64) -> usize {
        self.records.partition_point(|record| record.burn.lit <= time)
    }

    pub fn burns(&self, indices: Range<usize>) -> impl ExactSizeIterator<Item = Burn> {
        indices.map(|index| self.records[index].burn)
    }

    /// The cells that have caught by `lit_by`, and go out after `out_after`.
    pub fn overlapping(&self, out_after: f64, lit_by: f64) -> impl Iterator<Item = Burn> {
        let end = self.lit_by(lit_by);
        let blocks = (0..end).step_by(BLOCK).zip(&self.all_out);
        blocks
            .filter(move |&(_, &all_out)| all_out > out_after)
            .flat_map(move |(start, _)| self.burns(start..end.min(start + BLOCK)))
            .filter(move |burn| burn.out > out_after)
    }
}

impl Index<u32> for BurnLog {
    type Output = Record;

    fn index(&self, index: u32) -> &Record {
        &self.records[index as usize]
    }
}
