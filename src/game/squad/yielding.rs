//! Moves that one actor makes another take: pushes, swaps and rotations.
//!
//! To let a follower through a lane, a resting leader *lends* its cell. It becomes the holder of
//! the cell that the follower came from, and is still drawn on its post. It takes the post back
//! as soon as that is free.

use super::{
    Role,
    board::Board,
    body::{Body, Id, Intent},
    geometry::{MOVES, centre, neighbours, shifted},
    motion::Span,
    tiles::PackedId,
};
use crate::game::grid::Cell;

/// The longest line of actors that one push moves along.
const LONGEST_PUSH: u32 = 128;

impl Board {
    pub fn is_leader(&self, id: Id) -> bool {
        self.actors[id].role == Role::Leader
    }

    /// The holder of `cell`, or else its one leader.
    pub fn occupant(&self, cell: Cell) -> Option<Id> {
        self.holder(cell).or(self.tile(cell).sole_leader())
    }

    pub fn intent(&self, id: Id) -> Intent {
        match self.bodies[id].lent {
            Some(post) => Intent::Step { best: post, accepted: 0 },
            None => self.bodies[id].intent,
        }
    }

    /// Whether `id` is standing still at `time`, and may be moved.
    pub fn is_movable(&self, id: Id, time: f64) -> bool {
        let body = &self.bodies[id];
        body.motion.is_over(time) && body.moved_at != self.tick && !self.is_reserved(self.cell(id))
    }

    /// Animates a move that another actor has forced on `id`, and tells its squad.
    fn walk_pushed(&mut self, id: Id, time: f64) {
        let Body { leader, step_time, .. } = self.bodies[id];
        self.walk(id, centre(self.cell(id)), Span::lasting(time, step_time));
        self.bodies[id].pushed_at = self.tick;
        if id != leader {
            (self.bodies[id].intent, self.bodies[leader].disturbed) = (Intent::Undecided, true);
        }
    }

    /// Moves a holder off the cell that a leader has taken, to the free neighbour of least `cost`.
    /// If there is none, others are pushed along.
    pub fn evict(&mut self, id: Id, time: f64, cost: impl Fn(Cell) -> u32) {
        let is_no_riskier = |board: &Self, id: Id, to| {
            board.bodies[id].moved_at != board.tick && board.risk(to) <= board.risk(board.cell(id))
        };
        let moved = !self.danger.is_empty() && self.start_push(id, time, &cost, &is_no_riskier)
            || self.start_push(id, time, &cost, &|_, _, _| true);
        if !moved {
            // It is hemmed in by leaders, and must find its own way out.
            let leader = self.bodies[id].leader;
            self.bodies[leader].disturbed = true;
        }
    }

    /// Tries to free `cell` for `id`, which is fleeing, by pushing others to cells no less safe.
    /// Says whether it is free.
    pub fn make_room(&mut self, id: Id, cell: Cell, time: f64) -> bool {
        if let Some(other) = self.holder(cell).filter(|_| !self.is_taken_by_leader(cell)) {
            self.pushes += 1;
            self.bodies[id].visited_in = self.pushes;
            let allows = |board: &Self, id, to| {
                board.is_movable(id, time)
                    && !board.is_reserved(to)
                    && board.risk(to) <= board.risk(board.cell(id))
            };
            self.push(other, time, &|_| 0, &allows, LONGEST_PUSH);
        }
        self.can_enter(cell)
    }

    fn start_push(
        &mut self,
        id: Id,
        time: f64,
        cost: &impl Fn(Cell) -> u32,
        allows: &impl Fn(&Self, Id, Cell) -> bool,
    ) -> bool {
        self.pushes += 1;
        self.push(id, time, cost, allows, LONGEST_PUSH)
    }

