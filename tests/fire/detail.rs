//! Thinning by distance, importance and budget.

use std::collections::HashMap;

use pyrelight::{Draw, Lod, Show};

use crate::support::{FLAME, Sketch, assert_near, difference, gpu, light};

#[test]
fn asking_for_twice_the_budget_is_reported_and_births_stay_steady() {
    let sketch = Sketch::new("rate = 20_000; speed = 1; alpha = 0.01");
    let mut gpu = gpu();
    let whole = light(&gpu.linear(&sketch.at(2.0)));
    assert_eq!(gpu.renderer().stats().unwrap().budget_share, 1.0);

    let mut world = sketch.set("detail.budget = 10_000").at(0.0);
    for frame in 1..=40 {
        world.seek(f64::from(frame) / 20.0).unwrap();
        let newborn = gpu.list(&world).iter().filter(|particle| particle.age < 0.05).count();
        assert_near(newborn as f64, 490.0, 0.04, frame);
    }
    let stats = gpu.stats(&world);
    assert!(stats.alive <= 10_000, "{stats:?}");
    assert_near(stats.budget_share.into(), 0.5, 0.06, "reported share");
    assert_near(light(&gpu.linear(&world)), whole, 0.02, "light");
}

#[test]
fn ramping_detail_down_keeps_survivors_in_place_and_the_light_level() {
    let sketch = Sketch::new(FLAME).layer("rate = 20_000").emitter("position = [0, -1.5, 0]");
    let times: Vec<_> = (0..=20).map(|tenth| 1.0 + f64::from(tenth) / 10.0).collect();
    let (mut gpu, mut world) = (gpu(), sketch.at(0.0));
    let full = times.iter().map(|&time| {
        world.seek(time).unwrap();
        let places: HashMap<_, _> = gpu.list(&world).iter().map(|p| (p.id, p.position)).collect();
        (time, places, light(&gpu.linear(&world)))
    });
    let full: Vec<_> = full.collect();

    let mut world = sketch.at(0.0);
    for (time, places, whole) in full {
        let share = 1.0 - 0.45 * (time - 1.0);
        let mut settings = world.fires().settings().clone();
        settings.detail.lod = Lod::linear(0.0, 1.0, share as f32);
        world.fires_mut().set_settings(settings).unwrap();
        world.seek(time).unwrap();
        let survivors = gpu.list(&world);
        assert_near(survivors.len() as f64, share * places.len() as f64, 0.04, time);
        assert!(survivors.iter().all(|p| places[&p.id] == p.position), "at {time} s");
        assert_near(light(&gpu.linear(&world)), whole, 0.03, time);
    }
}

#[test]
fn the_linear_rule_sets_births_by_distance() {
    let sketch =
        Sketch::new("rate = 20_000").set("detail.lod = { near = 5, far = 45, floor = 0.2 }");
    for (distance, share) in [(3, 1.0), (15, 0.8), (35, 0.4), (90, 0.2)] {
        let stats = gpu().stats(&sketch.set(&format!("camera.position.2 = {distance}")).at(2.0));
        assert_near(stats.born_per_second, 20_000.0 * share, 0.02, distance);
        assert_near(stats.alive as f64, 20_000.0 * share, 0.02, distance);
    }
}

#[test]
fn a_far_fire_has_few_particles_and_all_its_light() {
    let sketch = Sketch::new(FLAME).layer("rate = 60_000").set("camera.ortho = 30");
    let mut gpu = gpu();
    let [full, thin] = ["false", "screen"].map(|lod| {
        let image = gpu.linear(&sketch.set(&format!("detail.lod = {lod}")).at(2.0));
        (light(&image), gpu.renderer().stats().unwrap().alive)
    });
    assert!(thin.1 * 20 < full.1, "{thin:?} against {full:?}");
    assert_near(thin.0, full.0, 0.08, "light");
}

#[test]
fn culling_leaves_out_its_share_and_keeps_the_picture() {
    let sketch = Sketch::new(FLAME).emitter("position = [0, -1.5, 0]");
    let mut gpu = gpu();
    // Quads are summed in half floats, which lose light under hundreds of particles a pixel.
    for (draw, rate, most_error) in [(Draw::Splat, 60_000, 0.1), (Draw::Quads, 8000, 0.2)] {
        let sketch = sketch.layer(&format!("rate = {rate}"));
        gpu.renderer().set_draw(draw);
        let whole = gpu.linear(&sketch.at(2.0));
        for importance in ["both", "visual", "curvature", "none"] {
            let detail = format!("detail.cull = 0.6; detail.importance = {importance}");
            let culled = gpu.linear(&sketch.set(&detail).at(2.0));
            let stats = gpu.renderer().stats().unwrap();
            assert_near(stats.drawn as f64 / stats.alive as f64, 0.4, 0.1, importance);
            assert_near(light(&culled), light(&whole), 0.03, (importance, draw));
            let error = difference(&whole, &culled);
            assert!(error < most_error, "{importance}, {draw:?}: {error}");
        }
    }
}

#[test]
fn each_debug_view_shows_something_of_its_own() {
    let (mut gpu, world) = (gpu(), Sketch::new(FLAME).set("detail.cull = 0.5").at(1.0));
    let mut seen = Vec::new();
    for show in [Show::Fire, Show::Importance, Show::Curvature, Show::Lod, Show::Overdraw] {
        gpu.renderer().set_show(show);
        let image = gpu.linear(&world);
        assert!(light(&image) > 10.0, "{show:?}");
        assert!(seen.iter().all(|other| difference(&image, other) > 0.05), "{show:?}");
        seen.push(image);
    }
}

#[test]
fn culling_keeps_the_light_while_lod_fades_between_shares() {
    let mut gpu = gpu();
    for height in [8.0, 9.5, 11.0] {
        let fire = Sketch::new(FLAME).layer("rate = 200000; alpha = 0.002").set(&format!(
            "detail.lod = screen; detail.importance = none; camera.ortho = {height}"
        ));
        let whole = light(&gpu.linear(&fire.at(2.0)));
        let culled = light(&gpu.linear(&fire.set("detail.cull = 0.5").at(2.0)));
        assert!((culled / whole - 1.0).abs() < 0.03, "{height} m: {culled} against {whole}");
    }
}
