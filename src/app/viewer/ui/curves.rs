//! Curves and colour gradients over a particle's life, with keys to drag.

use egui::{Align2, Color32, Mesh, Pos2, Rect, Rgba, Sense, Shape, Stroke, Ui, pos2, remap, vec2};
use serde_json::Value;

use super::{
    controls::{self, caption, figures},
    scale::Scale,
    theme::{ACCENT, LINE, TEXT, WELL},
};
use crate::viewer::document::{
    curve::{Curve, Form, Spread},
    schema::initial,
    tree::rounded,
};

const HELP: &str = "double-click adds a key, right-click removes it";

/// The choice between a constant, a ramp and keys.
pub fn form(ui: &mut Ui, schema: &Value, value: &mut Value) -> bool {
    let mut curve = Curve::read(value, &initial(schema));
    let mut form = curve.form;
    let forms = [(Form::Constant, "constant"), (Form::Ramp, "ramp"), (Form::Keys, "keys")];
    let has_changed = controls::segments(ui, &mut form, &forms);
    if has_changed {
        curve.set_form(form);
        *value = curve.write(value);
    }
    has_changed
}

/// The plot or the gradient, and the numbers of the selected key.
pub fn editor(ui: &mut Ui, schema: &Value, value: &mut Value) -> bool {
    let before = Curve::read(value, &initial(schema));
    let (mut curve, scale) = (before.clone(), Scale::of(schema));
    let is_color = schema["x-kind"] == "color-curve";
    let id = ui.scope_id().with("selected");
    let mut selected = ui.data(|data| data.get_temp(id)).unwrap_or(0_usize);
    if curve.form != Form::Constant {
        plot(ui, &mut curve, &mut selected, (!is_color).then_some(scale));
    }
    selected = selected.min(curve.keys.len() - 1);
    ui.data_mut(|data| data.insert_temp(id, selected));
    ui.horizontal_top(|ui| {
        let mut at = curve.keys[selected].0;
        match curve.form {
            Form::Constant => _ = controls::label(ui, "", false),
            Form::Ramp => _ = controls::label(ui, ["   at birth", "   at death"][selected], false),
            Form::Keys if controls::bar(ui, &mut at, Scale::SHARE, "at ", 88.0) => {
                curve.slide(selected, at)
            }
            Form::Keys => {}
        }
        controls::spread(ui, &mut curve.keys[selected].1, scale, is_color);
    });
    ui.add_space(4.0);
    if curve != before {
        *value = curve.write(value);
    }
    curve != before
}

