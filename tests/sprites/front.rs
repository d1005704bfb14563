//! A spreading fire, judged by its pictures.

use pyrelight::{Image, World, grid::Cell};

use crate::support::*;

const SIZE: [u32; 2] = [192, 128];
const MEADOW: &str =
    "[map]\nsize = [400, 400]\nfill = 'G'\nlegend.G.fuel = { spread = 1.0, burn = 3.0 }\n";
const LIT: &str = "[[ignition]]\ncell = [0, 0]\n";
const NO_FLAMES: [&str; 3] = ["spread.flame=false", "spread.smoke=false", "spread.props=false"];

fn picture(world: &mut World, time: f64) -> Image<f32> {
    world.seek(time).unwrap();
    linear(world, SIZE)
}

#[test]
fn the_front_is_an_unbroken_ring_of_flame_from_near_and_far() {
    for (radius, height) in [(6.0, 20.0), (60.0, 160.0)] {
        let tables = [MEADOW, LIT, DARK, "fire = 0", &from_above([0.0; 2], height)];
        let with = picture(&mut world(&tables, &[]), radius);
        let mut bare = world(&tables, &NO_FLAMES);
        let without = picture(&mut bare, radius);
        let flame = |degrees: i32, metres: f64| {
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            let red = |image| ground_color(&bare, image, [metres * cos, metres * sin])[0];
            red(&with) - red(&without)
        };
        let ring = Vec::from_iter((0..360).step_by(3).map(|degrees| {
            (0..5).map(|step| flame(degrees, radius - 0.5 * f64::from(step))).fold(0.0, f32::max)
        }));
        let mean = ring.iter().sum::<f32>() / ring.len() as f32;
        assert!(mean > 0.1 && ring.iter().all(|&light| light > 0.15 * mean), "{ring:?}");
        for metres in [0.1 * radius, 1.2 * radius + 1.5] {
            assert!((0..360).all(|degrees| flame(degrees, metres) < 0.1 * mean), "{metres} m");
        }
    }
}

#[test]
fn a_played_front_is_the_sought_one_and_replays_little() {
    let props = "[[prop]]\nsprite = 'tree'\nposition = [2, 0, 0]\n";
    let mut world = world(
        &["wind = [1, 0, 0]", MEADOW, LIT, props, &from_the_south([2.0, 0.0])],
        &["detail.lod=false"],
    );
    let mut gpu = gpu();
    let mut ticks = Vec::new();
    for frame in 180..204 {
        world.seek(f64::from(frame) / 60.0).unwrap();
        gpu.simulate(&world, SIZE).unwrap();
        ticks.push(gpu.renderer().stats().unwrap().ticks);
    }
    let played = gpu.render_linear(&world, SIZE).unwrap();
    gpu.renderer().reset();
    assert!(gpu.render_linear(&world, SIZE).unwrap() == played);
    // The others are frames in which a new stretch has caught, and that alone is replayed.
    assert!(ticks.iter().filter(|&&ticks| ticks == 1).count() >= 16, "{ticks:?}");
}

#[test]
fn ground_glows_and_then_is_black_unless_it_is_doused() {
    let mut world = world(&[MEADOW, LIT, UNLIT, &from_above([0.0; 2], 40.0)], &NO_FLAMES);
    let ground = |world: &mut World, time| {
        let image = picture(world, time);
        ground_color(world, &image, [5.0, 0.0])
    };
    let [green, glowing, black] = [2.0, 7.5, 18.0].map(|time| ground(&mut world, time));
    assert!(green[1] > green[0], "{green:?}");
    assert!(glowing[0] > 3.0 * glowing[1] && glowing[0] > 2.0 * green[0], "{glowing:?}");
    assert!(black.iter().all(|&channel| channel < 0.4 * green[1]), "{black:?}, {green:?}");
    world.seek(6.8).unwrap();
    world.douse(Cell::new(5, 0), 4.0).unwrap();
    assert!(ground(&mut world, 7.5)[0] < 0.4 * green[1]);
}

#[test]
fn a_tree_burns_with_its_cell_and_leaves_a_bare_trunk() {
    let tables = [
        "[map]\nrows = ['T']\nlegend.T = { ground = false, fuel = { burn = 4 } }",
        "[[ignition]]\ncell = [0, 0]\ntime = 2",
        UNLIT,
        "[camera]\nposition = [0, 2, 20]\ntarget = [0, 2, 0]\northo = 6",
    ];
    let mut world = world(&tables, &NO_FLAMES[..2]);
    let [whole, burning, burnt] = [1.0, 3.8, 20.0].map(|time| picture(&mut world, time));
    let count = |image: &Image<f32>, is: fn(&[f32; 4]) -> bool| {
        image.pixels().iter().filter(|it| is(it)).count()
    };
    let is_leaf: fn(&[f32; 4]) -> bool = |&[r, g, ..]| g > 1.3 * r && g > 0.02;
    let is_solid: fn(&[f32; 4]) -> bool = |pixel| pixel[0] > 1e-3;
    assert!(count(&whole, is_leaf) > 500 && count(&burnt, is_leaf) == 0);
    assert!(count(&burning, |pixel| pixel[0] > 0.5) > 200 && count(&burnt, |it| it[0] > 0.1) == 0);
    assert!((50..count(&whole, is_solid) * 2 / 3).contains(&count(&burnt, is_solid)));
}
