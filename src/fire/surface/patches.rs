//! Rings on a mesh, from which flames rise as sheets. Each is where a sphere round a point of the
//! surface cuts it, so it wraps round a leg and folds over an edge.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3};

use super::entries::{Entry, by_area, chained, equal_pieces, place};
use crate::fire::mesh::Mesh;

/// Places tried for each ring. The farthest from the other rings is kept.
const CANDIDATES: u32 = 6;

/// A part of a circle within one triangle.
#[derive(Clone, Copy)]
struct CircleArc {
    triangle: usize,
    patch: u32,
    centre: Vec3,
    /// From the centre to the points at angle 0 and a quarter turn.
    axes: [Vec3; 2],
    angles: [f32; 2],
}

impl CircleArc {
    fn at_angle(&self, angle: f32) -> Vec3 {
        self.centre + self.axes[0] * angle.cos() + self.axes[1] * angle.sin()
    }

    fn at(&self, share: f32) -> Vec3 {
        self.at_angle(self.angles[0] + (self.angles[1] - self.angles[0]) * share)
    }

    fn length(&self) -> f32 {
        self.axes[0].length() * (self.angles[1] - self.angles[0])
    }
}

fn centres(mesh: &Mesh, count: u32) -> Vec<Vec3> {
    let entries = by_area(mesh);
    let steps = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
    let mut centres: Vec<Vec3> = Vec::new();
    for first in (0..count).map(|patch| patch * CANDIDATES) {
        let candidates = (first..first + CANDIDATES).map(|index| {
            place(&entries, &mesh.positions, false, (steps * index as f32 + 0.5).fract())
        });
        let room =
            |place: &Vec3| centres.iter().map(|c| c.distance(*place)).fold(f32::MAX, f32::min);
        let best = candidates.max_by(|a, b| room(a).total_cmp(&room(b)));
        centres.extend(best);
    }
    centres
}

/// Adds the arcs in which a sphere cuts a triangle. They run counter-clockwise, seen from outside.
fn cut(arcs: &mut Vec<CircleArc>, mut arc: CircleArc, [a, b, c]: [Vec3; 3], radius: f32) {
    let Some(normal) = (b - a).cross(c - a).try_normalize() else { return };
    let height = (arc.centre - a).dot(normal);
    if height.abs() >= radius {
        return;
    }
    let radius = (radius * radius - height * height).sqrt();
    let across = normal.any_orthonormal_vector();
    arc.centre -= normal * height;
    arc.axes = [across * radius, normal.cross(across) * radius];

    let edges = [(a, b), (b, c), (c, a)].map(|(from, to)| (from, normal.cross(to - from)));
    let mut crossings = Vec::new();
    for (from, inward) in edges {
        let slope = Vec2::from(arc.axes.map(|axis| axis.dot(inward)));
        let cosine = (from - arc.centre).dot(inward) / slope.length();
        if cosine.abs() < 1.0 {
            crossings.extend([1.0, -1.0].map(|way| slope.to_angle() + way * cosine.acos()));
        }
    }
    crossings.iter_mut().for_each(|angle| *angle = angle.rem_euclid(TAU));
    crossings.sort_by(f32::total_cmp);
    match crossings.first() {
        Some(first) => crossings.push(first + TAU),
        None => crossings = vec![0.0, TAU],
    }
    let parts = crossings.windows(2).map(|pair| CircleArc { angles: [pair[0], pair[1]], ..arc });
    let is_inside =
        |point: Vec3| edges.iter().all(|&(from, inward)| (point - from).dot(inward) >= 0.0);
    arcs.extend(parts.filter(|part| part.length() > 0.0 && is_inside(part.at(0.5))));
}

pub(super) fn entries(mesh: &Mesh, count: u32, radius: f32) -> Vec<Entry> {
    // A larger sphere could hold the whole mesh, and cut nothing.
    let size = (mesh.extent.max - mesh.extent.min).max_element();
    let radius = radius.clamp(1e-3 * size, 0.35 * size);
    let corners: Vec<[Vec3; 3]> = mesh.corners().collect();
    let mut parts = Vec::new();
    for (patch, centre) in (0..).zip(centres(mesh, count)) {
        let radius = radius * (0.7 + 0.6 * (patch as f32 * 0.618_034).fract());
        let mut arcs = Vec::new();
        for (triangle, &[a, b, c]) in corners.iter().enumerate() {
            let nearest = centre.clamp(a.min(b).min(c), a.max(b).max(c));
            if nearest.distance_squared(centre) < radius * radius {
                let arc =
                    CircleArc { triangle, patch, centre, axes: [Vec3::ZERO; 2], angles: [0.0; 2] };
                cut(&mut arcs, arc, [a, b, c], radius);
            }
        }
        let rounded =
            |point: Vec3| ((point - centre) * (500.0 / radius)).round().as_ivec3().to_array();
        let arcs = chained(&arcs, |arc| [0.0, 1.0].map(|end| rounded(arc.at(end))));
        parts.extend(arcs.into_iter().map(|arc| (arc, arc.length())));
    }
    let entries = equal_pieces(&parts, |arc, start, length| {
        let [a, b, c] = corners[arc.triangle];
        let to_own = Mat3::from_cols(b - a, c - a, (b - a).cross(c - a).normalize()).inverse();
        let [start, end] = [start, start + length].map(|at| (to_own * (arc.at(at) - a)).truncate());
        Entry { start, way: end - start, corners: mesh.triangles[arc.triangle], tag: arc.patch }
    });
    if entries.is_empty() {
        // The mesh is specks, far apart: each burns from a corner.
        return mesh
            .triangles
            .iter()
            .map(|&corners| Entry { corners, ..Entry::default() })
            .collect();
    }
    entries
}
