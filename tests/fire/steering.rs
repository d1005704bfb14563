//! Fires that a host moves and turns, at frames that do not fall on ticks.

use pyrelight::{FireId, World};

use crate::support::{Dice, FLAME, Sketch, assert_near, gpu};

fn with_handle(sketch: &Sketch) -> (World, FireId) {
    let world = sketch.at(0.0);
    let id = world.fires().ids().next().unwrap();
    (world, id)
}

#[test]
fn a_steered_fire_is_what_a_replay_gives_at_any_frame_rate() {
    let ballistic = "rate = 500; life = 0.4; velocity = [0, 1, 0]; burst = 9; delay = 0.25";
    let (mut gpu, mut dice) = (gpu(), Dice::new(3));
    for layer in [FLAME, ballistic] {
        for steps in [&[1.0 / 144.0][..], &[1.0 / 45.0], &[0.0, 0.004, 0.017, 0.03, 0.3]] {
            let (mut world, id) = with_handle(&Sketch::new(layer).layer("inherit = 1"));
            let mut time = 0.004;
            for _ in 0..40 {
                time += dice.pick(steps);
                world.seek(time).unwrap();
                let jolt = dice.below(10) as f64 / 100.0;
                if dice.below(5) > 0 {
                    world.fires_mut().move_to(id, [(5.0 * time).sin(), jolt, 0.0]).unwrap();
                }
                if dice.below(3) > 0 {
                    world.fires_mut().turn(id, [0.0, 0.0, 200.0 * (time + jolt) as f32]).unwrap();
                }
                gpu.draw(&world, [16; 2]).unwrap();
            }
            let played = gpu.list(&world);
            gpu.renderer().reset();
            assert!(!played.is_empty() && played == gpu.list(&world), "{layer} at {steps:?}");
        }
    }
}

#[test]
fn steering_replays_only_the_last_few_ticks() {
    let (mut gpu, (mut world, id)) = (gpu(), with_handle(&Sketch::new(FLAME)));
    for frame in 0..60 {
        let time = f64::from(frame) / 60.0 + 0.004;
        world.seek(time).unwrap();
        world.fires_mut().move_to(id, [time, 0.0, 0.0]).unwrap();
        assert!(gpu.stats(&world).ticks <= 3, "frame {frame}");
    }
    assert_eq!(gpu.stats(&world).ticks, 0);
}

#[test]
fn a_fire_that_is_turned_keeps_moving() {
    let (mut world, id) = with_handle(&Sketch::new(FLAME).emitter("velocity = [5, 0, 0]"));
    world.seek(1.0).unwrap();
    world.fires_mut().turn(id, [0.0, 90.0, 0.0]).unwrap();
    world.seek(2.0).unwrap();
    assert_eq!(world.fires().position(id), Some([10.0, 0.0, 0.0]));
}

#[test]
fn a_turn_takes_the_short_way_round() {
    let jet = Sketch::new("rate = 1000; velocity = [1, 0, 0]").emitter("rotation = [0, 179, 0]");
    let (mut world, id) = with_handle(&jet);
    for (time, yaw) in [(0.1, 179.0), (0.2, -179.0)] {
        world.seek(time).unwrap();
        world.fires_mut().turn(id, [0.0, yaw, 0.0]).unwrap();
    }
    let particles = gpu().list(&world);
    assert!(particles.len() > 100);
    for particle in particles {
        assert_near(particle.velocity[0].into(), -1.0, 1e-3, &particle);
    }
}
