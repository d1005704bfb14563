//! The distributions with which particles are born, and their attributes over life.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};
use pyrelight::Particle;

use crate::support::{SAMPLINGS, Sketch, assert_near, correlation, gpu, mean};

const COUNT: usize = 20_000;

/// Fails unless the values fill 0 to 1 evenly: by their bounds, their mean, and Kolmogorov and
/// Smirnov's test at a significance of 1e-4.
#[track_caller]
fn assert_uniform(values: &[f64], what: &str) {
    let (mut sorted, count) = (values.to_vec(), values.len() as f64);
    sorted.sort_by(f64::total_cmp);
    let (least, most) = (sorted[0], sorted[sorted.len() - 1]);
    assert!(least.abs() < 0.003 && (most - 1.0).abs() < 0.003, "{what}: {least} to {most}");
    assert!(least > -1e-4 && most < 1.0001, "{what}: {least} to {most}");
    assert!((mean(values) - 0.5).abs() < 4.0 / (12.0 * count).sqrt(), "{what}: {}", mean(values));
    let gaps = sorted.iter().enumerate().map(|(rank, value)| (value - rank as f64 / count).abs());
    let widest = gaps.fold(0.0, f64::max);
    assert!(widest < 2.23 / count.sqrt(), "{what}: {widest} from uniform");
}

/// Fails unless pairs fill the unit square evenly, by chi-square at a significance of 1e-4.
#[track_caller]
fn assert_independent(a: &[f64], b: &[f64], what: &str) {
    let mut cells = [0.0; 64];
    let eighth = |value: f64| ((value * 8.0) as usize).min(7);
    a.iter().zip(b).for_each(|(&a, &b)| cells[8 * eighth(a) + eighth(b)] += 1.0);
    let expected = a.len() as f64 / 64.0;
    let chi_square: f64 = cells.iter().map(|found| (found - expected).powi(2) / expected).sum();
    assert!(chi_square < 114.0, "{what}: chi-square is {chi_square}");
}

