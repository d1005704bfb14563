//! `pyrelight view`, and `pyrelight` alone.

use pyrelight::Result;

use super::{
    options::{GpuOptions, SceneOptions},
    values,
};

#[derive(clap::Args)]
#[group(id = "view")]
pub struct Args {
    #[command(flatten)]
    pub scene: SceneOptions,
    /// The window's size
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<[u32; 2]>,
    /// Thin the fire as far as it takes to hold this frame rate
    #[arg(long, value_name = "N", value_parser = values::fps)]
    target_fps: Option<f64>,
    #[command(flatten)]
    gpu: GpuOptions,
}

#[cfg(feature = "viewer")]
pub fn run(args: Args) -> Result<()> {
    crate::viewer::run(crate::viewer::Options {
        source: args.scene.source()?,
        overrides: args.scene.overrides(),
        size: args.size,
        draw: args.gpu.draw.into(),
        adapter: args.gpu.adapter,
        shaders: args.gpu.shaders,
        target_fps: args.target_fps.map(|fps| fps as f32),
    })
}

#[cfg(not(feature = "viewer"))]
pub fn run(args: Args) -> Result<()> {
    args.scene.load()?;
    let message = "this build has no viewer; `pyrelight render` writes a picture without one";
    Err(pyrelight::Error::no_adapter(message))
}
