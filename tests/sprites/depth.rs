//! Flames pass behind and in front of walls and sprites.

use pyrelight::Draw;

use crate::support::*;

const SIZE: [u32; 2] = [160, 120];
const WALL: &str = "[map]\nrows = ['.....', '.....', '@@@@@', '.....', '.....']\n";
const OPEN: &str = "[map]\nsize = [11, 11]\n";

/// The light that a flame at `position` adds to the picture, on each of the two draw paths.
fn shown(tables: &[&str], position: [f64; 3], extra: &str) -> [f32; 2] {
    let fire = lamp(position) + extra;
    let with_fire = world(&[tables, &[DARK, &fire]].concat(), &["lighting.fire=0"]);
    let without = world(&[tables, &[DARK]].concat(), &[]);
    let mut gpu = gpu();
    let sums = [Draw::Splat, Draw::Quads].map(|draw| {
        gpu.renderer().set_draw(draw);
        let [with, without] =
            [&with_fire, &without].map(|world| gpu.render_linear(world, SIZE).unwrap());
        total_red(&with) - total_red(&without)
    });
    gpu.renderer().set_draw(Draw::Auto);
    sums
}

fn assert_hides(tables: &[&str], behind: [f64; 3], before: [f64; 3], extra: &str) {
    let (behind, before) = (shown(tables, behind, extra), shown(tables, before, extra));
    for path in 0..2 {
        assert!(
            before[path] > 1.0 && behind[path] < 0.002 * before[path],
            "{behind:?} behind, {before:?} in front"
        );
    }
}

#[test]
fn a_fire_behind_a_wall_does_not_show_through_it() {
    assert_hides(&[WALL, &from_the_south([2.0, 2.0])], [2.0, 0.2, 1.0], [2.0, 0.2, 3.0], "");
}

#[test]
fn a_fire_behind_an_actor_does_not_show_through_it() {
    let actor = "[[squad]]\nstart = [0, 0]\nfollowers = 0\n";
    let view = "[camera]\nposition = [0, 1, 2.5]\ntarget = [0, 0.7, 0]\n";
    assert_hides(&[OPEN, actor, view], [0.0, 0.5, -0.4], [0.0, 0.5, 0.4], "scale = 0.4\n");
}

#[test]
fn a_flame_burns_in_front_of_what_holds_it() {
    for view in [from_the_south([0.0; 2]), from_above([0.0; 2], 6.0)] {
        let bare = shown(&[OPEN, &view], [0.0, 1.0, 0.0], "");
        for prop in ["stick", "brazier", "logs"] {
            let held = shown(
                &[OPEN, &view],
                [0.0, 1.0, 0.0],
                &format!("prop = \"{prop}\"\nintensity = 1\n"),
            );
            let embers = shown(
                &[OPEN, &view],
                [0.0, 1.0, 0.0],
                &format!("prop = \"{prop}\"\nintensity = 0\n"),
            );
            for path in 0..2 {
                let share = (held[path] - embers[path]) / bare[path];
                assert!(
                    (0.9..1.05).contains(&share),
                    "{share} of the flame shows on {prop} in\n{view}"
                );
            }
        }
    }
}

#[test]
fn an_oblique_view_keeps_the_ground_and_raises_flames_which_walls_then_hide() {
    let (camera, oblique) = (from_above([2.0, 2.0], 8.0), "oblique = 1\n");
    let seen = world(&[OPEN, &camera, oblique], &[]).camera(SIZE);
    for (point, pixel) in [([3.0, 0.0, 4.0], [95.0, 90.0]), ([3.0, 2.0, 4.0], [95.0, 60.0])] {
        let [x, y] = seen.project(point).unwrap();
        assert!((x - pixel[0]).abs() + (y - pixel[1]).abs() < 1e-3, "{point:?} is at {x}, {y}");
    }
    let [x, _, z] = seen.ground_at([95.0, 60.0]).unwrap();
    assert!((x - 3.0).abs() + (z - 2.0).abs() < 1e-6);

    let [before, behind] = [3.0, 1.0].map(|z| shown(&[WALL, &camera, oblique], [2.0, 0.6, z], ""));
    let from_above = shown(&[WALL, &camera], [2.0, 0.6, 1.0], "");
    for path in 0..2 {
        assert!(behind[path] < 0.01 * before[path] && from_above[path] > 0.5 * before[path]);
    }
}
