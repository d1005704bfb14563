//! Particles against the closed forms of their equations of motion.

use glam::{DVec3, Vec3};

use crate::support::{Sketch, assert_near, gpu};

/// One particle, with steps short enough to be held against smooth motion.
fn lone(layer: &str) -> Sketch {
    Sketch::new("burst = 1; life = 2").layer(layer).set("tick_rate = 480")
}

#[track_caller]
fn assert_follows(sketch: &Sketch, path: impl Fn(f64) -> [f64; 3]) {
    let mut world = sketch.at(0.0);
    for time in [0.25, 0.7771, 1.5] {
        world.seek(time).unwrap();
        let particles = gpu().list(&world);
        let (found, expected) = (DVec3::from(particles[0].position), DVec3::from(path(time)));
        assert!(found.distance(expected) < 0.015, "at {time} s: {found} for {expected}");
        let slope = (DVec3::from(path(time + 1e-4)) - expected) / 1e-4;
        let velocity = Vec3::from(particles[0].velocity).as_dvec3();
        assert!(velocity.distance(slope) < 0.04, "at {time} s: {velocity} m/s for {slope}");
        assert_near(particles[0].age.into(), time, 1e-4, "age");
    }
}

#[test]
fn acceleration_is_force_over_mass() {
    let sketch = lone("velocity = [1, 2, 0]; force = [0, -8, 4]; mass = 4");
    assert_follows(&sketch, |t| [t, 2.0 * t - t * t, t * t / 2.0]);
}

#[test]
fn buoyancy_follows_its_curve_whatever_the_mass() {
    let sketch = lone("buoyancy = { start = 4, end = 0 }; mass = 9");
    assert_follows(&sketch, |t| [0.0, 2.0 * t * t - t.powi(3) / 3.0, 0.0]);
}

#[test]
fn drag_relaxes_velocity_to_the_wind() {
    let sketch = lone("velocity = [0, 4, 0]; drag = 2");
    let coasted = |t: f64| (1.0 - (-2.0 * t).exp()) / 2.0;
    assert_follows(&sketch, |t| [0.0, 4.0 * coasted(t), 0.0]);
    let windy = sketch.set("wind = [3, 0, 0]");
    assert_follows(&windy, |t| [3.0 * (t - coasted(t)), 4.0 * coasted(t), 0.0]);
    // The wind belongs to the world, and does not grow with the fire.
    let large = windy.emitter("scale = 2");
    assert_follows(&large, |t| [3.0 * (t - coasted(t)), 8.0 * coasted(t), 0.0]);
    assert_follows(&windy.layer("drag = 0"), |t| [0.0, 4.0 * t, 0.0]);
}

#[test]
fn pull_swings_a_particle_about_the_axis() {
    let sketch = lone("position = [1, 0, 0]; velocity = [0, 1, 1]; pull = 4");
    assert_follows(&sketch, |t| [(2.0 * t).cos(), t, (2.0 * t).sin() / 2.0]);
}

#[test]
fn radial_acceleration_can_hold_a_circle() {
    let sketch = lone("position = [1, 0, 0]; velocity = [0, 0, 2]; radial = -4");
    assert_follows(&sketch, |t| [(2.0 * t).cos(), 0.0, (2.0 * t).sin()]);
}

#[test]
fn a_bounce_keeps_its_share_of_the_speed() {
    // It falls 1 m in 1 s, and lands at 2 m/s.
    let sketch = lone("velocity = [1, 0, 0]; force = [0, -2, 0]").emitter("position = [0, 1, 0]");
    assert_follows(&sketch, |t| [t, 1.0 - t * t, 0.0]);
    assert_follows(&sketch.layer("bounce = 0.5"), |t| match t - 1.0 {
        ..0.0 => [t, 1.0 - t * t, 0.0],
        since => [1.0 + since / 2.0, since - since * since, 0.0],
    });
}

#[test]
fn no_ember_sinks_through_the_ground() {
    let sketch =
        Sketch::new("rate = 2000; life = 3; speed = 3; force = [0, -9.8, 0]; bounce = 0.4");
    let particles = gpu().list(&sketch.emitter("position = [0, 0.5, 0]; scale = 0.7").at(4.0));
    let lowest = particles.iter().map(|particle| particle.position[1]).fold(f64::MAX, f64::min);
    assert!((-1e-4..0.01).contains(&lowest), "{lowest}");
}

