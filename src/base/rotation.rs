//! Rotations as scenes write them.

use glam::{EulerRot, Quat};

/// About x, then y, then z.
pub(crate) fn from_degrees(degrees: [f32; 3]) -> Quat {
    let [x, y, z] = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::ZYX, z, y, x)
}
