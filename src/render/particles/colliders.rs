//! A frame's colliders, as the tables that `collide.wgsl` reads.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::{
    base::error::Result,
    fire::{
        ColliderShape, Mesh,
        collider::{NearCollider, Placement},
        particles::layout::{
            ColliderParams, KIND_MESH, KIND_PLANE, KIND_ROUNDED_BOX, PlacementParams, fixed_point,
        },
    },
    render::gpu::{Gpu, Resource, Table},
};

#[derive(Default)]
pub(super) struct ColliderTables {
    tables: [Table; 3],
    /// The meshes whose fields are in the last table, in order, and that table.
    meshes: Vec<Arc<Mesh>>,
    fields: Option<Resource>,
}

fn mesh_of(near: &NearCollider) -> Option<&Arc<Mesh>> {
    match near.shape() {
        ColliderShape::Mesh { mesh, .. } => Some(mesh),
        _ => None,
    }
}

impl ColliderTables {
    /// `colliders`, `placements` and `fields`.
    pub fn upload(
        &mut self,
        gpu: &mut Gpu,
        near: &[NearCollider],
    ) -> Result<[(&'static str, Resource); 3]> {
        if near.is_empty() {
            return Ok(
                ["colliders", "placements", "fields"].map(|name| (name, gpu.blank_integers()))
            );
        }
        self.upload_fields(gpu, near)?;
        let mut placements = Vec::new();
        let colliders: Vec<_> =
            near.iter().map(|near| self.params(near, &mut placements)).collect();
        Ok([
            ("colliders", self.tables[0].upload(gpu, "colliders", &colliders)?),
            ("placements", self.tables[1].upload(gpu, "colliders' paths", &placements)?),
            ("fields", self.fields.clone().unwrap_or_else(|| gpu.blank_integers())),
        ])
    }

    fn holds(&self, mesh: &Arc<Mesh>) -> bool {
        self.meshes.iter().any(|held| Arc::ptr_eq(held, mesh))
    }

    /// A field stays for as long as anything else holds its mesh.
    fn upload_fields(&mut self, gpu: &mut Gpu, near: &[NearCollider]) -> Result<()> {
        if near.iter().filter_map(mesh_of).all(|mesh| self.holds(mesh)) {
            return Ok(());
        }
        self.meshes.retain(|mesh| Arc::strong_count(mesh) > 1);
        self.meshes.truncate(crate::base::limits::MAX_COLLIDER_MESHES / 2);
        for mesh in near.iter().filter_map(mesh_of) {
            if !self.holds(mesh) {
                self.meshes.push(mesh.clone());
            }
        }
        let texels: Vec<_> = self.meshes.iter().flat_map(|mesh| mesh.field().texels()).collect();
        self.fields = Some(self.tables[2].upload(gpu, "colliders' meshes", &texels)?);
        Ok(())
    }

    fn params(&self, near: &NearCollider, placements: &mut Vec<PlacementParams>) -> ColliderParams {
        let first_placement = placements.len() as u32;
        let earlier = near.placements.iter().skip(1).chain([&None]);
        placements.extend(near.placements.iter().zip(earlier).map(placement));

        let places = || near.placements.iter().flatten().map(|here| here.position);
        let middle = places().next().unwrap_or(DVec3::ZERO);
        let swept = places().map(|place| place.distance(middle) as f32).fold(0.0, f32::max);
        let [x, y, z] = fixed_point(middle);
        let common = ColliderParams {
            x,
            y,
            z,
            reach: near.shape().radius() + swept + 1e-3,
            first_placement,
            last_placement: placements.len() as u32 - 1,
            ..ColliderParams::default()
        };
        match (near.shape(), near.shape().rounded_box()) {
            (_, Some((half, radius))) => {
                ColliderParams { kind: KIND_ROUNDED_BOX, size: half.into(), radius, ..common }
            }
            (ColliderShape::Mesh { mesh, scale }, _) => {
                let before = self.meshes.iter().take_while(|held| !Arc::ptr_eq(held, mesh));
                let field = mesh.field();
                ColliderParams {
                    kind: KIND_MESH,
                    first_cell: before.map(|mesh| mesh.field().cells.element_product()).sum(),
                    size: field.cells.as_vec3().into(),
                    origin: (field.origin * *scale).into(),
                    cell_size: field.cell_size * scale,
                    ..common
                }
            }
            _ => ColliderParams { kind: KIND_PLANE, ..common },
        }
    }
}

fn placement((now, before): (&Option<Placement>, &Option<Placement>)) -> PlacementParams {
    let Some(now) = now else { return PlacementParams::default() };
    let [x, y, z] = fixed_point(now.position);
    let travel = before.map_or(Vec3::ZERO, |before| (now.position - before.position).as_vec3());
    PlacementParams {
        x,
        y,
        z,
        exists: 1,
        rotation: now.rotation.into(),
        travel: travel.into(),
        _padding: 0.0,
    }
}
