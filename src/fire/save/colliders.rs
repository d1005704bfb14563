//! Colliders as they are saved.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    assets::{Table, numbered},
    fire::{SavedKeys, SavedPath, restore_calls, restore_path, save_keys, save_path},
};
use crate::{
    base::{
        bounds::Bounds,
        error::{Error, Result},
    },
    fire::{
        Collider, ColliderId, ColliderShape, Mesh,
        collider::{Body, Colliders},
        control::Calls,
    },
};

/// A save holds a variant's position, so add new ones at the end.
#[derive(Serialize, Deserialize)]
enum SavedShape {
    Plane,
    Box([f32; 3]),
    Sphere(f32),
    Capsule { radius: f32, length: f32 },
    Mesh { mesh: u32, scale: f32 },
}

#[derive(Serialize, Deserialize)]
struct SavedBody {
    id: u64,
    shape: SavedShape,
    position: [f64; 3],
    rotation: [f32; 3],
    path: SavedPath,
    looped: bool,
    added: f64,
    removed: Option<f64>,
    moves: SavedKeys<([f64; 3], [f32; 3])>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedColliders {
    bodies: Vec<SavedBody>,
    added: u64,
}

impl SavedBody {
    fn of(id: ColliderId, body: &Body, meshes: &mut Table<Mesh>) -> Self {
        let &Body { ref collider, radius: _, added, removed, ref moves } = body;
        let &Collider { ref shape, position, rotation, ref path, looped } = collider;
        let shape = match *shape {
            ColliderShape::Plane => SavedShape::Plane,
            ColliderShape::Box(size) => SavedShape::Box(size),
            ColliderShape::Sphere(radius) => SavedShape::Sphere(radius),
            ColliderShape::Capsule { radius, length } => SavedShape::Capsule { radius, length },
            ColliderShape::Mesh { ref mesh, scale } => {
                SavedShape::Mesh { mesh: meshes.number(mesh), scale }
            }
        };
        let (path, moves) = (save_path(path), save_keys(&moves.0));
        Self { id: id.0, shape, position, rotation, path, looped, added, removed, moves }
    }

    fn restore(self, meshes: &[Arc<Mesh>]) -> Result<Body> {
        let Self { id: _, shape, position, rotation, path, looped, added, removed, moves } = self;
        let shape = match shape {
            SavedShape::Plane => ColliderShape::Plane,
            SavedShape::Box(size) => ColliderShape::Box(size),
            SavedShape::Sphere(radius) => ColliderShape::Sphere(radius),
            SavedShape::Capsule { radius, length } => ColliderShape::Capsule { radius, length },
            SavedShape::Mesh { mesh, scale } => {
                ColliderShape::Mesh { mesh: numbered(meshes, mesh, "mesh")?, scale }
            }
        };
        let radius = shape.radius();
        let collider = Collider { shape, position, rotation, path: restore_path(path), looped };
        collider.check_keys()?;
        let times = removed.filter(|&time| time != Calls::<f32>::ALWAYS).into_iter().chain([added]);
        times.into_iter().try_for_each(|time| Bounds::TIME.check("collider.time", time))?;
        let moves = restore_calls("collider", moves, |key, (position, rotation)| {
            Bounds::POSITION.check_all(key, position)?;
            Bounds::SIGNED.check_all(key, rotation)
        })?;
        Ok(Body { collider, radius, added, removed, moves })
    }
}

impl SavedColliders {
    pub fn of(Colliders { bodies, added }: &Colliders, meshes: &mut Table<Mesh>) -> Self {
        let bodies = bodies.iter().map(|(&id, body)| SavedBody::of(id, body, meshes));
        Self { bodies: bodies.collect(), added: *added }
    }

    pub fn restore(self, meshes: &[Arc<Mesh>]) -> Result<Colliders> {
        let handles = self.bodies.iter().map(|body| body.id).chain([self.added, 1 << 63]);
        if !handles.is_sorted_by(|a, b| a < b) {
            return Err(Error::invalid("the handles of the colliders are out of order"));
        }
        let mut colliders = Colliders { added: self.added, ..Colliders::default() };
        for saved in self.bodies {
            let (id, body) = (ColliderId(saved.id), saved.restore(meshes)?);
            colliders.check_room_for(&body.collider)?;
            colliders.bodies.insert(id, Arc::new(body));
        }
        Ok(colliders)
    }
}
