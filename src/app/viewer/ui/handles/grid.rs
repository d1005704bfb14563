//! A grid on the ground, as fine as suits the view.

use egui::{Align2, Color32, vec2};
use glam::DVec3;

use super::gizmo::Gizmo;
use crate::viewer::ui::controls::{figures, tag};

/// Squares from the middle to the edge.
const SQUARES: i32 = 10;
/// The least size of a square at the camera's target, in points.
const LEAST_SQUARE: f64 = 44.0;

/// The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is not below `least`.
pub fn round_step(least: f64) -> f64 {
    let decade = 10_f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().map(|times| times * decade).find(|&step| step >= least);
    step.unwrap_or(10.0 * decade)
}

pub fn show(gizmo: &Gizmo, target: DVec3) {
    let Some(metres) = gizmo.projection.metres_per_point(target) else { return };
    let step = round_step(LEAST_SQUARE * metres);
    let middle = (target.with_y(0.0) / step).round();
    for (along, across) in [(DVec3::X, DVec3::Z), (DVec3::Z, DVec3::X)] {
        for (line, part) in
            (-SQUARES..=SQUARES).flat_map(|a| (-SQUARES..SQUARES).map(move |b| (a, b)))
        {
            let from = f64::from(line) * across + f64::from(part) * along;
            let fade = 1.0 - (from + along / 2.0).length() / f64::from(SQUARES);
            let is_axis = (middle + from).dot(across) == 0.0;
            let strength = fade.min(0.6) * if is_axis { 0.6 } else { 0.26 };
            if strength > 0.0 {
                let color = Color32::from_rgb(190, 194, 206).gamma_multiply(strength as f32);
                gizmo.line([from, from + along].map(|place| (middle + place) * step), (1.0, color));
            }
        }
    }
    let corner = gizmo.projection.rect.right_bottom() - vec2(12.0, 10.0);
    tag(gizmo.ui, corner, Align2::RIGHT_BOTTOM, &format!("grid {} m", figures(step)));
}
