//! Timing steady frames.

use std::time::Instant;

use pyrelight::{Headless, Result, Scene, Stats, Timings, World};

use crate::cli::interrupt;

/// Untimed frames that compile pipelines, fill the pool and let the GPU reach its full clock speed.
const WARM_UP: u32 = 8;

/// Which frames to time.
pub struct Workload {
    pub size: [u32; 2],
    pub frames: u32,
    pub time: Option<f64>,
}

pub struct Measurement {
    pub median_ms: f64,
    pub range_ms: [f64; 2],
    /// The last frame's counts.
    pub stats: Stats,
}

impl Measurement {
    pub fn mebibytes(&self) -> f64 {
        self.stats.gpu_bytes as f64 / f64::from(1 << 20)
    }
}

impl Workload {
    /// Whole frames by the wall clock, with no timers in them to slow them down.
    pub fn frames(&self, headless: &mut Headless, scene: &Scene) -> Result<Measurement> {
        let mut times = self.play(headless, scene, |_, ms| Ok(ms))?;
        let median_ms = median(&mut times);
        let range_ms = [times[0], times[times.len() - 1]];
        Ok(Measurement { median_ms, range_ms, stats: headless.renderer().stats()? })
    }

    /// The same frames again, pass by pass.
    pub fn passes(&self, headless: &mut Headless, scene: &Scene) -> Result<Vec<Timings>> {
        headless.renderer().set_timing(true);
        let timings = self.play(headless, scene, |headless, _| headless.renderer().timings());
        headless.renderer().set_timing(false);
        timings
    }

    fn play<T>(
        &self,
        headless: &mut Headless,
        scene: &Scene,
        observe: impl Fn(&mut Headless, f64) -> Result<T>,
    ) -> Result<Vec<T>> {
        let rate = scene.settings().tick_rate;
        let first_timed = (self.time.unwrap_or(scene.time()) * rate).round();
        let first = (first_timed - f64::from(WARM_UP)).max(0.0);
        let mut world = World::new(scene)?;
        let mut observations = Vec::new();
        for frame in 0..WARM_UP + self.frames {
            interrupt::check()?;
            let start = Instant::now();
            world.seek((first + f64::from(frame)) / rate)?;
            headless.draw(&world, self.size)?;
            let ms = start.elapsed().as_secs_f64() * 1e3;
            if frame >= WARM_UP {
                observations.push(observe(headless, ms)?);
            }
        }
        Ok(observations)
    }
}

/// Each pass's median over the frames in which it ran, in the order of first appearance.
pub fn median_passes(frames: &[Timings]) -> Vec<(&'static str, f64)> {
    let mut names = Vec::new();
    for pass in frames.iter().flat_map(|frame| &frame.passes) {
        if !names.contains(&pass.name) {
            names.push(pass.name);
        }
    }
    let total = |frame: &Timings, name| {
        frame
            .passes
            .iter()
            .filter(|pass| pass.name == name)
            .map(|pass| pass.ms)
            .reduce(|a, b| a + b)
    };
    let totals = |name| frames.iter().filter_map(|frame| total(frame, name)).collect::<Vec<_>>();
    names.into_iter().map(|name| (name, median(&mut totals(name)))).collect()
}

/// Sorts `values`, of which there must be some.
fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}
