//! When particles are born.
//!
//! Times are integers, in 2^-32 of a tick. A birth therefore has the same age at a tick however
//! that tick is reached, and no later tick is less precise than the first.

use std::ops::Range;

use super::{
    LayerPlan,
    sampling::{mix, signed},
};
use crate::fire::{Fire, FireId, Settings};

pub(crate) const TICK: i128 = 1 << 32;
/// Stands for the end of an endless run, and leaves room for arithmetic.
const ENDLESS: i64 = 1 << 60;

/// Births at a steady rate, or all at once: birth n is at `first + ⌊n / group⌋ × interval`.
#[derive(Clone, Debug)]
pub(crate) struct Births {
    pub first: i128,
    pub interval: i128,
    pub numbers: Range<i64>,
    /// 1, but for children, which count as born with their first ancestor.
    pub group: i64,
    /// Which repetition of the effect it belongs to.
    pub cycle: i64,
    /// The tick at which the flow's clock reads zero.
    pub clock_origin: i64,
    pub seed: u32,
    /// When this repetition started, and a seed that its layers share.
    pub start: i128,
    pub repeat_seed: u32,
}

impl Births {
    /// Those born by `tick`, and no more than `span_ticks` before it.
    pub fn living(&self, tick: i64, span_ticks: f64) -> Range<i64> {
        self.first_living(tick, span_ticks)..self.end_by(tick)
    }

    /// The start of `living`.
    pub fn first_living(&self, tick: i64, span_ticks: f64) -> i64 {
        let span = i128::from((span_ticks * TICK as f64) as i64);
        self.end_at(i128::from(tick) * TICK - span - 1)
    }

    /// The end of `living`: the first birth that is after `tick`.
    pub fn end_by(&self, tick: i64) -> i64 {
        self.end_at(i128::from(tick) * TICK)
    }

    fn end_at(&self, time: i128) -> i64 {
        let (age_of_first, Range { start, end }) = (time - self.first, self.numbers.clone());
        if self.interval == 0 {
            return if age_of_first >= 0 { end } else { start };
        }
        let groups = age_of_first.div_euclid(self.interval) + 1;
        (groups * i128::from(self.group)).clamp(start.into(), end.into()) as i64
    }

    /// The most that `living` can return.
    pub fn most_living(&self, span_ticks: f64) -> f64 {
        let steady = span_ticks * TICK as f64 / self.interval as f64 + 1.0;
        (steady * self.group as f64).min((self.numbers.end - self.numbers.start) as f64)
    }

    /// Whether all its births fall within `span_ticks`.
    pub fn is_brief(&self, span_ticks: f64) -> bool {
        self.most_living(span_ticks) >= (self.numbers.end - self.numbers.start) as f64
    }

    /// In 2^-32 of a tick.
    pub fn age(&self, birth: i64, tick: i64) -> i128 {
        i128::from(tick) * TICK
            - self.first
            - i128::from(birth.div_euclid(self.group)) * self.interval
    }

    /// A number that no other birth of the same layer and fire has, for as long as this one lives.
    pub fn id(&self, birth: i64) -> u64 {
        let kind = (self.cycle & 0x3f) << 1 | i64::from(self.interval == 0);
        // Below 2^53, so that it survives a spreadsheet.
        (kind << 46 | (birth - self.numbers.start) & ((1 << 46) - 1)) as u64
    }

    /// Births a tick, at `tick`.
    pub fn rate(&self, tick: i64) -> f64 {
        let begun = self.age(self.numbers.start, tick) >= -self.interval;
        let ended = self.age(self.numbers.end, tick) > 0;
        if self.interval > 0 && begun && !ended {
            self.group as f64 * TICK as f64 / self.interval as f64
        } else {
            0.0
        }
    }
}

/// The seed from which all of a fire's random numbers follow.
pub(crate) fn fire_seed(settings: &Settings, id: FireId, fire: &Fire) -> u32 {
    mix(mix(0, settings.seed), fire.emitter.seed.unwrap_or(id.0))
}

