//! Effects are assets.

use std::fs;

use bevy::prelude::*;
use bevy_pyrelight::{Fire, FireEffect};

use crate::game::{FLAME, Game, assert_one_error, play};

fn load(game: &mut Game, path: &'static str) -> Handle<FireEffect> {
    let server = game.world().resource::<AssetServer>().clone();
    let handle = server.load(path);
    game.wait(|_| server.is_loaded(&handle) || server.load_state(&handle).is_failed());
    handle
}

fn write_texture(game: &Game, color: [u8; 4]) {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&color).unwrap();
    fs::write(game.assets.path().join("spot.png"), bytes).unwrap();
}

#[test]
fn a_saved_effect_or_texture_shows_while_it_burns() {
    play(|game| {
        let (camera, file) = (game.camera(), game.assets.path().join("saved.fire.toml"));
        write_texture(game, [255; 4]);
        let text = format!("\u{feff}{FLAME}\r\ntexture = 'spot.png'");
        fs::write(&file, &text).unwrap();
        let effect = load(game, "saved.fire.toml");
        game.spawn(Fire { prewarm: true, ..Fire::new(effect) });
        let shown = |game: &mut Game| game.picture(camera).light(0..64).cmpgt(Vec3::ONE).into();
        assert_eq!(shown(game), [true; 3]);

        fs::write(&file, text.replace("[1, 0.4, 0.1]", "[0, 1, 1]")).unwrap();
        game.wait(|game| -> bool {
            let seen: [bool; 3] = shown(game);
            seen == [false, true, true]
        });
        write_texture(game, [0, 0, 255, 255]);
        game.wait(|game| shown(game) == [false, false, true]);
    });
}

#[test]
fn a_label_picks_an_effect() {
    play(|game| {
        let text = "format = 1\n[effect.first.a]\nrate = 1\n[effect.second.a]\nrate = 2";
        fs::write(game.assets.path().join("two.fire.toml"), text).unwrap();
        for (path, name) in [("two.fire.toml", "first"), ("two.fire.toml#second", "second")] {
            let handle = load(game, path);
            assert_eq!(
                game.world().resource::<Assets<FireEffect>>().get(&handle).unwrap().0.name,
                name
            );
        }
    });
}

#[test]
fn an_effect_that_fails_to_load_is_one_error() {
    play(|game| {
        let (camera, _) = (game.camera(), game.fire(0.0, 0.0));
        let effect = load(game, "typo.fire.toml");
        game.spawn(Fire::new(effect));
        assert!(game.picture(camera).red() > 10.0);
        assert_one_error(&["typo.fire.toml:4:5", "lief"]);
    });
}
