//! However squads meet, every leader reaches its stop and every follower its leader.

use std::collections::{HashMap, HashSet, VecDeque};

use pyrelight::grid::{Cell, Grid, Pathfinder};
use pyrelight::squad::{Crowd, Role, Squad};
use rand_pcg::Pcg32;

use crate::support::*;

/// Few ticks, but enough for one move a tick at the speeds used here.
const SLOW_RATE: f64 = 12.0;

/// Two halls, joined by one door through a wall three cells thick.
fn halls(door: i32) -> Grid {
    Grid::from_fn(63, 36, |Cell { x, y }| !(30..33).contains(&x) || (17..17 + door).contains(&y))
        .unwrap()
}

fn around(grid: &Grid, Cell { x, y }: Cell) -> impl Iterator<Item = Cell> {
    let block = (-1..=1).flat_map(move |i| (-1..=1).map(move |j| cell(x + i, y + j)));
    block.filter(move |&next| grid.can_step(cell(x, y), next))
}

/// Whether a cell is in a passage one cell wide, or at its mouth.
fn is_by_a_lane(grid: &Grid, here: Cell) -> bool {
    let is_lane = |Cell { x, y }| {
        let walls =
            |cells: [(i32, i32); 3]| cells.iter().any(|&(i, j)| !grid.is_open(cell(x + i, y + j)));
        walls([(-1, -1), (-1, 0), (-1, 1)]) && walls([(1, -1), (1, 0), (1, 1)])
            || walls([(-1, -1), (0, -1), (1, -1)]) && walls([(-1, 1), (0, 1), (1, 1)])
    };
    is_lane(here) || around(grid, here).any(is_lane)
}

/// Whether every follower can walk to its leader over held cells alone: no gap parts them.
fn none_is_left_behind(crowd: &Crowd) -> bool {
    let held: HashSet<Cell> = crowd.actors().iter().map(|actor| actor.cell).collect();
    crowd.squads().all(|id| {
        let post = crowd.leader(id).unwrap().cell;
        let (mut joined, mut queue) = (HashSet::from([post]), VecDeque::from([post]));
        while let Some(here) = queue.pop_front() {
            queue.extend(
                around(crowd.grid(), here)
                    .filter(|next| held.contains(next) && joined.insert(*next)),
            );
        }
        let slots = crowd.slots(id);
        followers(crowd, id).all(|actor| {
            joined.contains(&actor.cell)
                && slots.iter().any(|slot| slot.cell == actor.cell && slot.actors == [actor.id])
        })
    })
}

/// Ticks until all have stood for three seconds, and gives the time of the last move.
fn play_out(crowd: &mut Crowd, rate: f64, limit: f64, case: &str) -> f64 {
    let (mut last_move, mut holders) = (0.0, HashMap::new());
    loop {
        let before = crowd.actors().to_vec();
        crowd.tick();
        let (time, grid) = (crowd.ticks() as f64 / rate, crowd.grid());
        holders.clear();
        for (old, new) in before.iter().zip(crowd.actors()) {
            assert!(grid.is_open(new.cell), "{case}, {time} s: in a wall: {new:?}");
            assert!(
                old.cell == new.cell
                    || grid.can_step(old.cell, new.cell)
                    || is_by_a_lane(grid, old.cell),
                "{case}, {time} s: {old:?} jumped to {new:?}"
            );
            if let Some(other) = holders.insert(new.cell, new.role) {
                assert!(
                    [other, new.role].contains(&Role::Leader) && is_by_a_lane(grid, new.cell),
                    "{case}, {time} s: a {other:?} is on {new:?}"
                );
            }
            if new.moving {
                last_move = time;
            }
        }
        assert!(last_move <= limit, "{case}: still moving after {limit:.0} s");
        if time > last_move + 3.0 {
            return last_move;
        }
    }
}

/// Sends squads of these sizes between random cells, and gives the time taken over the bound.
fn scramble(grid: &Grid, sizes: &[u32], seed: u64) -> f64 {
    let mut rng = Pcg32::new(seed, 7);
    let mut seen = HashSet::new();
    let mut cells = random_cells(grid, 8 * sizes.len(), &mut rng);
    cells.retain(|&cell| seen.insert(cell));
    let (mut crowd, mut longest, mut slowest) =
        (Crowd::new(grid.clone(), seed, SLOW_RATE), 0.0, f64::MAX);
    for (ends, &size) in cells.chunks(2).zip(sizes) {
        let mut config = squad(ends[0], size, &ends[1..]);
        config.speed = [4.0, 4.0, 3.0, 5.5][below(&mut rng, 4) as usize];
        crowd.add_squad(&config).unwrap();
        longest = Pathfinder::new().shortest(grid, ends[0], ends[1]).unwrap().length().max(longest);
        slowest = slowest.min(config.speed.into());
    }
    // The bound that the manual states.
    let factor = if *grid == serpent() { 4.0 } else { 2.0 };
    let bound = factor * (longest + crowd.actors().len() as f64) / slowest;
    let case = format!("seed {seed}, squads of {sizes:?}");
    let taken = play_out(&mut crowd, SLOW_RATE, bound, &case);
    for (id, ends) in crowd.squads().zip(cells.chunks(2)) {
        assert_eq!(crowd.leader(id).unwrap().cell, ends[1], "{case}");
    }
    assert!(none_is_left_behind(&crowd), "{case}");
    taken / bound
}

