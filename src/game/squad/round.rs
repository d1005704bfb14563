//! One chance for each follower of a squad to take a step, and what the strategies share.

use super::{
    board::Board,
    body::Id,
    geometry::{Point, centre, gap_squared, offset, subtract},
    motion::Span,
};
use crate::game::grid::Cell;

/// A step that a leader has begun.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Step {
    pub from: Cell,
    pub to: Cell,
    pub span: Span,
    pub heading: Point,
    /// Whether it ends at a stop.
    pub arrives: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Follower {
    pub id: Id,
    /// Whether it has set off and not yet settled.
    pub awake: bool,
    /// Its slot, as an offset from the leader.
    pub place: Option<Cell>,
    /// How far short of the leader it stops, under [`Strategy::Lag`](super::Strategy::Lag).
    pub short_by: f32,
    /// Danger cut it off from its leader, and it does not search again before this time.
    pub retries: f64,
}

impl Follower {
    pub fn new(id: Id) -> Self {
        Self { id, awake: false, place: None, short_by: 0.0, retries: 0.0 }
    }
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Round {
    pub leader: Id,
    /// From now to the end of the turn.
    pub span: Span,
    /// Whether it is the first of the turn, so that another can follow.
    pub first: bool,
    /// The leader's step in this turn; `None` while it rests.
    pub step: Option<Step>,
    pub follow_range: f32,
}

impl Round {
    /// Whether `follower` must set off: its leader is out of range, or it is in danger.
    pub fn must_move(&self, follower: &Follower, board: &Board) -> bool {
        let cell = board.cell(follower.id);
        gap_squared(cell, board.post(self.leader)) as f32 > self.follow_range * self.follow_range
            || !board.is_safe(cell)
    }

    /// Whether a follower is far enough through its last step to begin another.
    pub fn is_ready(&self, id: Id, board: &Board) -> bool {
        let body = &board.bodies[id];
        let start = self.span.start;
        body.pushed_at != board.tick
            && if self.first { body.motion.can_extend(start) } else { body.motion.is_over(start) }
    }

    /// Walks a follower to `to`: by mid-turn if it is to take a second step, else by the end.
    pub fn walk(&self, id: Id, to: Point, hurry: bool, board: &mut Board) {
        let motion = board.bodies[id].motion;
        let hurry = hurry && self.first && motion.is_over(self.span.start);
        let end = if hurry { self.span.middle() } else { self.span.end };
        board.walk(id, to, Span { end, ..self.span });
        if let Some(step) = self.step
            && subtract(to, motion.to) == centre(offset(step.from, step.to))
        {
            board.bodies[id].heading = step.heading;
        }
    }
}

/// What is left to do after a round.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    /// Whether anyone who has set off has a step still to begin.
    pub unfinished: bool,
    /// Whether other actors or danger are in the way, so that a later look may find better.
    pub hindered: bool,
}
