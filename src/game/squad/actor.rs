//! What a caller reads back: actors and slots.

use crate::game::grid::Cell;

/// Names a squad in the [`Crowd`](super::Crowd) that it was added to, and in that crowd's clones
/// and saves. No later squad gets the id of a removed one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SquadId(pub(super) u32);

impl SquadId {
    /// How many squads were added before this one, those since removed included.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The part that an actor plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Role {
    /// Walks a squad's route.
    Leader,
    /// Keeps near a leader.
    Follower,
    /// Hunts leaders.
    Monster,
}

impl Role {
    /// `leader`, `follower` or `monster`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Leader => "leader",
            Self::Follower => "follower",
            Self::Monster => "monster",
        }
    }
}

/// A leader, follower or monster as of the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Actor {
    /// Names it to [`Crowd::actor`](super::Crowd::actor), for as long as it is in the crowd.
    pub id: u32,
    /// The part that it plays.
    pub role: Role,
    /// The cell that it holds. It takes a cell as it starts to walk there.
    pub cell: Cell,
    /// Where to draw it. Cell (x, y) is centred on (x, y).
    pub position: [f32; 2],
    /// The same at full precision. Far from the origin, `position` moves in visible jumps.
    pub position_f64: [f64; 2],
    /// The way it looks, as a unit vector that turns smoothly.
    pub facing: [f32; 2],
    /// Whether it moved during the last tick.
    pub moving: bool,
    /// The distance that it has walked, modulo [`WALKED_WRAP`](Self::WALKED_WRAP), for a walk cycle.
    pub walked: f32,
    /// Its squad; `None` for a monster.
    pub squad: Option<SquadId>,
}

impl Actor {
    /// Where [`walked`](Self::walked) returns to 0. Every whole number up to 10 divides it.
    pub const WALKED_WRAP: f32 = 2520.0;
}

/// A place beside a leader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// Where it is now.
    pub cell: Cell,
    /// How many followers have claimed it.
    pub weight: u32,
    /// The ids of those followers.
    pub actors: Vec<u32>,
}
