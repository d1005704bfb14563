//! The `optimal` strategy: which cells are slots, and who takes which.
//!
//! Slots are assigned afresh in every round, at the least total squared walking distance. Such an
//! assignment never sends a follower through a squad mate that has arrived, nor two through each
//! other, because exchanging their goals would cost less. This has the effect of the goal swaps in
//! TSWAP (Okumura and others).
//!
//! A resting squad *claims* its slots, and no other resting squad takes them. Its slots and
//! distances do not depend on where any follower is, which [`stepping`](super::stepping) needs.

use super::{
    Role,
    assign::{MAX, PROHIBITIVE, assign, slot_cost},
    board::Board,
    body::{Id, Intent},
    geometry::{DIAGONAL, STRAIGHT, centre, offset, shifted},
    local_map::{Access, LocalMap},
    round::{Follower, Outcome, Round},
    routing::{HAZARD_COST, Router},
    stepping::{Aim, Stepping},
};
use crate::game::grid::Cell;

/// How many cells followers go out of their way to avoid a leader, another actor, or danger.
const LEADER_TOLL: u32 = 10;
const ACTOR_TOLL: u32 = 4;
const DANGER_TOLL: u32 = 200;
/// How many cells round a leader in danger are searched for slots.
const DANGER_SEARCH: usize = 512;

/// The length of the walk to `place` on open ground.
fn reach(place: Cell) -> u32 {
    let (x, y) = (place.x.unsigned_abs(), place.y.unsigned_abs());
    x.abs_diff(y) * STRAIGHT + x.min(y) * DIAGONAL
}

