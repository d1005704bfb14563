//! `pyrelight import`.

use std::path::{Path, PathBuf};

use pyrelight::{Result, export, import};

use super::{
    output::{Outputs, require_extension},
    terminal,
};

#[derive(clap::Args)]
pub struct Args {
    /// A .plist, .pex or .json emitter
    file: PathBuf,
    /// The scene; its texture goes beside it [default: FILE's name, ending in .toml]
    #[arg(short, long, value_name = "F.toml")]
    output: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    /// Take y as up, if the file does not say
    #[arg(long, conflicts_with = "y_down")]
    y_up: bool,
    /// Take y as down, if the file does not say
    #[arg(long)]
    y_down: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let here = || Path::new(args.file.file_name().unwrap_or_default()).with_extension("toml");
    let path = args.output.clone().unwrap_or_else(here);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut options = import::Options::default();
    options.y_down = (args.y_up || args.y_down).then_some(args.y_down);
    options.texture_name = Some(format!("{stem}-texture.png"));
    let imported = import::emitter_with(&args.file, &options)?;

    let mut outputs = Outputs::sparing([&args.file]);
    require_extension(&path, &["toml"])?;
    let scene_file = outputs.claim_new(&path, args.force)?;
    // The texture goes first, so that no scene is ever without it.
    if let Some((name, image)) = &imported.texture {
        let texture_file = outputs.claim_new(&path.with_file_name(name), args.force)?;
        texture_file.write(export::encode_png(image)?)?;
        terminal::note(format_args!("wrote {}", texture_file.path().display()));
    }
    scene_file.write(&imported.toml)?;
    terminal::note(format_args!("wrote {}", path.display()));
    imported.warnings.iter().for_each(terminal::warn);
    Ok(())
}
