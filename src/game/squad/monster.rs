//! A monster's behaviour. In order of urgency it flees fire, hunts a leader, and patrols or prowls.

use super::{
    Monster,
    board::Board,
    body::Id,
    geometry::{centre, direction, gap_squared, moves_apart, neighbours, offset, shifted},
    motion::{INSTANT, Span},
    random::Random,
    routing::Router,
};
use crate::game::grid::{Cell, MAX_SIDE, octile};

/// Seconds between looks round while standing.
const LOOK_SECONDS: f64 = 0.25;
/// How many cells from its start a monster without a patrol prowls.
const PROWL_RANGE: u32 = 4;
/// The width of the band, outside a fire's light, in which it stalks.
const RIM: f32 = 1.5;
/// How much longer a stalking step takes.
const STALK: f64 = 1.8;
/// How many cells it walks to avoid a lit cell, or an actor.
const LIGHT_COST: f32 = 16.0;
const ACTOR_COST: f32 = 6.0;
/// It plans round the actors within this many cells. Those farther off will have moved.
const DETOUR_RANGE: usize = 6;
/// The farthest that any monster sees.
pub const MAX_SIGHT: f32 = 2.0 * MAX_SIDE as f32;
/// It gives up a goal after finding the way barred this many times running.
const PATIENCE: u32 = 4;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MonsterState {
    pub id: Id,
    pub home: Cell,
    pub patrol: Vec<Cell>,
    stop: usize,
    pub sight: f32,
    random: Random,
    /// When it next decides.
    pub wakes: f64,
    /// Until when it lingers, unless it sees a leader.
    pub lingers: f64,
    /// Where it last saw a leader.
    pub target: Option<Cell>,
    /// Where it is patrolling or prowling to.
    pub goal: Option<Cell>,
    pub path: Vec<Cell>,
    /// The index in `path` of the next cell.
    pub next: usize,
    failures: u32,
    clockwise: bool,
}

impl MonsterState {
    pub fn new(id: Id, monster: &Monster, mut random: Random, now: f64) -> Self {
        Self {
            id,
            home: monster.start,
            patrol: monster.patrol.clone(),
            stop: 0,
            sight: monster.sight.min(MAX_SIGHT),
            clockwise: random.unit() < 0.5,
            random,
            wakes: now,
            lingers: now,
            target: None,
            goal: None,
            path: Vec::with_capacity(64),
            next: 0,
            failures: 0,
        }
    }

    pub fn ahead(&self) -> &[Cell] {
        self.path.get(self.next..).unwrap_or_default()
    }

    pub fn forget_path(&mut self) {
        self.path.clear();
    }

    pub fn update(&mut self, board: &mut Board, router: &mut Router) {
        while self.wakes < board.now - INSTANT {
            let (time, body) = (self.wakes, &board.bodies[self.id]);
            if !body.motion.is_over(time) || body.pushed_at == board.tick {
                self.wakes = body.motion.span.end.max(board.now);
                return;
            }
            let (here, step_time) = (board.cell(self.id), body.step_time);
            self.wakes = time + LOOK_SECONDS;
            if let Some((to, slowness)) = self.decide(here, time, board, router) {
                let span = Span::lasting(time, octile(here, to) * step_time * slowness);
                board.shift(self.id, to);
                board.walk(self.id, centre(to), span);
                self.wakes = span.end;
            }
        }
    }

    /// The next cell, and how much longer than usual the step there takes.
    fn decide(
        &mut self,
        here: Cell,
        time: f64,
        board: &mut Board,
        router: &mut Router,
    ) -> Option<(Cell, f64)> {
        if !board.is_safe(here) {
            self.forget_path();
            let step = router.escape_step(board, here);
            return step
                .filter(|&cell| board.make_room(self.id, cell, time))
                .map(|cell| (cell, 1.0));
        }
        if board.fires.is_lit(here) {
            self.forget_path();
            return self.flee(here, board).map(|cell| (cell, 1.0));
        }
        let seen = self.look(here, board);
        self.target = seen.or(self.target);
        let Some(target) = self.target else {
            return self.wander(here, time, board, router).map(|cell| (cell, 1.0));
        };
        let at_bay = board.fires.clearance(here, target) < RIM;
        if seen.is_none() && (at_bay || here == target || self.failures >= PATIENCE) {
            (self.target, self.failures, self.lingers) = (None, 0, time + 1.0);
            self.forget_path();
            return None;
        }
        let body = &mut board.bodies[self.id];
        body.heading = direction(centre(here), centre(target)).unwrap_or(body.heading);
        if at_bay {
            self.forget_path();
            self.stalk(here, target, time, board).map(|cell| (cell, STALK))
        } else if seen.is_some() && board.grid.can_step(here, target) {
            self.forget_path();
            None
        } else {
            self.approach(here, target, board, router).map(|cell| (cell, 1.0))
        }
    }

    fn steps(&self, here: Cell, board: &Board) -> impl Iterator<Item = Cell> {
        neighbours(&board.grid, here).filter(|&cell| board.can_enter(cell) && board.is_safe(cell))
    }

    /// The coolest neighbour, unless it is cornered.
    fn flee(&self, here: Cell, board: &Board) -> Option<Cell> {
        let heats = self.steps(here, board).map(|cell| (board.fires.heat(cell), cell));
        let (heat, cell) = heats.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (heat < board.fires.heat(here)).then_some(cell)
    }

