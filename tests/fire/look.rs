//! How particles become pixels.

use std::{f64::consts::PI, sync::Arc};

use pyrelight::{Draw, Image, World, compare, effect::Effect};

use crate::support::{
    PATHS, PIXELS_PER_METRE, SIZE, Sketch, assert_near, centre_and_spread, difference, gpu, light,
    open, pixel, world_at,
};

/// The light of a white particle of full alpha, by the integral of its kernel.
fn kernel_light(size: f64) -> f64 {
    3.0 * PI / 12.0 * (size * PIXELS_PER_METRE).powi(2)
}

#[test]
fn a_particle_of_any_size_has_its_kernels_light_place_and_width() {
    let mut gpu = gpu();
    for draw in PATHS {
        gpu.renderer().set_draw(draw);
        for size in [0.02, 0.1, 0.17, 0.3, 0.55, 1.2] {
            // Spread over a pixel, since where a small quad falls within one changes its light.
            let layer = "burst = 64; alpha = 0.015625; position = { mean = [0.5, 0.25, 0], variance = 0.016 }";
            let image = gpu.linear(&Sketch::new(layer).layer(&format!("size = {size}")).at(0.5));
            assert_near(light(&image), kernel_light(size), 0.03, (draw, size));
            let (centre, spread) = centre_and_spread(&image);
            assert!(centre.distance([80.0, 56.0].into()) < 0.1, "{draw:?} {size}: {centre}");
            // The splat's planes lie an octave apart, and it favours the nearer one.
            if size > 0.1 {
                assert_near(spread.x, size * PIXELS_PER_METRE / 32_f64.sqrt(), 0.3, (draw, size));
            }
        }
    }
}

#[test]
fn splat_matches_quads_on_the_plume() {
    let (mut gpu, world) = (gpu(), world_at(&open("plume", &[]), 2.0));
    let [splat, quads] = PATHS.map(|draw| {
        gpu.renderer().set_draw(draw);
        let total = light(&gpu.render_linear(&world, [1280, 720]).unwrap());
        (gpu.render(&world, [1280, 720]).unwrap(), total)
    });
    let error = compare(&quads.0, &splat.0).unwrap().lit_mean;
    println!("FLIP {error:.4}, light {:.4}", splat.1 / quads.1);
    assert_near(splat.1, quads.1, 0.03, "total light");
    assert!(error > 0.0 && error <= 0.05, "FLIP is {error}");
}

#[test]
fn a_streak_is_longer_and_keeps_its_light() {
    let sketch = Sketch::new("burst = 1; position = [-2, 0, 0]; velocity = [5, 0, 0]; size = 0.2");
    let mut gpu = gpu();
    for draw in PATHS {
        gpu.renderer().set_draw(draw);
        let image = gpu.linear(&sketch.layer("streak = 0.2").at(0.5));
        assert_near(light(&image), kernel_light(0.2), 0.03, draw);
        // Its light lies evenly along the last metre.
        let (centre, spread) = centre_and_spread(&image);
        assert!(centre.distance([64.0, 64.0].into()) < 0.5, "{draw:?}: {centre}");
        assert_near(spread.x, PIXELS_PER_METRE / 12_f64.sqrt(), 0.05, draw);
        assert!(spread.y < 1.5, "{draw:?}: {spread}");
    }
}

#[test]
fn smoke_darkens_by_its_optical_depth_and_tends_to_its_colour() {
    // A slab of even depth: 4,000 kernels of 0.5 m over 3 m by 3 m.
    let slab =
        "burst = 4000; shape = { kind = 'box', size = [3, 3, 0] }; size = 0.5; blend = smoke";
    let depth_per_alpha = 4000.0 * PI / 12.0 * 0.25 / 9.0;
    let mut gpu = gpu();
    for draw in PATHS {
        gpu.renderer().set_draw(draw);
        for depth in [0.3, 1.0, 8.0_f64] {
            let look = format!("alpha = {}; color = [0.2, 0.1, 0]", depth / depth_per_alpha);
            let world = Sketch::new(slab).layer(&look).set("background = 1").at(0.5);
            let [red, _, _, hidden] = pixel(&gpu.linear(&world), 64, 64).map(f64::from);
            assert_near(hidden, 1.0 - (-depth).exp(), 0.08, (draw, depth));
            assert_near(red, 0.2 * hidden, 0.03, (draw, depth));
            let shown = gpu.render(&world, SIZE).unwrap();
            assert!(pixel(&shown, 64, 64)[2] < 225 && pixel(&shown, 0, 0) == [255; 4]);
        }
    }
}

#[test]
fn smoke_glows_near_the_flame_and_dims_it() {
    let smoke = "effect.test.smoke = { burst = 1, life = 9, blend = 'smoke', color = 0, size = 1, position = [0, 0, 1] }";
    let sketch = Sketch::new("burst = 1; life = 9; size = 0.5; color = [5, 2, 0]").set(smoke);
    let mut gpu = gpu();
    let clear = light(&gpu.linear(&sketch.set("effect.test.smoke.enabled = false").at(1.0)));
    assert!(light(&gpu.linear(&sketch.at(1.0))) < 0.8 * clear);
    let [near, far] = [1, 2].map(|metres| {
        let place = format!("effect.test.smoke.position = [{metres}, 0, 0]");
        gpu.list(&sketch.set(&place).set("effect.test.smoke.glow = 1").at(1.0))[1].color
    });
    assert!(near[0] > 2.5 * far[0] && far[0] > 0.0, "{near:?} {far:?}");
    assert_near((near[1] / near[0]).into(), 0.4, 0.01, "the flame's hue");
}

