//! Work on the pixels of one cell.

use std::{iter::Sum, ops::Mul};

use crate::{
    base::{error::Result, image::Image},
    export::pixels::{blank, cover, places, size_of},
};

/// The least value of a channel that counts as seen.
pub(super) const VISIBLE: f32 = 2.0 / 255.0;

pub(super) fn paste<T: Copy>(cell: &Image<T>, sheet: &mut Image<T>, [x, y]: [u32; 2]) {
    let stride = sheet.width() as usize;
    let rows = sheet.pixels_mut().chunks_mut(stride).skip(y as usize);
    for (from, to) in cell.pixels().chunks(cell.width() as usize).zip(rows) {
        to[x as usize..][..from.len()].copy_from_slice(from);
    }
}

/// The pixels of the rectangle of `size` at a corner, row by row.
pub(super) fn within<T>(
    sheet: &Image<T>,
    [x, y]: [u32; 2],
    size: [u32; 2],
) -> impl Iterator<Item = &[T; 4]> {
    let rows = sheet.pixels().chunks(sheet.width() as usize).skip(y as usize);
    rows.take(size[1] as usize).flat_map(move |row| &row[x as usize..][..size[0] as usize])
}

pub(super) fn padded(image: &Image<f32>, padding: u32) -> Result<Image<f32>> {
    let mut padded = blank(size_of(image).map(|side| side + 2 * padding))?;
    paste(image, &mut padded, [padding; 2]);
    Ok(padded)
}

pub(super) fn touches_edge(image: &Image<f32>) -> bool {
    let [width, height] = size_of(image);
    places([width, height]).zip(image.pixels()).any(|([x, y], &pixel)| {
        (x == 0 || y == 0 || x + 1 == width || y + 1 == height) && cover(pixel) >= VISIBLE
    })
}

/// Three box blurs each way, which are close to a Gaussian. Beyond the edges is zero.
pub(super) fn blurred<T>(mut values: Vec<T>, size: [u32; 2], radius: u32) -> Vec<T>
where
    T: Copy + Sum + Mul<f32, Output = T>,
{
    let (radius, weight) = (radius as usize, 1.0 / (2 * radius + 1) as f32);
    // Each pass runs along the rows, and turns them into columns.
    for length in size.repeat(3).into_iter().map(|length| length as usize) {
        let mean = move |row: &[T], x: usize| {
            row[x.saturating_sub(radius)..(x + radius + 1).min(length)].iter().copied().sum::<T>()
                * weight
        };
        let column = |x| values.chunks(length).map(move |row| mean(row, x));
        values = (0..length).flat_map(column).collect();
    }
    values
}
