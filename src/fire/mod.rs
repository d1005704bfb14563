//! The fires of one simulation, as plain data that a program changes while it runs.

mod check;
pub mod effect;
mod emitter;
pub mod flow;
pub(crate) mod particles;
mod post;
mod settings;
mod track;

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

pub use emitter::{Emitter, Waypoint};
pub use post::{Post, Tonemap};
pub use settings::{Detail, Importance, Lod, Sampling, Settings};
pub(crate) use track::Track;

use crate::base::{
    bounds::Bounds,
    error::{Error, Result},
    limits::MAX_EMITTERS,
};

/// A handle to one fire of one [`Fires`], which never gives it out again. It means nothing to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FireId(pub(crate) u64);

/// The fires of one simulation, and its clock. It holds no GPU object: a
/// [`Renderer`](crate::Renderer) works out the particles from it.
#[derive(Clone, Debug)]
pub struct Fires {
    settings: Settings,
    time: f64,
    fires: BTreeMap<FireId, Fire>,
    spawned: u64,
    /// Changes with every edit that is not mere motion.
    pub(crate) revision: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Fire {
    pub emitter: Emitter,
    /// The time from which the emitter's own times count.
    pub epoch: f64,
    /// Where calls have put it, which replaces the emitter's own motion.
    moves: Vec<Waypoint>,
    /// Where calls have aimed it.
    turns: Vec<Waypoint>,
    /// Changes with each of those calls, which revise the moments since the one before.
    pub steering: u64,
    /// Changes when the particles that exist must be replayed.
    pub revision: u64,
}

/// Unique in the process, so a renderer never mistakes one simulation's particles for another's.
fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Fire {
    pub fn track(&self) -> Track<'_> {
        Track::new(&self.emitter, self.epoch, [&self.moves, &self.turns])
    }

    /// Its motion up to the time returned is not changed by calls that come after `time`.
    pub fn settled_before(&self, time: f64) -> f64 {
        let last = |calls: &Vec<Waypoint>| {
            let passed = calls.partition_point(|call| call.time <= time);
            calls.get(passed.saturating_sub(1)).map_or(time, |call| call.time.min(time))
        };
        last(&self.moves).min(last(&self.turns))
    }

    fn is_finished(&self, time: f64) -> bool {
        let Emitter { effect, start, stop, repeat, .. } = &self.emitter;
        let stopped = stop.map(|stop| stop + f64::from(effect.longest_life()));
        let spent = effect.length().filter(|_| repeat.is_none()).map(|s| start + f64::from(s));
        stopped.into_iter().chain(spent).any(|end| time - self.epoch > end)
    }
}

impl Fires {
    /// No fires, at time 0.
    pub fn new(settings: Settings) -> Result<Self> {
        settings.check()?;
        Ok(Self {
            settings,
            time: 0.0,
            fires: BTreeMap::new(),
            spawned: 0,
            revision: new_revision(),
        })
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings, as if they had always held. Unless only `detail` changes, that replays
    /// every fire, so it is not for each frame.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.check()?;
        if settings != self.settings {
            (self.settings, self.revision) = (settings, new_revision());
        }
        Ok(())
    }

    /// The time of the next frame, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Sets the time of the next frame. It may go back, or leap ahead.
    pub fn set_time(&mut self, time: f64) -> Result<()> {
        Bounds::TIME.check("time", time)?;
        self.time = time;
        Ok(())
    }

    /// Adds a fire. Its `start`, `stop` and path count from the present time.
    pub fn spawn(&mut self, emitter: Emitter) -> Result<FireId> {
        emitter.check()?;
        if self.fires.len() >= MAX_EMITTERS {
            return Err(Error::invalid(format!("the limit is {MAX_EMITTERS} fires at once")));
        }
        Ok(self.spawn_checked(emitter))
    }

    pub(crate) fn spawn_checked(&mut self, emitter: Emitter) -> FireId {
        let id = FireId(self.spawned);
        self.spawned += 1;
        self.revision = new_revision();
        let (moves, turns, revision) = (Vec::new(), Vec::new(), self.revision);
        let fire = Fire { emitter, epoch: self.time, moves, turns, steering: revision, revision };
        self.fires.insert(id, fire);
        id
    }

    /// Puts a fire at `position` now. Births since its last move are spread along the way.
    pub fn move_to(&mut self, id: FireId, position: [f64; 3]) -> Result<()> {
        Bounds::POSITION.check_all("position", position)?;
        self.steer(id, |fire| &mut fire.moves, |now| now.position = position)
    }

    /// Puts a fire at `position` now, leaving no trail.
    pub fn teleport(&mut self, id: FireId, position: [f64; 3]) -> Result<()> {
        Bounds::POSITION.check_all("position", position)?;
        self.steer(id, |fire| &mut fire.moves, |now| (now.position, now.jump) = (position, true))
    }

