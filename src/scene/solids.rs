//! A scene's colliders: its own, its models' and its map's walls.

use std::path::Path;

use glam::{DVec3, Vec3};

use super::{
    emitters::complete_path,
    inputs::{Inputs, asked_at},
    keys::{ColliderKeys, ColliderKind},
    node::Node,
    words::{choices, quoted, same},
};
use crate::base::rotation::from_degrees;
use crate::{
    base::error::Result,
    fire::{
        Collider, ColliderShape,
        collider::Colliders,
        flow::{FlowSettings, Obstacle, ObstacleKind},
    },
    game::terrain::Terrain,
};

/// Adds `collider`, within the limits. Errors get the place of `node`.
pub(super) fn add(all: &mut Colliders, collider: Collider, node: &Node) -> Result<()> {
    collider.check_keys().map_err(|fault| node.blame(fault))?;
    all.check_room_for(&collider).map_err(|error| asked_at(&node.site, error))?;
    all.add(collider, 0.0);
    Ok(())
}

/// The `[[collider]]` at `node`.
pub(super) fn collider(
    keys: ColliderKeys,
    node: &Node,
    folder: &Path,
    inputs: &mut Inputs,
) -> Result<Collider> {
    let ColliderKeys { kind, mut collider, size, radius, length, file, scale, .. } = keys;
    let (shape, own): (_, &[&str]) = match kind {
        ColliderKind::Plane => (ColliderShape::Plane, &[]),
        ColliderKind::Box => (ColliderShape::Box(size), &["size"]),
        ColliderKind::Sphere => (ColliderShape::Sphere(radius), &["radius"]),
        ColliderKind::Capsule => (ColliderShape::Capsule { radius, length }, &["radius", "length"]),
        ColliderKind::Mesh => {
            let mesh = inputs.mesh(folder, &file, &node.nearest("file").site)?;
            (ColliderShape::Mesh { mesh, scale }, &["file", "scale"])
        }
    };
    let mut measures = ["size", "radius", "length", "file", "scale"].into_iter();
    if let Some(key) = measures.find(|key| node.has(key) && !own.contains(key)) {
        let message = format!("a collider of this `kind` has no `{key}`");
        return Err(node.nearest(key).site.error(message));
    }
    collider.shape = shape;
    complete_path(&mut collider.path, (collider.position, collider.rotation), node.list("path"))?;
    Ok(collider)
}

/// Adds each collider that names a flow to that flow's obstacles.
pub(super) fn obstruct(
    colliders: &[ColliderKeys],
    tree: &Node,
    flows: &mut [FlowSettings],
) -> Result<()> {
    let names: Vec<&str> = tree
        .get("flow")
        .map_or(&[][..], Node::entries)
        .iter()
        .map(|entry| entry.key.as_str())
        .collect();
    for (keys, node) in
        colliders.iter().zip(tree.list("collider")).filter(|(keys, _)| !keys.flow.is_empty())
    {
        let site = &node.nearest("flow").site;
        let index = names.iter().position(|name| same(name, &keys.flow)).ok_or_else(|| {
            site.error_with(
                format!("there is no `[flow.NAME]` called {}", quoted(&keys.flow)),
                choices(&keys.flow, &names),
            )
        })?;
        if keys.kind == ColliderKind::Mesh || !keys.collider.path.is_empty() {
            return Err(
                site.error("a mesh, or a collider that moves, cannot be an obstacle in a flow")
            );
        }
        let flow = &mut flows[index];
        flow.obstacles.extend(obstacles(keys, 4.0 * flow.width.max(flow.height)));
    }
    Ok(())
}

/// `far` is beyond the flow's domain.
fn obstacles(keys: &ColliderKeys, far: f32) -> Vec<Obstacle> {
    let Collider { position, rotation, .. } = keys.collider;
    let up = from_degrees(rotation) * Vec3::Y;
    let at = |kind: ObstacleKind, height: f32, size: [f32; 3]| Obstacle {
        rotation,
        ..Obstacle::new(kind, (DVec3::from(position).as_vec3() + up * height).into(), size)
    };
    let ball = |height: f32| at(ObstacleKind::Sphere, height, [2.0 * keys.radius; 3]);
    match keys.kind {
        ColliderKind::Box => vec![at(ObstacleKind::Box, 0.0, keys.size)],
        ColliderKind::Plane => vec![at(ObstacleKind::Box, -far / 2.0, [far; 3])],
        ColliderKind::Sphere => vec![ball(0.0)],
        _ => {
            // A square of the same area stands for the cylinder.
            let side = keys.radius * std::f32::consts::PI.sqrt();
            let [top, bottom] = [0.5, -0.5].map(|end| ball(end * keys.length));
            vec![top, bottom, at(ObstacleKind::Box, 0.0, [side, keys.length, side])]
        }
    }
}

/// A map's walls as few boxes: each run along a row, joined with the same runs in the rows after.
pub(super) fn walls(terrain: &Terrain) -> impl Iterator<Item = Collider> {
    let (grid, width) = (&terrain.grid, terrain.grid.width() as usize);
    // Each box is its first column and its width, its height's bits, its first row and its rows.
    let mut boxes: Vec<((usize, usize, u32), usize, usize)> = Vec::new();
    let mut open = std::collections::HashMap::new();
    for row in 0..grid.height() as usize {
        let heights: Vec<f32> = (0..width).map(|x| terrain.wall_height(row * width + x)).collect();
        let (earlier, mut column) = (std::mem::take(&mut open), 0);
        for run in heights.chunk_by(|a, b| a == b) {
            let key = (column, run.len(), run[0].to_bits());
            column += run.len();
            if run[0] > 0.0 {
                let index = earlier.get(&key).copied().unwrap_or_else(|| {
                    boxes.push((key, row, 0));
                    boxes.len() - 1
                });
                boxes[index].2 += 1;
                open.insert(key, index);
            }
        }
    }
    let origin = grid.origin();
    boxes.into_iter().map(move |((column, columns, height), row, rows)| {
        let height = f32::from_bits(height);
        let middle = |first: i32, start: usize, count: usize| {
            f64::from(first) + start as f64 + (count - 1) as f64 / 2.0
        };
        // It reaches as far below the ground, so that nothing is pushed out through its foot.
        let position = [middle(origin.x, column, columns), 0.0, middle(origin.y, row, rows)];
        Collider::new(ColliderShape::Box([columns as f32, 2.0 * height, rows as f32]), position)
    })
}
