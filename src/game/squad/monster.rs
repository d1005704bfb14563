//! A monster's mind. In order of urgency it flees fire, hunts a leader, and patrols or prowls.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::{
    Monster,
    classic::unit,
    floor::{Floor, Id},
    geometry::{centre, direction, gap_squared, neighbours, offset, shifted},
    glide::{INSTANT, Span},
};
use crate::game::grid::{Cell, MAX_SIDE, Pathfinder, octile};

/// Seconds between looks round while standing.
const GLANCE: f64 = 0.25;
/// How many cells from its start a monster without a patrol prowls.
const PROWL_RANGE: u32 = 4;
/// The width of the band, outside a fire's light, in which it stalks.
const RIM: f32 = 1.5;
/// How much longer a stalking step takes.
const STALK: f64 = 1.8;
/// How many cells it walks to avoid a lit cell, or an actor.
const LIGHT_COST: f32 = 16.0;
const ACTOR_COST: f32 = 6.0;
/// It gives up a goal after finding the way barred this many times running.
const PATIENCE: u32 = 4;

#[derive(Clone, Debug)]
pub struct Hunter {
    pub id: Id,
    home: Cell,
    patrol: Vec<Cell>,
    stop: usize,
    sight: f32,
    rng: Pcg32,
    /// When it next decides.
    wakes: f64,
    /// Until when it lingers, unless it sees a leader.
    lingers: f64,
    /// Where it last saw a leader.
    quarry: Option<Cell>,
    /// Where it is patrolling or prowling to.
    errand: Option<Cell>,
    path: Vec<Cell>,
    /// The index in `path` of the next cell.
    next: usize,
    balks: u32,
    clockwise: bool,
}

impl Hunter {
    pub fn new(id: Id, monster: &Monster, mut rng: Pcg32, now: f64) -> Self {
        Self {
            id,
            home: monster.start,
            patrol: monster.patrol.clone(),
            stop: 0,
            sight: monster.sight.min(2.0 * MAX_SIDE as f32),
            clockwise: unit(&mut rng) < 0.5,
            rng,
            wakes: now,
            lingers: now,
            quarry: None,
            errand: None,
            path: Vec::with_capacity(64),
            next: 0,
            balks: 0,
        }
    }

    pub fn ahead(&self) -> &[Cell] {
        self.path.get(self.next..).unwrap_or_default()
    }

    pub fn forget_path(&mut self) {
        self.path.clear();
    }

    pub fn update(&mut self, floor: &mut Floor, finder: &mut Pathfinder) {
        while self.wakes < floor.now - INSTANT {
            let (time, body) = (self.wakes, &floor.bodies[self.id]);
            if !body.glide.is_over(time) || body.shoved_at == floor.tick {
                self.wakes = body.glide.span.end.max(floor.now);
                return;
            }
            let (here, stride) = (floor.cell(self.id), body.stride);
            self.wakes = time + GLANCE;
            if let Some((to, slowness)) = self.decide(here, time, floor, finder) {
                let span = Span::lasting(time, octile(here, to) * stride * slowness);
                floor.shift(self.id, to);
                floor.walk(self.id, centre(to), span);
                self.wakes = span.end;
            }
        }
    }

    /// The next cell, and how much longer than usual the step there takes.
    fn decide(
        &mut self,
        here: Cell,
        time: f64,
        floor: &mut Floor,
        finder: &mut Pathfinder,
    ) -> Option<(Cell, f64)> {
        if floor.fires.is_lit(here) {
            self.forget_path();
            return self.flee(here, floor).map(|cell| (cell, 1.0));
        }
        let seen = self.look(here, floor);
        self.quarry = seen.or(self.quarry);
        let Some(quarry) = self.quarry else {
            return self.wander(here, time, floor, finder).map(|cell| (cell, 1.0));
        };
        let at_bay = floor.fires.clearance(here, quarry) < RIM;
        if seen.is_none() && (at_bay || here == quarry || self.balks >= PATIENCE) {
            (self.quarry, self.balks, self.lingers) = (None, 0, time + 1.0);
            self.forget_path();
            return None;
        }
        let body = &mut floor.bodies[self.id];
        body.heading = direction(centre(here), centre(quarry)).unwrap_or(body.heading);
        if at_bay {
            self.forget_path();
            self.stalk(here, quarry, time, floor).map(|cell| (cell, STALK))
        } else if seen.is_some() && floor.grid.can_step(here, quarry) {
            self.forget_path();
            None
        } else {
            self.approach(here, quarry, floor, finder).map(|cell| (cell, 1.0))
        }
    }

    fn steps(&self, here: Cell, floor: &Floor) -> impl Iterator<Item = Cell> {
        neighbours(&floor.grid, here).filter(|&cell| floor.can_enter(self.id, cell))
    }

    /// The coolest neighbour, unless it is cornered.
    fn flee(&self, here: Cell, floor: &Floor) -> Option<Cell> {
        let heats = self.steps(here, floor).map(|cell| (floor.fires.heat(cell), cell));
        let (heat, cell) = heats.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (heat < floor.fires.heat(here)).then_some(cell)
    }

