//! Axis-aligned boxes.

use glam::{Mat3, Vec3};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb {
    pub fn around(centre: Vec3, half: Vec3) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    /// The box round a ball at the origin.
    pub fn ball(radius: f32) -> Self {
        Self::around(Vec3::ZERO, Vec3::splat(radius))
    }

    /// The box round `points`, or a point at the origin if there are none.
    pub fn of_points(points: impl Iterator<Item = Vec3>) -> Self {
        points.map(|point| Self { min: point, max: point }).reduce(Self::union).unwrap_or_default()
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// From the origin to its farthest corner.
    pub fn reach(self) -> f32 {
        self.max.max(-self.min).length()
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Every sum of a point of each.
    pub fn plus(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max + other.max }
    }

    pub fn times(self, factor: f32) -> Self {
        Self { min: self.min * factor, max: self.max * factor }
    }

    /// Every multiple from 0 to `factor`.
    pub fn swept(self, factor: f32) -> Self {
        self.times(factor).union(Self::default())
    }

    pub fn turned(self, rotation: Mat3) -> Self {
        let half = rotation.abs() * (self.max - self.min) / 2.0;
        Self::around(rotation * (self.min + self.max) / 2.0, half)
    }
}
