//! Walks the layers of a map, drawing, blocking and spawning what is on them.

mod objects;
mod tiles;

use std::{
    collections::{HashMap, HashSet},
    mem, ptr,
    rc::Rc,
    vec,
};

use glam::{DAffine2, DVec2, IVec2, UVec2};
use tiled::{ImageLayer, Layer, LayerType, Map, Tileset};

use super::{
    Spawn, TiledMap,
    canvas::Canvas,
    cells::Chunk,
    pictures::{Frames, Pictures},
    properties::Properties,
    reader::Sources,
    solid::Solid,
    spawn,
    stamp::{self, Cutter, Stamp},
};
use crate::{
    base::error::{Diagnostic, Error, Result},
    game::terrain::{Surface, Terrain, TileLayers},
    scene::import::text::quoted,
};

const MAX_WARNINGS: usize = 100;

/// What a layer has of its own and from the groups round it.
#[derive(Clone, Copy)]
struct Style {
    visible: bool,
    solid: Solid,
    opacity: f32,
    /// In pixels.
    offset: DVec2,
    tint: [u8; 4],
}

/// A tile, the bits of its placement, and its tint.
type StampKey = (*const Tileset, u32, [u64; 6], [u8; 4]);

struct Builder<'a> {
    map: &'a Map,
    cell_size: DVec2,
    chunks: vec::IntoIter<Vec<Chunk>>,
    pictures: Pictures,
    cutter: Cutter,
    canvas: Canvas,
    stamps: HashMap<StampKey, Rc<Stamp>>,
    /// Each with the words that name its object.
    spawns: Vec<(String, Spawn)>,
    warnings: Vec<Diagnostic>,
    /// The misspelt properties that have been warned of.
    slips: HashSet<String>,
}

pub(super) fn build(map: &Map, mut sources: Sources) -> Result<TiledMap> {
    let (origin, size) = extent(map, &sources.layers);
    let cell_size = UVec2::new(map.tile_width, map.tile_height);
    let mut builder = Builder {
        map,
        cell_size: cell_size.as_dvec2(),
        canvas: Canvas::new(origin, size).map_err(|why| sources.fault(why))?,
        chunks: mem::take(&mut sources.layers).into_iter(),
        pictures: Pictures::new(sources),
        cutter: Cutter::new(cell_size),
        stamps: HashMap::new(),
        spawns: Vec::new(),
        warnings: Vec::new(),
        slips: HashSet::new(),
    };
    for sheet in map.tilesets().iter().filter_map(|tileset| tileset.image.as_ref()) {
        builder.pictures.whole(sheet)?;
    }
    let plain = Style {
        visible: true,
        solid: Solid::OPEN,
        opacity: 1.0,
        offset: DVec2::ZERO,
        tint: [255; 4],
    };
    map.layers().try_for_each(|layer| builder.layer(layer, plain))?;

    let Builder { canvas, cutter, pictures: Pictures { sources, .. }, mut warnings, .. } = builder;
    let (grid, layers, walls) = canvas.finish().map_err(|why| sources.fault(why))?;
    let (mut spawns, mut objects) = (Vec::new(), Vec::new());
    for (owner, spawn) in builder.spawns {
        match spawn::obstacle(&spawn, &grid) {
            Some(why) => warnings.push(sources.fault(format!("{owner} is left out: {why}"))),
            None => {
                spawns.push(spawn);
                objects.push(owner);
            }
        }
    }
    if warnings.len() > MAX_WARNINGS {
        let rest = warnings.drain(MAX_WARNINGS..).count();
        warnings.push(sources.fault(format!("there are {rest} more warnings")));
    }
    let tiles = TileLayers { cell_size: cell_size.into(), tiles: cutter.tiles, layers, walls };
    let terrain = Terrain { grid, surface: Surface::Tiles(tiles) };
    Ok(TiledMap { terrain, spawns, objects, files: sources.files, warnings })
}

/// The first cell and the size. An infinite map ends where its tiles do.
fn extent(map: &Map, layers: &[Vec<Chunk>]) -> (IVec2, IVec2) {
    let cells = layers.iter().filter(|_| map.infinite()).flatten().flat_map(Chunk::cells);
    match cells.map(|(cell, _)| (cell, cell)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
        Some((first, last)) => (first, last - first + 1),
        None => (IVec2::ZERO, UVec2::new(map.width, map.height).as_ivec2()),
    }
}

