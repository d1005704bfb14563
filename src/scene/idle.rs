//! Warnings of valid keys that do nothing, or not what they seem to.

use super::{
    Scene, builtin,
    node::{Data, Entry, Node},
    words::{quoted, same},
};
use crate::base::error::Diagnostic;
use crate::fire::effect::{Layer, Shape};

/// The first case of each kind, since finding a line number takes a pass over the file.
pub(super) fn warnings(scene: &Scene, tree: &Node) -> Vec<Diagnostic> {
    let effects = tree.get("effect").map_or(&[][..], Node::entries);
    [
        unburnt_effect(scene, tree, effects),
        replaced_builtin(effects),
        duration_without_rate(effects),
        grey_variance(effects),
        loop_without_path(tree),
        orbit_on_its_axis(scene, tree),
        wind_without_drag(scene, tree),
        sprites_without_map(scene, tree),
        opaque_shape(scene, effects),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn warning(node: &Node, message: &str, help: &str) -> Diagnostic {
    node.site.diagnostic(message).with_help(help)
}

fn unburnt_effect(scene: &Scene, tree: &Node, effects: &[Entry]) -> Option<Diagnostic> {
    let mut burnt: Vec<_> =
        scene.emitters.iter().map(|placed| &placed.emitter.effect.name).collect();
    burnt.sort_unstable();
    burnt.dedup();
    let is_burnt = |effect: &&Entry| burnt.iter().any(|name| same(name, &effect.key));
    // A file may keep some effects for other scenes, but an override is meant for this one.
    let is_library = effects.iter().any(|effect| is_burnt(&effect))
        && tree.list("emitter").iter().all(|emitter| emitter.has("effect"));
    let is_meant = |effect: &&Entry| !is_library || effect.site.document.file.is_none();
    let effect = effects.iter().filter(is_meant).find(|effect| !is_burnt(effect))?;
    let help = format!("add an `[[emitter]]` whose `effect` is {}", quoted(&effect.key));
    Some(effect.site.diagnostic("no emitter burns this effect").with_help(help))
}

/// A layer that has a built-in one's name and no `life` looks like an edit of it.
fn replaced_builtin(effects: &[Entry]) -> Option<Diagnostic> {
    effects.iter().find_map(|effect| {
        let original = builtin::effect(&effect.key)?;
        let mut layers = effect.value.entries().iter();
        layers.all(|layer| original.value.has(&layer.key) && !layer.value.has("life")).then(|| {
            let name = &original.key;
            let message = format!("this replaces the whole of the built-in effect `{name}`");
            let help = format!("to change a part, copy it out with `pyrelight new {name}`");
            effect.site.diagnostic(message).with_help(help)
        })
    })
}

fn opaque_shape(scene: &Scene, effects: &[Entry]) -> Option<Diagnostic> {
    let is_opaque = |layer: &&Layer| {
        matches!(&layer.shape, Shape::Image { image: Some(image), color: false, .. }
            if image.pixels().iter().all(|pixel| pixel[3] == u8::MAX))
    };
    effects.iter().find_map(|entry| {
        let mut burnt = scene.emitters.iter().map(|placed| &placed.emitter.effect);
        let layer = burnt.find(|it| same(&it.name, &entry.key))?.layers.iter().find(is_opaque)?;
        let written = entry.value.entries().iter().find(|it| same(&it.key, &layer.name))?;
        let message = "this picture has no transparency, so all of its rectangle burns";
        Some(warning(
            written.value.get("shape")?,
            message,
            "make its background transparent, and save it as PNG",
        ))
    })
}

fn duration_without_rate(effects: &[Entry]) -> Option<Diagnostic> {
    let layers = effects.iter().flat_map(|effect| effect.value.entries()).map(|layer| &layer.value);
    let mut bursts = layers.filter(|layer| layer.has("burst") && !layer.has("rate"));
    let duration = bursts.find_map(|layer| layer.get("duration").filter(|node| is_on(node)))?;
    let help = "a `burst` is born all at once; give a `rate` to spread births over time";
    Some(warning(duration, "`duration` does nothing without a `rate`", help))
}

fn loop_without_path(tree: &Node) -> Option<Diagnostic> {
    let mut still = tree.list("emitter").iter().filter(|emitter| emitter.list("path").is_empty());
    let looped = still.find_map(|emitter| emitter.get("loop").filter(|node| is_on(node)))?;
    let help = "`repeat = 2.0` starts the effect afresh every two seconds";
    Some(warning(looped, "`loop` does nothing without a `path`", help))
}

fn orbit_on_its_axis(scene: &Scene, tree: &Node) -> Option<Diagnostic> {
    let rig = &scene.camera;
    let ([x, _, z], [target_x, _, target_z]) = (rig.viewpoint.position, rig.viewpoint.target);
    (rig.orbit != 0.0 && rig.keys.is_empty() && (x, z) == (target_x, target_z)).then(|| {
        let message = "`orbit` does nothing to a camera straight above its target";
        warning(tree.nearest("camera.orbit"), message, "move its `position` a little aside")
    })
}

fn wind_without_drag(scene: &Scene, tree: &Node) -> Option<Diagnostic> {
    let wind = tree.get("wind").filter(|_| {
        scene.settings.wind != Default::default() || !scene.settings.wind_keys.is_empty()
    })?;
    let mut layers = scene.emitters.iter().flat_map(|placed| &placed.emitter.effect.layers);
    (!scene.emitters.is_empty() && layers.all(|layer| layer.drag.max() <= 0.0))
        .then(|| warning(wind, "no layer feels the `wind`", "give the layers some `drag`"))
}

fn sprites_without_map(scene: &Scene, tree: &Node) -> Option<Diagnostic> {
    if scene.terrain.is_some() {
        return None;
    }
    let mut props = tree.list("emitter").iter().filter_map(|emitter| emitter.get("prop"));
    let prop = props.find(|prop| is_on(prop)).map(|node| (node, "prop"));
    let lighting = tree
        .get("lighting")
        .filter(|_| scene.props.is_empty() && scene.models.is_empty() && !lights_smoke(scene));
    let (node, key) = prop.or(lighting.map(|node| (node, "lighting")))?;
    let message = format!("`{key}` does nothing in a scene without a map");
    Some(warning(node, &message, "add open ground with `map.size = [20, 20]`"))
}

fn lights_smoke(scene: &Scene) -> bool {
    let mut layers = scene.emitters.iter().flat_map(|placed| &placed.emitter.effect.layers);
    layers.any(|layer| {
        layer.soot.is_some() || layer.absorbs() && scene.lighting.outside.sun.is_some()
    })
}

/// One number for the variance looks as if it varied brightness alone.
fn grey_variance(effects: &[Entry]) -> Option<Diagnostic> {
    fn find(node: &Node) -> Option<&Node> {
        let is_one_number = |node: &&Node| {
            matches!(node.data, Data::Integer(1..))
                || matches!(node.data, Data::Float(value) if value > 0.0)
        };
        let mut children = node.entries().iter().map(|entry| &entry.value).chain(node.items());
        node.get("variance").filter(is_one_number).or_else(|| children.find_map(find))
    }
    let layers = effects.iter().flat_map(|effect| effect.value.entries());
    let variance = layers.filter_map(|layer| layer.value.get("color")).find_map(find)?;
    let help = "to keep the hue, give `brightness` the variance; to vary it, write three numbers";
    Some(warning(
        variance,
        "red, green and blue each vary on their own, so particles differ in hue",
        help,
    ))
}

fn is_on(node: &Node) -> bool {
    !matches!(node.data, Data::Boolean(false))
}
