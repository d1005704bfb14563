//! `pyrelight check`.

use std::path::{Path, PathBuf};

use pyrelight::{Diagnostic, Error, Result, Source, World};

use super::{
    options::{self, DEFAULT_SIZE},
    output::extension,
    scenario::ScenarioFile,
    status::Status,
    terminal, values,
};

#[derive(clap::Args)]
pub struct Args {
    /// Scenes, maps, models, .scen files and Particle Designer emitters
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Set a dotted key in each scene first; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut worst = Status::Done;
    for file in &args.files {
        let checked = check(file, &args.set).and_then(|()| {
            terminal::print(format_args!("{}: ok", Diagnostic::escape(file.display())))
        });
        worst = worst.max(checked.map_or_else(|error| Status::report(&error), |()| Status::Done));
    }
    Ok(worst)
}

fn check(file: &Path, overrides: &[String]) -> Result<()> {
    if extension(file) == "scen" {
        return ScenarioFile::read(file).map(drop);
    }
    let scene = options::load(&Source::open(file)?, overrides)?;
    // Placing the actors finds a start in a wall, or a squad with no room.
    let mut world = World::new(&scene)?;
    terminal::seek(&mut world, scene.time())?;
    let size = values::size(DEFAULT_SIZE).map_err(Error::invalid)?;
    let _spinner = terminal::spinner("checking the frame");
    world.check_frame(size).map_err(|error| match error {
        Error::Input(diagnostic) => diagnostic.in_file(file).into(),
        other => other,
    })
}
