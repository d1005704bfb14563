//! A terrain in the making, and the steps that every kind of layer shares.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use glam::{DAffine2, DVec2, IVec2};

use super::{
    canvas::Canvas,
    material::{Mark, Material},
    pictures::{Lookup, Picture, Pictures},
    properties::Properties,
    stamp::{Cutter, Frame, Stamp},
};
use crate::{
    base::{
        error::{Result, quoted},
        limits::MAX_TIME,
    },
    scene::import::tiled::{
        loaded::Spawn,
        model::{Map, TileRef, Tileset},
        sources::Sources,
    },
};

/// What a layer has of its own and from the groups round it.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub is_drawn: bool,
    pub material: Material,
    pub opacity: f32,
    /// In pixels.
    pub offset: DVec2,
    pub tint: [u8; 4],
}

/// A tile, the bits of its own picture's placement, its tint and its opacity.
type StampKey = (*const Tileset, u32, [u64; 6], [u8; 4], u8);

pub(super) struct Builder<'a> {
    pub map: &'a Map,
    pub sources: Sources<'a>,
    pub pictures: Pictures,
    pub cutter: Cutter,
    pub canvas: Canvas,
    /// Each with the words that name its object.
    pub spawns: Vec<(String, Spawn)>,
    stamps: HashMap<StampKey, Rc<Stamp>>,
    /// What has been said of properties. A tileset or a template repeats its own many times.
    said: HashSet<String>,
}

impl<'a> Builder<'a> {
    pub fn new(map: &'a Map, sources: Sources<'a>, canvas: Canvas) -> Self {
        Self {
            map,
            sources,
            pictures: Pictures::default(),
            cutter: Cutter::new(map.cell_size),
            canvas,
            spawns: Vec::new(),
            stamps: HashMap::new(),
            said: HashSet::new(),
        }
    }

    fn warn_once(&mut self, owner: &str, message: String) {
        if self.said.insert(message.clone()) {
            self.sources.warn(format!("{owner}: {message}"));
        }
    }

    pub fn warn_of_slips(&mut self, owner: &str, properties: &Properties, keys: &[&str]) {
        for (name, key) in properties.slips(keys) {
            self.warn_once(
                owner,
                format!("the property {} is ignored; is it `{key}`?", quoted(name)),
            );
        }
    }

    /// `outer`, but for what the `properties` of `owner` set.
    pub fn material(
        &mut self,
        owner: &str,
        properties: &Properties,
        outer: Material,
    ) -> Result<Material> {
        self.warn_of_slips(owner, properties, &["solid"]);
        let material = outer.with(properties, |message| self.warn_once(owner, message));
        material.map_err(|why| self.sources.error(format!("{owner}: {why}")))
    }

    pub fn mark(&mut self, owner: &str, material: Material) -> Mark {
        material.mark(|message| self.warn_once(owner, message))
    }

    /// Lists the image of a tile that is not drawn among the map's files.
    pub fn locate(&mut self, tile: &TileRef) -> Result<()> {
        let image = tile.details().and_then(|tile| tile.image.as_ref());
        image.map(|image| self.pictures.locate(image, &mut self.sources)).transpose()?;
        Ok(())
    }

    /// The tile's own picture. If the tileset has none, warns that `user` is not drawn.
    pub fn picture(
        &mut self,
        tile: &TileRef,
        user: impl FnOnce() -> String,
    ) -> Result<Option<Picture>> {
        Ok(match self.pictures.tile(&tile.tileset, tile.id, &mut self.sources)? {
            Lookup::Found(picture) => Some(picture),
            Lookup::Unreadable => None,
            Lookup::NoSuchTile => {
                let (id, name) = (tile.id, quoted(&tile.tileset.name));
                self.sources
                    .warn(format!("{} is not drawn: the tileset {name} has no tile {id}", user()));
                None
            }
        })
    }

    /// Cuts `tile`, whose own picture is `still`, unless the like has been cut before. `place`
    /// gives the placement of that picture and of each frame of the tile's animation.
    pub fn stamp(
        &mut self,
        tile: &TileRef,
        still: Picture,
        place: impl Fn(&Picture) -> DAffine2,
        tint: [u8; 4],
        opacity: u8,
    ) -> Result<Rc<Stamp>> {
        // Adding zero turns -0.0 into 0.0.
        let bits = place(&still).to_cols_array().map(|number| (number + 0.0).to_bits());
        let key = (Rc::as_ptr(&tile.tileset), tile.id, bits, tint, opacity);
        if !self.stamps.contains_key(&key) {
            let frames = self.animation(tile, still)?.into_iter();
            let frames: Vec<_> = frames
                .map(|(picture, seconds)| Frame { placement: place(&picture), picture, seconds })
                .collect();
            let stamp =
                self.cutter.cut(&frames, tint, opacity).map_err(|why| self.sources.error(why))?;
            self.stamps.insert(key, Rc::new(stamp));
        }
        Ok(self.stamps[&key].clone())
    }

    /// Each picture that a tile shows, with its seconds.
    fn animation(&mut self, tile: &TileRef, still: Picture) -> Result<Vec<(Picture, f32)>> {
        let mut frames = Vec::new();
        for &(id, milliseconds) in tile.details().map_or(&[][..], |tile| &tile.animation) {
            let user = || format!("a frame of tile {}", tile.id);
            let picture = self.picture(&TileRef { id, ..tile.clone() }, user)?;
            let picture = picture.unwrap_or_else(|| still.blank());
            if milliseconds == 0 {
                // Tiled stays on such a frame for ever.
                frames.push((picture, MAX_TIME as f32));
                break;
            }
            frames.push((picture, milliseconds as f32 / 1000.0));
        }
        Ok(if frames.is_empty() { vec![(still, 1.0)] } else { frames })
    }

    pub fn draw(&mut self, stamp: &Stamp, cell: IVec2, flips: u32) -> Result<()> {
        let drawn = stamp
            .iter()
            .try_for_each(|&(at, tile)| self.canvas.draw(cell.saturating_add(at), tile | flips));
        drawn.map_err(|why| self.sources.error(why))
    }
}
