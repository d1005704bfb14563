//! Keeps leaders off one another's cells.
//!
//! Before anyone moves in a tick, each leader that is due reserves its next cell. If another leader
//! is there, it takes a short detour. Without one it waits, unless the other is resting: then it
//! walks through. Leaders that wait for one another in a circle all step at once. Detours and waits
//! are limited, so every leader gets on.

use super::{
    board::Board,
    body::Id,
    leader::{Leader, Mode},
    routing::{Router, squad_cost},
    squad_state::SquadState,
};
use crate::game::grid::Cell;

/// How many steps' time a leader waits for another before it walks through.
const PATIENCE: f64 = 32.0;
/// How many detours round walking leaders it takes without getting nearer its stop.
const MOST_DETOURS: u32 = 4;
/// The longest line of leaders that a detour goes round, or that steps at once.
const LONGEST_LINE: usize = 32;

/// `active` has the indices of the squads that may step.
pub fn reserve_steps(
    active: &[usize],
    squads: &mut [SquadState],
    board: &mut Board,
    router: &mut Router,
) {
    for &index in active {
        let squad = &mut squads[index];
        if squad.leader.cleared || !wants_to_step(&squad.leader, board) {
            continue;
        }
        if may_step(&mut squad.leader, board, router) {
            clear(&mut squad.leader, board);
        } else if !clear_cycle(index, squads, board, router) {
            let squad = &mut squads[index];
            if !squad.leader.is_waiting() {
                squad.wake(board.before);
            }
            wait(&mut squad.leader, board, router);
        }
    }
}

fn wants_to_step(leader: &Leader, board: &Board) -> bool {
    (leader.is_due(board) || leader.is_waiting()) && !leader.ahead().is_empty()
}

fn is_out_of_patience(leader: &Leader, board: &Board) -> bool {
    let patience = PATIENCE * board.bodies[leader.id].step_time;
    leader.delay.since.is_some_and(|since| board.now - since > patience)
}

/// Whether the leader can step now, perhaps on a detour that this puts in its path.
fn may_step(leader: &mut Leader, board: &Board, router: &mut Router) -> bool {
    let next = leader.ahead()[0];
    let taken = leader.ahead().iter().take_while(|&&cell| board.is_taken_by_leader(cell)).count();
    if taken > 0 && leader.mode == Mode::Escape {
        // It cannot wait, but two that flee at once need not make for the same cell.
        if router.escape(board, board.post(leader.id), |cell| board.is_taken_by_leader(cell)) {
            leader.path.clone_from(&router.path);
            leader.next = 1;
        }
        return true;
    }
    if taken == 0 || leader.mode != Mode::Route {
        return true;
    }
    let left = leader.ahead().len();
    if taken == left {
        return !leader.is_waiting() && draw_nearer(leader, board, router);
    }
    let soon = board.now + PATIENCE * board.bodies[leader.id].step_time;
    let rests = |other: Id| {
        let body = &board.bodies[other];
        body.rests_until > soon || body.motion.span.end > soon
    };
    // Several leaders on one cell are passing one that rests.
    let is_resting = !board.is_reserved(next) && board.tile(next).sole_leader().is_none_or(rests);
    let delay = &mut leader.delay;
    if delay.least_left.is_none_or(|least| left < least) {
        (delay.least_left, delay.detours) = (Some(left), 0);
    }
    let (from, replaced) = (board.post(leader.id), [leader.next, leader.next + taken]);
    if (is_resting || delay.detours < MOST_DETOURS)
        && taken <= LONGEST_LINE
        && router.detour(board, from, &mut leader.path, replaced, |cell| detour_cost(cell, board))
    {
        delay.detours += u32::from(!is_resting);
        return true;
    }
    is_resting || is_out_of_patience(leader, board)
}

/// For a leader queueing for a stop that is taken: heads for a free cell nearer it, if there is one.
fn draw_nearer(leader: &mut Leader, board: &Board, router: &mut Router) -> bool {
    let (from, length) = (board.post(leader.id), leader.path.len());
    let is_nearer = router
        .escape(board, leader.path[length - 1], |cell| board.is_taken_by_leader(cell))
        && router.path.len() <= leader.ahead().len()
        && router.path.iter().all(|&cell| board.is_safe(cell));
    if !is_nearer {
        return false;
    }
    leader.path.extend(router.path.iter().rev());
    let found = router.detour(board, from, &mut leader.path, [leader.next, length], |cell| {
        detour_cost(cell, board)
    });
    if !found {
        leader.path.truncate(length);
    }
    found
}

fn detour_cost(cell: Cell, board: &Board) -> f32 {
    if board.is_taken_by_leader(cell) { f32::INFINITY } else { squad_cost(cell, board) }
}

fn clear(leader: &mut Leader, board: &mut Board) {
    if leader.is_waiting() {
        leader.depart_at(board.before.max(leader.ready), board);
    }
    let next = leader.ahead()[0];
    leader.cleared = true;
    board.reserve(next);
    board.end_loans(next, board.before);
}

/// If the leader of `squads[first]` is one of a circle that wait for one another, clears them all.
fn clear_cycle(
    first: usize,
    squads: &mut [SquadState],
    board: &mut Board,
    router: &mut Router,
) -> bool {
    router.cycle.clear();
    let mut index = first;
    while router.cycle.len() < LONGEST_LINE {
        let leader = &squads[index].leader;
        if leader.cleared || !wants_to_step(leader, board) || board.is_reserved(leader.ahead()[0]) {
            return false;
        }
        router.cycle.push(index);
        let squad = board.tile(leader.ahead()[0]).sole_leader().map(|id| board.actors[id].squad);
        let Some(next) = squad.flatten().and_then(|id| SquadState::find(squads, id)) else {
            return false;
        };
        if next == first {
            router.cycle.iter().for_each(|&index| clear(&mut squads[index].leader, board));
            return true;
        }
        index = next;
    }
    false
}

fn wait(leader: &mut Leader, board: &mut Board, router: &mut Router) {
    leader.wait(board);
    if !leader.ahead().iter().all(|&cell| board.has_leader(cell)) {
        return;
    }
    // Its stop is taken, and it is as near as it can get.
    if leader.has_later_stop() {
        if is_out_of_patience(leader, board) {
            leader.arrive(board.now, board, router);
        }
    } else if board.tile(board.post(leader.id)).leaders > 1 && is_out_of_patience(leader, board) {
        leader.ready = board.now;
        if !leader.escape(board.now, board, router) {
            leader.replan(board.now, board, router);
        }
    } else {
        // It may be here for good, so others must be able to pass.
        board.bodies[leader.id].rests_until = f64::INFINITY;
    }
}
