//! A picture as a shape: upright, facing +z, and centred on the emitter.

use glam::{IVec2, Vec2, Vec4};

use super::{alias::AliasTable, entries::Entry};
use crate::base::image::Image;

/// Larger pictures are averaged down to this many pixels a side.
const MOST_SIDE: u32 = 512;

pub(super) struct Pixels {
    pub count: IVec2,
    /// Metres along a pixel's edges.
    pub pitch: Vec2,
    /// Premultiplied sRGB, from the top left.
    values: Vec<Vec4>,
}

impl Pixels {
    /// `size` is in metres.
    pub fn new(image: &Image, size: Vec2) -> Self {
        let shrink = image.width().max(image.height()).div_ceil(MOST_SIDE);
        let count = [image.width(), image.height()].map(|side| side.div_ceil(shrink));
        let mut values = vec![Vec4::ZERO; (count[0] * count[1]) as usize];
        for (index, pixel) in (0..).zip(image.pixels()) {
            let (x, y) = (index % image.width() / shrink, index / image.width() / shrink);
            let color = Vec4::from(pixel.map(f32::from)) / 255.0;
            values[(y * count[0] + x) as usize] +=
                color.with_w(1.0) * color.w / (shrink * shrink) as f32;
        }
        let count = IVec2::from(count.map(|side| side as i32));
        Self { count, pitch: size / count.as_vec2(), values }
    }

    /// It is clear outside the picture.
    pub fn at(&self, pixel: IVec2) -> Vec4 {
        let is_inside = pixel.cmpge(IVec2::ZERO).all() && pixel.cmplt(self.count).all();
        if is_inside {
            self.values[(pixel.y * self.count.x + pixel.x) as usize]
        } else {
            Vec4::ZERO
        }
    }

    pub fn most_alpha(&self) -> f32 {
        self.values.iter().map(|value| value.w).fold(0.0, f32::max)
    }

    /// In metres from the middle, with y up. Whole numbers are the centres of pixels.
    pub fn place(&self, pixel: Vec2) -> Vec2 {
        (pixel + 0.5 - self.count.as_vec2() / 2.0) * Vec2::new(self.pitch.x, -self.pitch.y)
    }

    /// One for each pixel that is not clear, weighted by its alpha.
    pub fn entries(&self) -> Vec<Entry> {
        let all = (0..self.count.element_product())
            .map(|i| IVec2::new(i % self.count.x, i / self.count.x));
        let shown: Vec<IVec2> = all.filter(|&pixel| self.at(pixel).w > 0.0).collect();
        let table = AliasTable::new(shown.iter().map(|&pixel| self.at(pixel).w));
        let entry = |(&pixel, way): (&IVec2, Vec2)| Entry {
            start: self.place(pixel.as_vec2()),
            way,
            corners: [self.pitch.x.to_bits(), self.pitch.y.to_bits(), 0],
            tag: packed(self.at(pixel)),
        };
        shown.iter().zip(table.columns()).map(entry).collect()
    }
}

/// A premultiplied colour as three bytes.
pub(super) fn packed(color: Vec4) -> u32 {
    u32::from_le_bytes((color / color.w * 255.0).round().to_array().map(|value| value as u8))
}
