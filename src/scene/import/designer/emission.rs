//! The engines' capped pool, as births that depend on time alone.
//!
//! An engine asks for cap / mean life births a second, and holds them back while the pool is
//! full. That makes each birth depend on all earlier deaths, which would spoil seeking. So we find
//! how many births the cap lets through on average, and emit those evenly.

use super::{
    engine::{Engine, STEP},
    fields::Fields,
    pool::Pool,
};
use crate::{
    base::{error::Result, limits::MAX_LIFE},
    fire::effect::{Layer, Spread},
};

/// Seconds after which an emission is taken to run at its steady rate.
const LONG: f32 = 10.0;
/// A rate this close to cap / life is written as that, which its author will recognise.
const CLOSE: f32 = 0.03;
/// Up to this cap one particle too many can be seen, so the count is kept within the cap.
const SMALL_CAP: f32 = 32.0;
/// The most layers that are made to that end.
const MAX_BANDS: u32 = 16;

/// Sets the births and the life of `layer`, and gives the cap.
pub(super) fn apply(fields: &mut Fields, layer: &mut Layer) -> Result<f32> {
    let pool = pool(fields)?;
    let duration = match fields.optional("duration")? {
        // To cocos2d-x only -1 is for ever. Any other negative time is over after one step.
        Some(duration) if duration != -1.0 && fields.engine == Engine::Cocos => {
            Some(duration.max(0.0))
        }
        other => other.filter(|&duration| duration >= 0.0),
    };
    let (burst, rate, duration) = match duration {
        Some(duration) if duration <= LONG => brief(&pool, duration),
        _ => (0.0, steady_rate(&pool), duration),
    };
    layer.life = pool.life;
    layer.burst = burst.into();
    layer.rate = rate.into();
    layer.duration = duration.map(Spread::from);
    Ok(pool.cap)
}

fn pool(fields: &mut Fields) -> Result<Pool> {
    let cap = fields.number("maxParticles")?.trunc();
    let mut life = fields.amount("particleLifespan", "particleLifespanVariance")?;
    let stated_rate = fields.number("emissionRate")?;
    if stated_rate != 0.0 && (stated_rate * life.mean / cap - 1.0).abs() > 0.01 {
        let rest = "is ignored, as in most engines: the rate is maxParticles / particleLifespan";
        fields.warn("emissionRate", rest);
    }
    if cap < 1.0 {
        return Err(fields.fault("maxParticles", "must be at least 1").into());
    }
    if life.max() <= 0.0 {
        let rest = "and its variance leave no particle any time to live";
        return Err(fields.fault("particleLifespan", rest).into());
    }
    if fields.engine == Engine::Starling {
        life.mean = life.mean.max(0.01);
    }
    if life.max() > MAX_LIFE {
        // A little short, so that rounding cannot carry it past the limit again.
        let scale = 0.999 * MAX_LIFE / life.max();
        life = Spread::new(life.mean * scale, life.variance * scale);
        fields
            .warn("particleLifespan", &format!("is shortened to the limit of {MAX_LIFE} seconds"));
    }
    Ok(Pool { engine: fields.engine, cap, life })
}

/// The mean rate of `births`, which has an entry for each step.
fn rate_of(pool: &Pool, births: &[f32]) -> f32 {
    let rate = births.iter().sum::<f32>() / (births.len() as f32 * STEP);
    let nominal = pool.cap / pool.life.mean;
    if (rate / nominal - 1.0).abs() < CLOSE { nominal } else { rate }
}

fn steady_rate(pool: &Pool) -> f32 {
    // A small pool takes many lives to settle, and its births come in lumps.
    let lives = if pool.cap <= SMALL_CAP { 12.0 } else { 3.0 };
    let steps = (lives * pool.life.max() / STEP) as usize + 10;
    rate_of(pool, &pool.births(2 * steps)[steps..])
}

/// The burst, rate and duration of an emission that may end before the pool settles.
fn brief(pool: &Pool, duration: f32) -> (f32, f32, Option<f32>) {
    // Engines test for the end after a step's births, so there is one step more.
    let steps = (duration / STEP + 1e-3) as usize + 1;
    let births = pool.births(steps);
    let stepped = steps as f32 * STEP;
    if steps == 1 {
        (births[0].round(), 0.0, None)
    } else if births[0] >= 0.99 * pool.cap {
        (births[0].round(), rate_of(pool, &births[1..]), Some(stepped - STEP))
    } else {
        // In a second or more that step is under 2 %, and the author's number reads better.
        (0.0, rate_of(pool, &births), Some(if duration < 1.0 { stepped } else { duration }))
    }
}

/// `layer` as layers that never have more than a small `cap` alive between them.
///
/// Even births keep at most rate × longest life alive, which is well above the mean when lives
/// vary. A layer with a narrow band of those lives has its most close to its mean. So the lives are
/// split into as few bands as fit in the cap, and if none do, the rate is lowered.
pub(super) fn within_cap(layer: Layer, cap: f32) -> Vec<Layer> {
    // In a short emission each band would have too few births to stand for its lives.
    let is_short = layer.duration.is_some_and(|duration| duration.mean < 3.0 * layer.life.max());
    if cap > SMALL_CAP || layer.burst.mean > 0.0 || is_short || layer.rate.mean == 0.0 {
        return vec![layer];
    }
    let rates = std::iter::successors(Some(layer.rate.mean), |rate| Some(rate * 0.99));
    let mut attempts = rates
        .take(200)
        .flat_map(|rate| (1..=MAX_BANDS.min(cap as u32)).map(move |count| (rate, count)));
    let bands = attempts.find_map(|(rate, count)| bands(layer.life, rate, cap as u32, count));
    let Some(bands) = bands else { return vec![layer] };
    bands
        .into_iter()
        .map(|(life, rate)| Layer { life, rate: rate.into(), ..layer.clone() })
        .collect()
}

/// The life and the rate of at most `count` bands that share `cap` slots, if they can hold `rate`.
fn bands(life: Spread<f32>, rate: f32, cap: u32, count: u32) -> Option<Vec<(Spread<f32>, f32)>> {
    // Leaves room for the rounding of the numbers that are written.
    const FULL: f32 = 0.999;
    if rate * life.max() <= FULL * cap as f32 {
        return Some(vec![(life, rate)]);
    }
    let rate_per_second_of_life = rate / (2.0 * life.variance);
    let (mut bands, mut shortest) = (Vec::new(), life.min().max(0.0));
    for index in 0..count {
        let slots = FULL * ((cap + index) / count) as f32;
        // The root of: the band's rate × its longest life = its slots.
        let root = (shortest * shortest + 4.0 * slots / rate_per_second_of_life).sqrt();
        let longest = shortest.midpoint(root).min(life.max());
        let band = Spread::new(shortest.midpoint(longest), (longest - shortest) / 2.0);
        bands.push((band, rate_per_second_of_life * (longest - shortest)));
        if longest == life.max() {
            return rate_per_second_of_life.is_finite().then_some(bands);
        }
        shortest = longest;
    }
    None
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
