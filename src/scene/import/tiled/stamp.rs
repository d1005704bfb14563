//! Cuts a picture, wherever and however it is placed, into tiles of one cell each.

use std::sync::Arc;

use glam::{DAffine2, DVec2, IVec2, UVec2};

use super::pictures::{Frames, Picture};
use crate::{
    base::image::Image,
    game::terrain::{Tile, TileLayer},
};

/// Pixels in all the tiles that are cut, counting every frame.
const MAX_PIXELS: u64 = 1 << 25;
/// What a frame counts for at least, as it costs more than its pixels.
const LEAST_PIXELS: u64 = 64;

/// The tiles of one placed picture: each one's cell, and its value in a [`TileLayer`].
pub(super) type Stamp = Vec<(IVec2, u32)>;

/// Maps the unit square onto itself as the flip bits of `gid` do.
pub(super) fn flips(gid: u32) -> DAffine2 {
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

    /// `placement` takes the picture, as the unit square, to pixels from the corner of cell (0, 0).
    /// `tint` multiplies each channel.
    pub fn cut(
        &mut self,
        frames: &Frames,
        placement: DAffine2,
        tint: [u8; 4],
    ) -> Result<Stamp, String> {
        let cell_size = self.cell_size.as_dvec2();
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
            .map(|corner| placement.transform_point2(corner) / cell_size);
        let first = corners.into_iter().fold(DVec2::MAX, DVec2::min).floor();
        let end = corners.into_iter().fold(DVec2::MIN, DVec2::max).ceil();
        let each =
            u64::from(self.cell_size.element_product()).max(LEAST_PIXELS) * frames.len() as u64;
        let cells = (end - first).max(DVec2::ONE).element_product() as u64;
        self.pixels = self.pixels.saturating_add(each.saturating_mul(cells));
        if self.pixels > MAX_PIXELS {
            return Err(format!("its distinct tiles hold over the limit of {MAX_PIXELS} pixels"));
        }
        if placement.matrix2.determinant() == 0.0 {
            return Ok(Stamp::new());
        }

        let (first, end, inverse) = (first.as_ivec2(), end.as_ivec2(), placement.inverse());
        let mut stamp = Stamp::new();
        for cell in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| IVec2::new(x, y))) {
            let to_picture = inverse * DAffine2::from_translation(cell.as_dvec2() * cell_size);
            let frames = frames.iter().filter_map(|(picture, seconds)| {
                Some((Arc::new(self.sample(picture, to_picture, tint)?), *seconds))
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
    fn sample(&self, picture: &Picture, to_picture: DAffine2, tint: [u8; 4]) -> Option<Image> {
        let [width, height] = self.cell_size.to_array();
        let size = picture.size.as_dvec2();
        let pixels = (0..width * height).map(|index| {
            let centre = UVec2::new(index % width, index / width).as_dvec2() + 0.5;
            // The nudge keeps a centre on the edge between two pixels from going either way.
            let at = to_picture.transform_point2(centre) * size + 1e-6;
            if !(at.cmpge(DVec2::ZERO) & at.cmplt(size)).all() {
                return [0; 4];
            }
            multiply(picture.pixel(at.as_uvec2()), tint)
        });
        Image::new(width, height, pixels.collect()).ok()
    }
}

/// The product of two colours.
pub(super) fn multiply(a: [u8; 4], b: [u8; 4]) -> [u8; 4] {
    std::array::from_fn(|i| ((u16::from(a[i]) * u16::from(b[i]) + 127) / 255) as u8)
}
