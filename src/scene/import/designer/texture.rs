//! An emitter's texture: the file beside it, or else the image embedded in it.

use std::{
    io::Cursor,
    path::{Path, PathBuf},
};

use flate2::read::{GzDecoder, ZlibDecoder};
use tiff::{
    ColorType,
    decoder::{Decoder, DecodingResult, Limits},
    tags::Tag,
};

use super::fields::Fields;
use crate::{
    base::{
        error::{Result, quoted},
        files,
        image::Image,
    },
    scene::import::{encoded, text::cause},
};

const NAME: &str = "textureFileName";
const DATA: &str = "textureImageData";
/// Of embedded data once decompressed, and of a TIFF's pixels.
const MAX_BYTES: usize = 64 << 20;
const MAX_TIFF_SIDE: u32 = 4096;

pub(super) struct Texture {
    pub image: Image,
    /// cocos2d-x premultiplies every image as it loads it, but for a grey PNG.
    pub is_grey_png: bool,
    /// The bare file name that the emitter gives it.
    pub own_name: String,
    pub file: Option<PathBuf>,
}

/// Names keep the folders of their author's machine, and must not lead out of the emitter's.
pub(super) fn last_component(name: &str) -> &str {
    name.rsplit(['/', '\\', ':']).next().unwrap_or(name)
}

/// `None`, after a warning, if there is no texture to be had.
pub(super) fn find(fields: &mut Fields) -> Result<Option<Texture>> {
    let own_name = last_component(&fields.text(NAME)?).to_owned();
    let data = fields.text(DATA)?;
    let file = files::resolve(fields.path().parent().unwrap_or(Path::new("")), &own_name);
    let outcome = |found| if found { "the embedded image is used" } else { "a soft disc is used" };

    let beside =
        file.is_file().then(|| files::read_bytes(&file).map_err(cause).and_then(|b| decode(&b)));
    if let Some(Ok((image, is_grey_png))) = beside {
        return Ok(Some(Texture { image, is_grey_png, own_name, file: Some(file) }));
    }
    let embedded = (!data.is_empty()).then(|| unpack(&data));
    let outcome = outcome(matches!(embedded, Some(Ok(_))));
    let shown = quoted(&own_name);
    match (beside, &embedded) {
        (Some(Err(why)), _) => {
            fields.warn(NAME, &format!("names {shown}, which cannot be used: {why}; {outcome}"));
        }
        (_, None) if own_name.is_empty() => fields.warn(NAME, &format!("names no file; {outcome}")),
        (_, None) => {
            fields.warn(NAME, &format!("names {shown}, which is not beside this file; {outcome}"));
        }
        _ => {}
    }
    if let Some(Err(why)) = &embedded {
        fields.warn(DATA, &format!("cannot be used: {why}; {outcome}"));
    }
    Ok(embedded.and_then(Result::ok).map(|(image, is_grey_png)| Texture {
        image,
        is_grey_png,
        own_name,
        file: None,
    }))
}

fn unpack(text: &str) -> Result<(Image, bool), String> {
    let bytes = encoded::base64(text)?;
    decode(&match bytes[..] {
        [0x1f, 0x8b, ..] => encoded::inflate(GzDecoder::new(&bytes[..]), MAX_BYTES)?,
        [0x78, ..] => encoded::inflate(ZlibDecoder::new(&bytes[..]), MAX_BYTES)?,
        _ => bytes,
    })
}

/// The image, and whether it is a grey PNG. By content: TIFFs are usually named `.png`.
fn decode(bytes: &[u8]) -> Result<(Image, bool), String> {
    /// The byte of a PNG that gives its colour type, and the bit of it that is set for colour.
    const COLOR_TYPE: (usize, u8) = (25, 2);
    if let [b'M', b'M', 0, 42, ..] | [b'I', b'I', 42, 0, ..] = bytes {
        return Ok((decode_tiff(bytes)?, false));
    }
    let image = Image::decode(bytes).map_err(cause)?;
    Ok((image, bytes.starts_with(b"\x89PNG") && bytes[COLOR_TYPE.0] & COLOR_TYPE.1 == 0))
}

fn decode_tiff(bytes: &[u8]) -> Result<Image, String> {
    const PREMULTIPLIED: u16 = 1;
    const PLANAR: u16 = 2;
    let damaged = |error: tiff::TiffError| format!("the TIFF cannot be read ({error})");
    let unsupported = || "the TIFF is not interleaved grey or RGB of 8 or 16 bits".to_owned();

    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_BYTES;
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?.with_limits(limits);
    let (width, height) = decoder.dimensions().map_err(damaged)?;
    if width.max(height) > MAX_TIFF_SIDE {
        return Err(format!(
            "the TIFF is {width}x{height}, over the limit of {MAX_TIFF_SIDE} a side"
        ));
    }
    let mut tag = |tag| decoder.find_tag_unsigned_vec::<u16>(tag).ok()??.first().copied();
    let premultiplied = tag(Tag::ExtraSamples) == Some(PREMULTIPLIED);
    if tag(Tag::PlanarConfiguration) == Some(PLANAR) {
        return Err(unsupported());
    }
    let channels = match decoder.colortype().map_err(damaged)? {
        ColorType::Gray(8 | 16) => 1,
        ColorType::GrayA(8 | 16) | ColorType::Multiband { bit_depth: 8 | 16, num_samples: 2 } => 2,
        ColorType::RGB(8 | 16) => 3,
        ColorType::RGBA(8 | 16) => 4,
        _ => return Err(unsupported()),
    };
    let samples = match decoder.read_image().map_err(damaged)? {
        DecodingResult::U8(samples) => samples,
        DecodingResult::U16(samples) => samples.iter().map(|sample| (sample >> 8) as u8).collect(),
        _ => return Err(unsupported()),
    };
    let pixels = samples.chunks_exact(channels).map(|sample| {
        let [r, g, b] =
            if channels < 3 { [sample[0]; 3] } else { [sample[0], sample[1], sample[2]] };
        let alpha = if channels % 2 == 0 { sample[channels - 1] } else { 255 };
        let scale = if premultiplied { 255.0 / f32::from(alpha.max(1)) } else { 1.0 };
        let [r, g, b] = [r, g, b].map(|value| (f32::from(value) * scale).round() as u8);
        [r, g, b, alpha]
    });
    Image::new(width, height, pixels.collect()).map_err(cause)
}
