//! `bench --all`: a table to paste into a report.

use pyrelight::{Draw, Result, Scene, Source};

use super::measure::Workload;
use crate::cli::{options::GpuOptions, stats, terminal};

/// The benchmark workload: a label, births a second, and the size at birth in metres.
const PLUMES: [(&str, u32, f32); 3] =
    [("10k", 10_000, 0.2), ("100k", 100_000, 0.05), ("1M", 1_000_000, 0.01)];

pub fn print(workload: &Workload, gpu: &GpuOptions, overrides: &[String]) -> Result<()> {
    let cases = cases(overrides)?;
    let adapter = stats::describe(gpu.open()?.adapter());
    let (version, [width, height]) = (env!("CARGO_PKG_VERSION"), workload.size);
    let build = if cfg!(debug_assertions) { " (debug build)" } else { "" };
    terminal::print(format_args!(
        "Pyrelight {version}{build} on {adapter}.\n\
         Median wall time of {} frames at {width}x{height}, the GPU waited for.\n\n\
         | Scene | Alive | `splat`, ms | `quads`, ms | Ratio | `splat`, MiB |\n\
         |---|--:|--:|--:|--:|--:|",
        workload.frames
    ))?;
    for (label, scene) in cases {
        // A device of its own, so that no case is charged for the memory of another.
        let mut headless = gpu.open()?;
        let mut measure = |draw| {
            headless.renderer().set_draw(draw);
            workload.frames(&mut headless, &scene)
        };
        let (splat, quads) = (measure(Draw::Splat)?, measure(Draw::Quads)?);
        terminal::print(format_args!(
            "| {label} | {} | {:.2} | {:.2} | {:.1}× | {:.1} |",
            splat.stats.alive,
            splat.median_ms,
            quads.median_ms,
            quads.median_ms / splat.median_ms,
            splat.mebibytes(),
        ))?;
    }
    Ok(())
}

fn cases(overrides: &[String]) -> Result<Vec<(String, Scene)>> {
    let load = |name: &str, own: &[String]| {
        Scene::parse_with(
            &Source::open(name)?,
            &[own, overrides].concat(),
            crate::cli::flows::solve,
        )
    };
    let scenes = Scene::builtins()
        .filter(|&(name, _)| name != "plume")
        .map(|(name, _)| Ok((name.to_owned(), load(name, &[])?)));
    let plumes = PLUMES.into_iter().map(|(label, rate, size)| {
        let own = [
            format!("effect.plume.flame.rate={rate}"),
            format!("effect.plume.flame.size={{ start = {size}, end = {} }}", size / 2.0),
        ];
        Ok((format!("plume, {label}"), load("plume", &own)?))
    });
    scenes.chain(plumes).collect()
}
