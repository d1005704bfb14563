//! Why a squad, a monster or an order was refused.

use crate::game::grid::Cell;

/// A squad, monster or order that does not fit the map. The crowd is left as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause}")]
pub struct CrowdError {
    field: &'static str,
    cause: Cause,
}

impl CrowdError {
    /// The field of [`Squad`](super::Squad) or [`Monster`](super::Monster) at fault, such as `start`
    /// or `route`, or the argument: `goal`, `squad`, `actor` or `position`.
    pub fn field(&self) -> &'static str {
        self.field
    }

    /// The cell at fault, if there is one.
    pub fn cell(&self) -> Option<Cell> {
        match self.cause {
            Cause::OffMap { cell, .. }
            | Cause::Wall(cell)
            | Cause::Unreachable { cell, .. }
            | Cause::Taken(cell)
            | Cause::NoRoom { cell, .. } => Some(cell),
            _ => None,
        }
    }

    /// Whether the cause is that no free cell is left.
    pub(crate) fn is_out_of_room(&self) -> bool {
        matches!((&self.cause, self.field), (Cause::NoRoom { .. }, _) | (Cause::Taken(_), "start"))
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Cause {
    #[error("cell {cell} is off the map, which runs from {first} to {last}")]
    OffMap { cell: Cell, first: Cell, last: Cell },
    #[error("cell {0} is in a wall")]
    Wall(Cell),
    #[error("cell {cell} cannot be reached from {from}")]
    Unreachable { cell: Cell, from: Cell },
    #[error("cell {0} is taken, and there is no other place for whoever holds it")]
    Taken(Cell),
    #[error("more followers ({followers}) than free cells reachable from {cell} ({free})")]
    NoRoom { cell: Cell, followers: u32, free: usize },
    #[error("{0} followers are too many: a leader can have {max}", max = super::Squad::MAX_FOLLOWERS)]
    TooManyFollowers(u32),
    #[error("there are more follower starts ({starts}) than followers ({followers})")]
    TooManyStarts { starts: usize, followers: u32 },
    #[error("{name} is {value}, but must be {wanted}")]
    OutOfRange { name: &'static str, value: f32, wanted: &'static str },
    #[error("squad {0} was removed, or belongs to another crowd")]
    NoSuchSquad(usize),
    #[error("actor {0} is not a follower in this crowd")]
    NoSuchFollower(u32),
}

impl Cause {
    pub fn of(self, field: &'static str) -> CrowdError {
        CrowdError { field, cause: self }
    }
}
