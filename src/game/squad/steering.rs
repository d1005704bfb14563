//! A leader that the host moves by position, as with a stick.
//!
//! The cell that the leader holds walks after that position, and followers choose their cells
//! round it as usual. Steps from cell to cell cannot answer a stick in time, so followers are also
//! given a *drift*: those in formation are drawn as far from their cells as the leader is from its
//! own, and all are then pushed apart and off the walls.

use super::{
    assign::MAX,
    board::Board,
    body::Id,
    geometry::{
        MOVES, Point, add, cell_at, centre, direction, distance, shifted, subtract, towards,
    },
    leader::{Leader, Mode},
    motion::{INSTANT, Motion},
    round::Follower,
    routing::Router,
};
use crate::game::grid::{Cell, Grid};

/// If the position is more steps than this from the leader's cell, the cell jumps there.
const LONGEST_WALK: usize = 3;
/// The greatest drift that the formation shares with its leader.
const LONGEST_DRIFT: f64 = 1.5;
/// The greatest speed of a drifting actor, in multiples of its squad's.
const SPRINT: f64 = 3.0;
/// The distance kept between two actors, and between a follower and a wall.
const SPACING: f64 = 0.8;
const WALL_MARGIN: f64 = 0.15;
/// A follower still this near the leader is cornered, and runs past it to its own place.
const PINNED: f64 = 0.55;
/// A follower this far from its cell stops giving way, so that it cannot be held back for good.
const LEASH: f64 = 3.5;
/// Nor does one give way this many steps' time after it and its leader have taken their cells.
const PATIENCE: f64 = 4.0;
const ITERATIONS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Steering {
    Off,
    /// The leader is drawn here.
    At(Point),
    /// Steering has ended, and actors are returning to their cells.
    Ending,
}

impl Steering {
    /// Sends the leader's cell after its position. Says whether it had to jump.
    pub fn lead(self, leader: &mut Leader, board: &mut Board, router: &mut Router) -> bool {
        let Self::At(position) = self else { return false };
        let (id, goal) = (leader.id, cell_at(position));
        let (post, ends) = (board.post(id), board.bodies[id].motion.span.end);
        leader.follow(None, board);
        if post == goal || ends >= board.now - INSTANT || !board.grid.is_open(goal) {
            return false;
        }
        let path = &mut router.path;
        if router.finder.shortest_into(&board.grid, post, goal, path)
            && path.len() <= LONGEST_WALK + 1
        {
            leader.ready = ends.max(board.before);
            leader.follow(Some(&path[..2]), board);
            return false;
        }
        board.reclaim(id, None, board.before);
        board.end_loans(goal, board.before);
        board.shift_leader(id, goal);
        board.bodies[id].motion = Motion::still(centre(goal));
        if let Some(holder) = board.holder(goal) {
            board.evict(holder, board.before, |_| 0);
        }
        true
    }

    /// Takes the leader off its route, to be drawn at `position`.
    pub fn steer(&mut self, position: Point, leader: &mut Leader, board: &mut Board) {
        *self = Self::At(position);
        leader.route.clear();
        (leader.stop, leader.repeat, leader.mode) = (0, false, Mode::Steered);
        leader.retries = f64::INFINITY;
        leader.follow(None, board);
    }

    /// Sets the drifts for the end of the tick. Followers that are not `solid` may overlap.
    pub fn drift(
        &mut self,
        leader: Id,
        followers: &[Follower],
        board: &mut Board,
        router: &mut Router,
    ) {
        let reach = SPRINT * (board.now - board.before) / board.bodies[leader].step_time;
        let on_grid = |id: Id, board: &Board| board.bodies[id].motion.at(board.now);
        let anchor = on_grid(leader, board);
        let leader_at = match *self {
            Self::Off => return,
            Self::At(position) => position,
            Self::Ending => {
                chase(board.actors[leader].position_f64, anchor, reach, &board.grid, router)
            }
        };
        let shared = towards([0.0; 2], subtract(leader_at, anchor), LONGEST_DRIFT);

        let (mut points, mut firmness) = ([[0.0; 2]; MAX], [0.0; MAX]);
        for (member, &Follower { id, place, .. }) in followers.iter().enumerate() {
            let (was, own) = (board.actors[id].position_f64, on_grid(id, board));
            let slot = place.map(|place| shifted(board.post(leader), place));
            let target = match slot == Some(board.cell(id)) {
                true => slide(own, add(own, shared), &board.grid),
                false => own,
            };
            let is_cornered =
                distance(was, leader_at) < PINNED && distance(target, leader_at) > PINNED;
            let last_step =
                board.bodies[id].motion.span.end.max(board.bodies[leader].motion.span.end);
            let is_overdue = board.now > last_step + PATIENCE * board.bodies[id].step_time;
            let gives_way =
                *self != Self::Ending && board.bodies[id].solid && !is_cornered && !is_overdue;
            let target =
                if gives_way { go_round(was, target, leader_at, &board.grid) } else { target };
            points[member] = chase(was, target, reach, &board.grid, router);
            if gives_way {
                firmness[member] = (LEASH - distance(was, own)).clamp(0.0, 1.0);
            }
        }
        let points = &mut points[..followers.len()];
        for _ in 0..if *self == Self::Ending { 0 } else { ITERATIONS } {
            separate(leader_at, points, &firmness);
            for (point, follower) in points.iter_mut().zip(followers) {
                let was = board.actors[follower.id].position_f64;
                *point = slide(was, towards(was, *point, reach), &board.grid);
            }
        }

        let mut drifts = false;
        let ids = followers.iter().map(|follower| follower.id);
        for (id, &point) in ids.zip(&*points).chain([(leader, &leader_at)]) {
            let (was, drift) = (board.actors[id].position_f64, subtract(point, on_grid(id, board)));
            let body = &mut board.bodies[id];
            (body.drift, body.heading) = (drift, direction(was, point).unwrap_or(body.heading));
            drifts |= drift != [0.0; 2];
        }
        if *self == Self::Ending && !drifts {
            *self = Self::Off;
        }
    }
}