    /// Aims a fire: degrees about x, then y, then z. It takes the short way there, and live
    /// particles fly on as they were.
    pub fn turn(&mut self, id: FireId, rotation: [f32; 3]) -> Result<()> {
        Bounds::SIGNED.check_all("rotation", rotation)?;
        self.steer(id, |fire| &mut fire.turns, |now| now.rotation = rotation)
    }

    /// `calls` picks the fire's moves or its turns.
    fn steer(
        &mut self,
        id: FireId,
        calls: fn(&mut Fire) -> &mut Vec<Waypoint>,
        change: impl FnOnce(&mut Waypoint),
    ) -> Result<()> {
        let time = self.time;
        let fire = self.fire_mut(id)?;
        let remembered = fire.emitter.effect.longest_life();
        fire.steering = new_revision();
        match calls(fire).last().map(|last| last.time) {
            Some(last) if last > time => fire.revision = fire.steering,
            Some(_) => {}
            None => *calls(fire) = fire.track().recent_waypoints(time, remembered),
        }
        track::record(calls(fire), time, remembered.into(), change);
        Ok(())
    }

    /// Replaces a fire's recent motion with `moves`, which must agree with any given before.
    pub(crate) fn carry(
        &mut self,
        id: FireId,
        moves: impl Iterator<Item = Waypoint>,
        replay: bool,
    ) {
        if let Some(fire) = self.fires.get_mut(&id) {
            fire.moves.clear();
            fire.moves.extend(moves);
            if replay {
                fire.revision = new_revision();
            }
        }
    }

    /// Edits a fire, as if it had always been so. A change of `intensity`, `saturation`, `tint` or
    /// `light` alone is free; any other replays its live particles. A new `position`, `velocity` or
    /// `path` undoes its moves, and a new `rotation` its turns. On an error it is left as it was.
    pub fn retune(&mut self, id: FireId, edit: impl FnOnce(&mut Emitter)) -> Result<()> {
        let fire = self.fire_mut(id)?;
        let mut edited = fire.emitter.clone();
        edit(&mut edited);
        edited.check()?;
        let old = std::mem::replace(&mut fire.emitter, edited);
        let new = &fire.emitter;
        if (old.position, old.velocity, &old.path) != (new.position, new.velocity, &new.path) {
            fire.moves.clear();
        }
        if old.rotation != new.rotation {
            fire.turns.clear();
            fire.moves.iter_mut().for_each(|waypoint| waypoint.rotation = new.rotation);
        }
        let Emitter { intensity, saturation, tint, light, .. } = *new;
        let recoloured = Emitter { intensity, saturation, tint, light, ..old };
        if !Arc::ptr_eq(&recoloured.effect, &new.effect) || recoloured != *new {
            fire.revision = new_revision();
        }
        self.revision = new_revision();
        Ok(())
    }

    /// Ends a fire's births now. Its live particles run to their end.
    pub fn stop(&mut self, id: FireId) -> Result<()> {
        let time = self.time;
        let fire = self.fire_mut(id)?;
        let now = (time - fire.epoch).max(fire.emitter.start);
        fire.emitter.stop = Some(fire.emitter.stop.map_or(now, |stop| stop.min(now)));
        Ok(())
    }

    /// Removes a fire and its particles at once, and says whether it was there.
    pub fn remove(&mut self, id: FireId) -> bool {
        self.revision = new_revision();
        self.fires.remove(&id).is_some()
    }

    /// Removes the fires that have stopped or burnt out, and have no particle left.
    pub fn remove_finished(&mut self) {
        self.fires.retain(|_, fire| !fire.is_finished(self.time));
    }

    /// A fire as it was spawned or last retuned.
    pub fn get(&self, id: FireId) -> Option<&Emitter> {
        self.fires.get(&id).map(|fire| &fire.emitter)
    }

    /// Where a fire is now.
    pub fn position(&self, id: FireId) -> Option<[f64; 3]> {
        self.fires.get(&id).map(|fire| fire.track().position(self.time).into())
    }

    /// Every fire, in the order of spawning.
    pub fn ids(&self) -> impl Iterator<Item = FireId> + '_ {
        self.fires.keys().copied()
    }

    /// Notes a change that outdates what was recorded of the picture.
    pub(crate) fn touch(&mut self) {
        self.revision = new_revision();
    }

    pub(crate) fn count(&self) -> usize {
        self.fires.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (FireId, &Fire)> {
        self.fires.iter().map(|(&id, fire)| (id, fire))
    }

    fn fire_mut(&mut self, id: FireId) -> Result<&mut Fire> {
        self.fires.get_mut(&id).ok_or_else(|| Error::invalid(format!("fire {} was removed", id.0)))
    }
}
