//! The format's capped pool, as births that depend on time alone.
//!
//! The format asks for cap / mean life births a second, and holds them back while the pool is
//! full. That makes each birth depend on all earlier deaths, which would spoil seeking. So we find
//! how many births the cap lets through on average, and emit those evenly.

use super::fields::Fields;
use crate::{
    base::{error::Result, limits::MAX_LIFE},
    fire::effect::{Layer, Spread},
};

/// Seconds in one step of the programs that these effects were tuned in.
pub(super) const STEP: f32 = 1.0 / 60.0;
/// Seconds after which an emission is taken to run at its steady rate.
const LONG: f32 = 10.0;

pub(super) fn apply(fields: &mut Fields, layer: &mut Layer) -> Result<()> {
    let mut pool = Pool {
        cap: fields.number("maxParticles")?.trunc(),
        life: fields.amount("particleLifespan", "particleLifespanVariance")?,
    };
    let duration = fields.optional("duration")?.filter(|&duration| duration >= 0.0);
    let stated_rate = fields.number("emissionRate")?;
    if stated_rate != 0.0 && (stated_rate / pool.asked_rate() - 1.0).abs() > 0.01 {
        let rest = "is ignored, as in most engines: the rate is maxParticles / particleLifespan";
        fields.warn("emissionRate", rest);
    }
    if pool.cap < 1.0 {
        return Err(fields.fault("maxParticles", "must be at least 1").into());
    }
    if pool.life.max() <= 0.0 {
        let rest = "and its variance leave no particle any time to live";
        return Err(fields.fault("particleLifespan", rest).into());
    }
    if pool.life.max() > MAX_LIFE {
        // A little short, so that rounding cannot carry it past the limit again.
        let scale = 0.999 * MAX_LIFE / pool.life.max();
        pool.life = Spread::new(pool.life.mean * scale, pool.life.variance * scale);
        fields
            .warn("particleLifespan", &format!("is shortened to the limit of {MAX_LIFE} seconds"));
    }

    layer.life = pool.life;
    let (burst, rate, duration) = match duration {
        None => (0.0, pool.steady_rate(), None),
        Some(duration) if duration > LONG => (0.0, pool.steady_rate(), Some(duration)),
        Some(duration) => pool.brief(duration),
    };
    layer.burst = burst.into();
    layer.rate = rate.into();
    layer.duration = duration.map(Spread::from);
    Ok(())
}

/// When to show the effect: once it is steady, or halfway through if it ends before that.
pub(super) fn moment(layer: &Layer) -> f32 {
    let life = layer.life.max();
    let steady = 2.0 * life;
    match layer.duration {
        _ if layer.rate.mean == 0.0 => life / 2.0,
        Some(duration) if duration.mean < steady => (duration.mean + life) / 2.0,
        _ => steady,
    }
}

struct Pool {
    cap: f32,
    life: Spread<f32>,
}

impl Pool {
    /// A mean life of 0 is the idiom for "fill the pool now".
    fn asked_rate(&self) -> f32 {
        if self.life.mean > 0.0 { self.cap / self.life.mean } else { f32::INFINITY }
    }

    /// Lives below zero count as zero, which lengthens the mean beyond what the rate allows for.
    fn overfills(&self) -> bool {
        self.life.min() < 0.0
    }

    /// The share of particles that live longer than `age`, in a pool that overfills.
    fn survivors(&self, age: f32) -> f32 {
        ((self.life.max() - age) / (2.0 * self.life.variance)).clamp(0.0, 1.0)
    }

    fn steady_rate(&self) -> f32 {
        let rate = if self.overfills() {
            // A particle holds its slot for whole steps, and for one even if it is born dead.
            let living = self.survivors(0.0);
            let held = living * (self.life.max() + STEP) / 2.0 + (1.0 - living) * STEP;
            self.asked_rate().min(self.cap / held)
        } else {
            self.asked_rate()
        };
        rate.min(self.cap / STEP)
    }

    /// The burst, rate and duration of an emission that may end before the pool settles.
    fn brief(&self, duration: f32) -> (f32, f32, Option<f32>) {
        // The format tests for the end after a step's births, so there is one step more.
        let steps = (duration / STEP + 1e-3) as usize + 1;
        let births = self.births(steps);
        let total: f32 = births.iter().sum();
        let stepped = steps as f32 * STEP;
        if steps == 1 {
            (total.floor(), 0.0, None)
        } else if births[0] >= self.cap {
            (self.cap, (total - self.cap) / (stepped - STEP), Some(stepped - STEP))
        } else {
            // In a second or more that step is under 2 %, and the author's number reads better.
            (0.0, total / stepped, Some(if duration < 1.0 { stepped } else { duration }))
        }
    }

    /// The expected births in each of the first `steps` steps.
    fn births(&self, steps: usize) -> Vec<f32> {
        let asked = (self.asked_rate() * STEP).min(self.cap);
        if !self.overfills() {
            return vec![asked; steps];
        }
        let mut births: Vec<f32> = Vec::with_capacity(steps);
        for _ in 0..steps {
            let earlier = births.iter().rev().zip(1_u16..);
            let alive: f32 =
                earlier.map(|(born, age)| born * self.survivors(f32::from(age) * STEP)).sum();
            births.push(asked.min(self.cap - alive).max(0.0));
        }
        births
    }
}
