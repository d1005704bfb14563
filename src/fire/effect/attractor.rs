//! A pull towards a point.

use glam::Vec3;

use super::{
    keys::{key, keys},
    motion::Force,
    value::Spread,
};
use crate::base::{aabb::Aabb, bounds::Bounds};

keys! {
    /// A pull towards a point.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Attractor {
        keys:
        /// From the emitter, along the world's axes.
        position: [f32; 3] = [0.0, 1.0, 0.0], key().unit("m").slider(-5.0, 5.0);
        /// The acceleration far from the point. Below 0 it pushes away.
        strength: Spread<f32> = 5.0.into(), key().draw(49).unit("m/s²").slider(-20.0, 20.0);
        /// Within about this distance the pull fades, so that particles can settle.
        radius: f32 = 0.1, key().within(Bounds::SPAN).unit("m").log_slider(0.01, 2.0);
    }
}

pub(super) const ATTRACTOR: Force<Option<Attractor>> = Force {
    acceleration: Some(("attractor", |attractor, m| {
        attractor.map_or(Vec3::ZERO, |Attractor { position, strength, radius }| {
            let toward = Vec3::from(position) - m.place;
            strength.at(m.draw) * toward / toward.length().hypot(radius)
        })
    })),
    needs_steps: Option::is_some,
    bound: |attractor, motion| {
        motion.accelerate(Aabb::ball(attractor.map_or(0.0, |a| a.strength.largest())))
    },
};
