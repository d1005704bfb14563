//! Handles for the selected layer: the shape that it is born in, and the flow that it rides.

use egui::Color32;
use glam::{DAffine3, DMat3, DQuat, DVec3};
use pyrelight::flow::Flow;
use serde_json::Value;

use super::{
    body,
    gizmo::Gizmo,
    outline::{Measure, Outline, cuboid, disc, read, vector},
};
use crate::viewer::{
    document::{
        flows::flow_of,
        schema, shapes,
        tree::{self, Address, get, get_mut, rounded, slot},
    },
    editor::{Editor, Mode},
};

const SHAPE: Color32 = Color32::from_rgb(120, 220, 235);
const FLOW: Color32 = Color32::from_rgb(196, 156, 250);

/// The place and the size of the fire whose layers are shown.
fn fire_frame(editor: &Editor) -> Option<(usize, DAffine3)> {
    let index = editor.subject()?;
    let place = *editor.playback.fire_positions().get(index)?;
    let time = editor.playback.clock.time();
    let control = |name| editor.document().control(Some(index), name).at(time).mean[0];
    let size = (control("scale") * control("strength").powf(0.4)).max(1e-6);
    Some((index, DAffine3::from_translation(place) * DAffine3::from_scale(DVec3::splat(size))))
}

pub fn shape(gizmo: &Gizmo, editor: &mut Editor) -> Option<()> {
    let (fire, frame) = fire_frame(editor)?;
    let parent = frame * DAffine3::from_quat(body::rotation(&editor.document().emitters()[fire]));
    let (name, mut layer) = editor.layer()?;
    let (schema, mut shape) = (schema::layer(), get(&layer, "shape").clone());
    shapes::spell_out(&mut shape);
    let kind = get(&shape, "kind").as_str().unwrap_or_default().to_lowercase();
    let axis = vector(&read(&layer, schema, "axis").mean).normalize_or(DVec3::Y);
    let across = DVec3::X.reject_from_normalized(axis).normalize_or(DVec3::Y);
    let axes = DMat3::from_cols(across, axis, across.cross(axis));
    let position = vector(&read(&layer, schema, "position").mean);
    // Flat shapes lie across the layer's axis, and the others keep to the emitter's axes.
    let laid = if matches!(&*kind, "box" | "mesh" | "image") { DMat3::IDENTITY } else { axes };
    let frame = parent * DAffine3::from_mat3_translation(laid, position);
    let mesh =
        (kind == "mesh").then(|| Outline::of_mesh(gizmo.ui, editor.document(), &shape)).flatten();
    let outline =
        mesh.unwrap_or_else(|| Outline::of(&kind, &shape, &schema["properties"]["shape"]));
    outline.draw(gizmo, frame, SHAPE);

    let grips = (gizmo, "shape");
    match editor.mode {
        Mode::Move => body::shift(grips, parent, &mut layer).then_some(())?,
        Mode::Size => {
            let keys = (&mut shape, &schema["properties"]["shape"]);
            outline.resize(grips, frame, keys, SHAPE).then_some(())?;
            *slot(&mut layer, "shape") = shape;
        }
        Mode::Turn => {
            let (_, of_fire, _) = parent.to_scale_rotation_translation();
            let turned =
                gizmo.rings("axis", frame.translation, of_fire * DQuat::from_mat3(&axes))?;
            let axis = of_fire.inverse() * turned * DVec3::Y;
            *slot(&mut layer, "axis") = tree::vector(&axis.to_array().map(|part| rounded(part, 3)));
        }
    }
    editor.set(&Address::of("effect").join(editor.effect()).join(name), layer)
}

pub fn flow(gizmo: &Gizmo, editor: &mut Editor) -> Option<()> {
    let (_, parent) = fire_frame(editor)?;
    let (name, layer) = editor.riding_layer()?;
    let (table, mut ride) = (flow_of(&layer)?, get(&layer, "flow").clone());
    let (ride_schema, schema) = (&schema::layer()["properties"]["flow"], schema::flow());
    let [scale, stretch] = ["scale", "stretch"].map(|key| read(&ride, ride_schema, key).mean[0]);
    let position = vector(&read(&ride, ride_schema, "position").mean);
    let floor = parent * DAffine3::from_translation(position);
    let frame = floor * DAffine3::from_scale(DVec3::new(1.0, stretch, 1.0) * scale);

    // A flow of the scene's own is edited itself. Any other can only be scaled.
    let address = Address::of("flow").join(table);
    let mut own = address.get(editor.document().values()).clone();
    let [width, height, radius, lift] = if own.is_object() {
        ["width", "height", "source_radius", "source_height"]
            .map(|key| read(&own, schema, key).mean[0])
    } else {
        let flow = table_of(editor, &name)?;
        let of = flow.settings();
        [of.width, of.height, of.source_radius, of.source_height].map(f64::from)
    };
    let mut lines = cuboid(height * DVec3::Y / 2.0, DVec3::new(width, height, width));
    lines.push(disc(lift * DVec3::Y, radius));
    let mut outline = Outline { lines, measures: Vec::new() };
    outline.draw(gizmo, frame, FLOW);

    let (grips, mode) = ((gizmo, "flow"), editor.mode);
    let obstacles = get_mut(&mut own, "obstacles").and_then(Value::as_array_mut);
    let mut has_changed = false;
    for (index, keys) in obstacles.into_iter().flatten().enumerate() {
        let keys = (keys, &schema["properties"]["obstacles"]["items"]);
        has_changed |=
            body::show((gizmo, ("obstacle", index)), (frame, None), keys, (Some(mode), SHAPE));
    }
    let is_ride_changed = match mode {
        Mode::Size if own.is_object() => {
            outline.measures = vec![
                Measure::new("width", DVec3::X / 2.0),
                Measure::new("height", DVec3::Y),
                Measure { from: lift * DVec3::Y, ..Measure::new("source_radius", -DVec3::X) },
            ];
            has_changed |= outline.resize(grips, frame, (&mut own, schema), FLOW);
            false
        }
        Mode::Size => {
            outline.measures = vec![
                Measure::new("scale", width * DVec3::X / 2.0),
                Measure::new("stretch", scale * height * DVec3::Y),
            ];
            outline.resize(grips, floor, (&mut ride, ride_schema), FLOW)
        }
        Mode::Move => body::shift(grips, parent, &mut ride),
        Mode::Turn => false,
    };
    if has_changed {
        return editor.set(&address, own);
    }
    let address = Address::of("effect").join(editor.effect()).join(name).join("flow");
    is_ride_changed.then(|| editor.set(&address, ride))?
}

/// The table that the edited effect's `layer` rides.
fn table_of<'a>(editor: &'a Editor, layer: &str) -> Option<&'a Flow> {
    let (fires, effect) = (editor.playback.world().fires(), editor.effect());
    let mut effects = fires.ids().filter_map(|id| Some(&fires.get(id)?.effect));
    let layers = &effects.find(|known| tree::same(&known.name, &effect))?.layers;
    layers.iter().find(|known| tree::same(&known.name, layer))?.flow.as_ref()?.table.as_deref()
}
