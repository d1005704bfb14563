use proptest::collection::vec;
use proptest::prelude::*;
use pyrelight::grid::{Cell, Grid, MAX_SIDE, Pathfinder, line};

use crate::support::{at, dijkstra, grid, grids, is_legal, noise, pick, seeded, walk};

/// Small squares, and strips longer than one scan of a bit row.
fn sizes() -> impl Strategy<Value = (u32, u32)> {
    prop_oneof![2 => (1..32u32, 1..32u32), 1 => (100..200u32, 1..7u32), 1 => (1..7u32, 100..200u32)]
}

#[test]
fn ends_that_are_blocked_or_off_the_grid_have_no_path() {
    let (grid, mut finder) = (grid(".@"), Pathfinder::new());
    for bad in [at(1, 0), at(2, 0), at(-1, 0), at(i32::MIN, i32::MAX)] {
        for (from, to) in [(at(0, 0), bad), (bad, at(0, 0)), (bad, bad)] {
            let mut out = vec![at(7, 7)];
            assert!(!finder.shortest_into(&grid, from, to, &mut out) && out.is_empty());
            assert_eq!(finder.astar(&grid, from, to, |_| 1.0), None);
        }
    }
}

#[test]
fn a_detour_is_made_of_bresenham_legs() {
    // A wall hangs from the top, and both ends are far from its tip.
    let grid = Grid::from_fn(41, 9, |cell| cell.x != 20 || cell.y > 5).unwrap();
    let (from, to, mut finder) = (at(0, 0), at(40, 0), Pathfinder::new());
    for path in [finder.shortest(&grid, from, to), finder.astar(&grid, from, to, |_| 1.0)] {
        let path = path.unwrap();
        assert_eq!(path.cells().len(), 41);
        // The taut string is a V. Going diagonally first strays four cells from it.
        for cell in path.cells() {
            let taut = 6.0 - 6.0 * f64::from((cell.x - 20).abs()) / 20.0;
            assert!((f64::from(cell.y) - taut).abs() <= 1.0, "{cell} in {path:?}");
        }
    }
}

#[test]
fn astar_keeps_away_from_dear_cells() {
    let fire = |cell: Cell| if (cell.x - 5).abs() <= 1 && cell.y < 4 { 20.0 } else { 1.0 };
    let path =
        Pathfinder::new().astar(&Grid::new(11, 6).unwrap(), at(0, 1), at(10, 1), fire).unwrap();
    assert!(path.cells().iter().all(|&cell| fire(cell) == 1.0), "{path:?}");
}

#[test]
fn costs_out_of_range_have_a_meaning() {
    let (grid, from, to, mut finder) = (grid(".../.@./.@."), at(0, 2), at(2, 2), Pathfinder::new());
    for cost in [0.0, -3.0, f32::NAN, f32::NEG_INFINITY, f32::MAX] {
        assert_eq!(
            finder.astar(&grid, from, to, |_| cost).map(|path| path.length()),
            Some(6.0),
            "{cost}"
        );
    }
    assert_eq!(
        finder.astar(&grid, from, to, |cell| if cell.x == 1 { f32::INFINITY } else { 1.0 }),
        None
    );
}

#[test]
fn paths_reach_the_limits_of_size_and_origin() {
    let (last, mut finder) = (MAX_SIDE as i32 - 1, Pathfinder::new());
    for (width, height, far) in [(MAX_SIDE, 3, at(last, 0)), (3, MAX_SIDE, at(0, last))] {
        for origin in [at(i32::MIN, i32::MIN), at(i32::MAX, i32::MAX)] {
            let is_open = |cell: Cell| cell.x.max(cell.y) != 5000 || cell.x.min(cell.y) == 2;
            let grid = Grid::from_fn(width, height, is_open).unwrap().with_origin(origin);
            let (from, to) = (grid.origin(), at(grid.origin().x + far.x, grid.origin().y + far.y));
            for path in [finder.shortest(&grid, from, to), finder.astar(&grid, from, to, |_| 1.0)] {
                let length = walk(&grid, path.unwrap().cells(), from, to, |_| 1.0);
                assert!((length - (f64::from(last - 4) + 4.0 * 2f64.sqrt())).abs() < 1e-6);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn both_methods_match_dijkstra(
        mut grid in grids(sizes()),
        edits in vec(any::<(u32, bool)>(), 0..20),
        start in any::<u32>(),
        goals in vec(any::<u32>(), 40),
    ) {
        for (place, open) in edits {
            grid.set_open(pick(&grid, place), open);
        }
        let (from, mut finder) = (pick(&grid, start), Pathfinder::new());
        let least = dijkstra(&grid, from, |_| 1.0);
        for to in goals.into_iter().map(|goal| pick(&grid, goal)) {
            let direct: Vec<_> = line(from, to).collect();
            for path in [finder.shortest(&grid, from, to), finder.astar(&grid, from, to, |_| 1.0)] {
                prop_assert_eq!(path.is_some(), least.contains_key(&to));
                let Some(path) = path else { continue };
                prop_assert!((walk(&grid, path.cells(), from, to, |_| 1.0) - least[&to]).abs() < 1e-9);
                prop_assert!((path.length() - least[&to]).abs() < 1e-9);
                if direct.windows(2).all(|step| is_legal(&grid, step[0], step[1])) {
                    prop_assert_eq!(path.cells(), &direct);
                }
            }
        }
    }

    #[test]
    fn astar_with_costs_matches_dijkstra(
        grid in grids(sizes()),
        seed in any::<u64>(),
        rarity in 4..40u64,
        start in any::<u32>(),
        goals in vec(any::<u32>(), 12),
    ) {
        let cost = |cell| *[1.01, 2.5, 300.0, f32::INFINITY].get((noise(seed, cell) % rarity) as usize).unwrap_or(&1.0);
        let (from, mut finder) = (pick(&grid, start), Pathfinder::new());
        let least = dijkstra(&grid, from, cost);
        for to in goals.into_iter().map(|goal| pick(&grid, goal)) {
            let path = finder.astar(&grid, from, to, cost);
            prop_assert_eq!(path.is_some(), least.contains_key(&to));
            if let Some(path) = path {
                prop_assert!((walk(&grid, path.cells(), from, to, cost) - least[&to]).abs() <= 3e-6 * least[&to]);
            }
        }
    }

    #[test]
    fn earlier_queries_do_not_change_an_answer(queries in vec((grids(sizes()), any::<[u32; 2]>()), 4)) {
        let mut used = Pathfinder::new();
        for (grid, ends) in queries {
            let [from, to] = ends.map(|end| pick(&grid, end));
            prop_assert_eq!(used.shortest(&grid, from, to), Pathfinder::new().shortest(&grid, from, to));
            prop_assert_eq!(used.astar(&grid, to, from, |_| 1.5), Pathfinder::new().astar(&grid, to, from, |_| 1.5));
        }
    }
}
