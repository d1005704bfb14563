//! One round of moves under `optimal`. A follower whose next cell is held by another lets that
//! one move first, as in PIBT (Okumura and others), so a whole file advances together.

use super::{
    assign::MAX,
    floor::{Floor, Id},
    geometry::{STRAIGHT, centre, gap_squared, neighbours},
    glide::Span,
    party::{Follower, Outcome, Round},
    survey::{OUTSIDER_TOLL, Survey},
    work::{Work, safe_path},
};
use crate::game::grid::Cell;

/// A follower pushes past another squad's only if it has this much farther to go.
const RIGHT_OF_WAY: u32 = 2 * STRAIGHT;

/// Where a follower is going.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// Nowhere: it is cut off.
    Stay,
    /// A slot of the survey.
    Slot(usize),
    /// Towards the leader, from beyond the surveyed ground.
    Leader,
}

#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Waiting,
    /// It is looking for a move, or has found none.
    Tried,
    Moved,
}

/// The cells that would bring a follower nearer its aim, each with a rank.
#[derive(Default)]
struct Options {
    ranked: [(u32, u32, Cell); 8],
    count: usize,
}

impl Options {
    fn add(&mut self, cost: u32, tie: u32, cell: Cell) {
        self.ranked[self.count] = (cost, tie, cell);
        self.count += 1;
        self.ranked[..self.count].sort_unstable();
    }

    fn best_first(&self) -> impl Iterator<Item = Cell> {
        self.ranked[..self.count].iter().map(|&(.., cell)| cell)
    }

    fn towards_slot(survey: &Survey, spot: usize, slot: usize) -> Self {
        let mut options = Self::default();
        for (next, length) in survey.spots[spot].links() {
            let (cell, left) =
                (survey.spots[next].cell, survey.spots[next].toll + survey.distance(next, slot));
            if left < survey.distance(spot, slot) {
                options.add(length + left, gap_squared(cell, survey.slot_cell(slot)), cell);
            }
        }
        options
    }
}

pub struct Stepping<'a> {
    round: &'a Round,
    followers: &'a mut [Follower],
    aims: &'a [Aim; MAX],
    floor: &'a mut Floor,
    work: &'a mut Work,
    turns: [Turn; MAX],
}

impl<'a> Stepping<'a> {
    pub fn new(
        round: &'a Round,
        followers: &'a mut [Follower],
        aims: &'a [Aim; MAX],
        floor: &'a mut Floor,
        work: &'a mut Work,
    ) -> Self {
        Self { round, followers, aims, floor, work, turns: [Turn::Waiting; MAX] }
    }

    pub fn run(mut self) -> Outcome {
        self.make_way();
        // Those nearest their slots go first, so that latecomers do not break the formation.
        let mut order: [usize; MAX] = std::array::from_fn(|member| member);
        let order = &mut order[..self.followers.len()];
        order.sort_unstable_by_key(|&member| {
            (self.distance_left(member).unwrap_or(u32::MAX), member)
        });
        for &member in order.iter() {
            if self.followers[member].awake {
                self.advance(member);
            }
        }

        let crowded = self.work.survey.spots.iter().any(|spot| spot.has_outsider);
        let mut known = [None; MAX];
        let mut outcome = Outcome { crowded, ..Outcome::default() };
        for (member, &Follower { id, awake, .. }) in self.followers.iter().enumerate() {
            if self.turns[member] == Turn::Moved {
                let hurry = self.expects_another_step(member, &mut known);
                self.round.walk(id, centre(self.floor.cell(id)), hurry, self.floor);
            }
            // Followers left overlapping by another strategy take the first empty cell they cross.
            if !self.floor.bodies[id].solid && self.floor.can_enter(id, self.floor.cell(id)) {
                self.floor.set_solid(id, true);
            }
            let left = self.distance_left(member);
            let body = &mut self.floor.bodies[id];
            body.lag = left.unwrap_or(body.lag);
            if awake && self.aims[member] != Aim::Stay {
                outcome.remaining += u64::from(body.lag).pow(2) + u64::from(!body.solid);
            }
        }
        outcome
    }

    /// The index among the followers of an actor of this squad.
    fn member(&self, id: Id) -> Option<usize> {
        id.checked_sub(self.round.leader + 1).filter(|&member| member < self.followers.len())
    }

    /// The spot that a follower is on and the slot that it is bound for.
    fn bearings(&self, member: usize) -> Option<(usize, usize)> {
        let Aim::Slot(slot) = self.aims[member] else { return None };
        Some((self.work.survey.find(self.floor, self.floor.cell(self.followers[member].id))?, slot))
    }

    fn distance_left(&self, member: usize) -> Option<u32> {
        self.bearings(member).map(|(spot, slot)| self.work.survey.distance(spot, slot))
    }

    /// Clears the cell that the leader has just taken, before anyone can take the one that it left.
    fn make_way(&mut self) {
        let Some(step) = self.round.step.filter(|_| self.round.first) else { return };
        let Some(member) = self.floor.holder(step.to).and_then(|id| self.member(id)) else {
            return;
        };
        if self.advance(member) {
            return;
        }
        let (survey, aim) = (&self.work.survey, self.aims[member]);
        let cost = |cell| match (
            aim,
            survey.spots[0].links().find(|&(spot, _)| survey.spots[spot].cell == cell),
        ) {
            (Aim::Slot(slot), Some((spot, _))) => survey.distance(spot, slot),
            _ => u32::MAX,
        };
        self.floor.evict(self.followers[member].id, self.round.span.start, cost);
    }

