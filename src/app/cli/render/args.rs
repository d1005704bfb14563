//! The options of `pyrelight render`.

use std::{ops::Range, path::PathBuf};

use clap::ValueEnum;
use pyrelight::Show;

use crate::cli::{
    options::{AlphaChoice, DEFAULT_SIZE, GpuOptions, SceneOptions},
    values,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub scene: SceneOptions,
    /// A .png, .exr, .gif or .apng file, or a folder for --frames [default: pyrelight.png]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = DEFAULT_SIZE, value_parser = values::size)]
    pub size: [u32; 2],
    /// The moment to show, in seconds [default: the scene's own]
    #[arg(long, value_name = "S", value_parser = values::seconds, allow_negative_numbers = true)]
    pub time: Option<f64>,
    /// Frames A up to but not including B; frame k is at k / fps seconds
    #[arg(long, value_name = "A..B", value_parser = values::frames, conflicts_with = "time")]
    pub frames: Option<Range<u32>>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = 30.0, value_parser = values::fps)]
    pub fps: f64,
    /// Make the fire repeat exactly after this many seconds
    #[arg(long = "loop", value_name = "S", value_parser = values::seconds)]
    pub period: Option<f64>,
    /// Keep the whole frames that are already in the folder
    #[arg(long, requires = "frames")]
    pub resume: bool,
    /// Write the frames in the folder as linear EXR, not PNG
    #[arg(long, requires = "frames")]
    pub exr: bool,
    /// Leave the background of a PNG or APNG transparent
    #[arg(long, value_enum, ignore_case = true)]
    pub alpha: Option<AlphaChoice>,
    /// Use only this picture's colours, and an alpha of 0 or 255
    #[arg(long, value_name = "F.png")]
    pub palette: Option<PathBuf>,
    /// What to draw
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub show: ShowChoice,
    /// Draw the actors' paths and slots
    #[arg(long)]
    pub overlays: bool,
    /// Write the last frame's counts as JSON
    #[arg(long, value_name = "F.json")]
    pub stats: Option<PathBuf>,
    #[command(flatten)]
    pub gpu: GpuOptions,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ShowChoice {
    #[default]
    Fire,
    Importance,
    Curvature,
    Lod,
    Overdraw,
}

impl From<ShowChoice> for Show {
    fn from(choice: ShowChoice) -> Self {
        match choice {
            ShowChoice::Fire => Self::Fire,
            ShowChoice::Importance => Self::Importance,
            ShowChoice::Curvature => Self::Curvature,
            ShowChoice::Lod => Self::Lod,
            ShowChoice::Overdraw => Self::Overdraw,
        }
    }
}
