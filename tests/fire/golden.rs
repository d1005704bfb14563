//! Pictures of every built-in scene, against those that are stored in `tests/golden`.
//!
//! `PYRELIGHT_UPDATE_GOLDEN=1 cargo test --test fire golden` stores them anew.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pyrelight::{Image, Scene, compare, export::write_png};

use crate::support::{gpu, open, world_at};

const SIZE: [u32; 2] = [320, 180];
/// The mean FLIP error over the lit pixels.
const MOST_FLIP: f32 = 0.03;
/// A mean can hide a small thing that is quite wrong, so each block of pixels is held to its
/// average colour too, in 8-bit steps.
const MOST_BLOCK_ERROR: f32 = 6.0;
const BLOCK: usize = 4;

const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scene/format1.toml");

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/{name}.png"))
}

fn picture(scene: &Scene) -> Image {
    gpu().render(&world_at(scene, scene.time()), SIZE).unwrap()
}

fn worst_block(a: &Image, b: &Image) -> f32 {
    let width = a.width() as usize;
    let mut blocks = vec![[0; 3]; a.pixels().len() / BLOCK / BLOCK];
    for (index, (a, b)) in a.pixels().iter().zip(b.pixels()).enumerate() {
        let block = &mut blocks[index / width / BLOCK * (width / BLOCK) + index % width / BLOCK];
        (0..3).for_each(|channel| block[channel] += i32::from(a[channel]) - i32::from(b[channel]));
    }
    let worst = blocks.as_flattened().iter().map(|sum| sum.abs()).max().unwrap();
    worst as f32 / (BLOCK * BLOCK) as f32
}

/// On a difference, leaves the two pictures and a heat map in `folder`.
fn check(name: &str, actual: &Image, expected: &Image, folder: &Path) -> Result<(), String> {
    let comparison = compare(expected, actual).unwrap();
    let (flip, block) = (comparison.lit_mean, worst_block(actual, expected));
    println!("{name}: FLIP {flip:.4}, worst block {block:.1}");
    if flip <= MOST_FLIP && block <= MOST_BLOCK_ERROR {
        return Ok(());
    }
    fs::create_dir_all(folder).unwrap();
    for (kind, image) in
        [("actual", actual), ("expected", expected), ("heat", &comparison.heat_map)]
    {
        write_png(folder.join(format!("{name}.{kind}.png")), image).unwrap();
    }
    Err(format!("{name}: FLIP {flip:.4}, worst block {block:.1}; see {}", folder.display()))
}

fn check_stored(scene: &Scene) -> Result<(), String> {
    let (actual, path) = (picture(scene), stored(scene.name()));
    if std::env::var_os("PYRELIGHT_UPDATE_GOLDEN").is_some_and(|value| value == "1") {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        write_png(&path, &actual).unwrap();
    }
    let expected = Image::open(&path).map_err(|error| error.to_string())?;
    check(scene.name(), &actual, &expected, &Path::new(env!("CARGO_TARGET_TMPDIR")).join("golden"))
}

#[test]
fn built_in_scenes_look_as_stored() {
    let checked = Scene::builtins().map(|(name, _)| check_stored(&open(name, &[])));
    let failures: Vec<_> = checked.filter_map(Result::err).collect();
    assert!(
        failures.is_empty(),
        "{failures:#?}\nPYRELIGHT_UPDATE_GOLDEN=1 accepts the new pictures"
    );
}

#[test]
fn the_frozen_format_1_scene_looks_as_stored() {
    check_stored(&open(FROZEN, &[])).unwrap();
}

#[test]
fn a_changed_hue_or_any_missing_layer_is_noticed() {
    let (scene, folder) = (open("campfire", &[]), tempfile::tempdir().unwrap());
    let expected = picture(&scene);
    check("same", &picture(&scene), &expected, folder.path()).unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

    let layers = pyrelight::effect::Effect::builtin("campfire").unwrap().layers.clone();
    // Over black, haze has next to nothing to bend.
    let seen = layers.iter().filter(|layer| layer.blend != pyrelight::effect::Blend::Haze);
    let missing = seen.map(|layer| format!("effect.campfire.{}.enabled=false", layer.name));
    for change in missing.chain(["emitter.0.tint=[1.0, 0.8, 1.0]".into()]) {
        let actual = picture(&open("campfire", &[&change]));
        assert!(check("changed", &actual, &expected, folder.path()).is_err(), "{change}");
    }
    assert_eq!(Image::open(folder.path().join("changed.expected.png")).unwrap(), expected);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}
