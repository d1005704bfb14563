//! One round of moves under `optimal`. A follower whose next cell is held by a squad mate lets that
//! one move first, as in PIBT (Okumura and others), so a whole line advances together. Those still
//! blocked then try [`unblock`].

use super::{
    assign::MAX,
    board::Board,
    body::{Id, Intent},
    geometry::{centre, gap_squared},
    options::Options,
    round::{Follower, Outcome, Round},
    routing::{RETRY_SECONDS, Router},
    unblocking::unblock,
};
use crate::game::grid::Cell;

/// Where a follower is going.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// Nowhere: it is cut off.
    Stay,
    /// A slot of the local map.
    Slot(usize),
    /// Towards the leader, from beyond the local map.
    Leader,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    /// It is looking for a move, or has found none.
    Tried,
    Moved,
}

pub struct Stepping<'a> {
    round: &'a Round,
    followers: &'a mut [Follower],
    aims: &'a [Aim; MAX],
    board: &'a mut Board,
    router: &'a mut Router,
    progress: [Progress; MAX],
}

impl<'a> Stepping<'a> {
    pub fn new(
        round: &'a Round,
        followers: &'a mut [Follower],
        aims: &'a [Aim; MAX],
        board: &'a mut Board,
        router: &'a mut Router,
    ) -> Self {
        Self { round, followers, aims, board, router, progress: [Progress::Waiting; MAX] }
    }

    pub fn run(mut self) -> Outcome {
        self.make_way();
        // Those nearest their slots go first, so that latecomers do not break the formation.
        let mut order: [(u32, usize); MAX] = [(0, 0); MAX];
        let order = &mut order[..self.followers.len()];
        for (member, entry) in order.iter_mut().enumerate() {
            *entry = (self.distance_left(member).unwrap_or(u32::MAX), member);
        }
        order.sort_unstable();
        for &(_, member) in order.iter() {
            if self.followers[member].awake {
                self.advance(member);
            } else {
                self.board.bodies[self.followers[member].id].intent = Intent::Stay;
            }
        }
        for &(_, member) in order.iter() {
            if self.progress[member] == Progress::Tried && self.force(self.followers[member].id) {
                self.progress[member] = Progress::Moved;
            }
        }
        self.finish()
    }

    /// Animates the moves, and sees what is left to do.
    fn finish(self) -> Outcome {
        let hindered = self.router.formation_map.nodes.iter().any(|node| node.access.unavailable);
        let mut outcome = Outcome { unfinished: false, hindered };
        let mut known = [None; MAX];
        for (member, &Follower { id, awake, retries, .. }) in self.followers.iter().enumerate() {
            let cell = self.board.cell(id);
            if self.progress[member] == Progress::Moved {
                let hurry = self.expects_another_step(member, &mut known);
                self.round.walk(id, centre(cell), hurry, self.board);
                let has_arrived = self.distance_left(member) == Some(0);
                self.board.bodies[id].intent =
                    if has_arrived { Intent::Stay } else { Intent::Undecided };
            }
            // Followers left overlapping by another strategy take the first empty cell they cross.
            if !self.board.bodies[id].solid && self.board.can_enter(cell) {
                self.board.set_solid(id, true);
            }
            let body = &self.board.bodies[id];
            let has_slot = matches!(self.aims[member], Aim::Slot(_));
            outcome.unfinished |= awake
                && (body.intent != Intent::Stay
                    || has_slot && !body.solid
                    || !self.board.is_safe(cell));
            outcome.hindered |= retries > self.round.span.start;
        }
        outcome
    }

    /// The index among the followers of the holder of `cell`, if it is one of them.
    fn member_on(&self, cell: Cell) -> Option<usize> {
        let id = self
            .board
            .holder(cell)
            .filter(|&id| self.board.bodies[id].leader == self.round.leader)?;
        self.followers.iter().position(|follower| follower.id == id)
    }

    /// The node that a follower is on and the slot that it is bound for.
    fn node_and_slot(&self, member: usize) -> Option<(usize, usize)> {
        let Aim::Slot(slot) = self.aims[member] else { return None };
        let cell = self.board.cell(self.followers[member].id);
        Some((self.router.formation_map.find(&self.board.grid, cell)?, slot))
    }

    fn distance_left(&self, member: usize) -> Option<u32> {
        self.node_and_slot(member)
            .map(|(node, slot)| self.router.formation_map.distance(node, slot))
    }

