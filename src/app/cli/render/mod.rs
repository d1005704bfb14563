//! `pyrelight render`.

mod frames;
mod plan;

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use clap::ValueEnum;
use pyrelight::{
    Diagnostic, Error, Headless, Image, Result, Scene, Show, World,
    export::{self, Picture},
};

use self::{
    frames::Shot,
    plan::{Format, Plan},
};
use super::{
    options::{AlphaChoice, DEFAULT_SIZE, GpuOptions, SceneOptions},
    output::{Output, Outputs},
    stats, terminal, values,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneOptions,
    /// A .png, .exr, .gif or .apng file, or a folder for --frames [default: pyrelight.png]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = DEFAULT_SIZE, value_parser = values::size)]
    size: [u32; 2],
    /// The moment to show, in seconds [default: the scene's own]
    #[arg(long, value_name = "S", value_parser = values::seconds, allow_negative_numbers = true)]
    time: Option<f64>,
    /// Frames A up to but not including B; frame k is at k / fps seconds
    #[arg(long, value_name = "A..B", value_parser = values::frames, conflicts_with = "time")]
    frames: Option<Range<u32>>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = 30.0, value_parser = values::fps)]
    fps: f64,
    /// Make the fire repeat exactly after this many seconds
    #[arg(long = "loop", value_name = "S", value_parser = values::seconds)]
    period: Option<f64>,
    /// Skip the frames that are already in the folder
    #[arg(long, requires = "frames")]
    resume: bool,
    /// Write the frames in the folder as linear EXR, not PNG
    #[arg(long, requires = "frames")]
    exr: bool,
    /// Leave the background of a PNG transparent
    #[arg(long, value_enum, ignore_case = true)]
    alpha: Option<AlphaChoice>,
    /// What to draw
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    show: ShowChoice,
    /// Draw the actors' paths and slots
    #[arg(long)]
    overlays: bool,
    /// Write the last frame's counts as JSON
    #[arg(long, value_name = "F.json")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    gpu: GpuOptions,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum ShowChoice {
    #[default]
    Fire,
    Importance,
    Curvature,
    Lod,
    Overdraw,
}

pub fn run(args: &Args) -> Result<()> {
    let plan = Plan::of(args)?;
    let mut scene = args.scene.load()?;
    if let Some(seconds) = args.period {
        export::make_periodic(scene.settings_mut(), seconds, 1)?;
    }
    if plan.format == Format::Gif {
        scene.post_mut().dither = false;
    }
    let mut outputs = Outputs::sparing(scene.files());
    let stats = outputs.claim_data_if(args.stats.as_ref())?;
    let shot = Shot {
        size: args.size,
        is_linear: plan.format == Format::Exr,
        alpha: args.alpha.map(Into::into),
    };
    let job = Job { args, scene, shot, stats };
    match (plan.frames, plan.format) {
        (None, _) => job.still(&outputs.claim(&plan.path)?),
        (Some(frames), Format::Png | Format::Exr) => job.sequence(frames, &plan.path, outputs),
        (Some(frames), format) => job.animation(frames, format, &outputs.claim(&plan.path)?),
    }
}

struct Job<'a> {
    args: &'a Args,
    scene: Scene,
    shot: Shot,
    stats: Option<Output>,
}

