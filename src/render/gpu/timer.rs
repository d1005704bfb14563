//! The time that each pass takes.

use std::time::Instant;

const MOST_PASSES: u32 = 512;
/// A query whose value is never read.
pub(super) const SPARE_QUERY: u32 = 2 * MOST_PASSES;

/// The GPU's time in each pass of one frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Timings {
    /// In the order in which they ran. A name may come more than once.
    pub passes: Vec<PassTime>,
    /// The adapter has no usable timestamps, so each pass was submitted and waited for on its
    /// own, and its time includes that.
    pub wall_clock: bool,
}

/// The time of one pass.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PassTime {
    /// What the pass does, in a word.
    pub name: &'static str,
    /// Milliseconds since the first pass began.
    pub start_ms: f64,
    /// Its length in milliseconds.
    pub ms: f64,
}

pub(crate) struct Timer {
    pub queries: Option<wgpu::QuerySet>,
    /// Lavapipe takes a timestamp only when the next one is asked for.
    pub late_stamps: bool,
    pub passes: Vec<PassTime>,
    first_start: Option<Instant>,
}

impl Timer {
    pub fn new(device: &wgpu::Device) -> Self {
        let queries = device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("pass times"),
                ty: wgpu::QueryType::Timestamp,
                count: SPARE_QUERY + 1,
            })
        });
        let info = device.adapter_info();
        let late_stamps =
            (info.device_type, info.backend) == (wgpu::DeviceType::Cpu, wgpu::Backend::Vulkan);
        Self { queries, late_stamps, passes: Vec::new(), first_start: None }
    }

    pub fn has_timestamps(&self) -> bool {
        self.queries.is_some()
    }

    pub fn reset(&mut self) {
        self.passes.clear();
        self.first_start = None;
    }

    /// The first of two queries for a pass, while any are left.
    pub fn claim(&mut self, name: &'static str) -> Option<(wgpu::QuerySet, u32)> {
        let index = self.passes.len() as u32;
        let queries = self.queries.clone().filter(|_| index < MOST_PASSES)?;
        self.passes.push(PassTime { name, start_ms: 0.0, ms: 0.0 });
        Some((queries, 2 * index))
    }

    /// Notes a pass that began at `start` and has just ended.
    pub fn note(&mut self, name: &'static str, start: Instant) {
        let since_first = start - *self.first_start.get_or_insert(start);
        let [start_ms, ms] = [since_first, start.elapsed()].map(|time| time.as_secs_f64() * 1e3);
        self.passes.push(PassTime { name, start_ms, ms });
    }
}
