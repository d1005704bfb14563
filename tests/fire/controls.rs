//! Controls act from their moment on, and each fire has a clock and a space of its own.

use glam::DVec3;
use pyrelight::{Emitter, FireId, Fires, Image, Particle, World, effect::Effect};

use crate::support::{FLAME, Sketch, assert_near, brightness, gpu, light, open, world_at};

const RISING: &str = "rate = 120; life = 2; velocity = [0, 1, 0]; size = 0.1";

fn first(world: &World) -> FireId {
    world.fires().ids().next().unwrap()
}

/// The rows from the bottom up to the one below which lies 98 % of the light.
fn rows_lit(image: &Image<f32>) -> f64 {
    let rows = image.pixels().chunks(image.width() as usize).rev();
    let mut left = 0.98 * light(image);
    rows.take_while(|row| {
        left -= row.iter().copied().map(brightness).sum::<f64>();
        left > 0.0
    })
    .count() as f64
}

#[test]
fn a_control_changes_new_births_only() {
    let (mut gpu, mut world) = (gpu(), Sketch::new(RISING).at(1.0));
    let id = first(&world);
    gpu.list(&world);
    let fires = world.fires_mut();
    fires.set_scale(id, 3.0).unwrap();
    fires.set_intensity(id, 0.5).unwrap();
    fires.set_tint(id, [1.0, 0.0, 0.25]).unwrap();
    world.seek(1.5).unwrap();
    let particles = gpu.list(&world);
    assert_eq!(particles.len(), 180);
    for p in particles {
        let (scale, alpha, color) =
            if p.age > 0.5 { (1.0, 1.0, [1.0; 3]) } else { (3.0, 0.5, [1.0, 0.0, 0.25]) };
        assert_near(p.position[1], scale * f64::from(p.age), 1e-3, &p);
        assert_near(p.size.into(), 0.1 * scale, 1e-5, &p);
        assert_eq!((p.alpha, p.color), (alpha, color));
    }
}

#[test]
fn a_new_wind_bends_live_particles_from_where_they_are() {
    let (mut gpu, mut world) = (gpu(), Sketch::new("rate = 60; life = 2; drag = 1000").at(1.0));
    world.fires_mut().set_wind([2.0, 0.0, 0.0]).unwrap();
    assert!(gpu.list(&world).iter().all(|p| p.position[0] == 0.0));
    world.seek(1.5).unwrap();
    for p in gpu.list(&world).iter().filter(|p| p.age > 0.2) {
        assert_near(p.position[0], 2.0 * f64::from(p.age).min(0.5), 0.01, p);
    }
}

#[test]
fn a_frame_before_a_change_has_the_bytes_that_it_would_have_without_it() {
    let ramp = |from: &str, to: &str| {
        format!("{{ keys = [{{ time = 1, value = {from} }}, {{ time = 1.01, value = {to} }}] }}")
    };
    let (mut gpu, plain) = (gpu(), Sketch::new(FLAME));
    let keyed = plain.set(&format!("wind = {}", ramp("[0, 0, 0]", "[9, 0, 0]"))).emitter(&format!(
        "strength = {}; scale = {}; intensity = {}; tint = {}; time_scale = {}",
        ramp("1", "0.2"),
        ramp("1", "5"),
        ramp("1", "900"),
        ramp("1", "[0, 1, 0]"),
        ramp("1", "2"),
    ));
    for time in [0.7, 0.995, 1.0] {
        assert!(gpu.linear(&plain.at(time)) == gpu.linear(&keyed.at(time)), "{time}");
    }
    assert!(gpu.linear(&plain.at(1.1)) != gpu.linear(&keyed.at(1.1)));
}

