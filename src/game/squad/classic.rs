//! The four classic strategies. Their followers hold no cell, and walk through everyone.

use super::{
    Strategy,
    board::Board,
    body::Id,
    geometry::{Point, cell_at, centre, distance, lerp, offset, shifted},
    random::Random,
    round::{Follower, Outcome, Round},
    routing::{RETRY_SECONDS, Router},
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

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
        board: &mut Board,
    ) -> Self {
        let classic = Self { strategy, claimed: false };
        for follower in followers {
            board.set_solid(follower.id, false);
            let side = side_of(offset(board.post(leader), board.cell(follower.id)));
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
    fn claim(&self, post: Cell, followers: &mut [Follower], random: &mut Random, board: &Board) {
        let mut weights = [0u32; 9];
        for follower in followers {
            // One that is still catching up counts as being where it is bound.
            let bound_for = follower.place.filter(|_| follower.awake);
            let row = PRIORITY[side_of(bound_for.unwrap_or(offset(post, board.cell(follower.id))))];
            let open = row
                .into_iter()
                .filter(|&slot| board.grid.can_step(post, shifted(post, place_of(slot))));
            let slot = open.min_by_key(|&slot| {
                let tie = if self.strategy == Strategy::LeastUsed { random.next_u32() } else { 0 };
                (is_shunned(shifted(post, place_of(slot)), board), weights[slot], tie)
            });
            if let Some(slot) = slot {
                weights[slot] += 1;
            }
            (follower.place, follower.awake) = (slot.map(place_of), slot.is_some());
        }
    }

    /// The cell that a follower makes for, and the point in it.
    fn aim(&self, follower: &Follower, post: Cell, board: &Board) -> (Cell, Point) {
        let (here, at) = (board.cell(follower.id), board.bodies[follower.id].motion.to);
        if self.strategy == Strategy::Lag && board.grid.sees(here, post) {
            let (gap, short_by) = (distance(at, centre(post)), f64::from(follower.short_by));
            if gap <= short_by + 1e-3 {
                return (here, at);
            }
            let point = lerp(centre(post), at, short_by / gap);
            let cell = cell_at(point);
            if board.grid.sees(cell, post) && !is_shunned(cell, board) {
                return (cell, point);
            }
        }
        let slot = follower.place.map(|place| shifted(post, place));
        let cell = slot
            .filter(|&slot| board.grid.can_step(post, slot) && !is_shunned(slot, board))
            .unwrap_or(post);
        (cell, centre(cell))
    }

    pub fn play(
        &mut self,
        round: &Round,
        followers: &mut [Follower],
        random: &mut Random,
        board: &mut Board,
        router: &mut Router,
    ) -> Outcome {
        let post = board.post(round.leader);
        if round.step.is_none() && !self.claimed && self.has_slots() {
            self.claim(post, followers, random, board);
        }
        self.claimed = round.step.is_none();

        let mut outcome = Outcome::default();
        for follower in followers {
            if !follower.awake && round.must_move(follower, board) {
                (follower.awake, follower.short_by) = (true, 0.8 + 0.8 * random.unit());
            }
            if !follower.awake {
                continue;
            }
            let (id, here) = (follower.id, board.cell(follower.id));
            if !board.is_safe(here) {
                outcome.unfinished = true;
                if round.is_ready(id, board) && router.escape(board, here, |_| false) {
                    board.shift(id, router.path[1]);
                    round.walk(id, centre(router.path[1]), true, board);
                }
                continue;
            }
            let (goal, point) = self.aim(follower, post, board);
            if here == goal && board.bodies[id].motion.to == point {
                continue;
            }
            if follower.retries > round.span.start || !router.safe_path(board, here, goal) {
                if !board.danger.is_empty() && follower.retries <= round.span.start {
                    follower.retries = board.now + RETRY_SECONDS;
                }
                outcome.hindered |= follower.retries > round.span.start;
                continue;
            }
            if !round.is_ready(id, board) {
                outcome.unfinished = true;
                continue;
            }
            let next = router.path.get(1).copied().unwrap_or(goal);
            board.shift(id, next);
            round.walk(id, if next == goal { point } else { centre(next) }, next != goal, board);
            outcome.unfinished |= next != goal;
        }
        outcome
    }
}

fn is_shunned(cell: Cell, board: &Board) -> bool {
    board.fires.is_hazard(cell) || !board.is_safe(cell)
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
