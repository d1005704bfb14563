//! PNG and OpenEXR pictures.

use std::{borrow::Cow, fmt::Display, io::Cursor, path::Path};

use exr::prelude::{self as openexr, WritableImage as _, f16};

use super::atomic::write_atomic;
use crate::base::{
    error::{Error, Result},
    image::Image,
};

/// A picture of either depth.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Picture {
    /// 8-bit sRGB.
    Display(Image),
    /// Linear light.
    Linear(Image<f32>),
}

impl Picture {
    /// A PNG file for display values, and an OpenEXR file for linear light.
    pub fn encode(&self) -> Result<Vec<u8>> {
        match self {
            Self::Display(image) => encode_png(image),
            Self::Linear(image) => encode_exr(image),
        }
    }
}

/// Writes a PNG file atomically.
pub fn write_png(path: impl AsRef<Path>, image: &Image) -> Result<()> {
    write_atomic(path, encode_png(image)?)
}

/// An 8-bit PNG file. It has an alpha channel unless every pixel is opaque.
pub fn encode_png(image: &Image) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let opaque = is_opaque(image);
    let mut writer = png_encoder(&mut bytes, image, opaque).write_header().map_err(unencodable)?;
    writer.write_image_data(&png_samples(image, opaque)).map_err(unencodable)?;
    writer.finish().map_err(unencodable)?;
    Ok(bytes)
}

/// An OpenEXR file of half floats, in RGBA scan lines with ZIP compression.
pub fn encode_exr(image: &Image<f32>) -> Result<Vec<u8>> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let channels = openexr::SpecificChannels::rgba(|at: openexr::Vec2<usize>| {
        let finite = |value: f32| f16::from_f32(value).clamp(f16::MIN, f16::MAX);
        let [r, g, b, a] = image.pixels()[at.y() * width + at.x()].map(finite);
        (r, g, b, a)
    });
    let encoding = openexr::Encoding::SMALL_LOSSLESS;
    let mut bytes = Vec::new();
    openexr::Image::from_encoded_channels((width, height), encoding, channels)
        .write()
        .to_buffered(Cursor::new(&mut bytes))
        .map_err(unencodable)?;
    Ok(bytes)
}

pub(super) fn is_opaque(image: &Image) -> bool {
    image.pixels().iter().all(|pixel| pixel[3] == u8::MAX)
}

pub(super) fn png_encoder<'a>(
    bytes: &'a mut Vec<u8>,
    image: &Image,
    opaque: bool,
) -> png::Encoder<'static, &'a mut Vec<u8>> {
    let mut encoder = png::Encoder::new(bytes, image.width(), image.height());
    encoder.set_color(if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
    encoder
}

pub(super) fn png_samples(image: &Image, opaque: bool) -> Cow<'_, [u8]> {
    if opaque {
        image.pixels().iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect()
    } else {
        image.pixels().as_flattened().into()
    }
}

pub(super) fn unencodable(cause: impl Display) -> Error {
    Error::invalid(format!("the picture cannot be encoded: {cause}"))
}
