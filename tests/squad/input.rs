//! Bad and extreme input.

use pyrelight::squad::{Crowd, Fire, Monster, Squad, Strategy};

use crate::support::*;

const ROWS: &str = "...@./...@.";

#[test]
fn a_refused_squad_names_the_field_and_the_cause() {
    type Spoil = fn(&mut Squad);
    let cases: [(Spoil, &str, &str); 13] = [
        (|s| s.start = cell(3, 1), "start", "cell (3, 1) is in a wall"),
        (
            |s| s.start = cell(-1, 0),
            "start",
            "cell (-1, 0) is off the map, which runs from (0, 0) to (4, 1)",
        ),
        (
            |s| s.route = vec![cell(1, 1), cell(4, 0)],
            "route",
            "cell (4, 0) cannot be reached from (0, 0)",
        ),
        (|s| s.route = vec![cell(i32::MAX, i32::MIN)], "route", "off the map"),
        (
            |s| s.followers = 6,
            "followers",
            "more followers (6) than free cells reachable from (0, 0) (5)",
        ),
        (|s| s.followers = 65, "followers", "a leader can have 64"),
        (|s| s.follower_starts = vec![cell(1, 1); 2], "follower_starts", "cell (1, 1) is taken"),
        (
            |s| s.follower_starts = vec![cell(1, 1); 3],
            "follower_starts",
            "more follower starts (3)",
        ),
        (|s| s.speed = 0.0, "speed", "speed is 0, but must be above 0"),
        (|s| s.speed = f32::INFINITY, "speed", "at most 1000"),
        (|s| s.pause = -1.0, "pause", "0 or more"),
        (|s| s.pause = f32::NAN, "pause", "NaN"),
        (|s| s.follow_range = f32::NAN, "follow_range", "NaN"),
    ];
    for (spoil, field, message) in cases {
        let (mut crowd, mut config) = (Crowd::new(map(ROWS), 0, RATE), squad(cell(0, 0), 2, &[]));
        spoil(&mut config);
        let error = crowd.add_squad(&config).unwrap_err();
        assert!(
            error.field() == field && error.to_string().contains(message),
            "{}: {error}",
            error.field()
        );
        assert!(crowd.actors().is_empty());
    }
}

#[test]
fn bad_monsters_and_orders_are_refused() {
    let (mut crowd, id) = crowd_of(map(ROWS), &squad(cell(0, 0), 5, &[cell(2, 0)]));
    let mut monster = Monster::new(cell(4, 0));
    monster.patrol = vec![cell(0, 1)];
    let error = crowd.add_monster(&monster).unwrap_err();
    assert_eq!((error.field(), error.cell()), ("patrol", Some(cell(0, 1))));
    assert_eq!(
        crowd.add_monster(&Monster::new(cell(1, 1))).unwrap_err().field(),
        "start",
        "no cell is free"
    );

    assert_eq!(crowd.send_leader(id, cell(4, 1)).unwrap_err().field(), "goal");
    assert_eq!(crowd.path(0), [cell(1, 0), cell(2, 0)]);
    assert_eq!(crowd.path(99), []);
    assert_eq!(
        Crowd::new(map(ROWS), 0, RATE).send_leader(id, cell(0, 0)).unwrap_err().field(),
        "squad"
    );
}

#[test]
fn extremes_neither_panic_nor_hang() {
    let origins = [cell(0, 0), cell(i32::MIN, i32::MAX - 5)];
    let speeds = [f32::MIN_POSITIVE, 4.0, 1000.0];
    let routes: [&[i32]; 3] = [&[0], &[0, 0, 1], &[5, 1]];
    for (case, &strategy) in Strategy::ALL.iter().cycle().take(90).enumerate() {
        let origin = origins[case % 2];
        let at = |i| cell(origin.x + i, origin.y + i);
        let rate = [1.0, 60.0, f64::NAN, f64::INFINITY][case / 7 % 4];
        let mut crowd = Crowd::new(open(6, 6).with_origin(origin), 0, rate);
        let mut config =
            squad(at(0), 7, &routes[case / 3 % 3].iter().map(|&i| at(i)).collect::<Vec<_>>());
        (config.strategy, config.speed, config.repeat) = (strategy, speeds[case % 3], true);
        config.pause = if case % 11 == 0 { f32::INFINITY } else { 0.0 };
        crowd.add_squad(&config).unwrap();
        let mut monster = Monster::new(at(5));
        (monster.speed, monster.sight) = (speeds[case / 9 % 3], f32::INFINITY);
        crowd.add_monster(&monster).unwrap();
        crowd.set_fires(&[
            Fire::new(f32::NAN, 0.0, 1.0),
            Fire::new(0.0, 0.0, [-1.0, f32::INFINITY][case / 4 % 2]).hazard(1e30),
        ]);
        for _ in 0..4 {
            crowd.tick();
        }
        let is_sound = |numbers: [f32; 2]| numbers.iter().all(|number| number.is_finite());
        assert!(
            crowd.actors().iter().all(|actor| is_sound(actor.position) && is_sound(actor.facing)),
            "case {case}"
        );
    }
}

#[test]
fn a_squad_arrives_at_any_tick_rate_and_speed() {
    for (rate, speed) in
        [(0.0, 4.0), (1.0, 4.0), (7.0, 4.0), (240.0, 4.0), (60.0, 1000.0), (60.0, 45.0)]
    {
        let mut config = squad(cell(1, 1), 8, &[cell(24, 9)]);
        config.speed = speed;
        let mut crowd = Crowd::new(warehouse(), 0, rate);
        let id = crowd.add_squad(&config).unwrap();
        (0..30 * (rate as u32 + 1)).for_each(|_| crowd.tick());
        assert!(
            crowd.leader(id).unwrap().cell == cell(24, 9) && is_gathered(&crowd, id),
            "{rate} Hz at speed {speed}"
        );
    }
}