impl Builder<'_> {
    fn fault(&self, message: String) -> Error {
        self.pictures.sources.fault(message).into()
    }

    fn warn(&mut self, message: String) {
        self.warnings.push(self.pictures.sources.fault(message));
    }

    /// Warns once of each slip, since a tileset or a template repeats its own many times.
    fn warn_of_slips(&mut self, owner: &str, properties: &Properties, keys: &[&str]) {
        for (name, key) in properties.slips(keys) {
            if self.slips.insert(name.to_owned()) {
                let name = quoted(name);
                self.warn(format!("{owner}: the property {name} is ignored; is it `{key}`?"));
            }
        }
    }

    fn solid(&mut self, owner: &str, properties: &Properties, outer: Solid) -> Result<Solid> {
        self.warn_of_slips(owner, properties, &["solid"]);
        outer.under(properties).map_err(|why| self.fault(format!("{owner}: {why}")))
    }

    fn layer(&mut self, layer: Layer, outer: Style) -> Result<()> {
        let owner = format!("layer {}", quoted(&layer.name));
        let solid = self.solid(&owner, &Properties::new([&layer.properties]), outer.solid)?;
        let tint = layer.tint_color.map_or([255; 4], |c| [c.red, c.green, c.blue, c.alpha]);
        let style = Style {
            visible: outer.visible && layer.visible && layer.opacity > 0.0,
            solid,
            opacity: outer.opacity * layer.opacity.clamp(0.0, 1.0),
            offset: outer.offset + DVec2::new(layer.offset_x.into(), layer.offset_y.into()),
            tint: stamp::multiply(outer.tint, tint),
        };
        if style.visible && (layer.parallax_x, layer.parallax_y) != (1.0, 1.0) {
            self.warn(format!("{owner}: parallax is ignored"));
        }
        if style.visible && layer.blend_mode != "normal" {
            self.warn(format!("{owner}: the blend mode {} is ignored", quoted(&layer.blend_mode)));
        }
        self.canvas.start_layer(style.opacity);
        match layer.layer_type() {
            LayerType::Tiles(_) => self.tile_layer(style),
            LayerType::Objects(objects) => self.object_layer(objects, style),
            LayerType::Image(image) => self.image_layer(image, style, &owner),
            LayerType::Group(group) => {
                group.layers().try_for_each(|inner| self.layer(inner, style))
            }
        }
    }

    fn stamp(
        &mut self,
        tileset: &Tileset,
        id: u32,
        frames: &Frames,
        placement: DAffine2,
        tint: [u8; 4],
    ) -> Result<Rc<Stamp>> {
        // Adding zero turns -0.0 into 0.0.
        let bits = placement.to_cols_array().map(|number| (number + 0.0).to_bits());
        let key = (ptr::from_ref(tileset), id, bits, tint);
        if !self.stamps.contains_key(&key) {
            let stamp = self.cutter.cut(frames, placement, tint).map_err(|why| self.fault(why))?;
            self.stamps.insert(key, Rc::new(stamp));
        }
        Ok(self.stamps[&key].clone())
    }

    fn draw(&mut self, stamp: &Stamp, cell: IVec2, flips: u32) -> Result<()> {
        let drawn = stamp
            .iter()
            .try_for_each(|&(at, tile)| self.canvas.draw(cell.saturating_add(at), tile | flips));
        drawn.map_err(|why| self.fault(why))
    }

    fn image_layer(&mut self, layer: ImageLayer, style: Style, owner: &str) -> Result<()> {
        let Some(image) = layer.image.as_ref().filter(|_| style.visible) else { return Ok(()) };
        if layer.repeat_x || layer.repeat_y {
            self.warn(format!("{owner}: the image is drawn once, not repeated"));
        }
        let picture = self.pictures.whole(image)?;
        let placement =
            DAffine2::from_scale_angle_translation(picture.size.as_dvec2(), 0.0, style.offset);
        let stamp = self.cutter.cut(&vec![(picture, 1.0)], placement, style.tint);
        self.draw(&stamp.map_err(|why| self.fault(why))?, IVec2::ZERO, 0)
    }
}

fn tile_offset(tileset: &Tileset) -> DVec2 {
    IVec2::new(tileset.offset_x, tileset.offset_y).as_dvec2()
}
