//! Fitting a whole number of ticks into a loop.

use crate::{
    base::{
        error::{Error, Result},
        limits::{MAX_TICK_RATE, MAX_TIME, MIN_TICK_RATE},
    },
    fire::Settings,
};

/// The shortest loop, in seconds.
const SHORTEST: f64 = 0.05;

/// Makes births and flow repeat after exactly `seconds`.
///
/// The tick rate moves to the nearest one that fits a whole number of ticks into the loop and, if
/// the limits allow, into each of its `frames`.
pub fn make_periodic(settings: &mut Settings, seconds: f64, frames: u32) -> Result<()> {
    if !(SHORTEST..=MAX_TIME).contains(&seconds) {
        return Err(Error::invalid(format!(
            "the loop is {seconds} s long, but must be from {SHORTEST} to {MAX_TIME} s"
        )));
    }
    let fit = |parts: f64| {
        let fewest = (MIN_TICK_RATE * seconds / parts).ceil();
        let most = (MAX_TICK_RATE * seconds / parts).floor();
        let each = (settings.tick_rate * seconds / parts).round();
        (fewest <= most).then(|| each.clamp(fewest, most) * parts / seconds)
    };
    let rate = fit(frames.max(1).into()).or_else(|| fit(1.0)).unwrap_or(settings.tick_rate);
    settings.tick_rate = rate.clamp(MIN_TICK_RATE, MAX_TICK_RATE);
    settings.period = Some(seconds);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_ticks_fill_the_loop_and_each_frame() {
        for (seconds, frames, ticks) in
            [(2.0, 64, 128.0), (1.01, 1, 61.0), (0.5, 64, 64.0), (0.1, 256, 6.0)]
        {
            let mut settings = Settings::default();
            make_periodic(&mut settings, seconds, frames).unwrap();
            assert!((settings.tick_rate * seconds - ticks).abs() < 1e-9, "{settings:?}");
        }
        assert!(make_periodic(&mut Settings::default(), f64::NAN, 1).is_err());
    }
}
