//! A `[[model]]`, and the fire that suits it.

use std::{path::Path, sync::Arc};

use glam::{Mat3, Vec3};

use super::{inputs::Inputs, keys::ModelKeys, model::Model, node::Node};
use crate::{
    base::{aabb::Aabb, bounds::Bounds, error::Result, rotation::from_degrees},
    fire::{
        Collider, ColliderShape, Emitter, Mesh,
        effect::{Creep, Effect, Shape},
    },
};

/// Made for a model 1 m across with a square metre of surface. Each layer's shape is filled in.
const EFFECT: &str = include_str!("../../assets/burning.toml");
/// The most surface, in squares of its size, that gets more flames. Beyond it they would only overlap.
const MOST_AREA: f32 = 5.0;

impl Effect {
    /// Flames, embers and smoke on the surface of `mesh`, and the [`Emitter::scale`] at which they
    /// have its size. With [`Emitter::froude`] set, they move as fast as they should.
    pub fn burning(mesh: impl Into<Arc<Mesh>>) -> Result<(Self, f32)> {
        let mesh: Arc<Mesh> = mesh.into();
        let size = mesh.size();
        Bounds::MESH_SCALE.check("the size of a burning mesh", size)?;
        let surface = exposed(&mesh);
        let area = (surface.area() / (size * size)).clamp(0.3, MOST_AREA);
        let mut effect = Arc::unwrap_or_clone(Self::from_toml(EFFECT)?);
        move_attractors(&mut effect, top(mesh.extent) / size);
        for layer in &mut effect.layers {
            let Shape::Sheets { count, radius, .. } = layer.shape else { continue };
            let patches =
                if layer.sheet.is_some() { (count as f32 * area).ceil() as u32 } else { 0 };
            // Births start outside the skin of the mesh's collider.
            let offset = mesh.skin() / size;
            layer.shape = Shape::Mesh {
                mesh: Some(surface.clone()),
                scale: 1.0 / size,
                patches,
                radius,
                offset,
            };
            layer.rate.mean *= area;
        }
        Ok((effect, size))
    }
}

/// The mesh without the faces that it stands on, and those that its other parts cover.
fn exposed(mesh: &Arc<Mesh>) -> Arc<Mesh> {
    let (skin, Aabb { min, max }) = (mesh.skin(), mesh.extent);
    let is_exposed = |[a, b, c]: [Vec3; 3]| {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let is_sole = normal.y < -0.7 && a.max(b).max(c).y < min.y + 0.08 * (max.y - min.y);
        !is_sole && mesh.field().distance((a + b + c) / 3.0 + 2.5 * skin * normal) > 0.5 * skin
    };
    let kept = mesh.triangles.iter().zip(mesh.corners()).filter(|&(_, it)| is_exposed(it));
    let indices: Vec<u32> = kept.flat_map(|(&triangle, _)| triangle).collect();
    let part = Mesh::new(bytemuck::cast_slice(&mesh.positions), &indices).ok();
    // Thick foliage covers itself everywhere, and burns all the same.
    part.filter(|part| part.area() > 0.2 * mesh.area()).map_or_else(|| mesh.clone(), Arc::new)
}

fn top(extent: Aabb) -> Vec3 {
    extent.centre().with_y(extent.max.y)
}

/// The flames lean towards a point above the model's top.
fn move_attractors(effect: &mut Effect, by: Vec3) {
    for attractor in effect.layers.iter_mut().filter_map(|layer| layer.attractor.as_mut()) {
        attractor.position = (Vec3::from(attractor.position) + by).into();
    }
}

/// From the front of its foot, over all of it in a few seconds of a fire of its size.
fn default_creep(mesh: &Mesh, scale: f32) -> Creep {
    let (size, extent) = (mesh.size() * scale, mesh.extent.times(scale));
    let from = Vec3::new(extent.centre().x, extent.min.y, extent.max.z).into();
    Creep { from, speed: (0.3 * size.sqrt()).max(1e-3), grow: size.sqrt(), ..Creep::default() }
}

/// The model at `node`, with its collider and its fire.
pub(super) fn model(
    keys: ModelKeys,
    node: &Node,
    folder: &Path,
    inputs: &mut Inputs,
) -> Result<(Model, Option<Collider>, Option<Emitter>)> {
    let ModelKeys { position, rotation, scale, color, start, .. } = keys;
    let site = &node.nearest("file").site;
    let mesh = inputs.mesh(folder, &keys.file, site)?;
    let shape = ColliderShape::Mesh { mesh: mesh.clone(), scale };
    let collider = keys.solid.then(|| Collider { rotation, ..Collider::new(shape, position) });
    let creep = keys.creep.or_else(|| keys.burn.then(|| default_creep(&mesh, scale)));
    let mut emitter = None;
    if let Some(creep) = creep.filter(|_| keys.burn) {
        let (mut effect, size) =
            Effect::burning(mesh.clone()).map_err(|e| super::inputs::asked_at(site, e))?;
        // An attractor does not turn with its emitter.
        let turned = mesh.extent.turned(Mat3::from_quat(from_degrees(rotation)));
        move_attractors(&mut effect, (top(turned) - top(mesh.extent)) / size);
        let (metres, seconds) = (size * scale, (size * scale).sqrt());
        // The effect has its own metres and its own seconds.
        let own = Creep {
            from: creep.from.map(|length| length / metres),
            speed: creep.speed * seconds / metres,
            grow: creep.grow / seconds,
            burn: creep.burn / seconds,
            ..creep
        };
        effect.layers.iter_mut().for_each(|layer| layer.creep = Some(own));
        emitter = Some(Emitter {
            rotation,
            start,
            scale: metres,
            froude: true,
            ..Emitter::new(effect, position)
        });
    }
    let size = mesh.size() * scale;
    let burning = creep.map(|creep| (start, creep));
    Ok((Model { mesh, position, rotation, scale, color, size, burning }, collider, emitter))
}

impl Model {
    /// When all of it has caught and its flames are grown, or after a minute.
    pub(super) fn ablaze_time(&self) -> f64 {
        let Some((start, creep)) = self.burning else { return 0.0 };
        let farthest = self
            .mesh
            .extent
            .times(self.scale)
            .plus(Aabb::around(-Vec3::from(creep.from), Vec3::ZERO));
        start
            + f64::from(
                (0.8 * farthest.reach() / creep.speed + creep.grow)
                    .min(60.0)
                    .min(creep.burn)
                    .ceil(),
            )
    }
}
