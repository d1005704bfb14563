//! Burning that starts at a point and spreads over a shape.

use glam::Vec3;

use super::keys::{key, keys};
use crate::base::{bounds::Bounds, limits::MAX_TIME};

keys! {
    /// Burning that starts at a point when the effect does, and spreads over the layer's shape.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Creep {
        keys:
        /// Where it starts, measured as the shape is.
        from: [f32; 3] = [0.0; 3], key().unit("m").slider(-2.0, 2.0);
        /// Sideways.
        speed: f32 = 0.1, key().within(Bounds::SPAN).unit("m/s").log_slider(0.01, 5.0);
        /// How many times as fast it climbs.
        rise: f32 = 3.0, key().within(Bounds::new(1.0, 100.0)).slider(1.0, 10.0);
        /// The time in which flames at one place grow to their full height, and in which they die down.
        grow: f32 = 1.0, key().within(Bounds::SPAN).unit("s").log_slider(0.1, 10.0);
        /// How long one place burns.
        burn: f32 = MAX_TIME as f32, key().within(Bounds::TIME).unit("s").log_slider(1.0, 600.0);
    }
}

impl Creep {
    /// The front is an ellipsoid with a focus at `from`, and this is its eccentricity.
    pub(crate) fn eccentricity(&self) -> f32 {
        1.0 - self.rise.recip()
    }

    /// The share of their full life that births at `place` get. Its twin is in `birth.wgsl`.
    pub(crate) fn share(&self, place: Vec3, seconds: f32) -> f32 {
        let way = place - Vec3::from(self.from);
        let alight = seconds - (way.length() - self.eccentricity() * way.y) / self.speed;
        (alight.min(self.burn - alight) / self.grow).clamp(0.0, 1.0)
    }
}
