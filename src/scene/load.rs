//! A scene's tree to a checked scene.

use std::{path::Path, sync::Arc};

use super::{
    Scene, Source, actors,
    atlas::{self, Sprites},
    burning, camera,
    effects::{self, Library},
    emitters::{self, Emitters},
    flows::Flows,
    format::read_keys,
    idle,
    inputs::Inputs,
    model::{Model, PlacedEmitter},
    node::Node,
    solids, spread, terrain,
};
use crate::{
    base::{
        error::{Diagnostic, Result},
        limits::MAX_TIME,
    },
    fire::{Emitter, collider::Colliders},
};

/// A still picture shows a spreading fire this many seconds after it is lit.
const SPREADING_SECONDS: f64 = 8.0;

pub(super) fn scene(source: &Source, tree: &Node, mut flows: Flows<'_>) -> Result<Scene> {
    let mut keys = read_keys(tree)?;
    let folder = source.folder();
    let mut inputs = Inputs::default();
    inputs.record(source.file.iter().chain(&source.texture_file).cloned());
    inputs.warnings.clone_from(&source.warnings);

    let effects = effects::build_all(tree, &mut keys, source, &mut inputs, &mut flows)?;
    let mut library = Library::new(effects, flows);
    let atlas =
        keys.atlas.map(|atlas| atlas::load(atlas, tree.nearest("atlas"), folder, &mut inputs));
    let atlas = atlas.transpose()?;
    let sprites = Sprites(atlas.as_ref());
    for (prop, node) in keys.props.iter_mut().zip(tree.list("prop")) {
        prop.sprite = sprites.find(&prop.sprite, &node.nearest("sprite").site)?;
    }

    let map_node = tree.nearest("map");
    let has_solid_walls = keys.map.as_ref().is_some_and(|map| map.collide);
    let map = keys.map.map(|map| terrain::load(map, map_node, source, sprites, &mut inputs));
    let (mut terrain, mut fires, mut map_folder) = (None, Vec::new(), None);
    let mut objects = Default::default();
    if let Some((map, file)) = map.transpose()? {
        keys.squads.extend(map.squads);
        keys.monsters.extend(map.monsters);
        (terrain, fires, objects) = (Some(map.terrain), map.fires, map.objects);
        map_folder = file.as_deref().and_then(Path::parent).map(Path::to_owned);
    }
    let mut terrain = actors::place(terrain, &keys.squads, &keys.monsters, tree, &objects)?;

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
    let mut colliders = Colliders::default();
    for (keys, node) in keys.colliders.into_iter().zip(tree.list("collider")) {
        solids::add(&mut colliders, solids::collider(keys, node, folder, &mut inputs)?, node)?;
    }
    for wall in terrain.iter().filter(|_| has_solid_walls).flat_map(solids::walls) {
        solids::add(&mut colliders, wall, map_node.nearest("collide"))?;
    }
    let mut models = Vec::new();
    for (keys, node) in keys.models.into_iter().zip(tree.list("model")) {
        let (model, collider, fire) = burning::model(keys, node, folder, &mut inputs)?;
        collider
            .into_iter()
            .try_for_each(|collider| solids::add(&mut colliders, collider, node))?;
        fire.into_iter().try_for_each(|fire| emitters.add_from_model(fire, node))?;
        models.push(model);
    }
    let ablaze = models.iter().map(Model::ablaze_time).fold(0.0, f64::max).min(MAX_TIME);
    let emitters = emitters.placed;
    let spreading =
        spread::load((keys.spread, &keys.ignitions), terrain.as_mut(), tree, |name, site| {
            library.find(name, folder, site, &mut inputs)
        })?;
    let first_lit = spreading.as_ref().and_then(|spreading| spreading.ignitions.first());
    let spread_time = first_lit.map_or(0.0, |(time, _)| (time + SPREADING_SECONDS).min(MAX_TIME));

    let mut scene = Scene {
        name: source.name().into(),
        time: if tree.has("time") {
            keys.time
        } else {
            emitters::burning_time(&emitters).max(ablaze).max(spread_time)
        },
        settings: keys.settings,
        post: keys.post,
        style: keys.style,
        background: keys.background,
        camera: camera::rig(keys.camera, tree.get("camera"), terrain.as_ref(), keys.squads.len())?,
        emitters,
        colliders: Arc::new(colliders),
        models,
        terrain: terrain.map(Arc::new),
        spreading: spreading.map(Arc::new),
        lighting: keys.lighting,
        atlas: atlas.map(Arc::new),
        props: keys.props,
        squads: keys.squads,
        monsters: keys.monsters,
        files: inputs.files,
        warnings: inputs.warnings,
    };
    let idle = idle_keys(&mut scene, tree);
    scene.warnings.extend(idle);
    Ok(scene)
}

/// The effects of a spreading fire burn too, so they count as emitters while this looks.
fn idle_keys(scene: &mut Scene, tree: &Node) -> Vec<Diagnostic> {
    let own = scene.emitters.len();
    let effects = scene.spreading.iter().flat_map(|it| [&it.flame, &it.smoke, &it.props]).flatten();
    scene.emitters.extend(effects.map(|effect| PlacedEmitter {
        emitter: Emitter::new(effect.clone(), [0.0; 3]),
        carrier: None,
        prop: None,
    }));
    let warnings = idle::warnings(scene, tree);
    scene.emitters.truncate(own);
    warnings
}
