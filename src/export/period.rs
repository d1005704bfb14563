//! Making a fire loop, and checking that it does.

use super::headless::{Headless, Output};
use crate::{
    base::{
        error::{Diagnostic, Error, Result},
        image::Image,
        limits::{MAX_TICK_RATE, MAX_TIME, MIN_TICK_RATE},
    },
    fire::Settings,
    world::World,
};

/// The shortest loop, in seconds.
const SHORTEST: f64 = 0.05;
/// The most that one channel of a pixel may change over a loop, in display values.
const MAX_PIXEL_CHANGE: f32 = 16.0 / 255.0;
/// The most that a whole picture may change over a loop, as a share of its light.
const MAX_TOTAL_CHANGE: f64 = 0.005;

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

/// Draws `world` at `start` and a loop of `seconds` later, and returns a warning if the two
/// pictures differ. `world` is left at the later time.
///
/// [`make_periodic`] repeats births and flow, but not actors, cameras or moving emitters.
pub fn check_loop(
    headless: &mut Headless,
    world: &mut World,
    start: f64,
    seconds: f64,
    size: [u32; 2],
) -> Result<Option<Diagnostic>> {
    let mut draw = |time| {
        world.seek(time)?;
        headless.render_float(world, size, Output::Transparent)
    };
    let help = "actors, cameras and moving emitters do not follow the loop";
    Ok(differ(&draw(start)?, &draw(start + seconds)?)
        .then(|| Diagnostic::new("the loop does not close").with_help(help)))
}

/// Whether two pictures differ by more than rounding: much in one place, or a little all over.
fn differ(a: &Image<f32>, b: &Image<f32>) -> bool {
    let (mut largest, mut change, mut light) = (0.0, 0.0, 0.0);
    for (&a, &b) in a.pixels().as_flattened().iter().zip(b.pixels().as_flattened()) {
        // With no tone curve, values run above what a display shows.
        let (a, b) = (a.min(1.0), b.min(1.0));
        largest = (a - b).abs().max(largest);
        change += f64::from((a - b).abs());
        light += f64::from(a.max(b));
    }
    largest > MAX_PIXEL_CHANGE || change > MAX_TOTAL_CHANGE * light
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_spark_or_a_faint_drift_opens_a_loop_and_rounding_does_not() {
        let flat = |value: f32| Image::new(64, 64, vec![[value; 4]; 64 * 64]).unwrap();
        let mut spark = flat(0.5);
        spark.pixels_mut()[7][0] = 0.6;
        assert!(differ(&flat(0.5), &spark) && differ(&flat(0.03), &flat(0.04)));
        assert!(!differ(&flat(0.5), &flat(0.501)) && !differ(&flat(0.0), &flat(0.0)));
    }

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
