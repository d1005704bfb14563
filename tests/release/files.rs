//! Files as users of 0.1.0 have stored them, in `frozen/`.
//!
//! | Path | Holds |
//! |---|---|
//! | `format1.toml`, `format1/` | Scenes that between them use every key, and their files |
//! | `new/` | The single-fire scenes, as `pyrelight new NAME` wrote them |
//! | `import/` | An emitter, and what `pyrelight import jet.pex` made of it |
//! | `pictures/` | `pyrelight render new/NAME.toml --size 160x160`, on lavapipe |

use std::path::{Path, PathBuf};

use pyrelight::{Headless, Image, Scene, World, compare, effect::Effect};

const EVERY_KEY: [&str; 3] = ["format1.toml", "format1/files.toml", "format1/plain.toml"];
const SINGLE_FIRES: [&str; 8] =
    ["bonfire", "campfire", "candle", "explosion", "flamethrower", "paper", "plume", "torch"];
const OTHER_SCENES: [&str; 4] = ["camp", "formations", "lines", "wildfire"];
/// The mean FLIP error over the lit pixels. It leaves room for mending the renderer's faults.
const MAX_FLIP: f32 = 0.08;

pub fn frozen(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/frozen").join(path)
}

/// The scene at its own time.
fn open(path: &str, overrides: &[String]) -> World {
    let opened = pyrelight::Source::open(frozen(path)).and_then(|source| {
        let scene = Scene::parse(&source, overrides)?;
        let mut world = World::new(&scene)?;
        world.seek(scene.time()).map(|()| world)
    });
    opened.unwrap_or_else(|error| panic!("{path}: {error}"))
}

#[test]
fn every_stored_scene_opens() {
    let single_fires = SINGLE_FIRES.map(|name| format!("new/{name}.toml"));
    let imported = ["import/jet.pex", "import/jet.toml"];
    for path in single_fires.iter().map(String::as_str).chain(EVERY_KEY).chain(imported) {
        let world = open(path, &[]);
        assert!(world.fires().ids().count() > 0 || world.scene().grid().is_some(), "{path}");
    }
}

/// Stored scenes refer to these by name, whatever they come to look like.
#[test]
fn every_built_in_name_is_still_known() {
    for name in SINGLE_FIRES.into_iter().chain(OTHER_SCENES) {
        assert!(Scene::builtins().any(|(known, _)| known == name), "{name}");
    }
    for name in SINGLE_FIRES.into_iter().chain(["wildfire"]) {
        Effect::builtin(name).unwrap();
    }
}

/// Each of these scenes defines its own effect, so no built-in scene has a say in the picture.
#[test]
fn stored_fires_look_as_they_did() {
    let mut headless = Headless::new(None).unwrap();
    let mut flip = |name: &str, overrides: &[String]| {
        let stored = Image::open(frozen(&format!("pictures/{name}.png"))).unwrap();
        let world = open(&format!("new/{name}.toml"), overrides);
        let today = headless.render(&world, [stored.width(), stored.height()]).unwrap();
        compare(&stored, &today).unwrap().lit_mean
    };
    for name in ["campfire", "candle", "torch"] {
        let error = flip(name, &[]);
        println!("{name}: FLIP {error:.4}");
        assert!(error <= MAX_FLIP, "{name}: FLIP {error}");
        // The bound notices a change to the file's own flame.
        let dimmed = flip(name, &[format!("effect.{name}.flame.rate=150000")]);
        assert!(dimmed > MAX_FLIP, "{name} with half its flame or less: FLIP {dimmed}");
    }
}
