//! Work on the pixels of one cell, which are premultiplied.

use glam::Vec4;

use crate::base::{error::Result, image::Image};

/// The least value of a channel that counts as seen.
const VISIBLE: f32 = 2.0 / 255.0;

pub(super) fn blank<T: Copy + Default>([width, height]: [u32; 2]) -> Result<Image<T>> {
    Image::new(width, height, vec![[T::default(); 4]; width as usize * height as usize])
}

pub(super) fn paste<T: Copy>(cell: &Image<T>, sheet: &mut Image<T>, [x, y]: [u32; 2]) {
    let stride = sheet.width() as usize;
    let rows = sheet.pixels_mut().chunks_mut(stride).skip(y as usize);
    for (from, to) in cell.pixels().chunks(cell.width() as usize).zip(rows) {
        to[x as usize..][..from.len()].copy_from_slice(from);
    }
}

pub(super) fn padded(image: &Image<f32>, padding: u32) -> Result<Image<f32>> {
    let mut padded = blank([image.width(), image.height()].map(|side| side + 2 * padding))?;
    paste(image, &mut padded, [padding; 2]);
    Ok(padded)
}

/// Averages squares of `factor` pixels a side.
pub(super) fn shrunk(image: &Image<f32>, factor: u32) -> Result<Image<f32>> {
    let mut small = blank::<f32>([image.width() / factor, image.height() / factor])?;
    let (width, weight) = (small.width(), 1.0 / (factor * factor) as f32);
    for ([x, y], &pixel) in places(image).zip(image.pixels()) {
        let sum = &mut small.pixels_mut()[(y / factor * width + x / factor) as usize];
        *sum = (Vec4::from(*sum) + Vec4::from(pixel) * weight).into();
    }
    Ok(small)
}

/// Fades to nothing across `margin` of the width and height, at each edge.
pub(super) fn feather(image: &mut Image<f32>, margin: f32) {
    let fade = |at: u32, side: u32| {
        let t = (at.min(side - 1 - at) as f32 / (margin * side as f32)).min(1.0);
        t * t * (3.0 - 2.0 * t)
    };
    let (width, height) = (image.width(), image.height());
    for ([x, y], pixel) in places(image).zip(image.pixels_mut()) {
        *pixel = (Vec4::from(*pixel) * fade(x, width) * fade(y, height)).into();
    }
}

/// The pixels that can be seen.
pub(super) fn lit(image: &Image<f32>) -> impl Iterator<Item = [u32; 2]> {
    let is_lit = |pixel: &[f32; 4]| pixel.iter().any(|&value| value >= VISIBLE);
    places(image).zip(image.pixels()).filter_map(move |(at, pixel)| is_lit(pixel).then_some(at))
}

pub(super) fn touches_edge(image: &Image<f32>) -> bool {
    lit(image).any(|[x, y]| x == 0 || y == 0 || x + 1 == image.width() || y + 1 == image.height())
}

fn places(image: &Image<f32>) -> impl Iterator<Item = [u32; 2]> + use<> {
    let width = image.width();
    (0..image.height()).flat_map(move |y| (0..width).map(move |x| [x, y]))
}
