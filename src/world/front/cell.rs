//! The flame of one burning cell over time.

use glam::{DVec2, FloatExt, IVec2, Vec2};

use crate::{
    game::spread::{Burn, Wildfire},
    world::hash::cell_draws,
};

/// A flame starts this far before its cell's centre, and stops as far past it.
const RUN: f32 = 0.55;
/// Metres by which a flame is set off its cell's centre, at most, to hide the grid.
const JITTER: f32 = 0.35;
/// A flame stands tall while the front goes this many metres, within the limits in seconds.
const DEPTH: f32 = 1.9;
pub(super) const TALL_SECONDS: [f32; 2] = [0.9, 8.0];
/// The share of cells that keep a low flame for all their burn, and its strength.
const LINGERING: f32 = 0.3;
const LOW: f32 = 0.16;
/// Flames grow with the front's speed to this power, as they do by Byram's law.
const SPEED_EXPONENT: f32 = 0.46;
const SIZES: [f32; 2] = [0.65, 1.35];
/// Fuel is never even: patches of these many metres change its flames' size by up to these shares.
const PATCHES: [(i32, f32); 2] = [(5, 0.25), (23, 0.3)];

pub(super) struct CellFlame {
    pub cell: IVec2,
    /// The way that the front goes.
    pub direction: Vec2,
    /// Multiplies the flame's lengths.
    pub size: f32,
    centre: DVec2,
    speed: f32,
    lit: f64,
    tall_seconds: f32,
    /// 0 if it does not linger.
    low_seconds: f32,
    /// When it was doused, if it was.
    end: f64,
}

impl CellFlame {
    pub fn new(wildfire: &Wildfire, burn: Burn) -> Option<Self> {
        let (fuel, cell) = (wildfire.map().fuel(burn.cell)?, IVec2::new(burn.cell.x, burn.cell.y));
        let [x, y, linger, size] = cell_draws(cell);
        let front = wildfire.front_velocity(burn.cell);
        // Where an ignition or an ember lit the cell, the flame stands still.
        let direction = front.map_or(Vec2::from_angle(x * 7.0), |front| front.direction.into());
        let pace = front.map_or(fuel.spread, |front| front.speed);
        let is_doused = burn.out < burn.lit + f64::from(fuel.burn) - 1e-6;
        Some(Self {
            cell,
            direction,
            size: (pace / fuel.spread.max(1e-6)).powf(SPEED_EXPONENT).clamp(SIZES[0], SIZES[1])
                * (0.9 + 0.2 * size)
                * patchiness(cell),
            centre: cell.as_dvec2() + ((Vec2::new(x, y) - 0.5) * 2.0 * JITTER).as_dvec2(),
            speed: front.map_or(0.0, |front| front.speed),
            lit: burn.lit,
            tall_seconds: (DEPTH / pace.max(1e-6)).clamp(TALL_SECONDS[0], TALL_SECONDS[1]),
            low_seconds: if linger < LINGERING || fuel.spread == 0.0 { fuel.burn } else { 0.0 },
            end: if is_doused { burn.out } else { f64::MAX },
        })
    }

    /// The time from which it has no strength.
    pub fn out(&self) -> f64 {
        self.end.min(self.lit + f64::from(self.tall_seconds.max(self.low_seconds)))
    }

    /// From 0 to 1.
    pub fn strength(&self, time: f64) -> f32 {
        if time <= self.lit || time >= self.out() {
            return 0.0;
        }
        let age = (time - self.lit) as f32;
        let along = age / self.tall_seconds;
        let tall = (along / 0.15).min((1.0 - along) / 0.55).clamp(0.0, 1.0);
        let low = LOW * (2.0 * (1.0 - age / self.low_seconds)).clamp(0.0, along.min(1.0));
        (tall * tall).max(low)
    }

    pub fn position(&self, time: f64) -> DVec2 {
        let run = if self.speed > 0.0 { RUN } else { 0.0 };
        let ahead = (self.speed * (time - self.lit) as f32 - run).min(run);
        self.centre + (self.direction * ahead).as_dvec2()
    }
}

/// Smooth value noise about 1.
fn patchiness(cell: IVec2) -> f32 {
    let octaves = PATCHES.map(|(side, amount)| {
        let (corner, within) =
            (cell.div_euclid(IVec2::splat(side)), cell.rem_euclid(IVec2::splat(side)));
        let Vec2 { x, y } = within.as_vec2() / side as f32;
        let [a, b, c, d] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|step| cell_draws(corner + step + side)[0]);
        amount * (2.0 * a.lerp(b, x).lerp(c.lerp(d, x), y) - 1.0)
    });
    1.0 + octaves.iter().sum::<f32>()
}
