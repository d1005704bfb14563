//! What one view sees.

use glam::{
    DMat4, DVec2, DVec3, DVec4, Mat4,
    dcamera::rh::{proj::directx, view::look_to_mat4},
};

use super::error::{Error, Result};

/// The near plane is this many metres away, or a tenth of the way to a closer target.
const NEAR: f64 = 0.02;
/// An orthographic view holds what is this many metres before or behind the camera.
const ORTHOGRAPHIC_REACH: f64 = 2000.0;

/// Where a camera stands and what it sees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// In metres.
    pub position: [f64; 3],
    /// The point that it looks at. Looking straight down, -z is up on screen.
    pub target: [f64; 3],
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// Makes the view orthographic and this many metres high.
    pub ortho: Option<f32>,
    /// In an orthographic view, the least share of their size at which heights show. At 1, flames
    /// and walls rise up the screen even from straight above, as in 2D games.
    pub oblique: f32,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self {
            position: [0.0, 1.0, 4.0],
            target: [0.0, 0.8, 0.0],
            fov: 45.0,
            ortho: None,
            oblique: 0.0,
        }
    }
}

/// What one view sees, and its size in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub(crate) view: DMat4,
    pub(crate) projection: DMat4,
    pub(crate) size: [u32; 2],
}

impl Camera {
    /// From a host's own column-major matrices. Depth runs over 0..1 as wgpu has it, either way
    /// round; the projection may be perspective or orthographic. The view starts from metres with
    /// y up, and may scale them evenly to the host's units.
    pub fn new(view: [[f32; 4]; 4], projection: [[f32; 4]; 4], size: [u32; 2]) -> Self {
        let [view, projection] =
            [view, projection].map(|m| Mat4::from_cols_array_2d(&m).as_dmat4());
        // Sizes and distances are worked out in view space, so that is kept in metres.
        let scale = view.x_axis.truncate().length();
        if (scale - 1.0).abs() < 1e-4 {
            return Self { view, projection, size };
        }
        let [grow, shrink] = [scale, scale.recip()].map(|by| DMat4::from_scale(DVec3::splat(by)));
        let clip_scale = if projection.z_axis.w == 0.0 { 1.0 } else { scale.recip() };
        Self { view: shrink * view, projection: projection * grow * clip_scale, size }
    }

