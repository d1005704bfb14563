//! `pyrelight import`.

use std::path::{Path, PathBuf};

use pyrelight::{Diagnostic, Result, export, import};

use super::{
    interrupt,
    output::{Outputs, require_extension, write_together},
    status::Status,
    terminal,
};

#[derive(clap::Args)]
pub struct Args {
    /// Emitters, as .plist, .pex or .json
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The scene, or a folder for scenes; a texture goes beside each [default: FILE's name, ending in .toml]
    #[arg(short, long, value_name = "PATH")]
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

pub fn run(args: &Args) -> Result<Status> {
    let output = args.output.as_deref().unwrap_or(Path::new(""));
    let is_folder = args.output.is_none() || output.is_dir();
    if args.files.len() > 1 && !is_folder {
        let message = "several emitters need a folder to go into, and there is no such folder";
        return Err(Diagnostic::new(message).in_file(output).into());
    }
    let (mut outputs, mut worst) = (Outputs::sparing(&args.files), Status::Done);
    for file in &args.files {
        let name = Path::new(file.file_name().unwrap_or_default()).with_extension("toml");
        let path = if is_folder { output.join(name) } else { output.into() };
        if let Err(error) = convert(file, &path, args, &mut outputs) {
            worst = worst.max(Status::report(&error));
        }
        interrupt::check()?;
    }
    Ok(worst)
}

fn convert(file: &Path, path: &Path, args: &Args, outputs: &mut Outputs) -> Result<()> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut options = import::Options::default();
    options.y_down = (args.y_up || args.y_down).then_some(args.y_down);
    options.texture_name = Some(format!("{stem}-texture.png"));
    let imported = import::emitter_with(file, &options)?;

    require_extension(path, &["toml"])?;
    let scene_file = outputs.claim_new(path, args.force)?;
    let mut texture = None;
    if let Some((name, image)) = &imported.texture {
        let file = outputs.claim_new(&path.with_file_name(name), args.force)?;
        texture = Some((file, export::encode_png(image)?));
    }
    let mut files: Vec<_> = texture.iter().map(|(file, png)| (file, png.as_slice())).collect();
    files.push((&scene_file, imported.toml.as_bytes()));
    write_together(&files)?;
    for (file, _) in files {
        terminal::note(format_args!("wrote {}", file.path().display()));
    }
    imported.warnings.iter().for_each(terminal::warn);
    Ok(())
}
