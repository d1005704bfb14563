//! Turbulence, flicker, puffing and gusts, each a sum of travelling waves.
//!
//! Waves need no texture, agree across drivers, and loop once their rates are rounded to whole
//! turns a period.

use std::f32::consts::TAU;

use glam::{Mat3, Vec3};

use super::layout::Wave;
use crate::fire::{
    Settings,
    effect::{Flicker, Puff, Turbulence},
};

/// Each octave's waves are this many times shorter than those of the one before.
const LACUNARITY: f32 = 1.83;
const SQUARED: f32 = LACUNARITY * LACUNARITY;
const FINENESS: [f32; 5] = [1.0, LACUNARITY, SQUARED, LACUNARITY * SQUARED, SQUARED * SQUARED];

/// The tick rate at which a fire's seed counts as so many ticks. At any other the flame is the same,
/// and only stepped more or less finely.
const SEED_TICK_RATE: f64 = 60.0;

/// A fire's seed is a time anywhere in 2^32 ticks, so the last bit of `hertz` decides the phase. It
/// must not pass through `f32`'s sines or powers, which differ by platform. Those of `f64` round to
/// the same `f32` everywhere.
fn wave(slope: Vec3, amplitude: Vec3, hertz: f32, settings: &Settings) -> Wave {
    let rate_at = |tick_rate: f64| {
        let rate = f64::from(hertz) / tick_rate;
        let period = settings.period.map(|period| (period * tick_rate).round().max(1.0));
        period.map_or(rate, |period| (rate * period).round() / period)
    };
    let step = |rate: f64| (rate.rem_euclid(1.0) * 2_f64.powi(32)).round() as u64 as u32;
    let rate = rate_at(settings.tick_rate);
    Wave {
        slope: slope.into(),
        step: step(rate),
        amplitude: amplitude.into(),
        rate: rate as f32,
        seed_step: step(rate_at(SEED_TICK_RATE)),
        ..Wave::default()
    }
}

/// A tick of a fire's clock, and the fire's seed.
pub(super) type WaveTime = [u32; 2];

/// The twin of `wave` in `layer.wgsl`.
fn parabolic_sine(turns: f32) -> f32 {
    let x = turns - turns.round();
    x * (8.0 - 16.0 * x.abs())
}

impl Wave {
    /// Its value at the origin, from -1 to 1, `early` ticks before `time`.
    pub(super) fn at(&self, time: WaveTime, early: f32) -> f32 {
        parabolic_sine(self.phase(time, early))
    }

    /// Its velocity at `place`, `seconds` after the clock's zero.
    pub(super) fn swirl(&self, place: Vec3, seconds: f32, tick_seconds: f32) -> Vec3 {
        let turns = Vec3::from(self.slope).dot(place) + self.rate * seconds / tick_seconds;
        Vec3::from(self.amplitude) * parabolic_sine(turns)
    }

    /// The sum of `waves` at `place`, `early` ticks before `time`.
    pub(crate) fn sum(waves: &[Self], place: Vec3, time: WaveTime, early: f32) -> Vec3 {
        let value = |wave: &Self| {
            let turns = Vec3::from(wave.slope).dot(place) + wave.phase(time, early);
            Vec3::from(wave.amplitude) * parabolic_sine(turns)
        };
        waves.iter().map(value).sum()
    }

    /// In turns.
    pub(super) fn phase(&self, [tick, seed]: WaveTime, early: f32) -> f32 {
        let turns = tick.wrapping_mul(self.step).wrapping_add(seed.wrapping_mul(self.seed_step));
        turns as i32 as f32 / 2_f32.powi(32) - early * self.rate
    }
}

