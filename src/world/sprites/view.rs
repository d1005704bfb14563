//! The camera as the sprite layer needs it: frustum culling, and the axes of billboards.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, IVec2, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};

use super::shaders::Globals;
use crate::base::camera::Camera;

/// The most that a billboard is stretched to undo foreshortening. In steeper views it leans back.
const MOST_STRETCH: f64 = 1.45;
/// The parts of a billboard below the ground take the depth of a plane at this height.
const FLOOR: f64 = 0.03;

/// An axis-aligned rectangle of ground, in the world's x and z.
#[derive(Clone, Copy)]
pub(super) struct Rect {
    pub min: DVec2,
    pub max: DVec2,
}

impl Rect {
    pub fn around(centre: DVec2, radius: f64) -> Self {
        Self { min: centre - radius, max: centre + radius }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmplt(max).all().then_some(Self { min, max })
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// Grown to the edges of cells.
    pub fn whole_cells(self) -> Self {
        Self { min: (self.min + 0.5).floor() - 0.5, max: (self.max + 0.5).ceil() - 0.5 }
    }
}

pub(super) struct View {
    pub size: [u32; 2],
    /// The floating origin: GPU positions are relative to this cell's corner, for precision.
    pub origin_cell: IVec2,
    /// The screen's right, projected onto the ground.
    pub right: Vec2,
    /// The height of an upright billboard that looks one metre tall.
    pub stretch: f32,
    up: DVec3,
    /// The camera's position, or with w = 0 the direction towards it.
    eye: DVec4,
    to_clip: DMat4,
    /// The frustum's four sides and near plane, facing inwards.
    planes: [DVec4; 5],
    /// Clip units across one metre of the view's height, where w is 1.
    zoom: f64,
}

impl View {
    pub fn new(camera: &Camera) -> Self {
        let (to_world, to_clip) = (camera.view.inverse(), camera.projection * camera.view);
        let zoom = camera.projection.y_axis.y.abs();
        let (mut up, mut back) = (to_world.y_axis.xyz(), to_world.z_axis.xyz());
        if camera.is_orthographic() {
            // An oblique view's rays do not run along the camera's axis.
            up = to_clip.row(1).xyz() / zoom;
            back = to_world.x_axis.xyz().cross(up).normalize_or(back);
        }
        let right = to_world.x_axis.xz().normalize_or(DVec2::X);
        let ahead = DVec3::new(right.y, 0.0, -right.x);
        // A billboard's edge must rise one metre on screen: first by visible taller, then by leaning.
        let (level, steep) = (up.y.max(0.0), up.dot(ahead));
        let stretch = level.recip().min(MOST_STRETCH);
        let rise = stretch * (level * MOST_STRETCH).min(1.0);
        let lean = if steep.abs() > 0.1 { (1.0 - rise * level) / steep } else { 0.0 };

        let [x, y, z, w] = [0, 1, 2, 3].map(|row| to_clip.row(row));
        let eye = camera.eye();
        let ground_ahead = if back.y > 0.05 { (eye.y / back.y).max(0.0) } else { 0.0 };
        Self {
            size: camera.size(),
            origin_cell: (eye - back * ground_ahead).xz().clamp_length_max(1e8).round().as_ivec2(),
            right: right.as_vec2(),
            stretch: stretch as f32,
            up: DVec3::Y * rise + ahead * lean,
            eye: if camera.is_orthographic() { back.extend(0.0) } else { eye.extend(1.0) },
            to_clip,
            planes: [w + x, w - x, w + y, w - y, w - z],
            zoom,
        }
    }

    fn origin(&self) -> DVec3 {
        DVec3::new(f64::from(self.origin_cell.x) - 0.5, 0.0, f64::from(self.origin_cell.y) - 0.5)
    }

    /// A point of the world, relative to the floating origin.
    pub fn local(&self, point: DVec3) -> Vec3 {
        (point - self.origin()).as_vec3()
    }

    /// A point of the ground, relative to the floating origin.
    pub fn local_2d(&self, point: DVec2) -> Vec2 {
        (point - self.origin().xz()).as_vec2()
    }

