//! The examples, with their cameras turned to images.
#![allow(dead_code, reason = "each has a `main`")]

use bevy::prelude::*;

use crate::{
    game::{Game, play},
    picture::Picture,
};

#[path = "../../examples/lit_scene.rs"]
mod lit_scene;
#[path = "../../examples/two_d.rs"]
mod two_d;

mod minimal {
    include!("../../examples/minimal.rs");

    pub fn scene(app: &mut App) {
        app.add_systems(Startup, setup);
    }
}

/// The example at `seconds`, once some pixel is as bright as flame.
fn shoot(lockstep: bool, scene: fn(&mut App), seconds: f32, size: UVec2) -> Picture {
    let mut game = Game::new(lockstep, scene);
    game.run(seconds);
    let camera =
        game.world().query_filtered::<Entity, With<Camera>>().single(game.app.world()).unwrap();
    let target = game.image(size);
    game.insert(camera, target);
    game.wait(|game| flame_pixels(&game.picture(camera)) > 0);
    game.picture(camera)
}

fn flame_pixels(picture: &Picture) -> usize {
    picture.bytes.chunks(4).filter(|pixel| pixel[0] > 200 && pixel[2] < 180).count()
}

/// As a game runs it: pipelines compile on other threads, and frames are drawn on another.
#[test]
fn the_five_lines_burn() {
    play(|_| {
        let picture = shoot(false, minimal::scene, 1.0, uvec2(192, 128));
        picture.keep("minimal");
        assert!(flame_pixels(&picture) > 100);
    });
}

#[test]
fn the_lit_scene_has_fire_and_firelight() {
    play(|_| {
        let is_kept = std::env::var_os("PYRELIGHT_PICTURES").is_some();
        let (seconds, size) = if is_kept { (6.6, uvec2(896, 504)) } else { (1.0, uvec2(192, 108)) };
        let picture = shoot(true, lit_scene::scene, seconds, size);
        picture.keep("lit_scene");
        let ground = picture.pixel(size.x * 2 / 3, size.y * 3 / 4);
        assert!(ground.x > 0.003 && ground.x > ground.z, "{ground}");
    });
}

#[test]
fn the_2d_torch_is_where_it_swung() {
    play(|_| {
        let picture = shoot(true, two_d::scene, 2.8, uvec2(640, 360));
        picture.keep("two_d");
        let [warm, cold] = [120, -240].map(|x: i32| picture.pixel((320 + x + 25) as u32, 95).x);
        assert!(flame_pixels(&picture) > 100 && warm > 1.5 * cold, "{warm}, {cold}");
    });
}
