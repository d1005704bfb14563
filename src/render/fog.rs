//! A host's fog, as it dims the fire.

use crate::base::{bounds::Bounds, error::Result};

/// Fog between the camera and each particle. Flame fades in it and smoke takes its colour, but the
/// light that a fire casts stays as it is. The host fogs its own scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// Linear RGB.
    pub color: [f32; 3],
    /// How it builds up with the distance from the camera.
    pub falloff: Falloff,
    /// The most that it hides, from 0 to 1.
    pub opacity: f32,
    /// Makes it e times thinner with each rise of this many metres.
    pub height: Option<f32>,
    /// With `height`, the y at which it is as thick as `falloff` says.
    pub base: f64,
}

/// How much of what is d metres away shows through a [`Fog`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Falloff {
    /// All up to `start`, and none from `end` on.
    Linear {
        /// In metres.
        start: f32,
        /// In metres.
        end: f32,
    },
    /// exp(−`density` d)
    Exponential {
        /// In a metre.
        density: f32,
    },
    /// exp(−(`density` d)²)
    ExponentialSquared {
        /// In a metre.
        density: f32,
    },
}

impl Fog {
    /// Fog that is the same at every height, and can hide everything.
    pub const fn new(color: [f32; 3], falloff: Falloff) -> Self {
        Self { color, falloff, opacity: 1.0, height: None, base: 0.0 }
    }

    pub(super) fn check(&self) -> Result<()> {
        Bounds::LIGHT.check_all("fog.color", self.color)?;
        Bounds::SHARE.check("fog.opacity", self.opacity)?;
        Bounds::POSITION.check("fog.base", self.base)?;
        self.height.map_or(Ok(()), |height| Bounds::SPAN.check("fog.height", height))?;
        match self.falloff {
            Falloff::Linear { start, end } => {
                Bounds::POSITION.check("fog.start", start)?;
                Bounds::new(start.into(), Bounds::POSITION.max).check("fog.end", end)?;
            }
            Falloff::Exponential { density } | Falloff::ExponentialSquared { density } => {
                Bounds::LENGTH.check("fog.density", density)?;
            }
        }
        Ok(())
    }

    /// `falloff` of `FogParams`, in `particle.wgsl`.
    pub(super) fn coefficients(&self) -> [f32; 4] {
        match self.falloff {
            Falloff::Linear { start, end } => [start, (end - start).max(1e-6).recip(), 0.0, 0.0],
            Falloff::Exponential { density } => [0.0, 0.0, density, 0.0],
            Falloff::ExponentialSquared { density } => [0.0, 0.0, 0.0, density],
        }
    }
}
