//! A scene's tree to a checked scene.

use std::{path::Path, sync::Arc};

use super::{
    Scene, Source, actors,
    atlas::{self, Sprites},
    camera,
    effects::{self, Library},
    emitters::{self, Emitters},
    field::{Rule, read_new},
    idle,
    inputs::Inputs,
    keys::{FORMAT, SceneKeys},
    node::{Data, Node},
    terrain,
};
use crate::base::error::Result;

/// Reads every key of a file, and checks all that needs no other file.
pub(super) fn read_keys(tree: &Node) -> Result<SceneKeys> {
    check_format(tree)?;
    let keys: SceneKeys = read_new(tree, Rule::new("scene"))?;
    keys.settings.detail.check_keys().map_err(|fault| tree.nearest("detail").blame(fault))?;
    Ok(keys)
}

/// Comes first, since a newer file's other keys would only mislead.
pub(super) fn check_format(tree: &Node) -> Result<()> {
    let Some(format) = tree.get("format") else {
        let help = format!("start the file with `format = {FORMAT}`");
        return Err(tree.site.error_with("there is no `format`", help));
    };
    let version = match format.data {
        Data::Integer(version) => version as f64,
        Data::Float(version) if version.is_finite() => version,
        _ => return Ok(()),
    };
    if version > FORMAT.into() {
        let message =
            format!("format {version} is newer than this Pyrelight, which reads {FORMAT}");
        return Err(format.site.error_with(message, "update Pyrelight".to_owned()));
    }
    Ok(())
}

pub(super) fn scene(source: &Source, tree: &Node) -> Result<Scene> {
    let mut keys = read_keys(tree)?;
    let folder = source.folder();
    let mut inputs = Inputs::default();
    inputs.record(source.file.iter().chain(&source.texture_file).cloned());
    inputs.warnings.clone_from(&source.warnings);

    let mut library = Library::new(effects::build_all(tree, keys.effects.0, source, &mut inputs)?);
    let atlas =
        keys.atlas.map(|atlas| atlas::load(atlas, tree.nearest("atlas"), folder, &mut inputs));
    let atlas = atlas.transpose()?;
    let sprites = Sprites(atlas.as_ref());
    for (prop, node) in keys.props.iter_mut().zip(tree.list("prop")) {
        prop.sprite = sprites.find(&prop.sprite, &node.nearest("sprite").site)?;
    }

    let map_node = tree.nearest("map");
    let map = keys.map.map(|map| terrain::load(map, map_node, folder, sprites, &mut inputs));
    let (mut terrain, mut fires, mut map_folder) = (None, Vec::new(), None);
    let mut objects = Default::default();
    if let Some((map, file)) = map.transpose()? {
        keys.squads.extend(map.squads);
        keys.monsters.extend(map.monsters);
        (terrain, fires, objects) = (Some(map.terrain), map.fires, map.objects);
        map_folder = file.as_deref().and_then(Path::parent).map(Path::to_owned);
    }
    let terrain = actors::place(terrain, &keys.squads, &keys.monsters, tree, &objects)?;

    let mut emitters = Emitters::new(keys.settings.seed, keys.squads.len(), sprites);
    for (keys, node) in keys.emitters.into_iter().zip(tree.list("emitter")) {
        let effect =
            library.find(&keys.effect, folder, &node.nearest("effect").site, &mut inputs)?;
        emitters.add(keys, effect, node)?;
    }
    for (index, fire) in (0..).zip(fires) {
        let (folder, node) = (map_folder.as_deref().unwrap_or(folder), map_node.nearest("file"));
        let effect = library.find(&fire.effect, folder, &node.site, &mut inputs);
        let added = effect.and_then(|effect| emitters.add_from_map((index, &fire), effect, node));
        added.map_err(|error| fire.object.blame(error, &node.site))?;
    }
    let emitters = emitters.placed;

    let mut scene = Scene {
        name: source.name().into(),
        time: if tree.has("time") { keys.time } else { emitters::burning_time(&emitters) },
        settings: keys.settings,
        post: keys.post,
        background: keys.background,
        camera: camera::rig(keys.camera, tree.get("camera"), terrain.as_ref(), keys.squads.len())?,
        emitters,
        terrain: terrain.map(Arc::new),
        lighting: keys.lighting,
        atlas: atlas.map(Arc::new),
        props: keys.props,
        squads: keys.squads,
        monsters: keys.monsters,
        files: inputs.files,
        warnings: inputs.warnings,
    };
    scene.warnings.extend(idle::warnings(&scene, tree));
    Ok(scene)
}
