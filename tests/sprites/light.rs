//! Fire lights the world, and walls and actors shade it.

use pyrelight::World;

use crate::support::*;

const SIZE: [u32; 2] = [160, 160];
const PLAIN: &str = "[map]\nsize = [41, 41]\n";

fn red_at(world: &World, place: [f64; 2]) -> f32 {
    ground_color(world, &linear(world, SIZE), place)[0]
}

fn correlation(pairs: &[[f32; 2]]) -> f32 {
    let mean = |side: usize| pairs.iter().map(|pair| pair[side]).sum::<f32>() / pairs.len() as f32;
    let moment = |a: usize, b: usize| -> f32 {
        pairs.iter().map(|pair| (pair[a] - mean(a)) * (pair[b] - mean(b))).sum()
    };
    moment(0, 1) / (moment(0, 0) * moment(1, 1)).sqrt()
}

#[test]
fn the_floor_follows_the_brightness_of_the_flame() {
    let fire = "[[emitter]]\neffect = \"campfire\"\n";
    let side = "[camera]\nposition = [0, 0.8, 4]\ntarget = [0, 0.8, 0]\n";
    let mut alone = world(&[fire, side], &[]);
    let mut on_floor = world(&[fire, PLAIN, DARK, &from_above([2.5, 0.0], 1.0)], &[]);
    let times = || (0..60).map(|frame| 3.0 + f64::from(frame) / 15.0);
    let play = |world: &mut World| -> Vec<f32> {
        let frame = |time| {
            world.seek(time).unwrap();
            total_red(&linear(world, [96, 96]))
        };
        times().map(frame).collect()
    };
    let pairs: Vec<_> =
        play(&mut alone).into_iter().zip(play(&mut on_floor)).map(Into::into).collect();
    let correlation = correlation(&pairs);
    println!("correlation {correlation:.3}");
    assert!(correlation > 0.9, "{correlation}");
}

/// A lamp on cell (5, 5), with a wall of `height` two cells to the east.
fn walled(height: f32, view: f64) -> World {
    let rows = (0..11).map(|y| if (4..7).contains(&y) { ".......@....." } else { "............." });
    let map =
        format!("[map]\nrows = {:?}\nlegend.\"@\".wall = {height}\n", rows.collect::<Vec<_>>());
    world(&[&map, DARK, &lamp([5.0, 0.8, 5.0]), &from_above([8.0, 6.0], view)], &[])
}

/// The share of the light that a wall of `height` leaves at a place.
fn left_by_wall(height: f32, place: [f64; 2]) -> f32 {
    red_at(&walled(height, 10.0), place) / red_at(&walled(0.0, 10.0), place)
}

#[test]
fn the_cell_behind_a_wall_is_dark() {
    // The two views are lit texel by texel, and at a reduced resolution.
    for (view, size) in [(10.0, [320, 320]), (14.0, SIZE)] {
        let world = walled(2.0, view);
        let image = linear(&world, size);
        let [behind, open] =
            [[8.0, 5.0], [5.0, 8.0]].map(|cell| ground_color(&world, &image, cell)[0]);
        assert!(
            open > 0.02 && behind < 0.01 * open,
            "{behind} behind the wall, {open} in the open"
        );
    }
}

#[test]
fn a_shadow_has_a_soft_edge() {
    // The corner of the wall is on the diagonal from the lamp.
    let shares = [-0.8, 0.0, 0.8].map(|aside| left_by_wall(2.0, [9.0 - aside, 9.0 + aside]));
    assert!(shares[0] < 0.05 && (0.2..0.9).contains(&shares[1]) && shares[2] > 0.95, "{shares:?}");
}

#[test]
fn a_low_wall_casts_a_short_shadow() {
    let [near, far] = [7.95, 10.5].map(|x| left_by_wall(0.35, [x, 5.0]));
    assert!(near < 0.3 && far > 0.9, "{near} near, {far} far");
}

#[test]
fn an_actor_throws_its_shadow_away_from_the_fire() {
    let (fire, view) = (lamp([-2.0, 0.3, 0.0]), from_above([0.0, 0.0], 6.0));
    let actor = "[[squad]]\nstart = [0, 0]\nfollowers = 0\n";
    let (with, without) =
        (world(&[PLAIN, DARK, &fire, &view, actor], &[]), world(&[PLAIN, DARK, &fire, &view], &[]));
    let [towards, away] = [-1.0, 1.2].map(|x| red_at(&with, [x, 0.0]) / red_at(&without, [x, 0.0]));
    assert!(towards > 0.99 && away < 0.5, "{towards} towards the fire, {away} away from it");
}

