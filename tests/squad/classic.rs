//! The four classic strategies.

use std::collections::HashSet;

use pyrelight::grid::{Cell, Grid};
use pyrelight::squad::{Crowd, Strategy};
use rand_pcg::Pcg32;

use crate::support::*;

/// A squad that has walked `route` from (20, 20) and come to rest.
fn after(strategy: Strategy, seed: u64, followers: u32, route: &[Cell]) -> Watch {
    let mut config = squad(cell(20, 20), followers, route);
    (config.strategy, config.pause) = (strategy, 0.9);
    let mut crowd = Crowd::new(open(41, 41), seed, RATE);
    crowd.add_squad(&config).unwrap();
    let mut watch = Watch { exclusive: false, ..Watch::new(crowd) };
    watch.settle(60.0);
    watch
}

#[test]
fn leader_piles_everyone_on_one_cell() {
    assert_eq!(formation(&after(Strategy::Leader, 0, 7, &[cell(35, 24)]).crowd), [cell(0, 0); 7]);
}

#[test]
fn lag_stops_short_of_the_leader_and_never_past() {
    let crowd = after(Strategy::Lag, 0, 64, &[cell(38, 20)]).crowd;
    let gaps: Vec<f32> =
        crowd.actors()[1..].iter().map(|actor| gap(actor.position, [38.0, 20.0])).collect();
    assert!(gaps.iter().all(|gap| (0.799..1.602).contains(gap)), "{gaps:?}");
    assert!(gaps.iter().any(|&gap| gap < 0.9) && gaps.iter().any(|&gap| gap > 1.5));
    assert!(crowd.actors()[1..].iter().all(|actor| actor.position[0] < 38.0));
}

#[test]
fn least_used_spreads_evenly_with_ties_from_the_seed() {
    let route = [cell(30, 20), cell(30, 30)];
    let shape = |seed| formation(&after(Strategy::LeastUsed, seed, 8, &route).crowd);
    assert_eq!(shape(1).into_iter().collect::<HashSet<_>>().len(), 8);
    assert_eq!(shape(1), shape(1));
    assert_ne!(shape(1), shape(2));

    // Claims from the first stop are gone by the second.
    let crowd = after(Strategy::LeastUsed, 1, 24, &route).crowd;
    let slots = crowd.slots(crowd.squads().next().unwrap());
    assert!(slots.iter().map(|slot| slot.weight).eq([3; 8]));
    assert!(
        slots.iter().all(|slot| slot
            .actors
            .iter()
            .all(|&id| crowd.actors()[id as usize].cell == slot.cell))
    );
}

#[test]
fn preferred_keeps_the_formation_after_a_straight_walk() {
    for followers in [5, 7, 8] {
        let before = formation(&after(Strategy::Preferred, 0, followers, &[]).crowd);
        for (x, y) in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)] {
            for length in [5, 8, 18] {
                let walked = after(
                    Strategy::Preferred,
                    0,
                    followers,
                    &[cell(20 + x * length, 20 + y * length)],
                );
                assert_eq!(formation(&walked.crowd), before, "{length} cells towards ({x}, {y})");
            }
        }
    }
}

#[test]
fn preferred_steps_aside_for_a_small_move() {
    let mut config = squad(cell(5, 5), 3, &[]);
    (config.strategy, config.follower_starts) =
        (Strategy::Preferred, vec![cell(6, 5), cell(5, 4), cell(6, 6)]);
    let (crowd, id) = crowd_of(open(11, 11), &config);
    let mut watch = Watch { exclusive: false, ..Watch::new(crowd) };
    watch.settle(2.0);
    watch.crowd.send_leader(id, cell(6, 5)).unwrap();
    watch.settle(5.0);
    // Only the one in the way moves. The others find themselves in slots already.
    assert_eq!(watch.steps, [1, 1, 0, 0]);
    assert_eq!(formation(&watch.crowd), [cell(1, 0), cell(-1, -1), cell(0, 1)]);
}

#[test]
fn blocked_slots_are_not_offered() {
    let mut config = squad(cell(0, 0), 4, &[cell(9, 0)]);
    config.strategy = Strategy::Preferred;
    let (mut crowd, id) = crowd_of(open(12, 1), &config);
    run(&mut crowd, 6.0);
    assert!(crowd.slots(id).iter().map(|slot| (slot.cell.x, slot.weight)).eq([(10, 2), (8, 2)]));

    config.follow_range = 99.0;
    let (mut crowd, id) = crowd_of(open(12, 1), &config);
    run(&mut crowd, 2.3);
    assert!(crowd.set_open(cell(8, 0), false) && crowd.set_open(cell(10, 0), false));
    run(&mut crowd, 3.0);
    assert_eq!(crowd.slots(id), []);
}

#[test]
fn all_walk_legally_and_come_to_rest() {
    for &strategy in Strategy::ALL {
        let grid = rubble(7);
        let stops = random_cells(&grid, 12, &mut Pcg32::new(7, 7));
        let mut config = squad(stops[0], 7, &[]);
        config.strategy = strategy;
        let (crowd, id) = crowd_of(grid, &config);
        let mut watch = Watch { exclusive: false, ..Watch::new(crowd) };
        for &stop in &stops[1..] {
            watch.crowd.send_leader(id, stop).unwrap();
            watch.settle(40.0);
            assert!(
                watch.crowd.actors().iter().all(|actor| gap(point(actor.cell), point(stop)) <= 4.0),
                "{strategy:?}"
            );
        }
    }
}

#[test]
fn a_pile_comes_apart_on_a_switch_to_optimal() {
    let cases: [(Grid, Cell); 2] = [(open(30, 9), cell(20, 4)), (open(60, 1), cell(40, 0))];
    for (grid, goal) in cases {
        for &strategy in Strategy::ALL {
            let (crowd, id) = crowd_of(grid.clone(), &squad(cell(0, 0), 24, &[goal]));
            let mut watch = Watch { exclusive: false, ..Watch::new(crowd) };
            watch.run(1.1);
            watch.crowd.set_strategy(id, strategy);
            watch.settle(30.0);
            watch.crowd.set_strategy(id, Strategy::Optimal);
            watch.settle(30.0);
            assert!(is_gathered(&watch.crowd, id), "after {strategy:?}");
            watch.exclusive = true;
            watch.crowd.send_leader(id, cell(3, 0)).unwrap();
            watch.settle(30.0);
        }
    }
}
