//! Lines and grips that stand at places in the world.

use std::{f64::consts::TAU, fmt::Debug, hash::Hash};

use egui::{Color32, CursorIcon, Painter, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2};
use glam::{DMat3, DQuat, DVec3};
use pyrelight::{Camera, World};

use crate::viewer::playback::orbit;

/// Of x, y and z.
const AXIS_COLORS: [Color32; 3] = [
    Color32::from_rgb(238, 104, 104),
    Color32::from_rgb(142, 214, 112),
    Color32::from_rgb(110, 160, 250),
];
/// The length of an arrow and the radius of a ring, in points.
const REACH: f64 = 58.0;
/// An axis that shows shorter than this many points is seen end on, and cannot be dragged.
const END_ON: f32 = 14.0;

/// Converts between world positions and egui's points.
pub struct Projection {
    pub camera: Camera,
    pub rect: Rect,
    pixels_per_point: f32,
    /// Rightward, upward and towards the camera.
    pub basis: DMat3,
}

impl Projection {
    pub fn new(world: &World, rect: Rect, size: [u32; 2], pixels_per_point: f32) -> Self {
        let basis = orbit::basis(&world.viewpoint());
        Self { camera: world.camera(size), rect, pixels_per_point, basis }
    }

    pub fn pixel(&self, point: Pos2) -> [f32; 2] {
        ((point - self.rect.min) * self.pixels_per_point).into()
    }

    pub fn point(&self, place: DVec3) -> Option<Pos2> {
        Some(self.rect.min + Vec2::from(self.camera.project(place.into())?) / self.pixels_per_point)
    }

    pub fn ground(&self, point: Pos2) -> Option<[f64; 3]> {
        self.camera.ground_at(self.pixel(point))
    }

    /// The metres that one point spans at `place`.
    pub fn metres_per_point(&self, place: DVec3) -> Option<f64> {
        let span = self.point(place + self.basis.x_axis)?.distance(self.point(place)?);
        (span > 0.0).then(|| f64::from(span).recip())
    }
}

/// The points of a circle from the end of `first` by way of that of `second`.
pub fn circle(centre: DVec3, first: DVec3, second: DVec3) -> Vec<DVec3> {
    let point = |(sine, cosine)| centre + cosine * first + sine * second;
    (0..=48).map(|step| point((f64::from(step) * TAU / 48.0).sin_cos())).collect()
}

pub struct Gizmo<'a> {
    pub ui: &'a Ui,
    pub projection: &'a Projection,
    pub painter: Painter,
}

impl<'a> Gizmo<'a> {
    pub fn new(ui: &'a Ui, projection: &'a Projection) -> Self {
        Self { ui, projection, painter: ui.painter_at(projection.rect) }
    }

    /// A line through `places`, without the parts that reach behind the camera.
    pub fn line(&self, places: impl IntoIterator<Item = DVec3>, stroke: impl Into<Stroke>) {
        let (stroke, near) = (stroke.into(), self.projection.rect.expand(2e4));
        let shown = |place| self.projection.point(place).filter(|&point| near.contains(point));
        let points: Vec<_> = places.into_iter().map(shown).collect();
        for pair in points.windows(2) {
            if let [Some(from), Some(to)] = *pair {
                self.painter.line_segment([from, to], stroke);
            }
        }
    }

    /// A line with a dark edge, which keeps it in sight over a bright flame.
    pub fn edged_line(&self, places: &[DVec3], (width, color): (f32, Color32)) {
        let edge = Color32::from_black_alpha(color.a() / 2);
        self.line(places.iter().copied(), (width + 2.0, edge));
        self.line(places.iter().copied(), (width, color));
    }

    /// A dot at `place` that moves along `axes`. While it is dragged, this is the move that keeps
    /// it under the pointer.
    pub fn grip(
        &self,
        id: impl Hash + Debug,
        (place, axes): (DVec3, [DVec3; 2]),
        (color, hint): (Color32, &str),
    ) -> Option<DVec3> {
        let point = self.projection.point(place)?;
        let grip = dot((self.ui, self.projection.rect), id, point, color)?.on_hover_text(hint);
        if grip.drag_started() {
            let origin = self.ui.input(|input| input.pointer.press_origin())?;
            self.ui.data_mut(|data| data.insert_temp(grip.id, point - origin));
        }
        let has_moved = grip.drag_started() || grip.drag_delta() != Vec2::ZERO;
        let pointer = grip.interact_pointer_pos().filter(|_| has_moved)?;
        let offset: Vec2 = self.ui.data(|data| data.get_temp(grip.id))?;
        orbit::drag(&self.projection.camera, place, self.projection.pixel(pointer + offset), axes)
    }

    /// A dot that moves along the ground, or with Ctrl up and down.
    pub fn free_grip(&self, id: impl Hash + Debug, place: DVec3, color: Color32) -> Option<DVec3> {
        let axes = orbit::free_axes(self.ui.input(|input| input.modifiers.command));
        self.grip(id, (place, axes), (color, "Move along the ground; with Ctrl, up and down"))
    }

