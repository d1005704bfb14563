//! Triangle meshes, which can burn and can be solid.

mod distance_field;

use std::{fmt, sync::OnceLock};

pub(crate) use distance_field::DistanceField;
use glam::{Mat4, Vec3};

use crate::base::{
    aabb::Aabb,
    error::{Error, Result},
    limits::{MAX_MAGNITUDE, MAX_TRIANGLES},
};

/// Triangles, in metres. They need not be closed or joined, and some may have no area.
///
/// ```
/// let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
/// let mesh = pyrelight::Mesh::new(&corners, &[0, 1, 2])?;
/// assert_eq!(mesh.area(), 0.5);
/// # Ok::<(), pyrelight::Error>(())
/// ```
#[derive(Clone)]
pub struct Mesh {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// Linear RGB at each vertex, or none.
    pub(crate) colors: Vec<Vec3>,
    pub(crate) extent: Aabb,
    /// The mean of its surface.
    pub(crate) centroid: Vec3,
    area: f32,
    field: OnceLock<DistanceField>,
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (&self.positions, &self.triangles) == (&other.positions, &other.triangles)
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("vertices", &self.positions.len())
            .field("triangles", &self.triangles.len())
            .finish_non_exhaustive()
    }
}

pub(crate) fn check_triangle_count(count: usize) -> Result<()> {
    if count <= MAX_TRIANGLES {
        return Ok(());
    }
    Err(Error::invalid(format!("the mesh is above the limit of {MAX_TRIANGLES} triangles")))
}

/// The box round `positions`, which must be numbers within the limit.
pub(crate) fn checked_extent(positions: &[Vec3]) -> Result<Aabb> {
    let is_sound = |position: &Vec3| position.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all();
    match positions.iter().position(|position| !is_sound(position)) {
        None => Ok(Aabb::of_points(positions.iter().copied())),
        Some(index) => Err(Error::invalid(format!(
            "vertex {index} is at {}, but must be three numbers within {MAX_MAGNITUDE} m",
            positions[index]
        ))),
    }
}

pub(crate) fn triangle_area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

impl Mesh {
    /// Each three `indices` are a triangle, counter-clockwise seen from outside.
    pub fn new(positions: &[[f32; 3]], indices: &[u32]) -> Result<Self> {
        let (triangles, rest) = indices.as_chunks::<3>();
        if !rest.is_empty() {
            let count = indices.len();
            return Err(Error::invalid(format!("{count} indices do not make whole triangles")));
        }
        check_triangle_count(triangles.len().max(positions.len() / 3))?;
        if let Some(index) = indices.iter().find(|&&index| index as usize >= positions.len()) {
            let count = positions.len();
            return Err(Error::invalid(format!("a triangle names vertex {index} of {count}")));
        }
        let positions: Vec<Vec3> = positions.iter().map(|&position| position.into()).collect();
        checked_extent(&positions)?;
        let mut mesh = Self {
            extent: Aabb::of_points(indices.iter().map(|&index| positions[index as usize])),
            positions,
            triangles: triangles.into(),
            colors: Vec::new(),
            centroid: Vec3::ZERO,
            area: 0.0,
            field: OnceLock::new(),
        };
        let moments = mesh.corners().map(|corners| {
            let middle = corners.iter().sum::<Vec3>() / 3.0;
            middle.as_dvec3().extend(1.0) * f64::from(triangle_area(corners))
        });
        let moment: glam::DVec4 = moments.sum();
        if moment.w <= 0.0 {
            return Err(Error::invalid("the mesh has no triangles, or none with any area"));
        }
        (mesh.centroid, mesh.area) = ((moment.truncate() / moment.w).as_vec3(), moment.w as f32);
        Ok(mesh)
    }

    /// In square metres.
    pub fn area(&self) -> f32 {
        self.area
    }

    /// Opposite corners of the box round its triangles.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        [self.extent.min.into(), self.extent.max.into()]
    }

    /// Its vertices as `bones` move them, for [`Fires::set_vertices`](crate::Fires::set_vertices).
    /// As in glTF, each vertex has four joints and four weights, and each bone is a matrix by columns.
    pub fn skinned(
        &self,
        joints: &[[u16; 4]],
        weights: &[[f32; 4]],
        bones: &[[[f32; 4]; 4]],
    ) -> Result<Vec<[f32; 3]>> {
        let count = self.positions.len();
        if joints.len() != count || weights.len() != count {
            let message = format!("each of the {count} vertices needs its joints and weights");
            return Err(Error::invalid(message));
        }
        let moved = |position: Vec3, joint: u16| -> Result<Vec3> {
            let bone = bones.get(usize::from(joint)).ok_or_else(|| {
                Error::invalid(format!("a vertex names bone {joint} of {}", bones.len()))
            })?;
            Ok(Mat4::from_cols_array_2d(bone).transform_point3(position))
        };
        let vertices = self.positions.iter().zip(joints).zip(weights);
        vertices
            .map(|((&position, joints), weights)| {
                let used = joints.iter().zip(weights).filter(|(_, weight)| **weight != 0.0);
                let parts = used.map(|(&joint, &weight)| Ok(moved(position, joint)? * weight));
                parts.sum::<Result<Vec3>>().map(Into::into)
            })
            .collect()
    }

    pub(crate) fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.positions[index as usize]))
    }

    /// Between its longest and its second edge, so that a pole does not burn like a house.
    pub(crate) fn size(&self) -> f32 {
        let mut edges = (self.extent.max - self.extent.min).to_array();
        edges.sort_by(f32::total_cmp);
        (edges[2] * edges[1].max(edges[2] / 16.0)).sqrt()
    }

    /// It is worked out on first use.
    pub(crate) fn field(&self) -> &DistanceField {
        self.field.get_or_init(|| DistanceField::new(self))
    }

    /// How far outside its triangles a collider of it stops particles.
    pub(crate) fn skin(&self) -> f32 {
        DistanceField::SKIN * DistanceField::cell_size(self)
    }
}
