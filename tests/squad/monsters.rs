//! Patrolling, hunting and the fear of fire.

use std::collections::HashSet;

use pyrelight::grid::{Cell, Grid};
use pyrelight::squad::{Crowd, Fire, Monster};

use crate::support::*;

/// A crowd whose actor 0 is a monster.
fn haunted(grid: Grid, start: Cell, patrol: &[Cell]) -> Crowd {
    let mut monster = Monster::new(start);
    monster.patrol = patrol.to_vec();
    let mut crowd = Crowd::new(grid, 3, RATE);
    crowd.add_monster(&monster).unwrap();
    crowd
}

/// The cells that actor 0 takes, in order.
fn trail(crowd: &mut Crowd, seconds: f64) -> Vec<Cell> {
    let mut watch = Watch::new(crowd.clone());
    let mut trail = Vec::new();
    for _ in 0..(seconds * RATE) as u32 {
        watch.tick();
        trail.push(watch.crowd.actors()[0].cell);
    }
    *crowd = watch.crowd;
    trail.dedup();
    trail
}

#[test]
fn a_patrol_visits_its_stops_in_turn_round_walls() {
    let stops = [cell(12, 1), cell(12, 12), cell(1, 1)];
    let mut visits = trail(&mut haunted(rooms(), cell(2, 2), &stops), 60.0);
    visits.retain(|cell| stops.contains(cell));
    assert_eq!(visits[..9], stops.repeat(3));
}

#[test]
fn without_a_patrol_it_prowls_near_its_start() {
    let trail = trail(&mut haunted(open(41, 41), cell(20, 20), &[]), 120.0);
    assert!(trail.iter().all(|cell| (cell.x - 20).abs() <= 4 && (cell.y - 20).abs() <= 4));
    assert!(trail.iter().collect::<HashSet<_>>().len() > 30);
}

#[test]
fn it_chases_only_a_leader_in_sight() {
    let ends_at = |rows, leader| {
        let mut crowd = haunted(map(rows), cell(0, 0), &[cell(0, 0)]);
        crowd.add_squad(&squad(leader, 0, &[])).unwrap();
        *trail(&mut crowd, 6.0).last().unwrap()
    };
    assert_eq!(ends_at("........../..........", cell(8, 0)), cell(7, 0));
    assert_eq!(ends_at("........../..........", cell(9, 0)), cell(0, 0), "out of range");
    assert_eq!(ends_at("....@...../..........", cell(8, 0)), cell(0, 0), "behind a wall");
}

#[test]
fn it_picks_the_nearest_of_very_many_leaders() {
    let mut crowd = haunted(open(60, 20), cell(5, 5), &[cell(5, 5)]);
    let far_off = (0..400).map(|i| cell(40 + i % 20, i / 20));
    for start in [cell(12, 5), cell(5, 10)].into_iter().chain(far_off) {
        crowd.add_squad(&squad(start, 0, &[])).unwrap();
    }
    run(&mut crowd, 3.0);
    assert_eq!(crowd.actors()[0].cell, cell(5, 9));
}

#[test]
fn it_goes_to_where_it_lost_sight_and_then_home() {
    let grid = map(&format!("......../{}........", "@@@@@@@./".repeat(12)));
    let mut crowd = haunted(grid, cell(0, 0), &[cell(0, 0)]);
    crowd.add_squad(&squad(cell(6, 0), 0, &[cell(0, 13)])).unwrap();
    let trail = trail(&mut crowd, 25.0);
    assert!(trail.contains(&cell(7, 0)));
    assert_eq!(trail.last(), Some(&cell(0, 0)));
}

#[test]
fn it_hunts_round_a_fire_and_round_other_actors() {
    let fire = Fire::new(8.0, 6.0, 2.5);
    let mut crowd = haunted(open(17, 13), cell(4, 6), &[]);
    crowd.add_squad(&squad(cell(12, 6), 3, &[])).unwrap();
    crowd.set_fires(&[fire]);
    let trail = trail(&mut crowd, 12.0);
    assert!(trail.iter().all(|&cell| gap(point(cell), fire.position) >= fire.radius), "{trail:?}");
    assert!(crowd.grid().can_step(*trail.last().unwrap(), cell(12, 6)), "{trail:?}");
}

#[test]
fn it_stalks_the_edge_of_a_leaders_light() {
    let torch = Fire::new(12.0, 12.0, 4.0);
    let mut crowd = haunted(open(25, 25), cell(5, 12), &[]);
    crowd.add_squad(&squad(cell(12, 12), 7, &[])).unwrap();
    crowd.set_fires(&[torch]);
    run(&mut crowd, 2.0);
    let trail = trail(&mut crowd, 90.0);
    assert!(
        trail.iter().all(|&cell| (4.0..5.5).contains(&gap(point(cell), torch.position))),
        "{trail:?}"
    );
    assert!(trail.iter().collect::<HashSet<_>>().len() > 10);
}

#[test]
fn it_flees_a_fire_lit_beside_it() {
    let fire = Fire::new(10.0, 10.0, 5.0);
    let mut crowd = haunted(open(21, 21), cell(10, 10), &[cell(10, 10)]);
    crowd.set_fires(&[fire]);
    run(&mut crowd, 2.5);
    assert!(
        trail(&mut crowd, 10.0).iter().all(|&cell| gap(point(cell), fire.position) >= fire.radius)
    );
}

#[test]
fn a_fire_across_a_corridor_turns_a_patrol_back() {
    let mut crowd = haunted(open(20, 1), cell(0, 0), &[cell(19, 0), cell(0, 0)]);
    crowd.set_fires(&[Fire::new(10.0, 0.0, 2.0)]);
    let trail = trail(&mut crowd, 10.0);
    assert_eq!(trail.iter().map(|cell| cell.x).max(), Some(8));
    assert!(trail[8..].contains(&cell(0, 0)));
}

#[test]
fn a_removed_monster_frees_its_cell_and_the_others_keep_their_ids() {
    let mut crowd = Crowd::new(Grid::new(9, 1).unwrap(), 3, RATE);
    let mut walker = Monster::new(cell(0, 0));
    walker.patrol = vec![cell(8, 0)];
    let [blocker, walker] =
        [Monster::new(cell(4, 0)), walker].map(|monster| crowd.add_monster(&monster).unwrap());
    assert!(crowd.remove_monster(blocker) && !crowd.remove_monster(blocker));
    assert!(crowd.actor(blocker).is_none() && crowd.path(blocker).is_empty());
    assert!(crowd.set_open(cell(4, 0), false) && crowd.set_open(cell(4, 0), true));

    assert_eq!(trail(&mut crowd, 20.0).last(), Some(&cell(8, 0)));
    assert!(crowd.actors().iter().map(|actor| actor.id).eq([walker]));
    assert_eq!(crowd.actor(walker), crowd.actors().first());

    let newcomer = crowd.add_monster(&Monster::new(cell(2, 0))).unwrap();
    Watch::new(crowd.clone()).run(1.0);
    assert_eq!(crowd.actors().len(), 2);
    assert_eq!([newcomer, walker].map(|id| crowd.actor(id).unwrap().cell.x), [2, 8]);
}

#[test]
fn a_door_does_not_shut_on_one_who_is_leaving_it() {
    let mut crowd = haunted(Grid::new(9, 1).unwrap(), cell(0, 0), &[cell(8, 0)]);
    while crowd.actors()[0].position[0] == 0.0 {
        crowd.tick();
    }
    assert!(!crowd.set_open(cell(0, 0), false));
    trail(&mut crowd, 2.0);
    assert!(crowd.set_open(cell(0, 0), false));
}