impl Job<'_> {
    fn still(&self, output: &Output) -> Result<()> {
        let (mut headless, mut world) = self.open()?;
        world.seek(self.args.time.unwrap_or(self.scene.time()))?;
        output.write(self.shot.take(&mut headless, &world)?.encode()?)?;
        terminal::note(format_args!("wrote {}", output.path().display()));
        stats::report(&mut headless, self.stats.as_ref())
    }

    fn sequence(&self, frames: Range<u32>, folder: &Path, mut outputs: Outputs) -> Result<()> {
        let extension = if self.shot.is_linear { "exr" } else { "png" };
        let path = |frame: u32| folder.join(format!("{frame:05}.{extension}"));
        // Frames are written atomically, so one that is there is whole.
        let is_wanted = |&frame: &u32| !(self.args.resume && path(frame).is_file());
        let (missing, present): (Vec<_>, Vec<_>) = frames.clone().partition(is_wanted);
        if let Some(&frame) = present.first() {
            self.check_resumed(&path(frame))?;
        }
        let Some(&first) = missing.first() else {
            terminal::note(format_args!("every frame is already in {}", folder.display()));
            return self.report_on(frames.end - 1);
        };
        let (mut headless, mut world) = self.open()?;
        fs::create_dir_all(folder).map_err(|error| Error::io(folder, error))?;
        missing.iter().try_for_each(|&frame| outputs.unprobed(&path(frame)).map(drop))?;
        let first_output = outputs.claim(&path(first))?;
        let save = |frame: u32, picture: Picture| {
            let bytes = picture.encode()?;
            if frame == first {
                first_output.write(bytes)
            } else {
                outputs.unprobed(&path(frame))?.write(bytes)
            }
        };
        frames::with_workers(save, |sink| {
            self.shot.take_all(&mut headless, &mut world, &missing, self.args.fps, sink)
        })?;
        let (written, all) = (missing.len(), frames.len());
        terminal::note(format_args!("wrote {written} of {all} frames to {}", folder.display()));
        stats::report(&mut headless, self.stats.as_ref())
    }

    fn check_resumed(&self, frame: &Path) -> Result<()> {
        let Ok(image) = Image::open(frame) else { return Ok(()) };
        let (width, height) = (image.width(), image.height());
        if [width, height] == self.shot.size {
            return Ok(());
        }
        let message = format!("the frames that are there are {width}x{height}");
        let help = "give that `--size`, or leave out `--resume`";
        Err(Diagnostic::new(message).in_file(frame).with_help(help).into())
    }

    /// Writes the counts of a frame that is not to be saved, if they were asked for.
    fn report_on(&self, frame: u32) -> Result<()> {
        let Some(stats) = &self.stats else { return Ok(()) };
        let (mut headless, mut world) = self.open()?;
        world.seek(f64::from(frame) / self.args.fps)?;
        headless.draw(&world, self.shot.size)?;
        stats::report(&mut headless, Some(stats))
    }

    fn animation(&self, frames: Range<u32>, format: Format, output: &Output) -> Result<()> {
        let (mut headless, mut world) = self.open()?;
        let (frames, fps): (Vec<_>, _) = (frames.collect(), self.args.fps);
        let mut images = Vec::new();
        self.shot.take_all(&mut headless, &mut world, &frames, fps, &mut |_, picture| {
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
        world.seek(f64::from(frames[0]) / fps + period)?;
        if let Picture::Display(again) = self.shot.take(&mut headless, &world)?
            && differ(&images[0], &again)
        {
            let help = "actors, cameras and moving emitters do not follow the loop";
            terminal::warn(&Diagnostic::new("the loop does not close").with_help(help));
        }
        Ok(())
    }

    fn open(&self) -> Result<(Headless, World)> {
        let mut world = World::new(&self.scene)?;
        if self.args.overlays {
            world.set_overlays(true);
        }
        let mut headless = self.args.gpu.open()?;
        headless.renderer().set_show(match self.args.show {
            ShowChoice::Fire => Show::Fire,
            ShowChoice::Importance => Show::Importance,
            ShowChoice::Curvature => Show::Curvature,
            ShowChoice::Lod => Show::Lod,
            ShowChoice::Overdraw => Show::Overdraw,
        });
        Ok((headless, world))
    }
}

/// By more than rounding would explain.
fn differ(a: &Image, b: &Image) -> bool {
    a.pixels()
        .as_flattened()
        .iter()
        .zip(b.pixels().as_flattened())
        .any(|(a, &b)| a.abs_diff(b) > 16)
}
