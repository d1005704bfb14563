//! Layers that are born from another's particles.

use super::{
    event::Event,
    keys::{key, keys},
    motion::Force,
};

keys! {
    /// Makes a layer's particles the children of another's. Its shape is then laid round each parent,
    /// `rate` and `burst` count for each, and `inherit` is a share of the parent's velocity.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Parent {
        keys:
        /// The name of another layer of the effect.
        layer: String = String::new(), key().required();
        /// When a parent gives birth: all its `life`, at its `death`, or at its first `hit`.
        on: Event = Event::Life, key();
        /// Multiplies the child's colour by its parent's hue at that moment.
        color: bool = false, key();
    }
}

impl Parent {
    /// The layer called `layer`.
    pub fn new(layer: impl Into<String>, on: Event) -> Self {
        Self { layer: layer.into(), on, color: false }
    }
}

/// A child starts where its parent's steps have led.
pub(super) const PARENT: Force<Option<Parent>> =
    Force { acceleration: None, needs_steps: Option::is_some, bound: |_, _| {} };
