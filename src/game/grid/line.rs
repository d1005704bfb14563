//! Walks between two cells that take no notice of walls.

use std::iter::FusedIterator;

use super::Cell;

/// The cells of the Bresenham line from `from` to `to`, in that order and both included.
///
/// It is exact over all of `i32` and allocates nothing. Where the true line passes midway between
/// two cells, the one on the side of `from` is taken, so a line may differ from its reverse:
/// use [`Grid::sees`](super::Grid::sees) for sight.
///
/// ```
/// use pyrelight::grid::{Cell, line};
///
/// let cells: Vec<Cell> = line(Cell::new(0, 0), Cell::new(2, 1)).collect();
/// assert_eq!(cells, [(0, 0), (1, 0), (2, 1)].map(Cell::from));
/// ```
#[inline]
pub fn line(from: Cell, to: Cell) -> Line {
    let (dx, dy) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    let (major, minor) = (i64::from(dx.max(dy)), i64::from(dx.min(dy)));
    let diagonal = heading(from, to);
    Line {
        next: from,
        remaining: major as u64 + 1,
        straight: if dx > dy { Cell::new(diagonal.x, 0) } else { Cell::new(0, diagonal.y) },
        diagonal,
        error: 2 * minor - major,
        after_straight: 2 * minor,
        after_diagonal: 2 * (minor - major),
    }
}

/// The iterator that [`line()`] returns.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Line {
    next: Cell,
    /// Up to 2³², one more than `u32` holds.
    remaining: u64,
    straight: Cell,
    diagonal: Cell,
    /// Positive when the coming step is diagonal.
    error: i64,
    after_straight: i64,
    after_diagonal: i64,
}

impl Line {
    /// The two offsets that the line is made of: straight, then diagonal.
    #[inline]
    pub(super) fn steps(&self) -> [Cell; 2] {
        [self.straight, self.diagonal]
    }

    /// For each step, whether it is the diagonal one.
    #[inline]
    pub(super) fn slants(mut self) -> impl Iterator<Item = bool> {
        (1..self.remaining).map(move |_| self.slant())
    }

    #[inline]
    fn slant(&mut self) -> bool {
        let slant = self.error > 0;
        self.error += if slant { self.after_diagonal } else { self.after_straight };
        slant
    }
}

impl Iterator for Line {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        self.remaining = self.remaining.checked_sub(1)?;
        let cell = self.next;
        let step = if self.slant() { self.diagonal } else { self.straight };
        // Only the step past the end can wrap, and it is never yielded.
        self.next = Cell::new(cell.x.wrapping_add(step.x), cell.y.wrapping_add(step.y));
        Some(cell)
    }

    /// Skips in constant time.
    fn nth(&mut self, n: usize) -> Option<Cell> {
        let steps = self.remaining.min(n as u64);
        self.remaining -= steps;
        if self.remaining > 0 && steps > 0 {
            // Each diagonal step takes `period` off the error, which stays above `after_diagonal`.
            let period = i128::from(self.after_straight - self.after_diagonal);
            let error =
                i128::from(self.error) + i128::from(steps) * i128::from(self.after_straight);
            let slants = (error - i128::from(self.after_diagonal) - 1) / period;
            self.error = (error - slants * period) as i64;
            for (step, count) in
                [(self.diagonal, slants), (self.straight, i128::from(steps) - slants)]
            {
                self.next.x = self.next.x.wrapping_add(step.x.wrapping_mul(count as i32));
                self.next.y = self.next.y.wrapping_add(step.y.wrapping_mul(count as i32));
            }
        }
        self.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        size_hint(self.remaining)
    }
}

impl FusedIterator for Line {}

/// The naive walk from `from` to `to`: diagonally until one axis is done, then straight.
///
/// It is exactly as long as [`line()`], but looks wrong. Both ends are included.
#[inline]
pub fn diagonal(from: Cell, to: Cell) -> Diagonal {
    Diagonal {
        next: from,
        to,
        remaining: u64::from(from.x.abs_diff(to.x).max(from.y.abs_diff(to.y))) + 1,
    }
}

/// The iterator that [`diagonal()`] returns.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Diagonal {
    next: Cell,
    to: Cell,
    remaining: u64,
}

impl Iterator for Diagonal {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        self.remaining = self.remaining.checked_sub(1)?;
        let cell = self.next;
        let step = heading(cell, self.to);
        self.next = Cell::new(cell.x + step.x, cell.y + step.y);
        Some(cell)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        size_hint(self.remaining)
    }
}

impl FusedIterator for Diagonal {}

/// The sign of each coordinate of `to − from`, found without the subtraction, which may overflow.
#[inline]
fn heading(from: Cell, to: Cell) -> Cell {
    Cell::new(to.x.cmp(&from.x) as i32, to.y.cmp(&from.y) as i32)
}

#[inline]
fn size_hint(remaining: u64) -> (usize, Option<usize>) {
    let exact = usize::try_from(remaining).ok();
    (exact.unwrap_or(usize::MAX), exact)
}
