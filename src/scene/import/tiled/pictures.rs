//! The pixels of tiles, found in their tilesets' images.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use glam::UVec2;
use tiled::Tileset;

use super::reader::Sources;
use crate::{
    base::{error::Result, image::Image, limits::MAX_SCENE_PIXELS},
    scene::import::text::quoted,
};

/// A rectangle of an image.
pub(super) struct Picture {
    image: Arc<Image>,
    corner: UVec2,
    pub size: UVec2,
    /// The colour that stands for "transparent" in old images.
    key: Option<[u8; 3]>,
}

impl Picture {
    /// `at` must be inside it.
    pub fn pixel(&self, at: UVec2) -> [u8; 4] {
        let at = self.corner + at;
        let pixel @ [r, g, b, _] = self.image.pixels()[(at.y * self.image.width() + at.x) as usize];
        if self.key == Some([r, g, b]) { [0; 4] } else { pixel }
    }
}

/// Each picture, with the seconds for which it shows. There is at least one.
pub(super) type Frames = Vec<(Picture, f32)>;

/// Reads each image once, when it is first wanted.
pub(super) struct Pictures {
    pub sources: Sources,
    images: HashMap<PathBuf, Arc<Image>>,
    pixels: u64,
}

impl Pictures {
    pub fn new(sources: Sources) -> Self {
        Self { sources, images: HashMap::new(), pixels: 0 }
    }

    pub fn whole(&mut self, source: &tiled::Image) -> Result<Picture> {
        if !self.images.contains_key(&source.source) {
            let (_, _, image) = self.sources.open(&source.source, |path| Image::open(path))?;
            self.pixels += image.pixels().len() as u64;
            if self.pixels > MAX_SCENE_PIXELS {
                let message =
                    format!("its images hold over the limit of {MAX_SCENE_PIXELS} pixels");
                return Err(self.sources.fault(message).into());
            }
            self.images.insert(source.source.clone(), Arc::new(image));
        }
        let image = self.images[&source.source].clone();
        let size = UVec2::new(image.width(), image.height());
        let key = source.transparent_colour.map(|key| [key.red, key.green, key.blue]);
        Ok(Picture { image, corner: UVec2::ZERO, size, key })
    }

    pub fn frames(&mut self, tileset: &Tileset, id: u32) -> Result<Frames> {
        let tile = tileset.get_tile(id);
        let animation = tile.iter().flat_map(|tile| tile.animation.iter().flatten());
        let frames = animation
            .filter(|frame| frame.duration > 0)
            .map(|frame| Ok((self.tile(tileset, frame.tile_id)?, frame.duration as f32 / 1000.0)));
        let frames: Frames = frames.collect::<Result<_>>()?;
        Ok(if frames.is_empty() { vec![(self.tile(tileset, id)?, 1.0)] } else { frames })
    }

    fn tile(&mut self, tileset: &Tileset, id: u32) -> Result<Picture> {
        let tile = tileset.get_tile(id);
        let own = tile.as_ref().and_then(|tile| tile.image.as_ref().zip(tile.image_rect));
        let picture = match (own, &tileset.image) {
            (Some((image, part)), _) => crop(self.whole(image)?, part),
            (None, Some(sheet)) => cut(self.whole(sheet)?, tileset, id),
            (None, None) => None,
        };
        picture.ok_or_else(|| {
            let name = quoted(&tileset.name);
            let message =
                format!("it uses tile {id} of the tileset {name}, which is outside its images");
            self.sources.fault(message).into()
        })
    }
}

/// A tile of an image collection. A side of 0 is the image's.
fn crop(whole: Picture, part: tiled::ImageRect) -> Option<Picture> {
    let corner = UVec2::new(part.x.try_into().ok()?, part.y.try_into().ok()?);
    let size = UVec2::new(part.width.try_into().ok()?, part.height.try_into().ok()?);
    let size = UVec2::select(size.cmpeq(UVec2::ZERO), whole.size, size);
    (corner + size).cmple(whole.size).all().then_some(Picture { corner, size, ..whole })
}

/// A tile of a sheet. As in Tiled, the image decides how many columns there are.
fn cut(sheet: Picture, tileset: &Tileset, id: u32) -> Option<Picture> {
    let size = UVec2::new(tileset.tile_width, tileset.tile_height);
    let pitch = size + tileset.spacing;
    let room = (sheet.size + tileset.spacing).saturating_sub(UVec2::splat(tileset.margin));
    let count = room.checked_div(pitch)?;
    (id < count.x * count.y).then(|| {
        let corner = UVec2::new(id % count.x, id / count.x) * pitch + tileset.margin;
        Picture { corner, size, ..sheet }
    })
}
