//! Swirls that carry particles.

use super::{
    keys::{key, keys},
    motion::Force,
    value::Curve,
};
use crate::base::bounds::Bounds;

/// The swirls are clamped to this many times their typical speed.
const HEADROOM: f32 = 2.6;

keys! {
    /// Smooth, divergence-free swirls that are added to the particles' velocity. Layers of one
    /// emitter with the same settings, strength aside, share the same swirls.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Turbulence {
        keys:
        /// Typical speed of the swirls along each axis.
        strength: Curve<f32> = 0.3.into(),
            key().draw(23).within(Bounds::LENGTH).unit("m/s").slider(0.0, 3.0);
        /// Wavelength of the largest swirls.
        size: f32 = 0.9, key().within(Bounds::SPAN).unit("m").log_slider(0.02, 10.0);
        /// How many sizes of swirl; each is a little over half the one before.
        octaves: u32 = 4, key().within(Bounds::new(1.0, 5.0)).slider(1.0, 5.0);
        /// Strength of each octave relative to the one before.
        roughness: f32 = 0.62, key().within(Bounds::new(0.0, 2.0)).slider(0.0, 1.0);
        /// How many times taller than wide the swirls are.
        stretch: f32 = 1.6, key().within(Bounds::new(0.01, 100.0)).log_slider(0.25, 4.0);
        /// Speed at which the swirls travel upward.
        rise: f32 = 1.5, key().unit("m/s").slider(0.0, 6.0);
        /// How often the largest swirls change their form.
        churn: f32 = 0.5, key().within(Bounds::FREQUENCY).unit("Hz").slider(0.0, 5.0);
    }
}

pub(super) const TURBULENCE: Force<Option<Turbulence>> = Force {
    acceleration: None,
    needs_steps: Option::is_some,
    bound: |turbulence, motion| {
        motion.turbulence = turbulence.as_ref().map_or(0.0, |t| t.strength.range().1 * HEADROOM);
    },
};
