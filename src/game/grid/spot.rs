//! Positions in a grid's tables, which have a border of blocked cells.

use super::direction::OFFSETS;

/// A cell's column and row in the bordered tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Spot {
    pub x: u32,
    pub y: u32,
}

impl Spot {
    /// The spot `distance` moves away in `direction`.
    #[inline]
    pub fn moved(self, direction: usize, distance: u32) -> Self {
        let (dx, dy) = OFFSETS[direction];
        Self {
            x: self.x.wrapping_add_signed(dx * distance as i32),
            y: self.y.wrapping_add_signed(dy * distance as i32),
        }
    }
}
