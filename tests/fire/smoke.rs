//! Smoke hides what is behind it and no more, and has a lit side.

use pyrelight::{Draw, Image, compare};

use crate::support::{
    PATHS, SIZE, Sketch, assert_near, difference, gpu, light, light_within, open, pixel, world_at,
};

const GLOW: &str = "burst = 2000; rate = 0; life = 9; shape = { kind = 'sphere', radius = 0.25 }; size = 0.15; alpha = 0.02";
const BALL: &str = "{ burst = 6000, life = 9, shape = { kind = 'sphere', radius = 0.9 }, size = 0.3, alpha = 0.6, blend = 'smoke', color = 0 }";
const SUN: &str = "lighting = { ambient = 0.1, sun = { direction = [-1, 0, 0.3], color = 2 } }";

fn drawn(sketch: &Sketch, draw: Draw) -> Image<f32> {
    let mut gpu = gpu();
    gpu.renderer().set_draw(draw);
    gpu.linear(&sketch.at(1.0))
}

fn grey_ball() -> Sketch {
    Sketch::new("enabled = false")
        .set(&format!("effect.test.ball = {BALL}; effect.test.ball.color = 0.5; {SUN}"))
}

#[test]
fn thick_smoke_hides_a_flame_behind_it_and_not_one_in_front() {
    let flame = Sketch::new(GLOW);
    for draw in PATHS {
        let alone = light(&drawn(&flame, draw));
        let within =
            |z: f32| format!("effect.test.ball = {BALL}; effect.test.ball.position = [0, 0, {z}]");
        let between = |z: f32| {
            format!(
                "effect.other = {{ ball = {BALL} }}; emitter = [{{ effect = 'test' }}, {{ effect = 'other', position = [0, 0, {z}] }}]"
            )
        };
        for (behind, in_front) in [
            (within(-1.6), within(1.6)),
            (between(-1.6), between(1.6)),
            (between(-20.0), between(8.0)),
        ] {
            let [kept, hidden] =
                [behind, in_front].map(|keys| light(&drawn(&flame.set(&keys), draw)) / alone);
            assert!(kept >= 0.95 && hidden <= 0.1, "{draw:?}: {kept}, {hidden}");
        }
    }
}

#[test]
fn a_ball_of_smoke_is_brighter_on_the_suns_side_on_both_paths() {
    let [splat, quads] = PATHS.map(|draw| drawn(&grey_ball(), draw));
    for image in [&splat, &quads] {
        let [left, right] = [0..64, 64..128].map(|columns| light_within(image, columns, 0..128));
        assert!(left >= 2.0 * right, "{left} against {right}");
    }
    assert!(difference(&quads, &splat) < 0.1);
}

#[test]
fn thin_smoke_looks_the_same_when_thick_smoke_comes_into_view() {
    let thin = grey_ball().layer(&format!("enabled = true; {GLOW}"));
    let thin = thin.set("effect.test.ball.alpha = 0.002; effect.test.ball.color = 20");
    let beside = thin.set(&format!(
        "effect.test.thick = {BALL}; effect.test.thick.shape.radius = 0.1; effect.test.thick.position = [1.7, -1.7, 0]"
    ));
    for draw in PATHS {
        let [alone, together] = [&thin, &beside].map(|sketch| drawn(sketch, draw));
        // The flame behind the smoke, and then the smoke alone.
        for rows in [56..72, 38..48] {
            let [alone, together] =
                [&alone, &together].map(|image| light_within(image, 48..80, rows.clone()));
            assert!(alone > 1.0);
            assert_near(alone, together, 0.05, (draw, rows));
        }
        let [alone, together] = [&alone, &together].map(|image| pixel(image, 64, 64)[3].into());
        assert_near(alone, together, 0.05, "opacity");
    }
}

