//! The model to a terrain: walks the layers, drawing, marking and spawning what is on them.

mod builder;
mod canvas;
mod footprint;
mod images;
mod material;
mod objects;
mod pictures;
mod properties;
mod spawn;
mod stamp;
mod tiles;

use glam::{DVec2, IVec2};

use self::{
    builder::{Builder, Style},
    canvas::Canvas,
    material::Material,
    properties::Properties,
};
use super::{
    loaded::TiledMap,
    model::{Chunk, Content, Layer, Map},
    sources::Sources,
};
use crate::base::error::{Result, quoted};

/// Unless `is_drawn`, every layer is taken as hidden, so that no image is decoded.
pub(super) fn terrain<'a>(map: &'a Map, sources: Sources<'a>, is_drawn: bool) -> Result<TiledMap> {
    let (origin, size) = match map.is_infinite.then(|| bounds(&map.layers)).flatten() {
        Some((first, last)) => (first, last - first + 1),
        None => (IVec2::ZERO, map.size),
    };
    let canvas = Canvas::new(origin, size).map_err(|why| sources.error(why))?;
    let mut builder = Builder::new(map, sources, canvas);
    for sheet in map.tilesets.0.values().filter_map(|tileset| tileset.sheet.as_ref()) {
        builder.pictures.locate(sheet, &mut builder.sources)?;
    }
    let plain = Style {
        is_drawn,
        material: Material::OPEN,
        opacity: 1.0,
        offset: DVec2::ZERO,
        tint: stamp::WHITE,
    };
    map.layers.iter().try_for_each(|layer| add_layer(&mut builder, layer, plain))?;

    let Builder { sources, canvas, cutter, mut spawns, .. } = builder;
    let terrain = canvas.finish(map.cell_size, cutter.tiles).map_err(|why| sources.error(why))?;
    spawns.retain(|(owner, spawn)| {
        let obstacle = spawn::obstacle(spawn, &terrain.grid);
        obstacle.map(|why| sources.warn(format!("{owner} is left out: {why}"))).is_none()
    });
    let (objects, spawns) = spawns.into_iter().unzip();
    let warnings = sources.warnings.take(sources.map);
    Ok(TiledMap { terrain, spawns, objects, files: sources.files, warnings })
}

/// The first and the last cell of the rectangle that holds every tile.
fn bounds(layers: &[Layer]) -> Option<(IVec2, IVec2)> {
    let union = |a: (IVec2, IVec2), b: (IVec2, IVec2)| (a.0.min(b.0), a.1.max(b.1));
    let each = layers.iter().filter_map(|layer| match &layer.content {
        Content::Tiles(chunks) => {
            chunks.iter().flat_map(Chunk::cells).map(|(cell, _)| (cell, cell)).reduce(union)
        }
        Content::Group(layers) => bounds(layers),
        Content::Objects { .. } | Content::Image { .. } => None,
    });
    each.reduce(union)
}

fn add_layer(builder: &mut Builder, layer: &Layer, outer: Style) -> Result<()> {
    let owner = format!("layer {}", quoted(&layer.name));
    let style = Style {
        is_drawn: outer.is_drawn && layer.visible && layer.opacity > 0.0,
        material: builder.material(
            &owner,
            &Properties::new([&layer.properties]),
            outer.material,
        )?,
        opacity: outer.opacity * layer.opacity,
        offset: outer.offset + layer.offset,
        tint: stamp::multiply(outer.tint, layer.tint),
    };
    if style.is_drawn && layer.has_parallax {
        builder.sources.warn(format!("{owner}: parallax is ignored"));
    }
    if let Some(mode) = layer.blend_mode.as_ref().filter(|_| style.is_drawn) {
        builder.sources.warn(format!("{owner}: the blend mode {} is ignored", quoted(mode)));
    }
    builder.canvas.start_layer(style.opacity);
    match &layer.content {
        Content::Tiles(chunks) => tiles::add(builder, chunks, style, &owner),
        Content::Objects { objects, sorted_by_y } => {
            objects::add(builder, objects, *sorted_by_y, style)
        }
        Content::Image { image, repeat } => {
            image.iter().try_for_each(|image| images::add(builder, image, *repeat, style, &owner))
        }
        Content::Group(layers) => {
            layers.iter().try_for_each(|inner| add_layer(builder, inner, style))
        }
    }
}
