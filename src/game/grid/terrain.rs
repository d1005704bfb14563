//! The grid of open and blocked cells, and the tables that searches read.

use std::fmt;

use super::{
    Cell, MAX_SIDE, direction,
    error::{Cause, MapError},
    line,
    regions::Regions,
    spot::Spot,
    stops::Stops,
};

/// A rectangle of cells, each open or blocked. Everything outside it is blocked.
#[derive(Clone)]
pub struct Grid {
    width: u32,
    height: u32,
    origin: Cell,
    // The tables have a border of blocked cells, so that no search needs to test for the edge.
    /// The set of legal moves from each cell.
    pub(super) moves: Vec<u8>,
    pub(super) stops: Stops,
    regions: Regions,
}

impl Grid {
    /// A grid with every cell open.
    ///
    /// # Errors
    /// If a side is 0 or above [`MAX_SIDE`].
    pub fn new(width: u32, height: u32) -> Result<Self, MapError> {
        Self::from_fn(width, height, |_| true)
    }

    /// A grid whose open cells are those for which `is_open` holds. It is called once for each
    /// cell, row by row from (0, 0).
    ///
    /// # Errors
    /// If a side is 0 or above [`MAX_SIDE`].
    pub fn from_fn(
        width: u32,
        height: u32,
        mut is_open: impl FnMut(Cell) -> bool,
    ) -> Result<Self, MapError> {
        check_size(width as usize, height as usize)?;
        let stride = width as usize + 2;
        let mut open = vec![false; stride * (height as usize + 2)];
        for (y, row) in (0..height as i32).zip(open.chunks_exact_mut(stride).skip(1)) {
            for (x, open) in (0..width as i32).zip(&mut row[1..]) {
                *open = is_open(Cell::new(x, y));
            }
        }
        Ok(Self::from_bordered(width, height, &open))
    }

    fn from_bordered(width: u32, height: u32, open: &[bool]) -> Self {
        let stride = width as usize + 2;
        // One pass for each direction, so that the loops vectorise.
        let mut moves = vec![0; open.len()];
        for (direction, step) in direction::index_steps(stride).into_iter().enumerate() {
            let neighbours = &open[(stride + 1).wrapping_add_signed(step)..];
            for (set, &neighbour) in moves[stride + 1..].iter_mut().zip(neighbours) {
                *set |= u8::from(neighbour) << direction;
            }
        }
        for (set, &open) in moves.iter_mut().zip(open) {
            *set = if open { direction::legal_moves(*set) } else { 0 };
        }
        let (stops, regions) = (Stops::new(&moves, stride), Regions::new(open, stride));
        Self { width, height, origin: Cell::new(0, 0), moves, stops, regions }
    }

    /// The same grid with its top-left cell at `origin`, which may be negative.
    ///
    /// An origin so large that the far cells would not fit `i32` is lowered until they do.
    #[must_use]
    pub fn with_origin(mut self, origin: Cell) -> Self {
        let highest = |side: u32| i32::MAX - (side as i32 - 1);
        self.origin =
            Cell::new(origin.x.min(highest(self.width)), origin.y.min(highest(self.height)));
        self
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The top-left cell.
    #[inline]
    pub fn origin(&self) -> Cell {
        self.origin
    }

    /// Whether `cell` is on the grid, open or not.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.spot(cell).is_some()
    }

