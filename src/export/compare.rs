//! How different two pictures look, by NVIDIA's FLIP metric.

use nv_flip::FlipImageRgb8;

use crate::base::{
    error::{Error, Result},
    image::Image,
};

/// The largest 8-bit value that is not above 0.02.
const UNLIT: u8 = 5;

/// The FLIP error between two pictures: 0 if they are the same, and at most 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The mean over all pixels.
    pub mean: f32,
    /// The mean over pixels where any sRGB channel is above 0.02 in either picture, or 0 if there
    /// are none. Unlike `mean`, a black background does not dilute it.
    pub lit_mean: f32,
    /// The error of each pixel, from black through purple to pale yellow.
    pub heat_map: Image,
}

/// Compares two pictures as they look over black. Fails if they differ in size.
pub fn compare(a: &Image, b: &Image) -> Result<Comparison> {
    let (width, height) = (a.width(), a.height());
    if (width, height) != (b.width(), b.height()) {
        return Err(Error::invalid(format!(
            "the images differ in size: {width}x{height} and {}x{}",
            b.width(),
            b.height()
        )));
    }
    let [a, b] = [a, b].map(over_black);
    let [reference, test] =
        [&a, &b].map(|pixels| FlipImageRgb8::with_data(width, height, pixels.as_flattened()));
    let error_map = nv_flip::flip(reference, test, nv_flip::DEFAULT_PIXELS_PER_DEGREE);
    let errors = error_map.to_vec();
    let is_lit = |index: usize| a[index].iter().chain(&b[index]).any(|&value| value > UNLIT);
    let colors = error_map.apply_color_lut(&nv_flip::magma_lut()).to_vec();
    let heat = colors.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect();
    Ok(Comparison {
        mean: mean(errors.iter().copied()),
        lit_mean: mean((0..errors.len()).filter(|&index| is_lit(index)).map(|index| errors[index])),
        heat_map: Image::new(width, height, heat)?,
    })
}

fn over_black(image: &Image) -> Vec<[u8; 3]> {
    let scale = |value: u8, alpha: u8| ((u32::from(value) * u32::from(alpha) + 127) / 255) as u8;
    image.pixels().iter().map(|&[r, g, b, a]| [r, g, b].map(|value| scale(value, a))).collect()
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, n), value| (sum + f64::from(value), n + 1.0));
    (sum / f64::max(count, 1.0)) as f32
}
