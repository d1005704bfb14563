//! Bounds, and fires that sleep because no camera sees them.

use glam::DVec3;
use pyrelight::{Image, Scene, World};

use crate::support::{FLAME, Gpu, PATHS, Sketch, difference, gpu, light, open, world_at};

fn look_at_height(world: &mut World, height: f64) {
    let mut viewpoint = world.viewpoint();
    (viewpoint.position[1], viewpoint.target[1]) = (height, height);
    world.set_viewpoint(Some(viewpoint));
}

#[test]
fn a_plume_is_unchanged_when_its_emitter_leaves_the_screen() {
    let sketch = Sketch::new(FLAME).layer("velocity = [0, 3, 0]").emitter("position = [0, -1, 0]");
    let mut gpu = gpu();
    for draw in PATHS {
        gpu.renderer().set_draw(draw);
        let mut world = sketch.at(2.0);
        let before = gpu.linear(&world);
        look_at_height(&mut world, 2.0);
        let after = gpu.linear(&world);
        let half = |pixels: &[[f32; 4]]| Image::new(128, 64, pixels.to_vec()).unwrap();
        let (top, bottom) = (half(&before.pixels()[..8192]), half(&after.pixels()[8192..]));
        assert!(light(&top) > 10.0 && difference(&top, &bottom) < 0.002, "{draw:?}");
    }
}

#[test]
fn time_passes_for_an_unseen_burst() {
    let sketch = Sketch::new("burst = 500; life = 1; speed = 1.5; drag = 1");
    let mut gpu = gpu();
    let watched = gpu.linear(&sketch.at(0.5));
    assert!(light(&watched) > 10.0);
    for time in [0.5, 5.0] {
        let mut world = sketch.at(0.05);
        gpu.linear(&world);
        look_at_height(&mut world, 100.0);
        for tenth in 1..5 {
            world.seek(f64::from(tenth) / 10.0).unwrap();
            assert_eq!(gpu.stats(&world).dispatches, 0, "it sleeps");
        }
        world.set_viewpoint(None);
        world.seek(time).unwrap();
        let seen = gpu.linear(&world);
        assert!(if time < 1.0 { seen == watched } else { light(&seen) == 0.0 }, "at {time} s");
    }
}

/// Returns how many particles there were.
#[track_caller]
fn assert_bounded(gpu: &mut Gpu, world: &World, what: &str) -> usize {
    let particles = gpu.list(world);
    let bounds = gpu.renderer().bounds(world.fires());
    for particle in &particles {
        let [min, max] = bounds.unwrap().map(DVec3::from);
        let (place, half) = (DVec3::from(particle.position), f64::from(particle.size) / 2.0);
        let is_inside = (place - half).cmpge(min).all() && (place + half).cmple(max).all();
        assert!(is_inside, "{what}: {particle:?} is outside {min} to {max}");
    }
    particles.len()
}

#[test]
fn bounds_hold_the_particles_of_every_built_in_scene() {
    let mut gpu = gpu();
    for (name, _) in Scene::builtins() {
        let scene = open(name, &["detail.lod=false", "detail.budget=30000"]);
        // A front's flames are not among a world's `Fires`.
        if world_at(&scene, 0.0).wildfire().is_some() {
            continue;
        }
        let times = [0.4, 1.0].map(|factor| factor * scene.time());
        let counts = times.map(|time| assert_bounded(&mut gpu, &world_at(&scene, time), name));
        assert!(counts[1] > 0 || world_at(&scene, 0.0).fires().ids().count() == 0, "{name}");
    }
}

#[test]
fn bounds_hold_every_kind_of_motion() {
    let base = Sketch::new("rate = 1000; life = 2; size = 0.01");
    let sketches = [
        base.layer("speed = -3; shape = { kind = 'cone', angle = 30 }"),
        base.layer("speed = 3; shape = { kind = 'cone', angle = 80 }; axis = [1, 1, 0]"),
        base.layer("velocity = [0, -6, 0]; bounce = 1").emitter("position = [0, 1, 0]"),
        base.layer("velocity = [3, 0, 0]; pull = 1; axis = [1, 1, 0]"),
        base.layer("position = [3, 0, 0]; pull = 9").emitter("rotation = [0, 70, 30]; scale = 3"),
        base.layer("velocity = [0, 1, 0]; pull = 9; axis = [0, 1, 0]; force = [9, 0, 0]"),
        base.layer("position = [1, 0, 0]; tangential = 5; radial = -2"),
        base.layer("drag = 3")
            .set("wind = { mean = [4, 0, 0], variance = 6 }")
            .emitter("scale = 0.1"),
        base.layer("turbulence = { strength = 1, size = 500, churn = 0, rise = 0, octaves = 2 }"),
        base.layer("inherit = -3").emitter("velocity = [5, 0, 1]; scale = 0.2"),
        base.layer("position = [9, 0, 0]; orbit = { radius = { start = -3, end = 1 } }; heading = { variance = 180 }"),
        base.layer("velocity = [0, 9, 0]").set("tick_rate = 4").emitter(
            "path = [{ time = 0 }, { time = 3, position = [4, 0, 0], rotation = [0, 0, 1000] }]",
        ),
        base.layer("buoyancy = 9; life = 0.3").set("tick_rate = 2").emitter("velocity = [9, 0, 0]"),
    ];
    let mut gpu = gpu();
    for sketch in sketches {
        assert!(assert_bounded(&mut gpu, &sketch.at(2.6), &format!("{sketch:?}")) > 0);
    }
}
