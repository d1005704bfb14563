//! Every kind of camera draws the fire, against its depth.

use bevy::{
    camera::{CompositingSpace, Hdr, Viewport},
    core_pipeline::prepass::MotionVectorPrepass,
    post_process::bloom::Bloom,
    prelude::*,
    render::{RenderApp, renderer::RenderAdapterInfo},
};
use bevy_pyrelight::{
    Fire, FireCamera, FireEffect, FireSettings,
    pyrelight::{Resolution, effect::Effect},
};

use crate::{
    game::{Game, SIZE, assert_one_error, play},
    picture::assert_near,
};

/// There must be a black wall through the origin.
fn assert_depth_hides(game: &mut Game, camera: Entity) {
    game.fire(-1.0, 1.0);
    game.fire(1.0, -1.0);
    let adapter = game.app.sub_app(RenderApp).world().resource::<RenderAdapterInfo>();
    let is_gl = adapter.backend == wgpu::Backend::Gl;
    let expected = game.picture(camera).halves()[0];
    assert!(expected > 10.0, "{expected}");
    for (is_hdr, msaa) in
        [(true, Msaa::Off), (true, Msaa::Sample4), (false, Msaa::Off), (false, Msaa::Sample4)]
    {
        game.insert(camera, msaa);
        if !is_hdr {
            game.world().entity_mut(camera).remove::<Hdr>();
        }
        let [in_front, behind] = game.picture(camera).halves();
        if is_gl && msaa != Msaa::Off {
            assert_one_error(&["multisampled"]);
            continue;
        }
        // Without HDR, the fire has its own tone curve and glow.
        assert_near(in_front, expected, if is_hdr { 0.02 } else { 0.3 });
        assert!(behind < 0.03 * expected, "{is_hdr}, {msaa:?}: {behind}");
    }
}

#[test]
fn a_wall_hides_it_in_3d() {
    play(|game| {
        game.block(Vec3::ZERO, vec3(9.0, 9.0, 0.1), Color::BLACK);
        let camera = game.camera();
        assert_depth_hides(game, camera);
    });
}

#[test]
fn an_opaque_mesh_hides_it_in_2d() {
    play(|game| {
        let mesh = game.world().add_asset::<Mesh>(Rectangle::new(9.0, 9.0));
        let material = game.world().add_asset::<ColorMaterial>(Color::BLACK);
        game.spawn((Mesh2d(mesh), MeshMaterial2d(material)));
        let camera = game.camera_of(Camera2d);
        assert_depth_hides(game, camera);
    });
}

#[test]
fn split_screen_cameras_each_draw_their_own_view() {
    play(|game| {
        let [left, right] = [game.camera(), game.camera()];
        let target = game.image(SIZE);
        game.fire(0.0, 0.0);
        for (camera, order, x) in [(left, 0, 0.0), (right, 1, 0.5)] {
            let (physical_position, physical_size) = (uvec2(32 * order, 0), uvec2(32, 64));
            let viewport = Some(Viewport { physical_position, physical_size, ..default() });
            let clear_color = [Color::BLACK.into(), ClearColorConfig::None][order as usize];
            let settings = Camera { viewport, order: order as isize, clear_color, ..default() };
            game.insert(camera, (settings, target.clone(), Transform::from_xyz(x, 0.0, 10.0)));
        }
        let picture = game.picture(left);
        assert_near(picture.halves()[0], picture.halves()[1], 0.05);
        assert_near(picture.centre(), (16.0 + 40.0) / 2.0, 0.03);
    });
}

#[test]
fn bloom_comes_after_it() {
    play(|game| {
        let (camera, fire) = (game.camera(), game.fire(-1.0, 0.0));
        game.edit(fire, |fire| fire.intensity = 50.0);
        assert_eq!(game.picture(camera).halves()[1], 0.0);
        game.insert(camera, Bloom { intensity: 0.5, ..Bloom::NATURAL });
        assert!(game.picture(camera).halves()[1] > 1.0);
    });
}

#[test]
fn haze_bends_the_scene_unless_the_camera_declines() {
    play(|game| {
        let haze = "format = 1
            [effect.test.haze]
            rate = 20
            life = 0.5
            shape = { kind = 'sphere', radius = 0.5 }
            size = 1.5
            alpha = 0.3
            blend = 'haze'";
        let haze = game.world().add_asset(FireEffect(Effect::from_toml(haze).unwrap()));
        let white = StandardMaterial { unlit: true, ..Color::WHITE.into() };
        game.block(vec3(2.0, 0.0, -2.0), vec3(4.0, 9.0, 0.1), white);
        let camera = game.camera();
        let straight = game.picture(camera);
        game.spawn(Fire { prewarm: true, ..Fire::new(haze) });
        let bent = game.picture(camera);
        assert!(bent != straight);
        assert_near(bent.red(), straight.red(), 0.1);
        game.insert(camera, FireCamera { haze: false, ..default() });
        assert!(game.picture(camera) == straight);
    });
}

#[test]
fn glass_tints_the_fire_behind_it() {
    play(|game| {
        let camera = game.camera();
        game.fire(-1.0, 1.0);
        game.fire(1.0, -1.0);
        let glass = StandardMaterial { unlit: true, ..Color::BLACK.with_alpha(0.5).into() };
        game.block(Vec3::ZERO, vec3(9.0, 9.0, 0.01), glass);
        game.insert(camera, FireCamera { glass_depth: Some(10.0), ..default() });
        let [in_front, behind] = game.picture(camera).halves();
        assert_near(behind, 0.5 * in_front, 0.05);
    });
}

#[test]
fn it_draws_at_half_size_and_with_motion_vectors() {
    play(|game| {
        let (camera, _) = (game.camera(), game.fire(0.0, 0.0));
        let full = game.picture(camera);
        game.world().resource_mut::<FireSettings>().resolution = Resolution::Half;
        game.insert(camera, MotionVectorPrepass);
        let half = game.picture(camera);
        assert!(half != full);
        assert_near(half.red(), full.red(), 0.1);
    });
}

#[test]
fn a_camera_that_cannot_draw_is_one_error() {
    play(|game| {
        let (good, bad) = (game.camera(), game.camera_of((Camera2d, CompositingSpace::Oklab)));
        game.fire(0.0, 0.0);
        assert!(game.picture(good).red() > 10.0);
        assert_one_error(&["Oklab", &bad.to_string()]);
    });
}
