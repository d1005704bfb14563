//! A fire's own time, which can run slower or faster than the scene's, or stand still.

use super::control::{Keyframe, interpolate};

/// From `time` on, the clock runs from `own` at `rate`, which changes by `slope` each second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub time: f64,
    pub own: f64,
    pub rate: f64,
    pub slope: f64,
}

impl Segment {
    fn own_at(&self, time: f64) -> f64 {
        let since = time - self.time;
        self.own + since * (self.rate + 0.5 * self.slope * since.max(0.0))
    }
}

/// With no segments it is the scene's clock.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Clock {
    pub segments: Vec<Segment>,
}

impl Clock {
    /// A clock that agrees with the scene's at `epoch`, and runs at `factor` times the `keys`, or
    /// without any at `factor`.
    pub fn new(epoch: f64, keys: &[Keyframe<f32>], factor: f64) -> Self {
        let rate_at = |since: f64| factor * f64::from(interpolate(keys, since).unwrap_or(1.0));
        let mut segments =
            vec![Segment { time: epoch, own: epoch, rate: rate_at(0.0), slope: 0.0 }];
        for key in keys.iter().filter(|key| epoch + key.time > epoch) {
            let (time, rate, index) = (epoch + key.time, rate_at(key.time), segments.len() - 1);
            let last = &mut segments[index];
            if time > last.time {
                last.slope = (rate - last.rate) / (time - last.time);
                let own = last.own_at(time).max(last.own);
                segments.push(Segment { time, own, rate, slope: 0.0 });
            }
        }
        if keys.is_empty() && factor == 1.0 {
            segments.clear();
        }
        Self { segments }
    }

    /// The segment that holds `time`, and the one after it.
    fn around(&self, time: f64) -> Option<(&Segment, Option<&Segment>)> {
        let index = self.segments.partition_point(|segment| segment.time <= time).saturating_sub(1);
        Some((self.segments.get(index)?, self.segments.get(index + 1)))
    }

    pub fn own_time(&self, time: f64) -> f64 {
        let Some((segment, next)) = self.around(time) else { return time };
        // Where later segments are forgotten, one that slows would in the end run backwards.
        let least = if time < segment.time { f64::MIN } else { segment.own };
        segment.own_at(time).max(least).min(next.map_or(f64::INFINITY, |next| next.own))
    }

    /// No rate from `time` on is lower.
    pub fn least_rate_since(&self, time: f64) -> f64 {
        let first = self.segments.partition_point(|segment| segment.time <= time).saturating_sub(1);
        let rates = self.segments[first..].iter().map(|s| if s.slope < 0.0 { 0.0 } else { s.rate });
        rates.reduce(f64::min).unwrap_or(1.0)
    }

    pub fn rate(&self, time: f64) -> f64 {
        self.around(time)
            .map_or(1.0, |(s, _)| (s.rate + s.slope * (time - s.time).max(0.0)).max(0.0))
    }

    /// The first scene time at which it shows `own`; `None` if it stops short of that.
    pub fn scene_time(&self, own: f64) -> Option<f64> {
        let reached = self.segments.partition_point(|segment| segment.own < own);
        let Some(segment) = self.segments.get(reached.saturating_sub(1)) else { return Some(own) };
        let ahead = own - segment.own;
        let rate_then =
            (segment.rate.powi(2) + 2.0 * segment.slope * ahead.max(0.0)).max(0.0).sqrt();
        let time = if segment.rate + rate_then > 0.0 {
            segment.time + 2.0 * ahead / (segment.rate + rate_then)
        } else if ahead > 0.0 {
            f64::INFINITY
        } else {
            segment.time
        };
        let next = self.segments.get(reached).map_or(f64::INFINITY, |next| next.time);
        Some(time.min(next)).filter(|time| time.is_finite())
    }

    /// Runs at `rate` from `time` on. Segments that ended between `start` and `horizon` are
    /// forgotten.
    pub fn set_rate(&mut self, time: f64, rate: f64, [start, horizon]: [f64; 2]) {
        if self.segments.last().map_or(rate == 1.0, |last| last.time <= time && last.rate == rate) {
            return;
        }
        let own = self.own_time(time);
        if self.segments.is_empty() {
            self.segments.push(Segment { time: 0.0, own: 0.0, rate: 1.0, slope: 0.0 });
        }
        self.segments.truncate(self.segments.partition_point(|segment| segment.time < time));
        self.segments.push(Segment { time, own, rate, slope: 0.0 });
        let [kept, stale] =
            [start, horizon].map(|t| self.segments.partition_point(|s| s.time <= t));
        self.segments.drain(kept..stale.saturating_sub(1).max(kept));
    }
}
