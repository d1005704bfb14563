//! Cuts a picture, wherever and however it is placed, into tiles of one cell each.

use std::sync::Arc;

use glam::{DAffine2, DVec2, IVec2, UVec2};

use super::pictures::Picture;
use crate::{
    base::image::Image,
    game::terrain::{Tile, TileLayer},
    scene::import::tiled::model::TileRef,
};

/// Pixels in all the tiles that are cut, counting every frame.
const MAX_PIXELS: u64 = 1 << 25;
/// What a frame counts for at least, as it costs more than its pixels.
const LEAST_PIXELS: u64 = 64;

/// The tint that changes nothing.
pub(super) const WHITE: [u8; 4] = [255; 4];

/// The tiles of one placed picture: each one's cell, and its value in a [`TileLayer`].
pub(super) type Stamp = Vec<(IVec2, u32)>;

/// A picture, ready to be cut.
pub(super) struct Frame {
    pub picture: Picture,
    pub seconds: f32,
    /// Takes the picture, as the unit square, to pixels from the corner of cell (0, 0).
    pub placement: DAffine2,
}

/// Where Tiled draws a `picture` of `tile`, as the unit square, in a rectangle of `size` whose top
/// left corner is the origin.
pub(super) fn fit(tile: &TileRef, picture: UVec2, size: DVec2) -> DAffine2 {
    let picture = picture.max(UVec2::ONE).as_dvec2();
    let mut scale = size / picture;
    if tile.tileset.keeps_aspect {
        scale = DVec2::splat(scale.min_element());
    }
    let mut centre = size / 2.0 + tile.tileset.offset * scale;
    let mut drawn = picture * scale;
    if tile.flips & TileLayer::FLIP_DIAGONAL != 0 {
        // The rectangle turns on its side, and keeps its bottom left corner.
        centre += (size.y - size.x) / 2.0;
        drawn = DVec2::new(drawn.y, drawn.x);
    }
    DAffine2::from_scale_angle_translation(drawn, 0.0, centre - drawn / 2.0) * flips(tile.flips)
}

/// Maps the unit square onto itself as the flip bits of `gid` do.
fn flips(gid: u32) -> DAffine2 {
    let sign = |bit| if gid & bit == 0 { 1.0 } else { -1.0 };
    let mirror = DVec2::new(sign(TileLayer::FLIP_X), sign(TileLayer::FLIP_Y));
    let swap = match gid & TileLayer::FLIP_DIAGONAL {
        0 => DAffine2::IDENTITY,
        _ => DAffine2::from_cols(DVec2::Y, DVec2::X, DVec2::ZERO),
    };
    DAffine2::from_scale_angle_translation(mirror, 0.0, (1.0 - mirror) / 2.0) * swap
}

pub(super) struct Cutter {
    cell_size: UVec2,
    pub tiles: Vec<Tile>,
    pixels: u64,
}

impl Cutter {
    pub fn new(cell_size: UVec2) -> Self {
        Self { cell_size, tiles: Vec::new(), pixels: 0 }
    }

    fn cost(&self, cells: u64) -> u64 {
        u64::from(self.cell_size.element_product()).max(LEAST_PIXELS).saturating_mul(cells)
    }

    /// Whether `cells` more still tiles stay within the limit.
    pub fn has_room(&self, cells: u64) -> bool {
        self.pixels.saturating_add(self.cost(cells)) <= MAX_PIXELS
    }

    /// `tint` is the layer's, and `opacity` the object's.
    pub fn cut(&mut self, frames: &[Frame], tint: [u8; 4], opacity: u8) -> Result<Stamp, String> {
        let shade = |pixel| multiply(tinted(pixel, tint), [255, 255, 255, opacity]);
        let cell_size = self.cell_size.as_dvec2();
        let corners = frames.iter().flat_map(|frame| {
            [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
                .map(|corner| frame.placement.transform_point2(corner) / cell_size)
        });
        let first = corners.clone().fold(DVec2::MAX, DVec2::min).floor();
        let end = corners.fold(DVec2::MIN, DVec2::max).ceil();
        let cells = (end - first).max(DVec2::ONE).element_product() as u64;
        let cells = cells.saturating_mul(frames.len() as u64);
        if !self.has_room(cells) {
            return Err(format!("its distinct tiles hold over the limit of {MAX_PIXELS} pixels"));
        }
        self.pixels += self.cost(cells);
        if frames.iter().any(|frame| frame.placement.matrix2.determinant() == 0.0) {
            return Ok(Stamp::new());
        }

        let (first, end) = (first.as_ivec2(), end.as_ivec2());
        let mut stamp = Stamp::new();
        for cell in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| IVec2::new(x, y))) {
            let to_map = DAffine2::from_translation(cell.as_dvec2() * cell_size);
            let frames = frames.iter().filter_map(|frame| {
                let image =
                    self.sample(&frame.picture, frame.placement.inverse() * to_map, shade)?;
                Some((Arc::new(image), frame.seconds))
            });
            let frames: Vec<_> = frames.collect();
            if frames.iter().flat_map(|(image, _)| image.pixels()).any(|pixel| pixel[3] > 0) {
                self.tiles.push(Tile { frames });
                stamp.push((cell, self.tiles.len() as u32));
            }
        }
        Ok(stamp)
    }

    /// One cell of the picture, by the nearest pixel.
    fn sample(
        &self,
        picture: &Picture,
        to_picture: DAffine2,
        shade: impl Fn([u8; 4]) -> [u8; 4],
    ) -> Option<Image> {
        let [width, height] = self.cell_size.to_array();
        let size = picture.size.as_dvec2();
        let pixels = (0..width * height).map(|index| {
            let centre = UVec2::new(index % width, index / width).as_dvec2() + 0.5;
            // The nudge keeps a centre on the edge between two pixels from going either way.
            let at = to_picture.transform_point2(centre) * size + 1e-6;
            if !(at.cmpge(DVec2::ZERO) & at.cmplt(size)).all() {
                return [0; 4];
            }
            shade(picture.pixel(at.as_ivec2()))
        });
        Image::new(width, height, pixels.collect()).ok()
    }
}

/// Tiled lays a pixel on white before it tints it, so a translucent one comes out paler.
fn tinted(pixel: [u8; 4], tint: [u8; 4]) -> [u8; 4] {
    let alpha = pixel[3];
    if tint == WHITE || alpha == 0 {
        return pixel;
    }
    let [r, g, b, _] = multiply(pixel, [alpha; 4]).map(|channel| channel + (255 - alpha));
    multiply([r, g, b, alpha], tint)
}

/// The product of two colours.
pub(super) fn multiply(a: [u8; 4], b: [u8; 4]) -> [u8; 4] {
    std::array::from_fn(|i| ((u16::from(a[i]) * u16::from(b[i]) + 127) / 255) as u8)
}