#[test]
fn the_light_has_the_colour_of_the_fire_and_the_strength_asked_for() {
    let color = |overrides: &[&str]| {
        let world = world(&[PLAIN, DARK, &lamp([0.0; 3]), &from_above([1.5, 0.0], 1.0)], overrides);
        ground_color(&world, &linear(&world, SIZE), [1.5, 0.0])
    };
    let [red, green, blue] = color(&[]);
    assert!(red > green && green > 2.0 * blue, "{red} {green} {blue}");
    let witchfire = color(&["effect.lamp.flame.color=[0.05, 1, 0.05]"]);
    assert!(witchfire[1] > 3.0 * witchfire[0], "{witchfire:?}");
    assert_eq!(color(&["lighting.fire=0"]), [0.0; 3]);
    // A stronger light also reaches farther, which adds a little.
    for doubling in ["emitter.0.light=2", "lighting.fire=2"] {
        let gain = color(&[doubling])[0] / red;
        assert!((2.0..2.15).contains(&gain), "{doubling} gave {gain}");
    }
}

#[test]
fn thinning_a_fire_does_not_dim_its_light() {
    let seen = |budget: &str| {
        let world = world(&[PLAIN, DARK, &lamp([0.0; 3]), &from_above([0.0; 2], 6.0)], &[budget]);
        let mut gpu = gpu();
        let red = ground_color(&world, &gpu.render_linear(&world, SIZE).unwrap(), [2.0, 0.0])[0];
        (red, gpu.renderer().stats().unwrap().alive)
    };
    let (full, thin) = (seen("detail.lod=false"), seen("detail.budget=100"));
    assert!(thin.1 * 4 < full.1, "{thin:?} {full:?}");
    assert!((thin.0 / full.0 - 1.0).abs() < 0.01, "{thin:?} {full:?}");
}

#[test]
fn a_carried_torch_takes_its_light_along() {
    let squad = "[[squad]]\nstart = [-8, 0]\nfollowers = 0\nroute = [[8, 0]]\nspeed = 4\n";
    let torch = lamp([0.0, 1.0, 0.0]) + "carrier = 0\n";
    let mut world = world(&[PLAIN, DARK, squad, &torch, &from_above([0.0; 2], 20.0)], &[]);
    let mut balance = |time| {
        world.seek(time).unwrap();
        red_at(&world, [5.0, 1.5]) / red_at(&world, [-5.0, 1.5])
    };
    assert!(balance(1.0) < 0.1 && balance(3.5) > 10.0);
}

#[test]
fn a_fire_among_a_thousand_lights_its_place_as_it_does_alone() {
    let (map, view) = ("[map]\nsize = [1400, 1400]\n", from_above([0.0; 2], 8.0));
    let many = lamp([0.0; 3]) + "grid = { count = [33, 33], spacing = [40, 40] }\n";
    let [alone, among] = [lamp([0.0; 3]), many]
        .map(|fires| red_at(&world(&[map, DARK, &fires, &view], &[]), [2.0, 0.0]));
    assert!(
        alone > 0.02 && (among / alone - 1.0).abs() < 0.01,
        "{alone} alone, {among} among many"
    );
}

/// The red light on the floor of a sealed room that holds `emitter`, and on the ground outside.
fn in_and_outside_a_room(emitter: &str) -> [f32; 2] {
    let rows = format!("'@@@@@@@', {}'@@@@@@@'", "'@.....@', ".repeat(5));
    let room = format!("[map]\nrows = [{rows}]\nlegend.'@'.wall = 6\n");
    let tables = [&room, DARK, &from_above([3.0, 3.0], 12.0), emitter];
    let world = world(&tables, &["post.bloom=0"]);
    let image = linear(&world, [192, 192]);
    let outside = [[-0.8, 2.0], [6.8, 1.0], [2.0, 6.8], [4.0, -0.8]];
    let outside = outside.map(|place| ground_color(&world, &image, place)[0]);
    [ground_color(&world, &image, [1.2, 5.0])[0], outside.into_iter().fold(0.0, f32::max)]
}

#[test]
fn neither_a_jet_nor_a_very_bright_fire_lights_the_far_side_of_a_wall() {
    let jet = "[[emitter]]\neffect = 'flamethrower'\nposition = [4, 1, 3]\n".to_owned();
    for emitter in [jet, lamp([3.0, 0.5, 3.0]) + "light = 3000\n"] {
        let [inside, outside] = in_and_outside_a_room(&emitter);
        assert!(inside > 0.01 && outside < 0.01 * inside, "{emitter}: {inside}, {outside}");
    }
}

#[test]
fn coals_glow_only_while_their_fire_burns() {
    let [lit, waiting, stopped] = ["", "start = 5", "stop = 0.5"].map(|times| {
        let fire = lamp([0.0; 3]) + "prop = 'logs'\nintensity = 0\n" + times;
        let tables = ["[map]\nsize = [5, 5]\n", DARK, &from_the_south([0.0; 2]), &fire];
        total_red(&linear(&world(&tables, &[]), [320, 240]))
    });
    assert!(lit > 1.0 && waiting.max(stopped) < 0.02 * lit, "{lit}, {waiting}, {stopped}");
}
