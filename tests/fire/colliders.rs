//! Particles against solids: nothing gets through, flames spread, and seeking stays exact.

use pyrelight::{Collider, ColliderShape, Fires, Mesh, Particle, World};

use crate::support::{Dice, FLAME, Gpu, Sketch, gpu, open, world_at};

/// The near face of a wall 5 cm thick.
const WALL: f64 = 2.0;
const JET: &str = "rate = 3000; life = 1; axis = [1, 0, 0]; speed = 9; drag = 0.5; size = 0.02; \
    shape = { kind = 'cone', radius = 0.05, angle = 4 }";

fn flamethrower(changes: &[&str]) -> World {
    world_at(&open("flamethrower", &[&["detail.budget = 30000"], changes].concat()), 2.013)
}

fn extreme(particles: &[Particle], measure: impl Fn([f64; 3]) -> f64) -> f64 {
    assert!(particles.len() > 100);
    particles.iter().map(|particle| measure(particle.position)).fold(f64::MIN, f64::max)
}

fn assert_as_sought(gpu: &mut Gpu, world: &World, what: impl std::fmt::Debug) {
    let played = gpu.list(world);
    gpu.renderer().reset();
    assert!(!played.is_empty() && played == gpu.list(world), "{what:?}");
}

/// A square in the plane x = 0.
fn pane() -> Mesh {
    let corners = [[0.0, -9.0, -9.0], [0.0, 9.0, -9.0], [0.0, 9.0, 9.0], [0.0, -9.0, 9.0]];
    Mesh::new(&corners, &[0, 1, 2, 0, 2, 3]).unwrap()
}

#[test]
fn a_flamethrower_spreads_over_a_thin_wall_and_puts_nothing_behind_it() {
    let wall = "collider = [{ position = [2.025, 1, 0], size = [0.05, 30, 30] }]";
    for tick_rate in ["tick_rate = 10", "tick_rate = 60"] {
        let (mut gpu, free, world) =
            (gpu(), flamethrower(&[tick_rate]), flamethrower(&[tick_rate, wall]));
        let particles = gpu.list(&world);
        assert!(extreme(&particles, |[x, ..]| x) <= WALL, "{tick_rate}");

        let width = |particles: &[Particle]| {
            let is_at_wall =
                |p: &&Particle| &*p.layer == "flame" && (p.position[0] - WALL).abs() < 0.3;
            let squares: Vec<_> =
                particles.iter().filter(is_at_wall).map(|p| p.position[2].powi(2)).collect();
            crate::support::mean(&squares).sqrt()
        };
        let (spread, jet) = (width(&particles), width(&gpu.list(&free)));
        assert!(spread >= 2.0 * jet, "{tick_rate}: {spread} against {jet}");

        assert!(gpu.renderer().lights(free.fires())[0].position[0] > WALL);
        assert!(gpu.renderer().lights(world.fires())[0].position[0] < WALL);
        let [before, behind] = [[WALL - 0.1, 1.1, 0.0], [WALL + 0.15, 1.1, 0.0]];
        assert!(free.fires().heat_at(behind).is_some_and(|heat| heat.in_flame));
        assert!(world.fires().heat_at(before).is_some_and(|heat| heat.in_flame));
        assert_eq!(world.fires().heat_at(behind), None);
        let id = world.fires().ids().next().unwrap();
        assert!(world.fires().flame_bounds(id).unwrap()[1][0] <= WALL + 1e-3);
    }
}

#[test]
fn a_flame_spreads_outward_under_a_ceiling() {
    let ceiling = "collider = [{ kind = 'plane', position = [0, 0.5, 0], rotation = [180, 0, 0] }]";
    let reach = |changes: &[&str]| {
        let scene = open("burner", &[&["detail.budget = 60000"], changes].concat());
        let mut radii = Vec::new();
        for frame in 0..12 {
            let particles = gpu().list(&world_at(&scene, 3.0 + f64::from(frame) * 0.17));
            assert!(changes.is_empty() || extreme(&particles, |[_, y, _]| y) <= 0.5);
            let high = particles.iter().filter(|it| it.position[1] > 0.35 && it.alpha > 0.02);
            radii.extend(high.map(|particle| particle.position[0].hypot(particle.position[2])));
        }
        radii.sort_by(f64::total_cmp);
        radii[radii.len() * 98 / 100]
    };
    let (free, under) = (reach(&[]), reach(&[ceiling]));
    println!("reach {under:.2} m under the ceiling, {free:.2} m without it");
    assert!(under > 1.5 * free, "{under} against {free}");
}

