//! The fire lights Bevy's meshes, and Bevy's light and fog reach the fire.

use std::f32::consts::PI;

use bevy::{camera::Exposure, prelude::*};
use bevy_pyrelight::{Fire, FireEffect, pyrelight::effect::Effect};

use crate::{game::play, picture::assert_near};

#[test]
fn a_wall_shows_the_light_that_the_flame_gives_off() {
    play(|game| {
        let (camera, fire) = (game.camera(), game.fire(0.0, 0.0));
        // Pixel values times square metres, which is the same from every side.
        let intensity = game.picture(camera).red() / 16.0 / 16.0;
        game.block(vec3(0.0, 0.0, -1.05), vec3(9.0, 9.0, 0.1), Color::WHITE);
        // The wall 1 m behind the flame and 1 m to its side.
        let expected = intensity * 0.5_f32.sqrt() / (PI * 2.0);
        game.edit(fire, |fire| fire.light = 10.0);
        game.run(0.1);
        for exposure in [Exposure::default(), Exposure::SUNLIGHT] {
            game.insert(camera, exposure);
            assert_near(game.picture(camera).pixel(48, 30).x, 10.0 * expected, 0.25);
        }
        game.edit(fire, |fire| fire.light = 0.0);
        game.run(0.1);
        assert_eq!(game.picture(camera).pixel(48, 30), Vec3::ZERO);
    });
}

#[test]
fn the_sun_and_the_ambient_light_reach_smoke() {
    play(|game| {
        let smoke = "format = 1
            [effect.test.smoke]
            rate = 2000
            life = 0.5
            shape = { kind = 'sphere', radius = 1 }
            size = 0.4
            alpha = 0.4
            color = 0.8
            blend = 'smoke'";
        let smoke = game.world().add_asset(FireEffect(Effect::from_toml(smoke).unwrap()));
        let camera = game.camera();
        game.spawn(Fire { prewarm: true, ..Fire::new(smoke) });
        let red =
            DirectionalLight { color: LinearRgba::RED.into(), illuminance: 3000.0, ..default() };
        game.spawn((red, Transform::from_xyz(-1.0, 0.0, 0.0).looking_at(Vec3::ZERO, Vec3::Y)));
        let sunlit = game.picture(camera);
        let [left, right] = sunlit.halves();
        assert!(left > 20.0 && left > 1.5 * right, "{left}, {right}");
        assert_eq!(sunlit.light(0..64).z, 0.0);

        let blue = AmbientLight { color: LinearRgba::BLUE.into(), brightness: 500.0, ..default() };
        game.insert(camera, blue);
        assert!(game.picture(camera).light(0..64).z > 20.0);
    });
}

#[test]
fn fog_dims_the_flame() {
    play(|game| {
        let (camera, _) = (game.camera(), game.fire(0.0, 0.0));
        let clear = game.picture(camera).red();
        let falloff = FogFalloff::Linear { start: 4.0, end: 14.0 };
        game.insert(camera, DistanceFog { falloff, ..default() });
        assert_near(game.picture(camera).red(), 0.4 * clear, 0.05);
    });
}
