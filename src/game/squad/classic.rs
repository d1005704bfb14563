//! The four classic strategies. Their followers hold no cell, and walk through everyone.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::{
    Strategy,
    floor::{Floor, Id},
    geometry::{Point, centre, distance, lerp, offset, shifted},
    party::{Follower, Outcome, Round},
    work::{Work, safe_path},
};
use crate::game::grid::{Cell, Grid};

/// The slot of the leader itself. The others lie round it:
///
/// ```text
/// 6 3 0
/// 7 4 1
/// 8 5 2
/// ```
const MIDDLE: usize = 4;

/// For each side of the leader, the slots in order of preference.
const PRIORITY: [[usize; 8]; 9] = [
    [0, 1, 3, 2, 6, 5, 7, 8],
    [1, 0, 2, 3, 5, 7, 6, 8],
    [2, 1, 5, 0, 8, 3, 7, 6],
    [3, 0, 6, 1, 7, 5, 2, 8],
    [1, 3, 5, 7, 0, 2, 6, 8],
    [5, 2, 8, 1, 7, 3, 0, 6],
    [6, 7, 3, 0, 8, 5, 1, 2],
    [7, 6, 8, 3, 5, 1, 2, 0],
    [8, 7, 5, 6, 2, 1, 3, 0],
];

fn place_of(slot: usize) -> Cell {
    Cell::new(1 - slot as i32 / 3, slot as i32 % 3 - 1)
}

/// The slot on whose side of the leader `offset` lies.
fn side_of(offset: Cell) -> usize {
    let Cell { x, y } = offset;
    let slope = f64::from(y) / f64::from(x);
    let either = |positive: bool, yes, no| if positive { yes } else { no };
    match slope {
        _ if x == 0 && y == 0 => MIDDLE,
        _ if slope.abs() > 2.0 => either(y > 0, 5, 3),
        _ if slope > 0.5 => either(x > 0, 2, 6),
        _ if slope > -0.5 => either(x > 0, 1, 7),
        _ => either(x > 0, 0, 8),
    }
}

/// A number from 0 up to 1.
pub fn unit(rng: &mut Pcg32) -> f32 {
    (rng.next_u32() >> 8) as f32 / (1 << 24) as f32
}

#[derive(Clone, Debug)]
pub struct Classic {
    pub strategy: Strategy,
    /// Whether the followers have chosen their slots since the leader last moved.
    claimed: bool,
}

impl Classic {
    pub fn new(
        strategy: Strategy,
        leader: Id,
        followers: &mut [Follower],
        floor: &mut Floor,
    ) -> Self {
        let classic = Self { strategy, claimed: false };
        for follower in followers {
            floor.set_solid(follower.id, false);
            let side = side_of(offset(floor.post(leader), floor.cell(follower.id)));
            follower.place = (classic.has_slots() && side != MIDDLE).then(|| place_of(side));
            follower.awake = false;
        }
        classic
    }

    fn has_slots(&self) -> bool {
        matches!(self.strategy, Strategy::LeastUsed | Strategy::Preferred)
    }

    /// The slots that are not blocked, as offsets from the leader.
    pub fn places(&self, post: Cell, grid: &Grid) -> impl Iterator<Item = Cell> {
        (0..9)
            .map(place_of)
            .filter(move |&place| self.has_slots() && grid.can_step(post, shifted(post, place)))
    }

    /// First come, first served: each takes the open slot of least weight, and adds 1 to it.
    fn claim(&self, post: Cell, followers: &mut [Follower], rng: &mut Pcg32, floor: &Floor) {
        let mut weights = [0u32; 9];
        for follower in followers {
            // One that is still catching up counts as being where it is bound.
            let bound_for = follower.place.filter(|_| follower.awake);
            let row = PRIORITY[side_of(bound_for.unwrap_or(offset(post, floor.cell(follower.id))))];
            let open = row
                .into_iter()
                .filter(|&slot| floor.grid.can_step(post, shifted(post, place_of(slot))));
            let slot = open.min_by_key(|&slot| {
                let tie = if self.strategy == Strategy::LeastUsed { rng.next_u32() } else { 0 };
                (floor.fires.is_hazard(shifted(post, place_of(slot))), weights[slot], tie)
            });
            if let Some(slot) = slot {
                weights[slot] += 1;
            }
            (follower.place, follower.awake) = (slot.map(place_of), slot.is_some());
        }
    }

    /// The cell that a follower makes for, and the point in it.
    fn aim(&self, follower: &Follower, post: Cell, floor: &Floor) -> (Cell, Point) {
        let (here, at) = (floor.cell(follower.id), floor.bodies[follower.id].glide.to);
        if self.strategy == Strategy::Lag && floor.grid.sees(here, post) {
            let gap = distance(at, centre(post));
            if gap <= follower.short_by + 1e-3 {
                return (here, at);
            }
            let point = lerp(centre(post), at, follower.short_by / gap);
            let cell = Cell::new(point[0].round() as i32, point[1].round() as i32);
            if floor.grid.sees(cell, post) && !floor.fires.is_hazard(cell) {
                return (cell, point);
            }
        }
        let slot = follower.place.map(|place| shifted(post, place));
        let cell = slot
            .filter(|&slot| floor.grid.can_step(post, slot) && !floor.fires.is_hazard(slot))
            .unwrap_or(post);
        (cell, centre(cell))
    }

    pub fn play(
        &mut self,
        round: &Round,
        followers: &mut [Follower],
        rng: &mut Pcg32,
        floor: &mut Floor,
        work: &mut Work,
    ) -> Outcome {
        let post = floor.post(round.leader);
        if round.step.is_none() && !self.claimed && self.has_slots() {
            self.claim(post, followers, rng, floor);
        }
        self.claimed = round.step.is_none();

        let mut outcome = Outcome::default();
        for follower in followers {
            if !follower.awake && round.is_left_behind(follower, floor) {
                (follower.awake, follower.short_by) = (true, 0.8 + 0.8 * unit(rng));
            }
            if !follower.awake {
                continue;
            }
            let (id, (goal, point)) = (follower.id, self.aim(follower, post, floor));
            let arrived = floor.cell(id) == goal && floor.bodies[id].glide.to == point;
            if arrived || !safe_path(&mut work.finder, floor, floor.cell(id), goal, &mut work.path)
            {
                continue;
            }
            if !round.is_ready(id, floor) {
                outcome.remaining += work.path.len() as u64;
                continue;
            }
            let next = work.path.get(1).copied().unwrap_or(goal);
            floor.shift(id, next);
            round.walk(id, if next == goal { point } else { centre(next) }, next != goal, floor);
            outcome.remaining += work.path.len().saturating_sub(2) as u64;
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_lie_on_their_own_side_and_come_first_in_their_row() {
        assert_eq!([0, 2, 6].map(place_of), [(1, -1), (1, 1), (-1, -1)].map(Cell::from));
        for (slot, row) in PRIORITY.into_iter().enumerate() {
            assert_eq!(side_of(place_of(slot)), slot);
            assert_eq!(row[0], if slot == MIDDLE { 1 } else { slot });
            assert!((0..9).all(|other| row.contains(&other) == (other != MIDDLE)));
        }
    }

    #[test]
    fn sides_meet_at_slopes_of_a_half_and_two() {
        let sides =
            [(2, 1), (1, 2), (2, -1), (-1, -3), (-2, -1)].map(|offset| side_of(offset.into()));
        assert_eq!(sides, [1, 2, 0, 3, 7]);
    }
}
