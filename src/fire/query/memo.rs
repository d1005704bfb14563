//! Where `Fires` keeps what its queries have worked out, and notes what has changed since.

use std::{
    any::Any,
    fmt,
    sync::{Arc, Mutex, PoisonError},
};

use crate::{
    base::limits::MAX_EMITTERS,
    fire::{instance::FireId, revision::new_revision},
};

/// A value that the first query makes. Its type is erased because the modules that define it read
/// `Fires`, which therefore cannot name it.
#[derive(Default)]
pub(super) struct Slot(Option<Box<dyn Any + Send>>);

impl Slot {
    pub fn get<T: Any + Default + Send>(&mut self) -> &mut T {
        let value = self.0.get_or_insert_with(|| Box::new(T::default()));
        value.downcast_mut().expect("each slot is used for one type")
    }
}

#[derive(Default)]
pub(super) struct Own {
    pub index: Slot,
    pub changed: Vec<FireId>,
    pub has_new_surroundings: bool,
}

pub(in crate::fire) struct Memo {
    /// New with every change but that of the time.
    pub stamp: u64,
    pub(super) own: Mutex<Own>,
    /// Clones share it, so that a rollback traces no effect again.
    pub(super) models: Arc<Mutex<Slot>>,
}

impl Memo {
    fn change(&mut self) -> &mut Own {
        self.stamp = new_revision();
        self.own.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that a fire was added, changed or removed.
    pub fn note(&mut self, id: FireId) {
        let own = self.change();
        if own.changed.len() >= MAX_EMITTERS {
            *own = Own::default();
        } else if own.index.0.is_some() {
            own.changed.push(id);
        }
    }

    /// Notes that the wind or a collider has changed.
    pub fn note_surroundings(&mut self) {
        self.change().has_new_surroundings = true;
    }

    /// Notes that every fire may have changed, though no effect has.
    pub fn note_all(&mut self) {
        *self.change() = Own::default();
    }
}

impl Default for Memo {
    fn default() -> Self {
        Self { stamp: new_revision(), own: Mutex::default(), models: Arc::default() }
    }
}

impl Clone for Memo {
    fn clone(&self) -> Self {
        Self { stamp: self.stamp, own: Mutex::default(), models: self.models.clone() }
    }
}

impl fmt::Debug for Memo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memo").finish_non_exhaustive()
    }
}
