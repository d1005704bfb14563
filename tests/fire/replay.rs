//! A frame depends on its scene and its time, and not on how that time was reached.

use pyrelight::{Headless, Scene, compare};

use crate::support::{FLAME, PATHS, SIZE, Sketch, gpu, light, open, world_at};

const SWINGING: &str = "loop = true; path = [{ time = 0, position = [-1, -1, 0] }, \
    { time = 0.4, position = [1, -1, 0], rotation = [0, 0, 40] }, \
    { time = 0.9, position = [-1, -1, 0], rotation = [0, 0, 0] }]";
const RECEDING: &str = "camera.ortho = false; camera.keys = [{ time = 0, position = [0, 0, 3] }, \
    { time = 2, position = [9, 3, 30] }]";

#[track_caller]
fn assert_played_is_sought(scene: &Scene, what: &str) {
    // Between ticks, on them, repeated, leaping, and backwards.
    let played = (0..14).map(|frame| 0.5 + f64::from(frame) / 47.0);
    let times: Vec<_> = played.chain([0.8, 0.8, 0.801, 1.9, 1.95, 1.2, 1.19, 0.3]).collect();
    let mut gpu = gpu();
    for draw in PATHS {
        gpu.renderer().set_draw(draw);
        let mut world = world_at(scene, 0.0);
        let play = |&time: &f64| {
            world.seek(time).unwrap();
            gpu.linear(&world)
        };
        let frames: Vec<_> = times.iter().map(play).collect();
        for (&time, frame) in times.iter().zip(frames).skip(11) {
            assert!(light(&frame) > 0.1, "{what}: dark at {time} s");
            assert!(frame == gpu.linear(&world_at(scene, time)), "{what}, {draw:?}, at {time} s");
        }
    }
}

#[test]
fn played_and_sought_frames_have_the_same_bytes() {
    let flame = Sketch::new(FLAME);
    let linear = "detail.lod = { near = 2, far = 25, floor = 0.1 }";
    for (what, sketch) in [
        ("still", flame.set("post.bloom = 0.1; wind = { mean = [1, 0, 0], variance = 2 }")),
        ("repeating", flame.layer("burst = 500; duration = 0.2").emitter("repeat = 0.31")),
        ("moving", flame.layer("inherit = 0.5").emitter(SWINGING)),
        ("screen LOD", flame.set(RECEDING).set("detail.lod = screen")),
        ("linear LOD", flame.set(RECEDING).set(linear)),
        ("over budget", flame.set("detail.budget = 1500")),
    ] {
        assert_played_is_sought(&sketch.scene().unwrap(), what);
    }
}

#[test]
fn culled_frames_have_the_same_bytes_played_and_sought() {
    let culled = Sketch::new(FLAME).set("detail.cull = 0.6");
    assert_played_is_sought(&culled.scene().unwrap(), "still");
    let moving = culled.emitter(SWINGING).set(RECEDING).set("detail.lod = screen");
    assert_played_is_sought(&moving.scene().unwrap(), "moving");
}

#[test]
fn a_carried_fire_has_the_same_bytes_played_and_sought() {
    let walk = "squad = [{ start = [0, 0], route = [[3, 0], [-3, 1]], followers = 0, pause = 0 }]";
    let carried = Sketch::new(FLAME).set(walk).set("camera.follow = 0; detail.cull = 0.3");
    assert_played_is_sought(&carried.emitter("carrier = 0").scene().unwrap(), "carried");
}

#[test]
fn seeking_far_costs_no_more_than_twice_the_life() {
    let sketch = Sketch::new("rate = 1000; life = 1");
    let [near, far] = [2.0, 600.0].map(|time| gpu().stats(&sketch.at(time)));
    assert_eq!((near.alive, far.alive), (1000, 1000));
    assert!(far.ticks <= near.ticks && (60..=63).contains(&near.ticks), "{near:?} {far:?}");

    let (mut gpu, mut world) = (gpu(), sketch.at(2.0));
    gpu.draw(&world, SIZE).unwrap();
    for (time, most) in [(600.0, near.ticks), (600.0, 0), (600.05, 3)] {
        world.seek(time).unwrap();
        assert!(gpu.stats(&world).ticks <= most, "to {time} s");
    }
}

#[test]
#[ignore = "needs both a GL and a Vulkan driver"]
fn gl_and_vulkan_agree() {
    let mut both = ["(gl)", "(vulkan)"].map(|name| Headless::new(Some(name)).unwrap());
    for (name, _) in Scene::builtins() {
        let scene = open(name, &[]);
        let world = world_at(&scene, scene.time());
        let [gl, vulkan] = both.each_mut().map(|gpu| gpu.render(&world, [320, 180]).unwrap());
        let error = compare(&gl, &vulkan).unwrap().lit_mean;
        println!("{name}: {error:.4}");
        assert!(error <= 0.03, "{name}: FLIP is {error}");
    }
}

#[test]
fn optional_features_do_not_change_the_bytes() {
    let mut gpu = gpu();
    let smoke =
        "effect.test.smoke = { rate = 200, life = 1, size = 0.5, alpha = 0.1, blend = 'smoke' }";
    let world = Sketch::new(FLAME).set(smoke).at(1.0);
    let expected = gpu.render(&world, SIZE).unwrap();

    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    let adapter = pyrelight::adapters(&wgpu::Instance::new(descriptor)).remove(0);
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let mut plain = pyrelight::Headless::on_device(&device, &queue);
    assert_eq!(plain.render(&world, SIZE).unwrap(), expected);
}

#[test]
fn a_fire_with_a_seed_keeps_its_flames_when_others_come_before_it() {
    let fires = "{ effect = 'test', grid = { count = [2, 1], spacing = [1, 1], jitter = 0.3 }";
    let unseen = "{ effect = 'test', position = [100, 0, 0] }";
    let mut gpu = gpu();
    let mut picture = |before: &str, seed: &str| {
        let emitters = format!("emitter = [{before}{fires}{seed} }}]");
        gpu.linear(&Sketch::new(FLAME).set(&emitters).at(1.0))
    };
    let (alone, before) = (picture("", ""), format!("{unseen}, "));
    assert!(picture(&before, "") != alone);
    let seeded = picture("", ", seed = 7");
    assert!(seeded != alone && picture(&before, ", seed = 7") == seeded);
}
