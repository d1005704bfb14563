//! Moving a camera, and things in front of it, by hand.

use glam::{DMat3, DVec2, DVec3};
use pyrelight::{Camera, Viewpoint};

/// Just short of straight down, where the view would flip.
const STEEPEST: f64 = 89.5_f64.to_radians();

/// From the target to the camera.
fn arm(view: &Viewpoint) -> DVec3 {
    DVec3::from(view.position) - DVec3::from(view.target)
}

/// The camera's angle round the vertical; 0 is south of the target.
fn heading(view: &Viewpoint) -> f64 {
    arm(view).x.atan2(arm(view).z)
}

/// The direction along the ground that is rightward on screen.
pub fn right(view: &Viewpoint) -> DVec3 {
    DVec3::new(heading(view).cos(), 0.0, -heading(view).sin())
}

pub fn shift(view: &mut Viewpoint, by: DVec3) {
    view.position = (DVec3::from(view.position) + by).into();
    view.target = (DVec3::from(view.target) + by).into();
}

/// The directions that are rightward, upward and towards the camera.
pub fn basis(view: &Viewpoint) -> DMat3 {
    let front = arm(view).normalize();
    DMat3::from_cols(right(view), front.cross(right(view)), front)
}

/// The metres that the picture's height spans at the target.
pub fn height(view: &Viewpoint) -> f64 {
    let seen = 2.0 * arm(view).length() * (f64::from(view.fov).to_radians() / 2.0).tan();
    view.ortho.map_or(seen, f64::from)
}

/// `arm` after turning round the vertical and tilting up, in radians.
pub fn swung(arm: DVec3, around: f64, upward: f64) -> DVec3 {
    let (length, heading) = (arm.length(), arm.x.atan2(arm.z) + around);
    let pitch = ((arm.y / length).clamp(-1.0, 1.0).asin() + upward).clamp(-STEEPEST, STEEPEST);
    length * DVec3::new(heading.sin() * pitch.cos(), pitch.sin(), heading.cos() * pitch.cos())
}

/// Swings the camera round its target, in radians.
pub fn turn(view: &mut Viewpoint, around: f64, upward: f64) {
    view.position = (DVec3::from(view.target) + swung(arm(view), around, upward)).into();
}

/// Slides the camera so that its target moves on screen by these shares of the picture's height.
pub fn pan(view: &mut Viewpoint, rightward: f64, downward: f64) {
    shift(view, height(view) * (basis(view) * DVec3::new(-rightward, downward, 0.0)));
}

/// Makes things look `factor` times as large.
pub fn zoom(view: &mut Viewpoint, factor: f64) {
    if let Some(height) = &mut view.ortho {
        *height = (*height / factor as f32).clamp(0.01, 1e5);
    } else {
        let arm = (arm(view) / factor).clamp_length(0.02, 1e5);
        view.position = (DVec3::from(view.target) + arm).into();
    }
}

/// The axes of a move along the ground, or else straight up.
pub fn free_axes(is_vertical: bool) -> [DVec3; 2] {
    if is_vertical { [DVec3::Y, DVec3::ZERO] } else { [DVec3::X, DVec3::Z] }
}

/// The move along `axes` that brings `point` nearest to `pixel`. The second axis may be zero.
pub fn drag(camera: &Camera, point: DVec3, pixel: [f32; 2], axes: [DVec3; 2]) -> Option<DVec3> {
    const STEP: f64 = 0.01;
    let project = |point: DVec3| Some(glam::Vec2::from(camera.project(point.into())?).as_dvec2());
    let here = project(point)?;
    let wanted = glam::Vec2::from(pixel).as_dvec2() - here;
    let axes = axes.map(DVec3::normalize_or_zero);
    let slope = |axis: DVec3| Some((project(point + STEP * axis)? - here) / STEP);
    let slopes = glam::DMat2::from_cols(slope(axes[0])?, slope(axes[1])?);
    // Damped least squares: an axis that is seen end on stays put instead of shooting away.
    let normal = slopes.transpose() * slopes;
    let damping = 1e-3 * (normal.x_axis.x + normal.y_axis.y);
    let damped = normal + glam::DMat2::from_diagonal(DVec2::splat(damping));
    let amounts = damped.inverse() * (slopes.transpose() * wanted);
    amounts.is_finite().then(|| amounts.x * axes[0] + amounts.y * axes[1])
}
