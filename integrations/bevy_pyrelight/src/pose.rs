//! A transform, as Pyrelight takes it.

use bevy::prelude::*;

/// Things are often scaled to nothing, which Pyrelight does not allow.
pub(crate) const LEAST_SCALE: f32 = 1e-3;

pub(crate) struct Pose(Transform);

/// The three scales as shares of the largest. Pyrelight has one scale, so these go into its meshes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Stretch([u32; 3]);

impl Stretch {
    pub const NONE: Self = Self([1.0_f32.to_bits(); 3]);

    pub fn factors(self) -> Vec3 {
        self.0.map(f32::from_bits).into()
    }
}

impl Pose {
    pub fn new(transform: &GlobalTransform) -> Self {
        let (scale, rotation, translation) = transform.to_scale_rotation_translation();
        // A scale of zero leaves no rotation to find.
        let is_sound = rotation.is_finite() && scale.abs().min_element() > 0.0;
        let rotation = if is_sound { rotation.normalize() } else { Quat::IDENTITY };
        Self(Transform { translation, rotation, scale })
    }

    pub fn position(&self) -> [f64; 3] {
        self.0.translation.as_dvec3().into()
    }

    pub fn degrees(&self) -> [f32; 3] {
        let (z, y, x) = self.0.rotation.to_euler(EulerRot::ZYX);
        [x, y, z].map(f32::to_degrees)
    }

    pub fn scales(&self) -> Vec3 {
        self.0.scale
    }

    /// The largest of the three.
    pub fn scale(&self) -> f32 {
        self.0.scale.abs().max_element().max(LEAST_SCALE)
    }

    pub fn stretch(&self) -> Stretch {
        let shares = self.scales() / self.scale();
        // A turn disturbs the last digits, so they are rounded off.
        let rounded = |share: f32| (share.to_bits() + 0x400) & !0x7ff;
        let is_sound = shares.is_finite() && shares.abs().min_element() > 1e-6;
        if is_sound { Stretch(shares.to_array().map(rounded)) } else { Stretch::NONE }
    }

    /// From the world to the space that has this position and rotation, and `scale` on every axis.
    pub fn to_local(&self) -> Mat4 {
        self.0.with_scale(Vec3::splat(self.scale())).to_matrix().inverse()
    }
}
