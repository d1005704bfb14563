//! Smooth motion between cells.

use super::geometry::{Point, direction, distance, lerp};

/// Times closer than this, in seconds, are the same time.
pub const INSTANT: f64 = 1e-9;

/// A stretch of time, in seconds since tick 0.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Span {
    pub start: f64,
    pub end: f64,
}

impl Span {
    pub fn lasting(start: f64, seconds: f64) -> Self {
        Self { start, end: start + seconds }
    }

    pub fn middle(self) -> f64 {
        0.5 * (self.start + self.end)
    }
}

/// A walk at constant speed. It has a corner only if it began before the last one ended.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Motion {
    pub from: Point,
    pub corner: Point,
    pub to: Point,
    /// The share of the walk that comes before the corner.
    pub split: f64,
    pub span: Span,
}

impl Motion {
    pub fn still(at: Point) -> Self {
        Self { from: at, corner: at, to: at, split: 0.0, span: Span::default() }
    }

    /// Finishes this walk and goes on to `to`, all within `span`.
    pub fn then(&self, to: Point, span: Span) -> Self {
        let (from, corner) = (self.at(span.start), self.to);
        let first = distance(from, corner);
        let split = if first > 0.0 { first / (first + distance(corner, to)) } else { 0.0 };
        Self { from, corner, to, split, span }
    }

    pub fn is_over(&self, time: f64) -> bool {
        self.span.end <= time + INSTANT
    }

    /// Whether one more step can be added at `time` without cutting a corner.
    pub fn can_extend(&self, time: f64) -> bool {
        self.is_over(time) || self.progress(time) >= self.split - 1e-7
    }

    pub fn at(&self, time: f64) -> Point {
        if self.is_over(time) {
            return self.to;
        }
        let progress = self.progress(time);
        if progress < self.split {
            lerp(self.from, self.corner, progress / self.split)
        } else {
            lerp(
                self.corner,
                self.to,
                (progress - self.split) / (1.0 - self.split).max(f64::EPSILON),
            )
        }
    }

    fn progress(&self, time: f64) -> f64 {
        ((time - self.span.start) / (self.span.end - self.span.start)).max(0.0)
    }
}

/// Turns the unit vector `facing` about `share` of the way to `heading`.
pub fn turn(facing: Point, heading: Point, share: f64) -> Point {
    let along = facing[0] * heading[0] + facing[1] * heading[1];
    if along > 0.9999 || share >= 1.0 {
        return heading;
    }
    // A blend of opposite vectors never turns, so a wide turn aims at the right angle first.
    let side = 1f64.copysign(facing[0] * heading[1] - facing[1] * heading[0]);
    let aim = if along < 0.0 { [-facing[1] * side, facing[0] * side] } else { heading };
    direction([0.0; 2], lerp(facing, aim, share)).unwrap_or(heading)
}