/// Moves up to `reach` towards `to`, round any wall between.
fn chase(from: Point, to: Point, reach: f64, grid: &Grid, router: &mut Router) -> Point {
    let (here, there) = (cell_at(from), cell_at(to));
    let is_direct = here == there || grid.can_step(here, there);
    match is_direct || !router.finder.shortest_into(grid, here, there, &mut router.path) {
        true => towards(from, to, reach),
        false => towards(from, centre(router.path[1]), reach),
    }
}

/// Where to head for, to reach `to` without meeting the leader: a point beside it, on the nearer
/// side that has room.
fn go_round(from: Point, to: Point, leader: Point, grid: &Grid) -> Point {
    let Some([x, y]) = direction(from, to) else { return to };
    let [ahead_x, ahead_y] = subtract(leader, from);
    let (along, across) = (ahead_x * x + ahead_y * y, ahead_y * x - ahead_x * y);
    if along < 0.1 || along > distance(from, to).min(2.0 * SPACING) || across.abs() > SPACING {
        return to;
    }
    let nearer = -SPACING.copysign(across);
    let sides =
        [nearer, -nearer].map(|side| slide(leader, add(leader, [-y * side, x * side]), grid));
    sides.into_iter().find(|&side| distance(side, leader) > PINNED).unwrap_or(to)
}

/// Pushes `points` away from the leader and from one another. Each keeps its `firmness` of the spacing.
fn separate(leader: Point, points: &mut [Point], firmness: &[f64]) {
    // The push is a little to one side, so that two who meet head-on slip past.
    let push = |from: Point, point: Point, spacing: f64| {
        let depth = (spacing - distance(from, point)).max(0.0);
        let [x, y] =
            if depth > 0.0 { direction(from, point).unwrap_or([1.0, 0.0]) } else { [0.0; 2] };
        [depth * (x - 0.3 * y), depth * (y + 0.3 * x)]
    };
    for a in 0..points.len() {
        for b in a + 1..points.len() {
            let half =
                push(points[a], points[b], SPACING * firmness[a].min(firmness[b])).map(|x| 0.5 * x);
            (points[a], points[b]) = (subtract(points[a], half), add(points[b], half));
        }
        points[a] = add(points[a], push(leader, points[a], SPACING * firmness[a]));
    }
}

/// Moves from `from` towards `to`, sliding along any wall in the way.
fn slide(from: Point, to: Point, grid: &Grid) -> Point {
    // Short pieces cannot pass through a wall.
    let pieces = (distance(from, to) / 0.25).ceil().clamp(1.0, 64.0);
    let piece = towards([0.0; 2], subtract(to, from).map(|x| x / pieces), 0.25);
    (0..pieces as u32).fold(from, |mut point, _| {
        for axis in 0..2 {
            let here = cell_at(point);
            let side: Cell = MOVES[2 * axis + usize::from(piece[axis] > 0.0)];
            // How far it may still go: up to the margin of a wall, and not back if it is within it.
            let gap = 0.5 - WALL_MARGIN - (point[axis] - centre(here)[axis]) * piece[axis].signum();
            let is_blocked = grid.is_open(here) && !grid.is_open(shifted(here, side));
            let length =
                if is_blocked { piece[axis].abs().min(gap.max(0.0)) } else { piece[axis].abs() };
            point[axis] += length.copysign(piece[axis]);
        }
        point
    })
}
