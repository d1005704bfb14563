//! The map, the clock, and who stands where.
//!
//! A cell has at most one *holder*: a monster or an `optimal` follower. Leaders are counted apart,
//! because they never wait for a holder: a leader takes its next cell, and the holder is evicted.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Actor, Role, SquadId,
    body::{Body, Id},
    danger::{DangerMap, Risk},
    fires::Fires,
    geometry::{Point, add, area, centre, direction, distance, index},
    motion::{Span, turn},
    scratch::Scratch,
    tiles::{PackedId, Tile},
};
use crate::game::grid::{Cell, Grid};

/// How quickly actors turn: the inverse of the time constant, in seconds.
const TURN_RATE: f64 = 10.0;

#[derive(Clone)]
pub struct Board {
    pub grid: Arc<Grid>,
    pub fires: Fires,
    pub danger: DangerMap,
    /// By id, as are `bodies`. Removed actors keep their entries.
    pub actors: Vec<Actor>,
    pub bodies: Vec<Body>,
    pub leaders: Vec<Id>,
    /// The ids of removed actors: squad members, then monsters. Each kind reuses its own.
    pub free_ids: [BTreeSet<Id>; 2],
    pub tick: u64,
    pub tick_rate: f64,
    /// The times at which this tick begins and ends.
    pub before: f64,
    pub now: f64,
    /// Counts the searches for room, so that each visits an actor once.
    pub pushes: u64,
    tiles: Scratch<Vec<Tile>>,
}

impl Board {
    pub fn new(grid: Grid, tick_rate: f64) -> Self {
        Self {
            grid: Arc::new(grid),
            fires: Fires::default(),
            danger: DangerMap::default(),
            actors: Vec::new(),
            bodies: Vec::new(),
            leaders: Vec::new(),
            free_ids: Default::default(),
            tick: 0,
            tick_rate,
            before: 0.0,
            now: 0.0,
            pushes: 0,
            tiles: Scratch::default(),
        }
    }

    pub fn set_tick(&mut self, tick: u64) {
        self.tick = tick;
        self.before = tick.saturating_sub(1) as f64 / self.tick_rate;
        self.now = tick as f64 / self.tick_rate;
    }

    /// Builds the tiles, which a new, cloned or loaded board lacks. Call it before asking who is where.
    pub fn prepare(&mut self) {
        if !self.tiles.is_empty() {
            return;
        }
        self.tiles.resize(area(&self.grid), Tile::default());
        self.danger.prepare(&self.grid);
        for id in 0..self.actors.len() {
            let Body { present, solid, claim, leader, .. } = self.bodies[id];
            if present && self.actors[id].role == Role::Leader {
                self.tile_mut(self.post(id)).count_leader(id, 1);
            }
            if solid {
                self.tile_mut(self.cell(id)).holder = PackedId::new(Some(id));
            }
            if let Some(cell) = claim {
                self.tile_mut(cell).claimant = PackedId::new(Some(leader));
            }
        }
    }

    /// Adds an actor, not yet solid. `leader` is given for a follower only.
    pub fn add(
        &mut self,
        role: Role,
        squad: Option<SquadId>,
        leader: Option<Id>,
        cell: Cell,
        step_time: f64,
    ) -> Id {
        let reused = self.free_ids[usize::from(role == Role::Monster)].pop_first();
        let (id, position) = (reused.unwrap_or(self.actors.len()), centre(cell));
        if role == Role::Leader {
            self.leaders.push(id);
            self.tile_mut(cell).count_leader(id, 1);
        }
        self.actors.push(Actor {
            id: id as u32,
            role,
            cell,
            position: position.map(|x| x as f32),
            position_f64: position,
            facing: [0.0, 1.0],
            moving: false,
            walked: 0.0,
            squad,
        });
        self.bodies.push(Body::new(position, step_time, leader.unwrap_or(id)));
        if reused.is_some() {
            self.actors.swap_remove(id);
            self.bodies.swap_remove(id);
        }
        id
    }

    pub fn remove(&mut self, id: Id) {
        let role = self.actors[id].role;
        if role == Role::Leader {
            self.leaders.retain(|&leader| leader != id);
            self.tile_mut(self.post(id)).count_leader(id, -1);
            self.bodies[id].lent = None;
        }
        self.set_solid(id, false);
        self.set_claim(id, None);
        self.bodies[id].present = false;
        self.free_ids[usize::from(role == Role::Monster)].insert(id);
    }

    pub fn tile(&self, cell: Cell) -> &Tile {
        &self.tiles[index(&self.grid, cell)]
    }

    pub fn tile_mut(&mut self, cell: Cell) -> &mut Tile {
        &mut self.tiles[index(&self.grid, cell)]
    }

    pub fn cell(&self, id: Id) -> Cell {
        self.actors[id].cell
    }

    /// A leader's *post*: the cell that it stands on, whether or not it has lent it.
    pub fn post(&self, leader: Id) -> Cell {
        self.bodies[leader].lent.unwrap_or(self.cell(leader))
    }

    /// Whether anyone holds `cell` or is drawn over a part of it.
    pub fn is_touched(&self, cell: Cell) -> bool {
        let [x, y] = centre(cell);
        let is_over = |[own_x, own_y]: Point| (own_x - x).abs() < 1.0 && (own_y - y).abs() < 1.0;
        (0..self.actors.len()).filter(|&id| self.bodies[id].present).any(|id| {
            self.cell(id) == cell || self.post(id) == cell || is_over(self.actors[id].position_f64)
        })
    }

