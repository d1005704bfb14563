//! The `optimal` strategy: which cells are slots, and who takes which.
//!
//! Slots are assigned afresh in every round, at the least total squared walking distance. Such an
//! assignment never sends a follower through one that has arrived, nor two through each other,
//! because exchanging their goals would cost less. So someone can always move, the total falls,
//! and the squad settles. This has the effect of the goal swaps in TSWAP (Okumura and others).

use super::{
    assign::{MAX, assign, slot_cost},
    floor::{Floor, Id},
    geometry::{DIAGONAL, STRAIGHT, centre, offset, shifted},
    party::{Follower, Outcome, Round},
    stepping::{Aim, Stepping},
    survey::Survey,
    work::Work,
};
use crate::game::grid::Cell;

/// Dearer than any walk on surveyed ground.
const BOUND: i64 = 1 << 50;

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
pub struct Formation {
    /// The slots, as offsets from the leader.
    pub places: Vec<Cell>,
    /// The total reach of the slots on open ground.
    tightest: u32,
}

impl Formation {
    pub fn new(leader: Id, followers: &mut [Follower], floor: &mut Floor) -> Self {
        let mut places = Vec::with_capacity(followers.len());
        for follower in followers.iter_mut() {
            let cell = floor.cell(follower.id);
            follower.place = floor.is_empty(cell).then(|| offset(floor.post(leader), cell));
            floor.set_solid(follower.id, follower.place.is_some());
            places.extend(follower.place);
        }
        Self { places, tightest: tightest(followers.len()) }
    }

    pub fn play(
        &mut self,
        round: &Round,
        followers: &mut [Follower],
        floor: &mut Floor,
        work: &mut Work,
    ) -> Outcome {
        let stopping = round.step.is_none_or(|step| step.arrives);
        for follower in followers.iter_mut() {
            follower.awake |= stopping || round.is_left_behind(follower, floor);
        }
        if self.keep_step(round, followers, floor) {
            return Outcome::default();
        }
        let aims = self.assign_slots(round, followers, floor, &mut work.survey);
        Stepping::new(round, followers, &aims, floor, work).run()
    }

    /// The common case, which needs no search: everyone is in the tightest formation there is,
    /// and can do as the leader does. Says whether that was so.
    fn keep_step(&self, round: &Round, followers: &[Follower], floor: &mut Floor) -> bool {
        let post = floor.post(round.leader);
        let was = round.step.filter(|_| round.first).map_or(post, |step| step.from);
        let mut total_reach = 0;
        for follower in followers {
            let (Some(place), id) = (follower.place, follower.id) else { return false };
            let (from, to) = (floor.cell(id), shifted(post, place));
            let in_place = follower.awake && floor.bodies[id].solid && from == shifted(was, place);
            let can_go = || {
                floor.grid.can_step(from, to)
                    && round.is_ready(id, floor)
                    && !floor.has_outsider(to, round.leader)
                    && !floor.is_expected(to)
            };
            if !in_place || from != to && !can_go() || floor.fires.is_hazard(to) {
                return false;
            }
            total_reach += reach(place);
        }
        if total_reach != self.tightest {
            return false;
        }
        if was != post {
            for follower in followers {
                floor.set_solid(follower.id, false);
            }
            for &Follower { id, .. } in followers {
                let to = shifted(floor.cell(id), offset(was, post));
                floor.shift(id, to);
                floor.set_solid(id, true);
                round.walk(id, centre(to), false, floor);
                (floor.bodies[id].lag, floor.bodies[id].wants) = (0, None);
            }
        }
        true
    }

    /// Leaves the `count` best slots, or all there are, at the front of `survey.ranked`.
    fn choose_slots(&mut self, round: &Round, count: usize, floor: &Floor, survey: &mut Survey) {
        let (post, leader) = (floor.post(round.leader), round.leader);
        let is_ours = |cell| floor.holder(cell).is_some_and(|id| floor.bodies[id].leader == leader);
        // At rest the ground surveyed must not depend on where the followers are, or distances
        // would change as they walked. On the march it need only reach them all.
        let (mut ranked, mut free, mut found) = (0, 0, usize::from(is_ours(post)));
        survey.explore(floor, post, Some(leader), |spot| {
            ranked += 1;
            free += usize::from(!spot.has_outsider);
            found += usize::from(is_ours(spot.cell));
            ranked >= 3 * count + 40 || round.step.is_some() && free >= count && found >= count
        });

        let Survey { ranked, spots, .. } = survey;
        ranked.retain(|&spot| !spots[spot].has_outsider);
        if let Some(&last) = ranked.get(count.saturating_sub(1)) {
            // Among cells as near as the last slot, keep the shape of the formation.
            let edge = spots[last].distance;
            let ties = ranked.partition_point(|&spot| spots[spot].distance < edge)
                ..ranked.partition_point(|&spot| spots[spot].distance <= edge);
            ranked[ties].sort_unstable_by_key(|&spot| {
                let cell = spots[spot].cell;
                (!self.places.contains(&offset(post, cell)), !is_ours(cell), spot)
            });
        }
        self.places.clear();
        self.places.extend(ranked.iter().take(count).map(|&spot| offset(post, spots[spot].cell)));
        survey.measure(self.places.len());
    }

    fn assign_slots(
        &mut self,
        round: &Round,
        followers: &mut [Follower],
        floor: &Floor,
        survey: &mut Survey,
    ) -> [Aim; MAX] {
        let post = floor.post(round.leader);
        let can_come = |follower: &Follower| floor.grid.connected(floor.cell(follower.id), post);
        self.choose_slots(
            round,
            followers.iter().filter(|follower| can_come(follower)).count(),
            floor,
            survey,
        );

        let mut aims = [Aim::Stay; MAX];
        // The followers on surveyed ground, and the spot of each.
        let (mut near, mut count) = ([(0, 0); MAX], 0);
        for (member, follower) in followers.iter().enumerate() {
            match survey.find(floor, floor.cell(follower.id)) {
                Some(spot) if count < self.places.len() => {
                    (near[count], count) = ((member, spot), count + 1)
                }
                None if can_come(follower) => aims[member] = Aim::Leader,
                _ => {}
            }
        }
        let slots = assign(count, self.places.len(), |row, slot| {
            let (member, spot) = near[row];
            let Follower { id, place, awake, .. } = followers[member];
            let is_present = place == Some(self.places[slot]);
            // One that has not set off, or is in mid-stride, keeps its slot.
            let is_bound = !is_present && (!awake || !round.first && !round.is_ready(id, floor));
            slot_cost(survey.distance(spot, slot), is_present) + i64::from(is_bound) * BOUND
        });
        followers.iter_mut().for_each(|follower| follower.place = None);
        for (&(member, _), slot) in near[..count].iter().zip(slots) {
            (aims[member], followers[member].place) = (Aim::Slot(slot), Some(self.places[slot]));
        }
        aims
    }
}
