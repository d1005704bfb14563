//! What a collider is.

use std::sync::Arc;

use glam::Vec3;

use crate::{
    base::{
        aabb::Aabb,
        bounds::{Bounds, Fault},
    },
    fire::{check::check_path, emitter::Waypoint, mesh::Mesh},
};

/// A solid that flames slide along and sparks bounce off. See
/// [`Fires::add_collider`](crate::Fires::add_collider).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// Its form.
    pub shape: ColliderShape,
    /// Of its centre, in metres.
    pub position: [f64; 3],
    /// Degrees about x, then y, then z.
    pub rotation: [f32; 3],
    /// Places to pass through, in order of time, which replace `position` and `rotation`.
    pub path: Vec<Waypoint>,
    /// Starts the path again when it reaches its last waypoint.
    pub looped: bool,
}

/// The form of a [`Collider`]. Lengths are in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ColliderShape {
    /// Everything below its position.
    Plane,
    /// A box with these whole edges.
    Box([f32; 3]),
    /// A ball of this radius.
    Sphere(f32),
    /// An upright cylinder with round ends.
    Capsule {
        /// Of the cylinder and its ends.
        radius: f32,
        /// Between the centres of its ends.
        length: f32,
    },
    /// Both sides of every triangle, with a skin of about a sixtieth of the mesh's size.
    Mesh {
        /// Colliders that share one `Arc` share its distance field.
        mesh: Arc<Mesh>,
        /// Multiplies its lengths.
        scale: f32,
    },
}

impl Collider {
    /// The GPU measures from a collider's centre, in integers that reach some ten times as far.
    pub(crate) const LENGTH: Bounds = Bounds::new(0.0, 1e4);

    /// A still, unturned collider.
    pub fn new(shape: ColliderShape, position: [f64; 3]) -> Self {
        Self { shape, position, rotation: [0.0; 3], path: Vec::new(), looped: false }
    }

    pub(crate) fn check_keys(&self) -> Result<(), Fault> {
        Bounds::POSITION.check_all("position", self.position)?;
        Bounds::SIGNED.check_all("rotation", self.rotation)?;
        check_path(&self.path, self.looped)?;
        match self.shape {
            ColliderShape::Plane => Ok(()),
            ColliderShape::Box(size) => Self::LENGTH.check_all("size", size),
            ColliderShape::Sphere(radius) => Self::LENGTH.check("radius", radius),
            ColliderShape::Capsule { radius, length } => {
                Self::LENGTH.check("radius", radius)?;
                Self::LENGTH.check("length", length)
            }
            ColliderShape::Mesh { scale, .. } => Bounds::SCALE.check("scale", scale),
        }
    }
}

impl ColliderShape {
    /// A box, a ball and a capsule are each a box with these half edges, grown by this radius.
    pub(crate) fn rounded_box(&self) -> Option<(Vec3, f32)> {
        match *self {
            Self::Box(size) => Some((Vec3::from(size) / 2.0, 0.0)),
            Self::Sphere(radius) => Some((Vec3::ZERO, radius)),
            Self::Capsule { radius, length } => Some((Vec3::Y * length / 2.0, radius)),
            Self::Plane | Self::Mesh { .. } => None,
        }
    }

    /// The box that holds it, before it is turned; `None` for a plane.
    pub(crate) fn extent(&self) -> Option<Aabb> {
        match self {
            Self::Mesh { mesh, scale } => {
                Some(mesh.extent.plus(Aabb::ball(mesh.skin())).times(*scale))
            }
            _ => self.rounded_box().map(|(half, radius)| Aabb::around(Vec3::ZERO, half + radius)),
        }
    }

    /// Of the ball round its position that holds it.
    pub(crate) fn radius(&self) -> f32 {
        self.extent().map_or(1e30, Aabb::reach)
    }

    /// From `place` to it, and below 0 inside. Its twin is in `collide.wgsl`.
    pub(crate) fn distance(&self, place: Vec3) -> f32 {
        match (self, self.rounded_box()) {
            (_, Some((half, radius))) => {
                let beyond = place.abs() - half;
                beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0) - radius
            }
            (Self::Mesh { mesh, scale }, _) => mesh.field().distance(place / *scale) * scale,
            _ => place.y,
        }
    }
}