/// A frame that shares no axis with those of the other octaves.
fn basis(octave: u32) -> Mat3 {
    let [(sy, cy), (sx, cx), (sz, cz)] =
        [(0.5, 2.4), (0.62, 1.1), (0.79, 1.9)].map(|(start, turn): (f32, f32)| {
            let (sin, cos) = f64::from(start + turn * octave as f32).sin_cos();
            (sin as f32, cos as f32)
        });
    Mat3::from_cols_array(&[cy, 0.0, -sy, 0.0, 1.0, 0.0, sy, 0.0, cy])
        * Mat3::from_cols_array(&[1.0, 0.0, 0.0, 0.0, cx, sx, 0.0, -sx, cx])
        * Mat3::from_cols_array(&[cz, sz, 0.0, -sz, cz, 0.0, 0.0, 0.0, 1.0])
}

/// Three waves an octave, scaled so that their root mean square along an axis is 1.
pub(super) fn swirls(turbulence: &Turbulence, settings: &Settings) -> [Wave; 15] {
    let gain = |octave: u32| turbulence.roughness.powi(octave as i32);
    let power: f32 = (0..turbulence.octaves).map(|octave| gain(octave).powi(2) / 2.0).sum();
    let squash = Vec3::new(1.0, 1.0 / turbulence.stretch, 1.0);
    std::array::from_fn(|index| {
        let (octave, axis) = (index as u32 / 3, index % 3);
        if octave >= turbulence.octaves {
            return Wave::default();
        }
        let basis = basis(octave);
        let fineness = FINENESS[octave as usize] * [1.0, 1.17, 0.87][axis];
        let slope = basis.col(axis) * squash * fineness / turbulence.size;
        // Stretched with the pattern, the motion stays square to the slope.
        let amplitude =
            (basis.col((axis + 1) % 3) / squash).normalize() * gain(octave) / power.sqrt();
        let churn = turbulence.churn
            * f64::from(fineness).powf(f64::from(2.0_f32 / 3.0)) as f32
            * [1.0, -0.79, 0.61][(index + index / 3) % 3];
        wave(slope, amplitude, churn - slope.y * turbulence.rise, settings)
    })
}

pub(super) fn flickers(flicker: Flicker, settings: &Settings) -> [Wave; 4] {
    // Heading in turns, relative fineness, relative rate and amplitude.
    let waves = [
        (0.03, 0.5, 0.5, 0.42),
        (0.36, 0.63, -0.39, 0.38),
        (0.7, 0.93, 0.83, 0.26),
        (0.21, 1.7, -1.21, 0.16),
    ];
    waves.map(|(heading, fineness, rate, amplitude): (f32, f32, f32, f32)| {
        let slope = Vec3::new((heading * TAU).cos(), 0.4 * rate, (heading * TAU).sin());
        wave(slope * fineness / flicker.size, Vec3::X * amplitude, rate * flicker.rate, settings)
    })
}

/// A beat, and two weaker ones that keep it from sounding like a clock. Amplitudes sum to 1.
pub(super) fn puffs(puff: Puff, settings: &Settings) -> [Wave; 3] {
    [(1.0, 0.62), (0.37, 0.2), (1.53, 0.18)].map(|(rate, amplitude): (f32, f32)| {
        wave(Vec3::ZERO, Vec3::X * amplitude, rate * puff.rate, settings)
    })
}

/// Along each axis the amplitudes sum to 1.
pub(super) fn gusts(settings: &Settings) -> [Wave; 3] {
    let waves = [(0.13, [0.5, 0.2, -0.3]), (0.31, [0.3, 0.5, 0.5]), (0.83, [0.2, -0.3, 0.2])];
    waves.map(|(hertz, amplitude)| wave(Vec3::ZERO, amplitude.into(), hertz, settings))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Any other steps are another flame, in every stored scene.
    #[test]
    fn the_swirls_have_the_same_steps_on_every_platform() {
        let turbulence = Turbulence { octaves: 5, ..Turbulence::default() };
        let steps = swirls(&turbulence, &Settings::default()).map(|wave| wave.step);
        #[rustfmt::skip]
        let expected = [
            4287649353, 4213596288, 57589871, 4261516064, 14915501, 166197282, 4108699324, 55115358,
            10988450, 186676361, 267442483, 4082450466, 3935605180, 272760610, 3765000192,
        ];
        assert_eq!(steps, expected);
    }
}
