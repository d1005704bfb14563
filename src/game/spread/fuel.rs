//! What each cell of a map has to burn.

use std::{fmt, sync::Arc};

use super::error::{Cause, SpreadError, check_range};
use crate::{
    base::limits::{MAX_MAGNITUDE, MAX_POSITION, MAX_TIME},
    game::grid::{Cell, MAX_SIDE},
};

/// Cells are stored in squares this wide, so that a front touches few pages of memory.
const TILE: u32 = 16;
/// The shortest burn, in seconds.
const MIN_BURN: f32 = 0.001;
/// Stands for a cell without fuel, in less memory than an `Option`.
const BARE: Fuel = Fuel::new(0.0, 0.0);

/// How a cell burns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fuel {
    /// The front's speed in still air, in m/s. At 0, only an ignition or an ember lights the cell.
    pub spread: f32,
    /// The seconds for which the cell is alight.
    pub burn: f32,
}

impl Fuel {
    /// Fuel that carries fire at `spread` m/s in still air, and is alight for `burn` seconds.
    pub const fn new(spread: f32, burn: f32) -> Self {
        Self { spread, burn }
    }

    /// Checks the values, as [`FuelMap::from_fn`] does for each cell.
    ///
    /// # Errors
    /// If `spread` is not from 0 to 10⁶, or `burn` is not from 0.001 to 10⁶.
    pub fn check(self) -> Result<(), SpreadError> {
        check_range("spread", self.spread, 0.0..=MAX_MAGNITUDE, "m/s")?;
        check_range("burn", self.burn, MIN_BURN..=MAX_TIME as f32, "s")
    }
}

/// A rectangle of cells, each with fuel or without. Clones share their cells.
#[derive(Clone, PartialEq)]
pub struct FuelMap {
    origin: Cell,
    size: [u32; 2],
    cells: Arc<Vec<Fuel>>,
}

impl FuelMap {
    /// A map of `[width, height]` cells that starts at `origin`. `fuel` is called for each cell,
    /// row by row, and returns `None` for one that cannot burn.
    ///
    /// # Errors
    /// If a side is 0 or above [`MAX_SIDE`], the origin is beyond 10⁷ m, or a fuel fails
    /// [`Fuel::check`].
    pub fn from_fn(
        origin: Cell,
        size: [u32; 2],
        mut fuel: impl FnMut(Cell) -> Option<Fuel>,
    ) -> Result<Self, SpreadError> {
        let farthest = MAX_POSITION as i32;
        for (start, side) in [origin.x, origin.y].into_iter().zip(size) {
            check_range("size", side, 1..=MAX_SIDE, "cells")?;
            check_range("origin", start, -farthest..=farthest, "m")?;
        }
        let mut map = Self { origin, size, cells: Arc::default() };
        let [width, height] = size.map(|side| side.next_multiple_of(TILE));
        let mut cells = vec![BARE; (width * height) as usize];
        for cell in map.cells_between(origin, map.last()) {
            if let Some(fuel) = fuel(cell) {
                fuel.check().map_err(|error| error.at(cell))?;
                cells[map.index(cell)] = fuel;
            }
        }
        map.cells = Arc::new(cells);
        Ok(map)
    }

    /// The cell with the least coordinates.
    pub fn origin(&self) -> Cell {
        self.origin
    }

    /// The width and the height, in cells.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// A cell's fuel, or `None` if it has none or is off the map.
    pub fn fuel(&self, cell: Cell) -> Option<Fuel> {
        self.contains(cell).then(|| self.cells[self.index(cell)]).filter(|fuel| fuel.burn > 0.0)
    }

    /// The front's speed in still air on a cell of the map; 0 without fuel.
    pub(super) fn spread(&self, cell: Cell) -> f32 {
        self.cells[self.index(cell)].spread
    }

    /// The cell with the greatest coordinates.
    pub(super) fn last(&self) -> Cell {
        Cell::new(self.origin.x + self.size[0] as i32 - 1, self.origin.y + self.size[1] as i32 - 1)
    }

    pub(super) fn contains(&self, cell: Cell) -> bool {
        let [x, y] = self.offset(cell);
        x < self.size[0] && y < self.size[1]
    }

    /// A cell's column and row, counted from the origin. Those before it wrap to large numbers.
    pub(super) fn offset(&self, cell: Cell) -> [u32; 2] {
        [cell.x.wrapping_sub(self.origin.x) as u32, cell.y.wrapping_sub(self.origin.y) as u32]
    }

    /// A cell's position in `cells`.
    fn index(&self, cell: Cell) -> usize {
        let [x, y] = self.offset(cell);
        let tile = y / TILE * self.size[0].div_ceil(TILE) + x / TILE;
        ((tile * TILE + x % TILE) * TILE + y % TILE) as usize
    }

    /// The cells from `low` to `high` inclusive that are on the map, row by row.
    pub(super) fn cells_between(
        &self,
        low: Cell,
        high: Cell,
    ) -> impl Iterator<Item = Cell> + use<> {
        let (first, last) = (self.origin, self.last());
        (low.y.max(first.y)..=high.y.min(last.y)).flat_map(move |y| {
            (low.x.max(first.x)..=high.x.min(last.x)).map(move |x| Cell::new(x, y))
        })
    }

    pub(crate) fn check_ignitable(&self, cell: Cell) -> Result<(), SpreadError> {
        if !self.contains(cell) {
            return Err(Cause::OffMap { cell, first: self.origin, last: self.last() }.into());
        }
        self.fuel(cell).map(drop).ok_or(Cause::NoFuel(cell).into())
    }
}

impl fmt::Debug for FuelMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_struct("FuelMap");
        map.field("origin", &self.origin).field("size", &self.size).finish_non_exhaustive()
    }
}
