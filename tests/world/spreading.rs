//! A scene's spreading fire: what drives it, and how actors meet it.

use pyrelight::{Scene, World, grid::Cell, squad::Role};

use crate::support::*;

const LIT: &str = "[[ignition]]\ncell = [0, 0]\n";

/// How far the burn reaches west, east, north and south.
fn extent(world: &World) -> [i32; 4] {
    let reach =
        |along: fn(Cell) -> i32| burns(world).iter().map(|it| along(it.cell)).max().unwrap();
    [reach(|it| -it.x), reach(|it| it.x), reach(|it| -it.y), reach(|it| it.y)]
}

#[track_caller]
fn assert_no_one_burns(world: &mut World, seconds: u32) {
    for step in 0..seconds * 10 {
        let time = f64::from(step) / 10.0;
        for actor in actors(at(world, time)) {
            let [x, y] = actor.position.map(|metres| metres.round() as i32);
            let burn = world.wildfire().unwrap().burn(Cell::new(x, y));
            assert!(burn.is_none_or(|burn| burn.out <= time), "{actor:?} burns at {time} s");
        }
    }
}

#[test]
fn the_wind_drives_it_however_that_is_set() {
    assert_eq!(extent(at(&mut world(&[MEADOW, LIT]), 6.5)), [6; 4]);
    assert_eq!(extent(at(&mut world(&["wind = [0, 0, 2]", MEADOW, LIT]), 6.5))[3], 19);

    let keys = "wind.keys = [{ time = 2, value = [0, 0, 0] }, { time = 4, value = [-2, 0, 0] }]";
    let [west, east, ..] = extent(at(&mut world(&[keys, MEADOW, LIT]), 6.5));
    assert!(west == 13 && east < 6, "{west}, {east}");

    let (mut direct, mut lent) = (world(&[keys, MEADOW, LIT]), world(&[MEADOW, LIT]));
    at(&mut direct, 2.0).set_wind([2.0, 0.0, 0.0]).unwrap();
    at(&mut lent, 2.0).fires_mut().set_wind([2.0, 0.0, 0.0]).unwrap();
    assert_eq!(extent(at(&mut direct, 6.5))[1], 15);
    assert_eq!(burns(&direct), burns(at(&mut lent, 6.5)));
    assert_eq!(direct.fires().wind(), [2.0, 0.0, 0.0]);
}

#[test]
fn a_line_lights_the_fuel_on_it_and_embers_cross_a_gap() {
    let map = "[map]\nrows = ['GGGGWWGGGG', 'GGGGWWGGGG', 'GGGGWWGGGG']\nlegend.G.fuel = {}\n";
    let line = "[[ignition]]\ncell = [1, 1]\nto = [7, 1]\ntime = 2\n";
    let lit: Vec<_> = burns(at(&mut world(&[map, line]), 2.0)).iter().map(|it| it.cell.x).collect();
    assert_eq!(lit, [1, 2, 3, 6, 7]);
    assert_eq!(burns(at(&mut world(&[map, LIT]), 60.0)).len(), 12);
    let embers = "[spread]\nembers = { chance = 1.0, range = 4.0 }\nflame = false\n";
    let wide = map.replace("'GGGGWWGGGG', ", &"'GGGGWWGGGG', ".repeat(10));
    assert_eq!(burns(at(&mut world(&[&wide, LIT, embers]), 60.0)).len(), 8 * 21);
}

#[test]
fn what_a_game_does_is_repeated_and_can_be_restored() {
    let party = "[[squad]]\nstart = [4, 0]\n[[monster]]\nstart = [-3, 0]\nsight = 0\n";
    let mut world = world(&[MEADOW, party]);
    let calm = actors(at(&mut world, 6.0));
    at(&mut world, 1.01).ignite(Cell::new(0, 0)).unwrap();
    at(&mut world, 3.0).set_wind([1.0, 0.0, 0.0]).unwrap();
    let saved = at(&mut world, 4.0).clone();
    at(&mut world, 6.0).douse(Cell::new(0, 0), 30.0).unwrap();
    let fled = actors(&world);
    assert_ne!(fled, calm);
    let end = (burns(at(&mut world, 12.0)), actors(&world));
    assert!(end.0.len() > 40 && end.0.iter().all(|burn| burn.out <= 6.0));

    assert!(burns(at(&mut world, 0.5)).is_empty());
    assert_eq!((burns(at(&mut world, 12.0)), actors(&world)), end);

    let mut loaded = World::new(world.scene()).unwrap();
    let parts = || (saved.fires().clone(), saved.crowd().cloned(), saved.wildfire().cloned());
    assert!(loaded.restore(parts().0, parts().1, None).unwrap_err().to_string().contains("fuel"));
    loaded.restore(parts().0, parts().1, parts().2).unwrap();
    assert_eq!(actors(at(&mut loaded, 6.0)), fled);
}

#[test]
fn a_bad_command_is_refused() {
    let said = |result: pyrelight::Result<()>| result.unwrap_err().to_string();
    assert!(said(world(&[MEADOW]).ignite(Cell::new(90, 0))).contains("(90, 0)"));
    assert!(said(world(&[MEADOW]).douse(Cell::new(0, 0), -1.0)).contains("radius"));
    assert!(said(world(&[MEADOW]).set_wind([f32::NAN, 0.0, 0.0])).contains("wind"));
    assert!(said(world(&["map.size = [4, 4]"]).ignite(Cell::new(0, 0))).contains("no fuel"));
}

#[test]
fn those_who_stand_in_its_way_flee() {
    let party = "[[squad]]\nstart = [7, 0]\n[[monster]]\nstart = [0, 7]\nsight = 0\n";
    let mut world = world(&["wind = [0.5, 0, 0]", MEADOW, LIT, party]);
    assert_no_one_burns(&mut world, 16);
    assert!(world.wildfire().unwrap().burn(Cell::new(12, 0)).is_some());
}

#[test]
fn the_squad_of_grassfire_crosses_the_river_ahead_of_the_front() {
    let mut world = World::new(&Scene::open("grassfire").unwrap()).unwrap();
    assert_no_one_burns(&mut world, 40);
    assert_eq!(first(&world, Role::Leader).cell, Cell::new(51, 18));
    assert!(actors(&world).iter().all(|actor| actor.cell.x > 47));
    let row = burns(&world).into_iter().filter(|burn| burn.cell.y == 18);
    assert_eq!(row.map(|burn| burn.cell.x).max(), Some(39));
}
