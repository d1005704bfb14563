//! How a follower gets past other squads, monsters and leaders, and why squads cannot deadlock.
//!
//! Follow the chain from a blocked follower to the actor on the cell that it wants, to the actor on
//! the cell that that one wants, and so on. The chain ends in one of three ways:
//!
//! 1. At a free cell. The last follower steps there.
//! 2. In a cycle. All of the cycle step at once.
//! 3. At an actor that wants to stay. The last follower swaps with it.
//!
//! Once the leaders rest, slots are distinct and distances fixed, and each of these lowers the sum
//! of squared distances to slots. In the third, a follower at least two steps from its slot gains
//! one, and one on its slot loses one. Assigning slots again never raises the sum. So a move is
//! always possible until the sum is 0. These are the moves of token swapping on a graph.

use super::{
    board::Board,
    body::{Id, Intent, direction_bit},
    geometry::neighbours,
    motion::Span,
    round::Round,
};
use crate::game::grid::Cell;

/// Moves a blocked follower by a swap or a rotation, and says whether it could. The caller animates
/// it. `cycle` is working memory.
pub fn unblock(id: Id, round: &Round, board: &mut Board, cycle: &mut Vec<Id>) -> bool {
    let (here, time) = (board.cell(id), round.span.start);
    let Intent::Step { best, accepted } = board.intent(id) else { return false };
    if board.is_reserved(here) {
        return false;
    }
    let is_mate = |other: Id, board: &Board| {
        other != round.leader && board.bodies[other].leader == round.leader
    };
    let wants_our_cell = |other: Id| match board.intent(other) {
        Intent::Step { best, accepted } => {
            best == here || accepted & direction_bit(board.cell(other), here) != 0
        }
        _ => false,
    };
    let facing = neighbours(&board.grid, here)
        .filter(|&cell| accepted & direction_bit(here, cell) != 0)
        .filter_map(|cell| board.holder(cell))
        .filter(|&other| {
            !is_mate(other, board) && board.is_movable(other, time) && wants_our_cell(other)
        })
        .min_by_key(|&other| board.cell(other) != best);
    let staying = board.occupant(best).filter(|&other| {
        !is_mate(other, board)
            && board.intent(other) == Intent::Stay
            && can_displace(other, here, round.span, board)
    });
    if let Some(other) = facing.or(staying) {
        board.rotate(&[id, other], time);
    } else if find_cycle(id, time, board, cycle)
        && !cycle.iter().all(|&other| is_mate(other, board))
    {
        board.rotate(cycle, time);
    } else if board.occupant(best).is_none() && board.has_leader(best) && !board.is_reserved(best) {
        // Several leaders share the cell, and it cannot be lent.
        board.shift(id, best);
    } else {
        return false;
    }
    true
}

/// Whether an actor that wants to stay may be put on `to` by a step that lasts `span`.
fn can_displace(id: Id, to: Cell, span: Span, board: &Board) -> bool {
    let body = &board.bodies[id];
    board.is_movable(id, span.start)
        && if board.is_leader(id) {
            // It must be resting, for long enough to get its cell back.
            body.motion.is_over(span.start - body.step_time)
                && body.rests_until > span.end + body.step_time
        } else {
            board.risk(to) <= board.risk(board.cell(id))
        }
}

/// Whether the chain from `first` comes back to it, through actors that can all move now.
fn find_cycle(first: Id, time: f64, board: &mut Board, cycle: &mut Vec<Id>) -> bool {
    cycle.clear();
    board.pushes += 1;
    let mut id = first;
    while board.bodies[id].visited_in != board.pushes {
        board.bodies[id].visited_in = board.pushes;
        cycle.push(id);
        let Intent::Step { best, .. } = board.intent(id) else { return false };
        match board.holder(best).filter(|_| board.grid.can_step(board.cell(id), best)) {
            Some(next) if next == first || board.is_movable(next, time) => id = next,
            _ => return false,
        }
    }
    id == first
}
