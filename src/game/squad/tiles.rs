//! Who is on each cell: an index of the actors by cell.

use std::num::NonZeroU32;

use super::body::Id;

/// An `Option<Id>` in four bytes.
#[derive(Clone, Copy, Default)]
pub struct PackedId(Option<NonZeroU32>);

impl PackedId {
    pub fn new(id: Option<Id>) -> Self {
        Self(id.and_then(|id| NonZeroU32::new(id as u32 + 1)))
    }

    pub fn get(self) -> Option<Id> {
        self.0.map(|id| id.get() as Id - 1)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Tile {
    /// A monster, an `optimal` follower, or a leader that has lent the cell it stands on.
    pub holder: PackedId,
    /// The leader of the resting squad that has a slot here.
    pub claimant: PackedId,
    /// How many leaders stand here.
    pub leaders: u32,
    /// Their ids, xored: the id itself where there is one.
    leader_ids: u32,
    /// The last tick in which a leader was to step here.
    pub reserved_at: u32,
}

impl Tile {
    /// Adds a leader with a `change` of 1, or takes it away with -1.
    pub fn count_leader(&mut self, id: Id, change: i32) {
        self.leaders = self.leaders.wrapping_add_signed(change);
        self.leader_ids ^= id as u32;
    }

    pub fn sole_leader(&self) -> Option<Id> {
        (self.leaders == 1).then_some(self.leader_ids as Id)
    }
}
