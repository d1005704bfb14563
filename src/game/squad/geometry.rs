//! Small vector sums on cells and points. Only correctly rounded operations are used, so that
//! results are the same on every platform.

use crate::game::grid::{Cell, Grid};

pub type Point = [f32; 2];

/// The eight moves, straight ones first. Move `i ^ 1` undoes move `i`.
pub const MOVES: [Cell; 8] = [
    Cell::new(-1, 0),
    Cell::new(1, 0),
    Cell::new(0, -1),
    Cell::new(0, 1),
    Cell::new(-1, -1),
    Cell::new(1, 1),
    Cell::new(-1, 1),
    Cell::new(1, -1),
];

/// Whole-number lengths of a straight and a diagonal move. Their ratio is √2 to four places and just
/// under it, so that in squared distance one diagonal step beats two followers' straight ones.
pub const STRAIGHT: u32 = 169;
pub const DIAGONAL: u32 = 239;

pub const fn move_cost(direction: usize) -> u32 {
    if direction < 4 { STRAIGHT } else { DIAGONAL }
}

pub fn shifted(cell: Cell, by: Cell) -> Cell {
    Cell::new(cell.x.wrapping_add(by.x), cell.y.wrapping_add(by.y))
}

pub fn offset(from: Cell, to: Cell) -> Cell {
    Cell::new(to.x.wrapping_sub(from.x), to.y.wrapping_sub(from.y))
}

/// The square of the straight distance between two cells of one grid.
pub fn gap_squared(a: Cell, b: Cell) -> u32 {
    let Cell { x, y } = offset(a, b);
    (x * x + y * y) as u32
}

/// The cells one legal move from `cell`.
pub fn neighbours(grid: &Grid, cell: Cell) -> impl Iterator<Item = Cell> {
    MOVES.into_iter().map(move |by| shifted(cell, by)).filter(move |&to| grid.can_step(cell, to))
}

/// The row-major index of a cell of `grid`.
pub fn index(grid: &Grid, cell: Cell) -> usize {
    let Cell { x, y } = offset(grid.origin(), cell);
    y as usize * grid.width() as usize + x as usize
}

pub fn area(grid: &Grid) -> usize {
    grid.width() as usize * grid.height() as usize
}

pub fn centre(cell: Cell) -> Point {
    [cell.x as f32, cell.y as f32]
}

pub fn distance(a: Point, b: Point) -> f32 {
    let (x, y) = (b[0] - a[0], b[1] - a[1]);
    (x * x + y * y).sqrt()
}

pub fn lerp(a: Point, b: Point, t: f32) -> Point {
    [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t]
}

/// The unit vector from `a` towards `b`, unless they coincide.
pub fn direction(a: Point, b: Point) -> Option<Point> {
    let length = distance(a, b);
    (length > 1e-6).then(|| [(b[0] - a[0]) / length, (b[1] - a[1]) / length])
}
