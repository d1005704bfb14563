//! What large inputs cost: each at a usual size and at ten times that, and refusals past the limits.
//! Every job runs in a process of its own, so that its peak of memory is its own.

mod inputs;
#[path = "../support/mod.rs"]
mod support;

use std::{
    env, fs,
    path::Path,
    process::{Command, ExitCode},
    time::Instant,
};

use pyrelight::{Headless, Scene, World};
use support::{
    Bench, Result, Section,
    report::{figure, text},
};

const JOB: &str = "--job";

/// Milliseconds and peak MiB, and the refusal if there was one.
struct Cost {
    ms: f64,
    mib: Option<f64>,
    refusal: String,
}

fn main() -> ExitCode {
    if let [_, flag, path] = &env::args().collect::<Vec<_>>()[..]
        && flag == JOB
    {
        report_job(Path::new(path));
        return ExitCode::SUCCESS;
    }
    support::main("limits", &[Section::new("growth", growth), Section::new("refusals", refusals)])
}

/// Loads a scene, seeks its time, and draws it if it has a fire.
fn job(path: &Path) -> pyrelight::Result<()> {
    let scene = Scene::open(path)?;
    let mut world = World::new(&scene)?;
    world.seek(scene.time())?;
    if world.fires().ids().next().is_some() {
        Headless::new(None)?.draw(&world, [320, 180])?;
    }
    Ok(())
}

fn report_job(path: &Path) {
    let start = Instant::now();
    let refusal = job(path).err().map(|error| error.to_string()).unwrap_or_default();
    let ms = start.elapsed().as_secs_f64() * 1e3;
    // Only Linux tells the peak.
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("{ms}\n{}\n{refusal}", peak.unwrap_or_default().trim().trim_end_matches(" kB"));
}

/// The best of three runs; the first also fills the driver's cache of shaders.
fn cost(bench: &Bench, input: inputs::Input, size: u32) -> Result<Cost> {
    let folder = tempfile::tempdir()?;
    let path = input(folder.path(), size)?;
    let run = |_| -> Result<Cost> {
        let output = Command::new(env::current_exe()?).arg(JOB).arg(&path).output()?;
        let printed = String::from_utf8(output.stdout)?;
        let [ms, kib, refusal] = printed.splitn(3, '\n').collect::<Vec<_>>()[..] else {
            return Err(format!("the job ended with {}", output.status).into());
        };
        let mib = kib.parse().ok().map(|kib: f64| kib / 1024.0);
        Ok(Cost { ms: ms.parse()?, mib, refusal: refusal.trim().into() })
    };
    let runs = (0..bench.rounds(3)).map(run).collect::<Result<Vec<_>>>()?;
    Ok(runs.into_iter().min_by(|a, b| a.ms.total_cmp(&b.ms)).ok_or("no run")?)
}

fn growth(bench: &mut Bench) -> Result {
    bench.report.table(
        "Ten times the input",
        "Loading and seeking, and a first frame at 320x180 if there is a fire.",
        &["Input", "Size", "ms", "MiB", "Ten times: ms", "MiB", "Time grows", "Memory grows"],
    );
    for &(name, input, size) in inputs::GROWING {
        let (usual, large) = (cost(bench, input, size)?, cost(bench, input, 10 * size)?);
        if let Some(refused) = [&usual, &large].into_iter().find(|cost| !cost.refusal.is_empty()) {
            return Err(format!("{name}: {}", refused.refusal).into());
        }
        let memory = large.mib.zip(usual.mib).map(|(large, usual)| large / usual);
        let cells = [usual.ms.into(), usual.mib, large.ms.into(), large.mib].map(figure);
        // Caches hold less of the larger job, which is allowed a little for that.
        let growth = [figure(large.ms / usual.ms).at_most(13.0), figure(memory).at_most(11.0)];
        bench.report.row(name, [text(size.to_string())].into_iter().chain(cells).chain(growth));
    }
    Ok(())
}

fn refusals(bench: &mut Bench) -> Result {
    bench.report.table("Past a limit", "Until the refusal.", &["Input", "ms", "MiB"]);
    for &(name, input, size) in inputs::REFUSED {
        let Cost { ms, mib, refusal } = cost(bench, input, size)?;
        if !["limit", "from 1 to"].iter().any(|words| refusal.contains(words)) {
            return Err(format!("{name}: no limit is named in {refusal:?}").into());
        }
        bench.report.row(name, [figure(ms).at_most(1000.0), figure(mib).at_most(1024.0)]);
    }
    Ok(())
}
