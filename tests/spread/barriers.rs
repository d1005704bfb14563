//! What stops a fire, and the embers that get past it.

use pyrelight::grid::Cell;
use pyrelight::spread::{Embers, Fuel, Wildfire};

use crate::support::{CENTRE, GRASS, Random, at, distance, lit, map, outcome};

fn taxicab(cell: Cell) -> i32 {
    cell.x.abs() + cell.y.abs()
}

#[test]
fn a_break_joined_only_at_its_corners_holds_in_any_wind() {
    for wind in [[0.0, 0.0], [7.0, 7.0], [-10.0, 3.0], [0.0, 300.0]] {
        let ring = |cell| taxicab(cell) == 17;
        let mut doused = lit(map(30, |_| Some(GRASS)));
        for x in -17..=17_i32 {
            for y in [17 - x.abs(), x.abs() - 17] {
                doused.douse(0.0, Cell::new(x, y), 0.0).unwrap();
            }
        }
        let bare = lit(map(30, |cell| (!ring(cell)).then_some(GRASS)));
        let inert = lit(map(30, |cell| Some(if ring(cell) { Fuel::new(0.0, 1.0) } else { GRASS })));
        for mut fire in [doused, bare, inert] {
            fire.set_wind(0.0, wind).unwrap();
            fire.set_time(1e5).unwrap();
            assert!(fire.burns().all(|burn| taxicab(burn.cell) < 17));
            assert_eq!(fire.burns().len(), 2 * 16 * 17 + 1);
        }
    }
}

#[test]
fn the_fire_burns_exactly_the_fuel_that_is_joined_to_it_by_edges() {
    for seed in 0..30 {
        let mut random = Random::new(seed);
        let map = map(25, |cell| (taxicab(cell) < 3 || random.below(100) < 62).then_some(GRASS));
        let (mut joined, mut open) = (std::collections::BTreeSet::new(), vec![CENTRE]);
        while let Some(cell @ Cell { x, y }) = open.pop() {
            if map.fuel(cell).is_some() && joined.insert(cell) {
                open.extend([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].map(Cell::from));
            }
        }
        let mut fire = lit(map);
        fire.set_wind(0.0, [0; 2].map(|_| random.signed(7) as f32)).unwrap();
        assert_eq!(joined, at(fire, 1e5).burns().map(|burn| burn.cell).collect(), "seed {seed}");
    }
}

#[test]
fn fire_takes_the_way_round_a_wall() {
    let fire = at(lit(map(40, |cell| (cell.x != 10 || cell.y > 20).then_some(GRASS))), 200.0);
    for y in -30..15 {
        let round_the_end = 9.5_f64.hypot(20.5) + 1.0 + 19.5_f64.hypot(20.5 - f64::from(y));
        let share = fire.burn(Cell::new(30, y)).unwrap().lit / round_the_end;
        assert!((0.999..1.03).contains(&share), "{share} in row {y}");
    }
}

#[test]
fn dousing_the_whole_front_ends_the_fire() {
    let mut fire = at(lit(map(30, |_| Some(GRASS))), 9.5);
    let (burnt, alight) = (fire.burns().len(), fire.alight_at(9.5).collect::<Vec<_>>());
    for burn in &alight {
        fire.douse(9.5, burn.cell, 0.0).unwrap();
    }
    fire.ignite(12.0, alight[0].cell).unwrap();
    fire.set_time(100.0).unwrap();
    assert_eq!((fire.burns().len(), fire.alight_at(9.5).count()), (burnt, 0));
    assert!(alight.iter().all(|burn| fire.burn(burn.cell).unwrap().out == 9.5));
    assert_eq!(fire.burn(CENTRE).unwrap().out, 4.0);
}

#[test]
fn doused_fuel_never_catches_and_the_fire_goes_round_it() {
    let mut fire = lit(map(30, |_| Some(GRASS)));
    fire.douse(3.0, Cell::new(15, 0), 6.0).unwrap();
    fire.ignite(4.0, Cell::new(15, 0)).unwrap();
    fire.set_time(100.0).unwrap();
    for cell in (-30..=30).flat_map(|x| (-30..=30).map(move |y| Cell::new(x, y))) {
        let is_wet = distance(Cell::new(cell.x - 15, cell.y)) <= 6.0;
        assert_eq!((fire.is_doused(cell), fire.burn(cell).is_none()), (is_wet, is_wet), "{cell}");
    }
    assert!(fire.burn(Cell::new(22, 0)).unwrap().lit > 25.0);
}

/// Grass with a river 4 m wide, whose far bank is at x = 14.
fn by_a_river(embers: Embers, wind: f32) -> Wildfire {
    let map = map(25, |cell| (!(10..14).contains(&cell.x)).then_some(GRASS));
    let mut fire = Wildfire::with_embers(map, embers).unwrap();
    fire.set_wind(0.0, [wind, 0.0]).unwrap();
    fire.ignite(0.0, CENTRE).unwrap();
    fire
}

#[test]
fn embers_cross_a_gap_that_is_within_range_and_not_upwind() {
    let crosses = |chance, range, wind| {
        at(by_a_river(Embers::new(chance, range, 1), wind), 1e3).burns().any(|it| it.cell.x >= 14)
    };
    assert!(crosses(0.3, 10.0, 3.0) && crosses(0.3, 10.0, 0.0));
    assert!(!crosses(0.0, 10.0, 3.0));
    assert!(!crosses(1.0, 4.0, 3.0));
    assert!(!crosses(1.0, 10.0, -3.0));
}

#[test]
fn the_seed_decides_where_embers_land() {
    let burnt = |seed| outcome(&at(by_a_river(Embers::new(0.1, 10.0, seed), 1.0), 30.0));
    assert!(burnt(1) == burnt(1) && burnt(1) != burnt(2));
}

#[test]
fn a_doused_cell_throws_no_ember() {
    let burnt = |is_doused: bool| {
        let tinder = map(25, |_| Some(Fuel::new(0.0, 5.0)));
        let mut fire = Wildfire::with_embers(tinder, Embers::new(1.0, 20.0, 3)).unwrap();
        fire.ignite(0.0, CENTRE).unwrap();
        fire.douse(if is_doused { 0.0 } else { 6.0 }, CENTRE, 0.0).unwrap();
        at(fire, 10.0).burns().len()
    };
    assert!(burnt(true) == 1 && burnt(false) > 1);
}
