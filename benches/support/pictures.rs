//! Numbers taken from pictures.

use pyrelight::{Image, compare};

use super::Result;

/// The largest 8-bit value that `lit_mean` takes for unlit.
const UNLIT: u8 = 5;
/// More pixels than FLIP's filters reach.
const FILTER_REACH: u32 = 16;

fn is_lit(pixel: &[u8; 4]) -> bool {
    pixel[..3].iter().any(|&value| value > UNLIT)
}

/// Mean FLIP over the lit pixels. FLIP is slow, so the dark border is cut off first.
pub fn error(a: &Image, b: &Image) -> Result<f64> {
    let (width, height) = (a.width(), a.height());
    let lit =
        (0..).zip(a.pixels().iter().zip(b.pixels())).filter(|(_, (a, b))| is_lit(a) || is_lit(b));
    let places = lit.map(|(index, _): (u32, _)| glam::uvec2(index % width, index / width));
    let (first, last) = places
        .map(|place| (place, place))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .ok_or("both pictures are black")?;
    let first = first.saturating_sub(glam::UVec2::splat(FILTER_REACH));
    let end = (last + FILTER_REACH + 1).min(glam::uvec2(width, height));
    let crop = |image: &Image| {
        let rows =
            image.pixels().chunks(width as usize).take(end.y as usize).skip(first.y as usize);
        let pixels = rows.flat_map(|row| &row[first.x as usize..end.x as usize]).copied().collect();
        Image::new(end.x - first.x, end.y - first.y, pixels)
    };
    Ok(compare(&crop(a)?, &crop(b)?)?.lit_mean.into())
}

pub fn lit_share(image: &Image) -> f64 {
    image.pixels().iter().filter(|pixel| is_lit(pixel)).count() as f64 / image.pixels().len() as f64
}

/// Red, green and blue, summed over all pixels.
pub fn light(image: &Image<f32>) -> f64 {
    image.pixels().iter().flat_map(|pixel| &pixel[..3]).map(|&value| f64::from(value)).sum()
}

/// Absolute differences of red, green and blue, summed over all pixels.
pub fn change<T: Copy + Into<f64>>(a: &Image<T>, b: &Image<T>) -> f64 {
    let channels = a.pixels().iter().zip(b.pixels()).flat_map(|(a, b)| a[..3].iter().zip(b));
    channels.map(|(&a, &b)| (a.into() - b.into()).abs()).sum()
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
