//! Tile layers.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use glam::{DAffine2, DVec2, IVec2};
use tiled::{FillMode, RenderOrder, TileRenderSize};

use super::{Builder, Style, tile_offset};
use crate::{
    base::error::Result,
    game::terrain::TileLayer,
    scene::import::{
        text::quoted,
        tiled::{
            cells::Chunk,
            footprint,
            properties::Properties,
            solid::Solid,
            stamp::{self, Stamp},
        },
    },
};

const FLIPS: u32 = TileLayer::FLIP_X | TileLayer::FLIP_Y | TileLayer::FLIP_DIAGONAL;
/// The fourth flag turns hexagonal tiles, and can linger in a map that is no longer hexagonal.
const NUMBER: u32 = u32::MAX >> 4;

/// A tile of a tile layer, ready to be put on any cell.
struct Brush {
    stamp: Rc<Stamp>,
    /// Left to the renderer, so that flipped tiles share their pixels.
    flips: u32,
    /// The level of its wall, if it is solid.
    solid: Option<u8>,
}

impl Builder<'_> {
    pub(super) fn tile_layer(&mut self, style: Style) -> Result<()> {
        let chunks = self.chunks.next().unwrap_or_default();
        // In order of number, so that the result does not depend on how the layer is chunked.
        let mut gids = BTreeSet::new();
        gids.extend(chunks.iter().flat_map(Chunk::cells).map(|(_, gid)| gid));
        let brushes = gids.into_iter().map(|gid| Ok((gid, self.brush(gid, style)?)));
        let brushes: BTreeMap<_, _> = brushes.collect::<Result<_>>()?;
        let shift = footprint::cell(style.offset / self.cell_size);
        // Tiles that stay within their cells can be drawn in any order; the others wait.
        let mut waiting = Vec::new();
        let overlaps =
            brushes.values().flat_map(|brush| brush.stamp.iter()).any(|&(at, _)| at != IVec2::ZERO);
        for (cell, gid) in chunks.iter().flat_map(Chunk::cells) {
            let brush = &brushes[&gid];
            if let Some(wall) = brush.solid {
                self.canvas.block(cell.saturating_add(shift), wall);
            }
            if overlaps {
                waiting.push((cell, gid));
            } else {
                self.draw(&brush.stamp, cell, brush.flips)?;
            }
        }
        let (right, down) = match self.map.render_order {
            RenderOrder::RightDown => (1, 1),
            RenderOrder::RightUp => (1, -1),
            RenderOrder::LeftDown => (-1, 1),
            RenderOrder::LeftUp => (-1, -1),
        };
        waiting.sort_unstable_by_key(|(cell, _)| (cell.y * down, cell.x * right));
        waiting
            .iter()
            .try_for_each(|(cell, gid)| self.draw(&brushes[gid].stamp, *cell, brushes[gid].flips))
    }

    fn brush(&mut self, gid: u32, style: Style) -> Result<Brush> {
        let number = gid & NUMBER;
        let tilesets = self.pictures.sources.first_gids.iter().zip(self.map.tilesets());
        let found =
            tilesets.filter(|(first, _)| **first <= number).max_by_key(|(first, _)| **first);
        let (first, tileset) =
            found.ok_or_else(|| self.fault(format!("tile {number} is in no tileset")))?;
        let id = number - first;
        let tile = tileset.get_tile(id);
        let own = tile.as_ref().map(|tile| &tile.properties);
        let properties = Properties::new([&tileset.properties].into_iter().chain(own));
        let owner = format!("tile {id} of the tileset {}", quoted(&tileset.name));
        let solid = self.solid(&owner, &properties, style.solid)?;
        // A tile cannot open a solid layer, on which any tile may serve as a mark.
        let solid = Solid { blocks: solid.blocks || style.solid.blocks, ..solid }.level();

        let frames = self.pictures.frames(tileset, id)?;
        if !style.visible {
            return Ok(Brush { stamp: Rc::default(), flips: 0, solid });
        }
        let own_size = frames[0].0.size.as_dvec2();
        let (mut size, inset) = match (tileset.tile_render_size, tileset.fill_mode) {
            (TileRenderSize::Tile, _) => (own_size, DVec2::ZERO),
            (TileRenderSize::Grid, FillMode::Stretch) => (self.cell_size, DVec2::ZERO),
            (TileRenderSize::Grid, FillMode::PreserveAspectFit) => {
                let size = own_size * (self.cell_size / own_size).min_element();
                (size, (self.cell_size - size) / 2.0)
            }
        };
        let offset = style.offset + tile_offset(tileset) + DVec2::new(inset.x, -inset.y);
        if gid & TileLayer::FLIP_DIAGONAL != 0 {
            size = DVec2::new(size.y, size.x);
        }
        // A tile stands on the bottom left corner of its cell.
        let corner = offset + DVec2::new(0.0, self.cell_size.y - size.y);
        let fills_cell = size == self.cell_size && corner == DVec2::ZERO;
        let flips = if fills_cell && (size.x == size.y || gid & TileLayer::FLIP_DIAGONAL == 0) {
            gid & FLIPS
        } else {
            0
        };
        let placement =
            DAffine2::from_scale_angle_translation(size, 0.0, corner) * stamp::flips(gid ^ flips);
        Ok(Brush { stamp: self.stamp(tileset, id, &frames, placement, style.tint)?, flips, solid })
    }
}
