//! Errors that would come again in every frame.

use std::{collections::HashSet, fmt::Display, hash::Hash};

use bevy::prelude::*;

pub(crate) type Fault = Box<dyn std::error::Error>;

/// Logs the fault of each thing once, until it has been mended.
pub(crate) struct Faults<K = Entity>(HashSet<K>);

impl<K> Default for Faults<K> {
    fn default() -> Self {
        Self(HashSet::new())
    }
}

impl<K: Hash + Eq> Faults<K> {
    /// `failure` says what does not happen, such as "fire 4v0 cannot burn".
    pub fn note<T>(
        &mut self,
        key: K,
        failure: impl Display,
        result: Result<T, impl Display>,
    ) -> Option<T> {
        match &result {
            Ok(_) => drop(self.0.remove(&key)),
            Err(cause) if self.0.insert(key) => error!("{failure}: {cause}"),
            Err(_) => {}
        }
        result.ok()
    }
}
