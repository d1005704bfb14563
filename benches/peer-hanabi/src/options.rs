//! The command line.

use std::{path::PathBuf, str::FromStr};

use crate::workload::Workload;

pub const USAGE: &str = "usage: peer-hanabi [--flame] [--pyrelight] [--particles N] [--size S] \
    [--frames N] [--warmup N] [--shader-kernel] [--sim-only] [--empty] [--png FILE]";

pub struct Options {
    pub workload: Workload,
    /// Draw with bevy_pyrelight instead of bevy_hanabi.
    pub pyrelight: bool,
    /// How many are alive.
    pub particles: u32,
    /// Edge of a newborn particle in metres.
    pub size: f32,
    pub frames: u32,
    /// Untimed ticks. The longest life is 75 ticks, so the default reaches the steady state.
    pub warmup: u32,
    /// Compute the kernel for each fragment instead of sampling a texture.
    pub shader_kernel: bool,
    pub sim_only: bool,
    pub empty: bool,
    pub png: Option<PathBuf>,
}

impl Options {
    pub fn parse(mut args: impl Iterator<Item = String>) -> Result<Self, String> {
        fn value<T: FromStr>(flag: &str, text: Option<String>) -> Result<T, String> {
            let text = text.ok_or_else(|| format!("{flag} needs a value"))?;
            text.parse().map_err(|_| format!("{flag} cannot be {text:?}"))
        }

        let mut options = Self {
            workload: Workload::Plume,
            pyrelight: false,
            particles: 100_000,
            size: 0.05,
            frames: 30,
            warmup: 120,
            shader_kernel: false,
            sim_only: false,
            empty: false,
            png: None,
        };
        while let Some(flag) = args.next() {
            match flag.as_str() {
                "--flame" => options.workload = Workload::Flame,
                "--pyrelight" => options.pyrelight = true,
                "--particles" => options.particles = value(&flag, args.next())?,
                "--size" => options.size = value(&flag, args.next())?,
                "--frames" => options.frames = value(&flag, args.next())?,
                "--warmup" => options.warmup = value(&flag, args.next())?,
                "--shader-kernel" => options.shader_kernel = true,
                "--sim-only" => options.sim_only = true,
                "--empty" => options.empty = true,
                "--png" => options.png = Some(value(&flag, args.next())?),
                _ => return Err(format!("unknown flag {flag}")),
            }
        }
        if options.particles == 0 || options.frames == 0 {
            return Err("--particles and --frames must be at least 1".into());
        }
        if !(options.size.is_finite() && options.size > 0.0) {
            return Err("--size must be a positive number".into());
        }
        if options.pyrelight && (options.shader_kernel || options.sim_only) {
            return Err("--shader-kernel and --sim-only are for hanabi, not --pyrelight".into());
        }
        Ok(options)
    }
}
