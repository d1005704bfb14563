//! `--resume`: which frames in a folder can be kept.
//!
//! Frames carry no mark of their scene, so that a frame has the same bytes however it was asked
//! for. To tell whose they are, a few are drawn again and compared.

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use pyrelight::{Diagnostic, Error, Image, Result, export::Picture};

use super::frames::PictureSpec;
use crate::cli::{interrupt, terminal};

/// How many of the kept frames are drawn again, the first and the last among them.
const SAMPLES: usize = 4;
/// Frames whose difference is above this share of their light are of different scenes. Another
/// adapter's rounding stays below it.
const MAX_DIFFERENCE: f64 = 0.05;
/// The last chunk of every PNG file. The decoder does not read that far.
const PNG_END: &[u8] = b"IEND\xae\x42\x60\x82";

/// A file's pixels, or only its size if that is not the wanted one.
enum Decoded {
    Pixels(Vec<[f32; 4]>),
    OtherSize([usize; 2]),
    Damaged,
}

/// Splits `frames` into those to keep and those to draw. Fails if a frame has another size.
pub fn partition(
    frames: Range<u32>,
    path: impl Fn(u32) -> PathBuf,
    spec: &PictureSpec,
) -> Result<(Vec<u32>, Vec<u32>)> {
    let (mut kept, mut missing, mut damaged) = (Vec::new(), Vec::new(), Vec::new());
    let progress = terminal::progress(frames.len() as u64);
    for frame in progress.wrap_iter(frames) {
        interrupt::check()?;
        let path = path(frame);
        if !path.is_file() {
            missing.push(frame);
            continue;
        }
        match decode(&read(&path)?, spec.is_linear, spec.size) {
            Decoded::Pixels(_) => kept.push(frame),
            Decoded::OtherSize([width, height]) => {
                let message = format!("the frame that is there is {width}x{height}");
                let help = "give that `--size`, or leave out `--resume`";
                return Err(Diagnostic::new(message).in_file(path).with_help(help).into());
            }
            Decoded::Damaged => {
                missing.push(frame);
                damaged.push(path);
            }
        }
    }
    drop(progress);
    if let Some(first) = damaged.first() {
        let message = match damaged.len() - 1 {
            0 => "this frame is empty or damaged, and will be drawn again".into(),
            more => {
                format!("this frame and {more} more are empty or damaged, and will be drawn again")
            }
        };
        terminal::warn(&Diagnostic::new(message).in_file(first));
    }
    Ok((kept, missing))
}

/// Fails if the kept frames show something else than `draw` does, and warns if they only nearly
/// agree. The last kept frame is drawn last.
pub fn check_scene(
    kept: &[u32],
    path: impl Fn(u32) -> PathBuf,
    mut draw: impl FnMut(u32) -> Result<Picture>,
) -> Result<()> {
    let count = kept.len().min(SAMPLES);
    let mut inexact = None;
    for sample in 0..count {
        let frame = kept[sample * (kept.len() - 1) / (count - 1).max(1)];
        let (path, picture) = (path(frame), draw(frame)?);
        let (is_exr, size) = match &picture {
            Picture::Linear(image) => (true, [image.width(), image.height()]),
            Picture::Display(image) => (false, [image.width(), image.height()]),
            _ => return Err(Error::invalid("this kind of picture cannot be resumed")),
        };
        // Both go through a file's encoding, so that they are rounded alike.
        let share = match [read(&path)?, picture.encode()?].map(|it| decode(&it, is_exr, size)) {
            [Decoded::Pixels(found), Decoded::Pixels(drawn)] => difference(&found, &drawn),
            _ => 1.0,
        };
        if share > MAX_DIFFERENCE {
            let message = "this frame is of another scene, or was drawn with other options";
            let help = "name another folder, or leave out `--resume` to replace the frames";
            return Err(Diagnostic::new(message).in_file(path).with_help(help).into());
        } else if share > 0.0 {
            inexact.get_or_insert(path);
        }
    }
    if let Some(path) = inexact {
        let message = "this frame is kept, but differs slightly from what would be drawn now";
        let help = "if the scene has changed, and not just the adapter, leave out `--resume`";
        terminal::warn(&Diagnostic::new(message).in_file(path).with_help(help));
    }
    Ok(())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|error| Error::io(path, error))
}

fn decode(bytes: &[u8], is_exr: bool, size: [u32; 2]) -> Decoded {
    let size = size.map(|side| side as usize);
    let decoded = if is_exr { decode_exr(bytes, size) } else { decode_png(bytes, size) };
    decoded.unwrap_or(Decoded::Damaged)
}

fn decode_png(bytes: &[u8], size: [usize; 2]) -> Option<Decoded> {
    let image = Image::decode_png(bytes).ok().filter(|_| bytes.ends_with(PNG_END))?;
    let found = [image.width(), image.height()].map(|side| side as usize);
    if found != size {
        return Some(Decoded::OtherSize(found));
    }
    Some(Decoded::Pixels(image.pixels().iter().map(|pixel| pixel.map(f32::from)).collect()))
}

fn decode_exr(bytes: &[u8], size: [usize; 2]) -> Option<Decoded> {
    use exr::prelude::{MetaData, ReadChannels, ReadLayers, read};

    // The size is read first, since a damaged header could ask for any amount of memory.
    let headers = MetaData::read_from_buffered(bytes, true).ok()?.headers;
    let mut sizes = headers.iter().map(|it| [it.layer_size.width(), it.layer_size.height()]);
    if let Some(found) = sizes.find(|&found| found != size) {
        return Some(Decoded::OtherSize(found));
    }
    let channels = read().no_deep_data().largest_resolution_level().rgba_channels(
        |size, _| vec![[0.0; 4]; size.area()],
        move |pixels: &mut Vec<_>, at, (r, g, b, a): (f32, f32, f32, f32)| {
            pixels[at.y() * size[0] + at.x()] = [r, g, b, a];
        },
    );
    let reader = channels.first_valid_layer().all_attributes().pedantic().non_parallel();
    let image = reader.from_buffered(std::io::Cursor::new(bytes)).ok()?;
    Some(Decoded::Pixels(image.layer_data.channel_data.pixels))
}

/// The summed difference of all channels, as a share of the summed colour.
fn difference(a: &[[f32; 4]], b: &[[f32; 4]]) -> f64 {
    let (mut change, mut light) = (0.0, f64::MIN_POSITIVE);
    for (a, b) in a.iter().zip(b) {
        change += (0..4).map(|channel| f64::from((a[channel] - b[channel]).abs())).sum::<f64>();
        light += (0..3).map(|channel| f64::from(a[channel].max(b[channel]))).sum::<f64>();
    }
    if change.is_nan() { 1.0 } else { change / light }
}
