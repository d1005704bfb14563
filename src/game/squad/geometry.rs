//! Vector arithmetic on cells and points. Only correctly rounded operations are used, so that
//! results are the same on every platform.

use crate::game::grid::{Cell, Grid};

pub type Point = [f64; 2];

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

/// How many moves apart two cells are on open ground.
pub fn moves_apart(a: Cell, b: Cell) -> u32 {
    a.x.abs_diff(b.x).max(a.y.abs_diff(b.y))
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
    [cell.x.into(), cell.y.into()]
}

/// The cell that `point` lies in.
pub fn cell_at(point: Point) -> Cell {
    Cell::new(point[0].round() as i32, point[1].round() as i32)
}

pub fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn subtract(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

/// The point at most `reach` from `from` on the way to `to`.
pub fn towards(from: Point, to: Point, reach: f64) -> Point {
    let length = distance(from, to);
    if length <= reach { to } else { lerp(from, to, reach / length) }
}

pub fn distance(a: Point, b: Point) -> f64 {
    let (x, y) = (b[0] - a[0], b[1] - a[1]);
    (x * x + y * y).sqrt()
}

pub fn lerp(a: Point, b: Point, t: f64) -> Point {
    [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t]
}

/// The unit vector from `a` towards `b`, unless they coincide.
pub fn direction(a: Point, b: Point) -> Option<Point> {
    let length = distance(a, b);
    (length > 1e-6).then(|| [(b[0] - a[0]) / length, (b[1] - a[1]) / length])
}
