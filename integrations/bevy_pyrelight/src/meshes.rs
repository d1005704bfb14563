//! Bevy's meshes, as Pyrelight's.

use std::{collections::HashMap, mem::take, sync::Arc};

use bevy::{
    ecs::system::SystemParam,
    mesh::{
        PrimitiveTopology, VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};
use pyrelight::effect::Effect;

use crate::{
    pose::{Pose, Stretch},
    report::Fault,
};

/// Each mesh is converted once for each stretch, so that entities share its effect and its collider.
#[derive(Resource, Default)]
pub(crate) struct Converted(HashMap<(AssetId<Mesh>, Stretch), Entry>);

struct Entry {
    mesh: Arc<pyrelight::Mesh>,
    /// The effect that burns it, and the scale at which that fits.
    burning: Option<(Arc<Effect>, f32)>,
    /// Whether it was asked for in this frame.
    is_used: bool,
}

pub(crate) fn forget_changed(
    mut converted: ResMut<Converted>,
    events: Option<MessageReader<AssetEvent<Mesh>>>,
) {
    // A scale that is animated leaves a stretch behind in every frame.
    converted.0.retain(|&(_, stretch), it| take(&mut it.is_used) || stretch == Stretch::NONE);
    let Some(mut events) = events else { return };
    for event in events.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = event {
            converted.0.retain(|(own, _), _| own != id);
        }
    }
}

/// Its answers are `None` for as long as an asset is loading.
#[derive(SystemParam)]
pub(crate) struct Meshes<'w, 's> {
    converted: ResMut<'w, Converted>,
    assets: Option<Res<'w, Assets<Mesh>>>,
    bind_poses: Option<Res<'w, Assets<SkinnedMeshInverseBindposes>>>,
    owners:
        Query<'w, 's, (&'static Mesh3d, &'static GlobalTransform, Option<&'static SkinnedMesh>)>,
    joints: Query<'w, 's, &'static GlobalTransform>,
}

impl Meshes<'_, '_> {
    fn entry(&mut self, entity: Entity, stretch: Stretch) -> Result<Option<&mut Entry>, Fault> {
        let id = self.owners.get(entity).map_err(|_| "the entity has no Mesh3d")?.0.id();
        if !self.converted.0.contains_key(&(id, stretch))
            && let Some(mesh) = self.assets.as_ref().and_then(|assets| assets.get(id))
        {
            let mesh = convert(mesh, stretch.factors())?.into();
            self.converted.0.insert((id, stretch), Entry { mesh, burning: None, is_used: true });
        }
        let Some(entry) = self.converted.0.get_mut(&(id, stretch)) else { return Ok(None) };
        entry.is_used = true;
        Ok(Some(entry))
    }

    /// As in Bevy, a skinned mesh ignores its entity's scale.
    pub fn stretch(&self, entity: Entity) -> Stretch {
        match self.owners.get(entity) {
            Ok((_, transform, None)) => Pose::new(transform).stretch(),
            _ => Stretch::NONE,
        }
    }

    pub fn solid(&mut self, entity: Entity) -> Result<Option<Arc<pyrelight::Mesh>>, Fault> {
        Ok(self.entry(entity, self.stretch(entity))?.map(|entry| entry.mesh.clone()))
    }

    pub fn burning(
        &mut self,
        entity: Entity,
        stretch: Stretch,
    ) -> Result<Option<(Arc<Effect>, f32)>, Fault> {
        let Some(entry) = self.entry(entity, stretch)? else { return Ok(None) };
        if entry.burning.is_none() {
            let (effect, scale) = Effect::burning(entry.mesh.clone())?;
            entry.burning = Some((effect.into(), scale));
        }
        Ok(entry.burning.clone())
    }

    /// The vertices as bones or a change of stretch since `lit` have moved them, in the space of the
    /// entity's fire. It is `None` too if they are at rest, unless `always`.
    pub fn vertices(
        &self,
        entity: Entity,
        lit: Stretch,
        always: bool,
    ) -> Result<Option<Vec<[f32; 3]>>, Fault> {
        let (handle, transform, skin) = self.owners.get(entity)?;
        let mesh = self.assets.as_ref().and_then(|assets| assets.get(handle));
        let (Some(mesh), Some(entry)) = (mesh, self.converted.0.get(&(handle.id(), lit))) else {
            return Ok(None);
        };
        let pose = Pose::new(transform);
        let Some(skin) = skin else {
            let stretch = pose.scales() / pose.scale();
            if !always && stretch.abs_diff_eq(lit.factors(), 1e-3) {
                return Ok(None);
            }
            let stretched = positions(mesh)?.iter().map(|&it| (Vec3::from(it) * stretch).into());
            return Ok(Some(stretched.collect()));
        };
        let bind_poses = self.bind_poses.as_ref().and_then(|it| it.get(&skin.inverse_bindposes));
        let Some(bind_poses) = bind_poses else { return Ok(None) };
        let (VertexAttributeValues::Uint16x4(joints), VertexAttributeValues::Float32x4(weights)) = (
            mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_INDEX)?,
            mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT)?,
        ) else {
            return Err("the mesh's joints and weights must not be compressed".into());
        };
        let to_local = pose.to_local();
        let bones = skin.joints.iter().zip(bind_poses.iter()).map(|(&joint, &from_mesh)| {
            let joint = self.joints.get(joint).map_err(|_| format!("its joint {joint} is gone"))?;
            Ok((to_local * joint.to_matrix() * from_mesh).to_cols_array_2d())
        });
        let bones = bones.collect::<Result<Vec<_>, Fault>>()?;
        Ok(Some(entry.mesh.skinned(joints, weights, &bones)?))
    }
}

fn positions(mesh: &Mesh) -> Result<&[[f32; 3]], Fault> {
    let values = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(
        |_| "the mesh has no positions here: its `asset_usage` must include `MAIN_WORLD`",
    )?;
    Ok(values.as_float3().ok_or("the mesh's positions must not be compressed")?)
}

fn convert(mesh: &Mesh, stretch: Vec3) -> Result<pyrelight::Mesh, Fault> {
    if mesh.primitive_topology() != PrimitiveTopology::TriangleList {
        return Err("the mesh must be a list of triangles".into());
    }
    let positions: Vec<[f32; 3]> =
        positions(mesh)?.iter().map(|&it| (Vec3::from(it) * stretch).into()).collect();
    let mut indices: Vec<u32> = match mesh.try_indices_option()? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    // A mirror would turn it inside out.
    if stretch.element_product() < 0.0 {
        indices.reverse();
    }
    Ok(pyrelight::Mesh::new(&positions, &indices)?)
}
