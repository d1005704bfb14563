//! Edits to effects and their layers.

use std::sync::LazyLock;

use pyrelight::{Error, Result, Scene, Source};
use serde_json::Value;

use super::{
    Document, changed, text,
    tree::{Address, entries, get, get_mut, remove, same, slot, unused_name},
};

/// An effect that a built-in scene defines.
pub struct Builtin {
    pub name: String,
    pub layers: Value,
    scene: Source,
}

pub fn builtin_effects() -> &'static [Builtin] {
    static EFFECTS: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
        let mut effects: Vec<Builtin> = Vec::new();
        for scene in Scene::builtins().filter_map(|(name, _)| Source::open(name).ok()) {
            let values = text::read(scene.text()).unwrap_or_default();
            for (name, layers) in entries(get(&values, "effect")) {
                if !effects.iter().any(|known| same(&known.name, name)) {
                    let (name, layers) = (name.clone(), layers.clone());
                    effects.push(Builtin { name, layers, scene: scene.clone() });
                }
            }
        }
        effects
    });
    &EFFECTS
}

fn builtin(name: &str) -> Option<&'static Builtin> {
    builtin_effects().iter().find(|effect| same(&effect.name, name))
}

impl Document {
    /// The layers of the scene's own effect, or else of the built-in one. An effect in another
    /// file has none here.
    pub fn layers(&self, effect: &str) -> Option<&Value> {
        let own = Some(get(get(&self.values, "effect"), effect)).filter(|own| own.is_object());
        own.or_else(|| builtin(effect).map(|builtin| &builtin.layers))
    }

    /// What a dial at 1 stands for: the built-in effect of that name, or else the effect as the
    /// scene was opened.
    pub fn usual_layers(&self, effect: &str) -> &Value {
        builtin(effect).map_or(get(&self.first_effects, effect), |builtin| &builtin.layers)
    }

    pub fn defines(&self, effect: &str) -> bool {
        get(get(&self.values, "effect"), effect).is_object()
    }

    /// The effects that emitters burn, then the others that the scene defines.
    pub fn effect_names(&self) -> Vec<String> {
        let burning = (0..self.emitters().len()).map(|index| self.effect_of(index));
        let defined = entries(get(&self.values, "effect")).map(|(name, _)| name.as_str());
        let mut seen = std::collections::HashSet::new();
        burning
            .chain(defined)
            .filter(|name| seen.insert(name.to_lowercase()))
            .map(Into::into)
            .collect()
    }

    /// Changes the table of an effect's layers. A built-in effect is copied into the scene first.
    pub fn edit_effect(&mut self, effect: &str, change: impl FnOnce(&mut Value)) -> Result<()> {
        self.edit_at(&Address::of("effect").join(effect), change)
    }

    /// Adds a layer under `name` or one like it, and returns the name that it got.
    pub fn add_layer(&mut self, effect: &str, name: &str, layer: Value) -> Result<String> {
        let name = unused_name(name, |name| self.has_layer(effect, name));
        self.edit_effect(effect, |layers| *slot(layers, &name) = layer)?;
        Ok(name)
    }

    pub fn remove_layer(&mut self, effect: &str, layer: &str) -> Result<()> {
        self.edit_effect(effect, |layers| remove(layers, layer))
    }

    pub fn rename_layer(&mut self, effect: &str, layer: &str, name: &str) -> Result<()> {
        if name.is_empty() || (!same(layer, name) && self.has_layer(effect, name)) {
            return Err(Error::invalid("each layer needs a name of its own"));
        }
        let text = text::rename(&self.text_defining(effect)?, &["effect", effect, layer], name)?;
        self.commit(changed(&text, |values| {
            let layers = slot(slot(values, "effect"), effect).as_object_mut();
            let parents = layers
                .into_iter()
                .flatten()
                .filter_map(|(_, keys)| get_mut(get_mut(keys, "parent")?, "layer"));
            parents
                .filter(|parent| parent.as_str().is_some_and(|parent| same(parent, layer)))
                .for_each(|parent| *parent = name.into());
        })?)
    }

    pub fn set_muted(&mut self, effect: &str, layer: &str, is_muted: bool) -> Result<()> {
        self.edit_effect(effect, |layers| match slot(layers, layer) {
            layer if is_muted => *slot(layer, "enabled") = false.into(),
            layer => remove(layer, "enabled"),
        })
    }

    /// Gives one emitter a copy of its effect to itself, and returns the copy's name.
    pub fn fork_effect(&mut self, emitter: usize) -> Result<String> {
        let effect = self.effect_of(emitter);
        let layers = self.layers(effect).ok_or_else(|| elsewhere(effect))?.clone();
        let name = unused_name(effect, |name| self.layers(name).is_some());
        self.edit(|values| {
            *slot(slot(values, "effect"), &name) = layers;
            if let Some(emitter) = slot(values, "emitter").get_mut(emitter) {
                *slot(emitter, "effect") = name.as_str().into();
            }
        })?;
        Ok(name)
    }

    /// The overrides that silence every layer of `effect` but one.
    pub fn solo_overrides(&self, effect: &str, layer: &str) -> Vec<String> {
        if !self.has_layer(effect, layer) {
            return Vec::new();
        }
        let quoted =
            |key: &str| if key.contains('"') { format!("'{key}'") } else { format!("\"{key}\"") };
        let names = self.layers(effect).into_iter().flat_map(entries).map(|(name, _)| name);
        let set = |name: &String| {
            format!("effect.{}.{}.enabled={}", quoted(effect), quoted(name), same(name, layer))
        };
        names.map(set).collect()
    }

    fn has_layer(&self, effect: &str, layer: &str) -> bool {
        self.layers(effect).is_some_and(|layers| !get(layers, layer).is_null())
    }

    /// The text, with the effect's tables added if it only names them.
    pub(super) fn text_defining(&self, effect: &str) -> Result<String> {
        let own = self.source.text();
        if self.defines(effect) {
            return Ok(own.into());
        }
        let Builtin { name, layers, scene } = builtin(effect).ok_or_else(|| elsewhere(effect))?;
        let copy = || changed(own, |values| *slot(slot(values, "effect"), name) = layers.clone());
        // Tables cannot be appended to an `effect` that is written inline or in other letters.
        if entries(&self.values).any(|(key, _)| key != "effect" && same(key, "effect")) {
            return copy();
        }
        text::append_effect(own, scene.text(), name).or_else(|_| copy())
    }
}

fn elsewhere(effect: &str) -> Error {
    Error::invalid(format!("`{effect}` is in another file; open that file to edit it"))
}