fn columns(particles: &[Particle], row: impl Fn(&Particle) -> Vec<f64>) -> Vec<Vec<f64>> {
    let rows: Vec<_> = particles.iter().map(row).collect();
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

fn turns(v: DVec3) -> f64 {
    v.z.atan2(v.x) / TAU + 0.5
}

fn place_and_velocity(particle: &Particle) -> (DVec3, DVec3) {
    (particle.position.into(), Vec3::from(particle.velocity).as_dvec3())
}

#[test]
fn every_shape_is_filled_evenly_and_faces_outward() {
    /// From a place and an outward direction: coordinates that must be uniform, and a length that
    /// must be zero.
    type Measure = fn(DVec3, DVec3) -> (Vec<f64>, f64);
    fn off_radius(p: DVec3, out: DVec3) -> f64 {
        p.distance(out * p.length())
    }
    let shapes: [(&str, Measure); 8] = [
        ("'point'", |p, out| (vec![turns(out), out.y / 2.0 + 0.5], p.length())),
        ("{ kind = 'box', size = [1, 2, 3] }", |p, out| {
            ((p / DVec3::new(1.0, 2.0, 3.0) + 0.5).to_array().into(), out.distance(DVec3::Y))
        }),
        ("{ kind = 'disc', radius = 2 }", |p, out| {
            (vec![turns(p), p.length_squared() / 4.0], p.y.abs() + off_radius(p, out))
        }),
        ("{ kind = 'ring', radius = { mean = 2, variance = 0.5 } }", |p, out| {
            (vec![turns(p), p.length() - 1.5], p.y.abs() + off_radius(p, out))
        }),
        ("{ kind = 'sphere', radius = 2 }", |p, out| {
            (vec![turns(p), out.y / 2.0 + 0.5, p.length().powi(3) / 8.0], off_radius(p, out))
        }),
        ("{ kind = 'sphere', radius = 2, hollow = true }", |p, out| {
            (vec![turns(p), p.y / 4.0 + 0.5], p.distance(2.0 * out))
        }),
        ("{ kind = 'cone', radius = 2, angle = 60 }", |p, out| {
            let fanned = out.y - (1.0 - p.length_squared() / 8.0);
            (vec![turns(out), 2.0 * out.y - 1.0], p.y.abs() + fanned.abs())
        }),
        ("{ kind = 'line', length = 3 }", |p, out| {
            (vec![p.x / 3.0 + 0.5], p.y.hypot(p.z) + out.distance(DVec3::Y))
        }),
    ];
    let mut gpu = gpu();
    for sampling in SAMPLINGS {
        for (shape, measure) in shapes {
            let sketch = Sketch::new(&format!("burst = {COUNT}; speed = 1; shape = {shape}"));
            let particles = gpu.list(&sketch.sampling(sampling).at(0.0));
            let what = format!("{shape}, {sampling}");
            assert_eq!(particles.len(), COUNT, "{what}");
            let coordinates = columns(&particles, |particle| {
                let (place, outward) = place_and_velocity(particle);
                let (coordinates, error) = measure(place, outward);
                assert!(
                    error < 1e-3 && (outward.length() - 1.0).abs() < 1e-3,
                    "{what}: {particle:?}"
                );
                coordinates
            });
            coordinates.iter().for_each(|values| assert_uniform(values, &what));
            coordinates.windows(2).for_each(|pair| assert_independent(&pair[0], &pair[1], &what));
        }
    }
}

#[test]
fn each_particle_draws_its_own_angle_length_and_edges() {
    let mut gpu = gpu();
    for sampling in SAMPLINGS {
        let mut born = |shape: &str| -> Vec<_> {
            let sketch = Sketch::new(&format!("burst = {COUNT}; speed = 1; shape = {shape}"));
            gpu.list(&sketch.sampling(sampling).at(0.0)).iter().map(place_and_velocity).collect()
        };
        let cone = born("{ kind = 'cone', radius = 1, angle = { mean = 60, variance = 20 } }");
        let off_centre = cone.iter().filter(|(place, _)| place.length() > 0.3);
        let angles = off_centre
            .map(|(p, out)| (1.0 - (1.0 - out.y) / p.length_squared()).acos().to_degrees());
        assert_uniform(&angles.map(|angle| (angle - 40.0) / 40.0).collect::<Vec<_>>(), sampling);

        let line = born("{ kind = 'line', length = { mean = 2, variance = 1.5 } }");
        let cuboid = born("{ kind = 'box', size = { mean = [1, 2, 3], variance = [0, 2, 1] } }");
        for (particles, axis, edge, variance) in [
            (&line, 0, 2.0, 1.5),
            (&cuboid, 0, 1.0, 0.0),
            (&cuboid, 1, 2.0, 2.0),
            (&cuboid, 2, 3.0, 1.0),
        ] {
            let squares: Vec<_> = particles.iter().map(|(place, _)| place[axis].powi(2)).collect();
            let farthest = squares.iter().copied().fold(0.0, f64::max).sqrt();
            assert_near(farthest, (edge + variance) / 2.0, 0.03, sampling);
            let expected = (edge * edge + variance * variance / 3.0) / 12.0;
            assert_near(mean(&squares), expected, 0.04, sampling);
        }
    }
}

#[test]
fn sheets_are_rings_of_equal_share_within_their_circle() {
    let shape = "{ kind = 'sheets', count = 5, radius = 0.1, within = 0.5 }";
    let sketch = Sketch::new(&format!("burst = {COUNT}; speed = 1; shape = {shape}"));
    for sampling in SAMPLINGS {
        let mut rings: Vec<(DVec3, Vec<f64>)> = Vec::new();
        for particle in gpu().list(&sketch.sampling(sampling).at(0.0)) {
            let (place, outward) = place_and_velocity(&particle);
            assert!(place.length() < 0.5001 && place.y.abs() < 1e-5, "{particle:?}");
            let centre = place - 0.1 * outward;
            match rings.iter_mut().find(|(known, _)| known.distance(centre) < 1e-3) {
                Some((_, angles)) => angles.push(turns(outward)),
                None => rings.push((centre, vec![turns(outward)])),
            }
        }
        assert_eq!(rings.len(), 5);
        for (_, angles) in rings {
            assert_near(angles.len() as f64, COUNT as f64 / 5.0, 0.06, sampling);
            assert_uniform(&angles, sampling);
        }
    }
}

#[test]
fn attributes_are_uniform_within_their_variance_and_independent() {
    let sketch = Sketch::new(
        "burst = 100_000; life = { mean = 2, variance = 0.5 };
        position = { mean = [1, 2, 3], variance = [0.5, 1, 2] };
        velocity = { mean = [-1, 0, 1], variance = [2, 1, 0.5] };
        size = { mean = 0.3, variance = 0.1 }; alpha = { mean = 0.5, variance = 0.5 };
        color = { mean = [0.5, 1, 2], variance = 0.5 }",
    );
    for sampling in SAMPLINGS {
        let particles = gpu().list(&sketch.sampling(sampling).at(0.0));
        assert_eq!(particles.len(), 100_000);
        let attributes = columns(&particles, |p| {
            let (place, velocity) = place_and_velocity(p);
            let three = [
                (place - DVec3::new(0.5, 1.0, 1.0)) / DVec3::new(1.0, 2.0, 4.0),
                (velocity - DVec3::new(-3.0, -1.0, 0.5)) / DVec3::new(4.0, 2.0, 1.0),
                (Vec3::from(p.color) - Vec3::new(0.0, 0.5, 1.5)).as_dvec3(),
                Vec3::new(p.life - 1.5, (p.size - 0.2) / 0.2, p.alpha).as_dvec3(),
            ];
            three.iter().flat_map(DVec3::to_array).collect()
        });
        for (i, a) in attributes.iter().enumerate() {
            assert_uniform(a, &format!("attribute {i}, {sampling}"));
            for (j, b) in attributes[..i].iter().enumerate() {
                let r = correlation(a, b);
                assert!(r.abs() < 0.02, "attributes {i} and {j} correlate by {r}, {sampling}");
            }
        }
    }
}

#[test]
fn force_and_mass_vary_from_particle_to_particle() {
    let sketch = Sketch::new(&format!(
        "burst = {COUNT}; life = 2; force = {{ mean = [6, 0, 0], variance = [0, 3, 0] }};
        mass = {{ mean = 2, variance = 1 }}"
    ));
    for sampling in SAMPLINGS {
        let drawn = columns(&gpu().list(&sketch.sampling(sampling).at(1.0)), |particle| {
            let (_, velocity) = place_and_velocity(particle);
            let mass = 6.0 / velocity.x;
            vec![(mass - 1.0) / 2.0, velocity.y * mass / 6.0 + 0.5]
        });
        drawn.iter().for_each(|values| assert_uniform(values, sampling));
        assert_independent(&drawn[0], &drawn[1], sampling);
    }
}

#[test]
fn attributes_follow_their_curves_over_life() {
    let sketch = Sketch::new(
        "rate = 500; life = { mean = 1, variance = 0.3 }; size = { start = 0.2, end = 0.6 };
        color = { start = [1, 0.5, 0], end = [0, 0.25, 2] };
        alpha = [[0.1, 0], [0.3, 1], [0.5, 0.5], [0.9, 0.1]]",
    );
    let particles = gpu().list(&sketch.emitter("scale = 2; tint = [1, 2, 1]").at(2.004));
    assert_near(particles.len() as f64, 500.0, 0.03, "count");
    for particle in particles {
        let at = particle.age / particle.life;
        let alpha = match at {
            ..0.3 => (5.0 * (at - 0.1)).max(0.0),
            ..0.5 => 1.0 - 2.5 * (at - 0.3),
            _ => (1.0 - at).max(0.1),
        };
        let color = Vec3::new(1.0, 1.0, 0.0).lerp(Vec3::new(0.0, 0.5, 2.0), at);
        let errors = [particle.size - 0.4 - 0.8 * at, particle.alpha - alpha];
        assert!(errors.iter().all(|error| error.abs() < 1e-4), "{particle:?}");
        assert!(color.abs_diff_eq(particle.color.into(), 1e-4), "{particle:?}");
    }
}

#[test]
fn two_ends_are_drawn_apart_and_keys_together() {
    let spread = "{ mean = 1, variance = 0.5 }";
    let sketch = Sketch::new(&format!(
        "burst = {COUNT}; size = {{ start = {spread}, end = {spread} }};
        alpha = [{{ at = 0, value = {spread} }}, {{ at = 1, value = {spread} }}]"
    ));
    let [young, old] = [0.0, 0.999].map(|time| {
        columns(&gpu().list(&sketch.at(time)), |p| vec![p.size.into(), p.alpha.into()])
    });
    assert!(correlation(&young[0], &old[0]).abs() < 0.03);
    assert!(correlation(&young[1], &old[1]) > 0.999);
}

#[test]
fn hotter_is_brighter_by_the_fourth_power_and_whiter() {
    let [cool, hot] = [1500, 3000].map(|kelvin| {
        gpu().list(&Sketch::new(&format!("burst = 1; temperature = {kelvin}")).at(0.5))[0].color
    });
    assert_near(cool[0].into(), 1.0, 1e-3, "red at 1,500 K");
    assert_near(hot[0].into(), 16.0, 1e-3, "red at 3,000 K");
    assert!(cool[1] < 0.2 && cool[2] < 0.01, "{cool:?}");
    assert!((0.4..0.55).contains(&(hot[1] / hot[0])) && hot[2] < hot[1] / 2.0, "{hot:?}");
}

#[test]
fn taper_shortens_life_towards_the_rim() {
    let sketch = Sketch::new("burst = 500; taper = 0.5; shape = { kind = 'disc', radius = 2 }");
    for particle in gpu().list(&sketch.at(0.0)) {
        let expected = 1.0 - 0.5 * DVec3::from(particle.position).length_squared() / 4.0;
        assert_near(particle.life.into(), expected, 1e-3, &particle);
    }
}
