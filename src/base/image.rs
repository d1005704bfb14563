//! Pictures in memory.

use std::fmt;

use super::error::{Error, Result};

/// Rows of RGBA pixels from the top. `Image` holds 8-bit sRGB, `Image<f32>` linear light.
#[derive(Clone, PartialEq)]
pub struct Image<T = u8> {
    size: [u32; 2],
    pixels: Vec<[T; 4]>,
}

impl<T> Image<T> {
    /// Fails unless there are exactly `width × height` pixels, and at least one.
    pub fn new(width: u32, height: u32, pixels: Vec<[T; 4]>) -> Result<Self> {
        if pixels.is_empty() || pixels.len() as u64 != u64::from(width) * u64::from(height) {
            let count = pixels.len();
            return Err(Error::invalid(format!("{count} pixels do not fill {width}x{height}")));
        }
        Ok(Self { size: [width, height], pixels })
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.size[0]
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.size[1]
    }

    /// Every pixel, row by row.
    pub fn pixels(&self) -> &[[T; 4]] {
        &self.pixels
    }

    /// Every pixel, row by row.
    pub fn pixels_mut(&mut self) -> &mut [[T; 4]] {
        &mut self.pixels
    }
}

impl<T> fmt::Debug for Image<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width(), self.height())
    }
}

/// Decodes an sRGB value in 0..1.
pub(crate) fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// Encodes linear light as sRGB.
pub(crate) fn linear_to_srgb(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}
