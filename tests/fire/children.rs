//! Layers that are born from the particles of others.

use glam::DVec3;
use pyrelight::Particle;

use crate::support::{Sketch, assert_near, gpu, light};

/// Three particles that fly apart, and slow down.
const DEBRIS: &str =
    "burst = 3; rate = 0; life = 1; speed = 2; drag = 0.7; force = [0, -1, 0]; alpha = 0";

fn with_child(parent: &Sketch, name: &str, keys: &str) -> Sketch {
    parent.set(&format!("effect.test.{name} = {{ {} }}", keys.replace(';', ",")))
}

fn of_layer(sketch: &Sketch, time: f64, layer: &str) -> Vec<Particle> {
    gpu().list(&sketch.at(time)).into_iter().filter(|particle| &*particle.layer == layer).collect()
}

/// From a child to the nearest of `parents`.
fn apart(child: &Particle, parents: &[Particle]) -> f64 {
    let distances = parents.iter().map(|p| DVec3::from(p.position).distance(child.position.into()));
    distances.fold(f64::MAX, f64::min)
}

#[test]
fn a_trail_lies_where_its_parents_were() {
    let sketch = with_child(
        &Sketch::new(DEBRIS),
        "trail",
        "parent = { layer = 'main' }; rate = 20; life = 5",
    );
    assert_eq!(of_layer(&sketch, 0.5, "trail").len(), 3 * 10);
    let trail = of_layer(&sketch, 2.0, "trail");
    assert_eq!(trail.len(), 3 * 20);
    for child in trail.iter().step_by(7) {
        let parents = of_layer(&sketch, 2.0 - f64::from(child.age), "main");
        assert!(apart(child, &parents) < 2e-3, "{child:?}");
    }
}

#[test]
fn a_burst_comes_where_a_parent_dies_with_its_velocity_and_hue() {
    let parent = Sketch::new(DEBRIS).layer("color = [0.2, 0.1, 0]; life = 0.708");
    let keys = "parent = { layer = 'main', on = 'death', color = true }; burst = 4; life = 5; inherit = 0.5";
    let sketch = with_child(&parent, "burst", keys);
    assert_eq!(of_layer(&sketch, 0.705, "burst"), []);
    let (parents, children) = (of_layer(&sketch, 0.707, "main"), of_layer(&sketch, 0.709, "burst"));
    assert_eq!(children.len(), 12);
    for (child, parent) in children.iter().zip(parents.iter().flat_map(|parent| [parent; 4])) {
        assert!(apart(child, &parents) < 5e-3);
        assert_near(
            child.velocity[0].into(),
            f64::from(parent.velocity[0]) / 2.0,
            0.01,
            "velocity",
        );
        assert_near((child.color[1] / child.color[0]).into(), 0.5, 0.05, "hue");
    }
}

#[test]
fn a_burst_comes_at_the_first_hit_and_without_one_never() {
    let shot = Sketch::new(
        "burst = 1; rate = 0; life = 2; velocity = [3, 0, 0]; collide = die; alpha = 0; size = 0.01",
    );
    let sketch = with_child(
        &shot,
        "sparks",
        "parent = { layer = 'main', on = 'hit' }; burst = 5; life = 3; collide = false",
    );
    assert_eq!(of_layer(&sketch, 1.5, "sparks"), []);
    assert_eq!(gpu().renderer().lights(sketch.at(1.5).fires()), []);
    let walled = sketch.set("collider = [{ position = [2, 0, 0] }]");
    let sparks = of_layer(&walled, 1.5, "sparks");
    assert_eq!(sparks.len(), 5);
    assert!(
        sparks.iter().all(|p| (p.position[0] - 1.5).abs() < 0.01 && (p.age - 1.0).abs() < 0.02)
    );
    assert_near(gpu().renderer().lights(walled.at(1.5).fires())[0].position[0], 1.5, 0.2, "light");
}

fn three_generations() -> Sketch {
    let rockets = Sketch::new(
        "rate = 7; life = { mean = 0.5, variance = 0.2 }; velocity = [0, 1, 0]; speed = 0.5; alpha = 0; turbulence = true",
    );
    let stars = with_child(
        &rockets,
        "stars",
        "parent = { layer = 'main', on = 'death' }; burst = 24; life = 0.4; speed = 1; alpha = 0",
    );
    with_child(
        &stars,
        "glitter",
        "parent = { layer = 'stars' }; rate = 400; life = 0.3; drag = 1; alpha = 0.02",
    )
}

#[test]
fn playing_equals_seeking_through_three_generations_among_moving_colliders() {
    let ball = "collider = [{ kind = 'sphere', radius = 0.3, path = [{ time = 0 }, { time = 2, position = [0, 1.5, 0] }] }]";
    let (sketch, mut gpu) = (three_generations().set(ball), gpu());
    let mut world = sketch.at(0.0);
    for frame in 0..=60 {
        world.seek(f64::from(frame) * 0.023).unwrap();
        gpu.list(&world);
    }
    let played = gpu.list(&world);
    assert!(played.iter().filter(|particle| &*particle.layer == "glitter").count() > 1000);
    gpu.renderer().reset();
    assert!(played == gpu.list(&world));
}

#[test]
fn thinning_keeps_the_light_of_children_and_the_cpu_knows_it() {
    let sketch = three_generations();
    let whole = light(&gpu().linear(&sketch.at(2.0)));
    let thinned = sketch.set("detail.budget = 3000").at(2.0);
    let alive = |world| gpu().stats(world).alive;
    let all = sketch.at(2.0);
    assert!(alive(&thinned) < alive(&all) / 2);
    assert_near(light(&gpu().linear(&thinned)), whole, 0.05, "thinned");
    let power = gpu().renderer().lights(thinned.fires())[0].power;
    assert_near(f64::from(power) * 3.0 * 32.0 * 32.0, whole, 0.3, "power");
}

#[test]
fn a_family_that_cannot_be_is_refused_with_its_cause() {
    let child = |keys: &str| with_child(&Sketch::new(DEBRIS), "child", keys);
    for (sketch, cause) in [
        (child("parent = { layer = 'nobody' }"), "no layer `nobody`"),
        (
            child("parent = { layer = 'main' }").layer("parent = { layer = 'child', on = 'hit' }"),
            "form a loop",
        ),
        (child("parent = { layer = 'main', on = 'death' }"), "needs a `burst`"),
        (child("parent = { layer = 'main' }; life = 60"), "above the limit of 60"),
        (child("parent = { layer = 'main' }; rate = 1e8"), "children"),
        (
            with_child(&three_generations(), "more", "parent = { layer = 'glitter' }"),
            "3 generations",
        ),
    ] {
        let message = sketch.scene().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
