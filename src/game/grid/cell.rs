//! Cell coordinates and the distance between them.

use std::f64::consts::SQRT_2;
use std::fmt;

/// The greatest width or height of a [`Grid`](super::Grid).
pub const MAX_SIDE: u32 = 8192;

/// One square of a grid. Cells sort by `x`, then by `y`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// The column, growing to the right.
    pub x: i32,
    /// The row, growing downwards.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl From<(i32, i32)> for Cell {
    #[inline]
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

impl From<[i32; 2]> for Cell {
    #[inline]
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// The length of a shortest walk from `a` to `b` on open ground: max + (√2 − 1) · min.
#[inline]
pub fn octile(a: Cell, b: Cell) -> f64 {
    let (dx, dy) = (a.x.abs_diff(b.x), a.y.abs_diff(b.y));
    f64::from(dx.abs_diff(dy)) + SQRT_2 * f64::from(dx.min(dy))
}
