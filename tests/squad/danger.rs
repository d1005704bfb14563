//! Cells that burn, or are about to.

use std::collections::HashSet;

use pyrelight::grid::Cell;
use pyrelight::squad::{Crowd, Danger, Monster, Role, Strategy};

use crate::support::*;

fn is_safe(crowd: &Crowd, Cell { x, y }: Cell) -> bool {
    (-1..=1).all(|i| (-1..=1).all(|j| crowd.danger(cell(x + i, y + j)) == Danger::None))
}

fn mark_column(crowd: &mut Crowd, x: i32, rows: std::ops::Range<i32>, danger: Danger) {
    rows.for_each(|y| crowd.set_danger(cell(x, y), danger));
}

/// Ticks, and checks that no one steps from safe ground into danger or stands on a burning cell.
fn run_safely(crowd: &mut Crowd, seconds: f64) {
    for _ in 0..(seconds * RATE) as u32 {
        let before = crowd.actors().to_vec();
        crowd.tick();
        for (old, new) in before.iter().zip(crowd.actors()) {
            // A leader that lends its cell to a passing follower stays where it is.
            if new.role == Role::Leader && !new.moving && new.position != point(new.cell) {
                continue;
            }
            let tick = crowd.ticks();
            assert!(is_safe(crowd, new.cell) || !is_safe(crowd, old.cell), "tick {tick}: {new:?}");
            assert_ne!(crowd.danger(new.cell), Danger::Burning, "tick {tick}: {new:?}");
        }
    }
}

fn mixed_crowd(strategy: Strategy, height: u32, route: &[Cell]) -> Crowd {
    let y = height as i32 / 2;
    let mut config = squad(cell(8, y), 7, route);
    config.strategy = strategy;
    let (mut crowd, _) = crowd_of(open(60, height), &config);
    let mut monster = Monster::new(cell(14, y));
    (monster.patrol, monster.sight) =
        (vec![route.first().map_or(monster.start, |stop| cell(stop.x + 6, y))], 0.0);
    crowd.add_monster(&monster).unwrap();
    crowd
}

fn assert_together(crowd: &Crowd, at: Cell, case: Strategy) {
    let [leader, followers @ .., monster] = crowd.actors() else { panic!("no actors") };
    assert_eq!(leader.cell, at, "{case:?}");
    assert!(
        followers.iter().all(|actor| gap(actor.position, point(at)) <= 4.0),
        "{case:?}: {followers:?}"
    );
    assert!(gap(point(monster.cell), point(cell(at.x + 6, at.y))) < 1.5, "{case:?}: {monster:?}");
}

#[test]
fn all_go_round_a_fire_that_breaks_out_on_their_way() {
    for &strategy in Strategy::ALL {
        let mut crowd = mixed_crowd(strategy, 41, &[cell(45, 20)]);
        run(&mut crowd, 1.5);
        mark_column(&mut crowd, 28, 0..36, Danger::Burning);
        run_safely(&mut crowd, 30.0);
        assert_together(&crowd, cell(45, 20), strategy);
    }
}

#[test]
fn all_wait_behind_a_closed_line_until_it_burns_out() {
    for &strategy in Strategy::ALL {
        let mut crowd = mixed_crowd(strategy, 15, &[cell(45, 7)]);
        // Cells that touch only at their corners.
        let line = (0..15).map(|y| cell(22 + y, y));
        line.clone().for_each(|cell| crowd.set_danger(cell, Danger::Threatened));
        run_safely(&mut crowd, 15.0);
        assert!(crowd.actors().iter().all(|actor| actor.cell.x < 22 + actor.cell.y));
        line.for_each(|cell| crowd.set_danger(cell, Danger::None));
        run(&mut crowd, 20.0);
        assert_together(&crowd, cell(45, 7), strategy);
    }
}

#[test]
fn all_flee_a_moving_front_and_then_come_back() {
    for (&strategy, height) in
        Strategy::ALL.iter().flat_map(|each| [(each, 15), (each, 3), (each, 1)])
    {
        let mut crowd = mixed_crowd(strategy, height, &[]);
        let rows = 0..height as i32;
        // It moves a cell a second, with a second's warning, and each cell burns for three.
        for x in 0..35 {
            mark_column(&mut crowd, x + 1, rows.clone(), Danger::Threatened);
            mark_column(&mut crowd, x, rows.clone(), Danger::Burning);
            mark_column(&mut crowd, x - 3, rows.clone(), Danger::None);
            run_safely(&mut crowd, 1.0);
        }
        run_safely(&mut crowd, 2.0);
        assert!(
            crowd.actors().iter().all(|actor| actor.cell.x > 36),
            "{strategy:?}, {height} rows"
        );
        (30..37).for_each(|x| mark_column(&mut crowd, x, rows.clone(), Danger::None));
        run(&mut crowd, 30.0);
        assert_together(&crowd, cell(8, height as i32 / 2), strategy);
    }
}

#[test]
fn followers_cut_off_by_fire_rejoin_when_it_is_out() {
    for &strategy in Strategy::ALL {
        let mut config = squad(cell(25, 2), 3, &[]);
        (config.strategy, config.follower_starts) = (strategy, vec![cell(0, 0), cell(1, 4)]);
        let (mut crowd, id) = crowd_of(open(30, 5), &config);
        mark_column(&mut crowd, 12, 0..5, Danger::Burning);
        run_safely(&mut crowd, 8.0);
        mark_column(&mut crowd, 12, 0..5, Danger::None);
        run(&mut crowd, 10.0);
        assert!(followers(&crowd, id).all(|actor| actor.cell.x > 22), "{strategy:?}");
    }
}

#[test]
fn the_way_out_crosses_threatened_cells_rather_than_burning_ones() {
    let (mut crowd, id) = crowd_of(open(30, 1), &squad(cell(10, 0), 0, &[]));
    crowd.set_danger(cell(9, 0), Danger::Burning);
    (10..14).for_each(|x| crowd.set_danger(cell(x, 0), Danger::Threatened));
    run_safely(&mut crowd, 3.0);
    assert_eq!(crowd.leader(id).unwrap().cell, cell(15, 0));
}

#[test]
fn with_nowhere_to_go_all_stand_until_there_is() {
    let mut crowd = mixed_crowd(Strategy::Optimal, 5, &[cell(45, 2)]);
    (-2..70).for_each(|x| mark_column(&mut crowd, x, -2..9, Danger::Threatened));
    assert_eq!(crowd.danger(cell(-1, 0)), Danger::None);
    run(&mut crowd, 3.0);
    assert!(crowd.actors().iter().all(|actor| actor.walked == 0.0));
    (0..60).for_each(|x| mark_column(&mut crowd, x, 0..5, Danger::None));
    run(&mut crowd, 20.0);
    assert_together(&crowd, cell(45, 2), Strategy::Optimal);
}

#[test]
fn leaders_that_flee_at_once_take_different_cells() {
    let mut crowd = Crowd::new(map("@.@@@/....@/@..@@/@.@@@"), 0, RATE);
    for start in [cell(2, 1), cell(2, 2)] {
        crowd.add_squad(&squad(start, 0, &[])).unwrap();
    }
    crowd.set_danger(cell(3, 1), Danger::Burning);
    crowd.add_squad(&squad(cell(1, 2), 0, &[])).unwrap();
    run(&mut crowd, 3.0);
    let cells: HashSet<Cell> = crowd.actors().iter().map(|actor| actor.cell).collect();
    assert!(cells.len() == 3 && cells.iter().all(|&cell| is_safe(&crowd, cell)), "{cells:?}");
}
