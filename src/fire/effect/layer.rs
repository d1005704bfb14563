//! One population of particles: how they are born, how they move and how they look.

use std::sync::Arc;

use super::{Curve, Shape, Spread};
use crate::base::image::Image;

/// One population of particles. Units are metres, seconds, kilograms, kelvin and degrees.
///
/// The variance of `rate`, `burst`, `delay` and `duration` is drawn once for each emitter; every
/// other variance once for each particle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Its name within the effect.
    pub name: String,
    /// A layer that is not enabled emits nothing.
    pub enabled: bool,

    /// Births a second.
    pub rate: Spread<f32>,
    /// Births all at once, when the layer starts.
    pub burst: Spread<f32>,
    /// Seconds from the emitter's start to the layer's.
    pub delay: Spread<f32>,
    /// Seconds for which `rate` lasts; `None` is until the emitter stops.
    pub duration: Option<Spread<f32>>,
    /// Seconds that a particle lives. One that draws zero or less is never alive.
    pub life: Spread<f32>,
    /// The share of life lost at the rim of the shape, which narrows a flame towards its tip.
    pub taper: f32,
    /// Varies life with the place and time of birth, which tears off tongues.
    pub flicker: Option<Flicker>,
    /// Varies life with the time of birth alone, so that the whole flame swells and sinks.
    pub puff: Option<Puff>,

    /// Where particles are born.
    pub shape: Shape,
    /// The direction that `shape`, `heading`, `pull`, `tangential` and `orbit` are laid round.
    pub axis: [f32; 3],
    /// Added to the place of birth.
    pub position: Spread<[f32; 3]>,
    /// At birth, in metres a second.
    pub velocity: Spread<[f32; 3]>,
    /// Added to the velocity along the shape's outward direction, or along `heading`.
    pub speed: Spread<f32>,
    /// An angle round the axis that replaces the outward direction, and starts an `orbit`.
    pub heading: Option<Spread<f32>>,
    /// The share of the emitter's own velocity that a particle is born with.
    pub inherit: Spread<f32>,

    /// A constant force in newtons, along the world's axes.
    pub force: Spread<[f32; 3]>,
    /// Divides `force`.
    pub mass: Spread<f32>,
    /// Upward acceleration.
    pub buoyancy: Curve<f32>,
    /// The rate, per second, at which velocity relaxes to the wind's.
    pub drag: Spread<f32>,
    /// Acceleration towards the axis, for each metre from it.
    pub pull: Spread<f32>,
    /// Acceleration away from the emitter.
    pub radial: Spread<f32>,
    /// Acceleration round the axis.
    pub tangential: Spread<f32>,
    /// A swirling flow that carries the particles.
    pub turbulence: Option<Turbulence>,
    /// The share of its speed that a particle keeps on hitting the ground, y = 0. With `None` it
    /// falls through.
    pub bounce: Option<Spread<f32>>,
    /// Circles the axis in place of all other motion.
    pub orbit: Option<Orbit>,

    /// The edge of a camera-facing square.
    pub size: Curve<f32>,
    /// Linear RGB, which may exceed 1; display values if `display` is set.
    pub color: Curve<[f32; 3]>,
    /// Strength at the particle's centre: see [`Blend`].
    pub alpha: Curve<f32>,
    /// Multiplies `color` by a black body's colour, and by (temperature / 1500 K)⁴.
    pub temperature: Option<Curve<f32>>,
    /// Of a textured particle, clockwise on screen.
    pub rotation: Curve<f32>,
    /// Seconds of its motion over which a particle is smeared. Its light stays the same.
    pub streak: Spread<f32>,
    /// The share of its own fire's light that a particle reflects, so that smoke glows.
    pub glow: Spread<f32>,
    /// How it combines with what is behind it.
    pub blend: Blend,
    /// Blends display values after the tone curve, as 2D engines do, instead of linear light.
    pub display: bool,
    /// Replaces the round kernel (1 − r²)².
    pub texture: Option<Arc<Image>>,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            name: "layer".into(),
            enabled: true,
            rate: 100.0.into(),
            burst: 0.0.into(),
            delay: 0.0.into(),
            duration: None,
            life: 1.0.into(),
            taper: 0.0,
            flicker: None,
            puff: None,
            shape: Shape::Point,
            axis: [0.0, 1.0, 0.0],
            position: Spread::default(),
            velocity: Spread::default(),
            speed: 0.0.into(),
            heading: None,
            inherit: 0.0.into(),
            force: Spread::default(),
            mass: 1.0.into(),
            buoyancy: 0.0.into(),
            drag: 0.0.into(),
            pull: 0.0.into(),
            radial: 0.0.into(),
            tangential: 0.0.into(),
            turbulence: None,
            bounce: None,
            orbit: None,
            size: 0.1.into(),
            color: [1.0; 3].into(),
            alpha: 1.0.into(),
            temperature: None,
            rotation: 0.0.into(),
            streak: 0.0.into(),
            glow: 0.0.into(),
            blend: Blend::Add,
            display: false,
            texture: None,
        }
    }
}