    /// Whether `cell` is on the grid and not blocked.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.locate(cell).is_some_and(|index| self.regions.is_open(index))
    }

    /// Opens or blocks `cell`. A cell off the grid stays blocked.
    ///
    /// This takes constant time unless it joins two regions or may part one. It then floods the
    /// smaller part, or as far as it takes to find a way round.
    pub fn set_open(&mut self, cell: Cell, open: bool) {
        let Some(spot) = self.spot(cell) else { return };
        let index = self.index(spot);
        match (self.regions.is_open(index), open) {
            (false, true) => self.regions.open(index),
            (true, false) => self.regions.block(index),
            _ => return,
        }
        self.refresh(spot);
        for direction in 0..8 {
            self.refresh(spot.moved(direction, 1));
        }
    }

    fn refresh(&mut self, spot: Spot) {
        let index = self.index(spot);
        let open =
            if self.regions.is_open(index) { self.regions.open_neighbours(index) } else { 0 };
        self.moves[index] = direction::legal_moves(open);
        self.stops.set(spot, self.moves[index]);
    }

    /// Whether `to` is one legal move from `from`: both open, adjacent, and no corner cut.
    #[inline]
    pub fn can_step(&self, from: Cell, to: Cell) -> bool {
        let Some(index) = self.locate(from) else { return false };
        from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) == 1
            && self.moves[index] & direction::bit_of(Cell::new(to.x - from.x, to.y - from.y)) != 0
    }

    /// Whether `a` and `b` see each other. The answer is the same both ways.
    ///
    /// Every cell of the line from the lesser to the greater must be open, ends included. Sight
    /// grazes a corner, but does not pass between two blocked cells that touch diagonally.
    pub fn sees(&self, a: Cell, b: Cell) -> bool {
        let mut last = a.min(b);
        self.connected(a, b)
            && line(last, a.max(b)).all(|cell| {
                let sides = [Cell::new(cell.x, last.y), Cell::new(last.x, cell.y)];
                last = cell;
                self.is_open(cell) && sides.into_iter().any(|side| self.is_open(side))
            })
    }

    /// Whether a path joins `a` and `b`, in constant time. False if either is blocked.
    #[inline]
    pub fn connected(&self, a: Cell, b: Cell) -> bool {
        self.locate(a).zip(self.locate(b)).is_some_and(|(a, b)| self.regions.connected(a, b))
    }

    /// How many cells can be reached from `cell`, itself included, in constant time. 0 if it is blocked.
    pub fn reachable_count(&self, cell: Cell) -> usize {
        self.locate(cell).map_or(0, |index| self.regions.size(index))
    }

    /// Whether every step of the line between two cells of the grid is a legal move.
    #[inline]
    pub(super) fn can_walk_line(&self, from: Cell, to: Cell) -> bool {
        let Some(mut index) = self.locate(from) else { return false };
        let line = line(from, to);
        let [straight, diagonal] = line.steps().map(|step| {
            (direction::bit_of(step), step.y as isize * self.stride() as isize + step.x as isize)
        });
        line.slants().all(|slant| {
            let (bit, step) = std::hint::select_unpredictable(slant, diagonal, straight);
            let legal = self.moves[index] & bit != 0;
            index = index.wrapping_add_signed(step);
            legal
        })
    }

    #[inline]
    pub(super) fn stride(&self) -> usize {
        self.width as usize + 2
    }

    #[inline]
    pub(super) fn spot(&self, cell: Cell) -> Option<Spot> {
        let (x, y) =
            (cell.x.wrapping_sub(self.origin.x) as u32, cell.y.wrapping_sub(self.origin.y) as u32);
        (x < self.width && y < self.height).then(|| Spot { x: x + 1, y: y + 1 })
    }

    #[inline]
    pub(super) fn cell(&self, spot: Spot) -> Cell {
        Cell::new(self.origin.x + (spot.x as i32 - 1), self.origin.y + (spot.y as i32 - 1))
    }

    #[inline]
    pub(super) fn index(&self, spot: Spot) -> usize {
        spot.y as usize * self.stride() + spot.x as usize
    }

    #[inline]
    fn locate(&self, cell: Cell) -> Option<usize> {
        self.spot(cell).map(|spot| self.index(spot))
    }
}

/// Grids are equal when they cover the same cells and the same ones are open, however they came to be.
impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (self.width, self.height, self.origin) == (other.width, other.height, other.origin)
            && (0..self.moves.len())
                .all(|index| self.regions.is_open(index) == other.regions.is_open(index))
    }
}

impl Eq for Grid {}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |x, y| if self.regions.is_open(self.index(Spot { x, y })) { '.' } else { '@' };
        let mut grid = f.debug_struct("Grid");
        grid.field("width", &self.width)
            .field("height", &self.height)
            .field("origin", &self.origin);
        if self.width.max(self.height) > 64 {
            return grid.finish_non_exhaustive();
        }
        let rows: Vec<String> =
            (1..=self.height).map(|y| (1..=self.width).map(|x| letter(x, y)).collect()).collect();
        grid.field("rows", &rows).finish()
    }
}

pub(super) fn check_size(width: usize, height: usize) -> Result<(), MapError> {
    let allowed = 1..=MAX_SIDE as usize;
    if allowed.contains(&width) && allowed.contains(&height) {
        Ok(())
    } else {
        Err(Cause::Size { width, height }.into())
    }
}
