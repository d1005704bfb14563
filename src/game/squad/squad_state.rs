//! A squad in play: its leader, its followers, and when each of them moves.
//!
//! Time passes in *turns*: one step of the leader, or as long as a step while it rests. Followers
//! choose their moves in a *round* at the start of each turn and, if any lags, in another half-way
//! through. So one in its place keeps step with the leader, and one behind takes two steps to one.

use super::{
    Slot, Squad, SquadId, Strategy,
    board::Board,
    body::{Id, Intent},
    classic::Classic,
    formation::Formation,
    geometry::{gap_squared, shifted},
    leader::Leader,
    motion::{INSTANT, Span},
    random::Random,
    round::{Follower, Outcome, Round, Step},
    routing::Router,
    steering::Steering,
};
use crate::game::grid::Cell;

/// Seconds after which followers that settled among outsiders or danger look for better slots.
const RECHECK_SECONDS: f64 = 2.0;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Rules {
    Classic(Classic),
    Optimal(Formation),
}

impl Rules {
    fn new(strategy: Strategy, leader: Id, followers: &mut [Follower], board: &mut Board) -> Self {
        match strategy {
            Strategy::Optimal => Self::Optimal(Formation::new(leader, followers, board)),
            _ => Self::Classic(Classic::new(strategy, leader, followers, board)),
        }
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SquadState {
    pub id: SquadId,
    pub leader: Leader,
    pub followers: Vec<Follower>,
    pub follow_range: f32,
    pub rules: Rules,
    pub steering: Steering,
    random: Random,
    pub next_round: f64,
    /// The first round of this turn, if a second is to follow.
    pub first_round: Option<Round>,
    /// Whether rounds have stopped, until something wakes the followers.
    pub idle: bool,
}

impl SquadState {
    pub fn new(
        id: SquadId,
        leader: Leader,
        followers: &[Id],
        squad: &Squad,
        random: Random,
        board: &mut Board,
    ) -> Self {
        let mut followers: Vec<_> = followers.iter().copied().map(Follower::new).collect();
        let idle = squad.follower_starts.is_empty();
        Self {
            id,
            rules: Rules::new(squad.strategy, leader.id, &mut followers, board),
            leader,
            followers,
            follow_range: squad.follow_range,
            steering: Steering::Off,
            random,
            next_round: if idle { f64::INFINITY } else { board.now },
            first_round: None,
            idle,
        }
    }

    /// The index of a squad in a list that is in order of id.
    pub fn find(squads: &[Self], id: SquadId) -> Option<usize> {
        squads.binary_search_by_key(&id, |squad| squad.id).ok()
    }

    pub fn strategy(&self) -> Strategy {
        match &self.rules {
            Rules::Classic(classic) => classic.strategy,
            Rules::Optimal(_) => Strategy::Optimal,
        }
    }

    pub fn set_strategy(&mut self, strategy: Strategy, board: &mut Board) {
        for follower in &self.followers {
            board.set_claim(follower.id, None);
            board.bodies[follower.id].intent = Intent::Stay;
        }
        self.rules = Rules::new(strategy, self.leader.id, &mut self.followers, board);
        self.wake(board.now);
    }

    /// Shares out the slots again, after a follower has joined or left.
    pub fn regroup(&mut self, board: &mut Board) {
        let awake: Vec<bool> = self.followers.iter().map(|follower| follower.awake).collect();
        self.set_strategy(self.strategy(), board);
        self.followers.iter_mut().zip(awake).for_each(|(follower, awake)| follower.awake = awake);
    }

    /// Makes idle followers choose again at `time`.
    pub fn wake(&mut self, time: f64) {
        if self.idle && !self.followers.is_empty() {
            self.next_round = self.next_round.min(time);
        }
    }

    pub fn slots(&self, board: &Board) -> Vec<Slot> {
        let post = board.post(self.leader.id);
        let places = match &self.rules {
            Rules::Classic(classic) => classic.places(post, &board.grid).collect(),
            Rules::Optimal(formation) => formation.places.clone(),
        };
        let slot = |place| {
            let claims = self.followers.iter().filter(|follower| follower.place == Some(place));
            let actors: Vec<u32> = claims.map(|follower| follower.id as u32).collect();
            Slot { cell: shifted(post, place), weight: actors.len() as u32, actors }
        };
        places.into_iter().map(slot).collect()
    }

    /// Whether the squad needs more than [`update`](Self::update) in this tick.
    pub fn is_active(&self, board: &Board) -> bool {
        let leader = &self.leader;
        leader.is_due(board)
            || leader.is_waiting()
            || leader.retries < board.now
            || self.steering != Steering::Off
            || !board.danger.is_empty()
    }

    /// Reacts to danger and to steering, before leaders reserve their steps.
    pub fn begin_tick(&mut self, board: &mut Board, router: &mut Router) {
        let is_in_danger = |follower: &Follower| !board.is_safe(board.cell(follower.id));
        let must_flee = !board.danger.is_empty() && self.followers.iter().any(is_in_danger);
        let replanned = self.leader.avoid_danger(board, router);
        let jumped = self.steering.lead(&mut self.leader, board, router);
        if must_flee || replanned || jumped {
            self.wake(board.before);
        }
    }

    /// Takes every step and plays every round that is due.
    pub fn update(&mut self, board: &mut Board, router: &mut Router) {
        let id = self.leader.id;
        let step_time = board.bodies[id].step_time;
        if std::mem::take(&mut board.bodies[id].disturbed) {
            self.wake(board.now + step_time);
        }
        loop {
            // A lent cell is taken back a step's time before the leader needs it, if it knows.
            if board.bodies[id].lent.is_some() && self.leader.departs < board.now + step_time {
                board.reclaim(id, self.leader.ahead().first().copied(), board.now);
            }
            if self.leader.is_due(board) && self.leader.departs <= self.next_round + INSTANT {
                // A leader just given back its cell takes the next in the next tick, and makes up the time.
                if board.bodies[id].moved_at == board.tick {
                    self.leader.cleared = false;
                    return;
                }
                self.step_leader(board, router);
            } else if self.next_round < board.now - INSTANT {
                self.continue_turn(board, router);
            } else {
                return;
            }
        }
    }

    fn step_leader(&mut self, board: &mut Board, router: &mut Router) {
        let Some(step) = self.leader.step(board, router) else {
            return self.wake(board.now);
        };
        if let Some(other) =
            board.holder(step.to).filter(|&id| board.bodies[id].leader != self.leader.id)
        {
            // Stepping aside is best; changing places next; being pushed along the path worst.
            let ahead = self.leader.ahead().first().copied();
            let cost = |cell: Cell| {
                4 * u32::from(Some(cell) == ahead)
                    + 2 * u32::from(cell == step.from)
                    + gap_squared(cell, step.to)
            };
            board.evict(other, step.span.start, cost);
        }
        if !self.followers.is_empty() {
            // Followers do not make up time that the leader lost.
            let start = step.span.start.max(board.before).min(step.span.middle());
            self.play(self.round(Span { start, ..step.span }, Some(step)), board, router);
        }
    }

    fn round(&self, span: Span, step: Option<Step>) -> Round {
        Round { leader: self.leader.id, span, first: true, step, follow_range: self.follow_range }
    }

    /// Plays the second round of a turn, or the first of a turn at rest.
    fn continue_turn(&mut self, board: &mut Board, router: &mut Router) {
        let start = self.next_round;
        if let Some(round) = self.first_round {
            let second = Round { span: Span { start, ..round.span }, first: false, ..round };
            return self.play(second, board, router);
        }
        // The last turn of a pause is stretched to end as the leader leaves.
        let (step_time, left) =
            (board.bodies[self.leader.id].step_time, self.leader.departs - start);
        if left < step_time - INSTANT {
            (self.next_round, self.idle) = (f64::INFINITY, true);
        } else {
            let seconds = if left < 2.0 * step_time - INSTANT { left } else { step_time };
            self.play(self.round(Span::lasting(start, seconds), None), board, router);
        }
    }

    fn play(&mut self, round: Round, board: &mut Board, router: &mut Router) {
        let Outcome { unfinished, hindered } = match &mut self.rules {
            Rules::Classic(classic) => {
                classic.play(&round, &mut self.followers, &mut self.random, board, router)
            }
            Rules::Optimal(formation) => formation.play(&round, &mut self.followers, board, router),
        };
        self.first_round = (round.first && unfinished).then_some(round);
        self.idle = round.step.is_none() && !unfinished;
        self.next_round = match (self.idle, hindered) {
            (true, true) => round.span.end + RECHECK_SECONDS,
            (true, false) => f64::INFINITY,
            _ if self.first_round.is_some() => round.span.middle(),
            _ => round.span.end,
        };
        if self.idle {
            // One that danger has cut off still means to go on.
            self.followers
                .iter_mut()
                .for_each(|follower| follower.awake = follower.retries > board.before);
        }
    }
}
