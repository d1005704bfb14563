//! When and where births take place, at any tick rate and frame rate.

use std::collections::BTreeSet;

use pyrelight::Particle;

use crate::support::{FLAME, SAMPLINGS, SIZE, Sketch, assert_near, gpu};

fn widest_gap(particles: &[Particle]) -> f64 {
    let mut places: Vec<_> = particles.iter().map(|particle| particle.position[0]).collect();
    places.sort_by(f64::total_cmp);
    places.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max)
}

#[test]
fn a_fast_emitter_leaves_an_even_trail() {
    for tick_rate in [10, 60] {
        let sketch =
            Sketch::new("rate = 6000; life = 0.5").set(&format!("tick_rate = {tick_rate}"));
        let scripted = gpu().list(&sketch.emitter("velocity = [100, 0, 0]").at(1.03));

        let mut world = sketch.at(0.0);
        let id = world.fires().ids().next().unwrap();
        for time in (1..=30).map(|frame| f64::from(frame) / 30.0) {
            world.seek(time).unwrap();
            world.fires_mut().move_to(id, [100.0 * time, 0.0, 0.0]).unwrap();
            gpu().simulate(&world, SIZE).unwrap();
        }
        for particles in [scripted, gpu().list(&world)] {
            assert_near(particles.len() as f64, 3000.0, 0.001, tick_rate);
            assert_near(widest_gap(&particles), 100.0 / 6000.0, 0.1, tick_rate);
        }
    }
}

#[test]
fn a_teleport_leaves_no_streak() {
    let sketch = Sketch::new("rate = 6000; inherit = 1");
    let path = "path = [{ time = 0 }, { time = 0.505, position = [50, 0, 0], jump = true }]";
    let mut world = sketch.at(0.505);
    let id = world.fires().ids().next().unwrap();
    gpu().simulate(&world, SIZE).unwrap();
    world.fires_mut().teleport(id, [50.0, 0.0, 0.0]).unwrap();
    world.seek(1.0).unwrap();
    for world in [world, sketch.emitter(path).at(1.0)] {
        let particles = gpu().list(&world);
        let at = |x: f64| particles.iter().filter(|p| (p.position[0] - x).abs() < 1e-3).count();
        assert_eq!(at(0.0) + at(50.0), 6000);
        assert_near(at(0.0) as f64, 3030.0, 0.02, "left behind");
    }
}

#[test]
fn a_short_lived_jet_is_unbroken() {
    let sketch = Sketch::new("rate = 20_000; life = 0.1; velocity = [15, 0, 0]");
    for (sampling, time) in SAMPLINGS.into_iter().zip([1.0, 1.013]) {
        let (mut ages, mut places) = ([0.0; 20], [0.0; 20]);
        for particle in gpu().list(&sketch.set("tick_rate = 30").sampling(sampling).at(time)) {
            ages[(particle.age * 200.0) as usize] += 1.0;
            places[(particle.position[0] / 0.075) as usize] += 1.0;
        }
        ages.iter().chain(&places).for_each(|&bin| assert_near(bin, 100.0, 0.05, (ages, places)));
    }
}

#[test]
fn no_birth_is_lost_at_any_frame_rate() {
    for step in [1.0 / 240.0, 1.0 / 30.0, 0.7, 5.0_f64] {
        let (mut gpu, mut born) = (gpu(), BTreeSet::new());
        let mut world = Sketch::new("rate = 3; duration = 2; life = 6").at(0.0);
        for frame in 1..=(2.2 / step).ceil() as u32 {
            world.seek(f64::from(frame) * step).unwrap();
            born.extend(gpu.list(&world).iter().map(|particle| particle.id));
        }
        assert_eq!(born.len(), 6, "in steps of {step} s");
    }
}

#[test]
fn copies_of_an_effect_differ_and_each_repeats() {
    let sketch = Sketch::new(FLAME).emitter("grid = { count = [2, 1], spacing = [0, 0] }");
    let particles = gpu().list(&sketch.at(1.0));
    assert!(particles == gpu().list(&sketch.at(1.0)));
    assert!(particles != gpu().list(&sketch.set("seed = 1").at(1.0)));

    let (first, second): (Vec<_>, Vec<_>) = particles.iter().partition(|p| p.emitter == 0);
    assert!(first.len() > 2000 && second.len() > 2000);
    let places: BTreeSet<_> = first.iter().map(|p| p.position.map(f64::to_bits)).collect();
    assert!(!second.iter().any(|p| places.contains(&p.position.map(f64::to_bits))));
}

#[test]
fn after_a_stop_the_count_falls_steadily() {
    let sketch = Sketch::new("rate = 1000; life = 2").emitter("prewarm = true");
    let mut called = sketch.at(1.0);
    let id = called.fires().ids().next().unwrap();
    gpu().simulate(&called, SIZE).unwrap();
    called.fires_mut().stop(id).unwrap();
    for mut world in [called, sketch.emitter("stop = 1").at(0.0)] {
        for tenth in 10..=32 {
            world.seek(f64::from(tenth) / 10.0).unwrap();
            let (alive, expected) = (gpu().list(&world).len() as i32, (3000 - 100 * tenth).max(0));
            assert_eq!(alive, expected, "at {} s", world.time());
        }
    }
}

#[test]
fn start_delay_and_repeat_time_a_burst() {
    let sketch = Sketch::new("burst = 50; life = 0.5; delay = 0.25; speed = 1");
    let mut world = sketch.emitter("start = 1; repeat = 2; stop = 4").at(0.0);
    for (time, alive) in [(1.24, 0), (1.26, 50), (1.74, 50), (1.76, 0), (3.3, 50), (5.3, 0)] {
        world.seek(time).unwrap();
        assert_eq!(gpu().list(&world).len(), alive, "at {time} s");
    }
}

#[test]
fn start_stop_and_repeat_hold_in_each_period() {
    let alive = |layer: &str, emitter: &str, times: [f64; 4]| {
        let mut scene = Sketch::new(layer).emitter(emitter).scene().unwrap();
        scene.settings_mut().period = Some(2.0);
        times.map(|time| {
            let [now, later] = [time, time + 14.0].map(|time| {
                let particles = gpu().list(&crate::support::world_at(&scene, time));
                particles.iter().map(|particle| particle.position).collect::<Vec<_>>()
            });
            assert_eq!(now, later);
            now.len()
        })
    };
    let (burst, steady) = ("burst = 7; life = 0.2; speed = 1", "rate = 100; life = 0.1; speed = 1");
    assert_eq!(alive(burst, "start = 0.5", [0.1, 0.4, 0.6, 0.8]), [0, 0, 7, 0]);
    assert_eq!(alive(burst, "repeat = 0.9", [0.1, 0.95, 1.1, 1.9]), [7, 0, 7, 0]);
    assert_eq!(alive(steady, "start = 1; stop = 1.5", [0.5, 1.2, 1.5, 1.8]), [0, 10, 10, 0]);
}
