//! Slow and obvious references, and generators of random maps.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pyrelight::grid::{Cell, Grid, octile};

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1965),
        failure_persistence: None,
        ..Default::default()
    }
}

/// A grid from rows parted by `/`.
pub fn grid(rows: &str) -> Grid {
    Grid::from_rows(&rows.split('/').collect::<Vec<_>>()).unwrap()
}

pub fn at(x: i32, y: i32) -> Cell {
    Cell::new(x, y)
}

pub fn cells(pairs: &[(i32, i32)]) -> Vec<Cell> {
    pairs.iter().copied().map(Cell::from).collect()
}

pub fn all_cells(grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
    let (origin, width, height) = (grid.origin(), grid.width() as i32, grid.height() as i32);
    (0..height).flat_map(move |y| (0..width).map(move |x| at(origin.x + x, origin.y + y)))
}

/// The cell of `grid` that an arbitrary number picks.
pub fn pick(grid: &Grid, number: u32) -> Cell {
    let (x, y) = (number % grid.width(), number / grid.width() % grid.height());
    at(grid.origin().x + x as i32, grid.origin().y + y as i32)
}

pub fn neighbours(cell: Cell) -> impl Iterator<Item = Cell> {
    (0..9).filter(|&n| n != 4).map(move |n| at(cell.x + n % 3 - 1, cell.y + n / 3 - 1))
}

/// The rule of movement, from `is_open` alone.
pub fn is_legal(grid: &Grid, a: Cell, b: Cell) -> bool {
    a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) == 1
        && [a, b, at(a.x, b.y), at(b.x, a.y)].into_iter().all(|cell| grid.is_open(cell))
}

/// Checks that `path` is a legal walk between the ends, and gives its cost.
#[track_caller]
pub fn walk(grid: &Grid, path: &[Cell], from: Cell, to: Cell, cost: impl Fn(Cell) -> f32) -> f64 {
    assert_eq!((path.first(), path.last()), (Some(&from), Some(&to)));
    let mut total = 0.0;
    for step in path.windows(2) {
        assert!(is_legal(grid, step[0], step[1]), "{} to {} is not a legal move", step[0], step[1]);
        total += octile(step[0], step[1]) * f64::from(cost(step[1]));
    }
    total
}

/// The least cost from `from` to every cell that can be reached.
pub fn dijkstra(grid: &Grid, from: Cell, cost: impl Fn(Cell) -> f32) -> HashMap<Cell, f64> {
    let mut settled = HashMap::new();
    // Floats that are not negative sort as their bits do.
    let mut heap = BinaryHeap::from_iter(grid.is_open(from).then_some(Reverse((0, from))));
    while let Some(Reverse((bits, cell))) = heap.pop() {
        if settled.contains_key(&cell) {
            continue;
        }
        let so_far = f64::from_bits(bits);
        settled.insert(cell, so_far);
        for next in
            neighbours(cell).filter(|&next| is_legal(grid, cell, next) && cost(next).is_finite())
        {
            heap.push(Reverse((
                (so_far + octile(cell, next) * f64::from(cost(next))).to_bits(),
                next,
            )));
        }
    }
    settled
}

/// A well-mixed number for each cell.
pub fn noise(seed: u64, cell: Cell) -> u64 {
    let mut bits = seed ^ (u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32));
    for _ in 0..3 {
        bits = (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
    bits >> 32
}

/// Grids from empty to half blocked, with walls of several thicknesses, anywhere near (0, 0).
pub fn grids(size: impl Strategy<Value = (u32, u32)>) -> impl Strategy<Value = Grid> {
    let percent = prop_oneof![0..6u64, 0..50u64];
    (size, any::<u64>(), percent, 1..4, (-40..40, -40..40)).prop_map(
        |((width, height), seed, percent, block, origin)| {
            let is_open =
                |cell: Cell| noise(seed, at(cell.x / block, cell.y / block)) % 100 >= percent;
            Grid::from_fn(width, height, is_open).unwrap().with_origin(origin.into())
        },
    )
}
