//! An effect: the layers that make one kind of fire.

use super::layer::Layer;

/// A kind of fire: named layers of particles, such as flame, embers and smoke.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Effect {
    /// The name that scenes use for it.
    pub name: String,
    /// The layers. Those whose blend depends on order are drawn first to last.
    pub layers: Vec<Layer>,
}

impl Effect {
    /// An effect made of `layers`.
    pub fn new(name: impl Into<String>, layers: impl IntoIterator<Item = Layer>) -> Self {
        Self { name: name.into(), layers: layers.into_iter().collect() }
    }

    /// The longest that any of its particles can live, in seconds. A child counts from the birth of its
    /// first ancestor.
    pub fn longest_life(&self) -> f32 {
        (0..self.layers.len()).map(|index| self.chain_life(index)).fold(0.0, f32::max)
    }

    /// Seconds from its start until its last particle dies, or `None` if it burns for ever.
    pub fn length(&self) -> Option<f32> {
        self.families().try_fold(0.0_f32, |longest, (layer, life)| {
            let emitting = if layer.rate.max() > 0.0 { layer.duration?.max() } else { 0.0 };
            Some(longest.max(layer.delay.max() + emitting + life))
        })
    }
}
