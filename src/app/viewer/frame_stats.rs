//! Frame times and particle counts, for the Cost tab.

use std::collections::VecDeque;

use pyrelight::{Stats, Timings};

#[derive(Default)]
pub struct FrameStats {
    /// Milliseconds between frames of play, oldest first.
    pub frames: VecDeque<f32>,
    pub stats: Option<Stats>,
    /// Milliseconds in the passes of each name, in the order in which they first ran.
    pub passes: Vec<(&'static str, f64)>,
    /// Whether `passes` were timed by waiting for each.
    pub is_wall_clock: bool,
    pub adapter: String,
    /// The size of the last picture, in pixels.
    pub size: [u32; 2],
}

impl FrameStats {
    pub const FRAMES: usize = 180;

    pub fn add_frame(&mut self, seconds: f64) {
        if self.frames.len() == Self::FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back(seconds as f32 * 1e3);
    }

    /// The median of the last few frames, in milliseconds.
    pub fn frame_ms(&self) -> Option<f32> {
        let mut recent: Vec<_> = self.frames.iter().rev().take(30).copied().collect();
        recent.sort_by(f32::total_cmp);
        recent.get(recent.len() / 2).copied()
    }

    pub fn record(&mut self, stats: Stats, timings: &Timings) {
        self.stats = Some(stats);
        self.is_wall_clock = timings.wall_clock;
        self.passes.clear();
        for pass in &timings.passes {
            match self.passes.iter_mut().find(|(name, _)| *name == pass.name) {
                Some((_, total)) => *total += pass.ms,
                None => self.passes.push((pass.name, pass.ms)),
            }
        }
    }
}
