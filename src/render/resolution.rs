//! Drawing the fire smaller than its target.

use glam::{DMat4, DVec3, UVec2};

use crate::base::camera::Camera;

/// The size at which the fire is drawn, before it is scaled up to its target. The edges of the
/// host's scene stay sharp where there is [`depth`](crate::Target::depth).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resolution {
    /// The camera's own.
    #[default]
    Full,
    /// Half as wide and half as high.
    Half,
    /// A quarter as wide and a quarter as high.
    Quarter,
}

impl Resolution {
    /// Pixels of the target along each side of one of the fire's.
    pub(super) fn shrink(self) -> u32 {
        match self {
            Self::Full => 1,
            Self::Half => 2,
            Self::Quarter => 4,
        }
    }

    /// A camera whose pixels are whole blocks of this one's. The last may reach past its edge.
    pub(super) fn reduce(self, camera: &Camera) -> Camera {
        if self == Self::Full {
            return *camera;
        }
        let size = camera.size.map(|side| side.div_ceil(self.shrink()));
        let covered = (UVec2::from(size) * self.shrink()).as_dvec2();
        let share = UVec2::from(camera.size).as_dvec2() / covered;
        let to_corner = DMat4::from_translation(DVec3::new(share.x - 1.0, 1.0 - share.y, 0.0));
        let projection = to_corner * DMat4::from_scale(share.extend(1.0)) * camera.projection;
        Camera { projection, size, ..*camera }
    }
}
