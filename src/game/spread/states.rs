//! The state of every cell, in copy-on-write tiles that exist only where the fire has been.

use std::sync::Arc;

/// The cells along a tile.
const TILE: u32 = 32;
// A cell is one word: these flags, and an index in the bits below them.
const DOUSED: u32 = 1 << 31;
const LIT: u32 = 1 << 30;
const QUEUED: u32 = 1 << 29;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Unburnt,
    /// Next to the fire, with this slot in the `Front`.
    Queued(u32),
    /// Alight or burnt out, with this index in the `BurnLog`.
    Lit(u32),
}

/// Addressed by column and row from the map's origin.
#[derive(Clone)]
pub(super) struct CellStates {
    columns: u32,
    tiles: Vec<Option<Arc<[u32; (TILE * TILE) as usize]>>>,
}

impl CellStates {
    pub fn new([width, height]: [u32; 2]) -> Self {
        let columns = width.div_ceil(TILE);
        Self { columns, tiles: vec![None; (columns * height.div_ceil(TILE)) as usize] }
    }

    pub fn get(&self, at: [u32; 2]) -> State {
        let word = self.word(at);
        match word & (LIT | QUEUED) {
            LIT => State::Lit(word % QUEUED),
            QUEUED => State::Queued(word % QUEUED),
            _ => State::Unburnt,
        }
    }

    pub fn set(&mut self, at: [u32; 2], state: State) {
        let word = self.word_mut(at);
        *word = (*word & DOUSED)
            | match state {
                State::Unburnt => 0,
                State::Queued(slot) => QUEUED | slot,
                State::Lit(index) => LIT | index,
            };
    }

    pub fn is_doused(&self, at: [u32; 2]) -> bool {
        self.word(at) & DOUSED != 0
    }

    pub fn set_doused(&mut self, at: [u32; 2], doused: bool) {
        let word = self.word_mut(at);
        *word = if doused { *word | DOUSED } else { *word & !DOUSED };
    }

    fn locate(&self, [x, y]: [u32; 2]) -> (usize, usize) {
        ((y / TILE * self.columns + x / TILE) as usize, (y % TILE * TILE + x % TILE) as usize)
    }

    fn word(&self, at: [u32; 2]) -> u32 {
        let (tile, within) = self.locate(at);
        self.tiles[tile].as_ref().map_or(0, |tile| tile[within])
    }

    fn word_mut(&mut self, at: [u32; 2]) -> &mut u32 {
        let (tile, within) = self.locate(at);
        &mut Arc::make_mut(self.tiles[tile].get_or_insert_with(|| Arc::new([0; _])))[within]
    }
}
