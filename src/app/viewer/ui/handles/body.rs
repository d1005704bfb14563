//! Handles for what has a `position` and a `rotation`: colliders, models, obstacles and fires.

use std::{fmt::Debug, hash::Hash};

use egui::Color32;
use glam::{DAffine3, DQuat, DVec3, EulerRot};
use serde_json::Value;

use super::{
    gizmo::Gizmo,
    outline::{Outline, read, vector},
};
use crate::viewer::{
    document::{
        curve::Spread,
        schema::initial,
        tree::{self, get, numbers, rounded, slot},
    },
    editor::Mode,
};

/// From degrees about x, then y, then z.
pub fn rotation(keys: &Value) -> DQuat {
    let [x, y, z] = vector(&numbers(get(keys, "rotation"), 3)).to_array().map(f64::to_radians);
    DQuat::from_euler(EulerRot::ZYX, z, y, x)
}

/// Arrows for the `position` of `keys`, which is measured in `parent`.
pub fn shift(
    (gizmo, id): (&Gizmo, impl Hash + Debug + Copy),
    parent: DAffine3,
    keys: &mut Value,
) -> bool {
    let mut position = Spread::read(get(keys, "position"), &tree::vector(&[0.0; 3]));
    let here = vector(&position.mean);
    let Some(by) = gizmo.arrows(id, parent.transform_point3(here)) else { return false };
    let there = here + parent.inverse().transform_vector3(by);
    position.mean = there.to_array().map(|part| rounded(part, 3)).into();
    *slot(keys, "position") = position.write();
    true
}

/// Rings at `place` for the `rotation` of `keys`.
pub fn turn(
    (gizmo, id): (&Gizmo, impl Hash + Debug + Copy),
    place: DVec3,
    keys: &mut Value,
) -> bool {
    let Some(turned) = gizmo.rings(id, place, rotation(keys)) else { return false };
    let (z, y, x) = turned.to_euler(EulerRot::ZYX);
    *slot(keys, "rotation") = tree::vector(&[x, y, z].map(|angle| rounded(angle.to_degrees(), 1)));
    true
}

/// Draws a solid, with the handles of `mode` if there is one. Says whether they changed `keys`.
pub fn show(
    grips: (&Gizmo, impl Hash + Debug + Copy),
    (parent, mesh): (DAffine3, Option<Outline>),
    (keys, schema): (&mut Value, &Value),
    (mode, color): (Option<Mode>, Color32),
) -> bool {
    let position = vector(&read(keys, schema, "position").mean);
    let frame = parent * DAffine3::from_rotation_translation(rotation(keys), position);
    let usual = initial(&schema["properties"]["kind"]);
    let kind = get(keys, "kind").as_str().or(usual.as_str()).unwrap_or_default();
    let outline = mesh.unwrap_or_else(|| Outline::of(&kind.to_lowercase(), keys, schema));
    outline.draw(grips.0, frame, color);
    match mode {
        Some(Mode::Move) => shift(grips, parent, keys),
        Some(Mode::Turn) => turn(grips, frame.translation, keys),
        Some(Mode::Size) => outline.resize(grips, frame, (keys, schema), color),
        None => false,
    }
}
