//! Long times, far places, and values at the ends of their ranges.

use glam::{DVec3, Vec3};
use pyrelight::{Error, World};

use crate::support::{
    Dice, FLAME, Gpu, PATHS, SAMPLINGS, Sketch, assert_near, difference, gpu, light, mean,
};

/// The mean light of some frames, and the mean change from each to one 2 ms later.
fn light_and_change(gpu: &mut Gpu, sketch: &Sketch, start: f64) -> (f64, f64) {
    let (mut world, mut lights, mut changes) = (sketch.at(start), Vec::new(), Vec::new());
    for frame in 0..24 {
        let [now, soon] = [0.0, 0.002].map(|later| {
            world.seek(start + f64::from(frame) * 0.113 + later).unwrap();
            gpu.linear(&world)
        });
        lights.push(light(&now));
        changes.push(difference(&now, &soon));
    }
    (mean(&lights), mean(&changes))
}

#[test]
fn a_fire_is_as_smooth_after_a_day() {
    // After a day, more births have been numbered than 32 bits can count.
    let sketch = Sketch::new(FLAME).layer("rate = 60_000").emitter("position = [0, -1.5, 0]");
    let mut gpu = gpu();
    let (light, change) = light_and_change(&mut gpu, &sketch, 2.0);
    for start in [2_f64.powi(32) / 60_000.0 - 1.0, 86_400.0] {
        let later = light_and_change(&mut gpu, &sketch, start);
        assert_near(later.0, light, 0.05, start);
        assert_near(later.1, change, 0.2, start);
    }
}

#[test]
fn a_fire_looks_the_same_ten_kilometres_away() {
    let here = Sketch::new(FLAME).layer("size = 0.05").set("camera.ortho = false");
    let [near, far] = [0, 10_000].map(|m| {
        let camera =
            format!("camera.position = [{m}, 0.5, {}]; camera.target = [{m}, 0.5, {m}]", m + 2);
        let emitter = format!("position = [{m}, 0, {m}]; velocity = [0.1, 0, 0]");
        gpu().linear(&here.set(&camera).emitter(&emitter).at(2.0))
    });
    assert!(difference(&near, &far) < 1e-3, "{}", difference(&near, &far));
}

#[track_caller]
fn assert_finite(gpu: &mut Gpu, world: &World, what: &dyn std::fmt::Debug) {
    for p in gpu.particles(world, [48, 32]).unwrap_or_else(|error| panic!("{what:?}: {error}")) {
        let rest = [Vec3::from(p.velocity), p.color.into(), Vec3::new(p.size, p.alpha, p.weight)];
        let is_finite = DVec3::from(p.position).is_finite() && rest.iter().all(|v| v.is_finite());
        assert!(is_finite, "{what:?}: {p:?}");
    }
    let image = gpu.render_linear(world, [48, 32]).unwrap_or_else(|e| panic!("{what:?}: {e}"));
    let wrong =
        image.pixels().iter().find(|pixel| !pixel.iter().all(|v| v.is_finite() && *v >= 0.0));
    assert_eq!(wrong, None, "{what:?}");
}

#[test]
fn a_zero_anywhere_is_refused_by_name_or_harmless() {
    let busy = Sketch::new(FLAME).layer(
        "rate = 300; burst = 20; duration = 5; flicker = true; speed = 1; inherit = 1; pull = 1;
        radial = 1; tangential = 1; bounce = 0.5; streak = 0.1; glow = 1; temperature = 1500;
        force = [1, 0, 0]; position = [0, 1, 0]",
    );
    let layer =
        "rate burst duration life taper flicker.amount flicker.size flicker.rate puff.amount
        puff.rate shape.radius speed mass buoyancy drag bounce size color alpha temperature
        turbulence.strength turbulence.size turbulence.octaves turbulence.roughness
        turbulence.stretch turbulence.rise turbulence.churn axis: position: velocity: force:";
    let others = "tick_rate emitter.0.scale emitter.0.intensity emitter.0.tint emitter.0.stop
        emitter.0.repeat post.exposure detail.budget detail.refresh camera.fov camera.ortho
        camera.position: wind:";
    let layer = layer.split_whitespace().map(|key| format!("effect.test.main.{key}"));
    let mut gpu = gpu();
    for key in layer.chain(others.split_whitespace().map(String::from)) {
        // A colon marks a vector.
        let (key, zero) = key.strip_suffix(':').map_or((&*key, "0"), |key| (key, "[0, 0, 0]"));
        match busy.set(&format!("{key} = {zero}")).scene() {
            Ok(scene) => assert_finite(&mut gpu, &crate::support::world_at(&scene, 0.51), &key),
            Err(Error::Input(cause)) => {
                let name = key.rsplit('.').next().unwrap();
                assert!(cause.message.contains(name), "{key}: {cause}");
            }
            Err(error) => panic!("{key}: {error}"),
        }
    }
    let still = "shape = point; position = [0, 0, 0]; velocity = [0, 0, 0]; force = [0, 0, 0];
        speed = 0; buoyancy = 0; turbulence.strength = 0";
    assert_finite(&mut gpu, &busy.layer(still).at(0.51), &"at rest on the emitter");
}

