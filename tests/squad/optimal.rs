//! What the `optimal` strategy promises for one squad.

use pyrelight::grid::{Cell, Grid, diagonal, line, octile};
use pyrelight::squad::{Actor, Fire, Squad, Strategy, Walk};
use rand_pcg::Pcg32;

use crate::support::*;

const SIZES: [u32; 3] = [7, 8, 24];

/// Walks a squad from stop to stop beside a lone walker in a crowd of its own, under watch.
fn tour(grid: &Grid, followers: u32, stops: &[Cell]) {
    let (crowd, id) = crowd_of(grid.clone(), &squad(stops[0], followers, &[]));
    let (mut alone, _) = crowd_of(grid.clone(), &squad(stops[0], 0, &[]));
    let mut watch = Watch::new(crowd);
    assert!(is_gathered(&watch.crowd, id));
    for &stop in &stops[1..] {
        watch.crowd.send_leader(id, stop).unwrap();
        alone.send_leader(id, stop).unwrap();
        while alone.leader(id).unwrap().position != point(stop) {
            watch.tick();
            alone.tick();
            assert_eq!(
                watch.crowd.leader(id).unwrap(),
                alone.leader(id).unwrap(),
                "the leader was delayed on the way to {stop}"
            );
        }
        watch.settle(30.0);
        assert_eq!(watch.crowd.leader(id).unwrap().cell, stop);
        assert!(
            is_gathered(&watch.crowd, id),
            "{followers} followers at {stop}: {:?}",
            formation(&watch.crowd)
        );
        watch.assert_still();
        while alone.ticks() < watch.crowd.ticks() {
            alone.tick();
        }
    }
}

fn random_tours(grid: &Grid, stops: usize) {
    for followers in SIZES {
        tour(grid, followers, &random_cells(grid, stops, &mut Pcg32::new(followers.into(), 0)));
    }
}

#[test]
fn open_ground() {
    random_tours(&open(40, 30), 16);
}

#[test]
fn corridors() {
    random_tours(&open(70, 1), 12);
    random_tours(&serpent(), 12);
    for followers in SIZES {
        tour(&open(1, 60), followers, &[0, 30, 59, 30, 31, 0].map(|y| cell(0, y)));
    }
}

#[test]
fn aisles_and_rooms() {
    random_tours(&warehouse(), 16);
    random_tours(&rooms(), 16);
}

#[test]
fn rubble_with_any_number_of_followers() {
    for (seed, followers) in (0..).zip([1, 2, 3, 7, 8, 13, 24, 40, Squad::MAX_FOLLOWERS]) {
        let grid = rubble(seed);
        tour(&grid, followers, &random_cells(&grid, 8, &mut Pcg32::new(seed, 1)));
    }
}

#[test]
fn a_map_with_no_cell_to_spare() {
    tour(&open(3, 3), 8, &[(0, 0), (2, 2), (0, 2), (1, 1)].map(Cell::from));
}

#[test]
#[ignore = "needs the corpus of third-party files; set PYRELIGHT_CORPUS"]
fn den312d() {
    random_tours(&corpus_map("den312d"), 101);
}

#[test]
#[ignore = "needs the corpus of third-party files; set PYRELIGHT_CORPUS"]
fn the_warehouse() {
    random_tours(&corpus_map("warehouse-10-20-10-2-1"), 101);
}

#[test]
fn short_pauses_never_delay_the_leader() {
    for grid in [open(20, 20), warehouse(), serpent(), rubble(3)] {
        for (seed, pause) in (0..).zip([0.0, 0.1, 0.3, 0.55, 1.0, 2.0]) {
            let stops = random_cells(&grid, 9, &mut Pcg32::new(seed, 2));
            let mut config = squad(stops[0], SIZES[seed as usize % 3], &stops[1..]);
            (config.pause, config.repeat) = (pause, true);
            let (crowd, id) = crowd_of(grid.clone(), &config);
            config.followers = 0;
            let (mut alone, mut watch) = (crowd_of(grid.clone(), &config).0, Watch::new(crowd));
            for _ in 0..3600 {
                watch.tick();
                alone.tick();
                assert_eq!(
                    watch.crowd.leader(id).unwrap().position,
                    alone.leader(id).unwrap().position
                );
            }
        }
    }
}

