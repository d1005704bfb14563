//! The pixels of tiles and of image layers.

use std::{
    borrow::Cow,
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use glam::{BVec2, IVec2, UVec2};

use crate::{
    base::{
        error::{Result, quoted},
        files,
        image::Image,
        limits::{MAX_IMAGE_SIDE, MAX_SCENE_PIXELS},
    },
    scene::import::tiled::{
        model::{ImageRef, Link, Tileset},
        sources::Sources,
    },
};

/// A rectangle of an image. Where it lies outside the image, it is transparent.
#[derive(Clone)]
pub(super) struct Picture {
    image: Rc<Image>,
    pub corner: IVec2,
    pub size: UVec2,
    /// The axes along which the image goes on for ever.
    pub repeat: BVec2,
    color_key: Option<[u8; 4]>,
}

impl Picture {
    pub fn pixel(&self, at: IVec2) -> [u8; 4] {
        let size = UVec2::new(self.image.width(), self.image.height()).as_ivec2();
        let mut at = self.corner + at;
        if self.repeat.any() {
            at = IVec2::select(self.repeat, at.rem_euclid(size), at);
        }
        if at.x < 0 || at.y < 0 || at.x >= size.x || at.y >= size.y {
            return [0; 4];
        }
        let pixel = self.image.pixels()[(at.y * size.x + at.x) as usize];
        if self.color_key == Some(pixel) { [0; 4] } else { pixel }
    }

    /// The same rectangle, with nothing in it.
    pub fn blank(&self) -> Self {
        Self { corner: IVec2::splat(MAX_IMAGE_SIDE as i32), ..self.clone() }
    }
}

/// What came of looking for a tile's picture.
pub(super) enum Lookup {
    Found(Picture),
    /// Its image or its tileset could not be read, which has been warned of.
    Unreadable,
    NoSuchTile,
}

/// Reads each image once, when it is first wanted. One that cannot be read is `None`.
#[derive(Default)]
pub(super) struct Pictures {
    paths: HashMap<Link, PathBuf>,
    sizes: HashMap<PathBuf, Option<UVec2>>,
    images: HashMap<PathBuf, Option<Rc<Image>>>,
    pixels: u64,
}

impl Pictures {
    /// Lists an image among the map's files, without reading it. An embedded one gets a path too,
    /// which only tells it from the others.
    pub fn locate(&mut self, image: &ImageRef, sources: &mut Sources) -> Result<PathBuf> {
        if image.embedded.is_some() {
            return Ok(image.link.from.join(&image.link.written));
        }
        if !self.paths.contains_key(&image.link) {
            self.paths.insert(image.link.clone(), sources.find(&image.link)?);
        }
        Ok(self.paths[&image.link].clone())
    }

    /// From the header alone.
    fn size(&mut self, image: &ImageRef, sources: &mut Sources) -> Result<Option<UVec2>> {
        let entry = self.locate(image, sources).map(|path| self.sizes.entry(path))?;
        let size = entry.or_insert_with_key(|path| {
            read(image, path, sources, Image::decode_size).map(UVec2::from)
        });
        Ok(*size)
    }

    pub fn whole(&mut self, image: &ImageRef, sources: &mut Sources) -> Result<Option<Picture>> {
        let Some(size) = self.size(image, sources)? else { return Ok(None) };
        let path = self.locate(image, sources)?;
        if !self.images.contains_key(&path) {
            if size.max_element() > MAX_IMAGE_SIDE {
                let (name, UVec2 { x, y }) = (quoted(&image.link.written), size);
                return Err(sources.error(format!(
                    "the image {name} is {x}x{y}, above the limit of {MAX_IMAGE_SIDE} pixels a side"
                )));
            }
            self.pixels += u64::from(size.element_product());
            if self.pixels > MAX_SCENE_PIXELS {
                let limit = MAX_SCENE_PIXELS;
                return Err(
                    sources.error(format!("its images hold over the limit of {limit} pixels"))
                );
            }
            let decoded = read(image, &path, sources, Image::decode).map(Rc::new);
            self.images.insert(path.clone(), decoded);
        }
        let (corner, repeat, color_key) = (IVec2::ZERO, BVec2::FALSE, image.color_key);
        Ok(self.images[&path].clone().map(|image| Picture {
            image,
            corner,
            size,
            repeat,
            color_key,
        }))
    }

    /// The size of a tile's picture, for which no pixel is decoded.
    pub fn tile_size(&mut self, set: &Tileset, id: u32, sources: &mut Sources) -> Result<UVec2> {
        let own = set.tiles.get(&id).and_then(|tile| Some((tile.image.as_ref()?, tile.part)));
        Ok(match own {
            Some((_, Some((_, size)))) if size.min_element() > 0 => size,
            Some((image, _)) => self.size(image, sources)?.unwrap_or(set.tile_size),
            None => set.tile_size,
        })
    }

    pub fn tile(&mut self, set: &Tileset, id: u32, sources: &mut Sources) -> Result<Lookup> {
        let tile = set.tiles.get(&id);
        let own = tile.and_then(|tile| tile.image.as_ref());
        let Some(image) = own.or(set.sheet.as_ref()) else {
            return Ok(if set.is_missing { Lookup::Unreadable } else { Lookup::NoSuchTile });
        };
        let Some(whole) = self.whole(image, sources)? else { return Ok(Lookup::Unreadable) };
        let picture = match (own, tile.and_then(|tile| tile.part)) {
            (None, _) => cut(whole, set, id),
            (Some(_), None) => Some(whole),
            (Some(_), Some((corner, size))) => {
                let size = UVec2::select(size.cmpeq(UVec2::ZERO), whole.size, size);
                Some(Picture { corner, size, ..whole })
            }
        };
        Ok(picture.map_or(Lookup::NoSuchTile, Lookup::Found))
    }
}

/// Decodes `image`, which is at `path` unless it is embedded, or warns why it cannot.
fn read<T>(
    image: &ImageRef,
    path: &Path,
    sources: &Sources,
    decode: fn(&[u8]) -> Result<T>,
) -> Option<T> {
    let embedded = image.embedded.as_deref().map(|bytes| Ok(Cow::from(bytes)));
    let bytes = embedded.unwrap_or_else(|| files::read_bytes(path).map(Cow::from));
    let decoded = bytes.and_then(|bytes| decode(&bytes));
    decoded.map_err(|error| sources.warn_unreadable("image", &image.link, error)).ok()
}

/// A tile of a sheet. As in Tiled, the image decides how many columns there are.
fn cut(sheet: Picture, set: &Tileset, id: u32) -> Option<Picture> {
    let pitch = set.tile_size + set.spacing;
    let room = (sheet.size + set.spacing).saturating_sub(UVec2::splat(set.margin));
    let count = room.checked_div(pitch).filter(|_| set.tile_size.min_element() > 0)?;
    (id < count.x * count.y).then(|| {
        let corner = UVec2::new(id % count.x, id / count.x) * pitch + set.margin;
        Picture { corner: corner.as_ivec2(), size: set.tile_size, ..sheet }
    })
}
