//! `pyrelight simulate`.

use std::{
    borrow::Cow,
    io::{self, Write},
    path::PathBuf,
};

use clap::ArgGroup;
use pyrelight::{
    Diagnostic, Particle, Result, Scene, World,
    spread::{Burn, Wildfire},
    squad::Actor,
};

use super::{
    interrupt,
    options::{self, DEFAULT_SIZE, GpuOptions, SceneOptions},
    output::{Output, Outputs},
    stats, terminal, values,
};

const HEADER: &str = "id,emitter,layer,age,life,x,y,z,vx,vy,vz,size,r,g,b,alpha,weight";

#[derive(clap::Args)]
#[command(group(ArgGroup::new("dump").required(true).multiple(true)))]
pub struct Args {
    #[command(flatten)]
    scene: SceneOptions,
    /// The moment to run to, in seconds [default: the scene's own]
    #[arg(long, value_name = "S", value_parser = values::seconds, allow_negative_numbers = true)]
    time: Option<f64>,
    /// Write a row for each particle that is alive then; - is standard output
    #[arg(long, value_name = "F.csv", group = "dump")]
    particles: Option<PathBuf>,
    /// Write a line of actors for each tick until then; this alone needs no GPU
    #[arg(long, value_name = "F.jsonl", group = "dump")]
    actors: Option<PathBuf>,
    /// Write a row for each cell that has caught fire by then; this alone needs no GPU
    #[arg(long, value_name = "F.csv", group = "dump")]
    burn: Option<PathBuf>,
    /// Write the particle counts as JSON
    #[arg(long, value_name = "F.json", group = "dump")]
    stats: Option<PathBuf>,
    /// The size of the picture that the level of detail is chosen for
    #[arg(long, value_name = "WxH", default_value = DEFAULT_SIZE, value_parser = values::size)]
    size: [u32; 2],
    #[command(flatten)]
    gpu: GpuOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let scene = options::load(&args.scene.source()?.without_tiles(), &args.scene.overrides())?;
    let time = args.time.unwrap_or(scene.time());
    let mut outputs = Outputs::sparing(scene.files());
    let particles_file = outputs.claim_data_if(args.particles.as_ref())?;
    let actors_file = outputs.claim_data_if(args.actors.as_ref())?;
    let burn_file = outputs.claim_data_if(args.burn.as_ref())?;
    let stats_file = outputs.claim_data_if(args.stats.as_ref())?;

    let mut world = World::new(&scene)?;
    let needs_gpu = particles_file.is_some() || stats_file.is_some();
    let headless = needs_gpu.then(|| args.gpu.open()).transpose()?;
    if let Some(output) = &actors_file {
        dump_actors(&scene, &mut world, time, output)?;
    }
    if let Some(output) = &burn_file {
        dump_burns(&scene, time, output)?;
    }
    let Some(mut headless) = headless else { return Ok(()) };
    terminal::seek(&mut world, time)?;
    let spinner = terminal::spinner("moving the particles");
    let particles = headless.particles(&world, args.size)?;
    drop(spinner);
    if let Some(output) = &particles_file {
        output.stream(|file| {
            writeln!(file, "{HEADER}").map_err(|error| output.failed(error))?;
            particles.iter().try_for_each(|particle| {
                interrupt::check()?;
                write_particle(file, particle).map_err(|error| output.failed(error))
            })
        })?;
    }
    stats::report(&mut headless, stats_file.as_ref())
}

fn dump_actors(scene: &Scene, world: &mut World, time: f64, output: &Output) -> Result<()> {
    if world.crowd().is_none_or(|crowd| crowd.actors().is_empty()) {
        let diagnostic = Diagnostic::new("the scene has no actors");
        terminal::warn(&diagnostic.with_help("add a [[squad]] or a [[monster]]"));
    }
    let rate = scene.settings().tick_rate;
    // 0.29 × 100 is a little under 29 in floating point.
    let last = (time * rate + 1e-6).floor() as u64;
    output.stream(|file| {
        let progress = terminal::percent("walking the actors");
        (0..=last).try_for_each(|tick| {
            interrupt::check()?;
            progress.set_position(100 * tick / last.max(1));
            // The crowd is at the tick that ends the moment sought.
            world.seek((tick as f64 - 0.5).max(0.0) / rate)?;
            let actors = world.crowd().map_or(&[][..], |crowd| crowd.actors());
            write_tick(file, tick, actors).map_err(|error| output.failed(error))
        })
    })
}

fn dump_burns(scene: &Scene, time: f64, output: &Output) -> Result<()> {
    // Taken from the world at its start, so that no actor has to walk.
    let mut wildfire = World::new(scene)?.wildfire().cloned();
    match &mut wildfire {
        Some(wildfire) => {
            wildfire.set_time(time).map_err(|error| Diagnostic::new(error.to_string()))?
        }
        None => terminal::warn(
            &Diagnostic::new("the scene's map has no fuel")
                .with_help("give a letter of its legend `fuel`"),
        ),
    }
    output.stream(|file| {
        writeln!(file, "x,y,lit,out").map_err(|error| output.failed(error))?;
        wildfire.iter().flat_map(Wildfire::burns).try_for_each(|Burn { cell, lit, out, .. }| {
            interrupt::check()?;
            writeln!(file, "{},{},{lit},{out}", cell.x, cell.y)
                .map_err(|error| output.failed(error))
        })
    })
}

fn write_tick(file: &mut dyn Write, tick: u64, actors: &[Actor]) -> io::Result<()> {
    write!(file, r#"{{"tick": {tick}, "actors": ["#)?;
    for (index, &Actor { id, role, cell, position_f64: [x, y], .. }) in actors.iter().enumerate() {
        let (comma, role) = (if index == 0 { "" } else { ", " }, role.name());
        write!(file, r#"{comma}{{"id": {id}, "role": "{role}", "#)?;
        write!(file, r#""cell": [{}, {}], "x": {x:?}, "y": {y:?}}}"#, cell.x, cell.y)?;
    }
    writeln!(file, "]}}")
}

fn write_particle(file: &mut dyn Write, particle: &Particle) -> io::Result<()> {
    let Particle { id, emitter, age, life, size, alpha, weight, .. } = particle;
    let ([x, y, z], [vx, vy, vz], [r, g, b]) =
        (particle.position, particle.velocity, particle.color);
    write!(file, "{id},{emitter},{},{age},{life},", csv_text(&particle.layer))?;
    writeln!(file, "{x},{y},{z},{vx},{vy},{vz},{size},{r},{g},{b},{alpha},{weight}")
}

/// A field that a spreadsheet shows as text, and that does nothing to a terminal.
fn csv_text(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return text.into();
    }
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with('\t');
    let mark = if is_formula { "'" } else { "" };
    format!("\"{mark}{}\"", Diagnostic::escape(text).replace('"', "\"\"")).into()
}
