//! Motion on a spiral.

use super::{
    keys::{key, keys},
    motion::Force,
    value::{Curve, Spread},
};

keys! {
    /// Motion on a spiral round the layer's axis, starting at its `heading`.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Orbit {
        keys:
        /// Distance from the axis. It may be negative.
        radius: Curve<f32> = 1.0.into(), key().draw(39).unit("m").slider(0.0, 5.0);
        /// Round the axis.
        speed: Spread<f32> = 90.0.into(), key().draw(41).unit("°/s").slider(-720.0, 720.0);
    }
}

pub(super) const ORBIT: Force<Option<Orbit>> = Force {
    acceleration: None,
    needs_steps: Option::is_some,
    bound: |orbit, motion| {
        let range = orbit.as_ref().map(|orbit| orbit.radius.range());
        motion.orbit = range.map(|(least, most)| most.max(-least));
    },
};
