//! Numbers that tell one state of the fires from any other.

use std::sync::atomic::{AtomicU64, Ordering};

/// Unique in the process.
pub(super) fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