impl Layer {
    /// The longest that a particle can live, in seconds.
    pub(crate) fn longest_life(&self) -> f32 {
        let flicker = self.flicker.map_or(0.0, |flicker| flicker.amount);
        let puff = self.puff.map_or(0.0, |puff| puff.amount);
        (self.life.max() * (1.0 + flicker) * (1.0 + puff)).max(0.0)
    }
}

/// How a layer combines with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Adds colour × alpha.
    #[default]
    Add,
    /// Absorbs, with alpha as optical depth, and tends to its colour where thick. Needs no sorting.
    Smoke,
    /// Covers, with alpha as opacity. Sorted back to front.
    Alpha,
    /// Brightens towards white without passing it. Only on display values.
    Screen,
    /// Invisible, but bends what is behind it by alpha × the particle's size.
    Haze,
}

/// A smooth, swirling, divergence-free flow that is added to the particles' velocity. Layers of
/// one emitter with the same settings, strength aside, share one flow.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turbulence {
    /// Typical speed of the flow along each axis, over a particle's life.
    pub strength: Curve<f32>,
    /// Wavelength of the largest swirls.
    pub size: f32,
    /// How many sizes of swirl, from 1 to 5; each is a little over half the one before.
    pub octaves: u32,
    /// Strength of each octave relative to the one before.
    pub roughness: f32,
    /// How many times taller than wide the swirls are.
    pub stretch: f32,
    /// Speed at which the swirls travel upward.
    pub rise: f32,
    /// How often the largest swirls change their form, in hertz.
    pub churn: f32,
}

impl Default for Turbulence {
    fn default() -> Self {
        Self {
            strength: 0.3.into(),
            size: 0.9,
            octaves: 4,
            roughness: 0.62,
            stretch: 1.6,
            rise: 1.5,
            churn: 0.5,
        }
    }
}

/// A variation of life that is smooth across the shape and in time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flicker {
    /// The largest change, as a share of life, from 0 to 1.
    pub amount: f32,
    /// Typical distance between tongues.
    pub size: f32,
    /// How often the tongues change, in hertz.
    pub rate: f32,
}

impl Default for Flicker {
    fn default() -> Self {
        Self { amount: 0.3, size: 0.25, rate: 3.0 }
    }
}

/// A slightly irregular beat in the life of all particles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puff {
    /// The largest change, as a share of life, from 0 to 1.
    pub amount: f32,
    /// In hertz. A real fire D metres wide puffs at about 1.5 / √D.
    pub rate: f32,
}

impl Default for Puff {
    fn default() -> Self {
        Self { amount: 0.2, rate: 2.0 }
    }
}

/// Motion on a spiral round the layer's axis, starting at its `heading`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Orbit {
    /// Distance from the axis, over a particle's life. It may be negative.
    pub radius: Curve<f32>,
    /// In degrees a second.
    pub speed: Spread<f32>,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { radius: 1.0.into(), speed: 90.0.into() }
    }
}
