//! Bad input is refused with its place and cause; extreme input works.

use pyrelight::grid::Cell;
use pyrelight::spread::{Embers, Fuel, FuelMap, SpreadError, Wildfire};

use crate::support::{CENTRE, GRASS, at, lit, map, outcome};

#[test]
fn an_ignition_needs_a_cell_with_fuel() {
    let mut fire = Wildfire::new(map(3, |cell| (cell.x != 2).then_some(GRASS)));
    for (cell, message) in [
        (Cell::new(2, -1), "cell (2, -1) has no fuel to ignite"),
        (Cell::new(0, 4), "cell (0, 4) is off the map, which runs from (-3, -3) to (3, 3)"),
    ] {
        let error = fire.ignite(0.0, cell).unwrap_err();
        assert_eq!(
            (error.field(), error.cell(), &*error.to_string()),
            ("cell", Some(cell), message)
        );
    }
}

#[test]
fn bad_fuel_is_refused_with_its_cell() {
    let refusal = |bad| {
        let fuel = |cell| Some(if cell == Cell::new(6, 8) { bad } else { GRASS });
        FuelMap::from_fn(Cell::new(5, 5), [4, 4], fuel).unwrap_err()
    };
    assert_eq!(
        refusal(Fuel::new(-1.5, 2.0)).to_string(),
        "spread is -1.5 at cell (6, 8), but must be from 0 to 1000000 m/s"
    );
    assert_eq!(refusal(Fuel::new(f32::NAN, 2.0)).field(), "spread");
    for burn in [0.0, -1.0, f32::INFINITY, f32::NAN] {
        assert_eq!(refusal(Fuel::new(1.0, burn)).field(), "burn");
    }
}

#[test]
fn bad_maps_and_embers_are_refused() {
    let field = |origin, size| FuelMap::from_fn(origin, size, |_| None).unwrap_err().field();
    assert_eq!([field(CENTRE, [0, 4]), field(CENTRE, [4, u32::MAX])], ["size"; 2]);
    assert_eq!(field(Cell::new(0, i32::MAX), [4, 4]), "origin");
    let field = |embers| Wildfire::with_embers(map(1, |_| None), embers).unwrap_err().field();
    assert_eq!(field(Embers::new(1.5, 3.0, 0)), "chance");
    assert_eq!(field(Embers::new(0.5, f32::NAN, 0)), "range");
}

#[test]
fn a_refused_command_changes_nothing() {
    let before = at(lit(map(8, |_| Some(GRASS))), 3.0);
    let mut fire = before.clone();
    let field = |result: Result<(), SpreadError>| result.unwrap_err().field();
    for time in [-1.0, f64::NAN, f64::INFINITY, 2e6] {
        assert_eq!(field(fire.set_time(time)), "time");
        assert_eq!(field(fire.roll_back(time)), "time");
        assert_eq!(field(fire.ignite(time, CENTRE)), "time");
        assert_eq!(field(fire.douse(time, CENTRE, 1.0)), "time");
        assert_eq!(field(fire.set_wind(time, [1.0; 2])), "time");
        assert_eq!(field(fire.ramp_wind((0.0, [1.0; 2]), (time, [2.0; 2]))), "time");
    }
    assert_eq!(field(fire.ramp_wind((2.0, [1.0; 2]), (1.0, [2.0; 2]))), "time");
    assert_eq!(field(fire.ramp_wind((0.0, [1.0; 2]), (1.0, [f32::NAN; 2]))), "wind");
    assert_eq!(field(fire.set_wind(1.0, [0.0, f32::INFINITY])), "wind");
    assert_eq!(field(fire.douse(1.0, CENTRE, -1.0)), "radius");
    assert_eq!(outcome(&at(fire, 9.0)), outcome(&at(before, 9.0)));
}

#[test]
fn extreme_values_burn_to_the_end() {
    let far = Cell::new(10_000_000, -10_000_000);
    for size in [[1, 1], [1, 300], [8192, 2], [33, 31]] {
        for (spread, wind) in [(1e6, 1e6), (1e-45, 0.0), (1.0, 1e-45), (1e6, 0.0)] {
            let map = FuelMap::from_fn(far, size, |_| Some(Fuel::new(spread, 0.001))).unwrap();
            let mut fire = Wildfire::new(map);
            fire.ramp_wind((-0.0, [0.0; 2]), (1e6, [wind, -wind])).unwrap();
            fire.ignite(9e5, far).unwrap();
            fire.douse(0.0, Cell::new(i32::MIN, i32::MAX), 1e6).unwrap();
            fire.set_time(1e6).unwrap();
            assert_eq!(fire.burns().len() as u32, if spread < 1.0 { 1 } else { size[0] * size[1] });
            assert_eq!(fire.burn(Cell::new(i32::MIN, i32::MAX)), None);
        }
    }
}
