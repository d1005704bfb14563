//! The entries of a shape's table, and the ways to lay them out.

use glam::{Vec2, Vec3};

use super::alias::AliasTable;
use crate::fire::mesh::{Mesh, triangle_area};

/// Entries along all the curves of a shape.
const CURVE_ENTRIES: usize = 1 << 14;

/// A short piece of a curve, a triangle or a pixel. `surface.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Entry {
    /// Where it starts: in a triangle's own coordinates, or in metres on a picture.
    pub start: Vec2,
    /// The way to the end of a curve's piece. For the others, their column of the [`AliasTable`].
    pub way: Vec2,
    /// A triangle's vertices, or the bits of a pixel's width and height.
    pub corners: [u32; 3],
    /// The number of its patch, or its colour in sRGB.
    pub tag: u32,
}

/// About where the draws `u` put a birth. A picture has no `vertices`.
pub(super) fn place(entries: &[Entry], vertices: &[Vec3], is_curve: bool, u: Vec3) -> Vec3 {
    let along = u.x.rem_euclid(1.0) * entries.len() as f32;
    let mut entry = entries[(along as usize).min(entries.len() - 1)];
    let within = if is_curve {
        entry.start + entry.way * along.fract()
    } else {
        if (u.y * 61.0 + u.z * 37.0).fract() >= entry.way.x {
            entry = entries[entry.way.y as usize];
        }
        let in_triangle = u.y.sqrt() * Vec2::new(1.0 - u.z, u.z);
        if vertices.is_empty() { entry.start } else { in_triangle }
    };
    if vertices.is_empty() {
        return within.extend(0.0);
    }
    let [a, b, c] = entry.corners.map(|corner| vertices[corner as usize]);
    a + (b - a) * within.x + (c - a) * within.y
}

pub(super) fn by_area(mesh: &Mesh) -> Vec<Entry> {
    let table = AliasTable::new(mesh.corners().map(triangle_area));
    let pairs = mesh.triangles.iter().zip(table.columns());
    pairs.map(|(&corners, way)| Entry { way, corners, ..Entry::default() }).collect()
}

/// Cuts curves, laid end to end, into pieces of equal length. `parts` are each with their length,
/// and `piece` is given one with a piece's start and length as shares of it.
pub(super) fn equal_pieces<T>(
    parts: &[(T, f32)],
    piece: impl Fn(&T, f32, f32) -> Entry,
) -> Vec<Entry> {
    let total: f64 = parts.iter().map(|part| f64::from(part.1)).sum();
    let (step, mut passed) = (total / CURVE_ENTRIES as f64, 0.0);
    let mut entries = Vec::with_capacity(CURVE_ENTRIES);
    for (part, length) in parts.iter().map(|(part, length)| (part, f64::from(*length))) {
        while entries.len() < CURVE_ENTRIES && (entries.len() as f64 + 0.5) * step < passed + length
        {
            let start = entries.len() as f64 * step - passed;
            entries.push(piece(part, (start / length) as f32, (step / length) as f32));
        }
        passed += length;
    }
    entries
}

/// Orders the parts of curves so that each starts where the one before ended. `ends` gives a
/// part's start and end, rounded.
pub(super) fn chained<T: Copy, K: Ord + Copy>(parts: &[T], ends: impl Fn(&T) -> [K; 2]) -> Vec<T> {
    use std::collections::{BTreeMap, BTreeSet};
    let mut starting: BTreeMap<K, Vec<usize>> = BTreeMap::new();
    for (index, part) in parts.iter().enumerate() {
        starting.entry(ends(part)[0]).or_default().push(index);
    }
    // An open curve is followed from its first part, and the closed ones after those.
    let reached: BTreeSet<K> = parts.iter().map(|part| ends(part)[1]).collect();
    let starts = || parts.iter().map(|part| ends(part)[0]);
    let mut ordered = Vec::with_capacity(parts.len());
    for mut here in starts().filter(|start| !reached.contains(start)).chain(starts()) {
        while let Some(next) = starting.get_mut(&here).and_then(Vec::pop) {
            ordered.push(parts[next]);
            here = ends(&parts[next])[1];
        }
    }
    ordered
}
