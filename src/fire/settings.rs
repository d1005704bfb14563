//! Settings that hold for every fire of a simulation.

use super::{control::Keyframe, effect::Spread};

/// Settings that hold for every fire of a simulation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Another seed gives other flames.
    pub seed: u64,
    /// Simulation steps a second.
    pub tick_rate: f64,
    /// In metres a second; the variance is the strength of gusts. Layers feel it through `drag`.
    pub wind: Spread<[f32; 3]>,
    /// The wind over time. If there are any, they replace the mean of `wind`.
    pub wind_keys: Vec<Keyframe<[f32; 3]>>,
    /// Makes births and flow repeat exactly after this many seconds, rounded to whole ticks. A fire
    /// that lasts as long has then been burning for ever. Any other starts and stops in each period,
    /// without `prewarm`, and a `repeat` moves to the nearest that divides the period.
    pub period: Option<f64>,
    /// How many particles are spent, and where.
    pub detail: Detail,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            tick_rate: 60.0,
            wind: Spread::default(),
            wind_keys: Vec::new(),
            period: None,
            detail: Detail::default(),
        }
    }
}

impl Settings {
    pub(crate) fn period_ticks(&self) -> Option<i64> {
        self.period.map(|period| ((period * self.tick_rate).round() as i64).max(1))
    }

    /// The first tick at or after `time`, and the ticks by which it is later. A time that misses a
    /// tick only by rounding is on it.
    pub(crate) fn tick_at(&self, time: f64) -> (i64, f64) {
        let ticks = time * self.tick_rate;
        if (ticks - ticks.round()).abs() < 1e-6 {
            return (ticks.round() as i64, 0.0);
        }
        // Rounded so that times a whole number of ticks apart lag by exactly as much.
        (ticks.ceil() as i64, ((ticks.ceil() - ticks) * 65536.0).round() / 65536.0)
    }
}

/// How many particles are spent, and where. Every kind of thinning keeps a fire's light.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detail {
    /// How attributes are drawn at birth.
    pub sampling: Sampling,
    /// How births fall with distance.
    pub lod: Lod,
    /// The share of flame left undrawn, from 0 to 1; at least one particle in twenty is drawn.
    /// Opaque layers also lose births, and the smoke that is hidden.
    pub cull: f32,
    /// What decides which particles `cull` leaves out.
    pub importance: Importance,
    /// Ticks for which a record of importance is reused.
    pub refresh: u32,
    /// The most particles alive at once.
    pub budget: u32,
}

impl Default for Detail {
    fn default() -> Self {
        Self {
            sampling: Sampling::Even,
            lod: Lod::Screen,
            cull: 0.0,
            importance: Importance::Both,
            refresh: 3,
            budget: 2_000_000,
        }
    }
}

/// How attributes are drawn at birth. Both are uniform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sampling {
    /// From a low-discrepancy sequence, which leaves no grain.
    #[default]
    Even,
    /// From a hash: white noise.
    Random,
}

/// How the share of births that take place falls with distance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Lod {
    /// Every birth takes place.
    Off,
    /// Follows the fire's size in pixels.
    #[default]
    Screen,
    /// A straight line from all births at `near` to `floor` of them at `far`.
    #[non_exhaustive]
    Linear {
        /// In metres.
        near: f32,
        /// In metres.
        far: f32,
        /// From 0 to 1.
        floor: f32,
    },
}

impl Lod {
    /// The [`Linear`](Self::Linear) rule.
    pub const fn linear(near: f32, far: f32, floor: f32) -> Self {
        Self::Linear { near, far, floor }
    }
}

/// What makes a particle worth drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Importance {
    /// The visual factor × the curvature factor.
    #[default]
    Both,
    /// How much it would change its pixel.
    Visual,
    /// How curved the picture's brightness is where it lies.
    Curvature,
    /// Nothing: plain thinning.
    None,
}
