//! `pyrelight render`.

mod args;
mod frames;
mod plan;
mod resume;

use std::{fs, ops::Range, path::Path};

use pyrelight::{
    Diagnostic, Error, Headless, Palette, Result, Scene, World,
    export::{self, Picture},
};

pub use self::args::Args;
use self::{
    frames::PictureSpec,
    plan::{Format, Plan},
};
use super::{
    output::{Output, Outputs},
    stats, terminal,
};

pub fn run(args: &Args) -> Result<()> {
    let plan = Plan::of(args)?;
    let mut scene = args.scene.load()?;
    if let Some(seconds) = args.period {
        export::make_periodic(scene.settings_mut(), seconds, 1)?;
    }
    if plan.format == Format::Gif {
        scene.post_mut().dither = false;
    }
    if let Some(path) = &args.palette {
        scene.set_palette(Palette::open(path)?);
    }
    let mut outputs = Outputs::sparing(scene.files().iter().chain(&args.palette));
    let stats = outputs.claim_data_if(args.stats.as_ref())?;
    let spec = PictureSpec {
        size: args.size,
        is_linear: plan.format == Format::Exr,
        alpha: args.alpha.map(Into::into),
    };
    let job = Job { args, scene, spec, stats };
    match (plan.frames, plan.format) {
        (None, _) => job.still(&outputs.claim(&plan.path)?),
        (Some(frames), Format::Png | Format::Exr) => job.sequence(frames, &plan.path, outputs),
        (Some(frames), format) => job.animation(frames, format, &outputs.claim(&plan.path)?),
    }
}

/// A scene that is ready to render, whose outputs have been checked.
struct Job<'a> {
    args: &'a Args,
    scene: Scene,
    spec: PictureSpec,
    stats: Option<Output>,
}

impl Job<'_> {
    fn still(&self, output: &Output) -> Result<()> {
        let (mut headless, mut world) = self.open()?;
        terminal::seek(&mut world, self.args.time.unwrap_or(self.scene.time()))?;
        let spinner = terminal::spinner("drawing");
        let picture = self.spec.draw(&mut headless, &world)?;
        drop(spinner);
        output.write(picture.encode()?)?;
        terminal::note(format_args!("wrote {}", output.path().display()));
        stats::report(&mut headless, self.stats.as_ref())
    }

    fn sequence(&self, frames: Range<u32>, folder: &Path, mut outputs: Outputs) -> Result<()> {
        let extension = if self.spec.is_linear { "exr" } else { "png" };
        let path = |frame: u32| folder.join(format!("{frame:05}.{extension}"));
        let (kept, missing) = match self.args.resume {
            true => resume::partition(frames.clone(), path, &self.spec)?,
            false => (Vec::new(), frames.clone().collect()),
        };
        let opened = self.open();
        if let Err(Error::NoAdapter { .. }) = opened
            && missing.is_empty()
            && self.stats.is_none()
        {
            let message = "every frame is there, but there is no adapter to check whose they are";
            terminal::warn(&Diagnostic::new(message).in_file(folder));
            return Ok(());
        }
        let (mut headless, mut world) = opened?;
        resume::check_scene(&kept, path, |frame| {
            world.seek(f64::from(frame) / self.args.fps)?;
            self.spec.draw(&mut headless, &world)
        })?;
        let Some(&first) = missing.first() else {
            terminal::note(format_args!("every frame is already in {}", folder.display()));
            // The check has just drawn the last frame.
            return stats::report(&mut headless, self.stats.as_ref());
        };
        fs::create_dir_all(folder).map_err(|error| Error::io(folder, error))?;
        missing.iter().try_for_each(|&frame| outputs.check_distinct(&path(frame)).map(drop))?;
        let first_output = outputs.claim(&path(first))?;
        let save = |frame: u32, picture: Picture| {
            let bytes = picture.encode()?;
            if frame == first {
                first_output.write(bytes)
            } else {
                outputs.check_distinct(&path(frame))?.write(bytes)
            }
        };
        frames::with_workers(save, |sink| {
            self.spec.draw_all(&mut headless, &mut world, &missing, self.args.fps, sink)
        })?;
        let (written, all) = (missing.len(), frames.len());
        terminal::note(format_args!("wrote {written} of {all} frames to {}", folder.display()));
        stats::report(&mut headless, self.stats.as_ref())
    }

    fn animation(&self, frames: Range<u32>, format: Format, output: &Output) -> Result<()> {
        let (mut headless, mut world) = self.open()?;
        let (frames, fps): (Vec<_>, _) = (frames.collect(), self.args.fps);
        let mut images = Vec::new();
        self.spec.draw_all(&mut headless, &mut world, &frames, fps, &mut |_, picture| {
            if let Picture::Display(image) = picture {
                images.push(image);
            }
            Ok(())
        })?;
        let encode = if format == Format::Gif { export::encode_gif } else { export::encode_apng };
        let bytes = encode(&images, fps)?;
        output.write(&bytes)?;
        let (path, megabytes) = (output.path().display(), bytes.len() as f64 / 1e6);
        terminal::note(format_args!("wrote {path}: {} frames, {megabytes:.2} MB", frames.len()));
        stats::report(&mut headless, self.stats.as_ref())?;
        let Some(period) = self.args.period else { return Ok(()) };
        let start = f64::from(frames[0]) / fps;
        let warning = export::check_loop(&mut headless, &mut world, start, period, self.spec.size)?;
        warning.iter().for_each(terminal::warn);
        Ok(())
    }

    fn open(&self) -> Result<(Headless, World)> {
        let mut world = World::new(&self.scene)?;
        if self.args.overlays {
            world.set_overlays(true);
        }
        let mut headless = self.args.gpu.open()?;
        headless.renderer().set_show(self.args.show.into());
        Ok((headless, world))
    }
}
