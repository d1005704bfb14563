use proptest::collection::vec;
use proptest::prelude::*;
use pyrelight::grid::{Cell, Grid, MAX_SIDE};

use crate::support::{all_cells, at, dijkstra, grid, grids, is_legal, neighbours, pick, seeded};

#[test]
fn sizes_are_limited() {
    for (width, height) in [(0, 1), (1, 0), (MAX_SIDE + 1, 1), (u32::MAX, u32::MAX)] {
        let error = Grid::from_fn(width, height, |_| unreachable!()).unwrap_err();
        assert!(error.to_string().contains("from 1 to 8192"), "{error}");
    }
}

#[test]
fn cells_are_absolute_after_a_change_of_origin() {
    let mut moved = grid(".@/..").with_origin(at(-48, -32));
    assert!(
        moved.is_open(at(-48, -32)) && moved.contains(at(-47, -32)) && !moved.is_open(at(-47, -32))
    );
    assert!(
        !moved.contains(at(0, 0)) && !moved.contains(at(-49, -32)) && !moved.contains(at(-48, -30))
    );
    assert_ne!(moved, grid(".@/.."));
    moved.set_open(at(-47, -32), true);
    moved.set_open(at(-49, -32), true);
    assert_eq!(moved, Grid::new(2, 2).unwrap().with_origin(at(-48, -32)));
    assert_ne!(moved, grid(".@/..").with_origin(at(-48, -32)));
}

#[test]
fn a_step_is_to_a_neighbour() {
    let grid = grid("...");
    for to in [at(0, 0), at(2, 0), at(-1, 0), at(i32::MIN, i32::MIN)] {
        assert!(!grid.can_step(at(0, 0), to) && !grid.can_step(to, at(0, 0)));
    }
}

#[test]
fn a_crossing_parts_and_joins_four_arms() {
    let mut grid = grid("@.@@@@/....../@.@@@@/@.@@@@");
    let arms = [at(1, 0), at(0, 1), at(1, 3), at(5, 1)];
    for _ in 0..3 {
        grid.set_open(at(1, 1), false);
        assert_eq!(arms.map(|arm| grid.reachable_count(arm)), [1, 1, 2, 4]);
        assert!(!grid.connected(arms[0], arms[1]));
        grid.set_open(at(1, 1), true);
        assert_eq!(arms.map(|arm| grid.reachable_count(arm)), [9; 4]);
    }
}

/// Compares the grid's tables with floods that use `is_open` alone.
fn assert_consistent(grid: &Grid) {
    let mut left: Vec<Cell> = all_cells(grid).collect();
    while let Some(&seed) = left.first() {
        let region = dijkstra(grid, seed, |_| 1.0);
        assert_eq!(grid.reachable_count(seed), region.len(), "{seed} in {grid:?}");
        for cell in all_cells(grid) {
            assert_eq!(
                grid.connected(seed, cell),
                region.contains_key(&cell),
                "{seed}, {cell} in {grid:?}"
            );
        }
        left.retain(|cell| *cell != seed && !region.contains_key(cell));
    }
    for from in all_cells(grid) {
        assert!(
            neighbours(from).all(|to| grid.can_step(from, to) == is_legal(grid, from, to)),
            "{from} in {grid:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn regions_stay_right_as_cells_change(mut grid in grids((1..20u32, 1..20u32)), edits in vec(any::<u32>(), 50)) {
        assert_consistent(&grid);
        for place in edits {
            let cell = pick(&grid, place);
            let open = !grid.is_open(cell);
            grid.set_open(cell, open);
            prop_assert_eq!(grid.is_open(cell), open);
            assert_consistent(&grid);
        }
    }
}
