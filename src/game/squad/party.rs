//! The rhythm of a squad.
//!
//! Time passes in *beats*: one step of the leader, or as long as a step while it rests. Followers
//! choose their moves in a *round* at the start of each beat and, if any lags, in another half-way
//! through. So one in its place keeps step with the leader, and one behind takes two steps to one.

use rand_pcg::Pcg32;

use super::{
    Slot, Squad, Strategy,
    classic::Classic,
    floor::{Floor, Id},
    formation::Formation,
    geometry::{centre, gap_squared, offset, shifted},
    glide::{INSTANT, Span},
    leader::{Leader, Step},
    work::Work,
};
use crate::game::grid::Cell;

/// Followers that outsiders keep from their slots give up after this many rounds without progress.
const PATIENCE: u32 = 24;
/// Seconds after which they look again.
const RETRY: f64 = 2.0;

#[derive(Clone, Debug)]
pub struct Follower {
    pub id: Id,
    /// Whether it has set off and not yet settled.
    pub awake: bool,
    /// Its slot, as an offset from the leader.
    pub place: Option<Cell>,
    /// How far short of the leader it stops, under [`Strategy::Lag`].
    pub short_by: f32,
}

/// One chance for each follower to take a step.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub leader: Id,
    /// From now to the end of the beat.
    pub span: Span,
    /// Whether it opens the beat, so that another can follow.
    pub first: bool,
    /// The leader's step in this beat.
    pub step: Option<Step>,
    pub follow_range: f32,
    /// Whether followers have stopped pushing past outsiders, so that squads cannot jostle for ever.
    pub meek: bool,
}

impl Round {
    /// Whether the leader has left `follower` out of range.
    pub fn is_left_behind(&self, follower: &Follower, floor: &Floor) -> bool {
        gap_squared(floor.cell(follower.id), floor.post(self.leader)) as f32
            > self.follow_range * self.follow_range
    }

    /// Whether a follower is far enough through its last step to begin another.
    pub fn is_ready(&self, id: Id, floor: &Floor) -> bool {
        let body = &floor.bodies[id];
        let start = self.span.start;
        body.shoved_at != floor.tick
            && if self.first { body.glide.can_extend(start) } else { body.glide.is_over(start) }
    }

    /// Walks a follower to `to`: by mid-beat if it is to take a second step, else by the end.
    pub fn walk(&self, id: Id, to: [f32; 2], hurry: bool, floor: &mut Floor) {
        let glide = floor.bodies[id].glide;
        let hurry = hurry && self.first && glide.is_over(self.span.start);
        floor.walk(
            id,
            to,
            Span { end: if hurry { self.span.middle() } else { self.span.end }, ..self.span },
        );
        if let Some(step) = self.step
            && [to[0] - glide.to[0], to[1] - glide.to[1]] == centre(offset(step.from, step.to))
        {
            floor.bodies[id].heading = step.heading;
        }
    }
}

/// What is left to do after a round.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    /// A measure of the way still to go: 0 when everyone who has set off has a last step under way.
    pub remaining: u64,

    /// Whether outsiders are in or near the formation, so that better slots may come free.
    pub crowded: bool,
}

#[derive(Clone, Debug)]
enum Rules {
    Classic(Classic),
    Optimal(Formation),
}

#[derive(Clone, Debug)]
pub struct Party {
    pub leader: Leader,
    next_round: f64,
    /// The round that opened this beat, if a second is to follow.
    opening: Option<Round>,
    followers: Vec<Follower>,
    follow_range: f32,
    rules: Rules,
    rng: Pcg32,
    /// Whether the followers have settled, or given up for now.
    idle: bool,
    /// The least [`Outcome::remaining`] since they were last idle, and the rounds since it was reached.
    best: (u64, u32),
    /// The rounds without progress at this stop.
    balks: u32,
}

impl Party {
    /// A squad at rest, whose leader and followers are the last actors on `floor`.
    pub fn new(leader: Leader, squad: &Squad, rng: Pcg32, floor: &mut Floor) -> Self {
        let follower = |id| Follower { id, awake: false, place: None, short_by: 0.0 };
        let mut followers: Vec<_> = (leader.id + 1..floor.actors.len()).map(follower).collect();
        Self {
            rules: Self::rules(squad.strategy, leader.id, &mut followers, floor),
            leader,
            next_round: if squad.follower_starts.is_empty() { f64::INFINITY } else { floor.now },
            opening: None,
            followers,
            follow_range: squad.follow_range,
            rng,
            idle: squad.follower_starts.is_empty(),
            best: (u64::MAX, 0),
            balks: 0,
        }
    }

    fn rules(
        strategy: Strategy,
        leader: Id,
        followers: &mut [Follower],
        floor: &mut Floor,
    ) -> Rules {
        match strategy {
            Strategy::Optimal => Rules::Optimal(Formation::new(leader, followers, floor)),
            _ => Rules::Classic(Classic::new(strategy, leader, followers, floor)),
        }
    }

    pub fn strategy(&self) -> Strategy {
        match &self.rules {
            Rules::Classic(classic) => classic.strategy,
            Rules::Optimal(_) => Strategy::Optimal,
        }
    }

    pub fn set_strategy(&mut self, strategy: Strategy, floor: &mut Floor) {
        if strategy != self.strategy() {
            self.rules = Self::rules(strategy, self.leader.id, &mut self.followers, floor);
            self.rouse(floor.now);
        }
    }

    /// Makes followers that have settled think again at `time`.
    pub fn rouse(&mut self, time: f64) {
        if self.idle && !self.followers.is_empty() {
            self.next_round = self.next_round.min(time);
        }
    }

