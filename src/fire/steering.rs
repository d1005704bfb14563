//! What a game does to its fires from one moment on. None of it replays anything: live particles
//! keep their past.

use super::{
    control::{Calls, Controls},
    emitter::Waypoint,
    fires::Fires,
    instance::{ControlCalls, Fire, FireId, SPARE_MEMORY},
    pose::Vertices,
    track,
};
use crate::base::{bounds::Bounds, error::Result};

impl Fires {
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
        let fire = self.fire_on_same_track(id)?;
        let horizon = fire.horizon(time);
        let (now, is_first) = (fire.track().at(time), calls(fire).is_empty());
        if time == fire.epoch {
            // Nothing has been born yet, so it has always been here.
            *calls(fire) = vec![now];
        } else if is_first {
            *calls(fire) = fire.track().recent_waypoints(time, horizon + SPARE_MEMORY);
        }
        let changed_from = track::record(calls(fire), time, horizon, change);
        fire.move_log.note_change_from(if is_first { f64::MIN } else { changed_from });
        Ok(())
    }

    /// Replaces a fire's recent motion with `moves`.
    pub(crate) fn carry(&mut self, id: FireId, moves: impl Iterator<Item = Waypoint>) {
        if let Ok(fire) = self.fire_mut(id) {
            fire.moves.clear();
            fire.moves.extend(moves);
        }
    }

    /// Sets the share of its full power at which a fire burns, from 0 to 1. A weaker fire is a
    /// smaller one. At 0 it is out, and can be relit.
    pub fn set_strength(&mut self, id: FireId, strength: f32) -> Result<()> {
        Bounds::SHARE.check("strength", strength)?;
        self.set_control(id, |calls| &mut calls.strength, strength)
    }

    /// Sets the factor on every length of a fire's new particles.
    pub fn set_scale(&mut self, id: FireId, scale: f32) -> Result<()> {
        Bounds::SCALE.check("scale", scale)?;
        self.set_control(id, |calls| &mut calls.scale, scale)
    }

    /// Sets the factor on the alpha of a fire's new particles.
    pub fn set_intensity(&mut self, id: FireId, intensity: f32) -> Result<()> {
        Bounds::LIGHT.check("intensity", intensity)?;
        self.set_control(id, |calls| &mut calls.intensity, intensity)
    }

    /// Sets the factor on the colour of a fire's new particles.
    pub fn set_tint(&mut self, id: FireId, tint: [f32; 3]) -> Result<()> {
        Bounds::LIGHT.check_all("tint", tint)?;
        self.set_control(id, |calls| &mut calls.tint, tint)
    }

    /// Sets the factor on the light that a fire casts on the world.
    pub fn set_light(&mut self, id: FireId, light: f32) -> Result<()> {
        Bounds::LIGHT.check("light", light)?;
        self.set_control(id, |calls| &mut calls.light, light)
    }

    /// Moves the vertices of the mesh that a fire burns, as for an animated character. Births from
    /// now on follow them, and live particles stay where they are. For bones, see
    /// [`Mesh::skinned`](crate::Mesh::skinned).
    pub fn set_vertices(&mut self, id: FireId, positions: &[[f32; 3]]) -> Result<()> {
        self.fire_on_same_track(id)?.emitter.effect.check_vertex_count(positions.len())?;
        self.set_control(id, |calls| &mut calls.vertices, Vertices::new(positions)?)
    }

    fn set_control<T: Clone + PartialEq>(
        &mut self,
        id: FireId,
        calls: fn(&mut ControlCalls) -> &mut Calls<T>,
        value: T,
    ) -> Result<()> {
        let time = self.time;
        let fire = self.fire_on_same_track(id)?;
        let from = if time == fire.epoch { Calls::<T>::ALWAYS } else { time };
        let horizon = fire.horizon(time);
        calls(&mut fire.calls).record(from, value, horizon);
        Ok(())
    }

    /// Sets how fast a fire's own clock runs: 0 pauses it, and 0.25 is slow motion.
    pub fn set_time_scale(&mut self, id: FireId, time_scale: f32) -> Result<()> {
        Bounds::TIME_SCALE.check("time_scale", time_scale)?;
        let time = self.time;
        let fire = self.fire_mut(id)?;
        let remembered = [fire.epoch + fire.emitter.start, fire.horizon(time)];
        fire.clock.set_rate(time, f64::from(time_scale) * fire.emitter.froude_rate(), remembered);
        Ok(())
    }

    /// Sets the wind, in metres a second. The gusts of the settings are added to it.
    pub fn set_wind(&mut self, wind: [f32; 3]) -> Result<()> {
        Bounds::SIGNED.check_all("wind", wind)?;
        let horizon = self.prune_before(self.wind_calls.0.len());
        let from = if self.time == 0.0 { Calls::<f32>::ALWAYS } else { self.time };
        self.wind_calls.record(from, wind, horizon);
        self.memo.note_surroundings();
        Ok(())
    }

    /// The time before which no live particle was born. Asking every fire is not worth doing on every
    /// call, so for most values of `count` this is the beginning of time.
    pub(super) fn prune_before(&self, count: usize) -> f64 {
        if !count.is_multiple_of(32) {
            return f64::MIN;
        }
        let horizons = self.fires.values().map(|fire| fire.horizon(self.time));
        horizons.fold(self.time - SPARE_MEMORY, f64::min)
    }

    /// A fire's controls now, whether calls, keyframes or its emitter's plain values give them.
    pub fn controls(&self, id: FireId) -> Option<Controls> {
        self.fire(id).map(|fire| fire.controls(self.time))
    }
}
