//! A particle's texture on the GPU: premultiplied, with mipmaps.

use glam::Vec4;

use super::gpu::{Gpu, Texture};
use crate::base::{
    error::Result,
    image::{Image, linear_to_srgb, srgb_to_linear},
};

/// With `display` set the texels stay display values; otherwise they are read as linear light.
pub(super) fn upload(gpu: &mut Gpu, image: &Image, display: bool) -> Result<Texture> {
    let mut size = [image.width(), image.height()];
    gpu.check_size("texture", size)?;
    let decoded: [f32; 256] = std::array::from_fn(|byte| {
        let value = byte as f32 / 255.0;
        if display { value } else { srgb_to_linear(value) }
    });
    let decode = |[r, g, b, a]: [u8; 4]| {
        Vec4::new(
            decoded[r as usize],
            decoded[g as usize],
            decoded[b as usize],
            f32::from(a) / 255.0,
        )
    };
    let encode = |texel: Vec4| {
        let color = if display { texel.truncate() } else { texel.truncate().map(linear_to_srgb) };
        color.extend(texel.w).to_array().map(|value| (value * 255.0).round() as u8)
    };
    let premultiply = |texel: Vec4| (texel.truncate() * texel.w).extend(texel.w);
    let mut levels: Vec<Vec<[u8; 4]>> =
        vec![image.pixels().iter().map(|&texel| encode(premultiply(decode(texel)))).collect()];
    while size != [1, 1] {
        let ([width, height], finer) = (size, &levels[levels.len() - 1]);
        size = size.map(|side| (side / 2).max(1));
        let at =
            |x: u32, y: u32| decode(finer[(y.min(height - 1) * width + x.min(width - 1)) as usize]);
        let texels = (0..size[0] * size[1]).map(|index| {
            let (x, y) = (2 * (index % size[0]), 2 * (index / size[0]));
            encode((at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)) / 4.0)
        });
        levels.push(texels.collect());
    }
    let format =
        if display { wgpu::TextureFormat::Rgba8Unorm } else { wgpu::TextureFormat::Rgba8UnormSrgb };
    let bytes: Vec<&[u8]> = levels.iter().map(|level| bytemuck::cast_slice(level)).collect();
    gpu.texture_with("texture", [image.width(), image.height()], format, &bytes)
}
