//! What is drawn over the picture to edit the scene by: a ground grid, outlines and handles.

mod body;
pub mod gizmo;
pub mod grid;
mod layer;
mod outline;

use egui::{Align2, Color32, TextStyle, Ui, vec2};
use glam::{DAffine3, DVec3};
use serde_json::Value;

use self::{
    gizmo::{Gizmo, Projection},
    outline::{Outline, read, vector},
};
use super::{
    controls::figures,
    theme::{ACCENT, TEXT},
};
use crate::viewer::{
    document::{
        place, schema, tracks,
        tree::{self, Address, get, items, rounded, slot},
    },
    editor::{Editor, Mode, Tool},
};

const SOLID: Color32 = Color32::from_rgb(150, 200, 255);
/// Of a longer path, only the waypoints that are nearest in time have grips.
const MOST_GRIPS: usize = 64;

pub fn show(ui: &Ui, editor: &mut Editor, projection: &Projection) {
    let gizmo = &Gizmo::new(ui, projection);
    let target = DVec3::from(editor.playback.world().viewpoint().target);
    if editor.shows_grid {
        grid::show(gizmo, target);
    }
    solids(gizmo, editor);
    match editor.tool {
        Tool::Shape => layer::shape(gizmo, editor),
        Tool::Flow => layer::flow(gizmo, editor),
        Tool::Sun => sun(gizmo, editor, target),
        Tool::Select if editor.solid.is_none() => fire(gizmo, editor),
        Tool::Select | Tool::Ignite => None,
    };
}

/// Colliders cannot be seen in the picture, so all are outlined. The selected one has handles.
fn solids(gizmo: &Gizmo, editor: &mut Editor) {
    let solids: Vec<_> = editor.document().solids().map(|(at, keys)| (at, keys.clone())).collect();
    for (solid, mut keys) in solids {
        let schema = &schema::scene()["properties"][solid.list]["items"];
        let is_selected = editor.solid == Some(solid) && editor.tool == Tool::Select;
        let look = match is_selected {
            true => (Some(editor.mode), SOLID),
            false => (None, SOLID.gamma_multiply(0.4)),
        };
        // One that has a path is shown where it is now, and moved by its waypoints.
        let (now, has_path) = (editor.playback.clock.time(), !items(get(&keys, "path")).is_empty());
        let place = tracks::place_at(&keys, now);
        let parent =
            DAffine3::from_translation(place - vector(&read(&keys, schema, "position").mean));
        let by_waypoints = has_path && look.0 == Some(Mode::Move);
        let mode = look.0.filter(|_| !by_waypoints);
        let mesh = (is_selected || solid.list == "collider")
            .then(|| Outline::of_mesh(gizmo.ui, editor.document(), &keys))
            .flatten();
        if body::show((gizmo, solid), (parent, mesh), (&mut keys, schema), (mode, look.1))
            || (by_waypoints && waypoints(gizmo, &mut keys, now))
        {
            editor.set(&solid.address(), keys);
        }
        let point = gizmo.projection.point(place);
        let dot = point
            .filter(|_| !is_selected)
            .and_then(|point| gizmo::dot((gizmo.ui, gizmo.projection.rect), solid, point, look.1));
        if dot.is_some_and(|dot| dot.on_hover_text(format!("Select this {}", solid.list)).clicked())
        {
            editor.select_solid(solid);
        }
    }
}

/// The waypoints of a fire, and the rings that turn a selected one.
fn fire(gizmo: &Gizmo, editor: &mut Editor) -> Option<()> {
    let index = editor.subject()?;
    let mut keys = editor.document().emitters()[index].clone();
    let has_changed = match items(get(&keys, "path")) {
        [] if editor.fire.is_some() && editor.mode == Mode::Turn => {
            body::turn((gizmo, "fire"), *editor.playback.fire_positions().get(index)?, &mut keys)
        }
        [] => false,
        _ => waypoints(gizmo, &mut keys, editor.playback.clock.time()),
    };
    has_changed.then(|| editor.set(&Address::item("emitter", index), keys))?
}

fn waypoints(gizmo: &Gizmo, keys: &mut Value, now: f64) -> bool {
    let places = tracks::waypoints(keys);
    gizmo.line(places.iter().map(|&(_, place)| place), (1.25, ACCENT.gamma_multiply(0.7)));
    let mut has_changed = false;
    // Of several in one place, the one that is nearest in time must be on top.
    let mut nearest: Vec<_> = places.into_iter().enumerate().collect();
    nearest.sort_by(|(_, a), (_, b)| (a.0 - now).abs().total_cmp(&(b.0 - now).abs()));
    for (index, (time, here)) in nearest.into_iter().take(MOST_GRIPS).rev() {
        if let Some(point) = gizmo.projection.point(here) {
            let (at, font) = (point + vec2(9.0, 5.0), TextStyle::Small.resolve(gizmo.ui.style()));
            gizmo.painter.text(at, Align2::LEFT_TOP, format!("{} s", figures(time)), font, TEXT);
        }
        if let Some(by) = gizmo.free_grip(("waypoint", index), here, ACCENT) {
            *Address::item("path", index).join("position").slot(keys) = place((here + by).into());
            has_changed = true;
        }
    }
    has_changed
}

fn sun(gizmo: &Gizmo, editor: &mut Editor, target: DVec3) -> Option<()> {
    let address = Address::of("lighting").join("sun");
    let mut sun = Some(address.get(editor.document().values()).clone()).filter(tree::is_on)?;
    let schema = &schema::scene()["properties"]["lighting"]["properties"]["sun"];
    let Projection { rect, basis, .. } = *gizmo.projection;
    let ball = (gizmo.projection.point(target)?, 0.38 * rect.size().min_elem());
    let direction =
        gizmo::light(gizmo.ui, (rect, ball), basis, vector(&read(&sun, schema, "direction").mean))?;
    *slot(&mut sun, "direction") = tree::vector(&direction.to_array().map(|part| rounded(part, 3)));
    editor.set(&address, sun)
}