    pub fn holder(&self, cell: Cell) -> Option<Id> {
        self.tile(cell).holder.get()
    }

    pub fn has_leader(&self, cell: Cell) -> bool {
        self.tile(cell).leaders > 0
    }

    pub fn is_empty(&self, cell: Cell) -> bool {
        self.holder(cell).is_none() && !self.has_leader(cell)
    }

    /// Whether someone outside the squad of `leader` is on `cell`.
    pub fn has_outsider(&self, cell: Cell, leader: Id) -> bool {
        self.has_leader(cell) && self.tile(cell).sole_leader() != Some(leader)
            || self.holder(cell).is_some_and(|id| self.bodies[id].leader != leader)
    }

    /// Notes that a leader will take `cell` in this tick, so that no one else steps there.
    pub fn reserve(&mut self, cell: Cell) {
        self.tile_mut(cell).reserved_at = self.tick as u32;
    }

    pub fn is_reserved(&self, cell: Cell) -> bool {
        self.tile(cell).reserved_at == self.tick as u32
    }

    /// Whether a leader stands on `cell`, or will in this tick.
    pub fn is_taken_by_leader(&self, cell: Cell) -> bool {
        self.has_leader(cell) || self.is_reserved(cell)
    }

    pub fn can_enter(&self, cell: Cell) -> bool {
        self.is_empty(cell) && !self.is_reserved(cell)
    }

    pub fn risk(&self, cell: Cell) -> Risk {
        self.danger.risk(&self.grid, cell)
    }

    pub fn is_safe(&self, cell: Cell) -> bool {
        self.risk(cell) == Risk::Safe
    }

    /// Whether a squad other than that of `leader` has a slot on `cell`.
    pub fn is_claimed(&self, cell: Cell, leader: Id) -> bool {
        self.tile(cell).claimant.get().is_some_and(|claimant| claimant != leader)
    }

    /// Replaces the claim that a follower carries for its squad.
    pub fn set_claim(&mut self, id: Id, claim: Option<Cell>) {
        if let Some(old) = std::mem::replace(&mut self.bodies[id].claim, claim) {
            self.tile_mut(old).claimant = PackedId::default();
        }
        if let Some(new) = claim {
            self.tile_mut(new).claimant = PackedId::new(Some(self.bodies[id].leader));
        }
    }

    /// Makes `id` the holder of its cell, which must have no other, or lets the cell go.
    pub fn set_solid(&mut self, id: Id, solid: bool) {
        let (cell, was_solid) = (self.cell(id), self.bodies[id].solid);
        self.bodies[id].solid = solid;
        if solid {
            self.tile_mut(cell).holder = PackedId::new(Some(id));
        } else if was_solid {
            self.vacate(cell);
        }
    }

    /// Clears a cell's holder. A leader that lent the cell takes it back, which frees another.
    fn vacate(&mut self, mut cell: Cell) {
        loop {
            self.tile_mut(cell).holder = PackedId::default();
            let lender = self.tile(cell).sole_leader().filter(|&id| self.bodies[id].lent.is_some());
            let Some(lender) = lender else { return };
            cell = std::mem::replace(&mut self.actors[lender].cell, cell);
            let body = &mut self.bodies[lender];
            (body.lent, body.solid, body.moved_at) = (None, false, self.tick);
        }
    }

    /// Gives a follower or monster a new cell. [`walk`](Self::walk) animates the move.
    pub fn shift(&mut self, id: Id, to: Cell) {
        let solid = self.bodies[id].solid;
        self.set_solid(id, false);
        self.actors[id].cell = to;
        self.bodies[id].moved_at = self.tick;
        self.set_solid(id, solid);
    }

    /// Gives a new cell to a leader that has not lent its own.
    pub fn shift_leader(&mut self, id: Id, to: Cell) {
        self.tile_mut(self.cell(id)).count_leader(id, -1);
        self.tile_mut(to).count_leader(id, 1);
        self.actors[id].cell = to;
    }

    pub fn walk(&mut self, id: Id, to: Point, span: Span) {
        let body = &mut self.bodies[id];
        body.heading = direction(body.motion.to, to).unwrap_or(body.heading);
        body.motion = body.motion.then(to, span);
    }

    /// Brings positions and facings up to the end of the tick.
    pub fn animate(&mut self) {
        let share = (self.now - self.before) * TURN_RATE;
        for (actor, body) in
            self.actors.iter_mut().zip(&self.bodies).filter(|(_, body)| body.present)
        {
            let position = add(body.motion.at(self.now), body.drift);
            let moved = distance(actor.position_f64, position);
            // Adding the drift may round differently from one tick to the next.
            actor.moving = moved > if body.drift == [0.0; 2] { 0.0 } else { 1e-6 };
            if actor.moving {
                actor.walked += moved as f32;
                if actor.walked >= Actor::WALKED_WRAP {
                    actor.walked %= Actor::WALKED_WRAP;
                }
                (actor.position, actor.position_f64) = (position.map(|x| x as f32), position);
            }
            if actor.facing != body.heading.map(|x| x as f32) {
                actor.facing =
                    turn(actor.facing.map(f64::from), body.heading, share).map(|x| x as f32);
            }
        }
    }
}