    pub fn slots(&self, floor: &Floor) -> Vec<Slot> {
        let post = floor.post(self.leader.id);
        let places = match &self.rules {
            Rules::Classic(classic) => classic.places(post, &floor.grid).collect(),
            Rules::Optimal(formation) => formation.places.clone(),
        };
        let slot = |place| {
            let claims = self.followers.iter().filter(|follower| follower.place == Some(place));
            let actors: Vec<u32> = claims.map(|follower| follower.id as u32).collect();
            Slot { cell: shifted(post, place), weight: actors.len() as u32, actors }
        };
        places.into_iter().map(slot).collect()
    }

    /// Takes every step and plays every round that is due.
    pub fn update(&mut self, floor: &mut Floor, work: &mut Work) {
        let id = self.leader.id;
        if std::mem::take(&mut floor.bodies[id].jostled) {
            self.rouse(floor.now + floor.bodies[id].stride);
        }
        self.reclaim_cell(floor);
        loop {
            if self.leader.is_due(floor) && self.leader.departs <= self.next_round + INSTANT {
                // A leader just given back its cell takes the next in the next tick, and makes up the time.
                if floor.bodies[id].moved_at == floor.tick {
                    return;
                }
                self.march(floor, work);
            } else if self.next_round < floor.now - INSTANT {
                self.continue_beat(floor, work);
            } else {
                return;
            }
        }
    }

    /// Evicts a guest who is in the leader's way or has outstayed its welcome.
    fn reclaim_cell(&self, floor: &mut Floor) {
        let host = &floor.bodies[self.leader.id];
        let Some(guest) = host.lent.and_then(|cell| floor.holder(cell)) else { return };
        let body = &floor.bodies[guest];
        let overstays = body.glide.is_over(floor.now - 2.0 * body.stride);
        if self.leader.is_due(floor) || overstays {
            let ahead = self.leader.ahead().first().copied();
            floor.evict(guest, floor.now, |cell| u32::from(Some(cell) == ahead));
        }
    }

    fn march(&mut self, floor: &mut Floor, work: &mut Work) {
        let Some(step) = self.leader.step(floor, &mut work.finder) else {
            self.rouse(floor.now);
            return;
        };
        if let Some(other) =
            floor.holder(step.to).filter(|&id| floor.bodies[id].leader != self.leader.id)
        {
            // Stepping aside is best; changing places next; being pushed along the path worst.
            let ahead = self.leader.ahead().first().copied();
            let cost = |cell| {
                4 * u32::from(Some(cell) == ahead)
                    + 2 * u32::from(cell == step.from)
                    + gap_squared(cell, step.to)
            };
            floor.evict(other, step.span.start, cost);
        }
        if !self.followers.is_empty() {
            (self.best, self.balks) = ((u64::MAX, 0), 0);
            // Followers do not make up time that the leader lost.
            let start = step.span.start.max(floor.before).min(step.span.middle());
            self.play(self.round(Span { start, ..step.span }, Some(step)), floor, work);
        }
    }

    fn round(&self, span: Span, step: Option<Step>) -> Round {
        Round {
            leader: self.leader.id,
            span,
            first: true,
            step,
            follow_range: self.follow_range,
            meek: self.balks > PATIENCE,
        }
    }

    /// Plays the second round of a beat, or the first of a beat at rest.
    fn continue_beat(&mut self, floor: &mut Floor, work: &mut Work) {
        let start = self.next_round;
        if let Some(round) = self.opening {
            return self.play(
                Round { span: Span { start, ..round.span }, first: false, ..round },
                floor,
                work,
            );
        }
        // The last beat of a pause is stretched to end as the leader leaves.
        let (stride, left) = (floor.bodies[self.leader.id].stride, self.leader.departs - start);
        if left < stride - INSTANT {
            (self.next_round, self.idle) = (f64::INFINITY, true);
        } else {
            let seconds = if left < 2.0 * stride - INSTANT { left } else { stride };
            self.play(self.round(Span::lasting(start, seconds), None), floor, work);
        }
    }

    fn play(&mut self, round: Round, floor: &mut Floor, work: &mut Work) {
        let outcome = match &mut self.rules {
            Rules::Classic(classic) => {
                classic.play(&round, &mut self.followers, &mut self.rng, floor, work)
            }
            Rules::Optimal(formation) => formation.play(&round, &mut self.followers, floor, work),
        };
        self.opening = (round.first && outcome.remaining > 0).then_some(round);
        self.next_round = if self.opening.is_some() { round.span.middle() } else { round.span.end };
        self.idle = false;
        if round.step.is_none() {
            self.take_stock(outcome, round.span.end);
        }
    }

    /// Ends the rounds at a stop once the followers have settled or are getting nowhere.
    fn take_stock(&mut self, outcome: Outcome, time: f64) {
        if outcome.remaining < self.best.0 {
            self.best = (outcome.remaining, 0);
        } else {
            (self.best.1, self.balks) = (self.best.1 + 1, self.balks.saturating_add(1));
        }
        let stuck = self.best.1 > PATIENCE;
        if !stuck && outcome.remaining > 0 {
            return;
        }
        let is_final = !stuck && !outcome.crowded;
        if is_final {
            self.balks = 0;
        }
        self.next_round = if is_final { f64::INFINITY } else { time + RETRY };
        (self.opening, self.idle, self.best) = (None, true, (u64::MAX, 0));
        self.followers.iter_mut().for_each(|follower| follower.awake = false);
    }
}