/// Calls `found` with each run of births of one layer of one fire that may be alive at `tick`.
pub(crate) fn schedule(
    (fire, fire_seed): (&Fire, u32),
    plan: &LayerPlan,
    settings: &Settings,
    tick: i64,
    mut found: impl FnMut(Births),
) {
    let (emitter, layer, group) = (&fire.emitter, plan.root().layer(), i64::from(plan.group));
    let seed = mix(fire_seed, plan.root().index as u64);
    let drawn = |spread: crate::fire::effect::Spread<f32>, salt: u32| {
        // Rounded, so that 0.1 s means that and not the nearest f32.
        (f64::from(spread.at(signed(seed ^ salt)).max(0.0)) * 1e7).round() / 1e7
    };
    let ticks = |seconds: f64| seconds * settings.tick_rate;
    let fixed = |ticks: f64| (ticks * TICK as f64).round() as i128;
    let burst = drawn(layer.burst, 1).round() as i64;
    let delay = ticks(drawn(layer.delay, 2));
    let duration = layer.duration.map(|duration| ticks(drawn(duration, 3)));
    let mut rate = drawn(layer.rate, 4) / settings.tick_rate;

    let period = plan.period;
    let in_ticks = |time: f64| ticks(fire.own_time(time));
    let (mut start, mut repeat) = (in_ticks(emitter.start), emitter.repeat.map(ticks));
    let burns = emitter.stop.map_or(f64::INFINITY, |stop| in_ticks(stop) - start);
    let mut cycles_a_period = 1;
    if let Some(period) = period.map(|period| period as f64) {
        let cycles = repeat.map_or(1.0, |repeat| (period / repeat).round().clamp(1.0, period));
        (start, repeat) = (start.round() % period, Some(period / cycles));
        cycles_a_period = cycles as i64;
    }
    if let (Some(period), None) = (period, duration) {
        rate = (rate * period as f64).round() / period as f64;
    }
    let lasting = duration.into_iter().chain(repeat).fold(f64::INFINITY, f64::min);
    let cycles = repeat.map_or(0..=0, |repeat| {
        let cycle_at = |tick: f64| ((tick - start - delay) / repeat).floor() as i64;
        let emitting = if rate > 0.0 { lasting } else { 0.0 };
        let earliest = if period.is_some() { i64::MIN } else { 0 };
        cycle_at(tick as f64 - plan.span_ticks - emitting).max(earliest)..=cycle_at(tick as f64)
    });

    for cycle in cycles {
        // Each period begins on a whole tick, with the seeds of the one before.
        let (clock_origin, own_cycle) = period.map_or((0, cycle), |period| {
            (cycle.div_euclid(cycles_a_period) * period, cycle.rem_euclid(cycles_a_period))
        });
        let offset = own_cycle as f64 * repeat.unwrap_or(0.0);
        let until_stop = burns - offset - delay;
        let began = i128::from(clock_origin) * TICK + fixed(start + offset);
        let (first, repeat_seed) = (began + fixed(delay), mix(!fire_seed, own_cycle as u64));
        let seed = mix(seed, own_cycle as u64);
        if burst > 0 && until_stop > 0.0 {
            let seed = mix(seed, 1);
            found(Births {
                first,
                interval: 0,
                numbers: 0..burst * group,
                group,
                cycle,
                clock_origin,
                seed,
                start: began,
                repeat_seed,
            });
        }
        // Any slower, and the first birth would come after the latest time.
        if rate > 1e-12 && (until_stop > 0.0 || emitter.prewarm) {
            let interval = fixed(1.0 / rate).max(1);
            let end = (lasting.min(until_stop) * rate - 0.5).ceil().min(ENDLESS as f64) as i64;
            let warm = emitter.prewarm && duration.is_none() && cycle == 0 && period.is_none();
            let early = if warm { ((plan.span_ticks + delay) * rate).ceil() as i64 } else { 0 };
            let shown = !warm || tick as f64 >= start - 1e-6;
            if shown && end > -early {
                let first = first + interval / 2;
                found(Births {
                    first,
                    interval,
                    numbers: -early * group..end.saturating_mul(group).min(ENDLESS),
                    group,
                    cycle,
                    clock_origin,
                    seed,
                    start: began,
                    repeat_seed,
                });
            }
        }
    }
}