/// From 2 to 16 squads of 1 to `largest`.
fn scrambles(grid: &Grid, seeds: std::ops::Range<u64>, largest: u32) {
    let worst = seeds.map(|seed| {
        let mut rng = Pcg32::new(seed, 8);
        let sizes: Vec<u32> = (0..2 + below(&mut rng, 15))
            .map(|_| {
                let most = 1 + below(&mut rng, largest);
                1 + below(&mut rng, most)
            })
            .collect();
        scramble(grid, &sizes, seed)
    });
    println!("at worst {:.2} of the bound", worst.fold(0.0, f64::max));
}

#[test]
fn squads_that_cross_on_open_ground_all_arrive() {
    for (size, arm) in [(12, 15), (9, 11), (30, 14)] {
        let mut crowd = Crowd::new(open(63, 63).with_origin(cell(-31, -31)), 0, RATE);
        let starts = [(arm, 0), (0, arm), (-arm, 0), (0, -arm)];
        for (x, y) in starts {
            crowd.add_squad(&squad(cell(x, y), size, &[cell(-x, -y)])).unwrap();
        }
        println!("{:.1} s", play_out(&mut crowd, RATE, 15.0, &format!("squads of {size}")));
        for (id, (x, y)) in crowd.squads().zip(starts) {
            assert!(crowd.leader(id).unwrap().cell == cell(-x, -y) && is_gathered(&crowd, id));
        }
    }
}

#[test]
fn on_open_ground() {
    scrambles(&open(36, 36), 0..6, Squad::MAX_FOLLOWERS);
}

#[test]
fn through_doors() {
    for door in 1..=3 {
        scrambles(&halls(door), 10 * door as u64..10 * door as u64 + 2, Squad::MAX_FOLLOWERS);
    }
}

#[test]
fn in_lanes_and_rubble() {
    for grid in [rooms(), warehouse(), rubble(2), serpent()] {
        scrambles(&grid, 40..46, 8);
    }
}

#[test]
#[ignore = "takes minutes"]
fn many_seeds_and_the_largest_squads() {
    for grid in [open(48, 48), halls(1), halls(2), halls(3)] {
        scrambles(&grid, 100..125, Squad::MAX_FOLLOWERS);
        println!("{:.2} of the bound", scramble(&grid, &[Squad::MAX_FOLLOWERS; 16], 1));
    }
}

#[test]
#[ignore = "takes minutes"]
fn many_seeds_in_lanes() {
    for grid in [rooms(), warehouse(), rubble(2), serpent()] {
        scrambles(&grid, 100..200, 8);
    }
}

#[test]
#[ignore = "needs the corpus of third-party files; set PYRELIGHT_CORPUS"]
fn on_the_corpus_maps() {
    for name in ["arena", "den312d", "warehouse-10-20-10-2-1", "Berlin_0_256", "brc000d"] {
        scrambles(&corpus_map(name), 0..6, Squad::MAX_FOLLOWERS);
    }
}

#[test]
fn leaders_sent_to_one_cell_stand_round_it_and_take_it_when_it_is_free() {
    for grid in [open(30, 30), rooms()] {
        let (mut crowd, stop) = (Crowd::new(grid.clone(), 0, SLOW_RATE), cell(11, 11));
        let starts: HashSet<Cell> =
            random_cells(&grid, 9, &mut Pcg32::new(4, 4)).into_iter().collect();
        let mut starts = Vec::from_iter(starts);
        starts.sort();
        let ids = Vec::from_iter(
            starts.iter().map(|&start| crowd.add_squad(&squad(start, 3, &[stop])).unwrap()),
        );
        for _ in 0..3 {
            play_out(&mut crowd, SLOW_RATE, 90.0, "one stop");
            assert!(none_is_left_behind(&crowd));
            let leaders = crowd.squads().map(|id| (id, crowd.leader(id).unwrap().cell));
            let (near, _): (Vec<_>, Vec<_>) =
                leaders.partition(|&(_, at)| gap(point(at), point(stop)) < 5.0);
            assert_eq!(near.len(), crowd.squads().len());
            assert!(crowd.remove_squad(near.iter().find(|&&(_, at)| at == stop).unwrap().0));
        }
        assert_eq!(crowd.squads().len(), ids.len() - 3);
    }
}

#[test]
fn leaders_that_want_one_anothers_cells_change_places() {
    let cells = [cell(0, 0), cell(1, 0), cell(1, 1), cell(0, 1)];
    for count in 2..=4 {
        let mut crowd = Crowd::new(open(2, 2), 0, RATE);
        for index in 0..count {
            crowd.add_squad(&squad(cells[index], 0, &[cells[(index + 1) % count]])).unwrap();
        }
        run(&mut crowd, 0.5);
        assert!(
            crowd
                .actors()
                .iter()
                .map(|actor| actor.cell)
                .eq((1..=count).map(|index| cells[index % count]))
        );
    }
}