#[test]
fn culling_leaves_out_the_smoke_that_is_hidden() {
    // LOD takes the births that culling would, so every kind has the same particles to choose from.
    let ball = grey_ball()
        .set("effect.test.ball.burst = 80000; effect.test.ball.size = 0.12")
        .set("effect.test.ball.alpha = 0.3; detail.lod = { near = 0.1, far = 0.2, floor = 0.5 }");
    for draw in PATHS {
        let whole = drawn(&ball, draw);
        let [(plain, _), (visual, share), (both, fewer)] = ["none", "visual", "both"].map(|kind| {
            let culled = ball.set(&format!("detail.cull = 0.5; detail.importance = '{kind}'"));
            let stats = gpu().stats(&culled.at(1.0));
            (difference(&whole, &drawn(&culled, draw)), stats.drawn as f64 / stats.alive as f64)
        });
        assert!(share < 0.6 && fewer < share, "{draw:?}: {share} and {fewer} are drawn");
        assert!(visual < plain && both < 0.1, "{draw:?}: {plain}, {visual}, {both}");
    }
}

#[test]
fn culling_spares_births_of_opaque_layers_and_most_of_the_most_crowded() {
    let layer = |name: &str, keys: &str| {
        let keys = keys.split(", ").map(|key| format!("; effect.test.{name}.{key}"));
        format!("effect.test.{name} = {BALL}") + &keys.collect::<String>()
    };
    let balls = grey_ball()
        .set("effect.test.ball.burst = 20000; effect.test.ball.size = 0.12")
        .set(&layer("crowded", "burst = 40000, size = 0.05, shape.radius = 0.2"))
        .set(&layer("thin", "burst = 20000, size = 0.12, alpha = 0.001"));
    let born = |detail: &str| {
        let particles = gpu().particles(&balls.set(detail).at(1.0), SIZE).unwrap();
        let mut counts = std::collections::BTreeMap::new();
        particles.into_iter().for_each(|particle| *counts.entry(particle.layer).or_insert(0) += 1);
        counts.into_values().collect::<Vec<_>>()
    };
    assert_eq!(born("detail.cull = 0"), [20_000, 40_000, 20_000]);
    assert_eq!(born("detail.cull = 0.5"), [10_000, 5000, 20_000]);
    assert_eq!(born("detail.cull = 0.25"), [20_000, 20_000, 20_000]);
    assert_eq!(born("detail.cull = 0.5; detail.importance = 'none'"), [20_000, 40_000, 20_000]);

    let [whole, culled] =
        [0.0, 0.5].map(|cull| drawn(&balls.set(&format!("detail.cull = {cull}")), Draw::Auto));
    assert_near(light(&culled), light(&whole), 0.05, "light");
}

#[test]
fn an_orbiting_camera_sees_no_popping() {
    let overhead = grey_ball().set("lighting.sun.direction = [0, 1, 0]; camera = { position = [0, 0, 5], target = [0, 0, 0], orbit = 30 }");
    let frames: Vec<_> =
        (0..24).map(|frame| gpu().linear(&overhead.at(f64::from(frame) * 0.13))).collect();
    for pair in frames.windows(2) {
        assert_near(light(&pair[1]), light(&pair[0]), 0.03, "from frame to frame");
    }
}

#[test]
fn a_distant_fire_does_not_coarsen_a_near_ones_shading() {
    // Its cells are as fine as can be, so any change in them is for the worse.
    let near = grey_ball().set(
        "camera = { position = [0, 0, 5], target = [0, 0, 0] }; effect.test.ball.size = 0.12; effect.test.ball.burst = 40000",
    );
    let both =
        near.set("emitter = [{ effect = 'test' }, { effect = 'test', position = [60, 60, -300] }]");
    let changed = difference(&drawn(&near, Draw::Splat), &drawn(&both, Draw::Splat));
    assert!(changed > 0.0 && changed < 0.06, "{changed}");
}

#[test]
fn smoke_out_of_view_shadows_the_ground_away_from_the_sun() {
    let keys = "map.size = [30, 30]; emitter.0.position = [-5, 8, 0]; lighting.sun.direction = [-1, 1, 0]; \
        camera = { position = [3, 9, 0.01], target = [3, 0, 0], ortho = 1 }";
    let shaded = grey_ball().set(keys);
    let clear = shaded.set("effect.test.ball.enabled = false");
    assert!(light(&drawn(&shaded, Draw::Auto)) < 0.5 * light(&drawn(&clear, Draw::Auto)));
}

