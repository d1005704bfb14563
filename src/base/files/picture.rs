//! PNG files to images.

use std::path::Path;

use super::{in_file, read_bytes};
use crate::base::{
    error::{Diagnostic, Result},
    image::Image,
};

impl Image {
    /// Reads a PNG file. See [`decode_png`](Self::decode_png).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::decode_png(&read_bytes(path)?).map_err(|error| in_file(error, path))
    }

    /// Decodes a PNG of any colour type and depth, interlaced or not, to 8-bit RGBA.
    ///
    /// Fails if a side is above [`MAX_IMAGE_SIDE`](crate::limits::MAX_IMAGE_SIDE), and always
    /// without the `images` feature.
    pub fn decode_png(bytes: &[u8]) -> Result<Self> {
        let other = match bytes {
            [0x89, b'P', b'N', b'G', ..] => return decode(bytes),
            [0xff, 0xd8, 0xff, ..] => "a JPEG image, ",
            [b'G', b'I', b'F', b'8', ..] => "a GIF image, ",
            [b'B', b'M', ..] => "a BMP image, ",
            [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => "a TIFF image, ",
            _ => "",
        };
        Err(Diagnostic::new(format!("this is {other}not a PNG image"))
            .with_help("save the picture as PNG")
            .into())
    }
}

#[cfg(not(feature = "images"))]
fn decode(_: &[u8]) -> Result<Image> {
    Err(Diagnostic::new("this build cannot read PNG images")
        .with_help("turn on the `images` feature of pyrelight")
        .into())
}

#[cfg(feature = "images")]
fn decode(bytes: &[u8]) -> Result<Image> {
    use crate::base::{error::Error, limits::MAX_IMAGE_SIDE};

    let damaged = |error| Error::invalid(format!("the PNG image is damaged: {error}"));
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if width.max(height) > MAX_IMAGE_SIDE {
        return Err(Error::invalid(format!(
            "the image is {width}x{height}, above the limit of {MAX_IMAGE_SIDE} pixels a side"
        )));
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut pixels = vec![[0; 4]; width as usize * height as usize];
    let frame = reader.next_frame(pixels.as_flattened_mut()).map_err(damaged)?;
    if frame.color_type == png::ColorType::GrayscaleAlpha {
        // Widened in place from the end, which halves the memory at its peak.
        for index in (0..pixels.len()).rev() {
            let packed = pixels.as_flattened();
            let (grey, alpha) = (packed[2 * index], packed[2 * index + 1]);
            pixels[index] = [grey, grey, grey, alpha];
        }
    }
    Image::new(width, height, pixels)
}
