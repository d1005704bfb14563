//! Atlas packing: images in one texture, aligned so that they do not bleed in any mip level.

use glam::{UVec2, Vec2, Vec4};

use super::shaders::{Frame, MIP_LEVELS};
use crate::{
    base::{
        error::{Error, Result},
        image::Image,
    },
    render::gpu::{Gpu, Texture},
};

/// Images are aligned to the texels of the coarsest mip level.
const ALIGNMENT: u32 = 1 << (MIP_LEVELS - 1);
/// The alpha that marks a texel as emissive.
const EMISSIVE_ALPHA: u8 = 254;

/// An image to pack.
#[derive(Clone, Copy)]
pub(super) struct AtlasImage<'a> {
    pub image: &'a Image,
    /// Adds a transparent border of one texel, so that the outline is filtered like any other edge.
    pub cutout: bool,
}

impl AtlasImage<'_> {
    fn size(self) -> UVec2 {
        UVec2::new(self.image.width(), self.image.height()) + 2 * u32::from(self.cutout)
    }

    /// Outside the image a cutout is transparent, and a tile clamps to its edge.
    fn texel(self, x: i32, y: i32) -> [u8; 4] {
        let (x, y) = (x - i32::from(self.cutout), y - i32::from(self.cutout));
        let (width, height) = (self.image.width() as i32, self.image.height() as i32);
        let inside = (x.clamp(0, width - 1), y.clamp(0, height - 1));
        if self.cutout && inside != (x, y) {
            return [0; 4];
        }
        self.image.pixels()[(inside.1 * width + inside.0) as usize]
    }

    fn color(self, x: i32, y: i32) -> [u8; 4] {
        match self.texel(x, y) {
            [red, green, blue, EMISSIVE_ALPHA | u8::MAX] => [red, green, blue, u8::MAX],
            [red, green, blue, alpha] => {
                let dim = |value| ((u16::from(value) * u16::from(alpha) + 127) / 255) as u8;
                [dim(red), dim(green), dim(blue), alpha]
            }
        }
    }

    /// Derives a normal map, taking brightness as height and bevelling a cutout's outline.
    fn normal(self, x: i32, y: i32) -> [u8; 4] {
        let height = |dx, dy| {
            let [red, green, blue, _] = self.color(x + dx, y + dy).map(f32::from);
            (0.3 * red + 0.6 * green + 0.1 * blue) / 255.0
        };
        let cover = |dx, dy| f32::from(self.texel(x + dx, y + dy)[3]) / 255.0;
        let mut slope = Vec2::new(height(-1, 0) - height(1, 0), height(0, -1) - height(0, 1));
        if self.cutout {
            slope *= 0.5;
            for reach in [2, 3, 5] {
                let across = cover(-reach, 0) - cover(reach, 0);
                slope += 0.25 * Vec2::new(across, cover(0, -reach) - cover(0, reach));
            }
        } else {
            slope *= 2.2;
        }
        let [right, down] = slope.to_array().map(|v| (128.5 + 127.0 * v.clamp(-1.0, 1.0)) as u8);
        [right, down, if self.texel(x, y)[3] == EMISSIVE_ALPHA { u8::MAX } else { 0 }, u8::MAX]
    }

    fn average(self) -> [u8; 4] {
        let size = self.size().as_ivec2();
        let texels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| self.color(x, y)));
        let sum = texels.fold([0_u64; 4], |sum, texel| {
            std::array::from_fn(|channel| sum[channel] + u64::from(texel[channel]))
        });
        sum.map(|total| (total / size.as_u64vec2().element_product()) as u8)
    }
}

/// Where each image lies in the atlas.
pub(super) struct AtlasLayout<'a> {
    pictures: &'a [AtlasImage<'a>],
    size: UVec2,
    pub frames: Vec<Frame>,
}

