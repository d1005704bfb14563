//! Animated PNG and GIF files that play for ever.

use super::{
    color_table::ColorTable,
    still::{is_opaque, png_encoder, png_samples, unencodable},
};
use crate::base::{
    error::{Error, Result},
    image::Image,
};

/// The most frames a second that [`encode_gif`] takes.
///
/// Browsers slow down any delay below two hundredths of a second.
pub const MAX_GIF_FPS: f64 = 50.0;

/// The palette index that leaves a pixel as the frame before drew it.
const UNCHANGED: u8 = 255;
/// The extra error, in 8-bit steps, that is accepted to leave a pixel unchanged.
const TOLERANCE: f32 = 1.5;

/// A lossless animated PNG file. The frames must be of one size.
///
/// `fps` may reach 1000, but browsers play an animation of 100 or more at 10 frames a second.
pub fn encode_apng(frames: &[Image], fps: f64) -> Result<Vec<u8>> {
    let first = check(frames, fps, 1000.0)?;
    let opaque = frames.iter().all(is_opaque);
    let mut bytes = Vec::new();
    let mut encoder = png_encoder(&mut bytes, first, opaque);
    encoder.set_animated(frames.len() as u32, 0).map_err(unencodable)?;
    // A delay is a fraction of 16-bit numbers.
    let scale = if fps.fract() == 0.0 { 1.0 } else { (60_000.0 / fps.max(1.0)).floor() };
    encoder.set_frame_delay(scale as u16, (fps * scale).round() as u16).map_err(unencodable)?;
    let mut writer = encoder.write_header().map_err(unencodable)?;
    for frame in frames {
        writer.write_image_data(&png_samples(frame, opaque)).map_err(unencodable)?;
    }
    writer.finish().map_err(unencodable)?;
    Ok(bytes)
}

/// A GIF file with one palette for all frames, which must be of one size. Alpha is ignored.
///
/// Only what changes is stored, so render without dithering: noise defeats the compression.
pub fn encode_gif(frames: &[Image], fps: f64) -> Result<Vec<u8>> {
    let first = check(frames, fps, MAX_GIF_FPS)?;
    let side = |pixels: u32| u16::try_from(pixels).map_err(|_| unencodable("it is too large"));
    let (width, height) = (side(first.width())?, side(first.height())?);
    let mut palette = ColorTable::of(frames, UNCHANGED.into());
    let mut table = palette.colors.clone();
    table.resize(256, [0; 3]);
    let mut encoder =
        gif::Encoder::new(Vec::new(), width, height, table.as_flattened()).map_err(unencodable)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(unencodable)?;

    // Each frame's start is rounded, not its delay, so the whole keeps its length.
    let hundredths = |frame: usize| (frame as f64 * 100.0 / fps).round();
    let mut shown = vec![UNCHANGED; first.pixels().len()];
    for (number, image) in frames.iter().enumerate() {
        let frame = gif::Frame {
            width,
            height,
            delay: (hundredths(number + 1) - hundredths(number)) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: (number > 0).then_some(UNCHANGED),
            buffer: changes(image, &mut shown, &mut palette).into(),
            ..Default::default()
        };
        encoder.write_frame(&frame).map_err(unencodable)?;
    }
    encoder.into_inner().map_err(unencodable)
}

/// The indices that turn what is `shown` into `image`.
fn changes(image: &Image, shown: &mut [u8], palette: &mut ColorTable) -> Vec<u8> {
    let mut last = UNCHANGED;
    let change = |(&[r, g, b, _], shown): (&[u8; 4], &mut u8)| {
        let color = [r, g, b];
        let best = palette.index_of(color);
        let least = palette.error(best, color);
        // A pixel that can be exact is made so, or sparks would leave trails on the background.
        let allowed = if least == 0.0 { 0.0 } else { least + TOLERANCE };
        let will_do = |index| index != UNCHANGED && palette.error(index, color) <= allowed;
        // Runs of one index are what LZW shrinks.
        if !will_do(last) {
            last = if will_do(*shown) { UNCHANGED } else { best };
        }
        if last != UNCHANGED {
            *shown = last;
        }
        last
    };
    image.pixels().iter().zip(shown).map(change).collect()
}

/// The first frame, if the frames make an animation.
fn check(frames: &[Image], fps: f64, fastest: f64) -> Result<&Image> {
    if !(0.01..=fastest).contains(&fps) {
        let message = format!("this format plays 0.01 to {fastest} frames a second, not {fps}");
        return Err(Error::invalid(message));
    }
    let size = |image: &Image| (image.width(), image.height());
    let first = frames.first().filter(|first| frames.iter().all(|it| size(it) == size(first)));
    first.ok_or_else(|| Error::invalid("an animation needs one or more frames, all of one size"))
}
