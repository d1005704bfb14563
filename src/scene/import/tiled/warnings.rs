//! The warnings about one map.

use std::{
    cell::{Cell, RefCell},
    path::Path,
};

use crate::base::error::Diagnostic;

const MAX_WARNINGS: usize = 100;

/// Shared by every element of every open file, hence the cells.
#[derive(Default)]
pub(super) struct Warnings {
    kept: RefCell<Vec<Diagnostic>>,
    dropped: Cell<usize>,
}

impl Warnings {
    /// Past the limit it is only counted, since finding its line takes a pass over the file.
    pub fn add(&self, warning: impl FnOnce() -> Diagnostic) {
        if self.kept.borrow().len() == MAX_WARNINGS {
            return self.dropped.update(|count| count + 1);
        }
        let mut warning = warning();
        // A map may be one long line, which must not be kept a hundred times.
        warning.place.take_if(|place| place.text.len() > 4096);
        self.kept.borrow_mut().push(warning);
    }

    pub fn take(&self, map: &Path) -> Vec<Diagnostic> {
        let (mut warnings, dropped) = (self.kept.take(), self.dropped.take());
        if dropped > 0 {
            let message = format!("there are {dropped} more warnings");
            warnings.push(Diagnostic::new(message).in_file(map));
        }
        warnings
    }
}