/// The least total [`reach`] of `count` different places.
fn tightest(count: usize) -> u32 {
    const SIDE: i32 = 11;
    let mut reaches: [u32; (SIDE * SIDE) as usize] = std::array::from_fn(|i| {
        reach(Cell::new(i as i32 % SIDE - SIDE / 2, i as i32 / SIDE - SIDE / 2))
    });
    reaches.sort_unstable();
    reaches[..=count].iter().sum()
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Formation {
    /// The slots, as offsets from the leader.
    pub places: Vec<Cell>,
    /// The total reach of the slots on open ground.
    tightest: u32,
}

impl Formation {
    pub fn new(leader: Id, followers: &mut [Follower], board: &mut Board) -> Self {
        let mut places = Vec::with_capacity(followers.len());
        for follower in followers.iter_mut() {
            let cell = board.cell(follower.id);
            let solid = board.bodies[follower.id].solid || board.is_empty(cell);
            follower.place = solid.then(|| offset(board.post(leader), cell));
            board.set_solid(follower.id, solid);
            places.extend(follower.place);
        }
        Self { places, tightest: tightest(followers.len()) }
    }

    /// Whether the slots are distinct, and include those of `followers`.
    #[cfg(feature = "serde")]
    pub fn is_valid(&self, followers: &[Follower]) -> bool {
        let places = &self.places;
        let taken = Vec::from_iter(followers.iter().filter_map(|follower| follower.place));
        let are_distinct =
            |cells: &[Cell]| (0..cells.len()).all(|i| !cells[..i].contains(&cells[i]));
        self.tightest == tightest(followers.len())
            && places.len() <= followers.len()
            && are_distinct(places)
            && are_distinct(&taken)
            && taken.iter().all(|place| places.contains(place))
    }

    pub fn play(
        &mut self,
        round: &Round,
        followers: &mut [Follower],
        board: &mut Board,
        router: &mut Router,
    ) -> Outcome {
        let stopping = round.step.is_none_or(|step| step.arrives);
        for follower in followers.iter_mut() {
            follower.awake |= stopping || round.must_move(follower, board);
        }
        let in_step = self.keep_step(round, followers, board);
        let aims = (!in_step)
            .then(|| self.assign_slots(round, followers, board, &mut router.formation_map));
        self.claim_slots(round, followers, board);
        aims.map_or_else(Outcome::default, |aims| {
            Stepping::new(round, followers, &aims, board, router).run()
        })
    }

    /// Claims the slots if the leader rests, and gives up any earlier claims.
    fn claim_slots(&self, round: &Round, followers: &[Follower], board: &mut Board) {
        followers.iter().for_each(|follower| board.set_claim(follower.id, None));
        if round.step.is_none() {
            for (follower, &place) in followers.iter().zip(&self.places) {
                board.set_claim(follower.id, Some(shifted(board.post(round.leader), place)));
            }
        }
    }

    /// The common case, which needs no search: everyone is in the tightest formation there is,
    /// and can do as the leader does. Says whether that was so.
    fn keep_step(&self, round: &Round, followers: &[Follower], board: &mut Board) -> bool {
        let post = board.post(round.leader);
        let was = round.step.filter(|_| round.first).map_or(post, |step| step.from);
        let mut total_reach = 0;
        for follower in followers {
            let (Some(place), id) = (follower.place, follower.id) else { return false };
            let (from, to) = (board.cell(id), shifted(post, place));
            let in_place = follower.awake && board.bodies[id].solid && from == shifted(was, place);
            let can_go = || {
                board.grid.can_step(from, to)
                    && round.is_ready(id, board)
                    && !board.has_outsider(to, round.leader)
                    && !board.is_reserved(to)
            };
            let is_slot = || {
                !board.fires.is_hazard(to)
                    && board.is_safe(to)
                    && !board.has_leader(to)
                    && (round.step.is_some() || !board.is_claimed(to, round.leader))
            };
            if !in_place || from != to && !can_go() || !is_slot() {
                return false;
            }
            total_reach += reach(place);
        }
        if total_reach != self.tightest {
            return false;
        }
        if was != post {
            for follower in followers {
                board.set_solid(follower.id, false);
            }
            for &Follower { id, .. } in followers {
                let to = shifted(board.cell(id), offset(was, post));
                board.shift(id, to);
                board.set_solid(id, true);
                round.walk(id, centre(to), false, board);
            }
        }
        followers.iter().for_each(|follower| board.bodies[follower.id].intent = Intent::Stay);
        true
    }

    /// Leaves the `count` best slots, or all there are, at the front of `map.ranked`.
    fn choose_slots(&mut self, round: &Round, count: usize, board: &Board, map: &mut LocalMap) {
        let (post, leader) = (board.post(round.leader), round.leader);
        let is_ours = |cell| board.holder(cell).is_some_and(|id| board.bodies[id].leader == leader);
        let (rests, is_safe) = (round.step.is_none(), board.is_safe(post));
        // At rest the map must not depend on where the followers are, or distances would change as
        // they walked. On the march it need only reach them all.
        let (mut ranked, mut free, mut found) = (0, 0, usize::from(is_ours(post)));
        map.explore(
            &board.grid,
            post,
            |cell| access(cell, round, is_safe, board),
            |node| {
                ranked += 1;
                free += usize::from(!node.access.unavailable);
                found += usize::from(is_ours(node.cell));
                free >= count && (ranked >= 3 * count + 40 || !rests && found >= count)
                    || !is_safe && ranked >= DANGER_SEARCH
            },
        );

        let LocalMap { ranked, nodes, .. } = map;
        ranked.retain(|&node| !nodes[node].access.unavailable);
        if let Some(&last) = ranked.get(count.saturating_sub(1)) {
            // Among cells as near as the last slot, keep the shape of the formation.
            let edge = nodes[last].distance;
            let ties = ranked.partition_point(|&node| nodes[node].distance < edge)
                ..ranked.partition_point(|&node| nodes[node].distance <= edge);
            ranked[ties].sort_unstable_by_key(|&node| {
                let cell = nodes[node].cell;
                (!self.places.contains(&offset(post, cell)), !is_ours(cell), node)
            });
        }
        self.places.clear();
        self.places.extend(ranked.iter().take(count).map(|&node| offset(post, nodes[node].cell)));
        map.measure(self.places.len());
    }

    fn assign_slots(
        &mut self,
        round: &Round,
        followers: &mut [Follower],
        board: &Board,
        map: &mut LocalMap,
    ) -> [Aim; MAX] {
        let post = board.post(round.leader);
        let can_come = |follower: &Follower| board.grid.connected(board.cell(follower.id), post);
        self.choose_slots(
            round,
            followers.iter().filter(|follower| can_come(follower)).count(),
            board,
            map,
        );

        let mut aims = [Aim::Stay; MAX];
        // The followers on the local map, and the node of each.
        let (mut near, mut count) = ([(0, 0); MAX], 0);
        for (member, follower) in followers.iter().enumerate() {
            match map.find(&board.grid, board.cell(follower.id)) {
                Some(node) if count < self.places.len() => {
                    (near[count], count) = ((member, node), count + 1)
                }
                None if can_come(follower) => aims[member] = Aim::Leader,
                _ => {}
            }
        }
        let slots = assign(count, self.places.len(), |row, slot| {
            let (member, node) = near[row];
            let Follower { id, place, awake, .. } = followers[member];
            let is_present = place == Some(self.places[slot]);
            // One that has not set off, or is in mid-step, keeps its slot.
            let is_bound = !is_present && (!awake || !round.first && !round.is_ready(id, board));
            slot_cost(map.distance(node, slot), is_present) + i64::from(is_bound) * PROHIBITIVE
        });
        followers.iter_mut().for_each(|follower| follower.place = None);
        for (&(member, _), slot) in near[..count].iter().zip(slots) {
            (aims[member], followers[member].place) = (Aim::Slot(slot), Some(self.places[slot]));
        }
        aims
    }
}

/// How the squad of `round` treats `cell`. A leader on safe ground has no slots beyond danger.
#[inline]
fn access(cell: Cell, round: &Round, leader_is_safe: bool, board: &Board) -> Access {
    let (has_leader, is_unsafe) = (board.has_leader(cell), !board.is_safe(cell));
    let holder = board.holder(cell).filter(|&id| board.bodies[id].leader != round.leader);
    let (has_actor, is_claimed) = match round.step {
        Some(_) => (holder.is_some(), false),
        None => (
            holder.is_some_and(|id| board.actors[id].role == Role::Monster),
            board.is_claimed(cell, round.leader),
        ),
    };
    let cells = u32::from(has_leader) * LEADER_TOLL
        + u32::from(has_actor) * ACTOR_TOLL
        + u32::from(board.fires.is_hazard(cell)) * HAZARD_COST
        + u32::from(is_unsafe) * DANGER_TOLL;
    let is_own_post = cell == board.post(round.leader);
    Access {
        toll: cells * STRAIGHT,
        unavailable: has_leader && !is_own_post || has_actor || is_claimed || is_unsafe,
        dead_end: is_unsafe && leader_is_safe,
    }
}
