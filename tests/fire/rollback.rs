//! Putting a clone of `Fires` back is always right, and replays only the fires that differ.

use pyrelight::{Fires, World};

use crate::support::{Dice, FLAME, Gpu, Sketch, gpu};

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
pub fn meddle(fires: &mut Fires, dice: &mut Dice, emitter: &pyrelight::Emitter) {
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
        2 => Ok(assert!(fires.remove(id))),
        3 | 4 => fires.teleport(id, [share.into(), 1.0, 0.0]),
        5..=7 => fires.set_time_scale(id, 2.0 * share),
        8..=11 => fires.set_wind([share, 0.0, -share]),
        12..=15 => fires.set_strength(id, share),
        16 | 17 => fires.set_scale(id, 0.5 + share),
        18 | 19 => fires.set_tint(id, [share; 3]),
        20..=23 => fires.turn(id, [0.0, 0.0, 90.0 * share]),
        _ => fires.move_to(id, [share.into(), share.into(), 0.0]),
    }
    .unwrap();
}

#[test]
fn any_sequence_of_calls_and_rollbacks_gives_what_a_new_renderer_gives() {
    let sketch = Sketch::new(FLAME)
        .layer("rate = 400; burst = 9; inherit = 0.5; bounce = 0.5; buoyancy = -9");
    let mut gpu = gpu();
    for seed in 0..12 {
        let (mut dice, mut world) = (Dice::new(seed), sketch.at(0.0));
        let emitter = world.fires().get(world.fires().ids().next().unwrap()).unwrap().clone();
        let mut clones = vec![world.fires().clone()];
        for frame in 0..60 {
            let mut time = world.time() + dice.pick(&[0.0, 0.004, 1.0 / 60.0, 0.03, 0.11]);
            match dice.below(8) {
                0 => clones.push(world.fires().clone()),
                1 => *world.fires_mut() = clones[dice.below(clones.len())].clone(),
                _ => {}
            }
            if dice.below(30) == 0 {
                time = (time - 0.2).max(0.0);
            }
            for time in [world.time().min(time), time] {
                world.seek(time).unwrap();
                meddle(world.fires_mut(), &mut dice, &emitter);
            }
            gpu.simulate(&world, [128; 2]).unwrap();
            if frame % 6 == 5 {
                assert_as_a_new_renderer_has_it(&mut gpu, &world, (seed, frame));
            }
        }
    }
}