#[test]
fn added_light_never_darkens_and_a_map_changes_no_sky() {
    for background in ["background = 1", "background = 0.3"] {
        let keys = [background, "effect.campfire.smoke.enabled = false", "post.dither = false"];
        let image = gpu().render(&world_at(&open("campfire", &keys), 3.0), SIZE).unwrap();
        let sky = pixel(&image, 0, 0);
        assert!(
            image.pixels().iter().all(|shown| (0..3).all(|channel| shown[channel] >= sky[channel]))
        );
    }
    let sky = |keys: &[&str]| {
        pixel(&gpu().render(&world_at(&open("campfire", keys), 3.0), SIZE).unwrap(), 3, 3)
    };
    let blue = "background = [0.35, 0.55, 0.9]";
    assert_eq!(sky(&[blue]), sky(&[blue, "map.size = [6, 6]"]));
}

#[test]
fn a_tiny_fire_looks_like_a_large_one() {
    let shown = |scale: f64| {
        let keys = [
            format!("emitter.0.scale = {scale}"),
            format!(
                "camera = {{ position = [0, {0}, {1}], target = [0, {0}, 0] }}",
                0.7 * scale,
                3.0 * scale
            ),
        ];
        gpu().render(&world_at(&open("campfire", &[&keys[0], &keys[1]]), 3.0), SIZE).unwrap()
    };
    assert!(compare(&shown(1.0), &shown(0.004)).unwrap().lit_mean < 0.01);
}

#[test]
fn a_bright_fire_off_screen_leaves_a_dim_one_as_it_is() {
    let dim = Sketch::new(GLOW).layer("alpha = 0.002");
    let far = "effect.sun = { core = { burst = 1000, life = 9, speed = 0.01, velocity = { mean = [0, 0, 0], variance = [0.6, 0, 0] }, alpha = 3000, color = 300 } }; \
        emitter = [{ effect = 'test' }, { effect = 'sun', position = [5, 0, 0] }]";
    assert!(difference(&drawn(&dim, Draw::Splat), &drawn(&dim.set(far), Draw::Splat)) < 0.01);
}

#[test]
fn an_oil_fire_plays_as_it_is_sought_and_loops() {
    let mut scene = open("oil-fire", &["detail.budget = 20000", "detail.cull = 0.5"]);
    scene.settings_mut().period = Some(3.0);
    let (mut gpu, mut world) = (gpu(), world_at(&scene, 6.0));
    for frame in 0..8 {
        world.seek(6.0 + f64::from(frame) * 0.04).unwrap();
        gpu.draw(&world, SIZE).unwrap();
    }
    let played = gpu.linear(&world);
    gpu.renderer().reset();
    assert!(played == gpu.linear(&world));
    assert!(difference(&played, &gpu.linear(&world_at(&scene, world.time() + 3.0))) < 1e-3);
}

#[test]
fn lod_keeps_an_oil_fires_light_and_opacity() {
    let measure = |lod: &str| {
        let scene = open("oil-fire", &[lod, "background = 0", "camera.position = [0, 6, 60]"]);
        let (mut gpu, mut sums, mut alive) = (gpu(), [0.0; 2], 0);
        for time in [6.0, 6.4, 6.8] {
            let world = world_at(&scene, time);
            let image = gpu.render_linear(&world, [256, 256]).unwrap();
            sums[0] += light(&image);
            sums[1] += image.pixels().iter().map(|pixel| f64::from(pixel[3])).sum::<f64>();
            alive = gpu.renderer().stats().unwrap().alive;
        }
        (sums, alive)
    };
    let ((whole, all), (thinned, fewer)) =
        (measure("detail.lod = false"), measure("detail.lod = true"));
    assert!(fewer < all / 5);
    assert_near(thinned[0], whole[0], 0.05, "light");
    assert_near(thinned[1], whole[1], 0.05, "opacity");
}