/// A curve of numbers has a `scale`; one of colours has none.
fn plot(ui: &mut Ui, curve: &mut Curve, selected: &mut usize, scale: Option<Scale>) {
    let size = vec2(ui.available_width(), if scale.is_some() { 68.0 } else { 30.0 });
    let (frame, ground) = ui.allocate_exact_size(size, Sense::CLICK);
    let rect = frame.shrink2(vec2(8.0, 8.0));
    // The axis holds still during a drag, or the key would run from the pointer.
    let axis_id = ground.id.with("axis");
    let held = ui.data(|data| data.get_temp(axis_id)).filter(|_| {
        ui.dragged_id().is_some_and(|id| {
            (0..curve.keys.len()).any(|index| id == ground.id.with(("key", index)))
        })
    });
    let [low, high] = held.unwrap_or_else(|| scale.map_or([0.0, 1.0], |scale| axis(curve, scale)));
    ui.data_mut(|data| data.insert_temp(axis_id, [low, high]));
    let place = |at: f64, value: f64| match scale {
        Some(_) => rect.lerp_inside([at as f32, remap(value, low..=high, 1.0..=0.0) as f32]),
        None => rect.lerp_inside([at as f32, 0.5]),
    };
    let time = |pointer: Pos2| f64::from((pointer.x - rect.left()) / rect.width());

    let mut removed = None;
    for index in 0..curve.keys.len() {
        let (at, key) = &curve.keys[index];
        let grip = Rect::from_center_size(frame.clamp(place(*at, key.mean[0])), vec2(16.0, 16.0));
        let grip = ui.interact(grip, ground.id.with(("key", index)), Sense::CLICK | Sense::DRAG);
        if grip.is_pointer_button_down_on() || grip.clicked() {
            *selected = index;
        }
        if grip.secondary_clicked() {
            removed = Some(index);
        }
        if let Some(pointer) = grip.interact_pointer_pos().filter(|_| grip.dragged()) {
            curve.slide(index, time(pointer));
            if let Some(Scale { bounds, .. }) = scale {
                let value =
                    remap(pointer.y.into(), rect.bottom().into()..=rect.top().into(), low..=high);
                let decimals = 2 - (high - low).log10().floor() as i32;
                curve.keys[index].1.mean[0] = rounded(value, decimals).clamp(bounds[0], bounds[1]);
            }
        }
        grip.on_hover_cursor(egui::CursorIcon::Grab);
    }
    removed.into_iter().for_each(|index| curve.remove(index));
    if let Some(pointer) = ground.interact_pointer_pos().filter(|_| ground.double_clicked()) {
        *selected = curve.insert(time(pointer)).unwrap_or(*selected);
    }

    let painter = ui.painter_at(frame);
    painter.rect_filled(frame, 3, WELL);
    if let Some(scale) = scale {
        for quarter in 0..=4 {
            painter.vline(
                place(f64::from(quarter) / 4.0, 0.0).x,
                frame.y_range(),
                Stroke::new(1.0, LINE.gamma_multiply(0.6)),
            );
        }
        let ends = [(0.0, curve.at(0.0)), (1.0, curve.at(1.0))];
        let points = || [&ends[0]].into_iter().chain(&curve.keys).chain([&ends[1]]);
        let band = ACCENT.gamma_multiply(0.22);
        painter.add(strip(points().map(|(at, Spread { mean, variance })| {
            (
                place(*at, mean[0] + variance[0]),
                place(*at, (mean[0] - variance[0]).max(scale.bounds[0])),
                band,
            )
        })));
        let mut line: Vec<_> = points().map(|(at, key)| place(*at, key.mean[0])).collect();
        line.dedup();
        painter.add(Shape::line(line, Stroke::new(1.5, ACCENT)));
        if ground.hovered() {
            caption(ui, frame, Align2::LEFT_TOP, HELP);
        }
        caption(
            ui,
            frame,
            Align2::RIGHT_TOP,
            format!("{} to {} {}", figures(low), figures(high), scale.unit),
        );
    } else {
        ground.on_hover_text(HELP);
        painter.add(strip((0..=48).map(|step| {
            let at = f64::from(step) / 48.0;
            let x = place(at, 0.0).x;
            (pos2(x, frame.top() + 3.0), pos2(x, frame.bottom() - 3.0), shown(&curve.at(at).mean))
        })));
    }
    for (index, (at, key)) in curve.keys.iter().enumerate() {
        let is_selected = index == *selected;
        let middle = frame.clamp(place(*at, key.mean[0]));
        if scale.is_some() {
            let (radius, fill) = if is_selected { (4.5, Color32::WHITE) } else { (3.5, WELL) };
            painter.circle(middle, radius, fill, Stroke::new(1.5, ACCENT));
        } else {
            painter.circle_filled(middle, 8.0, WELL);
            let ring =
                if is_selected { Stroke::new(2.0, Color32::WHITE) } else { Stroke::new(1.0, TEXT) };
            painter.circle(middle, 5.0, shown(&key.mean), ring);
        }
    }
}

/// Round numbers that hold the whole curve, with room above it.
fn axis(curve: &Curve, scale: Scale) -> [f64; 2] {
    let reach =
        |sign: f64| curve.keys.iter().map(move |(_, key)| key.mean[0] + sign * key.variance[0]);
    let low = reach(-1.0).fold(0.0, f64::min).max(scale.bounds[0]);
    let high = reach(1.0).fold(0.0, f64::max);
    let (low, high) = if high > low { (low, high) } else { (0.0, scale.span[1]) };
    let step = 10_f64.powf((high - low).log10().floor()) / 2.0;
    [(low * 1.25 / step).floor() * step, (high * 1.25 / step).ceil() * step]
}

/// Linear RGB on screen. What is brighter than white keeps its hue.
fn shown(color: &[f64]) -> Color32 {
    let brightness = color.iter().copied().fold(1.0, f64::max);
    let [r, g, b] = [0, 1, 2].map(|part| (color[part] / brightness) as f32);
    Rgba::from_rgb(r, g, b).into()
}

/// A ribbon through columns, each a top, a bottom and a colour.
pub fn strip(columns: impl Iterator<Item = (Pos2, Pos2, Color32)>) -> Mesh {
    let mut mesh = Mesh::default();
    for (top, bottom, color) in columns {
        let next = mesh.vertices.len() as u32;
        mesh.colored_vertex(top, color);
        mesh.colored_vertex(bottom, color);
        if next > 0 {
            mesh.add_triangle(next - 2, next - 1, next);
            mesh.add_triangle(next - 1, next + 1, next);
        }
    }
    mesh
}