    /// Moves `id` to a free neighbour, or else frees one first. `allows` may forbid any move.
    fn push(
        &mut self,
        id: Id,
        time: f64,
        cost: &impl Fn(Cell) -> u32,
        allows: &impl Fn(&Self, Id, Cell) -> bool,
        depth: u32,
    ) -> bool {
        if self.is_leader(id) {
            return false;
        }
        self.bodies[id].visited_in = self.pushes;
        let here = self.cell(id);
        let free =
            neighbours(&self.grid, here).filter(|&to| self.is_empty(to) && allows(self, id, to));
        let to =
            free.min_by_key(|&to| (self.is_reserved(to), self.risk(to), cost(to))).or_else(|| {
                MOVES.into_iter().map(|by| shifted(here, by)).find(|&to| {
                    let is_candidate = depth > 0
                        && self.grid.can_step(here, to)
                        && !self.has_leader(to)
                        && allows(self, id, to);
                    let other = is_candidate.then(|| self.holder(to)).flatten();
                    other.is_some_and(|other| {
                        self.bodies[other].visited_in != self.pushes
                            && self.push(other, time, cost, allows, depth - 1)
                    })
                })
            });
        if let Some(to) = to {
            self.shift(id, to);
            self.walk_pushed(id, time);
        }
        to.is_some()
    }

    /// Moves each of `ids` to the cell of the next, and the last to that of the first. With two,
    /// it is a swap. The caller animates the first, unless that is a leader.
    pub fn rotate(&mut self, ids: &[Id], time: f64) {
        let first = self.cell(ids[0]);
        for (index, &id) in ids.iter().enumerate() {
            let to = ids.get(index + 1).map_or(first, |&next| self.cell(next));
            if self.is_leader(id) {
                let post = self.post(id);
                let body = &mut self.bodies[id];
                (body.lent, body.solid) = ((to != post).then_some(post), to != post);
            }
            (self.actors[id].cell, self.bodies[id].moved_at) = (to, self.tick);
            self.tile_mut(to).holder = PackedId::new(self.bodies[id].solid.then_some(id));
            if index > 0 && !self.is_leader(id) {
                self.walk_pushed(id, time);
            }
        }
    }

    /// Who keeps `id` from its post; `id` itself unless it is a leader that has lent its cell. A
    /// follower that is passing several leaders in a row has displaced them all.
    pub fn borrower(&self, mut id: Id) -> Id {
        while let Some(next) = self.bodies[id].lent.and_then(|post| self.holder(post)) {
            id = next;
        }
        id
    }

    /// Gives `leader` back the cell that it has lent. The borrower steps aside, to `avoid` last of
    /// all, or else goes back where it came from.
    pub fn reclaim(&mut self, leader: Id, avoid: Option<Cell>, time: f64) {
        while self.bodies[leader].lent.is_some() {
            let borrower = self.borrower(leader);
            let Some(lender) = self.tile(self.cell(borrower)).sole_leader() else { return };
            let aside = neighbours(&self.grid, self.cell(borrower))
                .filter(|&to| self.can_enter(to) && Some(to) != avoid)
                .min_by_key(|&to| self.risk(to));
            if let Some(to) = aside {
                self.shift(borrower, to);
                self.walk_pushed(borrower, time);
                continue;
            }
            // Going back past several leaders would be a jump, and going back into danger worse.
            let may_go_back =
                lender == leader && self.risk(self.cell(lender)) <= self.risk(self.cell(borrower));
            if may_go_back
                || !self.start_push(borrower, time, &|_| 0, &|board, _, to| !board.is_reserved(to))
            {
                self.rotate(&[lender, borrower], time);
            }
        }
    }

    /// Ends any loan that involves `cell`, before another leader takes it.
    pub fn end_loans(&mut self, cell: Cell, time: f64) {
        let holder = self.holder(cell).filter(|&id| self.is_leader(id));
        for leader in [holder, self.tile(cell).sole_leader()].into_iter().flatten() {
            self.reclaim(leader, Some(cell), time);
        }
    }
}
