//! Building and running `benches/peer-hanabi`.

use std::{env, path::PathBuf, process::Command};

use serde_json::Value;

use crate::support::{Result, root};

pub struct Peer {
    program: PathBuf,
    adapter: wgpu::AdapterInfo,
    /// Whether Bevy's device had 64-bit atomics, in the last run.
    pub has_wide_atomics: bool,
}

pub struct Run {
    /// The median frame time.
    pub ms: f64,
    /// The red light in the last picture.
    pub red: f64,
}

fn build() -> Result<PathBuf> {
    eprintln!("building benches/peer-hanabi, which takes ten minutes or more the first time");
    let folder = root().join("benches/peer-hanabi");
    let mut cargo = Command::new(env!("CARGO"));
    // Bevy asks for a later Rust than it needs.
    cargo.args(["build", "--release", "--locked", "--ignore-rust-version"]);
    cargo.args(["--target-dir", "target"]).current_dir(&folder);
    if !cargo.status().map_err(|error| format!("{}: {error}", folder.display()))?.success() {
        return Err("the peer did not build".into());
    }
    Ok(folder.join(format!("target/release/peer-hanabi{}", env::consts::EXE_SUFFIX)))
}

impl Peer {
    /// The program that `PYRELIGHT_PEER` names, or else a fresh build.
    pub fn find(adapter: &wgpu::AdapterInfo) -> Result<Self> {
        let program = env::var_os("PYRELIGHT_PEER").map_or_else(build, |path| Ok(path.into()))?;
        Ok(Self { program, adapter: adapter.clone(), has_wide_atomics: false })
    }

    pub fn run(&mut self, arguments: &str) -> Result<Run> {
        let Self { program, adapter, .. } = self;
        let output = Command::new(&program)
            .args(arguments.split_whitespace())
            .env("WGPU_BACKEND", adapter.backend.to_str())
            .env("WGPU_ADAPTER_NAME", &adapter.name)
            .output()
            .map_err(|error| format!("{}: {error}", program.display()))?;
        if !output.status.success() {
            return Err(
                format!("the peer failed: {}", String::from_utf8_lossy(&output.stderr)).into()
            );
        }
        let printed = String::from_utf8_lossy(&output.stdout);
        let line: Value = serde_json::from_str(printed.lines().last().unwrap_or_default())?;
        if line["adapter"] != adapter.name {
            return Err(
                format!("the peer ran on {}, not on {}", line["adapter"], adapter.name).into()
            );
        }
        self.has_wide_atomics = line["wide_atomics"] == true;
        let figures = line["frame_ms"].as_f64().zip(line["light"][0].as_f64());
        let (ms, red) = figures.ok_or_else(|| format!("the peer printed {line}"))?;
        Ok(Run { ms, red })
    }
}