    /// The cell of the nearest leader in sight.
    fn look(&self, here: Cell, floor: &Floor) -> Option<Cell> {
        let mut nearest = None;
        let mut consider = |cell| {
            let candidate = (gap_squared(here, cell), cell);
            let in_range = candidate.0 as f32 <= self.sight * self.sight;
            if in_range
                && nearest.is_none_or(|nearest| candidate < nearest)
                && floor.grid.sees(here, cell)
            {
                nearest = Some(candidate);
            }
        };
        // Search whichever is fewer: the leaders, or the cells in range.
        let range = self.sight as i32;
        if floor.leaders.len() <= (2 * range as usize + 1).pow(2) {
            floor.leaders.iter().for_each(|&leader| consider(floor.post(leader)));
        } else {
            let window = (-range..=range)
                .flat_map(|y| (-range..=range).map(move |x| shifted(here, Cell::new(x, y))));
            window
                .filter(|&cell| floor.grid.contains(cell) && floor.has_leader(cell))
                .for_each(consider);
        }
        nearest.map(|(_, cell)| cell)
    }

    /// Paces along the edge of the light that shelters `quarry`, now and then stopping or turning back.
    fn stalk(&mut self, here: Cell, quarry: Cell, time: f64, floor: &Floor) -> Option<Cell> {
        if time < self.lingers {
            return None;
        }
        let inwards = offset(here, quarry);
        let sweep = |cell| {
            let step = offset(here, cell);
            (step.x * inwards.y - step.y * inwards.x) * if self.clockwise { 1 } else { -1 }
        };
        let rim =
            self.steps(here, floor).filter(|&cell| sweep(cell) > 0 && !floor.fires.is_lit(cell));
        let next = rim
            .map(|cell| (floor.fires.clearance(cell, quarry), cell))
            .filter(|&(clearance, cell)| clearance < RIM && floor.grid.sees(cell, quarry))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        if next.is_none() || unit(&mut self.rng) < 0.12 {
            self.clockwise ^= next.is_none() || unit(&mut self.rng) < 0.5;
            self.lingers = time + f64::from(0.4 + unit(&mut self.rng));
            return None;
        }
        next.map(|(_, cell)| cell)
    }

    fn wander(
        &mut self,
        here: Cell,
        time: f64,
        floor: &Floor,
        finder: &mut Pathfinder,
    ) -> Option<Cell> {
        let is_done =
            |errand| errand == here || floor.fires.is_lit(errand) || self.balks >= PATIENCE;
        if self.errand.is_some_and(is_done) {
            (self.errand, self.balks) = (None, 0);
            self.forget_path();
            if self.patrol.is_empty() {
                self.lingers = time + f64::from(0.5 + 2.0 * unit(&mut self.rng));
            }
        }
        if time < self.lingers {
            return None;
        }
        self.errand = self.errand.or_else(|| self.choose_errand(floor));
        self.approach(
            here,
            self.errand.filter(|&errand| !floor.fires.is_lit(errand))?,
            floor,
            finder,
        )
    }

    fn choose_errand(&mut self, floor: &Floor) -> Option<Cell> {
        if let Some(&stop) = self.patrol.get(self.stop) {
            self.stop = (self.stop + 1) % self.patrol.len();
            return Some(stop);
        }
        let mut stray =
            || (self.rng.next_u32() % (2 * PROWL_RANGE + 1)) as i32 - PROWL_RANGE as i32;
        let mut guesses = (0..8).map(|_| shifted(self.home, Cell::new(stray(), stray())));
        guesses.find(|&cell| floor.grid.sees(self.home, cell) && !floor.fires.is_lit(cell))
    }

    /// The next cell on the way to `goal`: by the shortest path, or else round fires and actors.
    fn approach(
        &mut self,
        here: Cell,
        goal: Cell,
        floor: &Floor,
        finder: &mut Pathfinder,
    ) -> Option<Cell> {
        let on_course =
            self.path.last() == Some(&goal) && self.path.get(self.next - 1) == Some(&here);
        let mut is_clear = true;
        if !on_course {
            self.next = 1;
            if !finder.shortest_into(&floor.grid, here, goal, &mut self.path) {
                self.forget_path();
                self.balks = PATIENCE;
                return None;
            }
            is_clear = !self.ahead().iter().any(|&cell| floor.fires.is_in_the_way(cell, goal));
        }
        let id = self.id;
        let can_take = |&cell: &Cell| floor.can_enter(id, cell) && !floor.fires.is_lit(cell);
        if !is_clear || !can_take(self.ahead().first()?) {
            let cost = |cell| match cell {
                _ if floor.fires.is_in_the_way(cell, goal) => LIGHT_COST,
                _ if cell != goal && !floor.is_empty(cell) => ACTOR_COST,
                _ => 1.0,
            };
            finder.astar_into(&floor.grid, here, goal, cost, &mut self.path);
            self.next = 1;
        }
        let next = self.ahead().first().copied().filter(can_take);
        self.next += usize::from(next.is_some());
        self.balks = if next.is_some() { 0 } else { self.balks.saturating_add(1) };
        next
    }
}
