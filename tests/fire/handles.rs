//! Spawning, moving, retuning, stopping and removing fires while they burn.

use std::sync::Arc;

use pyrelight::{Emitter, FireId, World, effect::Effect};

use crate::support::{
    Dice, FLAME, Sketch, assert_near, centre_and_spread, gpu, light, light_within,
};

/// The world of `sketch` without its fire, and that fire's effect.
fn emptied(sketch: &Sketch) -> (World, Arc<Effect>) {
    let mut world = sketch.at(0.0);
    let id = world.fires().ids().next().unwrap();
    let effect = world.fires().get(id).unwrap().effect.clone();
    assert!(world.fires_mut().remove(id));
    (world, effect)
}

#[test]
fn a_fire_follows_its_handle_from_spawning_to_removal() {
    let (mut world, effect) = emptied(&Sketch::new("rate = 600; life = 0.5; size = 0.2"));
    let mut gpu = gpu();
    let mut show = |world: &mut World, time: f64| {
        world.seek(time).unwrap();
        let image = gpu.linear(world);
        (light(&image), centre_and_spread(&image).0.x, gpu.renderer().stats().unwrap())
    };
    assert_eq!(show(&mut world, 10.0).0, 0.0);

    let id = world.fires_mut().spawn(Emitter::new(effect, [-1.0, 0.0, 0.0])).unwrap();
    assert_eq!(show(&mut world, 10.25).2.alive, 150, "its time counts from its spawning");
    let (grown, x, _) = show(&mut world, 11.0);
    assert_near(x, 32.0, 0.01, "place");

    world.fires_mut().move_to(id, [1.0, 0.0, 0.0]).unwrap();
    assert_eq!(world.fires().position(id), Some([1.0, 0.0, 0.0]));
    assert_near(show(&mut world, 12.0).1, 96.0, 0.01, "moved");

    world.fires_mut().retune(id, |fire| fire.intensity = 0.5).unwrap();
    let (dimmed, _, stats) = show(&mut world, 12.0);
    assert_near(dimmed, grown / 2.0, 0.01, "dimmed");
    assert_eq!(stats.ticks, 0, "dimming replays nothing");

    world.fires_mut().retune(id, |fire| fire.scale = 2.0).unwrap();
    assert!(world.fires_mut().retune(id, |fire| fire.scale = f32::NAN).is_err());
    let (enlarged, x, _) = show(&mut world, 12.0);
    assert_near(enlarged, 4.0 * dimmed, 0.01, "enlarged");
    assert_near(x, 96.0, 0.01, "still where it was moved to");

    world.fires_mut().stop(id).unwrap();
    assert_eq!(show(&mut world, 12.25).2.alive, 150);
    world.fires_mut().remove_finished();
    assert!(world.fires().get(id).is_some());
    assert_eq!(show(&mut world, 12.6).0, 0.0);
    world.fires_mut().remove_finished();
    assert!(world.fires_mut().move_to(id, [0.0; 3]).is_err() && !world.fires_mut().remove(id));
}

#[test]
fn turning_a_fire_aims_new_births_only() {
    let mut world = Sketch::new("rate = 100; life = 2; velocity = [0, 1, 0]").at(1.0);
    let (mut gpu, id) = (gpu(), world.fires().ids().next().unwrap());
    gpu.list(&world);
    world.fires_mut().turn(id, [0.0, 0.0, -90.0]).unwrap();
    world.seek(1.5).unwrap();
    for particle in gpu.list(&world).iter().filter(|p| !(0.5..0.55).contains(&p.age)) {
        let along = particle.velocity[usize::from(particle.age > 0.5)];
        assert_near(along.into(), 1.0, 1e-4, particle);
    }
    world.fires_mut().retune(id, |fire| fire.rotation = [0.0, 0.0, 90.0]).unwrap();
    for particle in gpu.list(&world) {
        assert_near(particle.velocity[0].into(), -1.0, 1e-4, &particle);
    }
}

#[test]
fn a_carried_fire_keeps_its_aim_and_is_mirrored_with_its_carrier() {
    for way in [1.0, -1.0] {
        let walk =
            format!("squad = [{{ route = [[{}, 0]], followers = 0, pause = 0 }}]", 9.0 * way);
        let jet = Sketch::new("rate = 100; life = 0.2; velocity = [0, 1, 0]").set(&walk);
        for jet in [jet.emitter("rotation = [0, 0, -90]"), jet.layer("velocity = [1, 0, 0]")] {
            let particles = gpu().list(&jet.emitter("carrier = 0").at(1.5));
            assert_near(particles[0].velocity[0].into(), way, 1e-4, &particles[0]);
        }
    }
}

#[test]
fn other_fires_come_and_go_without_disturbing_one() {
    let (mut gpu, mut world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let effect = world.fires().get(world.fires().ids().next().unwrap()).unwrap().effect.clone();
    gpu.list(&world);
    let mut others = Vec::new();
    for frame in 1..=12 {
        others.push(world.fires_mut().spawn(Emitter::new(effect.clone(), [1.0; 3])).unwrap());
        if frame % 3 == 0 {
            world.fires_mut().remove(others.remove(0));
        }
        world.seek(1.0 + f64::from(frame) / 60.0).unwrap();
        assert!(gpu.stats(&world).ticks <= 2, "frame {frame} replayed a fire");
    }
    let mut crowded = gpu.list(&world);
    crowded.retain(|particle| particle.emitter == 0);
    assert!(crowded == gpu.list(&Sketch::new(FLAME).at(1.2)));
}

#[test]
fn of_a_thousand_fires_added_and_removed_each_shows_while_it_is_there() {
    let sketch = Sketch::new("rate = 100; life = 0.1; size = 0.3").set("camera.ortho = 25");
    let (mut world, effect) = emptied(&sketch);
    let (mut gpu, mut dice) = (gpu(), Dice::new(5));
    let mut places: [Option<FireId>; 1000] = [None; 1000];
    for frame in 0..100 {
        world.seek(f64::from(frame) / 60.0).unwrap();
        let changed = if frame == 0 {
            (0..1000).collect()
        } else {
            [0; 40].map(|_| dice.below(1000)).to_vec()
        };
        for index in changed {
            if let Some(id) = places[index].take() {
                world.fires_mut().remove(id);
            } else {
                let place = [(index % 40) as f64 - 19.5, 12.0 - (index / 40) as f64, 0.0];
                let mut emitter = Emitter::new(effect.clone(), place);
                emitter.prewarm = true;
                places[index] = Some(world.fires_mut().spawn(emitter).unwrap());
            }
        }
        let image = gpu.render_linear(&world, [320, 200]).unwrap();
        for (index, place) in (0..).zip(places) {
            let (x, y) = (index % 40 * 8, index / 40 * 8);
            let found = light_within(&image, x..x + 8, y..y + 8);
            // Ten particles, each 2.4 pixels wide.
            assert_near(found, if place.is_some() { 45.2 } else { 0.0 }, 0.15, (frame, index));
        }
    }
}
