//! A fire follows its entity, by Bevy's habits.

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_pyrelight::{Fire, FireLight, FireSettings, FireTeleport};

use crate::{
    game::{Game, assert_one_error, play},
    picture::assert_near,
};

fn lights(game: &mut Game) -> usize {
    game.world().query::<&FireLight>().iter(game.app.world()).count()
}

#[test]
fn a_parent_carries_turns_and_scales_its_fire() {
    play(|game| {
        let (camera, fire) = (game.camera(), game.fire(-1.0, 0.0));
        let parent = game.spawn((Transform::default(), Visibility::default()));
        game.insert(fire, ChildOf(parent));
        let before = game.picture(camera);
        assert_near(before.centre(), 16.0, 0.05);

        game.insert(parent, Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::PI)));
        game.run(0.2);
        let [left, right] = game.picture(camera).halves();
        assert!(
            left > 0.3 * before.red() && right > 0.1 * before.red(),
            "a trail: {left}, {right}"
        );
        game.run(0.5);
        assert_near(game.picture(camera).centre(), 48.0, 0.02);

        game.insert(parent, Transform::from_scale(Vec3::splat(0.5)));
        game.run(0.7);
        let small = game.picture(camera);
        assert_near(small.centre(), 24.0, 0.04);
        assert_near(small.red(), 0.25 * before.red(), 0.15);

        // Its particles rise along its own y, which now points left.
        game.insert(fire, Transform::from_rotation(Quat::from_rotation_z(1.57)));
        game.insert(parent, Transform::default());
        game.run(0.7);
        assert_near(game.picture(camera).centre(), 32.0 - 16.0 * 0.106, 0.02);
    });
}

#[test]
fn a_teleport_leaves_no_trail() {
    play(|game| {
        let (camera, fire) = (game.camera(), game.fire(-1.3, 0.0));
        game.run(0.2);
        game.insert(fire, (Transform::from_xyz(1.3, 0.0, 0.0), FireTeleport));
        game.run(0.2);
        let picture = game.picture(camera);
        assert!(picture.halves().iter().all(|&half| half > 1.0));
        assert_eq!(picture.light(26..38).x, 0.0);
        assert!(game.world().get::<FireTeleport>(fire).is_none());
    });
}

#[test]
fn visibility_and_layers_hide_a_fire() {
    play(|game| {
        let [first, second] = [game.camera(), game.camera()];
        let [left, right] = [game.fire(-1.0, 0.0), game.fire(1.0, 0.0)];
        game.insert(second, RenderLayers::from_layers(&[0, 1]));
        game.insert(right, RenderLayers::layer(1));
        let shown = |game: &mut Game, camera| game.picture(camera).halves().map(|half| half > 0.0);
        assert_eq!([shown(game, first), shown(game, second)], [[true, false], [true, true]]);

        let before = game.picture(second);
        let parent = game.spawn((Transform::default(), Visibility::Hidden));
        game.insert(left, ChildOf(parent));
        assert_eq!((shown(game, second), lights(game)), ([false, true], 1));
        game.insert(parent, Visibility::Visible);
        assert!(game.picture(second) == before, "it comes back as it was");
    });
}

#[test]
fn virtual_time_pauses_it() {
    play(|game| {
        let (camera, _) = (game.camera(), game.fire(0.0, 0.0));
        let before = game.picture(camera);
        game.world().resource_mut::<Time<Virtual>>().pause();
        game.run(0.3);
        assert!(game.picture(camera) == before);
        game.world().resource_mut::<Time<Virtual>>().unpause();
        game.run(0.3);
        assert!(game.picture(camera) != before);
    });
}

#[test]
fn fields_and_the_wind_control_it() {
    play(|game| {
        let (camera, fire) = (game.camera(), game.fire(0.0, 0.0));
        let full = game.picture(camera).red();
        let mut after = |change: fn(&mut Fire)| {
            game.edit(fire, change);
            game.run(0.7);
            game.picture(camera).light(0..64)
        };
        assert_near(after(|fire| fire.intensity = 0.5).x, 0.5 * full, 0.1);
        assert_eq!(after(|fire| fire.strength = 0.0).x, 0.0);
        let blue = after(|fire| {
            (fire.strength, fire.saturation, fire.tint) = (1.0, 0.0, LinearRgba::BLUE.into())
        });
        assert!(blue.x == 0.0 && blue.z > 0.4 * full, "{blue}");

        game.edit(fire, |fire| fire.tint = Color::WHITE);
        game.world().resource_mut::<FireSettings>().wind = Vec3::X * 6.0;
        game.run(0.7);
        assert!(game.picture(camera).centre() > 34.0);
    });
}

#[test]
fn a_despawned_fire_dies_down() {
    play(|game| {
        let (camera, fire) = (game.camera(), game.fire(0.0, 0.0));
        game.run(0.2);
        let full = game.picture(camera).red();
        game.world().despawn(fire);
        game.run(0.3);
        assert_near(game.picture(camera).red(), 0.6 * full, 0.15);
        assert_eq!(lights(game), 1);
        game.run(0.5);
        assert_eq!((game.picture(camera).red(), lights(game)), (0.0, 0));
    });
}

#[test]
fn a_wrong_fire_is_one_error_and_the_rest_burn_on() {
    play(|game| {
        let (camera, fire) = (game.camera(), game.fire(0.0, 0.0));
        game.spawn(Fire::builtin("campfyre"));
        game.run(0.3);
        assert_one_error(&["campfyre", "campfire"]);
        game.edit(fire, |fire| fire.strength = 7.0);
        assert!(game.picture(camera).red() > 10.0);
        assert_one_error(&["`strength` is 7", &fire.to_string()]);
    });
}
