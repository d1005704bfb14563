//! Actors under a game's orders, and beside its fires.

use pyrelight::{Emitter, World, effect::Effect, grid::Cell, squad::Role};

use crate::support::*;

const GROUND: &str = "map.size = [40, 40]\n";
/// It paces through the origin.
const PACER: &str = "[[monster]]\nstart = [-12, 0]\npatrol = [[12, 0], [-12, 0]]\n";

/// The nearest that the monster comes to the origin in the nine seconds from `start`.
fn nearest(world: &mut World, start: f64) -> f64 {
    let mut place = |step| first(at(world, start + f64::from(step) / 4.0), Role::Monster);
    (0..36).map(|step| distance(place(step).position_f64, [0.0; 2])).fold(f64::MAX, f64::min)
}

#[test]
fn a_monster_shuns_just_the_fires_that_burn() {
    let with = |keys: &str| world(&[GROUND, PACER, "[[emitter]]\neffect = 'campfire'", keys]);
    assert!(nearest(&mut with(""), 0.0) > 3.0);
    for keys in ["stop = 0.1", "start = 20", "strength = 0"] {
        assert!(nearest(&mut with(keys), 0.0) < 1.0, "{keys}");
    }
    assert!(nearest(&mut with("start = 20"), 24.0) > 3.0);

    let mut removed = with("");
    let before = actors(at(&mut removed, 9.0));
    let id = removed.fires().ids().next().unwrap();
    removed.fires_mut().remove(id);
    assert!(nearest(&mut removed, 18.0) < 1.0);
    assert_eq!(actors(at(&mut removed, 9.0)), before, "its past has changed");

    let mut spawned = world(&[GROUND, PACER]);
    let before = actors(at(&mut spawned, 8.0));
    spawned
        .fires_mut()
        .spawn(Emitter::new(Effect::builtin("campfire").unwrap(), [0.0; 3]))
        .unwrap();
    assert!(nearest(&mut spawned, 8.0) > 3.0);
    assert_eq!(actors(at(&mut spawned, 8.0)), before, "its past has changed");
}

#[test]
fn squads_that_cross_all_rejoin_their_leaders() {
    let squads = [[14, 0], [0, 14], [-14, 0], [0, -14]].map(|[x, y]| {
        format!("[[squad]]\nstart = [{x}, {y}]\nroute = [[{}, {}]]\nfollowers = 12\n", -x, -y)
    });
    let mut world = world(&[&squads.concat()]);
    let crowd = at(&mut world, 20.0).crowd().unwrap();
    for actor in crowd.actors() {
        let leader = crowd.leader(actor.squad.unwrap()).unwrap();
        assert!(distance(leader.position_f64, [0.0; 2]) == 14.0 && !actor.moving);
        assert!(distance(actor.position_f64, leader.position_f64) < 3.0, "{actor:?}");
    }
}

#[test]
fn far_from_the_origin_a_torch_and_the_camera_follow_evenly() {
    let walker = "[[squad]]\nstart = [9500000, 0]\nroute = [[9500030, 0]]\nspeed = 3\npause = 0\n";
    let torch = "[[emitter]]\neffect = 'torch'\ncarrier = 0\n";
    let mut world = world(&["camera.follow = 0", walker, torch]);
    let id = world.fires().ids().next().unwrap();
    let places = Vec::from_iter((180..220).map(|tick| {
        let world = at(&mut world, f64::from(tick) / 60.0);
        [world.fires().position(id).unwrap()[0], world.viewpoint().position[0]]
    }));
    for pair in places.windows(2) {
        assert!((0..2).all(|n| (pair[1][n] - pair[0][n] - 0.05).abs() < 1e-4), "{pair:?}");
    }
}

#[test]
fn steering_joining_and_leaving_are_repeated() {
    let squads =
        "[[squad]]\nstart = [-9, 9]\nfollowers = 2\n[[squad]]\nstart = [0, 0]\nfollowers = 3\n";
    let mut world = world(&[GROUND, squads]);
    let [gone, party] = [0, 1].map(|n| world.crowd().unwrap().squads().nth(n).unwrap());
    let mut played = Vec::new();
    for tick in 0..300 {
        let (before, angle) =
            (actors(at(&mut world, f64::from(tick) / 60.0)), f64::from(tick) / 80.0);
        let stick = [4.0 * angle.sin(), 4.0 * (1.0 - angle.cos())];
        match tick {
            50 => assert!(world.edit_crowd(|crowd| crowd.remove_squad(gone)).unwrap()),
            90 => assert!(world.edit_crowd(|crowd| crowd.remove_follower(5)).unwrap()),
            130 => {
                _ = world.edit_crowd(|it| it.add_follower(party, Cell::new(0, 6)).unwrap()).unwrap()
            }
            _ => {}
        }
        world.steer_leader(1, stick).unwrap();
        played.push(actors(&world));
        let crowd = at(&mut world, f64::from(tick + 1) / 60.0).crowd().unwrap();
        assert!(distance(crowd.leader(party).unwrap().position_f64, stick) < 1e-9);
        for old in before {
            let moved = crowd.actor(old.id).map(|now| distance(now.position_f64, old.position_f64));
            assert!(moved.is_none_or(|moved| moved < 0.4), "{old:?} jumps at tick {tick}");
        }
    }
    assert_eq!([49, 50, 90, 130].map(|tick| played[tick].len()), [7, 4, 3, 4]);
    let leader = first(&world, Role::Leader).position_f64;
    assert!(actors(&world).iter().all(|actor| distance(actor.position_f64, leader) < 3.0));
    for tick in [290, 10, 131, 90, 60, 200] {
        assert_eq!(actors(at(&mut world, tick as f64 / 60.0)), played[tick], "tick {tick}");
    }
    assert!(world.steer_leader(0, [0.0; 2]).unwrap_err().to_string().contains("no squad 0"));
    assert!(world.steer_leader(1, [99.0; 2]).is_err() && world.edit_crowd(|it| it.tick()).is_err());
}
