//! What a game does to its colliders. Each call acts from its moment on, and replays nothing.

use std::sync::Arc;

use super::{
    collider::{Collider, ColliderId, Colliders},
    control::Calls,
    fires::Fires,
};
use crate::base::{
    bounds::Bounds,
    error::{Error, Result},
};

impl Fires {
    /// Adds a solid, whose path counts from the present time. Each layer's
    /// [`collide`](crate::effect::Layer::collide) says what its particles do there.
    ///
    /// The very first one makes every layer take steps, and replays it, so add it while loading.
    pub fn add_collider(&mut self, collider: Collider) -> Result<ColliderId> {
        collider.check_keys()?;
        self.colliders.check_room_for(&collider)?;
        if !self.has_colliders() {
            self.memo.note_all();
        }
        self.touch();
        let time = self.time;
        Ok(self.colliders_mut().add(collider, time))
    }

    /// Takes a scene's checked colliders.
    pub(crate) fn set_colliders(&mut self, colliders: Arc<Colliders>) {
        self.touch();
        self.memo.note_all();
        self.colliders = colliders;
    }

    /// Puts a collider at `position` now, turned by `rotation`. It pushes the particles in its way.
    pub fn move_collider(
        &mut self,
        id: ColliderId,
        position: [f64; 3],
        rotation: [f32; 3],
    ) -> Result<()> {
        Bounds::POSITION.check_all("position", position)?;
        Bounds::SIGNED.check_all("rotation", rotation)?;
        let calls = self.colliders.get(id).map_or(0, |body| body.moves.0.len());
        let (time, horizon) = (self.time, self.prune_before(calls));
        let body = self
            .colliders_mut()
            .get_mut(id)
            .ok_or_else(|| Error::invalid(format!("collider {} was removed", id.0)))?;
        let from = if time == body.added { Calls::<f32>::ALWAYS } else { time };
        body.moves.record(from, (position, rotation), horizon);
        Ok(())
    }

    /// Removes a collider now, and says whether it was there.
    pub fn remove_collider(&mut self, id: ColliderId) -> bool {
        let (time, horizon) = (self.time, self.prune_before(id.0 as usize));
        self.touch();
        let colliders = self.colliders_mut();
        let Some(body) = colliders.get_mut(id) else { return false };
        body.removed = Some(if time == body.added { Calls::<f32>::ALWAYS } else { time });
        if horizon > f64::MIN {
            colliders.forget_removed(horizon);
        }
        true
    }

    /// A collider as it was added.
    pub fn collider(&self, id: ColliderId) -> Option<&Collider> {
        self.colliders.get(id).map(|body| &body.collider)
    }

    fn colliders_mut(&mut self) -> &mut Colliders {
        self.memo.note_surroundings();
        Arc::make_mut(&mut self.colliders)
    }

    /// Whether layers must be ready for colliders. Once true, it stays so.
    pub(crate) fn has_colliders(&self) -> bool {
        self.colliders.added > 0
    }
}
