//! Keeps Pyrelight's colliders in step with the entities.

use std::sync::Arc;

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use pyrelight::{Collider, ColliderId, ColliderShape, Fires};

use crate::{
    components::FireCollider,
    meshes::Meshes,
    pose::Pose,
    report::{Fault, Faults},
    simulation::Simulation,
};

/// What an entity's collider was last given.
pub(crate) struct Placed {
    id: ColliderId,
    collider: FireCollider,
    mesh: Option<Arc<pyrelight::Mesh>>,
    scales: Vec3,
    transform: GlobalTransform,
}

pub(crate) fn follow_entities(
    mut simulation: ResMut<Simulation>,
    entities: Query<(Entity, &FireCollider, &GlobalTransform)>,
    mut meshes: Meshes,
    (mut placed, mut faults): (Local<EntityHashMap<Placed>>, Local<Faults>),
) {
    let fires = &mut simulation.fires;
    for (_, gone) in placed.extract_if(|&entity, _| !entities.contains(entity)) {
        fires.remove_collider(gone.id);
    }
    for item @ (entity, ..) in &entities {
        let followed = follow(fires, &mut placed, &mut meshes, item);
        faults.note(entity, format_args!("the FireCollider of entity {entity} is wrong"), followed);
    }
}

fn follow(
    fires: &mut Fires,
    placed: &mut EntityHashMap<Placed>,
    meshes: &mut Meshes,
    (entity, &collider, &transform): (Entity, &FireCollider, &GlobalTransform),
) -> Result<(), Fault> {
    let mesh = if collider == FireCollider::Mesh { meshes.solid(entity)? } else { None };
    let pose = Pose::new(&transform);
    let (scales, scale) = (pose.scales().abs(), pose.scale());
    // A turn disturbs the last digits of the scales.
    if let Some(old) = placed.get_mut(&entity)
        && (old.collider, old.mesh.as_ref().map(Arc::as_ptr))
            == (collider, mesh.as_ref().map(Arc::as_ptr))
        && old.scales.abs_diff_eq(scales, 1e-3 * scale)
    {
        if old.transform != transform {
            fires.move_collider(old.id, pose.position(), pose.degrees())?;
            old.transform = transform;
        }
        return Ok(());
    }
    // A collider cannot change its shape, so another takes its place.
    if let Some(old) = placed.remove(&entity) {
        fires.remove_collider(old.id);
    }
    let shape = match (collider, mesh.clone()) {
        (FireCollider::Plane, _) => ColliderShape::Plane,
        (FireCollider::Cuboid(size), _) => ColliderShape::Box((size * scales).into()),
        (FireCollider::Sphere(radius), _) => ColliderShape::Sphere(radius * scale),
        (FireCollider::Capsule { radius, length }, _) => {
            ColliderShape::Capsule { radius: radius * scale, length: length * scale }
        }
        (FireCollider::Mesh, Some(mesh)) => ColliderShape::Mesh { mesh, scale },
        (FireCollider::Mesh, None) => return Ok(()),
    };
    let mut solid = Collider::new(shape, pose.position());
    solid.rotation = pose.degrees();
    let id = fires.add_collider(solid)?;
    placed.insert(entity, Placed { id, collider, mesh, scales, transform });
    Ok(())
}
