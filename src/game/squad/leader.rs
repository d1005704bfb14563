//! A leader's route. Its timetable depends on the map and the hazards, never on other actors.

use super::{
    Squad, Walk,
    floor::{Floor, Id},
    geometry::{Point, centre, direction, lerp},
    glide::{INSTANT, Span},
    work::safe_path,
};
use crate::game::grid::{Cell, Pathfinder, diagonal, octile};

/// A leader looks this many cells along its path, so that it does not turn at each kink of a line.
const LOOK_AHEAD: usize = 4;

/// A step that a leader has begun.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub from: Cell,
    pub to: Cell,
    pub span: Span,
    pub heading: Point,
    /// Whether it ends at a stop.
    pub arrives: bool,
}

#[derive(Clone, Debug)]
pub struct Leader {
    pub id: Id,
    route: Vec<Cell>,
    /// The index of the stop that it is bound for.
    stop: usize,
    repeat: bool,
    walk: Walk,
    pause: f64,
    path: Vec<Cell>,
    /// The index in `path` of the next cell.
    next: usize,
    /// When it next takes a step; infinite if it has nowhere to go.
    pub departs: f64,
    /// When it could leave, were there a way.
    ready: f64,
}

impl Leader {
    pub fn new(id: Id, squad: &Squad, now: f64) -> Self {
        let Squad { repeat, walk, pause, .. } = *squad;
        let (route, pause) = (squad.route.clone(), pause.into());
        Self {
            id,
            route,
            stop: 0,
            repeat,
            walk,
            pause,
            path: Vec::new(),
            next: 0,
            departs: now,
            ready: now,
        }
    }

    /// The cells still to walk to the next stop.
    pub fn ahead(&self) -> &[Cell] {
        self.path.get(self.next..).unwrap_or_default()
    }

    pub fn is_due(&self, floor: &Floor) -> bool {
        self.departs < floor.now - INSTANT
    }

    /// Replaces the route, and cuts short any pause.
    pub fn send(&mut self, goal: Cell, floor: &mut Floor, finder: &mut Pathfinder) {
        self.route.clear();
        self.route.push(goal);
        (self.stop, self.repeat, self.ready) = (0, false, floor.bodies[self.id].glide.span.end);
        self.replan(floor, finder);
    }

    /// Plans between ticks. A leader whose stop is cut off waits for the next call.
    pub fn replan(&mut self, floor: &mut Floor, finder: &mut Pathfinder) {
        // A step that was put off for a tick keeps its time.
        self.ready = self.ready.max(floor.now.min(self.departs));
        self.plan(floor, finder);
    }

    fn plan(&mut self, floor: &mut Floor, finder: &mut Pathfinder) {
        let from = floor.post(self.id);
        let found = self.route.get(self.stop).copied().is_some_and(|goal| {
            self.walk == Walk::Diagonal && self.plan_diagonal(floor, from, goal)
                || safe_path(finder, floor, from, goal, &mut self.path)
        });
        if !found {
            self.path.clear();
        }
        self.next = 1;
        self.departs = if found { self.ready } else { f64::INFINITY };
        floor.bodies[self.id].departs = self.departs;
    }

    fn plan_diagonal(&mut self, floor: &Floor, from: Cell, goal: Cell) -> bool {
        self.path.clear();
        self.path.extend(diagonal(from, goal));
        self.path
            .windows(2)
            .all(|step| floor.grid.can_step(step[0], step[1]) && !floor.fires.is_hazard(step[1]))
    }

    /// Begins the step that is due. `None` if the leader is at its stop already.
    pub fn step(&mut self, floor: &mut Floor, finder: &mut Pathfinder) -> Option<Step> {
        let (from, ahead) = (floor.cell(self.id), self.ahead());
        let Some(&to) = ahead.first() else {
            // Letting the tick pass keeps a repeated route of one cell from spinning for ever.
            self.arrive((self.departs + self.pause).max(floor.now), floor, finder);
            return None;
        };
        let span = Span::lasting(self.departs, octile(from, to) * floor.bodies[self.id].stride);
        let towards = |cell| direction(centre(from), centre(cell)).unwrap_or_default();
        let blend = lerp(towards(to), towards(ahead[ahead.len().min(LOOK_AHEAD) - 1]), 0.7);
        let heading = direction([0.0; 2], blend).unwrap_or(floor.bodies[self.id].heading);
        let arrives = ahead.len() == 1;

        floor.shift_leader(self.id, to);
        floor.walk(self.id, centre(to), span);
        floor.bodies[self.id].heading = heading;
        if arrives {
            self.arrive(span.end + self.pause, floor, finder);
        } else {
            (self.next, self.ready, self.departs) = (self.next + 1, span.end, span.end);
            floor.bodies[self.id].departs = span.end;
        }
        Some(Step { from, to, span, heading, arrives })
    }

    fn arrive(&mut self, ready: f64, floor: &mut Floor, finder: &mut Pathfinder) {
        self.stop += 1;
        if self.repeat {
            self.stop %= self.route.len();
        }
        self.ready = ready;
        self.plan(floor, finder);
    }
}
