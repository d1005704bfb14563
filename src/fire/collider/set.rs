//! The colliders of one simulation.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use super::{
    body::Body,
    shape::{Collider, ColliderShape},
};
use crate::{
    base::{
        error::{Error, Result},
        limits::{MAX_COLLIDER_MESHES, MAX_COLLIDERS},
    },
    fire::{control::Calls, mesh::Mesh},
};

/// A handle to one collider of one [`Fires`](crate::Fires), which never gives it out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ColliderId(pub(crate) u64);

/// Removed ones stay for as long as a live particle may have met them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Colliders {
    pub bodies: BTreeMap<ColliderId, Arc<Body>>,
    /// How many were ever added.
    pub added: u64,
}

fn mesh_of(collider: &Collider) -> Option<*const Mesh> {
    match &collider.shape {
        ColliderShape::Mesh { mesh, .. } => Some(Arc::as_ptr(mesh)),
        _ => None,
    }
}

impl Colliders {
    pub fn check_room_for(&self, collider: &Collider) -> Result<()> {
        if self.bodies.len() >= MAX_COLLIDERS {
            return Err(Error::invalid(format!("the limit is {MAX_COLLIDERS} colliders at once")));
        }
        let Some(mesh) = mesh_of(collider) else { return Ok(()) };
        let held = self.bodies.values().filter_map(|body| mesh_of(&body.collider));
        if held.chain([mesh]).collect::<HashSet<_>>().len() > MAX_COLLIDER_MESHES {
            let limit = MAX_COLLIDER_MESHES;
            return Err(Error::invalid(format!("the limit is {limit} different solid meshes")));
        }
        Ok(())
    }

    pub fn add(&mut self, collider: Collider, time: f64) -> ColliderId {
        let id = ColliderId(self.added);
        self.added += 1;
        let radius = collider.shape.radius();
        let body = Body { collider, radius, added: time, removed: None, moves: Calls(Vec::new()) };
        self.bodies.insert(id, Arc::new(body));
        id
    }

    pub fn get(&self, id: ColliderId) -> Option<&Body> {
        self.bodies.get(&id).map(|body| &**body).filter(|body| body.removed.is_none())
    }

    pub fn get_mut(&mut self, id: ColliderId) -> Option<&mut Body> {
        self.bodies.get_mut(&id).filter(|body| body.removed.is_none()).map(Arc::make_mut)
    }

    pub fn forget_removed(&mut self, horizon: f64) {
        self.bodies.retain(|_, body| body.removed.is_none_or(|end| end > horizon));
    }
}
