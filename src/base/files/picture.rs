//! Picture files to images.

use std::path::Path;

use super::{in_file, read_bytes};
use crate::base::{
    error::{Diagnostic, Result},
    image::Image,
};

impl Image {
    /// Reads a PNG, JPEG, BMP, GIF or WebP file, whatever its name, as 8-bit RGBA. Of an animation
    /// it takes the first frame.
    ///
    /// Fails as [`decode_png`](Self::decode_png) does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::decode(&read_bytes(path)?).map_err(|error| in_file(error, path))
    }

    /// Decodes a PNG of any colour type and depth, interlaced or not, to 8-bit RGBA.
    ///
    /// Fails if a side is above [`MAX_IMAGE_SIDE`](crate::limits::MAX_IMAGE_SIDE), and always
    /// without the `images` feature.
    pub fn decode_png(bytes: &[u8]) -> Result<Self> {
        match format_name(bytes) {
            Some("PNG") => Self::decode(bytes),
            other => Err(wrong_format(other, "").into()),
        }
    }

    /// Decodes the content of any file that [`open`](Self::open) reads.
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self> {
        codecs::decode(bytes, readable_format(bytes)?)
    }

    /// The width and height in a picture file's header, whatever they are. No pixel is decoded.
    #[cfg(feature = "import")]
    pub(crate) fn decode_size(bytes: &[u8]) -> Result<(u32, u32)> {
        codecs::size(bytes, readable_format(bytes)?)
    }
}

fn format_name(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => "PNG",
        [0xff, 0xd8, 0xff, ..] => "JPEG",
        [b'G', b'I', b'F', b'8', ..] => "GIF",
        [b'B', b'M', ..] => "BMP",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "WebP",
        [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => "TIFF",
        _ => return None,
    })
}

fn readable_format(bytes: &[u8]) -> Result<&'static str> {
    match format_name(bytes) {
        other @ (None | Some("TIFF")) => {
            Err(wrong_format(other, ", nor a JPEG, BMP, GIF or WebP one").into())
        }
        // Xcode rewrites the PNGs of an iOS app, and marks them with this first chunk.
        Some("PNG") if bytes.get(12..16) == Some(b"CgBI") => {
            Err(Diagnostic::new("this is Apple's variant of PNG (CgBI), which is not read")
                .with_help("use the picture as it was before Xcode packed it")
                .into())
        }
        Some(format) => Ok(format),
    }
}

fn wrong_format(found: Option<&str>, alternatives: &str) -> Diagnostic {
    let found = found.map(|format| format!("a {format} image, ")).unwrap_or_default();
    Diagnostic::new(format!("this is {found}not a PNG image{alternatives}"))
        .with_help("save the picture as PNG")
}

#[cfg(not(feature = "images"))]
mod codecs {
    use super::{Diagnostic, Image, Result};

    pub fn decode(_: &[u8], format: &str) -> Result<Image> {
        Err(Diagnostic::new(format!("this build cannot read {format} images"))
            .with_help("turn on the `images` feature of pyrelight")
            .into())
    }
}

/// PNG goes through `png` itself, which can decode straight to RGBA; the rest through `image`.
#[cfg(feature = "images")]
mod codecs {
    use std::{fmt::Display, io::Cursor};

    use super::{Image, Result};
    use crate::base::{error::Error, limits::MAX_IMAGE_SIDE};

    pub fn size(bytes: &[u8], format: &str) -> Result<(u32, u32)> {
        if format == "PNG" {
            let mut decoder = png::Decoder::new(Cursor::new(bytes));
            return Ok(decoder.read_header_info().map_err(damaged(format))?.size());
        }
        let reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format();
        reader.map_err(damaged(format))?.into_dimensions().map_err(damaged(format))
    }

    pub fn decode(bytes: &[u8], format: &str) -> Result<Image> {
        let (width, height) = size(bytes, format)?;
        if width.max(height) > MAX_IMAGE_SIDE {
            return Err(Error::invalid(format!(
                "the image is {width}x{height}, above the limit of {MAX_IMAGE_SIDE} pixels a side"
            )));
        }
        let pixels = if format == "PNG" {
            png_pixels(bytes, width as usize * height as usize).map_err(damaged(format))?
        } else {
            let image = image::load_from_memory(bytes).map_err(damaged(format))?;
            image.into_rgba8().as_chunks().0.to_vec()
        };
        Image::new(width, height, pixels)
    }

    fn damaged<E: Display>(format: &str) -> impl Fn(E) -> Error {
        move |error| Error::invalid(format!("the {format} image is damaged: {error}"))
    }

    fn png_pixels(bytes: &[u8], count: usize) -> Result<Vec<[u8; 4]>, png::DecodingError> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let mut reader = decoder.read_info()?;
        let mut pixels = vec![[0; 4]; count];
        let frame = reader.next_frame(pixels.as_flattened_mut())?;
        if frame.color_type == png::ColorType::GrayscaleAlpha {
            // Widened in place from the end, which halves the memory at its peak.
            for index in (0..count).rev() {
                let packed = pixels.as_flattened();
                let (grey, alpha) = (packed[2 * index], packed[2 * index + 1]);
                pixels[index] = [grey, grey, grey, alpha];
            }
        }
        Ok(pixels)
    }
}
