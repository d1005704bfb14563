//! Which frame of its table a layer's flow shows at each tick.

use crate::fire::{Settings, effect::Advection, flow::Flow};

/// To close a scene's loop, a looping flow may play this much too fast or too slow. If that is not
/// enough, only its first frames are played.
const MOST_HURRY: f64 = 0.2;

#[derive(Clone, Copy, Default)]
pub(crate) struct FlowClock {
    /// The frames that are played.
    pub frames: u32,
    pub frames_per_tick: f32,
    /// For a looping flow, the share of its loop that passes in a tick, in 2^-32; otherwise 0.
    pub step: u32,
}

impl FlowClock {
    pub fn new(advection: &Advection, flow: &Flow, settings: &Settings) -> Self {
        let mut frames = flow.ranges().len() as f64;
        let mut per_tick =
            f64::from(flow.frames_per_second() * advection.pace()) / settings.tick_rate;
        if !flow.settings().looped {
            return Self { frames: frames as u32, frames_per_tick: per_tick as f32, step: 0 };
        }
        if let Some(period) = settings.period_ticks().map(|ticks| ticks as f64) {
            let wanted = per_tick * period / frames;
            let mut loops = wanted.round().max(1.0);
            if (loops / wanted - 1.0).abs() > MOST_HURRY {
                loops = wanted.ceil();
                frames = (per_tick * period / loops).round().clamp(1.0, frames);
            }
            per_tick = loops * frames / period;
        }
        let step = ((per_tick / frames).fract() * 2_f64.powi(32)).round() as u64 as u32;
        Self { frames: frames as u32, frames_per_tick: per_tick as f32, step: step.max(1) }
    }

    /// The share of its loop that a fire's flow has reached, from 0 to 1. Its twin is in `flow.wgsl`.
    pub fn phase(&self, tick: u32, fire_seed: u32) -> f32 {
        tick.wrapping_mul(self.step).wrapping_add(fire_seed) as f32 / 2_f32.powi(32)
    }
}
