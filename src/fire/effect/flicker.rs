//! Variations of life that shape a flame.

use super::keys::{key, keys};
use crate::base::bounds::Bounds;

keys! {
    /// A variation of life that is smooth across the shape and in time.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Flicker {
        keys:
        /// The largest change, as a share of life.
        amount: f32 = 0.3, key().share();
        /// Typical distance between tongues.
        size: f32 = 0.25, key().within(Bounds::SPAN).unit("m").log_slider(0.01, 2.0);
        /// How often the tongues change.
        rate: f32 = 3.0, key().within(Bounds::FREQUENCY).unit("Hz").slider(0.0, 15.0);
    }
}

keys! {
    /// A slightly irregular beat in the life of all particles.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Puff {
        keys:
        /// The largest change, as a share of life.
        amount: f32 = 0.2, key().share();
        /// A real fire D metres wide puffs at about 1.5 / √D.
        rate: f32 = 2.0, key().within(Bounds::FREQUENCY).unit("Hz").slider(0.0, 15.0);
    }
}
