//! The distinct effects of one `Fires`.
//!
//! Fires that share an effect's `Arc` are drawn together, which decides the order of their particles.
//! Equal effects are given one `Arc`, so that a frame is the same whether a fire was spawned before
//! a save or after its load.

use std::sync::{Arc, Weak};

use super::effect::Effect;

/// Each has been checked, and cannot change in place while there is a weak pointer to it.
#[derive(Clone, Debug, Default)]
pub(super) struct EffectsInUse(Vec<Weak<Effect>>);

impl EffectsInUse {
    /// The one that equals `effect`.
    pub fn find(&self, effect: &Arc<Effect>) -> Option<Arc<Effect>> {
        if self.0.iter().rev().any(|known| known.as_ptr() == Arc::as_ptr(effect)) {
            return Some(effect.clone());
        }
        self.0.iter().filter_map(Weak::upgrade).find(|known| known == effect)
    }

    /// Replaces a checked `effect` with the one that equals it, or adds it.
    pub fn share(&mut self, effect: &mut Arc<Effect>) {
        if let Some(known) = self.find(effect) {
            *effect = known;
        } else {
            self.0.retain(|known| known.strong_count() > 0);
            self.add(effect);
        }
    }

    /// Adds a checked `effect` that equals no other.
    pub fn add(&mut self, effect: &Arc<Effect>) {
        self.0.push(Arc::downgrade(effect));
    }
}