impl<'a> AtlasLayout<'a> {
    /// Shelf packing, tallest first.
    pub fn pack(what: &str, pictures: &'a [AtlasImage<'a>], largest_side: u32) -> Result<Self> {
        let padded_size = |index: usize| aligned(pictures[index].size());
        let mut order: Vec<_> = (0..pictures.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(padded_size(index).y));
        let area: u64 =
            order.iter().map(|&index| padded_size(index).as_u64vec2().element_product()).sum();
        let widest = order.iter().map(|&index| padded_size(index).x).fold(ALIGNMENT, u32::max);
        let largest_side = largest_side.min(1 << 15);
        let width = (area.isqrt() as u32).next_power_of_two().min(largest_side).max(widest);

        let mut frames = vec![Frame::default(); pictures.len()];
        let (mut corner, mut height) = (UVec2::ZERO, ALIGNMENT);
        for index in order {
            if corner.x + padded_size(index).x > width {
                corner = UVec2::new(0, height);
            }
            height = height.max(corner.y + padded_size(index).y);
            if width.max(height) > largest_side {
                return Err(Error::gpu(format!(
                    "the {what} do not fit the device's largest texture, of {largest_side} pixels a side"
                )));
            }
            frames[index] = Frame {
                corner: corner.as_u16vec2().into(),
                size: pictures[index].size().as_u16vec2().into(),
                average: pictures[index].average(),
                ..Frame::default()
            };
            corner.x += padded_size(index).x;
        }
        Ok(Self { pictures, size: UVec2::new(width, height), frames })
    }

    /// Premultiplied sRGB.
    pub fn colors(&self, gpu: &mut Gpu) -> Result<Texture> {
        self.upload(gpu, "sprite colours", AtlasImage::color)
    }

    /// The slope to the right and downwards in red and green, and the emissive mask in blue.
    pub fn normals(&self, gpu: &mut Gpu) -> Result<Texture> {
        self.upload(gpu, "sprite normals", AtlasImage::normal)
    }

    fn upload(
        &self,
        gpu: &mut Gpu,
        label: &str,
        texel: fn(AtlasImage<'a>, i32, i32) -> [u8; 4],
    ) -> Result<Texture> {
        let width = self.size.x as usize;
        let mut levels = vec![vec![[0; 4]; width * self.size.y as usize]];
        for (&picture, frame) in self.pictures.iter().zip(&self.frames) {
            let ([left, top], size) = (frame.corner.map(usize::from), aligned(picture.size()));
            for (y, row) in (0..size.y as i32).zip(levels[0][top * width..].chunks_mut(width)) {
                for (x, value) in (0..size.x as i32).zip(&mut row[left..]) {
                    *value = texel(picture, x, y);
                }
            }
        }
        for level in 0..MIP_LEVELS as usize - 1 {
            levels.push(downsample(&levels[level], width >> level));
        }
        let levels: Vec<_> = levels.iter().map(|level| level.as_flattened()).collect();
        gpu.texture_with(label, self.size.into(), wgpu::TextureFormat::Rgba8Unorm, &levels)
    }
}

impl Frame {
    pub(super) fn rect(&self) -> [f32; 4] {
        [self.corner[0], self.corner[1], self.size[0], self.size[1]].map(f32::from)
    }
}

fn aligned(size: UVec2) -> UVec2 {
    size.map(|side| side.next_multiple_of(ALIGNMENT))
}

fn downsample(texels: &[[u8; 4]], width: usize) -> Vec<[u8; 4]> {
    let blocks = texels.chunks(2 * width).flat_map(|rows| {
        (0..width).step_by(2).map(move |x| [x, x + 1, width + x, width + x + 1].map(|at| rows[at]))
    });
    let mean = |block: [[u8; 4]; 4]| {
        let sum: Vec4 = block.iter().map(|texel| Vec4::from(texel.map(f32::from))).sum();
        (0.25 * sum + 0.5).to_array().map(|value| value as u8)
    };
    blocks.map(mean).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(width: u32, height: u32) -> Image {
        Image::new(width, height, vec![[9, 9, 9, 255]; (width * height) as usize]).unwrap()
    }

    #[test]
    fn packed_pictures_share_no_texel_of_any_mip() {
        let images: Vec<_> = (1..60).map(|n| plain(1 + n * 7 % 45, 1 + n * 11 % 37)).collect();
        let pictures: Vec<_> = images
            .iter()
            .map(|image| AtlasImage { image, cutout: image.width() % 2 == 0 })
            .collect();
        let layout = AtlasLayout::pack("sprites", &pictures, 2048).unwrap();
        let mut taken = std::collections::HashSet::new();
        for frame in &layout.frames {
            let [x, y, width, height] = frame.rect().map(|value| value as u32);
            assert!(x + width <= layout.size.x && y + height <= layout.size.y);
            for row in y / ALIGNMENT..(y + height).div_ceil(ALIGNMENT) {
                for column in x / ALIGNMENT..(x + width).div_ceil(ALIGNMENT) {
                    assert!(taken.insert((column, row)));
                }
            }
        }
    }

    #[test]
    fn pictures_that_cannot_fit_are_refused() {
        let image = plain(40, 40);
        let pictures = [AtlasImage { image: &image, cutout: false }; 5];
        assert!(AtlasLayout::pack("tiles", &pictures[..4], 80).is_ok());
        let error = AtlasLayout::pack("tiles", &pictures, 80).err().unwrap();
        assert!(error.to_string().contains("the tiles do not fit"), "{error}");
    }
}