    /// A right-handed camera with reversed depth: 1 is near and 0 is far.
    pub fn from_viewpoint(viewpoint: &Viewpoint, size: [u32; 2]) -> Self {
        let eye = DVec3::from(viewpoint.position);
        let forward = (DVec3::from(viewpoint.target) - eye).normalize_or(DVec3::NEG_Z);
        let up = if forward.y.abs() > 0.999_999 { DVec3::NEG_Z } else { DVec3::Y };
        let aspect = f64::from(size[0].max(1)) / f64::from(size[1].max(1));
        let view = look_to_mat4(eye, forward, up);
        let projection = match viewpoint.ortho {
            Some(height) => {
                let half = DVec2::new(aspect, 1.0) * f64::from(height) / 2.0;
                let reach = ORTHOGRAPHIC_REACH;
                directx::orthographic(-half.x, half.x, -half.y, half.y, reach, -reach)
                    * raise_heights(view, viewpoint.oblique.into())
            }
            None => {
                let fov = f64::from(viewpoint.fov).to_radians();
                let near = (eye.distance(viewpoint.target.into()) / 10.0).clamp(1e-5, NEAR);
                directx::perspective_infinite_reverse(fov, aspect, near)
            }
        };
        Self { view, projection, size }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The pixel, from the top left, at which a point shows; `None` if it is behind the camera.
    pub fn project(&self, point: [f64; 3]) -> Option<[f32; 2]> {
        let clip = self.projection * (self.view * DVec3::from(point).extend(1.0));
        (clip.w > 0.0).then(|| self.pixel_of(clip).as_vec2().into())
    }

    /// The point of the ground, y = 0, that shows at a pixel; `None` for the sky.
    pub fn ground_at(&self, pixel: [f32; 2]) -> Option<[f64; 3]> {
        let on_screen =
            (glam::Vec2::from(pixel).as_dvec2() / self.pixels() - 0.5) * DVec2::new(2.0, -2.0);
        let from_clip = (self.projection * self.view).inverse();
        let [a, b] = [0.25, 0.75].map(|depth| from_clip.project_point3(on_screen.extend(depth)));
        let point = a.lerp(b, a.y / (a.y - b.y));
        (point.is_finite() && self.project(point.into()).is_some())
            .then_some([point.x, 0.0, point.z])
    }

    pub(crate) fn check(&self) -> Result<()> {
        let invertible = |matrix: DMat4| matrix.determinant().is_normal();
        if invertible(self.view) && invertible(self.projection) {
            return Ok(());
        }
        Err(Error::invalid("the camera's matrices must be finite and invertible"))
    }

    pub(crate) fn eye(&self) -> DVec3 {
        self.view.inverse().w_axis.truncate()
    }

    /// For positions relative to `origin`, which keeps them precise far from the world's own.
    pub(crate) fn to_clip(self, origin: DVec3) -> Mat4 {
        (self.projection * (self.view * DMat4::from_translation(origin))).as_mat4()
    }

    /// 1 if it looks along +z of its own space, and -1 if along -z.
    pub(crate) fn forward_sign(&self) -> f64 {
        if self.projection.z_axis.w > 0.0 { 1.0 } else { -1.0 }
    }

    pub(crate) fn is_orthographic(&self) -> bool {
        self.projection.z_axis.w == 0.0
    }

    /// Pixels that a metre covers where clip w is 1.
    pub(crate) fn focal(&self) -> f64 {
        self.projection.x_axis.y.hypot(self.projection.y_axis.y) * self.pixels().y / 2.0
    }

    pub(crate) fn sees_box(&self, min: DVec3, max: DVec3) -> bool {
        // Most boxes that are in view at all have their middle there.
        let middle = self.projection * (self.view * min.midpoint(max).extend(1.0));
        let is_inside = middle.truncate().abs().max_element() < middle.w && middle.z > 0.0;
        is_inside || self.footprint(min, max).is_some()
    }

    /// What a box covers on screen, or `None` if it is out of view.
    pub(crate) fn footprint(&self, min: DVec3, max: DVec3) -> Option<Footprint> {
        let first = self.projection * (self.view * min.extend(1.0));
        let [x, y, z] =
            [0, 1, 2].map(|axis| self.projection * self.view.col(axis) * (max - min)[axis]);
        let corners: [DVec4; 8] = std::array::from_fn(|corner| {
            let [i, j, k] = [1, 2, 4].map(|bit| f64::from(u8::from(corner & bit != 0)));
            first + x * i + y * j + z * k
        });
        let beyond = |c: &DVec4| {
            let planes = [c.x > c.w, c.x < -c.w, c.y > c.w, c.y < -c.w, c.z > c.w, c.z < 0.0];
            planes.iter().fold(0_u8, |bits, &out| bits << 1 | u8::from(out))
        };
        if corners.iter().fold(u8::MAX, |shared, corner| shared & beyond(corner)) != 0 {
            return None;
        }
        let nearest = corners.iter().map(|corner| corner.w).fold(f64::MAX, f64::min);
        let farthest = corners.iter().map(|corner| corner.w).fold(f64::MIN, f64::max);
        let (mut first, mut last) = (DVec2::ZERO, self.pixels());
        if nearest > 0.0 {
            let pixels = corners.map(|corner| self.pixel_of(corner));
            first = pixels.into_iter().fold(DVec2::MAX, DVec2::min);
            last = pixels.into_iter().fold(DVec2::MIN, DVec2::max);
        }
        let magnification = [farthest, nearest].map(|w| self.focal() / w.max(1e-6));
        Some(Footprint { first, last, magnification })
    }

    fn pixels(&self) -> DVec2 {
        DVec2::new(self.size[0].into(), self.size[1].into())
    }

    fn pixel_of(&self, clip: DVec4) -> DVec2 {
        (DVec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5) * self.pixels()
    }
}

/// A shear of view space that leaves the ground and all depths as they are, and makes a metre of
/// height rise at least `least` metres on screen.
fn raise_heights(view: DMat4, least: f64) -> DMat4 {
    let extra = least - view.y_axis.y;
    if extra <= 0.0 {
        return DMat4::IDENTITY;
    }
    let height = view.inverse().row(1);
    DMat4::from_cols(DVec4::X, DVec4::Y + extra * height, DVec4::Z, DVec4::W).transpose()
}

pub(crate) struct Footprint {
    /// Opposite corners, in pixels. They may lie off screen.
    pub first: DVec2,
    pub last: DVec2,
    /// The fewest and the most pixels that a metre covers within the box.
    pub magnification: [f64; 2],
}
