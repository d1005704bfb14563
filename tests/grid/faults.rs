//! Mistakes that other line and path libraries have made, each at its smallest.

use pyrelight::grid::{Cell, Grid, Path, Pathfinder, line};

use crate::support::{at, cells, grid, walk};

/// The answers of `shortest` and `astar`, with the number of nodes that each expanded.
fn both(grid: &Grid, from: Cell, to: Cell) -> [(Option<Path>, usize); 2] {
    let mut finder = Pathfinder::new();
    [
        (finder.shortest(grid, from, to), finder.expanded()),
        (finder.astar(grid, from, to, |_| 1.0), finder.expanded()),
    ]
}

#[track_caller]
fn assert_path(grid: &Grid, expected: &[(i32, i32)], length: f64) {
    let expected = cells(expected);
    for (path, _) in both(grid, expected[0], expected[expected.len() - 1]) {
        let path = path.unwrap();
        assert_eq!((path.cells(), path.length()), (&expected[..], length));
    }
}

#[test]
fn sight_is_mutual_where_a_line_and_its_reverse_differ() {
    assert_eq!(line(at(0, 0), at(8, 3)).nth(4), Some(at(4, 1)));
    assert_eq!(line(at(8, 3), at(0, 0)).nth(4), Some(at(4, 2)));
    for (wall, far, seen) in
        [(at(4, 1), at(8, 3), false), (at(4, 2), at(8, 3), true), (at(1, 0), at(2, 1), false)]
    {
        let grid = Grid::from_fn(9, 4, |cell| cell != wall).unwrap();
        assert_eq!([grid.sees(at(0, 0), far), grid.sees(far, at(0, 0))], [seen; 2]);
    }
}

#[test]
fn a_shallow_line_steps_in_the_middle() {
    let rows: Vec<_> = line(at(0, 0), at(10, 1)).map(|cell| cell.y).collect();
    assert_eq!(rows, [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1]);
}

#[test]
fn a_line_runs_from_its_start() {
    assert_eq!(
        line(at(10, 10), at(7, 8)).collect::<Vec<_>>(),
        cells(&[(10, 10), (9, 9), (8, 9), (7, 8)])
    );
}

#[test]
fn a_line_stops_at_the_largest_coordinate() {
    const MAX: i32 = i32::MAX;
    let short: Vec<_> = line(at(MAX - 2, 0), at(MAX, 1)).take(9).collect();
    assert_eq!(short, cells(&[(MAX - 2, 0), (MAX - 1, 0), (MAX, 1)]));

    let mut widest = line(at(i32::MIN, 0), at(MAX, 1));
    assert_eq!(widest.size_hint().1, usize::try_from(1u64 << 32).ok());
    assert_eq!(widest.nth(MAX as usize), Some(at(-1, 0)));
    assert_eq!(widest.next(), Some(at(0, 1)));
    assert_eq!(widest.nth(MAX as usize - 1), Some(at(MAX, 1)));
    assert_eq!(widest.next(), None);
}

#[test]
fn no_corner_is_cut() {
    assert_path(&grid(".@/.."), &[(0, 0), (0, 1), (1, 1)], 2.0);
    assert_eq!(both(&grid(".@/@."), at(0, 0), at(1, 1)), [(None, 0), (None, 0)]);
}

#[test]
fn a_path_to_the_start_has_no_steps() {
    assert_path(&grid(".../.../..."), &[(1, 1)], 0.0);
    assert_path(&grid("@@@/@.@/@@@"), &[(1, 1)], 0.0);
}

#[test]
fn an_unreachable_goal_expands_nothing() {
    assert_eq!(both(&grid("...@./...@./...@."), at(0, 0), at(4, 0)), [(None, 0), (None, 0)]);
    for (path, expanded) in both(&grid("...@./...@./....."), at(0, 0), at(4, 0)) {
        assert!(path.is_some() && expanded > 0);
    }
}

#[test]
fn a_cheaper_way_to_a_reached_cell_replaces_the_first() {
    // The goal is first reached by the diagonal, at 5√2 = 7.07. Two straight moves cost 1 + 5.
    let (grid, goal) = (grid("../.."), at(1, 1));
    let cost = |cell| if cell == goal { 5.0 } else { 1.0 };
    let path = Pathfinder::new().astar(&grid, at(0, 0), goal, cost).unwrap();
    assert_eq!(walk(&grid, path.cells(), at(0, 0), goal, cost), 6.0);
}

#[test]
fn a_diagonal_costs_more_than_a_straight_move() {
    assert_path(&grid(".../.../..."), &[(0, 1), (1, 1), (2, 1)], 2.0);
    // With the line ruled out, the search itself must weigh 1 + c against 2√2 = 2.828.
    for (centre, row) in [(1.82, 1), (1.84, 0)] {
        let cost = |cell| if cell == at(1, 1) { centre } else { 1.0 };
        let path = Pathfinder::new().astar(&grid(".../..."), at(0, 1), at(2, 1), cost).unwrap();
        assert_eq!(path.cells(), cells(&[(0, 1), (1, row), (2, 1)]));
    }
}
