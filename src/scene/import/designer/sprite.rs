//! A texture as its engine shows it. Baking this into the pixels leaves the scene an ordinary one.

use image::{ImageBuffer, Rgba, imageops};

use super::{blend::SourceFactor, engine::Engine, texture::Texture};
use crate::base::image::Image;

/// A texture is not stretched to a square larger than this.
const MAX_STRETCHED_SIDE: u32 = 1024;

/// Our particles have their texture's shape, and apply its alpha once. So do Starling's, given a
/// texture that is not premultiplied; its caller decides that, not the file.
pub(super) fn as_drawn(texture: Texture, engine: Engine, factor: SourceFactor) -> Image {
    let Texture { mut image, is_grey_png, .. } = texture;
    if engine == Engine::Cocos {
        let is_premultiplied = !is_grey_png;
        for [r, g, b, alpha] in image.pixels_mut() {
            match factor {
                // The alpha is applied on loading, and again in the blend.
                SourceFactor::Alpha if is_premultiplied => {
                    for channel in [r, g, b] {
                        *channel = ((u16::from(*channel) * u16::from(*alpha) + 127) / 255) as u8;
                    }
                }
                // It is applied in neither.
                SourceFactor::Other if !is_premultiplied => *alpha = u8::MAX,
                _ => {}
            }
        }
    }
    // The other engines' quads are square, whatever is on them.
    if engine == Engine::Starling { image } else { square(&image).unwrap_or(image) }
}

/// `image` stretched to a square, unless it is one.
fn square(image: &Image) -> Option<Image> {
    let (width, height) = (image.width(), image.height());
    if width == height {
        return None;
    }
    let side = width.max(height).min(MAX_STRETCHED_SIDE);
    // Premultiplied, so that the colour of a transparent pixel does not leak into its neighbours.
    let samples = image.pixels().iter().flat_map(|pixel| {
        let [r, g, b, alpha] = pixel.map(u16::from);
        [r, g, b, 255].map(|channel| channel * alpha)
    });
    let source = ImageBuffer::<Rgba<u16>, Vec<u16>>::from_raw(width, height, samples.collect())?;
    let stretched = imageops::resize(&source, side, side, imageops::FilterType::Triangle);
    let pixels = stretched.pixels().map(|pixel| {
        let [r, g, b, alpha] = pixel.0.map(f32::from);
        let [r, g, b] = [r, g, b].map(|channel| channel * 255.0 / alpha.max(1.0));
        [r, g, b, alpha / 255.0].map(|channel| channel.round() as u8)
    });
    Image::new(side, side, pixels.collect()).ok()
}
