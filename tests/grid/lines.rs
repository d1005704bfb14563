use std::f64::consts::SQRT_2;

use proptest::prelude::*;
use pyrelight::grid::{Cell, Grid, diagonal, line, octile};

use crate::support::{all_cells, at, cells, grid, grids, pick, seeded};

/// The cell at `step`, in closed form.
fn oracle(from: Cell, to: Cell, step: u64) -> Cell {
    let (dx, dy) = (i128::from(to.x) - i128::from(from.x), i128::from(to.y) - i128::from(from.y));
    let (major, minor) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
    let along = i128::from(step);
    let across = if major == 0 { 0 } else { (2 * along * minor + major - 1) / (2 * major) };
    let (x, y) = if dx.abs() > dy.abs() { (along, across) } else { (across, along) };
    let offset = |start: i32, by: i128| i32::try_from(i128::from(start) + by).unwrap();
    at(offset(from.x, x * dx.signum()), offset(from.y, y * dy.signum()))
}

fn count(from: Cell, to: Cell) -> u64 {
    u64::from(from.x.abs_diff(to.x).max(from.y.abs_diff(to.y))) + 1
}

fn length(cells: &[Cell]) -> f64 {
    cells
        .windows(2)
        .map(|step| f64::from(step[0].x - step[1].x).hypot(f64::from(step[0].y - step[1].y)))
        .sum()
}

fn any_cell() -> impl Strategy<Value = Cell> {
    let coordinate = || {
        prop_oneof![any::<i32>(), i32::MIN..i32::MIN + 300, i32::MAX - 300..=i32::MAX, -300..300]
    };
    (coordinate(), coordinate()).prop_map(Cell::from)
}

#[test]
fn known_lines() {
    for expected in [
        cells(&[(4, 4)]),
        cells(&[(0, 0), (1, 0), (2, 1)]),
        cells(&[(2, 1), (1, 1), (0, 0)]),
        cells(&[(0, 0), (1, 0), (2, 1), (3, 1), (4, 2), (5, 2)]),
        cells(&[(0, 0), (0, 1), (-1, 2), (-1, 3), (-2, 4), (-2, 5)]),
        cells(&[(9, 2), (8, 3), (7, 3), (6, 4)]),
    ] {
        assert_eq!(line(expected[0], expected[expected.len() - 1]).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn every_short_line_matches_the_oracle() {
    let from = at(0, 0);
    for to in all_cells(&Grid::new(65, 65).unwrap().with_origin(at(-32, -32))) {
        let expected: Vec<_> = (0..count(from, to)).map(|step| oracle(from, to, step)).collect();
        assert!(line(from, to).eq(expected.iter().copied()), "to {to}");
        let mut folded = Vec::new();
        line(from, to).for_each(|cell| folded.push(cell));
        assert_eq!(folded, expected);
    }
}

#[test]
fn the_diagonal_walk_slants_first() {
    let walk: Vec<_> = diagonal(at(0, 0), at(-4, 2)).collect();
    assert_eq!(walk, cells(&[(0, 0), (-1, 1), (-2, 2), (-3, 2), (-4, 2)]));
    let walk: Vec<_> = diagonal(at(i32::MAX - 2, i32::MIN + 1), at(i32::MAX, i32::MIN)).collect();
    assert_eq!(walk[1..], cells(&[(i32::MAX - 1, i32::MIN), (i32::MAX, i32::MIN)]));
}

#[test]
fn the_octile_distance_spans_all_of_i32() {
    assert_eq!(octile(at(1, 1), at(-4, 3)), 3.0 + 2.0 * SQRT_2);
    assert_eq!(
        octile(at(i32::MIN, i32::MAX), at(i32::MAX, i32::MIN)),
        f64::from(u32::MAX) * SQRT_2
    );
}

#[test]
fn sight_grazes_a_corner_but_is_stopped_by_walls() {
    assert!(grid(".@/..").sees(at(0, 0), at(1, 1)));
    assert!(grid(".").sees(at(0, 0), at(0, 0)));
    assert!(!grid(".@./...").sees(at(0, 0), at(2, 0)));
    assert!(!grid("..../..@./.@../....").sees(at(1, 1), at(2, 2)));
    assert!(!grid(".@").sees(at(0, 0), at(1, 0)));
    assert!(!grid("..").sees(at(0, 0), at(i32::MAX, i32::MIN)));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn lines_match_the_oracle_anywhere(from in any_cell(), to in any_cell(), skip in any::<u64>()) {
        let count = count(from, to);
        prop_assert_eq!(line(from, to).size_hint().1, usize::try_from(count).ok());
        // The beginning, a stretch anywhere, and the end.
        for first in [0, skip % count, count.saturating_sub(100)] {
            let found: Vec<_> = line(from, to).skip(first as usize).take(200).collect();
            let expected: Vec<_> = (first..count).take(200).map(|step| oracle(from, to, step)).collect();
            prop_assert_eq!(found, expected);
        }
        let mut walk = line(from, to);
        prop_assert_eq!(walk.nth((count - 1) as usize), Some(to));
        prop_assert_eq!(walk.next(), None);
    }

    #[test]
    fn both_walks_have_the_octile_length(from in (-99..99, -99..99), to in (-99..99, -99..99)) {
        let (from, to) = (Cell::from(from), Cell::from(to));
        for walk in [line(from, to).collect::<Vec<_>>(), diagonal(from, to).collect()] {
            prop_assert_eq!((walk[0], walk[walk.len() - 1]), (from, to));
            prop_assert!((length(&walk) - octile(from, to)).abs() < 1e-9);
        }
    }

    #[test]
    fn sight_is_symmetric_and_follows_a_line(grid in grids((1..16u32, 1..16u32)), eye in any::<u32>()) {
        let a = pick(&grid, eye);
        for b in all_cells(&grid) {
            prop_assert_eq!(grid.sees(a, b), grid.sees(b, a));
            let cells: Vec<_> = line(a.min(b), a.max(b)).collect();
            let gap = |step: &[Cell]| grid.is_open(at(step[0].x, step[1].y)) || grid.is_open(at(step[1].x, step[0].y));
            prop_assert_eq!(grid.sees(a, b), cells.iter().all(|&cell| grid.is_open(cell)) && cells.windows(2).all(gap));
        }
    }
}
