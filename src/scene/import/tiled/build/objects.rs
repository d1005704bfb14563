//! Object layers.

use std::rc::Rc;

use glam::{DAffine2, DVec2};

use super::{
    builder::{Builder, Style},
    footprint::Footprint,
    material::Mark,
    pictures::Picture,
    properties::Properties,
    spawn::Role,
    stamp,
};
use crate::{
    base::error::{Result, quoted},
    scene::import::tiled::model::{Object, TileRef},
};

pub(super) fn add(
    builder: &mut Builder,
    objects: &[Object],
    sorted_by_y: bool,
    style: Style,
) -> Result<()> {
    let mut drawn = Vec::new();
    for object in objects {
        let size = size(builder, object)?;
        let footprint =
            Footprint::new(object, size, style.offset, builder.map.cell_size.as_dvec2());
        let is_actor = apply_properties(builder, object, &footprint, style)?;
        // The tile of an actor only marks it in the editor.
        if let Some(tile) =
            object.tile.as_ref().filter(|_| style.is_drawn && object.visible && !is_actor)
        {
            drawn.push((object, tile, footprint));
        }
    }
    if sorted_by_y {
        drawn.sort_by(|a, b| a.0.position.y.total_cmp(&b.0.position.y));
    }
    drawn
        .iter()
        .try_for_each(|(object, tile, footprint)| draw(builder, object, tile, footprint, style))
}

/// What messages call an object.
fn label(object: &Object) -> String {
    match &*object.name {
        "" => format!("object {}", object.id),
        name => format!("object {} ({})", object.id, quoted(name)),
    }
}

/// Old maps give a tile object no size of its own.
fn size(builder: &mut Builder, object: &Object) -> Result<DVec2> {
    let Some(tile) = &object.tile else { return Ok(object.size) };
    builder.locate(tile)?;
    let is_missing = object.size.cmpeq(DVec2::ZERO);
    if !is_missing.any() {
        return Ok(object.size);
    }
    let tile_size = builder.pictures.tile_size(&tile.tileset, tile.id, &mut builder.sources)?;
    Ok(DVec2::select(is_missing, tile_size.as_dvec2(), object.size))
}

/// Spawns and marks what `object` asks for, and tells whether it is a squad or a monster.
fn apply_properties(
    builder: &mut Builder,
    object: &Object,
    footprint: &Footprint,
    style: Style,
) -> Result<bool> {
    let owner = label(object);
    let inherited = object.tile.iter().flat_map(TileRef::properties);
    let properties = Properties::new(inherited.chain(object.properties.iter().map(Rc::as_ref)));
    let tile = object.tile.as_ref().and_then(TileRef::details).filter(|_| object.class.is_empty());
    let class = tile.map_or(&*object.class, |tile| &tile.class);
    let role = Role::named(class).or_else(|| Role::named(&object.name));
    let mut material = style.material;
    if let Some(role) = role {
        let spawn = role.spawn(footprint, &properties);
        let spawn = spawn.map_err(|why| builder.sources.error(format!("{owner}: {why}")))?;
        builder.spawns.push((owner.clone(), spawn));
        builder.warn_of_slips(&owner, &properties, role.keys());
        // A solid brazier is no wall.
        material.wall = 0.0;
    }
    let material = builder.material(&owner, &properties, material)?;
    // An actor on a solid layer must not wall itself in.
    if matches!(role, Some(Role::Squad | Role::Monster)) {
        return Ok(true);
    }
    let mark = builder.mark(&owner, material);
    if mark != Mark::default() {
        builder.canvas.mark_shape(footprint, mark).map_err(|why| builder.sources.error(why))?;
    }
    Ok(false)
}

fn draw(
    builder: &mut Builder,
    object: &Object,
    tile: &TileRef,
    footprint: &Footprint,
    style: Style,
) -> Result<()> {
    let Some(still) = builder.picture(tile, || label(object))? else { return Ok(()) };
    let on_map =
        |picture: &Picture| footprint.placement * stamp::fit(tile, picture.size, footprint.size);
    // On whole pixels and from its own cell, so that like objects share their tiles.
    let cell_size = builder.map.cell_size.as_dvec2();
    let exact = on_map(&still).translation;
    let corner = (exact + 0.5).floor();
    let cell = corner.div_euclid(cell_size);
    let place = |picture: &Picture| {
        let DAffine2 { matrix2, translation } = on_map(picture);
        DAffine2 { matrix2, translation: (translation - exact) + (corner - cell * cell_size) }
    };
    let opacity = (object.opacity * 255.0).round() as u8;
    let stamp = builder.stamp(tile, still, place, style.tint, opacity)?;
    builder.draw(&stamp, cell.as_ivec2(), 0)
}
