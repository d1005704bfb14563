//! `pyrelight bench`.

mod measure;
mod table;

use std::path::PathBuf;

use pyrelight::{Diagnostic, Result, Timings};
use serde_json::{Map, Value, json};

use self::measure::{Measurement, Workload};
use super::{
    options::{DEFAULT_SIZE, GpuOptions, SceneOptions},
    output::Outputs,
    stats, terminal, values,
};

const WALL_CLOCK: &str =
    "this adapter has no usable timestamps: passes were timed by the wall clock";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneOptions,
    /// Frames to time, one tick each
    #[arg(long, value_name = "N", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = DEFAULT_SIZE, value_parser = values::size)]
    size: [u32; 2],
    /// The moment of the first timed frame, in seconds [default: the scene's own]
    #[arg(long, value_name = "S", value_parser = values::seconds)]
    time: Option<f64>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Write every pass of every frame as a Chrome trace, for Perfetto or about:tracing
    #[arg(long, value_name = "F.json")]
    trace: Option<PathBuf>,
    /// Write the last frame's counts as JSON
    #[arg(long, value_name = "F.json")]
    stats: Option<PathBuf>,
    /// Time every built-in scene on both draw paths, and print a Markdown table
    #[arg(long, conflicts_with_all = ["scene", "json", "trace", "stats", "draw"])]
    all: bool,
    #[command(flatten)]
    gpu: GpuOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let workload = Workload { size: args.size, frames: args.frames, time: args.time };
    if args.all {
        return table::print(&workload, &args.gpu, &args.scene.overrides());
    }
    let scene = args.scene.load()?;
    let mut outputs = Outputs::sparing(scene.files());
    let trace_file = outputs.claim_data_if(args.trace.as_ref())?;
    let stats_file = outputs.claim_data_if(args.stats.as_ref())?;

    let mut headless = args.gpu.open()?;
    let whole = workload.frames(&mut headless, &scene)?;
    let timings = workload.passes(&mut headless, &scene)?;
    let passes = measure::median_passes(&timings);
    let wall_clock = timings.iter().any(|frame| frame.wall_clock);
    stats::warn_if_thinned(&whole.stats);
    if wall_clock {
        terminal::note(WALL_CLOCK);
    }

    let mut report = stats::to_json(headless.adapter(), &whole.stats);
    if let Some(output) = stats_file {
        output.write_json(&report)?;
    }
    if let Some(output) = trace_file {
        output.write(trace(&timings, &headless.adapter().name).to_string())?;
    }
    if !args.json {
        terminal::print(stats::describe(headless.adapter()))?;
        return print_summary(scene.name(), &workload, &whole, &passes);
    }
    let passes: Map<_, _> = passes.iter().map(|&(name, ms)| (name.into(), ms.into())).collect();
    report["scene"] = scene.name().into();
    report["size"] = json!(workload.size);
    report["frames"] = workload.frames.into();
    report["frame_ms"] = whole.median_ms.into();
    report["frame_ms_range"] = json!(whole.range_ms);
    report["passes"] = passes.into();
    report["timer"] = if wall_clock { "wall clock" } else { "timestamps" }.into();
    terminal::print(format_args!("{report:#}"))
}

fn print_summary(
    name: &str,
    workload: &Workload,
    whole: &Measurement,
    passes: &[(&str, f64)],
) -> Result<()> {
    let Measurement { median_ms, range_ms: [least, most], stats } = whole;
    terminal::print(format_args!(
        "{} at {}x{}: {} alive, {} drawn, {:.1} MiB; medians of {} frames\n",
        Diagnostic::escape(name),
        workload.size[0],
        workload.size[1],
        stats.alive,
        stats.drawn,
        whole.mebibytes(),
        workload.frames,
    ))?;
    for (name, ms) in passes {
        terminal::print(format_args!("{name:<16}{ms:>10.3} ms"))?;
    }
    terminal::print(format_args!("{:<16}{median_ms:>10.3} ms ({least:.3} to {most:.3})", "frame"))
}

/// Chrome's trace event format, with the frames laid end to end.
fn trace(frames: &[Timings], adapter: &str) -> Value {
    let event = |name: &str, start_ms: f64, ms: f64| json!({ "name": name, "ph": "X", "pid": 1, "tid": 1, "ts": start_ms * 1e3, "dur": ms * 1e3 });
    let mut events = Vec::new();
    let mut start = 0.0;
    for frame in frames {
        let length = frame.passes.iter().map(|pass| pass.start_ms + pass.ms).fold(0.0, f64::max);
        events.push(event("frame", start, length));
        events.extend(frame.passes.iter().map(|it| event(it.name, start + it.start_ms, it.ms)));
        start += length;
    }
    json!({ "traceEvents": events, "displayTimeUnit": "ms", "otherData": { "adapter": adapter } })
}
