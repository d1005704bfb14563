//! A scene's actors over time: ticking forward, and going back by snapshots.

use std::collections::{BTreeMap, VecDeque};

use glam::DVec2;

use super::hazards::{FireLog, mark_danger};
use crate::{
    base::error::{Error, Result},
    fire::{FireId, Fires},
    game::{
        grid::Cell,
        spread::Wildfire,
        squad::{self, Actor, Crowd, SquadId},
    },
    scene::Scene,
};

/// Seconds between snapshots at first. They thin out as a scene runs on.
const SNAPSHOT_SECONDS: f64 = 2.0;
const MAX_SNAPSHOTS: usize = 64;

/// A leader at one tick.
#[derive(Clone, Copy)]
pub(super) struct LeaderPose {
    pub position: DVec2,
    pub faces_west: bool,
}

/// What a game does to the actors. Squads are counted in the order in which they were added.
#[derive(Clone)]
pub(super) enum Order {
    Send(usize, Cell),
    Steer(usize, [f64; 2]),
    Replace(Box<Crowd>),
}

impl Order {
    /// `previous` are the actors one tick before.
    fn apply(&self, crowd: &mut Crowd, previous: &mut Vec<Actor>) -> Result<()> {
        let find = |crowd: &Crowd, squad: usize| {
            squad_id(crowd, squad)
                .ok_or_else(|| Error::invalid(format!("the scene has no squad {squad}")))
        };
        match *self {
            Self::Send(squad, goal) => crowd.send_leader(find(crowd, squad)?, goal),
            Self::Steer(squad, position) => crowd.steer_leader(find(crowd, squad)?, position),
            Self::Replace(ref edited) => {
                // A newcomer may have the id of one who left, and must not slide from there.
                let place = |crowd: &Crowd, id| crowd.actor(id).map(|actor| actor.position_f64);
                previous.retain(|actor| place(crowd, actor.id) == place(edited, actor.id));
                crowd.clone_from(edited);
                Ok(())
            }
        }
        .map_err(refused)
    }
}

/// All that burns, as far as the time sought.
pub(super) type Burning<'a> = (&'a Fires, Option<&'a Wildfire>);

#[derive(Clone)]
pub(super) struct ActorTimeline {
    pub crowd: Crowd,
    /// The actors one tick before.
    previous: Vec<Actor>,
    /// For each squad whose leader is followed or carries a fire: its last ticks, oldest first.
    trails: BTreeMap<usize, VecDeque<LeaderPose>>,
    remembered_ticks: u64,
    /// Each is from before the orders of its tick. The first is never dropped.
    snapshots: BTreeMap<u64, Crowd>,
    snapshot_ticks: u64,
    /// By the tick after which they were given.
    orders: BTreeMap<u64, Vec<Order>>,
    fires: FireLog,
}

/// The scene's actors at their starts; `None` for a scene without a map.
pub(super) fn first_crowd(scene: &Scene) -> Result<Option<Crowd>> {
    let Some(grid) = scene.grid() else { return Ok(None) };
    let mut crowd = Crowd::new(grid.clone(), scene.settings.seed, scene.settings.tick_rate);
    for squad in &scene.squads {
        crowd.add_squad(squad).map_err(refused)?;
    }
    for monster in &scene.monsters {
        crowd.add_monster(monster).map_err(refused)?;
    }
    Ok(Some(crowd))
}

impl ActorTimeline {
    /// Starts at the tick of `crowd`. Trails reach `memory` seconds back.
    pub fn new(scene: &Scene, crowd: Crowd, fires: &Fires, memory: f64) -> Self {
        let tick_rate = scene.settings.tick_rate;
        let placed = (0..).map(FireId).zip(&scene.emitters);
        let carriers: BTreeMap<_, _> =
            placed.filter_map(|(id, placed)| Some((id, placed.carrier?))).collect();
        let watched = carriers.values().copied().chain(scene.camera.follow);
        let mut timeline = Self {
            previous: crowd.actors().to_vec(),
            trails: watched.map(|squad| (squad, VecDeque::new())).collect(),
            remembered_ticks: (memory * tick_rate) as u64 + 4,
            snapshots: BTreeMap::from([(crowd.ticks(), crowd.clone())]),
            snapshot_ticks: (SNAPSHOT_SECONDS * tick_rate) as u64,
            orders: BTreeMap::new(),
            fires: FireLog::new(fires, carriers),
            crowd,
        };
        timeline.record_leaders();
        timeline
    }

    /// As [`run_to`](Self::run_to), but a crowd that has never had an actor stays where it is.
    pub fn seek(&mut self, tick: u64, burning: Burning<'_>) {
        if !(self.crowd.actors().is_empty() && self.orders.is_empty()) {
            self.run_to(tick, burning);
        }
    }

    pub fn run_to(&mut self, tick: u64, burning: Burning<'_>) {
        let at = self.snapshot_for(tick);
        if tick < self.crowd.ticks() || at > self.crowd.ticks() {
            self.restart(at);
        }
        while self.crowd.ticks() < tick {
            if self.crowd.ticks() + 1 == tick {
                self.previous.clear();
                self.previous.extend_from_slice(self.crowd.actors());
            }
            self.tick(burning);
            self.record_leaders();
            self.take_snapshot();
            self.repeat_orders();
        }
    }

