//! From premultiplied light to the alpha that a file holds.

use std::collections::VecDeque;

use super::pixels::{byte, cover};
use crate::base::{
    error::Result,
    image::{Image, linear_to_srgb},
};

/// What the colour of a half-transparent pixel means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Alpha {
    /// Blend with `color × alpha + behind × (1 − alpha)`. A glow cannot be brighter than it is
    /// opaque, so alpha is raised to carry it.
    #[default]
    Straight,
    /// Blend with `color + behind × (1 − alpha)`, which holds glow and smoke alike.
    Premultiplied,
}

/// Rounds premultiplied display values, as [`Headless::render_transparent`] gives them, to 8 bits.
///
/// With straight alpha, clear pixels take the colour of the nearest visible one, so that texture
/// filtering leaves no dark fringe.
///
/// [`Headless::render_transparent`]: crate::Headless::render_transparent
pub fn to_8_bit(image: &Image<f32>, alpha: Alpha) -> Result<Image> {
    let convert = |pixel: &[f32; 4]| match alpha {
        Alpha::Premultiplied => pixel.map(byte),
        Alpha::Straight => {
            let cover = byte(cover(*pixel));
            // Dividing by the rounded alpha keeps the product right.
            let [r, g, b, _] = pixel.map(|value| byte(value * 255.0 / f32::from(cover.max(1))));
            [r, g, b, cover]
        }
    };
    converted(image, alpha, convert)
}

/// As [`to_8_bit`] for linear light, and for an engine that decodes sRGB before it blends.
pub(super) fn for_linear_blend(image: &Image<f32>, alpha: Alpha) -> Result<Image> {
    let convert = |&[r, g, b, a]: &[f32; 4]| {
        let encoded = |gain: f32| [r, g, b].map(|value| byte(linear_to_srgb(value * gain)));
        let ([r, g, b], a) = match alpha {
            Alpha::Premultiplied => (encoded(1.0), byte(a)),
            Alpha::Straight if encoded(1.0) == [0; 3] && byte(a) == 0 => ([0; 3], 0),
            Alpha::Straight => {
                // Rounded up, since one step of alpha is 13 levels of light over black.
                let cover = ((r.max(g).max(b) * 255.0).ceil() as u8).max(byte(a));
                (encoded(255.0 / f32::from(cover)), cover)
            }
        };
        [r, g, b, a]
    };
    converted(image, alpha, convert)
}

fn converted(
    image: &Image<f32>,
    alpha: Alpha,
    convert: impl Fn(&[f32; 4]) -> [u8; 4],
) -> Result<Image> {
    let pixels = image.pixels().iter().map(convert).collect();
    let mut image = Image::new(image.width(), image.height(), pixels)?;
    if alpha == Alpha::Straight {
        bleed(&mut image);
    }
    Ok(image)
}

/// Premultiplied linear light with straight alpha.
pub(super) fn straightened(image: &Image<f32>) -> Image<f32> {
    let mut image = image.clone();
    for pixel in image.pixels_mut() {
        let cover = cover(*pixel);
        let [r, g, b, _] = pixel.map(|value| value / cover.max(f32::MIN_POSITIVE));
        *pixel = [r, g, b, cover];
    }
    bleed(&mut image);
    image
}

/// Gives each clear pixel the colour of the nearest pixel that is not.
pub(super) fn bleed<T: Copy + Default + PartialEq>(image: &mut Image<T>) {
    let width = image.width() as usize;
    let pixels = image.pixels_mut();
    let mut colored: Vec<_> = pixels.iter().map(|pixel| pixel[3] != T::default()).collect();
    let mut front: VecDeque<_> = (0..pixels.len()).filter(|&index| colored[index]).collect();
    while let Some(index) = front.pop_front() {
        let x = index % width;
        let neighbours = [
            (x > 0).then(|| index - 1),
            (x + 1 < width).then(|| index + 1),
            index.checked_sub(width),
            Some(index + width).filter(|&below| below < pixels.len()),
        ];
        let [r, g, b, _] = pixels[index];
        for next in neighbours.into_iter().flatten() {
            if !std::mem::replace(&mut colored[next], true) {
                pixels[next] = [r, g, b, T::default()];
                front.push_back(next);
            }
        }
    }
}
