//! Tile layers.

use std::{collections::BTreeMap, rc::Rc};

use glam::{DAffine2, DVec2, IVec2};

use super::{
    builder::{Builder, Style},
    footprint,
    material::Mark,
    pictures::Picture,
    properties::Properties,
    stamp::{self, Stamp},
};
use crate::{
    base::error::{Result, quoted},
    game::terrain::TileLayer,
    scene::import::tiled::model::{Chunk, NUMBER, TileRef},
};

/// Different gids in one layer: as many tiles as can be drawn, in all eight flips. Without this
/// a layer of gids that name no tile would take gigabytes.
const MAX_GIDS: usize = 1 << 22;

/// A tile of a tile layer, ready to be put on any cell.
#[derive(Default)]
struct Brush {
    stamp: Rc<Stamp>,
    /// Left to the renderer, so that flipped tiles share their pixels.
    flips: u32,
    mark: Mark,
}

pub(super) fn add(
    builder: &mut Builder,
    chunks: &[Chunk],
    style: Style,
    owner: &str,
) -> Result<()> {
    // In order of gid, so that the result does not depend on how the layer is chunked.
    let mut uses = BTreeMap::new();
    for (cell, gid) in chunks.iter().flat_map(Chunk::cells) {
        uses.entry(gid).or_insert((cell, 0)).1 += 1;
        if uses.len() > MAX_GIDS {
            let message = format!("{owner}: it has over the limit of {MAX_GIDS} different tiles");
            return Err(builder.sources.error(message));
        }
    }
    let brushes = uses.into_iter().map(|(gid, (IVec2 { x, y }, count))| {
        let cells = || match count - 1 {
            0 => format!("{owner}: cell ({x}, {y})"),
            more => format!("{owner}: cell ({x}, {y}), like {more} more,"),
        };
        Ok((gid, brush(builder, gid, style, owner, cells)?))
    });
    let brushes: BTreeMap<_, _> = brushes.collect::<Result<_>>()?;

    let shift = footprint::cell(style.offset / builder.map.cell_size.as_dvec2());
    // Tiles that stay within their cells can be drawn in any order; the others wait.
    let mut waiting = Vec::new();
    let overlaps =
        brushes.values().flat_map(|brush| brush.stamp.iter()).any(|&(at, _)| at != IVec2::ZERO);
    for (cell, gid) in chunks.iter().flat_map(Chunk::cells) {
        let brush = &brushes[&gid];
        builder.canvas.mark(cell.saturating_add(shift), brush.mark);
        if overlaps {
            waiting.push((cell, gid));
        } else {
            builder.draw(&brush.stamp, cell, brush.flips)?;
        }
    }
    let order = builder.map.render_order;
    waiting.sort_unstable_by_key(|(cell, _)| (cell.y * order.y, cell.x * order.x));
    waiting
        .iter()
        .try_for_each(|(cell, gid)| builder.draw(&brushes[gid].stamp, *cell, brushes[gid].flips))
}

/// `layer` and `cells` name, for warnings, the layer and the cells of it that hold `gid`.
fn brush(
    builder: &mut Builder,
    gid: u32,
    style: Style,
    layer: &str,
    cells: impl FnOnce() -> String,
) -> Result<Brush> {
    let Some(tile) = builder.map.tilesets.find(gid) else {
        let number = gid & NUMBER;
        builder.sources.warn(format!("{} is not drawn: tile {number} is in no tileset", cells()));
        return Ok(Brush { mark: builder.mark(layer, style.material), ..Brush::default() });
    };
    let owner = format!("{layer}: tile {} of the tileset {}", tile.id, quoted(&tile.tileset.name));
    let mut material =
        builder.material(&owner, &Properties::new(tile.properties()), style.material)?;
    // A tile cannot open a solid layer, on which any tile may serve as a mark.
    material.solid |= style.material.solid;
    let mark = builder.mark(&owner, material);

    builder.locate(&tile)?;
    let still = if style.is_drawn { builder.picture(&tile, cells)? } else { None };
    let Some(still) = still else { return Ok(Brush { mark, ..Brush::default() }) };
    let cell_size = builder.map.cell_size.as_dvec2();
    let size = if tile.tileset.fills_cell { cell_size } else { still.size.as_dvec2() };
    // A tile stands on the bottom left corner of its cell.
    let corner = style.offset + DVec2::new(0.0, cell_size.y - size.y);

    let is_centred =
        size == cell_size && corner == DVec2::ZERO && tile.tileset.offset == DVec2::ZERO;
    let can_turn = size.x == size.y || tile.flips & TileLayer::FLIP_DIAGONAL == 0;
    let flips = if is_centred && can_turn { tile.flips } else { 0 };
    let tile = TileRef { flips: tile.flips ^ flips, ..tile };
    let place = |picture: &Picture| {
        DAffine2::from_translation(corner) * stamp::fit(&tile, picture.size, size)
    };
    Ok(Brush { stamp: builder.stamp(&tile, still, place, style.tint, u8::MAX)?, flips, mark })
}