    /// Keeps the trails that `other` does too. To fill longer ones, it goes back to a snapshot.
    pub fn remembering_as(mut self, other: &Self) -> Self {
        let known = (self.trails.len(), self.remembered_ticks);
        other.trails.keys().for_each(|&squad| _ = self.trails.entry(squad).or_default());
        self.remembered_ticks = self.remembered_ticks.max(other.remembered_ticks);
        if known != (self.trails.len(), self.remembered_ticks) {
            self.restart(self.snapshot_for(self.crowd.ticks()));
        }
        self
    }

    /// The tick of the last snapshot from which the trails fill by `tick`.
    fn snapshot_for(&self, tick: u64) -> u64 {
        let last = self.snapshots.range(..=tick.saturating_sub(self.remembered_ticks)).next_back();
        last.or(self.snapshots.first_key_value()).map_or(0, |(&at, _)| at)
    }

    fn restart(&mut self, snapshot: u64) {
        self.crowd = self.snapshots[&snapshot].clone();
        self.previous = self.crowd.actors().to_vec();
        self.trails.values_mut().for_each(VecDeque::clear);
        self.record_leaders();
        self.repeat_orders();
    }

    fn tick(&mut self, (fires, wildfire): Burning<'_>) {
        let burning = self.fires.at(self.crowd.ticks(), fires);
        let shunned = burning.iter().filter_map(|&(mut fire, carrier)| {
            if let Some(carrier) = carrier {
                fire.position = self.trails[&carrier].back()?.position.as_vec2().into();
            }
            Some(fire)
        });
        self.crowd.set_fires(&Vec::from_iter(shunned));
        if let Some(wildfire) = wildfire {
            mark_danger(&mut self.crowd, wildfire, fires.settings().tick_rate);
        }
        self.crowd.tick();
    }

    fn take_snapshot(&mut self) {
        if self.crowd.ticks().is_multiple_of(self.snapshot_ticks) {
            self.snapshots.entry(self.crowd.ticks()).or_insert_with(|| self.crowd.clone());
            if self.snapshots.len() > MAX_SNAPSHOTS {
                self.snapshot_ticks *= 2;
                let first = self.snapshots.pop_first();
                self.snapshots.retain(|tick, _| tick.is_multiple_of(self.snapshot_ticks));
                self.snapshots.extend(first);
            }
        }
    }

    fn repeat_orders(&mut self) {
        for order in self.orders.get(&self.crowd.ticks()).into_iter().flatten() {
            // It was accepted once. If a change to an earlier fire makes it fail, it is void.
            let _ = order.apply(&mut self.crowd, &mut self.previous);
        }
    }

    fn record_leaders(&mut self) {
        for (&squad, trail) in &mut self.trails {
            let leader = squad_id(&self.crowd, squad).and_then(|id| self.crowd.leader(id));
            let pose = leader.map(|leader| LeaderPose {
                position: leader.position_f64.into(),
                faces_west: leader.facing[0] < -0.5,
            });
            trail.extend(pose.or(trail.back().copied()));
            if trail.len() as u64 > self.remembered_ticks {
                trail.pop_front();
            }
        }
    }

    /// Gives an order now. What was to follow the present tick is forgotten.
    pub fn order(&mut self, order: Order) -> Result<()> {
        order.apply(&mut self.crowd, &mut self.previous)?;
        let now = self.crowd.ticks();
        self.snapshots.split_off(&(now + 1));
        self.orders.split_off(&(now + 1));
        self.orders.entry(now).or_default().push(order);
        Ok(())
    }

    /// Notes that what burns may be different from now on. Later orders stand.
    pub fn change_fires(&mut self) {
        self.snapshots.split_off(&(self.crowd.ticks() + 1));
        self.fires.change(self.crowd.ticks());
    }

    /// A watched leader at `tick`, or as near to it as is remembered.
    pub fn leader_pose(&self, squad: usize, tick: i64) -> Option<LeaderPose> {
        let trail = self.trails.get(&squad)?;
        let ago = (self.crowd.ticks() as i64 - tick).max(0) as usize;
        trail.get(trail.len().saturating_sub(ago + 1)).copied()
    }

    /// The actors `lag` ticks ago, for a lag below 1.
    pub fn actors(&self, lag: f32) -> impl Iterator<Item = Actor> + '_ {
        self.crowd.actors().iter().map(move |&now| {
            let index = self.previous.binary_search_by_key(&now.id, |actor| actor.id);
            let before = index.map_or(now, |index| self.previous[index]);
            let position =
                DVec2::from(now.position_f64).lerp(before.position_f64.into(), lag.into());
            Actor { position: position.as_vec2().into(), position_f64: position.into(), ..now }
        })
    }
}

fn refused(error: squad::CrowdError) -> Error {
    Error::invalid(error.to_string())
}

fn squad_id(crowd: &Crowd, squad: usize) -> Option<SquadId> {
    crowd.squads().find(|id| id.index() == squad)
}
