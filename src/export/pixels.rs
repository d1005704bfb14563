//! Small operations on premultiplied pictures.

use glam::Vec4;

use crate::base::{error::Result, image::Image};

/// The column and row of each pixel, in order.
pub(super) fn places([width, height]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

pub(super) fn size_of<T>(image: &Image<T>) -> [u32; 2] {
    [image.width(), image.height()]
}

pub(super) fn blank<T: Copy + Default>([width, height]: [u32; 2]) -> Result<Image<T>> {
    Image::new(width, height, vec![[T::default(); 4]; width as usize * height as usize])
}

/// Rounds a value from 0 to 1.
pub(super) fn byte(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

/// The least straight alpha that can carry a pixel: a glow is as opaque as it is bright.
pub(super) fn cover([r, g, b, a]: [f32; 4]) -> f32 {
    r.max(g).max(b).max(a).clamp(0.0, 1.0)
}

/// Averages squares of `factor` pixels a side.
pub(super) fn shrunk(image: Image<f32>, factor: u32) -> Result<Image<f32>> {
    if factor == 1 {
        return Ok(image);
    }
    let mut small = blank::<f32>(size_of(&image).map(|side| side / factor))?;
    let (width, weight) = (small.width(), 1.0 / (factor * factor) as f32);
    for ([x, y], &pixel) in places(size_of(&image)).zip(image.pixels()) {
        let sum = &mut small.pixels_mut()[(y / factor * width + x / factor) as usize];
        *sum = (Vec4::from(*sum) + Vec4::from(pixel) * weight).into();
    }
    Ok(small)
}
