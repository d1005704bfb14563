//! The scenes that are part of the library, and the effects that they define.

use std::sync::LazyLock;

use super::{node::Entry, syntax, words::same};

macro_rules! scenes {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../assets/scenes/", $name, ".toml")))),*]
    };
}

/// Each scene's name and text.
pub(super) const SCENES: &[(&str, &str)] = scenes![
    "camp",
    "grassfire",
    "formations",
    "lines",
    "campfire",
    "candle",
    "torch",
    "bonfire",
    "flamethrower",
    "explosion",
    "burner",
    "oil-fire",
    "burning-house",
    "fireball",
    "logo",
    "pixel-art",
    "toon",
    "plume",
    "paper",
    "wildfire"
];

/// Every `[effect.NAME]` of every scene. A test loads each scene, so none is dropped here.
static EFFECTS: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let trees = SCENES.iter().filter_map(|(name, text)| syntax::parse(name, text).ok());
    trees.filter_map(|tree| Some(tree.get("effect")?.entries().to_vec())).flatten().collect()
});

pub(super) fn scene(name: &str) -> Option<(&'static str, &'static str)> {
    SCENES.iter().copied().find(|(known, _)| same(known, name))
}

pub(super) fn effect(name: &str) -> Option<&'static Entry> {
    EFFECTS.iter().find(|entry| same(&entry.key, name))
}

pub(super) fn effect_names() -> impl Iterator<Item = &'static str> {
    EFFECTS.iter().map(|entry| entry.key.as_str())
}

/// The first line of comment in a scene's text.
pub(super) fn description(text: &str) -> &str {
    text.lines().find_map(|line| line.strip_prefix('#')).unwrap_or_default().trim()
}
