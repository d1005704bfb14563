//! Options that several commands share.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use pyrelight::{Draw, Headless, Result, Scene, Source, export::Alpha};

use super::{flows, terminal};

pub const DEFAULT_SIZE: &str = "1280x720";

#[derive(Args)]
pub struct SceneOptions {
    /// A scene, map, model or emitter file, or a built-in scene (see `pyrelight list`)
    pub scene: Option<PathBuf>,
    /// Replace the scene's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Set a dotted scene key to a TOML value, as in post.bloom=0.2; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl SceneOptions {
    pub fn source(&self) -> Result<Source> {
        self.scene.as_ref().map_or_else(|| Source::builtin(Scene::DEFAULT), Source::open)
    }

    pub fn overrides(&self) -> Vec<String> {
        self.set.iter().cloned().chain(self.seed.map(|seed| format!("seed={seed}"))).collect()
    }

    pub fn load(&self) -> Result<Scene> {
        load(&self.source()?, &self.overrides())
    }
}

/// Reads a scene, and shows its warnings.
pub fn load(source: &Source, overrides: &[String]) -> Result<Scene> {
    let scene = Scene::parse_with(source, overrides, flows::solve)?;
    scene.warnings().iter().for_each(terminal::warn);
    Ok(scene)
}

#[derive(Args)]
pub struct GpuOptions {
    /// How particles are drawn
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub draw: DrawChoice,
    /// Use the adapter whose name contains this (see `pyrelight adapters`)
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Take WGSL files from this folder in place of the built-in ones; they suit one version only
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
}

impl GpuOptions {
    pub fn open(&self) -> Result<Headless> {
        let mut headless = Headless::new(self.adapter.as_deref())?;
        headless.renderer().set_draw(self.draw.into());
        if let Some(folder) = &self.shaders {
            headless.renderer().load_shaders(Some(folder))?;
        }
        Ok(headless)
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum DrawChoice {
    /// The better of the two for each layer
    #[default]
    Auto,
    /// In compute shaders
    Splat,
    /// With the rasteriser
    Quads,
}

impl From<DrawChoice> for Draw {
    fn from(choice: DrawChoice) -> Self {
        match choice {
            DrawChoice::Auto => Self::Auto,
            DrawChoice::Splat => Self::Splat,
            DrawChoice::Quads => Self::Quads,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum AlphaChoice {
    /// For ordinary alpha blending
    Straight,
    /// For the blend (one, one minus source alpha), which keeps a glow exact
    Premultiplied,
}

impl From<AlphaChoice> for Alpha {
    fn from(choice: AlphaChoice) -> Self {
        match choice {
            AlphaChoice::Straight => Self::Straight,
            AlphaChoice::Premultiplied => Self::Premultiplied,
        }
    }
}
