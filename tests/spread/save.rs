//! Saving and loading.

use pyrelight::grid::Cell;
use pyrelight::spread::{Embers, Fuel, FuelMap, Wildfire};

use crate::support::{Game, at, outcome};

/// `small()`, as version 1 stored it with postcard.
const VERSION_1: &[u8] = &[
    1, 7, 0, 8, 2, 5, 5, 1, 0, 0, 0, 63, 0, 0, 64, 64, 1, 0, 7, 1, 0, 0, 0, 63, 0, 0, 64, 64, 1, 0,
    2, 1, 0, 0, 0, 63, 0, 0, 64, 64, 1, 0, 0, 128, 63, 0, 0, 128, 64, 9, 3, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 3, 0, 0, 0, 0, 0, 0, 0, 240, 63, 2, 0, 0, 0, 64, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 1, 7,
    2, 0, 0, 128, 63, 0, 0, 0, 0, 0, 0, 32, 64,
];

fn small() -> Wildfire {
    let fuel = |cell: Cell| (cell.x != 1).then_some(Fuel::new(0.5, 3.0));
    let map = FuelMap::from_fn(Cell::new(-4, 0), [8, 2], fuel).unwrap();
    let mut fire = Wildfire::with_embers(map, Embers::new(1.0, 4.0, 9)).unwrap();
    fire.ignite(0.0, Cell::new(-2, 0)).unwrap();
    fire.set_wind(1.0, [2.0, 0.0]).unwrap();
    fire.douse(2.0, Cell::new(-4, 1), 1.0).unwrap();
    at(fire, 8.0)
}

#[test]
fn a_loaded_fire_has_the_same_past_and_future() {
    for seed in 0..6 {
        let fire = at(Game::new(seed).planned(), 9.3);
        let loaded: Wildfire =
            postcard::from_bytes(&postcard::to_allocvec(&fire).unwrap()).unwrap();
        assert_eq!((loaded.time(), loaded.map()), (9.3, fire.map()));
        assert!(outcome(&loaded) == outcome(&fire));
        assert!(outcome(&at(loaded, Game::END)) == outcome(&at(fire, Game::END)));
    }
}

#[test]
fn version_1_still_loads() {
    assert_eq!(outcome(&postcard::from_bytes(VERSION_1).unwrap()), outcome(&small()));
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for end in 0..VERSION_1.len() {
        assert!(postcard::from_bytes::<Wildfire>(&VERSION_1[..end]).is_err());
    }
}

#[cfg(feature = "export")]
#[test]
fn each_stored_value_is_checked() {
    use serde_json::json;

    for (pointer, value, message) in [
        ("/version", json!(2), "has version 2, but only 1"),
        ("/size/0", json!(4_000_000_000_u32), "fuel is 16"),
        ("/origin/0", json!(i32::MAX), "origin is"),
        ("/fuel/0/0", json!(6), "fuel is 17"),
        ("/fuel/0/1/0", json!(-1), "spread is -1 at cell (-4, 0)"),
        ("/embers/0", json!(2), "chance is 2"),
        ("/commands/0/1/ignite/0", json!(1), "cell (1, 0) has no fuel"),
        ("/commands/1/0", json!(-3), "time is -3"),
        ("/commands/2/1/douse/1", json!(-1), "radius is -1"),
        ("/time", json!(1e9), "time is 1000000000"),
    ] {
        let mut saved = serde_json::to_value(small()).unwrap();
        *saved.pointer_mut(pointer).unwrap() = value;
        let error = serde_json::from_value::<Wildfire>(saved).unwrap_err().to_string();
        assert!(error.contains(message), "{pointer}: {error}");
    }
}
