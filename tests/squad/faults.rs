//! Faults that other games' followers have had. The numbers continue those of the grid tests.

use pyrelight::squad::{Crowd, Strategy};

use crate::support::*;

#[test]
fn fault_10_a_follower_starts_once_and_stops_once() {
    for &strategy in Strategy::ALL {
        for followers in [1, 7, 8, 24] {
            for (from, to) in
                [((5, 15), (25, 15)), ((25, 15), (5, 15)), ((15, 5), (15, 25)), ((5, 5), (25, 25))]
            {
                let mut config = squad(from.into(), followers, &[to.into()]);
                config.strategy = strategy;
                let mut watch = Watch::new(crowd_of(open(31, 31), &config).0);
                watch.exclusive = strategy == Strategy::Optimal;
                watch.settle(15.0);
                assert!(
                    watch.starts.iter().all(|&starts| starts == 1),
                    "{strategy:?} to {to:?}: {:?}",
                    watch.starts
                );
                watch.assert_still();
            }
        }
    }
}

#[test]
fn fault_11_members_hold_different_cells_on_every_tick() {
    let mut config = squad(cell(2, 1), 2, &[cell(9, 1)]);
    config.follower_starts = vec![cell(0, 0), cell(0, 2)];
    let (crowd, id) = crowd_of(open(10, 3), &config);
    let mut watch = Watch::new(crowd);
    watch.settle(10.0);
    assert!(watch.crowd.leader(id).unwrap().cell == cell(9, 1) && is_gathered(&watch.crowd, id));
}

#[test]
fn fault_12_the_ninth_follower_stands_in_the_second_ring() {
    let mut watch = Watch::new(crowd_of(open(5, 5), &squad(cell(0, 0), 9, &[cell(2, 2)])).0);
    watch.settle(10.0);
    let mut rings: Vec<i32> =
        formation(&watch.crowd).iter().map(|place| place.x.abs().max(place.y.abs())).collect();
    rings.sort();
    assert_eq!(rings, [1, 1, 1, 1, 1, 1, 1, 1, 2]);
}

#[test]
fn fault_13_places_are_ranked_by_walking_distance() {
    let refusal =
        Crowd::new(map(".@/@."), 0, RATE).add_squad(&squad(cell(0, 0), 1, &[])).unwrap_err();
    assert_eq!(refusal.field(), "followers");

    // (3, 2) looks 2 away and is 6 on foot, so it is not among the twelve nearest.
    let (crowd, id) =
        crowd_of(map("...../..@../..@../..@../....."), &squad(cell(4, 2), 12, &[cell(1, 2)]));
    let mut watch = Watch::new(crowd);
    watch.settle(15.0);
    assert!(is_gathered(&watch.crowd, id));
    assert!(watch.crowd.slots(id).iter().all(|slot| slot.cell != cell(3, 2)));
}

#[test]
fn fault_14_the_leader_changes_places_with_a_follower_in_a_dead_end() {
    let (crowd, id) = crowd_of(map("..."), &squad(cell(0, 0), 1, &[cell(2, 0)]));
    assert_eq!(crowd.actors()[1].cell, cell(1, 0));
    let mut watch = Watch::new(crowd);
    watch.run(0.5);
    assert_eq!((watch.crowd.leader(id).unwrap().position, watch.steps[0]), ([2.0, 0.0], 2));
}

/// Followers of one squad exchange goals, which a unit test of the assignment shows. Those of two
/// squads cannot, so they change places.
#[test]
fn fault_15_followers_face_to_face_do_not_wait_for_ever() {
    let mut crowd = Crowd::new(map("......"), 0, RATE);
    for (leader, follower) in [(5, 2), (0, 3)] {
        let mut config = squad(cell(leader, 0), 1, &[]);
        config.follower_starts = vec![cell(follower, 0)];
        crowd.add_squad(&config).unwrap();
    }
    let mut watch = Watch::new(crowd);
    watch.settle(5.0);
    assert!(watch.crowd.actors().iter().map(|actor| actor.cell.x).eq([5, 4, 0, 1]));
}

#[test]
fn far_from_the_origin_steps_are_even() {
    let start = cell(-7_000_000, 9_500_000);
    let config = squad(start, 3, &[cell(start.x + 9, start.y)]);
    let (mut crowd, id) =
        crowd_of(open(12, 3).with_origin(cell(start.x - 1, start.y - 1)), &config);
    for tick in 1..=120 {
        crowd.tick();
        let walked = crowd.leader(id).unwrap().position_f64[0] - f64::from(start.x);
        assert!((walked - f64::from(tick) * 4.0 / RATE).abs() < 1e-6, "tick {tick}: {walked}");
    }
}
