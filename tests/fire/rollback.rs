//! Putting a clone or a save of `Fires` back is always right, and replays only the fires that differ.

use pyrelight::{Emitter, Fires, World, effect::Effect};

use crate::support::{Dice, FLAME, Gpu, Sketch, gpu, light};

fn assert_as_a_new_renderer_has_it(gpu: &mut Gpu, world: &World, what: impl std::fmt::Debug) {
    let played = gpu.list(world);
    gpu.renderer().reset();
    assert!(played == gpu.list(world), "{what:?}");
}

#[test]
fn an_undone_move_or_stop_leaves_no_trace() {
    for undo_a_stop in [false, true] {
        let (mut gpu, mut world) = (gpu(), Sketch::new(FLAME).at(2.0));
        let (id, saved) = (world.fires().ids().next().unwrap(), world.fires().clone());
        if undo_a_stop {
            world.fires_mut().stop(id).unwrap();
        }
        for (way, frames) in [(1.0, 8), (-1.0, 9)] {
            for frame in 1..=frames {
                world.seek(2.0 + f64::from(frame) / 60.0).unwrap();
                if !undo_a_stop {
                    world
                        .fires_mut()
                        .move_to(id, [way * f64::from(frame) / 9.0, 0.0, 0.0])
                        .unwrap();
                }
                if way > 0.0 {
                    gpu.list(&world);
                }
            }
            if way > 0.0 {
                *world.fires_mut() = saved.clone();
            }
        }
        gpu.list(&world);
        assert!(gpu.renderer().stats().unwrap().ticks <= 10, "only what differs is replayed");
        assert_as_a_new_renderer_has_it(&mut gpu, &world, undo_a_stop);
    }
}

#[test]
fn a_rollback_that_changes_nothing_replays_nothing() {
    let (mut gpu, mut world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let saved = world.fires().clone();
    world.seek(1.5).unwrap();
    gpu.list(&world);
    *world.fires_mut() = saved;
    world.seek(1.5).unwrap();
    assert_eq!(gpu.stats(&world).ticks, 0);
}

/// Does one random thing to `fires`.
pub fn meddle(fires: &mut Fires, dice: &mut Dice, emitter: &Emitter) {
    let ids: Vec<_> = fires.ids().collect();
    if ids.is_empty() || ids.len() < 4 && dice.below(8) == 0 {
        let mut emitter = emitter.clone();
        (emitter.prewarm, emitter.local) = (dice.below(2) == 0, dice.below(4) == 0);
        fires.spawn(emitter).unwrap();
        return;
    }
    let (id, share) = (dice.pick(&ids), dice.below(5) as f32 / 4.0);
    match dice.below(30) {
        0 => fires.stop(id),
        1 => fires.retune(id, |fire| fire.scale = 0.5 + share),
        2 => return assert!(fires.remove(id)),
        3 | 4 => fires.teleport(id, [share.into(), 1.0, 0.0]),
        5..=7 => fires.set_time_scale(id, 2.0 * share),
        8..=11 => fires.set_wind([share, 0.0, -share]),
        12..=15 => fires.set_strength(id, share),
        16 | 17 => fires.set_scale(id, 0.5 + share),
        18 => fires.set_tint(id, [share; 3]),
        19 => fires.set_intensity(id, share).and(fires.set_light(id, 1.0 - share)),
        20..=23 => fires.turn(id, [0.0, 0.0, 90.0 * share]),
        _ => fires.move_to(id, [share.into(), share.into(), 0.0]),
    }
    .unwrap();
}

/// One game is drawn as it goes, and is restored from clones and saves. Its twin is never saved, and
/// is drawn only by a renderer that has forgotten everything.
#[test]
fn any_sequence_of_calls_rollbacks_and_saves_gives_what_a_new_renderer_gives() {
    let sketch = Sketch::new(FLAME)
        .layer("rate = 400; burst = 9; inherit = 0.5; bounce = 0.5; buoyancy = -9");
    let (mut gpu, mut lit) = (gpu(), 0);
    for seed in 0..12 {
        let (mut dice, mut world, mut twin) = (Dice::new(seed), sketch.at(0.0), sketch.at(0.0));
        *twin.fires_mut() = world.fires().clone();
        let first = world.fires().get(world.fires().ids().next().unwrap()).unwrap().clone();
        let mut other = Effect::clone(&first.effect);
        other.layers[0].color = [0.1, 0.4, 1.0].into();
        let emitters = [first, Emitter::new(other, [-0.5, 0.5, 0.0])];
        let mut kept = vec![[&world, &twin].map(|it| it.fires().clone())];
        for frame in 0..60 {
            let mut time = world.time() + dice.pick(&[0.0, 0.004, 1.0 / 60.0, 0.03, 0.11]);
            match dice.below(8) {
                0 => kept.push([&world, &twin].map(|it| it.fires().clone())),
                1 => [*world.fires_mut(), *twin.fires_mut()] = kept[dice.below(kept.len())].clone(),
                _ => {}
            }
            if dice.below(6) == 0 {
                let saved = world.fires().to_bytes().unwrap();
                *world.fires_mut() = Fires::from_bytes(&saved).unwrap();
            }
            if dice.below(30) == 0 {
                time = (time - 0.2).max(0.0);
            }
            for time in [world.time().min(time), time] {
                let emitter = &emitters[dice.below(2)];
                for (world, dice) in [(&mut twin, &mut dice.clone()), (&mut world, &mut dice)] {
                    world.seek(time).unwrap();
                    meddle(world.fires_mut(), dice, emitter);
                }
            }
            gpu.simulate(&world, [128; 2]).unwrap();
            if frame % 6 == 5 {
                let played = (gpu.list(&world), gpu.linear(&world));
                gpu.renderer().reset();
                assert!(played.0 == gpu.list(&twin), "particles of {seed}, frame {frame}");
                assert!(played.1 == gpu.linear(&twin), "picture of {seed}, frame {frame}");
                lit += usize::from(light(&played.1) > 0.0);
            }
        }
    }
    assert!(lit > 90, "only {lit} of 120 pictures show a fire");
}
