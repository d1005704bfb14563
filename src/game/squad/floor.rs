//! Who stands where, and the moves that keep two actors off one cell.
//!
//! A cell has at most one *holder*, a monster or an `optimal` follower. Leaders are counted apart,
//! because they wait for no one: a leader takes its next cell, and the holder is then evicted.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Actor, Role, SquadId,
    fires::Fires,
    geometry::{MOVES, Point, area, centre, direction, distance, index, neighbours, shifted},
    glide::{Glide, Span, turn},
    work::Scratch,
};
use crate::game::grid::{Cell, Grid};

/// An index into [`Floor::actors`] and [`Floor::bodies`].
pub type Id = usize;

/// How quickly actors turn: the inverse of the time constant, in seconds.
const TURN_RATE: f64 = 10.0;
/// The longest file of actors that an eviction pushes along.
const LONGEST_PUSH: u32 = 128;

#[derive(Clone, Copy, Default)]
struct Tile {
    /// The holder's id plus one, or 0.
    holder: u32,
    leaders: u32,
    /// The leaders' ids, xored: the id itself where there is one leader.
    leader_ids: u32,
    /// The tick in which a leader is due here.
    expected_at: u32,
}

/// The private side of an [`Actor`].
#[derive(Clone, Debug)]
pub struct Body {
    pub glide: Glide,
    pub heading: Point,
    /// Seconds for a straight step.
    pub stride: f64,
    /// Whether it is the holder of its cell. Followers of the classic strategies are not.
    pub solid: bool,
    /// Its squad's leader; itself if it is a monster.
    pub leader: Id,
    /// The last tick in which its cell changed.
    pub moved_at: u64,
    /// The last tick in which another actor moved it.
    pub shoved_at: u64,
    /// The last eviction that tried to move it.
    pushed_in: u64,
    /// How far a follower has to go, and its next cell, for settling disputes between squads.
    pub lag: u32,
    pub wants: Option<Cell>,
    /// The leader whose cell this actor has borrowed.
    pub host: Option<Id>,
    /// The cell that a leader has lent, and is still drawn on.
    pub lent: Option<Cell>,
    /// When a leader next takes a step.
    pub departs: f64,
    /// Whether an outsider has moved one of this leader's followers.
    pub jostled: bool,
}

#[derive(Clone)]
pub struct Floor {
    pub grid: Arc<Grid>,
    pub fires: Fires,
    pub actors: Vec<Actor>,
    pub bodies: Vec<Body>,
    pub leaders: Vec<Id>,
    /// The ids of removed monsters, which new ones take.
    pub vacant: BTreeSet<Id>,
    pub tick: u64,
    /// The times at which this tick begins and ends.
    pub before: f64,
    pub now: f64,
    evictions: u64,
    tiles: Scratch<Vec<Tile>>,
}

impl Floor {
    pub fn new(grid: Grid) -> Self {
        let (actors, bodies, leaders, tiles) = Default::default();
        Self {
            grid: Arc::new(grid),
            fires: Fires::default(),
            actors,
            bodies,
            leaders,
            vacant: BTreeSet::new(),
            tick: 0,
            before: 0.0,
            now: 0.0,
            evictions: 0,
            tiles,
        }
    }

    /// Lays the tiles, which a new or cloned floor lacks. Call it before asking who is where.
    pub fn prepare(&mut self) {
        if !self.tiles.is_empty() {
            return;
        }
        self.tiles.resize(area(&self.grid), Tile::default());
        for id in 0..self.actors.len() {
            let Actor { cell, role, .. } = self.actors[id];
            if role == Role::Leader {
                for cell in [Some(cell), self.bodies[id].lent].into_iter().flatten() {
                    self.count_leader(id, cell, 1);
                }
            } else if self.bodies[id].solid {
                self.set_solid(id, true);
            }
        }
    }

    /// Adds an actor. A follower belongs to the last leader added, and is not yet solid.
    pub fn add(&mut self, role: Role, squad: Option<SquadId>, cell: Cell, speed: f32) -> Id {
        let vacant = (role == Role::Monster).then(|| self.vacant.pop_first()).flatten();
        let (id, position, facing) =
            (vacant.unwrap_or(self.actors.len()), centre(cell), [0.0, 1.0]);
        if role == Role::Leader {
            self.leaders.push(id);
            self.count_leader(id, cell, 1);
        }
        self.actors.push(Actor {
            id: id as u32,
            role,
            cell,
            position,
            facing,
            moving: false,
            walked: 0.0,
            squad,
        });
        self.bodies.push(Body {
            glide: Glide::still(position),
            heading: facing,
            stride: 1.0 / f64::from(speed),
            solid: false,
            leader: squad.map_or(id, |squad| self.leaders[squad.index()]),
            moved_at: 0,
            shoved_at: 0,
            pushed_in: 0,
            lag: 0,
            wants: None,
            host: None,
            lent: None,
            departs: f64::INFINITY,
            jostled: false,
        });
        if vacant.is_some() {
            self.actors.swap_remove(id);
            self.bodies.swap_remove(id);
        }
        id
    }

