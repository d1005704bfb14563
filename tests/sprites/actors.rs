//! Actors are drawn where they are, in the frames of the scene's own atlas.

use pyrelight::{Image, World, export::write_png, squad::Role};
use tempfile::TempDir;

use crate::support::*;

const SIZE: [u32; 2] = [320, 240];
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// An atlas of 4 by 4 squares in red, green, blue and black, with black for the ground.
fn atlas(sprites: &str) -> (TempDir, String) {
    let folder = TempDir::new().unwrap();
    let (path, pixels) =
        (folder.path().join("a.png"), (0..64).map(|n| [RED, GREEN, BLUE, BLACK][n % 16 / 4]));
    write_png(&path, &Image::new(16, 4, pixels.collect()).unwrap()).unwrap();
    let ground = "flagstone.rect = [12, 0, 4, 4]";
    (
        folder,
        format!(
            "[atlas]\nimage = {path:?}\npixels_per_metre = 12\n[atlas.sprites]\n{ground}\n{sprites}"
        ),
    )
}

const ROLES: &str =
    "leader.rect = [0, 0, 4, 4]\nfollower.rect = [4, 0, 4, 4]\nmonster.rect = [8, 0, 4, 4]\n";

/// The centre of one channel's light, in pixels.
fn centroid(image: &Image<f32>, channel: usize) -> [f32; 2] {
    let mut sums = [0.0; 3];
    for (n, pixel) in (0..).zip(image.pixels()) {
        let place = [(n % image.width()) as f32 + 0.5, (n / image.width()) as f32 + 0.5, 1.0];
        sums = std::array::from_fn(|axis| sums[axis] + place[axis] * pixel[channel]);
    }
    [sums[0] / sums[2], sums[1] / sums[2]]
}

/// A leader, a follower and a monster on the move, `far` cells east of the origin.
fn walkers(atlas: &str, far: i32, view: &str) -> World {
    let cell = |x: i32, y: i32| format!("[{}, {y}]", far + x);
    let squad = format!(
        "[[squad]]\nstart = {}\nfollowers = 1\nroute = [{}]\nspeed = 2\n",
        cell(-3, -2),
        cell(4, 0)
    );
    let monster = format!(
        "[[monster]]\nstart = {}\npatrol = [{}]\nspeed = 2\nsight = 0\n",
        cell(3, 2),
        cell(-3, 3)
    );
    world(&[atlas, &squad, &monster, UNLIT, view], &[])
}

#[test]
fn each_actor_is_drawn_where_the_simulation_has_it() {
    let (_folder, atlas) = atlas(ROLES);
    for far in [0, 9_000_000] {
        let middle = [far.into(), 0.0];
        for view in [from_above(middle, 9.0), from_the_south(middle)] {
            let mut world = walkers(&atlas, far, &view);
            for time in [0.0, 0.75, 1.6, 2.5] {
                world.seek(time).unwrap();
                let (image, camera) = (linear(&world, SIZE), world.camera(SIZE));
                for actor in world.crowd().unwrap().actors() {
                    let channel = [Role::Leader, Role::Follower, Role::Monster]
                        .iter()
                        .position(|&r| r == actor.role);
                    let [x, z] = actor.position_f64;
                    // A card sinks by one texel, so the middle of its four is one texel up.
                    let [foot, beside] =
                        [x, x + 1.0 / 12.0].map(|x| camera.project([x, 0.0, z]).unwrap());
                    let (expected, drawn) = (
                        [foot[0], foot[1] - (beside[0] - foot[0])],
                        centroid(&image, channel.unwrap()),
                    );
                    let error = (drawn[0] - expected[0]).hypot(drawn[1] - expected[1]);
                    assert!(
                        error < 1.0,
                        "{actor:?} is at {expected:?}, but drawn at {drawn:?} in\n{view}"
                    );
                }
            }
        }
    }
}

#[test]
fn an_actor_glides_between_ticks_and_between_pixels() {
    let (_folder, atlas) = atlas(ROLES);
    let mut world = walkers(&atlas, 0, &from_above([0.0; 2], 9.0));
    let mut drawn = |quarter: u32| {
        world.seek(1.0 + f64::from(quarter) / 240.0).unwrap();
        centroid(&linear(&world, SIZE), 0)[0]
    };
    // Each quarter of a tick is about a fifth of a pixel.
    let places: Vec<_> = (0..12).map(&mut drawn).collect();
    assert!(
        places.windows(2).all(|pair| (0.08..0.35).contains(&(pair[1] - pair[0]))),
        "{places:?}"
    );
}

#[test]
fn an_actor_shows_the_frames_of_its_heading_and_gait() {
    let (_folder, atlas) = atlas(
        "'leader.south.idle'.rect = [8, 0, 4, 4]\n'leader.north.walk'.rect = [4, 0, 4, 4]\n\
         'leader.south.walk' = { rect = [0, 0, 4, 4], frames = 2 }\n'leader.east.walk'.rect = [2, 0, 4, 4]\n",
    );
    let pictures = |route: &str| {
        let squad =
            format!("[[squad]]\nstart = [0, 0]\nfollowers = 0\nroute = [{route}]\nspeed = 2\n");
        let mut world = world(&[&atlas, &squad, UNLIT, &from_above([0.0; 2], 9.0)], &[]);
        [1.0, 1.5].map(|time| {
            world.seek(time).unwrap();
            linear(&world, SIZE)
        })
    };
    let shown = |image: Image<f32>| {
        (0..3).filter(|&c| image.pixels().iter().any(|p| p[c] > 0.5)).collect::<Vec<_>>()
    };
    assert_eq!(pictures("").map(shown), [[2], [2]]);
    assert_eq!(pictures("[0, -9]").map(shown), [[1], [1]]);
    let mut southwards = pictures("[0, 9]").map(shown);
    southwards.sort();
    assert_eq!(southwards, [[0], [1]]);
    // The picture for east is red on the left and green on the right, and west mirrors it.
    let red_is_left =
        |route| pictures(route).map(|image| centroid(&image, 0)[0] < centroid(&image, 1)[0]);
    assert_eq!((red_is_left("[9, 0]"), red_is_left("[-9, 0]")), ([true; 2], [false; 2]));
}