    /// Clears the cell that the leader has just taken, before anyone can take the one that it left.
    fn make_way(&mut self) {
        let Some(step) = self.round.step.filter(|_| self.round.first) else { return };
        let Some(member) = self.member_on(step.to) else { return };
        if self.advance(member) {
            return;
        }
        let (map, aim) = (&self.router.formation_map, self.aims[member]);
        let node_of = |cell| map.nodes[0].links().find(|&(node, _)| map.nodes[node].cell == cell);
        let cost = |cell| match (aim, node_of(cell)) {
            (Aim::Slot(slot), Some((node, _))) => map.distance(node, slot),
            _ => u32::MAX,
        };
        self.board.evict(self.followers[member].id, self.round.span.start, cost);
    }

    fn options(&mut self, member: usize) -> Options {
        let (board, here) = (&*self.board, self.board.cell(self.followers[member].id));
        let mut options = match self.node_and_slot(member) {
            Some((node, slot)) => {
                Options::towards_slot(&self.router.formation_map, node, slot, board)
            }
            None => Options::default(),
        };
        let retries = &mut self.followers[member].retries;
        if !board.is_safe(here) {
            if options.best_first().next().is_none()
                && let Some(cell) = self.router.escape_step(board, here)
            {
                options.add(0, 0, cell);
            }
        } else if self.aims[member] == Aim::Leader && *retries <= self.round.span.start {
            if self.router.safe_path(board, here, board.post(self.round.leader)) {
                options = Options::along(&self.router.path, board);
            } else {
                *retries = board.now + RETRY_SECONDS;
            }
        }
        options
    }

    /// Moves a follower to a free cell nearer its aim, if it has not tried yet. Says whether it moved.
    fn advance(&mut self, member: usize) -> bool {
        if self.progress[member] != Progress::Waiting {
            return false;
        }
        self.progress[member] = Progress::Tried;
        self.followers[member].awake = true;
        let (id, options) = (self.followers[member].id, self.options(member));
        self.board.bodies[id].intent = options.intent(self.board.cell(id));
        let moved = self.round.is_ready(id, self.board)
            && options.best_first().any(|cell| self.enter(id, cell));
        if moved {
            self.progress[member] = Progress::Moved;
        }
        moved
    }

    fn enter(&mut self, id: Id, cell: Cell) -> bool {
        if self.board.bodies[id].solid {
            if self.board.is_reserved(cell) || self.crosses_leader(self.board.cell(id), cell) {
                return false;
            }
            if let Some(member) = self.member_on(cell) {
                self.advance(member);
            }
            if !self.board.can_enter(cell) {
                return false;
            }
        }
        self.board.shift(id, cell);
        true
    }

    /// Moves a blocked follower by moving others too. Says whether it could.
    fn force(&mut self, id: Id) -> bool {
        let Intent::Step { best, .. } = self.board.bodies[id].intent else { return false };
        if !self.round.is_ready(id, self.board) || self.crosses_leader(self.board.cell(id), best) {
            return false;
        }
        let is_fleeing = !self.board.is_safe(self.board.cell(id));
        if is_fleeing && self.board.make_room(id, best, self.round.span.start) {
            self.board.shift(id, best);
            return true;
        }
        unblock(id, self.round, self.board, &mut self.router.cycle)
    }

    /// Whether a move and the leader's are the two diagonals of one square.
    fn crosses_leader(&self, from: Cell, to: Cell) -> bool {
        self.round.step.is_some_and(|step| {
            let corners = [Cell::new(step.from.x, step.to.y), Cell::new(step.to.x, step.from.y)];
            gap_squared(from, to) == 2 && corners.contains(&from) && corners.contains(&to)
        })
    }

    /// Whether a follower is likely to move again at mid-turn. One that is not walks slowly instead,
    /// and so does not stop and start. `known` holds the answers so far.
    fn expects_another_step(&self, member: usize, known: &mut [Option<bool>; MAX]) -> bool {
        if let Some(answer) = known[member] {
            return answer;
        }
        let Some((node, slot)) = self.node_and_slot(member) else {
            return self.aims[member] == Aim::Leader;
        };
        known[member] = Some(false);
        let options = Options::towards_slot(&self.router.formation_map, node, slot, self.board);
        let answer = options.best_first().any(|cell| match self.member_on(cell) {
            Some(other) => self.expects_another_step(other, known),
            None => self.board.can_enter(cell),
        });
        known[member] = Some(answer);
        answer
    }
}
