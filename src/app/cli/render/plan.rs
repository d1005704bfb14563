//! What the options of `render` ask for, taken together.

use std::{ops::Range, path::PathBuf};

use pyrelight::{Diagnostic, Error, Result, export::MAX_GIF_FPS, limits::MAX_TIME};

use super::args::Args;
use crate::cli::{output::extension, terminal};

/// The most frames in one run. Longer sequences are rendered in ranges.
const MAX_FRAMES: usize = 1_000_000;
/// The most pixels in all the frames of an animation, which are held in memory.
const MAX_ANIMATION_PIXELS: u64 = 200_000_000;
/// Browsers show a frame of 10 ms or less for 100 ms.
const APNG_FPS_TOO_FAST: f64 = 100.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Png,
    Exr,
    Gif,
    Apng,
}

/// What `render` writes, and where.
pub struct Plan {
    /// A folder, if there are `frames` and the format holds only one.
    pub path: PathBuf,
    pub format: Format,
    pub frames: Option<Range<u32>>,
}

impl Plan {
    pub fn of(args: &Args) -> Result<Self> {
        let default = if args.frames.is_some() { "pyrelight-frames" } else { "pyrelight.png" };
        let path = args.output.clone().unwrap_or_else(|| default.into());
        let refuse = |message: &str, help: &str| {
            Err(Diagnostic::new(message).in_file(&path).with_help(help).into())
        };
        let format = match (extension(&path).as_str(), &args.frames) {
            ("gif", _) => Format::Gif,
            ("apng", _) => Format::Apng,
            ("png", None) => Format::Png,
            ("exr", None) => Format::Exr,
            (_, None) => {
                let help = "end the name in .png, .exr, .gif or .apng, or add `--frames A..B` to fill a folder";
                return refuse("the output's name does not tell its format", help);
            }
            ("png" | "exr" | "jpg" | "jpeg" | "mp4" | "webm" | "webp" | "mov", _) => {
                let help = "name a folder, a .gif or an .apng file";
                return refuse("`--frames` cannot be written to this kind of file", help);
            }
            _ if args.exr => Format::Exr,
            _ => Format::Png,
        };
        if args.alpha.is_some() && matches!(format, Format::Gif | Format::Exr) {
            let help = "an EXR file is always premultiplied, and a GIF opaque";
            return refuse("`--alpha` is for PNG and APNG files", help);
        }
        if args.palette.is_some() && format == Format::Exr {
            return refuse(
                "`--palette` is not for EXR files",
                "they hold linear light; write a PNG",
            );
        }
        let frames = match format {
            Format::Gif | Format::Apng => Some(animation_frames(args, format)?),
            Format::Png | Format::Exr => args.frames.clone(),
        };
        if let Some(frames) = &frames {
            check_length(frames, args.fps)?;
        }
        Ok(Self { path, format, frames })
    }
}

fn animation_frames(args: &Args, format: Format) -> Result<Range<u32>> {
    if args.time.is_some() || args.resume || args.exr {
        return Err(Error::invalid("`--time`, `--resume` and `--exr` are not for animations"));
    }
    if format == Format::Gif && args.fps > MAX_GIF_FPS {
        let message = format!("a GIF plays at most {MAX_GIF_FPS} frames a second");
        return Err(Diagnostic::new(message).with_help("lower `--fps`, or write an .apng").into());
    }
    if format == Format::Apng && args.fps >= APNG_FPS_TOO_FAST {
        let message = format!("browsers play an APNG of {} frames a second at 10", args.fps);
        let help = format!("keep `--fps` below {APNG_FPS_TOO_FAST}");
        terminal::warn(&Diagnostic::new(message).with_help(help));
    }
    let frames = match (&args.frames, args.period) {
        (Some(frames), _) => frames.clone(),
        (None, Some(seconds)) => {
            let count = seconds * args.fps;
            if (count - count.round()).abs() > 1e-6 {
                let message = format!("the loop is {count:.2} frames long, so its seam is uneven");
                let help = "choose `--loop` and `--fps` whose product is a whole number";
                terminal::warn(&Diagnostic::new(message).with_help(help));
            }
            0..count.round().max(1.0) as u32
        }
        (None, None) => {
            let diagnostic = Diagnostic::new("an animation needs a length");
            return Err(diagnostic.with_help("add `--loop 2`, or `--frames A..B`").into());
        }
    };
    let pixels = frames.len() as u64 * u64::from(args.size[0] * args.size[1]);
    if pixels > MAX_ANIMATION_PIXELS {
        let message =
            format!("the animation has {pixels} pixels, above the limit of {MAX_ANIMATION_PIXELS}");
        let help = "lower `--size`, or write the frames to a folder";
        return Err(Diagnostic::new(message).with_help(help).into());
    }
    Ok(frames)
}

fn check_length(frames: &Range<u32>, fps: f64) -> Result<()> {
    let (count, end) = (frames.len(), f64::from(frames.end - 1) / fps);
    let message = if count > MAX_FRAMES {
        format!("{count} frames are above the limit of {MAX_FRAMES} in one run")
    } else if end > MAX_TIME {
        format!("the last frame is at {end:.0} s, above the limit of {MAX_TIME} s")
    } else {
        return Ok(());
    };
    Err(Error::invalid(message))
}