    fn tile(&self, cell: Cell) -> &Tile {
        &self.tiles[index(&self.grid, cell)]
    }

    fn tile_mut(&mut self, cell: Cell) -> &mut Tile {
        &mut self.tiles[index(&self.grid, cell)]
    }

    fn count_leader(&mut self, id: Id, cell: Cell, change: i32) {
        let tile = self.tile_mut(cell);
        tile.leaders = tile.leaders.wrapping_add_signed(change);
        tile.leader_ids ^= id as u32;
    }

    pub fn cell(&self, id: Id) -> Cell {
        self.actors[id].cell
    }

    /// The cell that a leader stands on, lent or not.
    pub fn post(&self, leader: Id) -> Cell {
        self.bodies[leader].lent.unwrap_or(self.cell(leader))
    }

    /// Whether anyone holds `cell` or is drawn over a part of it.
    pub fn is_touched(&self, cell: Cell) -> bool {
        let [x, y] = centre(cell);
        let is_over = |[own_x, own_y]: Point| (own_x - x).abs() < 1.0 && (own_y - y).abs() < 1.0;
        (0..self.actors.len()).filter(|id| !self.vacant.contains(id)).any(|id| {
            self.cell(id) == cell || self.post(id) == cell || is_over(self.actors[id].position)
        })
    }

    pub fn holder(&self, cell: Cell) -> Option<Id> {
        (self.tile(cell).holder as Id).checked_sub(1)
    }

    pub fn has_leader(&self, cell: Cell) -> bool {
        self.tile(cell).leaders > 0
    }

    pub fn is_empty(&self, cell: Cell) -> bool {
        self.holder(cell).is_none() && !self.has_leader(cell)
    }

    /// Whether someone outside the squad of `leader` is on `cell`.
    pub fn has_outsider(&self, cell: Cell, leader: Id) -> bool {
        let tile = self.tile(cell);
        tile.leaders > u32::from(tile.leaders == 1 && tile.leader_ids as Id == leader)
            || self.holder(cell).is_some_and(|id| self.bodies[id].leader != leader)
    }

    /// Warns that a leader will take `cell` in this tick, so that no one steps there only to be evicted.
    pub fn expect_leader(&mut self, cell: Cell) {
        self.tile_mut(cell).expected_at = self.tick as u32;
    }

    pub fn is_expected(&self, cell: Cell) -> bool {
        self.tile(cell).expected_at == self.tick as u32
    }

    /// Whether `cell` is empty, or would be once `id` had returned a borrowed cell.
    fn has_room(&self, id: Id, cell: Cell) -> bool {
        let host_is_here = self.bodies[id].host.is_some_and(|host| self.cell(host) == cell);
        self.holder(cell).is_none() && self.tile(cell).leaders == u32::from(host_is_here)
    }

    pub fn can_enter(&self, id: Id, cell: Cell) -> bool {
        self.has_room(id, cell) && !self.is_expected(cell)
    }

    /// Makes `id` the holder of its cell, which must have no other, or lets the cell go.
    pub fn set_solid(&mut self, id: Id, solid: bool) {
        if solid || self.bodies[id].solid {
            self.tile_mut(self.cell(id)).holder = if solid { id as u32 + 1 } else { 0 };
        }
        self.bodies[id].solid = solid;
        if !solid {
            self.return_cell(id);
        }
    }

    /// Gives a follower or monster a new cell. [`walk`](Self::walk) makes it seen to go there.
    pub fn shift(&mut self, id: Id, to: Cell) {
        let solid = self.bodies[id].solid;
        self.set_solid(id, false);
        self.actors[id].cell = to;
        self.bodies[id].moved_at = self.tick;
        self.set_solid(id, solid);
    }

    pub fn shift_leader(&mut self, id: Id, to: Cell) {
        self.count_leader(id, self.cell(id), -1);
        self.count_leader(id, to, 1);
        self.actors[id].cell = to;
    }

    pub fn walk(&mut self, id: Id, to: Point, span: Span) {
        let body = &mut self.bodies[id];
        body.heading = direction(body.glide.to, to).unwrap_or(body.heading);
        body.glide = body.glide.then(to, span);
    }

