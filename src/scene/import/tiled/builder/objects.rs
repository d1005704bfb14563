//! Object layers.

use std::rc::Rc;

use glam::{DAffine2, IVec2};
use tiled::{DrawOrder, Object, ObjectLayer};

use super::{Builder, Style, tile_offset};
use crate::{
    base::error::Result,
    game::terrain::TileLayer,
    scene::import::{
        text::quoted,
        tiled::{
            footprint::Footprint,
            properties::Properties,
            solid::Solid,
            spawn::Role,
            stamp::{self, Stamp},
        },
    },
};

impl Builder<'_> {
    pub(super) fn object_layer(&mut self, layer: ObjectLayer, style: Style) -> Result<()> {
        let mut drawn = Vec::new();
        for object in layer.objects() {
            drawn.extend(self.object(&object, style)?.map(|(cell, stamp)| (object.y, cell, stamp)));
        }
        if layer.draw_order == DrawOrder::TopDown {
            drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        drawn.iter().try_for_each(|(_, cell, stamp)| self.draw(stamp, *cell, 0))
    }

    /// Blocks and spawns what `object` asks for, and returns what to draw for it and where.
    fn object(&mut self, object: &Object, style: Style) -> Result<Option<(IVec2, Rc<Stamp>)>> {
        let owner = match object.name.as_str() {
            "" => format!("object {}", object.id()),
            name => format!("object {} ({})", object.id(), quoted(name)),
        };
        let placed = object.get_tile();
        let frames =
            placed.map(|tile| self.pictures.frames(tile.get_tileset(), tile.id())).transpose()?;
        let tile_size = frames.as_ref().map(|frames| frames[0].0.size.as_dvec2());
        let footprint = Footprint::new(object, tile_size, style.offset, self.cell_size);

        let tile = placed.and_then(|tile| tile.get_tile());
        let inherited = [
            placed.map(|tile| &tile.get_tileset().properties),
            tile.as_ref().map(|tile| &tile.properties),
        ];
        let properties =
            Properties::new(inherited.into_iter().flatten().chain([&object.properties]));
        let class = tile
            .as_ref()
            .filter(|_| object.user_type.is_empty())
            .map_or(&object.user_type, |tile| &tile.user_type);
        let role = Role::named(class).or_else(|| Role::named(&object.name));
        if let Some(role) = role {
            let spawn = role.spawn(&footprint, &properties);
            self.spawns
                .push((owner.clone(), spawn.map_err(|why| self.fault(format!("{owner}: {why}")))?));
            self.warn_of_slips(&owner, &properties, role.keys());
        }
        // An actor on a solid layer must not wall itself in.
        let is_actor = matches!(role, Some(Role::Squad | Role::Monster));
        // Nor is a brazier a wall.
        let wall = if role.is_some() { 0.0 } else { style.solid.wall };
        let solid = self.solid(&owner, &properties, Solid { wall, ..style.solid })?;
        if let Some(wall) = solid.level().filter(|_| !is_actor) {
            self.canvas.block_shape(&footprint, wall).map_err(|why| self.fault(why))?;
        }

        // The tile of an actor only marks it in the editor.
        let shows = style.visible && object.visible && !is_actor;
        let Some((tile, frames)) = placed.zip(frames).filter(|_| shows) else { return Ok(None) };
        let bits = [
            (tile.flip_h, TileLayer::FLIP_X),
            (tile.flip_v, TileLayer::FLIP_Y),
            (tile.flip_d, TileLayer::FLIP_DIAGONAL),
        ];
        let flips = bits.iter().filter(|(set, _)| *set).map(|(_, bit)| bit).sum();
        let nudge = tile_offset(tile.get_tileset()) / frames[0].0.size.as_dvec2() * footprint.size;
        let mut placement = footprint.placement
            * DAffine2::from_scale_angle_translation(footprint.size, 0.0, nudge)
            * stamp::flips(flips);
        // On whole pixels and from its own cell, so that like objects share their tiles.
        let corner = placement.translation.round();
        let cell = corner.div_euclid(self.cell_size);
        placement.translation = corner - cell * self.cell_size;
        let opacity = (object.opacity.clamp(0.0, 1.0) * 255.0).round() as u8;
        let tint = stamp::multiply(style.tint, [255, 255, 255, opacity]);
        Ok(Some((
            cell.as_ivec2(),
            self.stamp(tile.get_tileset(), tile.id(), &frames, placement, tint)?,
        )))
    }
}
