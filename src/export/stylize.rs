//! Flat colours, hard alpha and an outline.
//!
//! Each pixel is the mean of many samples, and is then held against fixed thresholds. With no dither
//! and nothing fitted to the frame, it changes only when the fire there does.

use glam::{Mat3, Vec3};

use super::pixels;
use crate::{
    base::{
        error::Result,
        image::{Image, linear_to_srgb, srgb_to_linear},
    },
    scene::Style,
};

/// A palette of more colours than this is not taken for one ramp.
const LONGEST_RAMP: usize = 8;
/// The mean of the channels at which the last band ends. Flame seldom reaches pure white.
const BRIGHTEST: f32 = 0.85;
/// The mean of the channels of a dim flame, over its alpha.
const DIM_FLAME: f32 = 0.55;
/// A small picture is sampled until its longer side has this many samples, up to `MOST_SAMPLES` a pixel.
const SAMPLES_A_SIDE: u32 = 256;
const MOST_SAMPLES: u32 = 8;

/// Weights of Oklab's axes. A pixel takes a wrong lightness sooner than a wrong hue.
const HUE_FIRST: Vec3 = Vec3::new(1.0, 2.5, 2.5);

type Color = [u8; 3];

/// A style, ready for pictures of one size.
pub(super) struct Stylizer {
    size: [u32; 2],
    /// Pixels along the side of a block.
    block: u32,
    cutoff: f32,
    bands: Vec<Color>,
    /// With each colour's place in Oklab.
    palette: Vec<(Color, Vec3)>,
    outline: Option<(Color, f32)>,
}

impl Stylizer {
    pub fn new(style: &Style, size: [u32; 2]) -> Self {
        let block = style.rows.map_or(1, |rows| ((size[1] + rows / 2) / rows).max(1));
        let colors = style.palette.iter().flat_map(|palette| palette.colors());
        let mut palette: Vec<_> = colors.map(|&color| (color, oklab(color))).collect();
        palette.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
        let bands = match palette.len() {
            1..=LONGEST_RAMP => palette.iter().map(|&(color, _)| color).collect(),
            _ => style.bands.iter().map(|color| color.0).collect(),
        };
        let thickness = style.thickness * (size[0].min(size[1]) / block) as f32;
        let outline = style.outline.map(|color| (color.0, thickness.max(1.0)));
        Self { size, block, cutoff: style.cutoff, bands, palette, outline }
    }

    /// The picture's size in blocks.
    pub fn blocks(&self) -> [u32; 2] {
        self.size.map(|side| side.div_ceil(self.block))
    }

    /// The samples that it needs along the side of a block.
    pub fn samples(&self) -> u32 {
        let [width, height] = self.blocks();
        SAMPLES_A_SIDE.div_ceil(width.max(height).max(1)).min(MOST_SAMPLES)
    }

    /// From one premultiplied display value a block to the whole picture, whose alpha is 0 or 1.
    pub fn apply(&self, blocks: &Image<f32>) -> Result<Image<f32>> {
        let mut flat: Vec<_> = blocks.pixels().iter().map(|&pixel| self.flatten(pixel)).collect();
        let columns = blocks.width() as usize;
        if let Some((color, thickness)) = self.outline {
            draw_outline(&mut flat, columns, self.nearest(color), thickness);
        }
        let pixel = |[x, y]: [u32; 2]| {
            let color = flat[(y / self.block) as usize * columns + (x / self.block) as usize];
            color.map_or([0.0; 4], |[r, g, b]| [r, g, b, 255].map(|byte| f32::from(byte) / 255.0))
        };
        Image::new(self.size[0], self.size[1], pixels::places(self.size).map(pixel).collect())
    }

    /// A picture from [`apply`](Self::apply) over a linear `background`, which keeps to the palette.
    pub fn over(&self, image: &Image<f32>, background: [f32; 3]) -> Result<Image> {
        let [r, g, b] = self.nearest(background.map(|value| pixels::byte(linear_to_srgb(value))));
        let shown = |pixel: &[f32; 4]| {
            if pixel[3] > 0.0 { pixel.map(pixels::byte) } else { [r, g, b, 255] }
        };
        Image::new(image.width(), image.height(), image.pixels().iter().map(shown).collect())
    }

    /// `None` is clear.
    fn flatten(&self, pixel: [f32; 4]) -> Option<Color> {
        if pixels::cover(pixel) < self.cutoff {
            return None;
        }
        let [r, g, b, _] = pixel.map(|value| value.min(1.0));
        let dimmest = DIM_FLAME * self.cutoff;
        let level = ((r + g + b) / 3.0 - dimmest) / (BRIGHTEST - dimmest);
        let band = self.bands.get((level * self.bands.len() as f32) as usize).or(self.bands.last());
        Some(self.nearest(band.copied().unwrap_or([r, g, b].map(pixels::byte))))
    }

    fn nearest(&self, color: Color) -> Color {
        if self.palette.is_empty() {
            return color;
        }
        let wanted = oklab(color);
        let distances =
            self.palette.iter().map(|&(it, at)| (((at - wanted) * HUE_FIRST).length_squared(), it));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(color, |(_, nearest)| nearest)
    }
}

/// Colours the clear pixels that lie within `thickness` of a solid one.
fn draw_outline(flat: &mut [Option<Color>], columns: usize, color: Color, thickness: f32) {
    let solid: Vec<bool> = flat.iter().map(Option::is_some).collect();
    let beside = |index: usize, [x, y]: [isize; 2]| {
        let column = (index % columns).checked_add_signed(x).filter(|&column| column < columns)?;
        let other = (index / columns).checked_add_signed(y)? * columns + column;
        (other < solid.len()).then_some(other)
    };
    let disc = |radius: f32| -> Vec<[isize; 2]> {
        let span = -radius as isize..=radius as isize;
        let square = span.clone().flat_map(|y| span.clone().map(move |x| [x, y]));
        square.filter(|[x, y]| (x * x + y * y) as f32 <= radius * radius).collect()
    };
    let (neighbours, brush) = (disc(1.0), disc(thickness));
    let has_clear_neighbour =
        |index| neighbours.iter().any(|&by| beside(index, by).is_some_and(|other| !solid[other]));
    for index in (0..solid.len()).filter(|&index| solid[index] && has_clear_neighbour(index)) {
        for other in brush.iter().filter_map(|&by| beside(index, by)) {
            flat[other].get_or_insert(color);
        }
    }
}

/// Björn Ottosson's colour space, in which distance follows what the eye sees. x is lightness.
fn oklab(color: Color) -> Vec3 {
    const TO_CONES: Mat3 = Mat3::from_cols_array(&[
        0.41222, 0.21190, 0.08830, 0.53633, 0.68070, 0.28172, 0.05145, 0.10740, 0.62998,
    ]);
    const TO_LAB: Mat3 = Mat3::from_cols_array(&[
        0.21045, 1.97800, 0.02590, 0.79362, -2.42859, 0.78277, -0.00407, 0.45059, -0.80868,
    ]);
    let linear = color.map(|byte| srgb_to_linear(f32::from(byte) / 255.0));
    TO_LAB * (TO_CONES * Vec3::from(linear)).map(f32::cbrt)
}
