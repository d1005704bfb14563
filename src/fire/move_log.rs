//! Which part of a fire's track the latest calls have left as it was.
//!
//! A move changes only the end of the track. So a frame can copy most of a fire's history from the
//! frame before, instead of sampling the whole track again.

use super::revision::new_revision;

/// Enough for a host that moves and turns a fire a few times a frame.
const REMEMBERED: usize = 8;

/// The track's latest revisions, newest first. Each has the time before which it is the same as now.
#[derive(Clone, Copy, Debug)]
pub(super) struct MoveLog([(u64, f64); REMEMBERED]);

impl Default for MoveLog {
    /// Of a track that has nothing in common with any other.
    fn default() -> Self {
        Self([(new_revision(), f64::INFINITY); REMEMBERED])
    }
}

impl MoveLog {
    pub fn revision(&self) -> u64 {
        self.0[0].0
    }

    pub fn note_change_from(&mut self, time: f64) {
        self.0.iter_mut().for_each(|(_, same_until)| *same_until = same_until.min(time));
        self.0.rotate_right(1);
        self.0[0] = (new_revision(), f64::INFINITY);
    }

    /// The time before which the track is as it was at `revision`, if that is known.
    pub fn same_until(&self, revision: u64) -> Option<f64> {
        self.0.iter().find(|entry| entry.0 == revision).map(|entry| entry.1)
    }
}
