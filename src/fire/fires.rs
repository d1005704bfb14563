//! The fires of one simulation, as plain data that a program changes while it runs.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    collider::Colliders,
    control::{Calls, interpolate},
    effects_in_use::EffectsInUse,
    emitter::Emitter,
    instance::{Fire, FireId},
    move_log::MoveLog,
    query::memo::Memo,
    revision::new_revision,
    settings::Settings,
};
use crate::base::{
    bounds::Bounds,
    error::{Error, Result},
    limits::MAX_EMITTERS,
};

/// The fires of one simulation, and its clock. It holds no GPU object: a
/// [`Renderer`](crate::Renderer) works out the particles from it.
///
/// To roll back, keep a clone and put it back. The renderer sees what differs, and replays only that.
#[derive(Clone, Debug)]
pub struct Fires {
    pub(super) settings: Settings,
    pub(super) time: f64,
    pub(super) fires: BTreeMap<FireId, Fire>,
    pub(super) spawned: u64,
    pub(super) wind_calls: Calls<[f32; 3]>,
    pub(super) colliders: Arc<Colliders>,
    /// Changes with every edit, but not with motion or a control.
    pub(crate) revision: u64,
    /// Shared by clones. A renderer keeps nothing from one lineage for another. A save has none,
    /// and goes on from whichever came before it.
    pub(crate) lineage: Option<u64>,
    pub(super) effects: EffectsInUse,
    pub(super) memo: Memo,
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
            wind_calls: Calls::default(),
            colliders: Arc::default(),
            revision: new_revision(),
            lineage: Some(new_revision()),
            effects: EffectsInUse::default(),
            memo: Memo::default(),
        })
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings, as if they had always held. Unless only `detail` changes, that replays
    /// every fire, so it is not for each frame: see [`set_wind`](Self::set_wind). A new wind
    /// here undoes those calls.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.check()?;
        if settings == self.settings {
            return Ok(());
        }
        let old = std::mem::replace(&mut self.settings, settings);
        if (old.wind, &old.wind_keys) != (self.settings.wind, &self.settings.wind_keys) {
            self.wind_calls = Calls::default();
        }
        let traced_under = |it: &Settings| (it.tick_rate, it.wind.variance, it.period);
        if traced_under(&old) == traced_under(&self.settings) {
            self.memo.note_all();
        } else {
            self.memo = Memo::default();
        }
        if old.period_ticks() != self.settings.period_ticks() {
            self.fires.values_mut().for_each(|fire| fire.reset_clock(&self.settings));
        }
        self.fires.values_mut().for_each(|fire| fire.move_log = MoveLog::default());
        self.revision = new_revision();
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

    /// The wind now, gusts aside.
    pub fn wind(&self) -> [f32; 3] {
        self.wind_at(self.time)
    }

    pub(super) fn wind_at(&self, time: f64) -> [f32; 3] {
        let keyed = || interpolate(&self.settings.wind_keys, time);
        self.wind_calls.at(time).or_else(keyed).unwrap_or(self.settings.wind.mean)
    }

    pub(super) fn is_wind_steady_since(&self, time: f64) -> bool {
        !self.wind_calls.any_after(time)
            && self.settings.wind_keys.last().is_none_or(|key| key.time <= time)
    }

    /// Adds a fire. Its `start`, `stop`, path and keyframes count from the present time.
    pub fn spawn(&mut self, emitter: Emitter) -> Result<FireId> {
        self.check(&emitter)?;
        if self.fires.len() >= MAX_EMITTERS {
            return Err(Error::invalid(format!("the limit is {MAX_EMITTERS} fires at once")));
        }
        Ok(self.spawn_checked(emitter))
    }

    fn check(&self, emitter: &Emitter) -> Result<()> {
        if self.effects.find(&emitter.effect).is_none() {
            emitter.effect.check()?;
        }
        Ok(emitter.check_keys()?)
    }

    pub(crate) fn spawn_checked(&mut self, mut emitter: Emitter) -> FireId {
        let id = FireId(self.spawned);
        self.spawned += 1;
        self.revision = new_revision();
        self.effects.share(&mut emitter.effect);
        self.memo.note(id);
        self.fires.insert(id, Fire::new(emitter, self.time, &self.settings));
        id
    }

    /// Adds a fire that is made anew for each frame, and whose times count from 0. A renderer keeps
    /// its particles for as long as the same `key`, which is below 2³¹, comes back.
    pub(crate) fn insert_derived(&mut self, key: u32, emitter: Emitter) {
        let id = FireId(FireId::FIRST_DERIVED.0 + u64::from(key));
        self.revision = new_revision();
        self.memo.note(id);
        self.fires.insert(id, Fire::new(emitter, 0.0, &self.settings));
    }

    /// Edits a fire, as if it had always been so. A change of `intensity`, `saturation`, `tint` or
    /// `light` alone is free; most others replay its live particles. A new `position`, `velocity` or
    /// `path` undoes its moves, a new `rotation` its turns, and a new value or new keyframes of a
    /// control the calls that set it. On an error it is left as it was.
    pub fn retune(&mut self, id: FireId, edit: impl FnOnce(&mut Emitter)) -> Result<()> {
        let mut edited = self.fire_mut(id)?.emitter.clone();
        edit(&mut edited);
        self.check(&edited)?;
        self.effects.share(&mut edited.effect);
        self.revision = new_revision();
        let Some(fire) = self.fires.get_mut(&id) else { return Ok(()) };
        let (old_rate, old) =
            (fire.emitter.froude_rate(), std::mem::replace(&mut fire.emitter, edited));
        let (new, calls) = (&fire.emitter, &mut fire.calls);
        if (old.position, old.velocity, &old.path) != (new.position, new.velocity, &new.path) {
            fire.moves.clear();
        }
        if old.rotation != new.rotation {
            fire.turns.clear();
            fire.moves.iter_mut().for_each(|waypoint| waypoint.rotation = new.rotation);
        }
        let meshes = |emitter: &Emitter| -> Vec<usize> {
            let layers = emitter.effect.layers.iter();
            layers.filter_map(|layer| Some(layer.shape.as_mesh()?.positions.len())).collect()
        };
        if !calls.vertices.0.is_empty() && meshes(&old) != meshes(new) {
            calls.vertices.0.clear();
        }
        macro_rules! undo_calls {
            ($($control:ident),*) => {$(
                if (old.$control, &old.keys.$control) != (new.$control, &new.keys.$control) {
                    calls.$control.0.clear();
                }
            )*};
        }
        undo_calls!(strength, scale, intensity, tint, light);
        let old_clock = (old.time_scale, &old.keys.time_scale, old_rate);
        if old_clock != (new.time_scale, &new.keys.time_scale, fire.emitter.froude_rate()) {
            fire.reset_clock(&self.settings);
        }
        Ok(())
    }

    /// Ends a fire's births now. Its live particles run to their end. To put it out and relight
    /// it later, use [`set_strength`](Self::set_strength).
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
        self.memo.note(id);
        self.fires.remove(&id).is_some()
    }

    /// Removes the fires that have stopped or burnt out, and have no particle left.
    pub fn remove_finished(&mut self) {
        let finished = self.fires.extract_if(.., |_, fire| fire.is_finished(self.time));
        finished.for_each(|(id, _)| self.memo.note(id));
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

    pub(crate) fn fire(&self, id: FireId) -> Option<&Fire> {
        self.fires.get(&id)
    }

    pub(crate) fn count(&self) -> usize {
        self.fires.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (FireId, &Fire)> {
        self.fires.iter().map(|(&id, fire)| (id, fire))
    }

    pub(super) fn fire_mut(&mut self, id: FireId) -> Result<&mut Fire> {
        let fire = self.fire_on_same_track(id)?;
        fire.move_log = MoveLog::default();
        Ok(fire)
    }

    /// For a change that leaves the fire's track and clock alone, or notes itself in its move log.
    pub(super) fn fire_on_same_track(&mut self, id: FireId) -> Result<&mut Fire> {
        self.memo.note(id);
        self.fires.get_mut(&id).ok_or_else(|| Error::invalid(format!("fire {} was removed", id.0)))
    }
}