    /// The corner, relative to the floating origin, and the size.
    pub fn local_rect(&self, rect: Rect) -> [f32; 4] {
        let (corner, size) = (self.local_2d(rect.min), rect.size().as_vec2());
        [corner.x, corner.y, size.x, size.y]
    }

    /// Whether any of a box may be in view.
    pub fn may_see(&self, min: DVec3, max: DVec3) -> bool {
        self.planes.iter().all(|&plane| max_in_box(plane, min, max) >= 0.0)
    }

    /// The metres that the view spans from top to bottom, at the nearest point of a box.
    pub fn least_height_at(&self, min: DVec3, max: DVec3) -> f64 {
        -2.0 * max_in_box(-self.to_clip.row(3), min, max) / self.zoom
    }

    /// Clips `area`, raised to `height`, to the frustum, and returns the bounds of what is left.
    pub fn visible_part(&self, area: Rect, height: f64) -> Option<Rect> {
        let Rect { min, max } = area;
        let mut outline = vec![min, min.with_x(max.x), max, min.with_y(max.y)];
        for plane in self.planes {
            let inside = |point: DVec2| plane.dot(DVec4::new(point.x, height, point.y, 1.0));
            let mut kept = Vec::new();
            for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                let (here, there) = (inside(from), inside(to));
                kept.extend((here >= 0.0).then_some(from));
                kept.extend(
                    ((here >= 0.0) != (there >= 0.0)).then(|| from.lerp(to, here / (here - there))),
                );
            }
            outline = kept;
        }
        outline.into_iter().map(|point| Rect::around(point, 0.0)).reduce(Rect::union)
    }

    /// The camera's part of the uniforms.
    pub fn uniforms(&self) -> Globals {
        let to_clip = self.to_clip * DMat4::from_translation(self.origin());
        let to_ground = self.pixel_to_plane(to_clip, 0.0);
        let depth = to_clip.row(2);
        let depth = DVec3::new(depth.x, depth.z, depth.w + FLOOR * depth.y);
        let floor_depth = self.pixel_to_plane(to_clip, FLOOR).transpose() * depth;
        let is_above = self.eye.y > 2.0 * FLOOR;
        // Seen from straight above, a wall hides nothing, and so must not hide the billboards that lean over it.
        let is_top_down = self.eye.w == 0.0 && self.eye.y > 0.9999;
        Globals {
            to_clip: to_clip.as_mat4().to_cols_array_2d(),
            to_ground: to_ground
                .to_cols_array_2d()
                .map(|axis| DVec3::from(axis).as_vec3().extend(0.0).into()),
            floor_depth: if is_above { floor_depth.as_vec3().into() } else { [0.0; 3] },
            eye: (self.eye - self.origin().extend(0.0) * self.eye.w).as_vec4().into(),
            right: [self.right.x, 0.0, self.right.y],
            stretch: self.stretch,
            up: self.up.as_vec3().into(),
            wall_rise: if is_top_down { 0.004 } else { 1.0 },
            ..Globals::default()
        }
    }

    /// From a pixel to (x, z, 1) on the level plane at `height`, divided by the clip w there.
    fn pixel_to_plane(&self, to_clip: DMat4, height: f64) -> DMat3 {
        let through = to_clip.w_axis + height * to_clip.y_axis;
        let to_screen = DMat3::from_cols(to_clip.x_axis.xyw(), to_clip.z_axis.xyw(), through.xyw());
        let [width, height] = self.size.map(f64::from);
        let from_pixel = DMat3::from_cols(
            DVec3::X * 2.0 / width,
            DVec3::Y * -2.0 / height,
            DVec3::new(-1.0, 1.0, 1.0),
        );
        // A plane seen edge on covers no pixel.
        if to_screen.determinant().abs() < 1e-24 {
            DMat3::ZERO
        } else {
            to_screen.inverse() * from_pixel
        }
    }
}

/// The greatest value that a linear function takes in a box.
fn max_in_box(function: DVec4, min: DVec3, max: DVec3) -> f64 {
    function.dot(DVec3::select(function.xyz().cmpgt(DVec3::ZERO), max, min).extend(1.0))
}
