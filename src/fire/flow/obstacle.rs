//! Solids in a flow.

use super::noise::sine;
use crate::base::bounds::{Bounds, Fault};

/// The shape of an [`Obstacle`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ObstacleKind {
    /// `size` gives its whole edges.
    #[default]
    Box,
    /// `size` gives its diameters, so unequal ones make an ellipsoid.
    Sphere,
}

/// A solid that gas goes round. However thin it is, it fills at least one cell's thickness.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// Its shape.
    pub kind: ObstacleKind,
    /// Its centre, in the flow's domain.
    pub position: [f32; 3],
    /// Its extent along its own axes.
    pub size: [f32; 3],
    /// Degrees about x, then y, then z.
    pub rotation: [f32; 3],
}

impl Default for Obstacle {
    fn default() -> Self {
        Self::new(ObstacleKind::Box, [0.0; 3], [1.0; 3])
    }
}

impl Obstacle {
    /// An obstacle with no rotation.
    pub fn new(kind: ObstacleKind, position: [f32; 3], size: [f32; 3]) -> Self {
        Self { kind, position, size, rotation: [0.0; 3] }
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        Bounds::SIGNED.check_all("obstacles.position", self.position)?;
        Bounds::LENGTH.check_all("obstacles.size", self.size)?;
        Bounds::SIGNED.check_all("obstacles.rotation", self.rotation)
    }

    /// A test of whether the cell centred on a point is solid.
    pub(super) fn solid_test(self, cell_size: f32) -> impl Fn([f32; 3]) -> bool {
        let turns = self.rotation.map(|degrees| degrees / 360.0);
        let angles = turns.map(|turns| (sine(turns), sine(turns + 0.25)));
        let half = self.size.map(|size| size.max(1.01 * cell_size) / 2.0);
        move |point| {
            let mut local = [0, 1, 2].map(|axis| point[axis] - self.position[axis]);
            for (axis, &(sin, cos)) in angles.iter().enumerate().rev() {
                let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
                (local[a], local[b]) =
                    (cos * local[a] + sin * local[b], cos * local[b] - sin * local[a]);
            }
            let [x, y, z] = [0, 1, 2].map(|axis| (local[axis] / half[axis]).abs());
            match self.kind {
                ObstacleKind::Box => x.max(y).max(z) <= 1.0,
                ObstacleKind::Sphere => x * x + y * y + z * z <= 1.0,
            }
        }
    }
}
