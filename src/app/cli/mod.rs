//! The command line: one module a command, on the library's public API.

mod bake;
mod bench;
mod catalog;
mod check;
mod compare;
pub mod flows;
mod import;
mod interrupt;
mod options;
mod output;
mod path;
mod render;
mod scenario;
mod simulate;
mod stats;
mod status;
mod terminal;
mod values;
mod view;

use std::{env, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};
use pyrelight::{Diagnostic, Result, Scene, Source};

use self::status::Status;

/// Real-time fire: view it, render it, bake it into flipbooks.
#[derive(Parser)]
#[command(name = "pyrelight", version, args_conflicts_with_subcommands = true, after_help = EXIT)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::Args,
}

const EXIT: &str = "Exit status: 0 done; 1 no path, or the images differ; 2 bad input or usage;\n\
                    3 no usable adapter or display, or an I/O failure.";

#[derive(Subcommand)]
enum Command {
    /// Open a scene in the viewer (the default)
    View(view::Args),
    /// Write a picture, a sequence of frames or an animation
    Render(render::Args),
    /// Dump particles or burnt cells as CSV, or actors as JSON lines
    Simulate(simulate::Args),
    /// Time steady frames, and each pass of them
    Bench(bench::Args),
    /// Bake a flipbook for another engine
    Bake(bake::Args),
    /// Find a path on a map
    Path(path::Args),
    /// Turn a Particle Designer file into a scene
    Import(import::Args),
    /// Measure how different two pictures look (FLIP)
    Compare(compare::Args),
    /// Validate scenes, maps, scenarios and emitters, without a GPU
    Check(check::Args),
    /// Name the built-in scenes
    List,
    /// Copy a built-in scene to a file, to edit
    New(catalog::NewArgs),
    /// Name the adapters that can run Pyrelight, best first
    Adapters,
    /// Print the JSON Schema of scene files
    Schema,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    let status = match Cli::try_parse() {
        Ok(Cli { command: Some(command), .. }) => run(command),
        Ok(Cli { view, .. }) => refuse_stray_command(true).and_then(|()| run(Command::View(view))),
        Err(error) if error.use_stderr() => refuse_stray_command(false).map(|()| error.exit()),
        Err(help) => help.exit(),
    };
    ExitCode::from(status.unwrap_or_else(|error| Status::report(&error)) as u8)
}

/// Fails if a command is misspelt or comes after a flag. clap cannot tell, because it takes any
/// other first word for the start of the viewer's arguments.
fn refuse_stray_command(is_parsed: bool) -> Result<()> {
    let words: Vec<_> =
        env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned()).collect();
    let cli = Cli::command();
    let mut names = cli.get_subcommands().map(clap::Command::get_name);
    let Some(first) = words.first().filter(|word| cli.find_subcommand(word).is_none()) else {
        return Ok(());
    };
    let (message, help) = if first.starts_with('-') {
        let is_given = |name: &&str| words.iter().any(|word| word == name);
        let Some(name) = names.find(is_given).filter(|_| !is_parsed) else {
            return Ok(());
        };
        (format!("`{first}` comes before the command"), format!("write `{name}` first"))
    } else {
        let word = first.to_lowercase();
        let is_near = |name: &&str| strsim::osa_distance(name, &word) <= name.len() / 3;
        let Some(name) = names.find(is_near).filter(|_| Source::open(first).is_err()) else {
            return Ok(());
        };
        (
            format!("there is no command or scene called `{first}`"),
            format!("did you mean `{name}`?"),
        )
    };
    Err(Diagnostic::new(message).with_help(help).into())
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Compare(args) => return compare::run(&args),
        Command::Check(args) => return check::run(&args),
        Command::Path(args) => return path::run(&args),
        Command::View(args) => view::run(args),
        Command::Render(args) => render::run(&args),
        Command::Simulate(args) => simulate::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Bake(args) => bake::run(&args),
        Command::Import(args) => return import::run(&args),
        Command::List => catalog::list(),
        Command::New(args) => catalog::new(&args),
        Command::Adapters => catalog::adapters(),
        Command::Schema => terminal::print(Scene::schema()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "pyrelight", &mut script);
            terminal::print(String::from_utf8_lossy(&script).trim_end())
        }
    }?;
    Ok(Status::Done)
}
