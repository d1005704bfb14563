//! Followers that join and leave, and squads that are removed.

use pyrelight::squad::{Crowd, Monster, Role, Squad, Strategy};
use rand_pcg::Pcg32;

use crate::crowds::busy;
use crate::support::*;

/// Adds, moves or removes someone at random.
pub fn reshuffle(crowd: &mut Crowd, rng: &mut Pcg32) {
    let squads = Vec::from_iter(crowd.squads());
    let id = squads[below(rng, squads.len() as u32) as usize];
    let actor = crowd.actors()[below(rng, crowd.actors().len() as u32) as usize];
    let mut cells = random_cells(crowd.grid(), 12, rng);
    cells.retain(|&cell| {
        crowd.actors().iter().all(|actor| gap(point(actor.cell), point(cell)) > 1.5)
    });
    let is_follower = actor.role == Role::Follower;
    match (below(rng, 8), &cells[..]) {
        (0 | 1, _) => assert_eq!(crowd.remove_follower(actor.id), is_follower),
        (2 | 3, _) => assert_eq!(crowd.transfer_follower(actor.id, id).is_ok(), is_follower),
        (4, _) if squads.len() > 1 => assert!(crowd.remove_squad(id)),
        (5, &[start, stop, ..]) if squads.len() < 5 => {
            drop(crowd.add_squad(&squad(start, 4, &[stop])))
        }
        (6, &[stop, ..]) => drop(crowd.send_leader(id, stop)),
        _ => drop(crowd.add_follower(id, actor.cell)),
    }
}

#[test]
fn no_one_jumps_or_changes_id_as_others_come_and_go() {
    for (seed, grid) in (0..).zip([open(20, 20), rooms(), open(14, 14), rooms()]) {
        let (mut crowd, mut rng) = (busy(&grid, seed, 6, 2, false), Pcg32::new(seed, 21));
        for _ in 0..150 {
            let before = crowd.clone();
            reshuffle(&mut crowd, &mut rng);
            for actor in crowd.actors() {
                if let Some(old) = before.actor(actor.id) {
                    assert_eq!((old.role, old.position), (actor.role, actor.position));
                }
            }
            let mut watch = Watch::new(crowd);
            watch.exclusive = false;
            watch.run(f64::from(below(&mut rng, 30)) / RATE);
            crowd = watch.crowd;
        }
        run(&mut crowd, 40.0);
        for id in crowd.squads() {
            let leader = crowd.leader(id).unwrap().position;
            assert!(followers(&crowd, id).all(|actor| gap(actor.position, leader) < 6.0));
        }
    }
}

#[test]
fn a_recruit_walks_to_its_leader_and_the_rest_close_up_when_one_leaves() {
    for &strategy in Strategy::ALL {
        let mut config = squad(cell(3, 3), 4, &[]);
        config.strategy = strategy;
        let (mut crowd, id) = crowd_of(rooms(), &config);
        let recruit = crowd.add_follower(id, cell(27, 27)).unwrap();
        assert_eq!(
            crowd.actor(recruit).map(|actor| (actor.cell, actor.squad)),
            Some((cell(27, 27), Some(id)))
        );
        run(&mut crowd, 12.0);
        assert!(gap(crowd.actor(recruit).unwrap().position, [3.0, 3.0]) < 1.7, "{strategy:?}");

        assert!(crowd.remove_follower(2) && !crowd.remove_follower(2) && !crowd.remove_follower(0));
        run(&mut crowd, 3.0);
        assert!(crowd.actors().iter().map(|actor| actor.id).eq([0, 1, 3, 4, 5]));
        assert!(strategy != Strategy::Optimal || is_gathered(&crowd, id));
    }
}

#[test]
fn a_removed_squad_leaves_the_others_their_ids() {
    let mut crowd = Crowd::new(open(30, 1), 0, RATE);
    let [first, second] = [10, 25].map(|x| crowd.add_squad(&squad(cell(x, 0), 2, &[])).unwrap());
    crowd.transfer_follower(1, second).unwrap();
    assert!(crowd.remove_squad(first) && !crowd.remove_squad(first));
    assert!(crowd.squads().eq([second]) && crowd.leader(first).is_none());
    assert!(crowd.actors().iter().map(|actor| actor.id).eq([1, 3, 4, 5]));
    run(&mut crowd, 8.0);
    assert!(is_gathered(&crowd, second));

    assert_eq!(crowd.add_monster(&Monster::new(cell(0, 0))), Ok(6));
    let third = crowd.add_squad(&squad(cell(10, 0), 1, &[])).unwrap();
    assert!(third != first && crowd.leader(third).unwrap().id == 0);
    assert_eq!(crowd.send_leader(first, cell(1, 0)).unwrap_err().field(), "squad");
}

#[test]
fn bad_recruits_are_refused() {
    let (mut crowd, full) = crowd_of(rooms(), &squad(cell(3, 3), Squad::MAX_FOLLOWERS, &[]));
    let other = crowd.add_squad(&squad(cell(27, 27), 1, &[])).unwrap();
    let before = crowd.actors().to_vec();
    assert_eq!(crowd.add_follower(full, cell(20, 20)).unwrap_err().field(), "squad");
    assert_eq!(crowd.add_follower(other, cell(7, 0)).unwrap_err().field(), "start");
    assert_eq!(crowd.transfer_follower(66, full).unwrap_err().field(), "squad");
    assert_eq!(crowd.transfer_follower(0, other).unwrap_err().field(), "actor");
    assert_eq!(crowd.actors(), before);
}
