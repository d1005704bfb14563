//! A scene's actors over time: ticking forward, and going back by snapshots.

use std::collections::{BTreeMap, VecDeque};

use glam::{DVec2, Vec2};

use crate::{
    base::error::{Error, Result},
    game::{
        grid::Cell,
        squad::{self, Actor, Crowd, SquadId},
    },
    scene::Scene,
};

/// Seconds between snapshots at first. They thin out as a scene runs on.
const SNAPSHOT_SECONDS: f64 = 2.0;
const MAX_SNAPSHOTS: usize = 64;
/// Monsters keep this many times the square root of a flame's width from it, in metres.
const SHUNNED: f32 = 6.0;

/// A leader at one tick.
#[derive(Clone, Copy)]
pub(super) struct LeaderPose {
    pub position: Vec2,
    pub faces_west: bool,
}

#[derive(Clone)]
pub(super) struct ActorTimeline {
    pub crowd: Crowd,
    /// The scene's squads, in order.
    squads: Vec<SquadId>,
    /// The actors one tick before.
    previous: Vec<Actor>,
    /// For each squad whose leader is followed or carries a fire: its last ticks, oldest first.
    trails: BTreeMap<usize, VecDeque<LeaderPose>>,
    remembered_ticks: u64,
    snapshots: BTreeMap<u64, Crowd>,
    snapshot_ticks: u64,
    /// Each squad and its new goal, by the tick after which the order was given.
    orders: BTreeMap<u64, Vec<(usize, Cell)>>,
    /// The fires that actors avoid. The carried ones come first, and `carriers` has the squad of each.
    fires: Vec<squad::Fire>,
    carriers: Vec<usize>,
}

impl ActorTimeline {
    /// `None` for a scene without a map. Trails reach `memory` seconds back.
    pub fn new(scene: &Scene, memory: f64) -> Result<Option<Self>> {
        let Some(grid) = scene.grid() else { return Ok(None) };
        let tick_rate = scene.settings.tick_rate;
        let mut crowd = Crowd::new(grid.clone(), scene.settings.seed, tick_rate);
        for squad in &scene.squads {
            crowd.add_squad(squad).map_err(refused)?;
        }
        for monster in &scene.monsters {
            crowd.add_monster(monster).map_err(refused)?;
        }
        let mut placed: Vec<_> =
            scene.emitters.iter().filter(|_| !crowd.actors().is_empty()).collect();
        placed.sort_by_key(|placed| placed.carrier.is_none());
        let fires = placed.iter().map(|placed| {
            let emitter = &placed.emitter;
            let reach = emitter.effect.layers.first().map_or(0.0, |flame| flame.shape.reach());
            let (width, [x, y, z]) = (2.0 * reach * emitter.scale, emitter.position);
            let fire = squad::Fire::new(x as f32, z as f32, SHUNNED * width.sqrt());
            if placed.carrier.is_none() && y < 1.0 { fire.hazard(width + 0.5) } else { fire }
        });
        let carriers: Vec<usize> = placed.iter().filter_map(|placed| placed.carrier).collect();
        let watched = carriers.iter().copied().chain(scene.camera.follow);
        let mut timeline = Self {
            squads: crowd.squads().collect(),
            previous: crowd.actors().to_vec(),
            trails: watched.map(|squad| (squad, VecDeque::new())).collect(),
            remembered_ticks: (memory * tick_rate) as u64 + 4,
            snapshots: BTreeMap::new(),
            snapshot_ticks: (SNAPSHOT_SECONDS * tick_rate) as u64,
            orders: BTreeMap::new(),
            fires: fires.collect(),
            carriers,
            crowd,
        };
        timeline.crowd.set_fires(&timeline.fires);
        timeline.snapshots.insert(0, timeline.crowd.clone());
        timeline.record_leaders();
        Ok(Some(timeline))
    }

