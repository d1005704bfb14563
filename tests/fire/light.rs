//! The lights that a host is given, against the fire that is drawn.

use pyrelight::{Collider, ColliderShape, Draw, Emitter, Fires, effect::Effect};

use crate::support::{
    FLAME, PIXELS_PER_METRE, Sketch, assert_near, centre_and_spread, correlation, gpu, mean, open,
    world_at,
};

#[test]
fn a_light_has_the_power_place_and_colour_of_the_flame_that_is_drawn() {
    let emitter = "position = [0.5, -1.5, 0]; scale = 1.2; intensity = 2; tint = [1, 0.5, 1]";
    let (mut gpu, mut world) = (gpu(), Sketch::new(FLAME).emitter(emitter).at(0.0));
    let (mut given, mut drawn) = (Vec::new(), Vec::new());
    for frame in 0..40 {
        world.seek(1.0 + f64::from(frame) / 19.0).unwrap();
        let (image, light) = (gpu.linear(&world), gpu.renderer().lights(world.fires())[0]);
        let red: f32 = image.pixels().iter().map(|pixel| pixel[0]).sum();
        given.push(f64::from(light.power));
        drawn.push(f64::from(red) / PIXELS_PER_METRE.powi(2));
        let place = glam::Vec2::from(world.camera([128; 2]).project(light.position).unwrap());
        assert!(centre_and_spread(&image).0.distance(place.as_dvec2()) < 6.0, "{light:?}");
        assert!(glam::vec3(1.0, 0.2, 0.1).abs_diff_eq(light.color.into(), 1e-4), "{light:?}");
    }
    assert_near(mean(&given), mean(&drawn), 0.05, "power");
    assert!(correlation(&given, &drawn) > 0.9, "{}", correlation(&given, &drawn));
}

#[test]
fn the_campfires_light_flickers_with_its_flame() {
    let (mut gpu, mut world) = (gpu(), world_at(&open("campfire", &[]), 0.0));
    gpu.renderer().set_draw(Draw::Splat);
    let (mut given, mut drawn) = (Vec::new(), Vec::new());
    for frame in 0..45 {
        world.seek(6.0 + f64::from(frame) / 15.0).unwrap();
        drawn.push(gpu.linear(&world).pixels().iter().map(|pixel| f64::from(pixel[0])).sum());
        given.push(gpu.renderer().lights(world.fires())[0].power.into());
    }
    let r = correlation(&given, &drawn);
    println!("correlation {r:.3}");
    assert!(r > 0.9, "{r}");
}

#[test]
fn a_light_ignores_thinning_and_the_camera_and_ends_with_its_fire() {
    let sketch = Sketch::new(FLAME);
    let mut gpu = gpu();
    let mut lights = |sketch: Sketch| {
        let world = sketch.at(2.0);
        gpu.linear(&world);
        gpu.renderer().lights(world.fires())
    };
    let plain = lights(sketch.clone());
    assert_eq!(plain.len(), 1);
    for change in ["detail.budget = 100", "detail.cull = 0.6", "camera.target = [0, 0, 20]"] {
        assert_eq!(lights(sketch.set(change)), plain, "{change}");
    }
    assert_eq!(lights(sketch.emitter("light = 2"))[0].power, 2.0 * plain[0].power);
    for change in ["stop = 0.5", "start = 3", "light = 0"] {
        assert_eq!(lights(sketch.emitter(change)), [], "{change}");
    }
}

#[test]
fn lights_follow_every_change_within_a_frame() {
    let (mut gpu, mut world) = (gpu(), world_at(&open("torch", &[]), 2.0));
    let torch = world.fires().lights_reaching([0.0; 3], 1.0, 0.0)[0].fire;
    let before = world.fires().clone();
    let changes: [&dyn Fn(&mut Fires); 9] = [
        &|fires| fires.move_to(torch, [0.5, 0.0, 0.0]).unwrap(),
        &|fires| fires.set_light(torch, 2.0).unwrap(),
        &|fires| fires.retune(torch, |it| it.intensity = 0.5).unwrap(),
        &|fires| fires.set_time(2.5).unwrap(),
        &|fires| {
            let mut settings = fires.settings().clone();
            settings.seed += 1;
            fires.set_settings(settings).unwrap();
        },
        &|fires| *fires = before.clone(),
        &|fires| {
            let mut ceiling = Collider::new(ColliderShape::Plane, [0.0, 0.1, 0.0]);
            ceiling.rotation = [180.0, 0.0, 0.0];
            fires.add_collider(ceiling).unwrap();
            fires.set_time(3.0).unwrap();
        },
        &|fires| {
            let mut candle = Emitter::new(Effect::builtin("candle").unwrap(), [0.0, -1.0, 0.0]);
            candle.prewarm = true;
            fires.spawn(candle).unwrap();
        },
        &|fires| assert!(fires.remove(torch)),
    ];
    for (index, change) in changes.iter().enumerate() {
        gpu.linear(&world);
        let earlier = gpu.renderer().lights(world.fires());
        change(world.fires_mut());
        let lights = gpu.renderer().lights(world.fires());
        assert_ne!(lights, earlier, "{index}");
        assert_eq!(lights, world.fires().lights_reaching([0.0; 3], 100.0, 0.0), "{index}");
    }
}

#[test]
fn without_saturation_a_flame_and_its_light_have_the_colour_of_the_tint() {
    let tint = [0.1, 0.4, 1.0];
    let world = Sketch::new(FLAME).emitter(&format!("saturation = 0; tint = {tint:?}")).at(1.0);
    let mut gpu = gpu();
    let image = gpu.linear(&world);
    let drawn = [0, 1, 2].map(|part| image.pixels().iter().map(|pixel| pixel[part]).sum::<f32>());
    let cast = gpu.renderer().lights(world.fires())[0].color;
    for part in 0..3 {
        assert_near((drawn[part] / drawn[2]).into(), tint[part], 0.01, "drawn");
        assert_near(cast[part].into(), tint[part], 1e-4, "cast");
    }
}
