//! A leader's route. Its timing depends on the map, on fire and on other leaders, never on followers
//! or monsters.

use super::{
    Squad, Walk,
    board::Board,
    body::Id,
    geometry::{centre, direction, lerp},
    motion::{INSTANT, Span},
    round::Step,
    routing::{RETRY_SECONDS, Router},
};
use crate::game::grid::{Cell, diagonal, octile};

/// A leader looks this many cells along its path, so that it does not turn at each kink of a line.
const LOOK_AHEAD: usize = 4;
/// A steered leader's cell moves this much faster than the squad's speed, to keep up with the player.
const STEERED_SPEED: f64 = 1.25;

/// What a leader's path is for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Mode {
    /// It leads to the next stop.
    Route,
    /// It leads to the nearest cell that is safe and has no leader. The route goes on from there.
    Escape,
    /// There is none: the leader is in danger, and has found no way out.
    Trapped,
    /// It is one step towards where the host has put the leader.
    Steered,
}

/// How a leader is faring against other leaders on the way to one stop.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Delay {
    /// Since when it has stood waiting for its next cell.
    pub since: Option<f64>,
    /// The fewest cells that it has had left at any detour, and the detours since.
    pub least_left: Option<usize>,
    pub detours: u32,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Leader {
    pub id: Id,
    pub route: Vec<Cell>,
    /// The index of the stop that it is bound for.
    pub stop: usize,
    pub repeat: bool,
    pub walk: Walk,
    pub pause: f64,
    pub mode: Mode,
    pub path: Vec<Cell>,
    /// The index in `path` of the next cell.
    pub next: usize,
    /// When it next takes a step; infinite if it has nowhere to go, or waits for another leader.
    pub departs: f64,
    /// When it could leave, were there a way.
    pub ready: f64,
    /// When it next looks for a way past danger.
    pub retries: f64,
    pub delay: Delay,
    /// Whether its next cell is reserved for it in this tick.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub cleared: bool,
}

impl Leader {
    pub fn new(id: Id, squad: &Squad, now: f64) -> Self {
        Self {
            id,
            route: squad.route.clone(),
            stop: 0,
            repeat: squad.repeat,
            walk: squad.walk,
            pause: squad.pause.into(),
            mode: Mode::Route,
            path: Vec::new(),
            next: 0,
            departs: now,
            ready: now,
            retries: f64::INFINITY,
            delay: Delay::default(),
            cleared: false,
        }
    }

    /// The cells still to walk to the next stop.
    pub fn ahead(&self) -> &[Cell] {
        self.path.get(self.next..).unwrap_or_default()
    }

    pub fn is_due(&self, board: &Board) -> bool {
        self.departs < board.now - INSTANT
    }

    pub fn is_waiting(&self) -> bool {
        self.delay.since.is_some()
    }

    pub fn has_later_stop(&self) -> bool {
        self.stop + 1 < self.route.len() || self.repeat && self.route.len() > 1
    }

    pub fn depart_at(&mut self, time: f64, board: &mut Board) {
        (self.departs, board.bodies[self.id].rests_until) = (time, time);
        self.delay.since = None;
    }

    /// Stands until [`depart_at`](Self::depart_at) is called again.
    pub fn wait(&mut self, board: &mut Board) {
        self.delay.since.get_or_insert(board.before);
        (self.departs, board.bodies[self.id].rests_until) = (f64::INFINITY, board.now);
    }

    /// Replaces the route, and cuts short any pause.
    pub fn send(&mut self, goal: Cell, board: &mut Board, router: &mut Router) {
        self.route.clear();
        self.route.push(goal);
        (self.stop, self.repeat, self.mode) = (0, false, Mode::Route);
        self.ready = board.bodies[self.id].motion.span.end;
        self.replan(board.now, board, router);
    }

    /// Plans again at `time`. A leader whose stop is walled off waits for the next call.
    pub fn replan(&mut self, time: f64, board: &mut Board, router: &mut Router) {
        // A step that was put off for a tick keeps its time.
        self.ready = self.ready.max(time.min(self.departs));
        self.plan(time, board, router);
    }

    /// Plans again if danger has reached the leader or its path, or may have gone. Says whether it did.
    pub fn avoid_danger(&mut self, board: &mut Board, router: &mut Router) -> bool {
        let is_unsafe = |cell: &Cell| !board.is_safe(*cell);
        let is_leaving = self.is_due(board) || self.is_waiting();
        let is_outdated = !board.danger.is_empty()
            && match self.mode {
                Mode::Route => {
                    is_unsafe(&board.post(self.id))
                        || is_leaving && self.ahead().iter().any(is_unsafe)
                }
                Mode::Escape => is_leaving,
                Mode::Trapped | Mode::Steered => false,
            };
        let plans = is_outdated || self.retries < board.now;
        if plans {
            self.replan(board.before, board, router);
        }
        plans
    }