    pub fn seek(&mut self, tick: u64) {
        if self.previous.is_empty() {
            return;
        }
        let restart =
            self.snapshots.range(..=tick.saturating_sub(self.remembered_ticks)).next_back();
        if let Some((&at, crowd)) = restart
            && (tick < self.crowd.ticks() || at > self.crowd.ticks())
        {
            self.crowd = crowd.clone();
            self.previous = self.crowd.actors().to_vec();
            self.trails.values_mut().for_each(VecDeque::clear);
            self.record_leaders();
        }
        while self.crowd.ticks() < tick {
            if self.crowd.ticks() + 1 == tick {
                self.previous.clear();
                self.previous.extend_from_slice(self.crowd.actors());
            }
            self.tick();
        }
    }

    fn tick(&mut self) {
        for &(squad, goal) in self.orders.get(&self.crowd.ticks()).into_iter().flatten() {
            // This cannot fail: `order` tried it on the same state before recording it.
            let _ = send(&mut self.crowd, squad, goal);
        }
        if !self.carriers.is_empty() {
            for (fire, carrier) in self.fires.iter_mut().zip(&self.carriers) {
                let pose = self.trails[carrier].back();
                fire.position = pose.map_or(fire.position, |pose| pose.position.into());
            }
            self.crowd.set_fires(&self.fires);
        }
        self.crowd.tick();
        self.record_leaders();
        if self.crowd.ticks().is_multiple_of(self.snapshot_ticks) {
            self.snapshots.entry(self.crowd.ticks()).or_insert_with(|| self.crowd.clone());
            if self.snapshots.len() > MAX_SNAPSHOTS {
                self.snapshot_ticks *= 2;
                self.snapshots.retain(|tick, _| tick.is_multiple_of(self.snapshot_ticks));
            }
        }
    }

    fn record_leaders(&mut self) {
        for (&squad, trail) in &mut self.trails {
            let leader = self.squads.get(squad).and_then(|&id| self.crowd.leader(id));
            let Some(leader) = leader else { continue };
            trail.push_back(LeaderPose {
                position: leader.position.into(),
                faces_west: leader.facing[0] < -0.5,
            });
            if trail.len() as u64 > self.remembered_ticks {
                trail.pop_front();
            }
        }
    }

    /// Gives an order now. What was to follow the present tick is forgotten.
    pub fn order(&mut self, squad: usize, goal: Cell) -> Result<()> {
        send(&mut self.crowd.clone(), squad, goal)?;
        let now = self.crowd.ticks();
        self.snapshots.split_off(&(now + 1));
        self.orders.split_off(&(now + 1));
        self.orders.entry(now).or_default().push((squad, goal));
        Ok(())
    }

    /// A watched leader at `tick`, or as near to it as is remembered.
    pub fn leader_pose(&self, squad: usize, tick: i64) -> Option<LeaderPose> {
        let trail = self.trails.get(&squad)?;
        let ago = (self.crowd.ticks() as i64 - tick).max(0) as usize;
        trail.get(trail.len().saturating_sub(ago + 1)).copied()
    }

    /// The actors `lag` ticks ago, for a lag below 1.
    pub fn actors(&self, lag: f32) -> impl Iterator<Item = Actor> + '_ {
        self.crowd.actors().iter().zip(&self.previous).map(move |(now, before)| {
            let mut actor = *now;
            let position =
                DVec2::from(now.position_f64).lerp(before.position_f64.into(), lag.into());
            (actor.position, actor.position_f64) = (position.as_vec2().into(), position.into());
            actor
        })
    }
}

fn refused(error: squad::CrowdError) -> Error {
    Error::invalid(error.to_string())
}

fn send(crowd: &mut Crowd, squad: usize, goal: Cell) -> Result<()> {
    let id = crowd.squads().nth(squad);
    let id = id.ok_or_else(|| Error::invalid(format!("the scene has no squad {squad}")))?;
    crowd.send_leader(id, goal).map_err(refused)
}
