//! The colliders that one fire's live particles can have met, tick by tick.

use std::sync::Arc;

use glam::DVec3;

use super::{
    body::{Body, Placement},
    set::{ColliderId, Colliders},
    shape::ColliderShape,
};
use crate::base::aabb::Aabb;

#[derive(Clone, Debug)]
pub(crate) struct NearCollider {
    id: ColliderId,
    body: Arc<Body>,
    /// When each tick began, newest first. The last stands for all earlier ones.
    pub placements: Vec<Option<Placement>>,
}

impl NearCollider {
    pub fn shape(&self) -> &ColliderShape {
        &self.body.collider.shape
    }
}

#[derive(Clone, Debug)]
pub(crate) struct NearColliders {
    /// All that there were, for a later frame to compare its own with.
    all: Arc<Colliders>,
    /// The scene's time when each tick of the fire began, newest first.
    times: Vec<f64>,
    pub list: Vec<NearCollider>,
}

impl NearColliders {
    /// Particles stay within `free` of `origin` until they meet something, and then within
    /// `deflected`. If nothing reaches into `free`, the list is empty.
    pub fn find(
        all: &Arc<Colliders>,
        times: Vec<f64>,
        origin: DVec3,
        [free, deflected]: [Aabb; 2],
    ) -> Self {
        let (mut list, mut is_met) = (Vec::new(), false);
        let oldest = times[times.len() - 1];
        let reach = deflected.reach();
        for (&id, body) in all.bodies.iter().filter(|(_, body)| !body.rests_beyond(origin, reach)) {
            let times = &times[..if body.is_steady_since(oldest) { 1 } else { times.len() }];
            let placements = || times.iter().map(|&time| body.at(time));
            let touches = |extent: Aabb| {
                placements()
                    .flatten()
                    .any(|here| here.touches(&body.collider.shape, origin, extent))
            };
            if touches(deflected) {
                is_met = is_met || touches(free);
                list.push(NearCollider {
                    id,
                    body: body.clone(),
                    placements: placements().collect(),
                });
            }
        }
        Self { all: all.clone(), times, list: if is_met { list } else { Vec::new() } }
    }

    /// Whether these colliders were where `earlier` had them, which was `passed` ticks ago.
    pub fn agree_with(&self, earlier: &Self, passed: usize) -> bool {
        let times = || self.times.iter().skip(passed).zip(&earlier.times);
        let oldest = times().next_back().map_or(f64::MAX, |(new, old)| new.min(*old));
        self.list.iter().chain(&earlier.list).all(|near| {
            let [new, old] = [self, earlier].map(|side| side.all.bodies.get(&near.id));
            let is_alike = match new.zip(old) {
                Some((new, old)) if Arc::ptr_eq(new, old) && new.is_steady_since(oldest) => {
                    return true;
                }
                Some((new, old)) => new.collider.shape == old.collider.shape,
                None => true,
            };
            let at = |body: Option<&Arc<Body>>, time: &f64| body.and_then(|body| body.at(*time));
            is_alike && times().all(|(now, then)| at(new, now) == at(old, then))
        })
    }

    /// The share of the way from `from` to `to` at which a line first meets one, as they are now.
    pub fn first_hit(&self, from: DVec3, to: DVec3) -> Option<f32> {
        let hits = self
            .list
            .iter()
            .filter_map(|near| near.placements[0]?.first_hit(near.shape(), from, to));
        hits.min_by(f32::total_cmp)
    }
}