    /// The cell of the nearest leader in sight.
    fn look(&self, here: Cell, board: &Board) -> Option<Cell> {
        let mut nearest = None;
        let mut consider = |cell| {
            let candidate = (gap_squared(here, cell), cell);
            let in_range = candidate.0 as f32 <= self.sight * self.sight;
            if in_range
                && nearest.is_none_or(|nearest| candidate < nearest)
                && board.grid.sees(here, cell)
            {
                nearest = Some(candidate);
            }
        };
        // Search whichever is fewer: the leaders, or the cells in range.
        let range = self.sight as i32;
        if board.leaders.len() <= (2 * range as usize + 1).pow(2) {
            board.leaders.iter().for_each(|&leader| consider(board.post(leader)));
        } else {
            let window = (-range..=range)
                .flat_map(|y| (-range..=range).map(move |x| shifted(here, Cell::new(x, y))));
            window
                .filter(|&cell| board.grid.contains(cell) && board.has_leader(cell))
                .for_each(consider);
        }
        nearest.map(|(_, cell)| cell)
    }

    /// Paces along the edge of the light that shelters `target`, now and then stopping or turning back.
    fn stalk(&mut self, here: Cell, target: Cell, time: f64, board: &Board) -> Option<Cell> {
        if time < self.lingers {
            return None;
        }
        let inwards = offset(here, target);
        let sweep = |cell| {
            let step = offset(here, cell);
            (step.x * inwards.y - step.y * inwards.x) * if self.clockwise { 1 } else { -1 }
        };
        let rim =
            self.steps(here, board).filter(|&cell| sweep(cell) > 0 && !board.fires.is_lit(cell));
        let next = rim
            .map(|cell| (board.fires.clearance(cell, target), cell))
            .filter(|&(clearance, cell)| clearance < RIM && board.grid.sees(cell, target))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        if next.is_none() || self.random.unit() < 0.12 {
            self.clockwise ^= next.is_none() || self.random.unit() < 0.5;
            self.lingers = time + f64::from(0.4 + self.random.unit());
            return None;
        }
        next.map(|(_, cell)| cell)
    }

    fn wander(
        &mut self,
        here: Cell,
        time: f64,
        board: &Board,
        router: &mut Router,
    ) -> Option<Cell> {
        let is_done = |goal| goal == here || is_shunned(goal, board) || self.failures >= PATIENCE;
        if self.goal.is_some_and(is_done) {
            (self.goal, self.failures) = (None, 0);
            self.forget_path();
            if self.patrol.is_empty() {
                self.lingers = time + f64::from(0.5 + 2.0 * self.random.unit());
            }
        }
        if time < self.lingers {
            return None;
        }
        self.goal = self.goal.or_else(|| self.choose_goal(board));
        self.approach(here, self.goal.filter(|&goal| !is_shunned(goal, board))?, board, router)
    }

    fn choose_goal(&mut self, board: &Board) -> Option<Cell> {
        if let Some(&stop) = self.patrol.get(self.stop) {
            self.stop = (self.stop + 1) % self.patrol.len();
            return Some(stop);
        }
        let mut stray =
            || (self.random.next_u32() % (2 * PROWL_RANGE + 1)) as i32 - PROWL_RANGE as i32;
        let mut guesses = (0..8).map(|_| shifted(self.home, Cell::new(stray(), stray())));
        guesses.find(|&cell| board.grid.sees(self.home, cell) && !is_shunned(cell, board))
    }

    /// The next cell on the way to `goal`: by the shortest path, or else round fires and actors.
    fn approach(
        &mut self,
        here: Cell,
        goal: Cell,
        board: &Board,
        router: &mut Router,
    ) -> Option<Cell> {
        let can_take = |&cell: &Cell| board.can_enter(cell) && !is_shunned(cell, board);
        let next = (neighbours(&board.grid, here).any(|cell| can_take(&cell))
            && self.plan(here, goal, board, router))
        .then(|| self.ahead().first().copied().filter(can_take))
        .flatten();
        self.next += usize::from(next.is_some());
        self.failures = if next.is_some() { 0 } else { self.failures.saturating_add(1) };
        next
    }

    /// Keeps the path if it still serves, or else mends or replaces it. Says whether there is one.
    fn plan(&mut self, here: Cell, goal: Cell, board: &Board, router: &mut Router) -> bool {
        let on_course = self.path.last() == Some(&goal)
            && self.path.get(self.next.wrapping_sub(1)) == Some(&here);
        if !on_course {
            self.next = 1;
            if !router.finder.shortest_into(&board.grid, here, goal, &mut self.path) {
                self.failures = PATIENCE;
                return false;
            }
        }
        let Some(&next) = self.ahead().first() else { return false };
        let cost = |cell| match cell {
            _ if !board.is_safe(cell) => f32::INFINITY,
            _ if board.fires.is_in_the_way(cell, goal) => LIGHT_COST,
            _ if cell != goal
                && moves_apart(here, cell) as usize <= DETOUR_RANGE
                && !board.is_empty(cell) =>
            {
                ACTOR_COST
            }
            _ => 1.0,
        };
        let meets_light = board.fires.is_lit(next)
            || !on_course && self.ahead().iter().any(|&cell| board.fires.is_in_the_way(cell, goal));
        let meets_danger =
            !board.danger.is_empty() && !self.ahead().iter().all(|&cell| board.is_safe(cell));
        if meets_light || meets_danger {
            self.forget_path();
            if !board.is_safe(goal) || !router.cheapest(board, here, goal, cost) {
                self.failures = PATIENCE;
                return false;
            }
            self.path.extend_from_slice(&router.path);
            self.next = 1;
        } else if !board.can_enter(next) {
            let rejoin = (self.next + DETOUR_RANGE).min(self.path.len() - 1);
            router.detour(board, here, &mut self.path, [self.next, rejoin], cost);
        }
        true
    }
}

fn is_shunned(cell: Cell, board: &Board) -> bool {
    board.fires.is_lit(cell) || !board.is_safe(cell)
}
