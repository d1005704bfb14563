//! Several squads and monsters on one map.

use pyrelight::grid::{Cell, Grid};
use pyrelight::squad::{Actor, Crowd, Fire, Monster, Role, Strategy};
use rand_pcg::Pcg32;

use crate::support::*;

/// Three squads on random routes, and some monsters.
pub fn busy(grid: &Grid, seed: u64, followers: u32, monsters: usize, repeat: bool) -> Crowd {
    let mut rng = Pcg32::new(9, seed);
    let mut crowd = Crowd::new(grid.clone(), seed, RATE);
    for speed in [4.0, 4.0, 2.7] {
        let stops = random_cells(grid, 5, &mut rng);
        let mut config = squad(stops[0], followers, &stops[1..]);
        (config.speed, config.repeat) = (speed, repeat);
        crowd.add_squad(&config).unwrap();
    }
    for start in random_cells(grid, monsters, &mut rng) {
        crowd.add_monster(&Monster::new(start)).unwrap();
    }
    crowd
}

#[test]
fn only_leaders_share_cells_and_none_is_delayed() {
    for grid in [open(16, 16), open(30, 30), rooms()] {
        for seed in 0..4 {
            let (mut watch, mut alone) =
                (Watch::new(busy(&grid, seed, 7, 4, true)), busy(&grid, seed, 0, 0, true));
            for _ in 0..2400 {
                watch.tick();
                alone.tick();
                for id in alone.squads() {
                    assert_eq!(
                        watch.crowd.leader(id).unwrap().position,
                        alone.leader(id).unwrap().position
                    );
                }
            }
        }
    }
}

#[test]
fn squads_pass_each_other_in_a_corridor() {
    for (there, back) in [(70, 10), (70, 40)] {
        let mut crowd = Crowd::new(open(80, 1), 0, RATE);
        crowd.add_squad(&squad(cell(10, 0), 8, &[cell(there, 0)])).unwrap();
        crowd.add_squad(&squad(cell(51, 0), 8, &[cell(back, 0)])).unwrap();
        let mut watch = Watch::new(crowd);
        watch.settle(60.0);
        assert!(
            watch.crowd.squads().all(|id| is_gathered(&watch.crowd, id)),
            "{:?}",
            formation(&watch.crowd)
        );
    }
}

#[test]
fn squads_sent_to_one_place_come_to_rest() {
    for grid in [open(20, 20), rooms(), warehouse()] {
        for seed in 0..4 {
            let mut watch = Watch::new(busy(&grid, seed, 8, 0, false));
            let meeting = random_cells(&grid, 1, &mut Pcg32::new(seed, 3))[0];
            for id in watch.crowd.squads() {
                watch.crowd.send_leader(id, meeting).unwrap();
            }
            watch.run(40.0);
            watch.assert_still();
        }
    }
}

fn history(crowd: &mut Crowd, ticks: u32) -> Vec<Actor> {
    let mut history = Vec::new();
    for _ in 0..ticks {
        let [x, y] = crowd.actors()[0].position;
        crowd.set_fires(&[Fire::new(x, y, 3.0), Fire::new(11.0, 11.0, 2.0).hazard(1.5)]);
        crowd.tick();
        history.extend(crowd.actors());
    }
    history
}

#[test]
fn the_seed_decides_everything() {
    let play = |seed| {
        let mut crowd = Crowd::new(rooms(), seed, RATE);
        let mut config = squad(cell(2, 2), 7, &[cell(20, 20), cell(2, 27)]);
        config.strategy = Strategy::LeastUsed;
        crowd.add_squad(&config).unwrap();
        crowd.add_monster(&Monster::new(cell(27, 3))).unwrap();
        history(&mut crowd, 900)
    };
    assert!(play(1) == play(1));
    assert!(play(1) != play(2));
}

#[test]
fn a_clone_plays_on_as_the_original_does() {
    for grid in [rooms(), serpent()] {
        let mut crowd = busy(&grid, 1, 8, 4, true);
        let whole = history(&mut crowd.clone(), 3000);
        let mut pieces = Vec::new();
        for _ in 0..1000 {
            crowd = crowd.clone();
            pieces.extend(history(&mut crowd, 3));
        }
        assert!(whole == pieces);
    }
}

#[test]
fn actors_are_listed_in_order_of_id() {
    let mut crowd = Crowd::new(open(9, 9), 0, RATE);
    let start = Cell::new(4, 4);
    let monster = crowd.add_monster(&Monster::new(start)).unwrap();
    let id = crowd.add_squad(&squad(start, 2, &[])).unwrap();
    crowd.add_monster(&Monster::new(start)).unwrap();
    let listed: Vec<_> =
        crowd.actors().iter().map(|actor| (actor.id, actor.role, actor.squad)).collect();
    let (leader, follower) = (Role::Leader, Role::Follower);
    assert_eq!(
        listed,
        [
            (monster, Role::Monster, None),
            (1, leader, Some(id)),
            (2, follower, Some(id)),
            (3, follower, Some(id)),
            (4, Role::Monster, None)
        ]
    );
    assert_eq!(crowd.leader(id).unwrap().cell, start);
    Watch::new(crowd).run(1.0);
}