    /// Walks `id` to the cell that another actor has just put it on.
    fn walk_shoved(&mut self, id: Id, time: f64) {
        self.walk(id, centre(self.cell(id)), Span::lasting(time, self.bodies[id].stride));
        let Body { leader, .. } = self.bodies[id];
        self.bodies[id].shoved_at = self.tick;
        self.bodies[leader].jostled = true;
    }

    /// Moves a holder off a leader's cell, to the neighbour of least `cost`. The cell that the
    /// leader came from is one of them unless a second leader is there; others are then pushed along.
    pub fn evict(&mut self, id: Id, time: f64, cost: impl Fn(Cell) -> u32) {
        self.evictions += 1;
        if !self.push(id, time, &cost, LONGEST_PUSH) {
            // It is hemmed in by leaders, and must find its own way out.
            let leader = self.bodies[id].leader;
            self.bodies[leader].jostled = true;
        }
        self.return_cell(id);
    }

    fn push(&mut self, id: Id, time: f64, cost: &impl Fn(Cell) -> u32, depth: u32) -> bool {
        self.bodies[id].pushed_in = self.evictions;
        let here = self.cell(id);
        let rooms = neighbours(&self.grid, here).filter(|&cell| self.has_room(id, cell));
        let to = rooms.min_by_key(|&cell| (self.is_expected(cell), cost(cell))).or_else(|| {
            MOVES.into_iter().map(|by| shifted(here, by)).find(|&cell| {
                let is_candidate =
                    depth > 0 && self.grid.can_step(here, cell) && !self.has_leader(cell);
                let other = is_candidate.then(|| self.holder(cell)).flatten();
                other.is_some_and(|other| {
                    self.bodies[other].pushed_in != self.evictions
                        && self.push(other, time, cost, depth - 1)
                })
            })
        });
        if let Some(to) = to {
            self.shift(id, to);
            self.walk_shoved(id, time);
        }
        to.is_some()
    }

    /// Makes two holders change places, and walks `other` to its new cell.
    pub fn exchange(&mut self, id: Id, other: Id, time: f64) {
        let mine = (self.cell(id), self.bodies[id].host);
        let theirs = (self.cell(other), self.bodies[other].host);
        for (id, (cell, host)) in [(id, theirs), (other, mine)] {
            self.actors[id].cell = cell;
            (self.bodies[id].host, self.bodies[id].moved_at) = (host, self.tick);
            self.bodies[id].wants = None;
            self.set_solid(id, true);
        }
        self.walk_shoved(other, time);
    }

    /// Lets `id` squeeze past a leader that is resting on `cell` throughout `span`: the two change
    /// cells until `id` moves on, though the leader is drawn where it was. Says whether it could.
    pub fn borrow_cell(&mut self, id: Id, cell: Cell, span: Span) -> bool {
        let (tile, from) = (*self.tile(cell), self.cell(id));
        if tile.leaders != 1 || tile.holder != 0 || self.is_expected(cell) || self.has_leader(from)
        {
            return false;
        }
        let host = tile.leader_ids as Id;
        let body = &self.bodies[host];
        let rests = body.glide.is_over(span.start - body.stride) && body.departs > span.end;
        if !rests || body.lent.is_some() || body.moved_at == self.tick {
            return false;
        }
        self.shift(id, cell);
        self.count_leader(host, from, 1);
        self.actors[host].cell = from;
        (self.bodies[host].lent, self.bodies[host].moved_at) = (Some(cell), self.tick);
        self.bodies[id].host = Some(host);
        true
    }

    fn return_cell(&mut self, id: Id) {
        let Some(host) = self.bodies[id].host.take() else { return };
        let Some(cell) = self.bodies[host].lent.take() else { return };
        self.count_leader(host, self.cell(host), -1);
        self.actors[host].cell = cell;
        self.bodies[host].moved_at = self.tick;
    }

    /// Brings what is drawn up to the end of the tick.
    pub fn draw(&mut self) {
        let share = ((self.now - self.before) * TURN_RATE) as f32;
        for (actor, body) in self.actors.iter_mut().zip(&self.bodies) {
            let position = body.glide.at(self.now);
            actor.moving = position != actor.position;
            if actor.moving {
                actor.walked += distance(actor.position, position);
                if actor.walked >= Actor::WALKED_WRAP {
                    actor.walked %= Actor::WALKED_WRAP;
                }
                actor.position = position;
            }
            actor.facing = turn(actor.facing, body.heading, share);
        }
    }
}
