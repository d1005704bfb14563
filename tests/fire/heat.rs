//! The heat query against the particles that the GPU has.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use pyrelight::{Particle, World, effect::Blend};

use crate::support::{gpu, open, world_at};

/// The flame is measured in cubes, this many along its longest side.
const CUBES: f64 = 16.0;
/// The query's volume is sampled at this many points along each side of its bounds.
const POINTS: u32 = 20;

/// The place and the light of each particle that gives any.
fn glowing(world: &World, particles: &[Particle]) -> Vec<(DVec3, f64)> {
    let effect = &world.fires().get(world.fires().ids().next().unwrap()).unwrap().effect;
    let burns = |p: &&Particle| {
        effect.layers.iter().any(|layer| *layer.name == *p.layer && layer.blend == Blend::Add)
    };
    let light =
        |p: &Particle| Vec3::from(p.color).element_sum() * p.alpha * p.weight * p.size * p.size;
    let lights = particles.iter().filter(burns).map(|p| (p.position.into(), light(p).into()));
    lights.filter(|&(_, light)| light > 0.0).collect()
}

/// How many of `lights`, from the first, make up `share` of their sum.
fn count_holding(share: f64, lights: impl Iterator<Item = f64> + Clone) -> usize {
    let mut left = share * lights.clone().sum::<f64>();
    1 + lights
        .take_while(|light| {
            left -= light;
            left > 0.0
        })
        .count()
}

/// Of the fewest cubes that hold 99 % of the light.
fn flame_volume(mut glowing: Vec<(DVec3, f64)>) -> f64 {
    let sides = [0, 1, 2].map(|axis| {
        glowing.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
        let at = |share| glowing[count_holding(share, glowing.iter().map(|it| it.1)) - 1].0[axis];
        at(0.99) - at(0.01)
    });
    let edge = DVec3::from(sides).max_element() / CUBES;
    let mut cubes = HashMap::new();
    for (place, light) in glowing {
        *cubes.entry((place / edge).floor().as_i64vec3()).or_insert(0.0) += light;
    }
    let mut lights: Vec<f64> = cubes.into_values().collect();
    lights.sort_by(|a, b| b.total_cmp(a));
    count_holding(0.99, lights.into_iter()) as f64 * edge.powi(3)
}

/// The share of the light that is "in the flame", and the volume of that over the flame's own.
fn measure(world: &World, particles: &[Particle]) -> [f64; 2] {
    let (fires, glowing) = (world.fires(), glowing(world, particles));
    let is_inside = |place: DVec3| fires.heat_at(place.into()).is_some_and(|heat| heat.in_flame);
    let asked = glowing.iter().step_by(glowing.len() / 4000 + 1);
    let held: f64 = asked.clone().filter(|it| is_inside(it.0)).map(|it| it.1).sum();
    let held = held / asked.map(|it| it.1).sum::<f64>();

    let [min, max] = fires.flame_bounds(fires.ids().next().unwrap()).unwrap().map(DVec3::from);
    let step = (max - min) / f64::from(POINTS);
    let lattice =
        (0..POINTS.pow(3)).map(|i| glam::uvec3(i, i / POINTS, i / POINTS.pow(2)) % POINTS);
    let inside = lattice.filter(|cell| is_inside(min + step * (cell.as_dvec3() + 0.5))).count();
    [held, inside as f64 * step.element_product() / flame_volume(glowing)]
}

/// Plays a built-in scene, with `each_frame` done to it, and measures four frames.
fn assert_fits(name: &str, edits: &[&str], each_frame: impl Fn(&mut World)) {
    let scene = open(name, &[&["detail.lod=false", "detail.budget=100000"], edits].concat());
    let (mut gpu, mut world) = (gpu(), world_at(&scene, scene.time() - 2.0));
    let mut frames = Vec::new();
    for frame in 1..=180 {
        world.seek(scene.time() - 2.0 + f64::from(frame) / 60.0).unwrap();
        each_frame(&mut world);
        if frame >= 120 && frame % 20 == 0 {
            frames.push(measure(&world, &gpu.list(&world)));
        }
    }
    println!("{name} {edits:?}: share of the light and ratio of volumes: {frames:.2?}");
    assert!(frames.iter().all(|&[held, volume]| held >= 0.85 && volume <= 3.0));
}

#[test]
fn the_flame_of_a_campfire_holds_its_light() {
    assert_fits("campfire", &[], |_| {});
}

#[test]
fn the_flame_of_a_campfire_leans_in_the_wind() {
    assert_fits("campfire", &["wind=[5,0,2]"], |_| {});
}

#[test]
fn the_flame_of_an_oil_fire_holds_its_light() {
    assert_fits("oil-fire", &[], |_| {});
}

#[test]
fn the_flame_of_an_oil_fire_leans_in_the_wind() {
    assert_fits("oil-fire", &["wind=[4,0,0]"], |_| {});
}

#[test]
fn the_flame_of_a_flamethrower_trails_its_swing() {
    assert_fits("flamethrower", &[], |world| {
        let (id, time) = (world.fires().ids().next().unwrap(), world.time() as f32);
        world.fires_mut().turn(id, [0.0, 50.0 * (3.0 * time).sin(), 0.0]).unwrap();
    });
}

#[test]
fn a_fires_bounds_hold_its_particles_and_little_else() {
    let mut gpu = gpu();
    for name in ["campfire", "flamethrower", "explosion"] {
        let scene = open(name, &["detail.budget=20000", "wind=[1,0,0]"]);
        let world = world_at(&scene, scene.time());
        let id = world.fires().ids().next().unwrap();
        let [min, max] = world.fires().bounds(id).unwrap().map(DVec3::from);
        let particles = gpu.list(&world);
        let places = particles.iter().map(|p| DVec3::from(p.position));
        let outside = places.filter(|&place| place.clamp(min, max) != place).count();
        let [low, high] = particles.iter().fold([DVec3::MAX, DVec3::MIN], |[low, high], p| {
            let (place, radius) = (DVec3::from(p.position), f64::from(p.size) / 2.0);
            [low.min(place - radius), high.max(place + radius)]
        });
        let ratio = (max - min).length() / (high - low).length();
        println!("{name}: {outside} of {} outside, diagonal × {ratio:.2}", particles.len());
        assert!(outside * 100 <= particles.len() && ratio < 2.0);
    }
}
