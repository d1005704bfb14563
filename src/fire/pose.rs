//! The vertices that a game gives a burning mesh.

use std::{
    hash::{DefaultHasher, Hasher},
    sync::Arc,
};

use glam::Vec3;

use super::mesh::checked_extent;
use crate::base::{aabb::Aabb, error::Result};

/// A mesh's vertices at one time.
#[derive(Clone, Debug)]
pub(crate) struct Vertices {
    pub positions: Arc<[Vec3]>,
    pub summary: VertexSummary,
}

/// What a fire's history keeps of [`Vertices`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct VertexSummary {
    pub hash: u64,
    pub extent: Aabb,
}

impl PartialEq for Vertices {
    fn eq(&self, other: &Self) -> bool {
        self.summary == other.summary
    }
}

impl Vertices {
    pub(crate) fn new(positions: &[[f32; 3]]) -> Result<Self> {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytemuck::cast_slice(positions));
        let positions: Arc<[Vec3]> = positions.iter().map(|&position| position.into()).collect();
        let summary = VertexSummary { hash: hasher.finish(), extent: checked_extent(&positions)? };
        Ok(Self { positions, summary })
    }
}