#[test]
fn changing_every_control_in_every_frame_replays_nothing() {
    let (mut gpu, mut world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let id = first(&world);
    gpu.list(&world);
    for frame in 1..40 {
        let wobble = (frame as f32).sin().abs();
        world.seek(1.0 + f64::from(frame) / 61.0).unwrap();
        let fires = world.fires_mut();
        fires.set_wind([wobble, 0.0, 0.0]).unwrap();
        fires.set_strength(id, wobble).unwrap();
        fires.set_scale(id, 1.0 + wobble).unwrap();
        fires.set_tint(id, [1.0, wobble, 1.0]).unwrap();
        fires.set_time_scale(id, wobble).unwrap();
        assert!(gpu.stats(&world).ticks <= 1, "frame {frame}");
    }
}

#[test]
fn a_swinging_strength_replays_nothing_under_screen_lod() {
    let sketch = Sketch::new(FLAME).layer("rate = 60000; life = 0.2");
    let (mut gpu, mut world) = (gpu(), sketch.set("detail.lod = screen").at(1.0));
    let id = first(&world);
    assert!(gpu.stats(&world).alive < 6000, "it is thinned");
    for frame in 1..90 {
        world.seek(1.0 + f64::from(frame) / 60.0).unwrap();
        world.fires_mut().set_strength(id, 0.51 + 0.49 * (frame as f32 / 12.0).cos()).unwrap();
        assert!(gpu.stats(&world).ticks <= 1, "frame {frame}");
    }
}

#[test]
fn a_campfire_at_quarter_strength_is_smaller_and_casts_a_quarter_of_the_light() {
    let mut gpu = gpu();
    let mut measure = |strength: &str| {
        let edits = [
            strength,
            "camera={position=[0,1,5],target=[0,1,0],ortho=2}",
            "post.bloom=0",
            "detail.lod=false",
            "effect.campfire.embers.enabled=false",
        ];
        let mut world = world_at(&open("campfire", &edits), 3.0);
        let mut sums = [0.0; 3];
        for frame in 0..6 {
            world.seek(3.0 + f64::from(frame) / 10.0).unwrap();
            let image = gpu.linear(&world);
            sums[0] += rows_lit(&image);
            sums[1] += light(&image);
            sums[2] += f64::from(gpu.renderer().lights(world.fires())[0].power);
        }
        sums
    };
    let (full, quarter) = (measure("emitter.0.strength=1"), measure("emitter.0.strength=0.25"));
    println!("height, light and power: {:.2?}", [0, 1, 2].map(|i| quarter[i] / full[i]));
    assert_near(quarter[0] / full[0], 0.57, 0.1, "height");
    assert_near(quarter[1] / full[1], 0.25, 0.3, "light in the picture");
    assert_near(quarter[2] / full[2], 0.25, 0.3, "light cast");
}

#[test]
fn a_fire_that_is_put_out_costs_nothing_and_can_be_relit() {
    let (mut gpu, mut world) = (gpu(), Sketch::new(RISING).at(1.0));
    let id = first(&world);
    world.fires_mut().set_strength(id, 0.0).unwrap();
    world.seek(2.5).unwrap();
    assert_eq!(gpu.stats(&world).alive, 60);
    world.seek(4.0).unwrap();
    world.fires_mut().remove_finished();
    assert_eq!(gpu.stats(&world).slots, 0);
    assert_eq!(gpu.renderer().lights(world.fires()), []);
    world.fires_mut().set_strength(id, 1.0).unwrap();
    world.seek(4.5).unwrap();
    assert_eq!(gpu.stats(&world).alive, 60);
}

#[test]
fn a_control_out_of_range_is_refused_and_changes_nothing() {
    let mut world = Sketch::new(RISING).at(1.0);
    let (id, fires) = (first(&world), world.fires_mut());
    let before = (fires.controls(id), fires.wind());
    for (result, key) in [
        (fires.set_strength(id, 1.5), "strength"),
        (fires.set_scale(id, 0.0), "scale"),
        (fires.set_intensity(id, -1.0), "intensity"),
        (fires.set_tint(id, [f32::NAN; 3]), "tint"),
        (fires.set_light(id, f32::INFINITY), "light"),
        (fires.set_time_scale(id, -1.0), "time_scale"),
        (fires.set_wind([1e9; 3]), "wind"),
    ] {
        assert!(result.unwrap_err().to_string().contains(key));
    }
    assert_eq!((fires.controls(id), fires.wind()), before);
}

#[test]
fn a_slow_clock_shows_an_earlier_frame_and_a_paused_one_stands_still() {
    let (mut gpu, plain) = (gpu(), Sketch::new(FLAME));
    assert!(gpu.list(&plain.emitter("time_scale = 0.25").at(4.0)) == gpu.list(&plain.at(1.0)));
    let braking =
        plain.emitter("time_scale = { keys = [{ time = 0, value = 1 }, { time = 2, value = 0 }] }");
    assert!(gpu.list(&braking.at(9.0)) == gpu.list(&plain.at(1.0)));

    let mut world = plain.at(1.0);
    let id = first(&world);
    world.fires_mut().set_time_scale(id, 0.0).unwrap();
    world.seek(50.0).unwrap();
    assert!(gpu.list(&world) == gpu.list(&plain.at(1.0)));
    world.fires_mut().set_time_scale(id, 1.0).unwrap();
    world.seek(50.5).unwrap();
    assert!(gpu.list(&world) == gpu.list(&plain.at(1.5)));
}

#[test]
fn by_froudes_law_four_times_the_size_takes_twice_as_long_and_still_loops() {
    let (mut gpu, large) = (gpu(), Sketch::new(FLAME).emitter("scale = 4"));
    let lawful = large.emitter("froude = true");
    assert!(gpu.list(&lawful.at(2.0)) == gpu.list(&large.at(1.0)));

    let mut scene = lawful.emitter("scale = 1.7").scene().unwrap();
    scene.settings_mut().period = Some(1.5);
    assert!(gpu.linear(&world_at(&scene, 2.0)) == gpu.linear(&world_at(&scene, 3.5)));
}

#[test]
fn a_local_fire_moves_and_turns_with_its_emitter() {
    let path = "path = [{ time = 0 }, { time = 1, position = [9, 0, 0], rotation = [0, 0, -90] }]";
    let mut gpu = gpu();
    let world = Sketch::new(RISING).emitter(path).emitter("local = true").at(1.0);
    let [min, max] = gpu.renderer().bounds(world.fires()).unwrap().map(DVec3::from);
    let particles = gpu.list(&world);
    assert_eq!(particles.len(), 120);
    for p in particles {
        let place = DVec3::from(p.position);
        assert!(place.distance(DVec3::X * (9.0 + f64::from(p.age))) < 1e-3, "{p:?}");
        assert_eq!(place.clamp(min, max), place);
    }
}

#[test]
fn a_smooth_path_passes_its_waypoints_without_a_corner() {
    let path = "path = [{ time = 0 }, { time = 1, position = [1, 0, 0] }, { time = 2, position = [1, 1, 0] }]";
    let sketch = Sketch::new(RISING).emitter(path).emitter("smooth = true");
    let [before, at, after] = [0.999, 1.0, 1.001].map(|time| {
        let world = sketch.at(time);
        DVec3::from(world.fires().position(first(&world)).unwrap())
    });
    assert_eq!(at, DVec3::X);
    assert!((at - before).angle_between(after - at) < 0.02);
}

#[test]
fn births_inherit_a_velocity_without_jumps_from_a_fire_moved_at_30_frames_a_second() {
    let (mut gpu, mut world) = (gpu(), Sketch::new("rate = 3000; life = 1; inherit = 0.5").at(0.0));
    let id = first(&world);
    for time in (1..=30).map(|frame| f64::from(frame) / 30.0) {
        world.seek(time).unwrap();
        world.fires_mut().move_to(id, [(6.0 * time).sin(), 0.0, 0.0]).unwrap();
    }
    let mut particles = gpu.list(&world);
    particles.retain(|particle| particle.age < 0.8);
    let gap = |pair: &[Particle]| (pair[0].position[0] - pair[1].position[0]).abs();
    // Pieces of motion with velocities of their own would leave gaps of 0.4 m.
    assert!(particles.len() > 2300 && particles.windows(2).all(|pair| gap(pair) < 0.03));
}

#[test]
fn the_light_stays_with_the_particles_that_a_fast_fire_has_left_behind() {
    let fast = Sketch::new("rate = 600; life = 1")
        .emitter("position = [-30, 0, 0]; velocity = [30, 0, 0]; stop = 1");
    let (mut gpu, world) = (gpu(), fast.at(1.4));
    let particles = gpu.list(&world);
    let middle = particles.iter().map(|p| p.position[0]).sum::<f64>() / particles.len() as f64;
    assert_near(gpu.renderer().lights(world.fires())[0].position[0], middle, 0.05, "light");
}

#[test]
fn a_fire_that_is_moved_as_it_is_spawned_has_always_been_there() {
    let mut fires = Fires::new(Default::default()).unwrap();
    fires.set_time(5.0).unwrap();
    let id = fires.spawn(Emitter::new(Effect::builtin("torch").unwrap(), [0.0; 3])).unwrap();
    fires.move_to(id, [51.0, 0.0, 0.0]).unwrap();
    fires.set_time(5.1).unwrap();
    let [min, max] = gpu().renderer().bounds(&fires).unwrap();
    assert!(min[0] > 48.0 && max[0] < 54.0, "{min:?} {max:?}");
}

#[test]
fn ordering_a_leader_about_replays_nothing_of_its_torch() {
    let mut world =
        Sketch::new(FLAME).set("squad = [{ followers = 0 }]").emitter("carrier = 0").at(1.0);
    let mut gpu = gpu();
    gpu.list(&world);
    for frame in 1..20 {
        world.send_leader(0, pyrelight::grid::Cell::new(5, frame % 3)).unwrap();
        world.seek(1.0 + f64::from(frame) / 60.0).unwrap();
        gpu.list(&world);
        assert!(gpu.renderer().stats().unwrap().ticks <= 1, "frame {frame}");
    }
}

#[test]
fn a_perfect_bounce_stays_between_the_ground_and_its_drop_at_any_tick_rate() {
    let ball =
        Sketch::new("rate = 200; life = 6; position = [0, 3, 0]; force = [0, -9.8, 0]; bounce = 1");
    for tick_rate in [10, 60, 240] {
        let particles = gpu().list(&ball.set(&format!("tick_rate = {tick_rate}")).at(6.013));
        assert!(particles.iter().all(|p| (-1e-5..=3.0001).contains(&p.position[1])), "{tick_rate}");
        let old = particles.iter().filter(|p| p.age > 4.0).map(|p| p.position[1]);
        assert!(old.fold(0.0, f64::max) > 2.8, "{tick_rate}");
    }
}

#[test]
fn a_finer_tick_gives_the_same_flame() {
    let mut gpu = gpu();
    let [coarse, fine] = [60, 240]
        .map(|rate| gpu.list(&Sketch::new(FLAME).set(&format!("tick_rate = {rate}")).at(2.0)));
    let places: std::collections::HashMap<_, _> =
        fine.iter().map(|p| (p.id, DVec3::from(p.position))).collect();
    let gaps: Vec<_> = coarse
        .iter()
        .filter_map(|p| Some(places.get(&p.id)?.distance(p.position.into())))
        .collect();
    assert!(gaps.len() > coarse.len() * 99 / 100);
    assert!(gaps.iter().sum::<f64>() / (gaps.len() as f64) < 0.02);
}
