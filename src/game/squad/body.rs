//! The private state of an actor.

use super::{
    geometry::{Point, offset},
    motion::Motion,
};
use crate::game::grid::Cell;

/// An actor's id, as an index into the board's lists.
pub type Id = usize;

/// What a follower means to do next. Other squads read it to resolve a blockage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Intent {
    /// It has nowhere to go.
    Stay,
    /// It has moved, and has not yet chosen again.
    Undecided,
    /// It would step to `best`, or in any direction of the set `accepted`: see [`direction_bit`].
    Step { best: Cell, accepted: u16 },
}

/// The bit that stands for the move between two neighbouring cells.
pub fn direction_bit(from: Cell, to: Cell) -> u16 {
    let Cell { x, y } = offset(from, to);
    1 << (3 * y.signum() + x.signum() + 4)
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Body {
    /// False once the actor is removed, until another gets its id.
    pub present: bool,
    pub motion: Motion,
    /// How far from its motion it is drawn. Only a steered squad has any.
    pub drift: Point,
    /// The way that it is turning to face.
    pub heading: Point,
    /// Seconds for a straight step.
    pub step_time: f64,
    /// Whether it is the holder of its cell. Followers of the classic strategies are not.
    pub solid: bool,
    /// Its squad's leader; itself if it is a monster.
    pub leader: Id,
    /// The last tick in which its cell changed.
    pub moved_at: u64,
    /// The last tick in which another actor moved it.
    pub pushed_at: u64,
    /// The last search for room that tried to push it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub visited_in: u64,
    pub intent: Intent,
    /// One of the slots that its resting squad has claimed, not always its own.
    pub claim: Option<Cell>,
    /// The cell that a leader has lent to a passing follower, and is still drawn on.
    pub lent: Option<Cell>,
    /// The time before which a leader will not step.
    pub rests_until: f64,
    /// Whether someone else has moved one of this leader's followers.
    pub disturbed: bool,
}

impl Body {
    pub fn new(position: Point, step_time: f64, leader: Id) -> Self {
        Self {
            present: true,
            motion: Motion::still(position),
            drift: [0.0; 2],
            heading: [0.0, 1.0],
            step_time,
            solid: false,
            leader,
            moved_at: 0,
            pushed_at: 0,
            visited_in: 0,
            intent: Intent::Stay,
            claim: None,
            lent: None,
            rests_until: f64::INFINITY,
            disturbed: false,
        }
    }
}
