//! `pyrelight bake`.

use std::path::{self, Component, Path, PathBuf};

use pyrelight::{
    Diagnostic, Result,
    export::{self, Alpha, Flipbook},
    read_text,
};
use serde_json::Value;

use super::{
    interrupt,
    options::{AlphaChoice, GpuOptions, SceneOptions},
    output::{Outputs, extension, require_extension, write_together},
    stats, terminal, values,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneOptions,
    /// The sheet, as .png or linear .exr
    #[arg(short, long, value_name = "F.png")]
    output: PathBuf,
    /// Columns and rows, filled row by row
    #[arg(long, value_name = "CxR", default_value = "8x8", value_parser = values::grid)]
    grid: [u32; 2],
    /// One cell, padding included
    #[arg(long, value_name = "WxH", default_value = "256x256", value_parser = values::size)]
    size: [u32; 2],
    /// Seconds in the loop [default: 2, or start to end for an effect that ends]
    #[arg(long = "loop", value_name = "S", value_parser = values::seconds)]
    period: Option<f64>,
    /// Clear pixels along each edge of a cell
    #[arg(long, value_name = "N", default_value_t = Flipbook::default().padding)]
    padding: u32,
    /// Samples along each side of a pixel
    #[arg(long, value_name = "N", default_value_t = Flipbook::default().supersample)]
    supersample: u32,
    /// The kind of alpha [default: straight in a PNG, premultiplied in an EXR]
    #[arg(long, value_enum, ignore_case = true)]
    alpha: Option<AlphaChoice>,
    /// Use the scene's camera in place of framing the fire
    #[arg(long)]
    keep_camera: bool,
    /// Also write a sheet of motion vectors, for frame blending
    #[arg(long, value_name = "F.png")]
    motion: Option<PathBuf>,
    /// Where the TexturePacker JSON goes [default: the sheet's name, ending in .json]
    #[arg(long, value_name = "F.json")]
    sidecar: Option<PathBuf>,
    /// Write the last frame's counts as JSON
    #[arg(long, value_name = "F.json")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    gpu: GpuOptions,
}

pub fn run(args: &Args) -> Result<()> {
    require_extension(&args.output, &["png", "exr"])?;
    args.motion.iter().try_for_each(|path| require_extension(path, &["png"]))?;
    let flipbook = flipbook(args);
    flipbook.check()?;
    let scene = args.scene.load()?;
    let mut outputs = Outputs::sparing(scene.files());
    let sheet_file = outputs.claim(&args.output)?;
    let motion_file = outputs.claim_if(args.motion.as_ref())?;
    let stats_file = outputs.claim_data_if(args.stats.as_ref())?;
    let sidecar = args.sidecar.clone().map_or_else(|| sidecar_beside(&args.output), Ok)?;
    let sidecar_file = outputs.claim_data(&sidecar)?;

    let mut headless = args.gpu.open()?;
    let cells = args.grid[0] * args.grid[1];
    let progress = terminal::progress(cells.into());
    let sheet = flipbook.bake(&mut headless, &scene, |done| {
        progress.set_position(done.into());
        interrupt::check()
    })?;
    drop(progress);
    sheet.warnings.iter().for_each(terminal::warn);

    let motion_name = args.motion.as_ref().map(|path| relative_path(&sidecar, path));
    let json = sheet.sidecar(&relative_path(&sidecar, &args.output), motion_name.as_deref());
    let picture = sheet.picture.encode()?;
    let motion = sheet.motion.as_ref().map(export::encode_png).transpose()?;
    let mut files = vec![(&sheet_file, picture.as_slice())];
    files.extend(motion_file.as_ref().zip(motion.as_deref()));
    files.push((&sidecar_file, json.as_bytes()));
    write_together(&files)?;
    terminal::note(format_args!(
        "wrote {} and {}: {cells} cells, to play {} at {:.2} a second",
        args.output.display(),
        sidecar.display(),
        if sheet.looped { "in a loop" } else { "once" },
        f64::from(cells) / sheet.seconds,
    ));
    stats::report(&mut headless, stats_file.as_ref())
}

fn flipbook(args: &Args) -> Flipbook {
    let mut flipbook = Flipbook::default();
    flipbook.grid = args.grid;
    flipbook.cell = args.size;
    flipbook.padding = args.padding;
    flipbook.supersample = args.supersample;
    flipbook.period = args.period;
    flipbook.linear = extension(&args.output) == "exr";
    let usual = if flipbook.linear { Alpha::Premultiplied } else { Alpha::Straight };
    flipbook.alpha = args.alpha.map_or(usual, Into::into);
    flipbook.keep_camera = args.keep_camera;
    flipbook.motion = args.motion.is_some();
    flipbook
}

/// The default sidecar. The user did not name it, so it may replace only an earlier sidecar.
fn sidecar_beside(sheet: &Path) -> Result<PathBuf> {
    let path = sheet.with_extension("json");
    let json = read_text(&path).ok().and_then(|text| serde_json::from_str::<Value>(&text).ok());
    if !path.exists() || json.is_some_and(|json| json["meta"]["app"] == "pyrelight") {
        return Ok(path);
    }
    let diagnostic = Diagnostic::new("the sidecar would overwrite a file of another kind");
    Err(diagnostic.in_file(path).with_help("name another with `--sidecar`").into())
}

/// The relative path by which the file `from` names the file `to`.
fn relative_path(from: &Path, to: &Path) -> String {
    let [from, to] = [from, to].map(|it| path::absolute(it).unwrap_or_else(|_| it.into()));
    let folder = from.parent().unwrap_or(&from);
    let shared = folder.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(to.components().skip(shared));
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