/// Keys that decide which shaders are compiled. They change less often than the numbers.
fn random_kind(dice: &mut Dice) -> Sketch {
    let blend = dice.pick(&["add", "add", "smoke", "alpha", "haze", "screen; display = true"]);
    let shape = dice.pick(&["point", "box", "disc", "sphere", "cone", "line", "sheets"]);
    let extra = dice.pick(&["orbit = true", "heading = 1e6", "bounce = 1", "flicker = true"]);
    let post = dice.pick(&["post.bloom = 10", "detail.cull = 0.9", "detail.lod = screen"]);
    let layer =
        format!("blend = {blend}; shape = {shape}; {extra}; turbulence = {{ octaves = 2 }}");
    Sketch::new(&layer).set(post).sampling(dice.pick(&SAMPLINGS))
}

fn random_numbers(kind: &Sketch, dice: &mut Dice) -> Sketch {
    const SIGNED: &[f64] = &[1.0, -1.0, 1e-30, 3.0, 1e6, -1e6];
    const LENGTH: &[f64] = &[0.1, 1.0, 1e-30, 30.0, 1e6];
    const LIGHT: &[f64] = &[1.0, 0.1, 1e-30, 1e4];
    let numbers: [(&str, &[f64]); 22] = [
        ("rate", &[1e-9, 50.0, 1e3, 1e8]),
        ("burst", &[0.0, 1.0, 100.0, 1.6e7]),
        ("life", &[1e-9, 0.02, 1.0, 4.0]),
        ("taper", &[0.0, 1.0]),
        ("speed", SIGNED),
        ("inherit", &[1.0, -10.0]),
        ("mass", &[1.0, 1e-4, 1e6]),
        ("buoyancy", SIGNED),
        ("drag", &[1.0, 1e-30, 1e3]),
        ("pull", &[1.0, 1e-30, 1e3]),
        ("radial", SIGNED),
        ("tangential", SIGNED),
        ("turbulence.strength", LENGTH),
        ("turbulence.size", &[1.0, 1e-3, 1e6]),
        ("turbulence.stretch", &[1.0, 0.01, 100.0]),
        ("turbulence.rise", SIGNED),
        ("size", LENGTH),
        ("color", LIGHT),
        ("alpha", LIGHT),
        ("temperature", &[1500.0, 0.0, 40_000.0]),
        ("streak", &[0.01, 10.0]),
        ("glow", LIGHT),
    ];
    // Half of the scenes are mostly ordinary, so that what is extreme in them stays in view.
    let calm = dice.below(2) == 0;
    let mut pick = |from: &[f64]| if calm && dice.below(5) > 0 { from[0] } else { dice.pick(from) };
    let mut sketch = kind.clone();
    for (key, choices) in numbers {
        let choices = if calm && ["rate", "life"].contains(&key) { &choices[2..] } else { choices };
        sketch = sketch.layer(&format!("{key} = {:e}", pick(choices)));
    }
    let [force, wind, velocity] =
        [(); 3].map(|()| format!("[{:e}, 0, {:e}]", pick(SIGNED), pick(SIGNED)));
    let [intensity, tint, exposure] = [(); 3].map(|()| pick(LIGHT));
    let (scale, ticks) = (pick(&[1.0, 1e-3, 1e3]), pick(&[60.0, 1.0, 480.0]));
    let (budget, ortho) = (pick(&[500.0, 1.0]), dice.pick(&["false", "4", "1e-3", "1e6"]));
    sketch
        .layer(&format!("force = {force}"))
        .emitter(&format!("velocity = {velocity}; scale = {scale}"))
        .emitter(&format!("intensity = {intensity:e}; tint = {tint:e}"))
        .set(&format!("wind = {wind}; tick_rate = {ticks}; post.exposure = {exposure:e}"))
        .set(&format!("detail.budget = {budget}; camera.ortho = {ortho}"))
}

#[test]
fn any_valid_scene_gives_finite_particles_and_pixels() {
    let mut gpu = gpu();
    for seed in 0..8 {
        let mut dice = Dice::new(seed);
        let kind = random_kind(&mut dice);
        gpu.renderer().set_draw(dice.pick(&PATHS));
        for _ in 0..40 {
            let (sketch, time) =
                (random_numbers(&kind, &mut dice), dice.pick(&[0.0, 0.51, 3.0, 1e6]));
            let world = sketch.at(time);
            assert_finite(&mut gpu, &world, &(time, &sketch));
            for light in gpu.renderer().lights(world.fires()) {
                let is_finite =
                    DVec3::from(light.position).is_finite() && Vec3::from(light.color).is_finite();
                assert!(is_finite, "{sketch:?}: {light:?}");
            }
        }
    }
}