#[test]
fn orders_at_any_moment_break_nothing() {
    for grid in [open(20, 20), warehouse(), serpent(), rubble(4)] {
        let stops = random_cells(&grid, 60, &mut Pcg32::new(5, 5));
        let (crowd, id) = crowd_of(grid.clone(), &squad(stops[0], 8, &[]));
        let (mut alone, mut watch) =
            (crowd_of(grid, &squad(stops[0], 0, &[])).0, Watch::new(crowd));
        for (order, &stop) in stops.iter().enumerate() {
            watch.crowd.send_leader(id, stop).unwrap();
            alone.send_leader(id, stop).unwrap();
            // Odd orders come in mid-walk, even ones while the followers are still gathering.
            let (mut wait, ordered_at) = (1 + order * 7 % 90, alone.ticks());
            while wait > 0 {
                watch.tick();
                alone.tick();
                wait -= usize::from(order % 2 == 1 || !alone.leader(id).unwrap().moving);
                let behind = gap(
                    watch.crowd.leader(id).unwrap().position,
                    alone.leader(id).unwrap().position,
                );
                // A leader that has lent its cell takes it back in the first tick, and catches up in the second.
                let allowed =
                    if alone.ticks() == ordered_at + 1 { 4.01 / RATE as f32 } else { 0.0 };
                assert!(behind <= allowed, "order {order}: the leader is {behind} behind");
            }
        }
        watch.settle(60.0);
        assert!(is_gathered(&watch.crowd, id));
    }
}

#[test]
fn a_move_of_one_cell_costs_no_follower_more_than_one_step() {
    for followers in 1..=Squad::MAX_FOLLOWERS {
        let (crowd, id) = crowd_of(open(21, 21), &squad(cell(10, 10), followers, &[]));
        for (x, y) in [(9, 9), (10, 9), (11, 9), (9, 10), (11, 10), (9, 11), (10, 11), (11, 11)] {
            let mut watch = Watch::new(crowd.clone());
            watch.crowd.send_leader(id, cell(x, y)).unwrap();
            watch.run(0.7);
            assert!(
                watch.steps.iter().all(|&steps| steps <= 1),
                "{followers} followers: {:?}",
                watch.steps
            );
            assert!(
                is_gathered(&watch.crowd, id)
                    && watch.crowd.actors().iter().all(|actor| !actor.moving)
            );
        }
    }
}

#[test]
fn followers_march_in_step_at_the_speed_of_the_leader() {
    for followers in SIZES {
        let (mut crowd, _) = crowd_of(open(70, 40), &squad(cell(5, 5), followers, &[cell(64, 30)]));
        run(&mut crowd, 3.0);
        let shape = formation(&crowd);
        for _ in 0..600 {
            let before = crowd.actors().to_vec();
            crowd.tick();
            assert_eq!(formation(&crowd), shape);
            for (old, new) in before.iter().zip(crowd.actors()) {
                // The chord across a bend of 45° is 8 % short at most.
                let speed = (new.walked - old.walked) * RATE as f32;
                assert!(new.moving && (3.68..4.01).contains(&speed), "{speed} cells a second");
                assert!(
                    gap(old.facing, new.facing) < 0.1 && new.facing[0] > 0.75,
                    "{old:?} turned to {new:?}"
                );
            }
        }
    }
}

#[test]
fn followers_wait_until_the_leader_is_out_of_range() {
    for &strategy in Strategy::ALL {
        let mut config = squad(cell(3, 2), 1, &[cell(38, 2)]);
        (config.strategy, config.follow_range) = (strategy, 9.0);
        let (mut crowd, id) = crowd_of(open(40, 5), &config);
        let start = crowd.actors()[1].cell;
        while crowd.actors()[1].cell == start {
            crowd.tick();
        }
        assert_eq!(
            gap(point(start), point(crowd.leader(id).unwrap().cell)).floor(),
            if start.y == 2 { 10.0 } else { 9.0 }
        );
    }
}

#[test]
fn stragglers_catch_up_from_afar() {
    let mut config = squad(cell(1, 1), 24, &[cell(29, 29)]);
    config.follow_range = f32::INFINITY;
    let (crowd, id) = crowd_of(rooms(), &config);
    let mut watch = Watch::new(crowd);
    watch.settle(60.0);
    assert!(is_gathered(&watch.crowd, id));
}