#[test]
fn a_particle_inherits_its_share_of_the_emitters_velocity() {
    let sketch = lone("delay = 0").emitter("velocity = [4, 0, 0]; scale = 3");
    assert_follows(&sketch, |_| [0.0; 3]);
    assert_follows(&sketch.layer("inherit = 0.5"), |t| [2.0 * t, 0.0, 0.0]);
}

#[test]
fn an_orbit_spirals_round_the_axis() {
    let orbit = "orbit = { radius = { start = 2, end = 0 }, speed = 90 }";
    assert_follows(&lone(orbit).layer("axis = [0, 0, 1]; heading = 90"), |t| {
        let (sin, cos) = (90.0 + 90.0 * t).to_radians().sin_cos();
        [(2.0 - t) * cos, (2.0 - t) * sin, 0.0]
    });
}

#[test]
fn rotation_turns_births_but_not_forces() {
    let sketch = lone("velocity = [0, 2, 0]; buoyancy = 2").emitter("rotation = [0, 0, -90]");
    assert_follows(&sketch, |t| [2.0 * t, t * t, 0.0]);
}

#[test]
fn turbulence_is_coherent_and_as_strong_as_stated() {
    let flow = "burst = 4000; turbulence = { strength = 0.5, octaves = 2 }";
    let [wide, narrow] = [20.0, 0.002].map(|edge| {
        let shape = format!("shape = {{ kind = 'box', size = [{edge}, {edge}, {edge}] }}");
        let particles = gpu().list(&Sketch::new(flow).layer(&shape).at(0.1));
        let velocities = particles.iter().map(|particle| Vec3::from(particle.velocity));
        let middle = velocities.clone().sum::<Vec3>() / 4000.0;
        (velocities.map(|v| v.distance_squared(middle)).sum::<f32>() / 12_000.0).sqrt()
    });
    assert_near(wide.into(), 0.5, 0.1, "speed along an axis");
    assert!(narrow < 0.02, "neighbours differ by {narrow} m/s");
}

#[test]
fn a_layer_that_needs_no_step_goes_where_steps_would_take_it() {
    let free = Sketch::new(
        "rate = 200; life = 2; speed = 1; buoyancy = 0.5; mass = { mean = 2, variance = 1 };
        force = { mean = [1, -9, 0], variance = 2 }",
    );
    let free = free.set("tick_rate = 20").emitter("velocity = [1, 0, 0]; scale = 1.5");
    let mut gpu = gpu();
    let [(flown, skipped), (stepped, taken)] =
        [free.clone(), free.layer("drag = 1e-20")].map(|it| {
            let mut world = it.at(3.0);
            gpu.list(&world);
            world.seek(3.123).unwrap();
            let dispatches = gpu.stats(&world).dispatches;
            (gpu.list(&world), dispatches)
        });
    assert_eq!((flown.len(), skipped + 1), (stepped.len(), taken));
    for (a, b) in flown.iter().zip(&stepped) {
        assert!(DVec3::from(a.position).distance(b.position.into()) < 1e-4, "{a:?} {b:?}");
        assert!(Vec3::from(a.velocity).distance(b.velocity.into()) < 1e-4, "{a:?} {b:?}");
    }
}

#[test]
fn an_attractor_pulls_at_its_strength_and_gathers_particles_at_its_point() {
    let pulled =
        "rate = 0; burst = 50; life = 9; attractor = { position = [30, 40, 0], strength = 2 }";
    for particle in gpu().list(&Sketch::new(pulled).at(1.0)) {
        assert_near(particle.velocity[0].into(), 1.2, 1e-3, &particle);
        assert_near(particle.velocity[1].into(), 1.6, 1e-3, &particle);
    }
    let near = "speed = 2; drag = 4; attractor = { position = [1, -1, 0.5], strength = 9 }";
    let settled = gpu().list(&Sketch::new(pulled).layer(near).at(6.0));
    assert_eq!(settled.len(), 50);
    for particle in settled {
        assert!(glam::DVec3::from(particle.position).distance([1.0, -1.0, 0.5].into()) < 0.01);
    }
}