#[test]
fn no_kind_of_collider_lets_a_particle_in() {
    type Outside = fn([f64; 3]) -> f64;
    let kinds: [(ColliderShape, [f32; 3], Outside); 4] = [
        (ColliderShape::Sphere(0.5), [0.0; 3], |[x, y, z]| (x - WALL).hypot(y).hypot(z) - 0.5),
        (ColliderShape::Capsule { radius: 0.3, length: 8.0 }, [90.0, 0.0, 0.0], |[x, y, _]| {
            (x - WALL).hypot(y) - 0.3
        }),
        (ColliderShape::Plane, [0.0, 0.0, 90.0], |[x, ..]| WALL - x),
        (ColliderShape::Mesh { mesh: pane().into(), scale: 1.0 }, [0.0; 3], |[x, ..]| WALL - x),
    ];
    for (shape, rotation, outside) in kinds {
        for response in ["slide", "bounce"] {
            let mut world = Sketch::new(JET)
                .layer(&format!("collide = {response}"))
                .set("tick_rate = 20")
                .at(0.0);
            let mut collider = Collider::new(shape.clone(), [WALL, 0.0, 0.0]);
            collider.rotation = rotation;
            world.fires_mut().add_collider(collider).unwrap();
            world.seek(1.5).unwrap();
            let deepest = extreme(&gpu().list(&world), |place| -outside(place));
            assert!((-0.2..=0.0).contains(&deepest), "{shape:?} {response}: {deepest}");
        }
    }
}

#[test]
fn particles_bounce_die_or_pass_as_their_layer_says() {
    let wall = Sketch::new(JET)
        .layer("drag = 0")
        .set("collider = [{ position = [2.5, 0, 0], size = [1, 9, 9] }]");
    let old = |keys: &str| -> Vec<Particle> {
        gpu()
            .list(&wall.layer(keys).at(2.0))
            .into_iter()
            .filter(|particle| particle.age > 0.3)
            .collect()
    };
    let bounced = old("bounce = 0.25; position = [0, 1, 0]");
    assert!(bounced.len() > 1000 && bounced.iter().all(|p| (p.velocity[0] + 2.25).abs() < 0.05));
    assert_eq!(old("collide = die").len(), 0);
    assert!(old("collide = false").iter().all(|particle| particle.position[0] > WALL));
}

#[test]
fn a_moving_collider_pushes_particles_and_replays_nothing() {
    let (mut gpu, mut world) = (
        gpu(),
        Sketch::new("burst = 500; rate = 0; life = 9; shape = 'sphere'; size = 0.01").at(0.0),
    );
    let paddle = Collider::new(ColliderShape::Box([0.02, 5.0, 5.0]), [-1.0, 0.0, 0.0]);
    let id = world.fires_mut().add_collider(paddle).unwrap();
    for frame in 1..=12 {
        world.seek(f64::from(frame) / 60.0).unwrap();
        world
            .fires_mut()
            .move_collider(id, [f64::from(frame) * 0.15 - 1.0, 0.0, 0.0], [0.0; 3])
            .unwrap();
        assert!(gpu.stats(&world).ticks == 1 || frame == 1);
    }
    assert!(extreme(&gpu.list(&world), |[x, ..]| -x) < -0.6);
    assert_as_sought(&mut gpu, &world, "pushed");
}

#[test]
fn whatever_a_game_does_to_colliders_playing_equals_seeking() {
    for seed in 0..4 {
        let (mut gpu, mut dice) = (gpu(), Dice::new(seed));
        let mut world = Sketch::new(FLAME).layer("rate = 600").at(0.0);
        let fire = world.fires().ids().next().unwrap();
        let mut ids = vec![
            world
                .fires_mut()
                .add_collider(Collider::new(ColliderShape::Sphere(0.2), [0.0, 0.7, 0.0]))
                .unwrap(),
        ];
        let (mut saved, mut time) = (world.fires().to_bytes().unwrap(), 0.5);
        for frame in 0..40 {
            time += dice.pick(&[0.004, 1.0 / 60.0, 0.05]);
            world.seek(time).unwrap();
            let place = [dice.below(5) as f64 * 0.1 - 0.2, 0.3 + dice.below(5) as f64 * 0.2, 0.0];
            let (fires, id) = (world.fires_mut(), dice.pick(&ids));
            match dice.below(12) {
                0 => ids.push(
                    fires.add_collider(Collider::new(ColliderShape::Box([0.3; 3]), place)).unwrap(),
                ),
                1 => _ = fires.remove_collider(id),
                2 => saved = fires.to_bytes().unwrap(),
                3 => {
                    *fires = Fires::from_bytes(&saved).unwrap();
                    fires.set_time(time).unwrap();
                }
                4..=6 => fires.move_to(fire, [place[0], 0.0, 0.0]).unwrap(),
                _ => _ = fires.move_collider(id, place, [0.0, 0.0, 9.0 * frame as f32]),
            }
            gpu.list(&world);
            if frame % 10 == 9 {
                assert_as_sought(&mut gpu, &world, (seed, frame));
            }
        }
    }
}

#[test]
fn a_maps_walls_stop_a_jet_only_when_asked() {
    let map = Sketch::new(JET)
        .layer("position = [0, 0.5, 1]; life = 0.6")
        .set("map = { rows = ['..W..', '..W..', '..W..'], legend = { W = { wall = 9 } } }");
    assert!(extreme(&gpu().list(&map.at(1.0)), |[x, ..]| x) > 2.5);
    let inside = gpu().list(&map.set("map.collide = true").at(1.0));
    let behind = inside.iter().filter(|p| p.position[0] > 1.5 && (p.position[2] - 1.0).abs() < 1.4);
    assert_eq!(behind.count(), 0);
}