    fn options(&mut self, member: usize) -> Options {
        let (id, floor) = (self.followers[member].id, &mut *self.floor);
        let here = floor.cell(id);
        let Work { finder, survey, path } = self.work;
        let mut options = Options::default();
        match (self.aims[member], survey.find(floor, here)) {
            (Aim::Slot(slot), Some(spot)) => {
                floor.bodies[id].lag = survey.distance(spot, slot);
                options = Options::towards_slot(survey, spot, slot);
            }
            (Aim::Leader, _)
                if safe_path(finder, floor, here, floor.post(self.round.leader), path) =>
            {
                floor.bodies[id].lag = path.len() as u32 * STRAIGHT + OUTSIDER_TOLL;
                if let [_, next, after, ..] = path[..] {
                    let leads_on =
                        |cell| floor.grid.can_step(cell, after) && !floor.fires.is_hazard(cell);
                    for cell in
                        neighbours(&floor.grid, here).filter(|&cell| cell == next || leads_on(cell))
                    {
                        options.add(u32::from(cell != next), gap_squared(here, cell), cell);
                    }
                }
            }
            _ => {}
        }
        floor.bodies[id].wants = options.best_first().next();
        options
    }

    /// Moves a follower one step nearer its aim, if it has had no turn yet. Says whether it moved.
    fn advance(&mut self, member: usize) -> bool {
        if self.turns[member] != Turn::Waiting {
            return false;
        }
        self.turns[member] = Turn::Tried;
        self.followers[member].awake = true;
        let (id, options) = (self.followers[member].id, self.options(member));
        let moved = self.round.is_ready(id, self.floor)
            && (options.best_first().any(|cell| self.enter(id, cell))
                || options.best_first().next().is_some_and(|cell| self.squeeze(id, cell)));
        if moved {
            self.turns[member] = Turn::Moved;
        }
        moved
    }

    fn enter(&mut self, id: Id, cell: Cell) -> bool {
        if self.floor.bodies[id].solid {
            if self.crosses_leader(self.floor.cell(id), cell) {
                return false;
            }
            if let Some(member) = self.floor.holder(cell).and_then(|id| self.member(id)) {
                self.advance(member);
            }
            if !self.floor.can_enter(id, cell) {
                return false;
            }
        }
        self.floor.shift(id, cell);
        true
    }

    /// Whether a move and the leader's are the two diagonals of one square.
    fn crosses_leader(&self, from: Cell, to: Cell) -> bool {
        self.round.step.is_some_and(|step| {
            let corners = [Cell::new(step.from.x, step.to.y), Cell::new(step.to.x, step.from.y)];
            gap_squared(from, to) == 2 && corners.contains(&from) && corners.contains(&to)
        })
    }

    /// Gets past a resting leader or an outsider where there is no way round.
    fn squeeze(&mut self, id: Id, cell: Cell) -> bool {
        let Span { start, end } = self.round.span;
        let Some(other) = self.floor.holder(cell) else {
            return self.floor.borrow_cell(
                id,
                cell,
                Span { start, end: end + self.floor.bodies[id].stride },
            );
        };
        let (mine, theirs) = (&self.floor.bodies[id], &self.floor.bodies[other]);

        let agrees = theirs.wants == Some(self.floor.cell(id))
            || !self.round.meek && mine.lag > theirs.lag + RIGHT_OF_WAY;
        let is_idle = theirs.glide.is_over(start) && theirs.moved_at != self.floor.tick;
        // Neither may be put on a leader's cell that was not lent.
        let is_clear = |id: Id| {
            self.floor.bodies[id].host.is_some() || !self.floor.has_leader(self.floor.cell(id))
        };
        let is_safe = is_clear(id)
            && is_clear(other)
            && !self.floor.is_expected(cell)
            && !self.floor.is_expected(self.floor.cell(id));
        let can = self.member(other).is_none() && agrees && is_idle && is_safe;
        if can {
            self.floor.exchange(id, other, start);
        }
        can
    }

    /// Whether a follower is likely to move again at mid-beat. One that is not walks slowly instead,
    /// and so does not stop and start. `known` holds the answers so far.
    fn expects_another_step(&self, member: usize, known: &mut [Option<bool>; MAX]) -> bool {
        if let Some(answer) = known[member] {
            return answer;
        }
        let Some((spot, slot)) = self.bearings(member) else {
            return self.aims[member] == Aim::Leader;
        };
        known[member] = Some(false);
        let id = self.followers[member].id;
        let answer = Options::towards_slot(&self.work.survey, spot, slot).best_first().any(
            |cell| match self.floor.holder(cell).and_then(|id| self.member(id)) {
                Some(other) => self.expects_another_step(other, known),
                None => self.floor.can_enter(id, cell),
            },
        );
        known[member] = Some(answer);
        answer
    }
}
