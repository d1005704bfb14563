//! A row under the ruler for each path or control that has keys.

use egui::{
    Align2, Color32, CursorIcon, Painter, Pos2, Rangef, Rect, Sense, Shape, Stroke, TextStyle, Ui,
    Vec2, pos2, vec2,
};

use super::{
    controls::figures,
    theme::{ACCENT, ASH, DIM, WELL},
};
use crate::viewer::{
    document::{control::find_key, tracks::Track},
    editor::Editor,
};

const HEIGHT: f32 = 16.0;
/// With more keys than this they would lie on top of each other.
const MOST_KEYS: usize = 256;

pub fn diamond(painter: &Painter, middle: Pos2, fill: Color32, edge: Color32) {
    let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| middle + 5.0 * way);
    painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, edge)));
}

/// The menu that adds a key at the present time, and so makes a track.
pub fn menu(ui: &mut Ui, editor: &mut Editor) {
    ui.menu_button("Add key", |ui| {
        for track in editor.tracks() {
            if ui.button(track.name().replace('_', " ")).clicked() {
                editor.add_key(&track);
            }
        }
    });
}

/// `span` is where the ruler has time 0 and the end.
pub fn show(ui: &mut Ui, editor: &mut Editor, span: Rangef) {
    for track in editor.tracks() {
        let times = editor.document().key_times(&track);
        if !times.is_empty() {
            row(ui, editor, (&track, &times), span);
        }
    }
}

fn row(ui: &mut Ui, editor: &mut Editor, (track, times): (&Track, &[f64]), span: Rangef) {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    let lane = Rect::from_x_y_ranges(span.expand(5.0), row.y_range());
    let (now, length) = (editor.playback.clock.time(), editor.playback.clock.length);
    let x = |time: f64| span.min + span.span() * (time / length) as f32;
    let time = |at: Pos2| f64::from(((at.x - span.min) / span.span()).clamp(0.0, 1.0)) * length;

    let (name, font) = (track.name().replace('_', " "), TextStyle::Small.resolve(ui.style()));
    ui.painter().text(lane.left_center() - vec2(6.0, 0.0), Align2::RIGHT_CENTER, name, font, DIM);
    let painter = ui.painter_at(lane);
    painter.rect_filled(lane, 3, WELL);
    painter.hline(x(times[0])..=x(times[times.len() - 1]), lane.center().y, Stroke::new(1.0, ASH));
    painter.vline(x(now), lane.y_range(), Stroke::new(1.0, ACCENT));

    let ground = ui.interact(lane, ui.scope_id().with(track), Sense::CLICK);
    if let Some(pointer) = ground.interact_pointer_pos().filter(|_| ground.clicked()) {
        editor.playback.clock.pause_at(time(pointer));
        if ground.double_clicked() {
            editor.add_key(track);
        }
    }
    let current = find_key(times.iter().copied(), now).ok();
    for (index, &at) in times.iter().enumerate().take(MOST_KEYS).filter(|(_, at)| **at <= length) {
        let middle = pos2(x(at), lane.center().y);
        let area = Rect::from_center_size(middle, vec2(12.0, HEIGHT));
        let key = ui.interact(area, ground.id.with(index), Sense::CLICK | Sense::DRAG);
        let is_lit = current == Some(index) || key.hovered();
        diamond(&painter, middle, if is_lit { Color32::WHITE } else { ACCENT }, WELL);
        if key.secondary_clicked() {
            editor.edit(|document| document.remove_key(track, index));
        } else if let Some(pointer) = key.interact_pointer_pos().filter(|_| key.dragged()) {
            editor.edit(|document| document.slide_key(track, index, time(pointer)));
        } else if key.clicked() {
            editor.playback.clock.pause_at(at);
        }
        let hint = format!("{} s. Drag it, or right-click to remove it.", figures(at));
        key.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text(hint);
    }
    ground.on_hover_text("Double-click to add a key");
}