#[test]
fn leaders_walk_the_line_or_the_diagonal() {
    let (from, to) = (cell(0, 0), cell(9, 4));
    let path = |grid, walk| {
        let mut config = squad(from, 0, &[to]);
        config.walk = walk;
        crowd_of(grid, &config).0.path(0).to_vec()
    };
    assert!(path(open(10, 5), Walk::Shortest).into_iter().eq(line(from, to).skip(1)));
    assert!(path(open(10, 5), Walk::Diagonal).into_iter().eq(diagonal(from, to).skip(1)));
    let blocked = Grid::from_fn(10, 5, |here| here != cell(4, 4)).unwrap();
    assert_eq!(path(blocked.clone(), Walk::Diagonal), path(blocked, Walk::Shortest));
}

#[test]
fn a_route_keeps_to_its_speed_and_pauses() {
    let stops = [cell(12, 5), cell(0, 0)];
    let mut config = squad(stops[1], 0, &stops);
    (config.speed, config.pause, config.repeat) = (3.0, 2.0, true);
    let (mut crowd, id) = crowd_of(open(13, 6), &config);
    let leg = octile(stops[0], stops[1]) / 3.0;
    for visit in 0..200 {
        while crowd.leader(id).unwrap().position != point(stops[visit % 2]) {
            crowd.tick();
        }
        assert_eq!(crowd.ticks() as f64, ((leg + visit as f64 * (leg + 2.0)) * RATE).ceil());
    }
    let walked = 200.0 * octile(stops[0], stops[1]) as f32;
    assert!(
        (crowd.leader(id).unwrap().walked - (walked - Actor::WALKED_WRAP)).abs() < 0.005 * walked
    );
}

#[test]
fn a_squad_walks_round_a_hazard_but_not_a_torch() {
    let fire = Fire::new(20.0, 10.0, 6.0);
    for &strategy in Strategy::ALL {
        let closest = |fire| {
            let mut config = squad(cell(4, 10), 8, &[cell(36, 10), cell(17, 10)]);
            config.strategy = strategy;
            let (mut crowd, _) = crowd_of(open(41, 21), &config);
            let mut closest = f32::MAX;
            for _ in 0..1500 {
                crowd.set_fires(&[fire]);
                crowd.tick();
                closest = crowd
                    .actors()
                    .iter()
                    .map(|actor| gap(point(actor.cell), fire.position))
                    .fold(closest, f32::min);
            }
            assert_eq!(crowd.actors()[0].cell, cell(17, 10));
            closest
        };
        assert_eq!(closest(fire), 0.0, "{strategy:?}");
        assert!(closest(fire.hazard(2.5)) >= 2.5, "{strategy:?}");
    }
}

#[test]
fn doors_close_and_open_during_play() {
    let (door, goal) = (cell(15, 0), cell(27, 0));
    let (crowd, id) = crowd_of(open(32, 1), &squad(cell(4, 0), 4, &[goal]));
    let mut watch = Watch::new(crowd);
    let snapshot = watch.crowd.clone();
    watch.run(0.5);
    assert!(
        !watch.crowd.set_open(watch.crowd.actors()[1].cell, false),
        "a held cell cannot be blocked"
    );
    assert!(watch.crowd.set_open(door, false));
    watch.settle(10.0);
    assert!(watch.crowd.leader(id).unwrap().cell.x < 8 && snapshot.grid().is_open(door));

    watch.crowd.set_open(door, true);
    watch.settle(20.0);
    assert!(watch.crowd.leader(id).unwrap().cell == goal && is_gathered(&watch.crowd, id));
}

#[test]
fn followers_shut_out_wait_and_then_rejoin() {
    let mut config = squad(cell(20, 0), 3, &[]);
    config.follower_starts = vec![cell(0, 0), cell(1, 0)];
    let (crowd, id) = crowd_of(open(30, 1), &config);
    let mut watch = Watch::new(crowd);
    watch.crowd.set_open(cell(10, 0), false);
    watch.settle(5.0);
    assert_eq!(watch.steps[1..3], [0, 0]);
    watch.crowd.set_open(cell(10, 0), true);
    watch.settle(20.0);
    assert!(is_gathered(&watch.crowd, id));
}
