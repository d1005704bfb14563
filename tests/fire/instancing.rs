//! Many layers that differ only in their numbers share their dispatches.

use std::sync::Arc;

use pyrelight::{Emitter, Renderer, Target, World, effect::Effect};

use crate::support::{PATHS, SIZE, Sketch, difference, gpu, light, pixel};

/// Between them, the layers read every parameter of the table.
fn effect(index: u32) -> Arc<Effect> {
    let more = 1.0 + f64::from(index) / 20.0;
    let text = format!(
        "format = 1
        [effect.kind.flame]
        rate = 3000
        life = {{ mean = 0.3, variance = 0.1 }}
        taper = 0.3
        flicker = {{ amount = 0.3, size = {more} }}
        puff = {{ amount = 0.3, rate = {more} }}
        axis = [0.2, {more}, 0]
        shape = {{ kind = 'sheets', count = 2, radius = 0.1, within = {} }}
        buoyancy = {}
        drag = 1
        turbulence = {{ strength = 0.3, size = {more}, octaves = 5 }}
        wrinkles = {{ depth = 0.02, size = {more} }}
        sheet = {{ growth = 2 }}
        size = 0.08
        color = [1, {}, 0.1]
        alpha = 0.1
        [effect.kind.sparks{index}]
        rate = 100
        life = 0.4
        shape = {{ kind = 'box', size = {{ mean = [0.2, 0.1, {more}], variance = [0.1, 0, 0] }} }}
        size = 0.08
        alpha = 0.2",
        0.15 * more,
        4.0 * more,
        0.3 * more
    );
    Effect::from_toml(&text).unwrap()
}

fn fires(indices: std::ops::Range<u32>) -> World {
    let gusty = "wind = { mean = [0.3, 0, 0], variance = [0.5, 0, 0.5] }";
    let mut world = Sketch::new("rate = 0").set(gusty).at(0.0);
    for index in indices {
        let place = [f64::from(index % 5) * 0.7 - 1.4, f64::from(index / 5 % 2) * 1.5 - 1.5, 0.0];
        let mut emitter = Emitter::new(effect(index), place);
        emitter.seed = Some(index.into());
        world.fires_mut().spawn(emitter).unwrap();
    }
    world.seek(1.0).unwrap();
    world
}

#[test]
fn fifty_effects_take_the_dispatches_of_ten() {
    let mut gpu = gpu();
    let [one, ten, fifty] = [1, 10, 50].map(|count| gpu.stats(&fires(0..count)));
    assert_eq!(fifty.dispatches, ten.dispatches);
    assert!(ten.dispatches <= one.dispatches + 2 && fifty.alive > 40 * one.alive);
}

#[test]
fn instanced_layers_are_those_drawn_one_by_one() {
    let mut gpu = gpu();
    let together = gpu.list(&fires(0..10));
    let apart = [gpu.list(&fires(0..5)), gpu.list(&fires(5..10))].concat();
    assert!(together.len() == apart.len() && apart.len() > 5000);
    for (a, b) in together.iter().zip(&apart) {
        let gap = glam::DVec3::from(a.position).distance(b.position.into());
        assert!((a.id, &a.layer) == (b.id, &b.layer) && gap < 1e-4, "{a:?} {b:?}");
    }
    for draw in PATHS {
        gpu.renderer().set_draw(draw);
        let [all, first, second] = [0..10, 0..5, 5..10].map(|some| gpu.linear(&fires(some)));
        let mut worst = 0.0_f32;
        for (x, y) in (0..SIZE[0]).flat_map(|x| (0..SIZE[1]).map(move |y| (x, y))) {
            let [all, first, second] = [&all, &first, &second].map(|it| pixel(it, x, y)[1]);
            worst = worst.max((all - first - second).abs() / (all + 0.1));
        }
        assert!(light(&all) > 100.0 && worst < 0.02, "{draw:?}: {worst}");
    }
}

#[test]
fn playing_into_and_out_of_instancing_gives_what_seeking_gives() {
    let (mut gpu, mut world) = (gpu(), fires(0..7));
    gpu.linear(&world);
    let eighth = world.fires_mut().spawn(Emitter::new(effect(7), [0.0; 3])).unwrap();
    for frame in 1..=8 {
        world.seek(1.0 + f64::from(frame) / 30.0).unwrap();
        if frame == 5 {
            assert!(world.fires_mut().remove(eighth));
        }
        let played = gpu.linear(&world);
        if frame % 4 == 0 {
            gpu.renderer().reset();
            assert_eq!(difference(&played, &gpu.linear(&world)), 0.0, "frame {frame}");
        }
    }
}

#[test]
fn a_removed_fire_does_not_count_towards_instancing() {
    let (mut gpu, mut world) = (gpu(), fires(0..7));
    // By now the sketch's own fire is finished. It would be an eighth layer like the sparks.
    world.seek(2.0).unwrap();
    world.fires_mut().remove_finished();
    let apart = gpu.stats(&world).dispatches;
    let mut brief = Emitter::new(effect(7), [0.0; 3]);
    brief.stop = Some(0.1);
    world.fires_mut().spawn(brief).unwrap();
    world.seek(3.0).unwrap();
    assert!(2 * gpu.stats(&world).dispatches < apart);
    world.fires_mut().remove_finished();
    assert_eq!(gpu.stats(&world).dispatches, apart);
}

#[test]
fn sparse_and_dense_layers_keep_to_their_own_pools() {
    let mut gpu = gpu();
    let [alike, mixed] = [[200, 200], [200, 2]].map(|rates| {
        let mut world = fires(0..0);
        for index in 0..16 {
            let text = format!(
                "format = 1
                effect.kind.flame = {{ rate = {}, life = 1, drag = 1 }}
                effect.kind.sparks = {{ rate = {}, life = 1, buoyancy = 1, drag = 2 }}",
                500 + index,
                rates[index % 2]
            );
            let emitter = Emitter::new(Effect::from_toml(&text).unwrap(), [0.0; 3]);
            world.fires_mut().spawn(emitter).unwrap();
        }
        world.seek(2.0).unwrap();
        gpu.stats(&world).dispatches
    });
    assert_eq!(mixed, alike + 3, "one more birth, step and deposit");
}

#[test]
fn precompiled_effects_are_instanced_without_compiling() {
    let (gpu, world) = (gpu(), fires(0..10));
    let color = gpu.texture(wgpu::TextureFormat::Rgba8UnormSrgb, 1);
    let (target, mut renderer) = (Target::new(&color), Renderer::new(gpu.device(), gpu.queue()));
    let dispatches = [0..1, 1..10].map(|indices| {
        for index in indices {
            renderer.precompile(&effect(index), world.fires().settings(), &target).run().unwrap();
        }
        let before = renderer.pipelines();
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        renderer.prepare(&mut encoder, world.fires(), &[world.camera(SIZE)]).unwrap();
        renderer.draw(&mut encoder, 0, &target).unwrap();
        gpu.queue().submit([encoder.finish()]);
        assert_eq!(renderer.pipelines(), before);
        renderer.stats().unwrap().dispatches
    });
    assert!(2 * dispatches[1] < dispatches[0], "{dispatches:?}");
}
