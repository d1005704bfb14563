//! A leader moved by position, as with a stick.

use pyrelight::grid::{Cell, Grid};
use pyrelight::squad::{Crowd, SquadId};
use rand_pcg::Pcg32;

use crate::support::*;

/// A player who holds a direction for up to a second and a half, then turns, reverses or stops.
pub struct Player {
    pub position: [f64; 2],
    velocity: [f64; 2],
    ticks_left: u32,
    rng: Pcg32,
}

impl Player {
    pub fn new(start: Cell, seed: u64) -> Self {
        Self {
            position: point(start).map(f64::from),
            velocity: [0.0; 2],
            ticks_left: 0,
            rng: Pcg32::new(seed, 11),
        }
    }

    pub fn steer(&mut self, crowd: &mut Crowd, id: SquadId) {
        if self.ticks_left == 0 {
            self.ticks_left = 6 + below(&mut self.rng, 84);
            let (sin, cos) = f64::from(below(&mut self.rng, 360)).to_radians().sin_cos();
            self.velocity = match below(&mut self.rng, 8) {
                0 => [0.0; 2],
                1 => [1.5 * cos, 1.5 * sin],
                2 | 3 => self.velocity.map(|speed| -speed),
                _ => [4.0 * cos, 4.0 * sin],
            };
        }
        self.ticks_left -= 1;
        for axis in 0..2 {
            let mut next = self.position;
            next[axis] += self.velocity[axis] / RATE;
            let corners = [[-0.3, -0.3], [-0.3, 0.3], [0.3, -0.3], [0.3, 0.3]];
            let is_open = |&[x, y]: &[f64; 2]| {
                crowd
                    .grid()
                    .is_open(cell((next[0] + x).round() as i32, (next[1] + y).round() as i32))
            };
            if corners.iter().all(is_open) {
                self.position = next;
            }
        }
        crowd.steer_leader(id, self.position).unwrap();
    }
}

/// The shares of ticks in which a follower overlaps the leader, and in which two followers overlap.
fn overlap(grid: Grid, count: u32, seed: u64) -> [f64; 2] {
    const TICKS: u32 = 5400;
    let start = cell(11, 11);
    let (mut crowd, id) = crowd_of(grid, &squad(start, count, &[]));
    let (mut player, mut overlaps) = (Player::new(start, seed), [0, 0]);
    for _ in 0..TICKS {
        let before = crowd.actors().to_vec();
        player.steer(&mut crowd, id);
        crowd.tick();
        let actors = crowd.actors();
        assert!(gap(actors[0].position, player.position.map(|x| x as f32)) < 1e-4);
        assert!(gap(actors[0].position, point(actors[0].cell)) < 2.5);
        let touches =
            |a: usize| actors[a + 1..].iter().any(|b| gap(actors[a].position, b.position) < 0.5);
        overlaps[0] += u32::from(touches(0));
        overlaps[1] += u32::from((1..actors.len()).any(touches));
        for (old, new) in before.iter().zip(actors) {
            assert!(
                gap(old.position, new.position) <= 3.01 * 4.0 / RATE as f32,
                "{old:?} to {new:?}"
            );
            let [x, y] = new.position_f64.map(|x| x.round() as i32);
            assert!(crowd.grid().is_open(cell(x, y)), "drawn in a wall: {new:?}");
        }
    }
    // Left alone, the followers gather and stand still.
    run(&mut crowd, 10.0);
    assert!(
        is_gathered(&crowd, id) && crowd.actors().iter().all(|actor| !actor.moving),
        "{:#?}",
        crowd.actors()
    );
    overlaps.map(|ticks| f64::from(ticks) / f64::from(TICKS))
}

#[test]
fn followers_keep_clear_of_a_steered_leader_and_of_one_another() {
    let pillars = Grid::from_fn(30, 30, |Cell { x, y }| x % 4 != 0 || y % 4 != 0).unwrap();
    for (name, grid) in [("open", open(24, 24)), ("pillars", pillars), ("rooms", rooms())] {
        for (seed, count) in (0..).zip([3, 7, 12]) {
            let shares = overlap(grid.clone(), count, seed);
            println!("{name}, {count} followers: {:.2?} %", shares.map(|share| 100.0 * share));
            assert!(shares.iter().all(|&share| share < 0.01), "{name}, {count}: {shares:?}");
        }
    }
}

#[test]
fn followers_reverse_in_the_tick_that_the_leader_does() {
    for ticks in 100..116 {
        let (mut crowd, id) = crowd_of(open(40, 11), &squad(cell(10, 5), 7, &[]));
        let mut x = 10.0;
        for tick in 0..ticks + 60 {
            let (before, way) = (crowd.actors().to_vec(), if tick < ticks { 1.0 } else { -1.0 });
            x += way * 4.0 / RATE;
            crowd.steer_leader(id, [x, 5.0]).unwrap();
            crowd.tick();
            for (old, new) in before.iter().zip(crowd.actors()) {
                let speed = (new.position_f64[0] - old.position_f64[0]) * RATE * way;
                assert!(speed > 3.9, "tick {tick} of {ticks}: {new:?} at {speed}");
            }
        }
    }
}

#[test]
fn an_order_ends_steering_with_no_jump() {
    let (mut crowd, id) = crowd_of(rooms(), &squad(cell(11, 11), 7, &[cell(1, 1)]));
    let mut player = Player::new(cell(11, 11), 5);
    for _ in 0..333 {
        player.steer(&mut crowd, id);
        crowd.tick();
    }
    crowd.send_leader(id, cell(27, 27)).unwrap();
    let mut watch = Watch { exclusive: false, ..Watch::new(crowd) };
    watch.settle(30.0);
    assert!(is_gathered(&watch.crowd, id) && watch.crowd.leader(id).unwrap().cell == cell(27, 27));
    assert!(watch.crowd.actors().iter().all(|actor| actor.position == point(actor.cell)));
}

#[test]
fn followers_walk_after_a_leader_that_is_put_far_away() {
    let (mut crowd, id) = crowd_of(rooms(), &squad(cell(2, 2), 7, &[]));
    crowd.steer_leader(id, [27.2, 19.0]).unwrap();
    crowd.tick();
    assert_eq!(crowd.leader(id).unwrap().cell, cell(27, 19));
    assert!(followers(&crowd, id).all(|actor| actor.position[0] < 5.0));
    run(&mut crowd, 15.0);
    assert!(is_gathered(&crowd, id));
    assert!(followers(&crowd, id).all(|actor| gap(actor.position, point(actor.cell)) < 0.3));
}

#[test]
fn a_position_off_the_open_ground_is_refused() {
    let (mut crowd, id) = crowd_of(rooms(), &squad(cell(2, 2), 1, &[cell(2, 5)]));
    for (position, cause) in [
        ([7.2, 0.0], "in a wall"),
        ([-3.0, 0.0], "off the map"),
        ([f64::NAN, 0.0], "NaN"),
        ([0.0, 1e30], "on the map"),
    ] {
        let error = crowd.steer_leader(id, position).unwrap_err();
        assert!(error.field() == "position" && error.to_string().contains(cause), "{error}");
    }
    run(&mut crowd, 2.0);
    assert_eq!(crowd.leader(id).unwrap().cell, cell(2, 5));
}
