//! The plume beside bevy_hanabi, which runs as a program of its own: see `benches/peer-hanabi`.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use pyrelight::Draw;
use serde_json::Value;

use crate::{
    SIZE,
    support::{
        Bench, Result,
        report::{figure, grouped, times},
        root,
        scenes::{PLUME_CASES, burning, plume, stepped_plume},
        timing::{Player, Times},
    },
};

/// A few more ticks than the longest life.
const WARM_UP: &str = "80";
/// Beyond this the two programs did not draw the same thing, and their times say nothing.
const LIGHT_TOLERANCE: f64 = 0.05;

fn program() -> Result<PathBuf> {
    if let Some(path) = env::var_os("PYRELIGHT_PEER") {
        return Ok(path.into());
    }
    eprintln!("building benches/peer-hanabi, which takes ten minutes or more the first time");
    let folder = root().join("benches/peer-hanabi");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--locked", "--target-dir", "target"]).current_dir(&folder);
    if !cargo.status().map_err(|error| format!("{}: {error}", folder.display()))?.success() {
        return Err("the peer did not build".into());
    }
    Ok(folder.join(format!("target/release/peer-hanabi{}", env::consts::EXE_SUFFIX)))
}

/// One run's median frame time, and the red light in its last picture.
fn run(program: &Path, adapter: &wgpu::AdapterInfo, arguments: &str) -> Result<(f64, f64)> {
    let output = Command::new(program)
        .args(arguments.split_whitespace())
        .env("WGPU_BACKEND", adapter.backend.to_str())
        .env("WGPU_ADAPTER_NAME", &adapter.name)
        .output()
        .map_err(|error| format!("{}: {error}", program.display()))?;
    if !output.status.success() {
        return Err(format!("the peer failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    let printed = String::from_utf8_lossy(&output.stdout);
    let line: Value = serde_json::from_str(printed.lines().last().unwrap_or_default())?;
    if line["adapter"] != adapter.name {
        return Err(format!("the peer ran on {}, not on {}", line["adapter"], adapter.name).into());
    }
    let figures = line["frame_ms"].as_f64().zip(line["light"][0].as_f64());
    Ok(figures.ok_or_else(|| format!("the peer printed {line}"))?)
}

pub fn race(bench: &mut Bench) -> Result {
    let program = program()?;
    let mut rows = Vec::new();
    for (rate, width) in PLUME_CASES {
        let frames = bench.rounds(if rate < 1_000_000 { 11 } else { 5 });
        let rate = bench.count(rate);
        let scene = plume(rate, width)?;
        let mut auto = Player::new(&bench.gpu, burning(&scene)?, SIZE, Draw::Auto)?;
        let mut quads = Player::new(&bench.gpu, burning(&scene)?, SIZE, Draw::Quads)?;
        let mut stepped = Player::new(&bench.gpu, stepped_plume(rate, width)?, SIZE, Draw::Auto)?;
        let picture = bench.gpu.render_linear(&burning(&scene)?, SIZE)?;
        let red: f64 = picture.pixels().iter().map(|pixel| f64::from(pixel[0])).sum();

        let (mut light, mut samples) = (f64::NAN, Vec::new());
        let mut theirs = |flag: &str| -> Result<f64> {
            let arguments = format!(
                "--particles {rate} --size {width} --frames {frames} --warmup {WARM_UP} {flag}"
            );
            let (ms, their_red) = run(&program, bench.gpu.adapter(), &arguments)?;
            light = red / their_red;
            if bench.quick || (light - 1.0).abs() <= LIGHT_TOLERANCE {
                return Ok(ms);
            }
            Err(format!(
                "our picture holds {light:.3} of the light of the peer's, with {arguments}"
            )
            .into())
        };
        let ours = |player: &mut Player, frame: fn(&mut Player) -> Result<f64>| -> Result<f64> {
            Ok(Times::of((0..frames).map(|_| frame(player)).collect::<Result<_>>()?).median)
        };
        for _ in 0..bench.rounds(3) {
            samples.push([
                theirs("")?,
                ours(&mut auto, Player::frame)?,
                theirs("--shader-kernel")?,
                ours(&mut quads, Player::frame)?,
                ours(&mut stepped, Player::frame)?,
                theirs("--sim-only")?,
                ours(&mut stepped, Player::simulate)?,
            ]);
        }
        let taken: [Times; 7] = std::array::from_fn(|index| {
            Times::of(samples.iter().map(|round| round[index]).collect())
        });
        rows.push((grouped(rate.into()), taken, light));
    }

    bench.report.table(
        "Whole frames beside bevy_hanabi",
        "`plume` at 1280x720. Each sample is the median of a run; ratios are to the faster kernel.",
        &[
            "Particles",
            "hanabi, texture",
            "hanabi, shader",
            "Pyrelight",
            "Times as fast",
            "With steps",
            "With steps, times as fast",
            "`quads`",
            "`quads`, times as fast",
            "Light, ours / theirs",
        ],
    );
    for ((label, [texture, auto, shader, quads, stepped, ..], light), target) in
        rows.iter().zip([3.0, 5.0, 10.0])
    {
        let best = texture.median.min(shader.median);
        let cells = [
            times(texture),
            times(shader),
            times(auto),
            figure(best / auto.median).at_least(target),
            times(stepped),
            figure(best / stepped.median),
            times(quads),
            figure(best / quads.median).at_least(1.0),
            figure(*light).within(1.0, LIGHT_TOLERANCE),
        ];
        bench.report.row(label, cells);
    }
    let columns = ["Particles", "hanabi", "Pyrelight", "Times as fast"];
    bench.report.table(
        "Simulation beside bevy_hanabi",
        "One tick of `plume` with steps, and nothing drawn.",
        &columns,
    );
    for (label, [.., theirs, ours], _) in &rows {
        bench.report.row(
            label,
            [times(theirs), times(ours), figure(theirs.median / ours.median).at_least(1.0)],
        );
    }
    Ok(())
}
