//! The light that falls on smoke from outside.

/// The light that falls on smoke, besides that of fires. Colours are linear RGB.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The sky's light, which comes from all round.
    pub ambient: [f32; 3],
    /// With a sun, the `color` of a smoke layer is its albedo. Without one it is shown as it is.
    pub sun: Option<Sun>,
}

impl Default for Lighting {
    fn default() -> Self {
        Self { ambient: [0.02, 0.028, 0.06], sun: None }
    }
}

/// Light from one direction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sun {
    /// Towards the sun, of any length but zero.
    pub direction: [f32; 3],
    /// What white smoke, or a white surface that faces it, shows.
    pub color: [f32; 3],
}

impl Sun {
    /// A sun towards `direction`.
    pub const fn new(direction: [f32; 3], color: [f32; 3]) -> Self {
        Self { direction, color }
    }

    pub(crate) fn unit_direction(&self) -> glam::Vec3 {
        glam::Vec3::from(self.direction).normalize_or(glam::Vec3::Y)
    }
}

impl Default for Sun {
    fn default() -> Self {
        Self::new([-0.6, 0.7, 0.4], [2.6, 2.4, 2.1])
    }
}