    /// An arrow along each of the world's axes, and a dot where they meet.
    pub fn arrows(&self, id: impl Hash + Debug + Copy, place: DVec3) -> Option<DVec3> {
        let length = REACH * self.projection.metres_per_point(place)?;
        let mut moved = None;
        for (index, axis) in DVec3::AXES.into_iter().enumerate() {
            let (tip, color) = (place + length * axis, AXIS_COLORS[index]);
            let ends = self.projection.point(place).zip(self.projection.point(tip));
            if ends.is_some_and(|(from, to)| from.distance(to) >= END_ON) {
                self.edged_line(&[place, tip], (2.0, color));
                let hint = format!("Move along {}", ["x", "y", "z"][index]);
                moved =
                    moved.or(self.grip((id, index), (tip, [axis, DVec3::ZERO]), (color, &hint)));
            }
        }
        moved.or(self.free_grip((id, "middle"), place, Color32::LIGHT_GRAY))
    }

    /// A ring round each of a thing's own axes. It returns the new rotation.
    pub fn rings(&self, id: impl Hash + Debug + Copy, place: DVec3, now: DQuat) -> Option<DQuat> {
        let radius = REACH * self.projection.metres_per_point(place)?;
        let mut turned = None;
        for (index, color) in AXIS_COLORS.into_iter().enumerate() {
            let [axis, first, second] = [0, 1, 2].map(|on| now * DVec3::AXES[(index + on) % 3]);
            self.edged_line(&circle(place, radius * first, radius * second), (1.5, color));
            // Between two axes, where no other ring passes.
            let arm = (first + second).normalize();
            let (along, hint) = (axis.cross(arm), format!("Turn about {}", ["x", "y", "z"][index]));
            let grip = (place + radius * arm, [along, DVec3::ZERO]);
            if let Some(by) = self.grip((id, "ring", index), grip, (color, &hint)) {
                turned = Some(DQuat::from_axis_angle(axis, by.dot(along).atan2(radius)) * now);
            }
        }
        turned
    }
}

/// A dot that can be clicked and dragged, if `point` is within `clip`.
pub fn dot(
    (ui, clip): (&Ui, Rect),
    id: impl Hash + Debug,
    point: Pos2,
    color: Color32,
) -> Option<Response> {
    let id = ui.scope_id().with(("grip", id));
    if !clip.contains(point) && ui.dragged_id() != Some(id) {
        return None;
    }
    let area = Rect::from_center_size(point, Vec2::splat(16.0));
    let grip = ui.interact(area, id, Sense::CLICK | Sense::DRAG);
    let fill = if grip.hovered() || grip.dragged() { Color32::WHITE } else { color };
    ui.painter_at(clip).circle(point, 4.5, fill, Stroke::new(1.5, Color32::from_black_alpha(170)));
    Some(grip.on_hover_cursor(CursorIcon::Grab))
}

/// A light on a ball round `centre`, which is dragged round it. `direction` is towards the
/// light, and `basis` has the screen's right, up and front.
pub fn light(
    ui: &Ui,
    (clip, (centre, radius)): (Rect, (Pos2, f32)),
    basis: DMat3,
    direction: DVec3,
) -> Option<DVec3> {
    const SUNLIGHT: Color32 = Color32::from_rgb(255, 226, 130);
    let painter = ui.painter_at(clip);
    let direction = direction.normalize_or(DVec3::Y);
    let seen = |way: DVec3| basis.transpose() * way;
    let point = |way: DVec3| centre + radius * Vec2::new(seen(way).x as f32, -seen(way).y as f32);
    let is_behind = seen(direction).z < 0.0;
    let color = SUNLIGHT.gamma_multiply(if is_behind { 0.55 } else { 1.0 });
    let faint = Stroke::new(1.0, SUNLIGHT.gamma_multiply(0.25));
    let level = direction.with_y(0.0).length();
    let latitude = circle(DVec3::Y * direction.y, level * DVec3::X, level * DVec3::Z);
    painter.circle_stroke(centre, radius, faint);
    painter.line(latitude.into_iter().map(point).collect(), faint);
    painter.line_segment([centre, point(direction)], Stroke::new(1.0, color));
    for ray in (0..8).map(|ray| Vec2::angled(ray as f32 * std::f32::consts::TAU / 8.0)) {
        let ends = [8.0, 13.0].map(|length| point(direction) + length * ray);
        painter.line_segment(ends, Stroke::new(1.5, color));
    }
    let grip = dot((ui, clip), "light", point(direction), color)?;
    let grip = grip.on_hover_text("The light: drag it round, and up and down");
    // It keeps turning the way it began, so that one drag can take it round the back.
    if grip.drag_started() {
        ui.data_mut(|data| data.insert_temp(grip.id, is_behind));
    }
    let began_behind = ui.data(|data| data.get_temp(grip.id)).unwrap_or(false);
    let Vec2 { x, y } = grip.drag_delta() / radius;
    let around = if began_behind { -x } else { x };
    (x != 0.0 || y != 0.0).then(|| orbit::swung(direction, around.into(), (-y).into()))
}
