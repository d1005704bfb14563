//! How far a front travels in wind that changes with time.
//!
//! By Huygens' principle every burning point grows an ellipse, and in changing wind the region
//! that it reaches is the Minkowski sum of the ellipses of each moment. Support functions add
//! under that sum. So it is enough to integrate, for a fixed set of normals, the speed of a
//! straight front with that normal. A point is reached once the fronts of all normals have passed
//! it, however often the wind changed on the way.
//!
//! Only `+ - * /` and `sqrt` are used, which IEEE 754 rounds alike on every platform.

use std::sync::{Arc, LazyLock};

use super::chunked::ChunkedVec;

/// With this many normals, the polygon is at most 2 % wider than the longest ellipse.
const NORMAL_COUNT: usize = 128;
const MAX_LENGTH_TO_WIDTH: f64 = 8.0;

/// Evenly spaced unit vectors, found by bisecting the four axes.
static NORMALS: LazyLock<[[f64; 2]; NORMAL_COUNT]> = LazyLock::new(|| {
    let mut normals = [[0.0; 2]; NORMAL_COUNT];
    let mut gap = NORMAL_COUNT / 4;
    for (quarter, axis) in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]].iter().enumerate() {
        normals[quarter * gap] = *axis;
    }
    while gap > 1 {
        for index in (0..NORMAL_COUNT).step_by(gap) {
            let (a, b) = (normals[index], normals[(index + gap) % NORMAL_COUNT]);
            normals[index + gap / 2] = unit([a[0] + b[0], a[1] + b[1]]);
        }
        gap /= 2;
    }
    normals
});

/// How the front moved as it crossed a cell. The gradient of the arrival time there is
/// `direction / speed`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrontVelocity {
    /// The front's unit normal, pointing into the unburnt fuel.
    pub direction: [f32; 2],
    /// The speed along that normal, in m/s.
    pub speed: f32,
}

/// When a front reaches a point, and the index of its normal there.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub time: f64,
    pub normal: u8,
}

/// A span of constant wind. Speeds and distances are for fuel with a `spread` of 1 m/s.
struct Interval {
    start: f64,
    wind: [f32; 2],
    /// For each normal, a straight front's speed in this wind.
    speeds: [f64; NORMAL_COUNT],
    /// For each normal, the integral of the speed from time 0 to `start`.
    distances: [f64; NORMAL_COUNT],
}

impl Interval {
    fn distance(&self, normal: usize, time: f64) -> f64 {
        self.distances[normal] + self.speeds[normal] * (time - self.start)
    }
}

/// The winds that have blown so far. The last one is taken to blow for ever.
#[derive(Clone)]
pub(super) struct WindTable {
    /// Never empty: the first is still air from time 0.
    intervals: ChunkedVec<Arc<Interval>>,
}

impl WindTable {
    pub fn new() -> Self {
        let (speeds, distances) = (normal_speeds([0.0; 2]), [0.0; NORMAL_COUNT]);
        let mut intervals = ChunkedVec::default();
        intervals.push(Arc::new(Interval { start: 0.0, wind: [0.0; 2], speeds, distances }));
        Self { intervals }
    }

    /// Changes the wind from `start` on, in place of any change made at that same time. Returns
    /// whether the table changed.
    pub fn set(&mut self, start: f64, wind: [f32; 2]) -> bool {
        if self.current().wind == wind {
            return false;
        }
        self.rewind(start.next_down());
        let before = self.current();
        if before.wind != wind {
            let distances = std::array::from_fn(|normal| before.distance(normal, start));
            let speeds = normal_speeds(wind);
            self.intervals.push(Arc::new(Interval { start, wind, speeds, distances }));
        }
        true
    }

    /// Forgets the changes after `time`.
    pub fn rewind(&mut self, time: f64) {
        while self.intervals.len() > 1 && self.intervals.pop_if(|last| last.start > time).is_some()
        {
        }
    }

    pub fn wind_at(&self, time: f64) -> [f32; 2] {
        self.at(time).wind
    }

    pub fn velocity(&self, time: f64, normal: u8, spread: f32) -> FrontVelocity {
        FrontVelocity {
            direction: NORMALS[usize::from(normal)].map(|part| part as f32),
            speed: spread * self.at(time).speeds[usize::from(normal)] as f32,
        }
    }

    /// When fire that left a point at `departure` has covered `offset`, which is in metres divided
    /// by the fuel's `spread`. The search starts from the normal `hint`.
    pub fn arrival(&self, departure: f64, offset: [f64; 2], hint: u8) -> Arrival {
        let (first, current, normals) = (self.at(departure), self.current(), &*NORMALS);
        let start = departure.max(current.start);
        let time_left = |normal: usize| {
            let covered = current.distance(normal, start) - first.distance(normal, departure);
            (dot(normals[normal], offset) - covered) / current.speeds[normal]
        };

        // The reached region is convex, so where `time_left` is positive it has a single peak.
        let (mut normal, mut most) = (usize::from(hint), time_left(hint.into()));
        for step in [1, NORMAL_COUNT - 1] {
            loop {
                let next = (normal + step) % NORMAL_COUNT;
                let left = time_left(next);
                if left <= most {
                    break;
                }
                (normal, most) = (next, left);
            }
        }
        // Elsewhere the climb can end on a lesser peak.
        if most <= 0.0 {
            for (other, left) in (0..NORMAL_COUNT).map(|other| (other, time_left(other))) {
                if left > most {
                    (normal, most) = (other, left);
                }
            }
        }
        Arrival { time: start + most, normal: normal as u8 }
    }

    fn current(&self) -> &Interval {
        &self.intervals[self.intervals.len() - 1]
    }

    fn at(&self, time: f64) -> &Interval {
        if time >= self.current().start {
            return self.current();
        }
        &self.intervals[self.intervals.partition_point(|it| it.start <= time).saturating_sub(1)]
    }
}

/// The support function of the ellipse that one second of `wind` grows from its rear focus.
fn normal_speeds(wind: [f32; 2]) -> [f64; NORMAL_COUNT] {
    let wind = wind.map(f64::from);
    let (speed, downwind) = (dot(wind, wind).sqrt(), unit(wind));
    let ratio = length_to_width(speed);
    let eccentricity = (1.0 - 1.0 / (ratio * ratio)).sqrt();
    let major = (1.0 + speed) / (1.0 + eccentricity);
    let minor = major / ratio;
    NORMALS.map(|normal| {
        let to_centre = major * eccentricity * dot(normal, downwind);
        to_centre + (minor * minor + to_centre * to_centre).sqrt()
    })
}

/// Anderson's fit for a wind of `speed` m/s, as the BehavePlus fire model uses it.
fn length_to_width(speed: f64) -> f64 {
    // The ratio has reached its limit by 9 m/s.
    let speed = speed.min(9.0);
    let ratio = 0.936 * exp(0.2566 * speed) + 0.461 * exp(-0.1548 * speed) - 0.397;
    ratio.clamp(1.0, MAX_LENGTH_TO_WIDTH)
}

/// A Taylor series, accurate for `|x|` up to 3. The last bit of `f64::exp` varies by platform.
fn exp(x: f64) -> f64 {
    (1..=26).rev().fold(1.0, |sum, term| 1.0 + sum * x / f64::from(term))
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// The vector scaled to length 1, or zero if it is zero.
pub(super) fn unit(vector: [f64; 2]) -> [f64; 2] {
    let length = dot(vector, vector).sqrt();
    if length > 0.0 { vector.map(|part| part / length) } else { vector }
}