    fn plan(&mut self, time: f64, board: &mut Board, router: &mut Router) {
        let (from, goal) = (board.post(self.id), self.route.get(self.stop).copied());
        (self.retries, self.delay) = (f64::INFINITY, Delay::default());
        if self.mode == Mode::Steered {
            return self.follow(None, board);
        }
        // Safe ground that another leader stands on is not the end of an escape.
        let is_passing = self.mode == Mode::Escape && board.tile(from).leaders > 1;
        if is_passing && self.escape(time, board, router) {
            return;
        }
        let found = if board.is_safe(from) {
            self.mode = Mode::Route;
            let found = goal.is_some_and(|goal| {
                self.walk == Walk::Diagonal && diagonal_path(board, from, goal, &mut router.path)
                    || router.safe_path(board, from, goal)
            });
            self.follow(found.then_some(&router.path), board);
            found || goal.is_none()
        } else {
            self.escape(time, board, router)
        };
        if !found && !board.danger.is_empty() {
            self.retries = board.now + RETRY_SECONDS;
        }
    }

    /// Heads for the nearest cell that is safe and has no leader, and says whether there is one.
    pub fn escape(&mut self, time: f64, board: &mut Board, router: &mut Router) -> bool {
        let from = board.post(self.id);
        if self.stop >= self.route.len() {
            // It comes back when it can.
            self.route.clear();
            self.route.push(from);
            (self.stop, self.repeat) = (0, false);
        }
        let found = router.escape(board, from, |cell| board.has_leader(cell));
        if found {
            self.ready = board.bodies[self.id].motion.span.end.max(time.min(self.ready));
        }
        self.mode = if found { Mode::Escape } else { Mode::Trapped };
        self.follow(found.then_some(&router.path), board);
        found
    }

    /// Takes a path that starts at its post, or stands still.
    pub fn follow(&mut self, path: Option<&[Cell]>, board: &mut Board) {
        self.path.clear();
        if let Some(path) = path {
            // With room for a few detours.
            self.path.reserve(path.len() + 32);
            self.path.extend_from_slice(path);
        }
        self.next = 1;
        self.depart_at(if path.is_some() { self.ready } else { f64::INFINITY }, board);
    }

    /// Begins the step that is due. `None` if the leader is at its stop already, or must wait.
    pub fn step(&mut self, board: &mut Board, router: &mut Router) -> Option<Step> {
        let (from, is_cleared) = (board.cell(self.id), std::mem::take(&mut self.cleared));
        let Some(&to) = self.ahead().first() else {
            // Letting the tick pass keeps a repeated route of one cell from spinning for ever.
            self.arrive((self.departs + self.pause).max(board.now), board, router);
            return None;
        };
        if !is_cleared && board.is_taken_by_leader(to) {
            self.wait(board);
            return None;
        }
        let (ahead, is_steered) = (self.ahead(), self.mode == Mode::Steered);
        let seconds = octile(from, to) * board.bodies[self.id].step_time;
        let span =
            Span::lasting(self.departs, if is_steered { seconds / STEERED_SPEED } else { seconds });
        let towards = |cell| direction(centre(from), centre(cell)).unwrap_or_default();
        let blend = lerp(towards(to), towards(ahead[ahead.len().min(LOOK_AHEAD) - 1]), 0.7);
        let heading = direction([0.0; 2], blend).unwrap_or(board.bodies[self.id].heading);
        let arrives = ahead.len() == 1;

        board.end_loans(to, span.start);
        board.shift_leader(self.id, to);
        board.walk(self.id, centre(to), span);
        board.bodies[self.id].heading = heading;
        (self.next, self.ready) = (self.next + 1, span.end);
        match self.mode {
            _ if !arrives => self.depart_at(span.end, board),
            Mode::Route => self.arrive(span.end + self.pause, board, router),
            _ => self.plan(span.end, board, router),
        }
        Some(Step { from, to, span, heading, arrives })
    }

    /// Goes on to the next stop, to leave for it at `ready`.
    pub fn arrive(&mut self, ready: f64, board: &mut Board, router: &mut Router) {
        self.stop += 1;
        if self.repeat {
            self.stop %= self.route.len().max(1);
        }
        self.ready = ready;
        self.plan(board.now, board, router);
    }
}

fn diagonal_path(board: &Board, from: Cell, goal: Cell, path: &mut Vec<Cell>) -> bool {
    path.clear();
    path.extend(diagonal(from, goal));
    path.windows(2).all(|step| {
        board.grid.can_step(step[0], step[1])
            && !board.fires.is_hazard(step[1])
            && board.is_safe(step[1])
    })
}
