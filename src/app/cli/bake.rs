//! `pyrelight bake`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pyrelight::{
    Palette, Result,
    export::{Alpha, Engine, Flipbook, Map, Sheet, SheetPaths},
};

use super::{
    interrupt,
    options::{AlphaChoice, GpuOptions, SceneOptions},
    output::{Outputs, extension, require_extension, write_together},
    stats, terminal, values,
};

/// `--maps` takes this beside the names of the maps.
const MOTION: &str = "motion";

/// `None` stands for the motion vectors.
type MapOrMotion = Option<Map>;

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
    /// The scene's time at the first cell, in seconds
    #[arg(long, value_name = "S", value_parser = values::seconds, allow_negative_numbers = true)]
    from: Option<f64>,
    /// The scene's time at which the sheet ends; it then plays once
    #[arg(long, value_name = "S", value_parser = values::seconds, allow_negative_numbers = true)]
    to: Option<f64>,
    /// Spend more cells where the picture changes more
    #[arg(long)]
    retime: bool,
    /// Also write these sheets, as F-NAME.png; part the names with commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = map_parser(), ignore_case = true)]
    maps: Vec<MapOrMotion>,
    /// Follow this engine's conventions, and write the files that it needs
    #[arg(long = "for", value_name = "ENGINE", value_parser = engine_parser(), ignore_case = true)]
    engine: Option<Engine>,
    /// Use only this picture's colours, and an alpha of 0 or 255
    #[arg(long, value_name = "F.png")]
    palette: Option<PathBuf>,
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
    let flipbook = flipbook(args)?;
    flipbook.check()?;
    let scene = args.scene.load()?;
    flipbook.check_scene(&scene)?;
    let mut paths = SheetPaths::new(&args.output);
    (paths.motion, paths.sidecar) = (args.motion.clone(), args.sidecar.clone());
    let mut outputs = Outputs::sparing(scene.files().iter().chain(&args.palette));
    let stats_file = outputs.claim_data_if(args.stats.as_ref())?;
    let mut names = flipbook.files(&paths)?;
    let sidecar = names.pop();
    let mut files = names.iter().map(|path| outputs.claim(path)).collect::<Result<Vec<_>>>()?;
    files.extend(outputs.claim_data_if(sidecar.as_ref())?);

    let mut headless = args.gpu.open()?;
    let progress = terminal::progress(flipbook.cells().into());
    let sheet = flipbook.bake(&mut headless, &scene, |done| {
        progress.set_position(done.into());
        interrupt::check()
    })?;
    drop(progress);
    sheet.warnings.iter().for_each(terminal::warn);

    let encoded = sheet.encode(&paths)?;
    let contents = encoded.iter().map(|(_, bytes)| bytes.as_slice());
    write_together(&files.iter().zip(contents).collect::<Vec<_>>())?;
    report(&sheet, &names, &sidecar.unwrap_or_default());
    stats::report(&mut headless, stats_file.as_ref())
}

fn flipbook(args: &Args) -> Result<Flipbook> {
    let mut flipbook = Flipbook::default();
    flipbook.grid = args.grid;
    flipbook.cell = args.size;
    flipbook.padding = args.padding;
    flipbook.supersample = args.supersample;
    flipbook.period = args.period;
    (flipbook.from, flipbook.to, flipbook.retime) = (args.from, args.to, args.retime);
    flipbook.linear = extension(&args.output) == "exr";
    let usual = if flipbook.linear { Alpha::Premultiplied } else { Alpha::Straight };
    flipbook.alpha = args.alpha.map_or(usual, Into::into);
    flipbook.keep_camera = args.keep_camera;
    flipbook.motion = args.motion.is_some() || args.maps.contains(&None);
    flipbook.maps = args.maps.iter().copied().flatten().collect();
    flipbook.engine = args.engine;
    flipbook.palette = args.palette.as_ref().map(Palette::open).transpose()?;
    Ok(flipbook)
}

fn report(sheet: &Sheet, names: &[PathBuf], sidecar: &Path) {
    let (flipbook, cells) = (sheet.flipbook(), sheet.flipbook().cells());
    let names: Vec<_> = names.iter().map(|path| path.display().to_string()).collect();
    let pace = match flipbook.retime {
        true => format!("over {:.2} s, each for its own duration", sheet.seconds),
        false => format!("at {:.2} a second", f64::from(cells) / sheet.seconds),
    };
    terminal::note(format_args!(
        "wrote {} and {}: {cells} cells, to play {} {pace}",
        names.join(", "),
        sidecar.display(),
        if sheet.looped { "in a loop" } else { "once" },
    ));
    if sheet.fitting_cell != flipbook.cell {
        let [width, height] = sheet.fitting_cell;
        terminal::note(format_args!(
            "`--size {width}x{height}` would hold the fire nearly as large"
        ));
    }
}

fn map_parser() -> impl TypedValueParser<Value = MapOrMotion> {
    PossibleValuesParser::new(Map::ALL.iter().map(|map| map.name()).chain([MOTION]))
        .map(|name| Map::ALL.iter().copied().find(|map| name.eq_ignore_ascii_case(map.name())))
}

fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::ALL.iter().map(|engine| engine.name())).try_map(|name| {
        let mut engines = Engine::ALL.iter().copied();
        engines.find(|engine| name.eq_ignore_ascii_case(engine.name())).ok_or("no such engine")
    })
}