fn textured(sketch: &Sketch, image: Image) -> World {
    let mut world = sketch.at(0.5);
    let id = world.fires().ids().next().unwrap();
    let mut effect = Effect::clone(&world.fires().get(id).unwrap().effect);
    effect.layers[0].texture = Some(Arc::new(image));
    world.fires_mut().retune(id, |emitter| emitter.effect = Arc::new(effect)).unwrap();
    world
}

#[test]
fn a_texture_is_upright_linear_and_turns_clockwise() {
    let quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 188, 255], [255, 255, 255, 0]];
    let texels = (0..256).map(|index| quarters[index / 128 * 2 + index % 16 / 8]);
    let image = Image::new(16, 16, texels.collect()).unwrap();
    let [red, green, blue, none] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 0.5], [0.0; 3]];
    for (degrees, expected) in [(0, [red, green, blue, none]), (90, [blue, red, none, green])] {
        let sketch = Sketch::new(&format!("burst = 1; size = 2; rotation = {degrees}"));
        let shown = gpu().linear(&textured(&sketch, image.clone()));
        for ((x, y), expected) in [(48, 48), (80, 48), (48, 80), (80, 80)].into_iter().zip(expected)
        {
            let found = glam::Vec3::from_slice(&pixel(&shown, x, y));
            assert!(found.abs_diff_eq(expected.into(), 0.01), "{degrees}°, {x} {y}: {found}");
        }
    }
}

#[test]
fn alpha_layers_are_drawn_back_to_front_at_any_count() {
    let mut gpu = gpu();
    for (count, side) in [(3, 10), (512, -10), (777, 10), (1300, -10), (5001, 10)] {
        let layer = "position = { variance = [0, 0, 3] }; size = 1; alpha = 0.3; blend = alpha;
            color = { mean = 0.5, variance = 0.5 }";
        let sketch = Sketch::new(layer).layer(&format!("burst = {count}")).sampling("random");
        let world = sketch.set(&format!("camera.position.2 = {side}")).at(0.5);
        let mut particles = gpu.list(&world);
        let nearness = |particle: &pyrelight::Particle| particle.position[2] * f64::from(side);
        particles.sort_by(|a, b| nearness(a).total_cmp(&nearness(b)));
        let expected = particles
            .iter()
            .fold(glam::Vec3::ZERO, |behind, particle| behind.lerp(particle.color.into(), 0.3));
        let found = glam::Vec3::from_slice(&pixel(&gpu.linear(&world), 64, 64));
        assert!(found.abs_diff_eq(expected, 0.01), "{count}: {found} for {expected}");
    }
}

#[test]
fn overlapping_blended_particles_do_not_flicker() {
    let layer =
        "rate = 1000; size = 1; alpha = 0.5; blend = alpha; color = { mean = 0.5, variance = 0.5 }";
    let mut gpu = gpu();
    // In the second, all lie at one depth.
    for depth in [0.5, 0.0] {
        let velocity = format!("velocity = {{ variance = [0.5, 0.5, {depth}] }}");
        let mut world = Sketch::new(layer).layer(&velocity).at(1.5);
        let first = gpu.linear(&world);
        assert!((0..20).all(|_| gpu.linear(&world) == first));
        world.seek(1.500_001).unwrap();
        let change = difference(&first, &gpu.linear(&world));
        assert!(change < 0.005, "with depths of ±{depth}: {change}");
    }
}

#[test]
fn a_dense_point_does_not_overflow() {
    let mut gpu = gpu();
    gpu.renderer().set_draw(Draw::Splat);
    for alpha in [1e-5, 0.01, 100.0] {
        let sketch = Sketch::new(&format!("burst = 300_000; size = 0.02; alpha = {alpha}"));
        let image = gpu.linear(&sketch.at(0.1));
        // Four pixels share it, and a half float holds little more than 60,000.
        let expected = (300_000.0 * alpha * kernel_light(0.02)).min(12.0 * 60_000.0);
        assert_near(light(&image), expected, 0.02, alpha);
    }
}

#[test]
fn bloom_adds_its_share_of_the_light_widely() {
    let sketch = Sketch::new("burst = 1; size = 0.3; alpha = 10");
    let [plain, bloomed] = [0.0, 0.5].map(|share| {
        gpu().linear(&sketch.set(&format!("post.bloom = {share}; post.exposure = 2")).at(0.5))
    });
    assert_near(light(&plain), 20.0 * kernel_light(0.3), 0.02, "exposure");
    assert_near(light(&bloomed), 1.5 * light(&plain), 0.1, "bloom");
    assert!(pixel(&plain, 84, 64)[0] == 0.0 && pixel(&bloomed, 84, 64)[0] > 0.0);
}
