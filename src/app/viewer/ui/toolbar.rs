//! The buttons over the picture, which choose what has handles.

use egui::{Align2, Area, Button, Frame, Id, Rect, Ui, vec2};

use super::theme::PANEL;
use crate::viewer::{
    document::solids::COLLIDER_KINDS,
    editor::{Editor, Mode, Tool},
};

const MODES: [(Mode, &str); 3] = [(Mode::Move, "Move"), (Mode::Turn, "Turn"), (Mode::Size, "Size")];

pub fn show(ui: &Ui, editor: &mut Editor, picture: Rect) {
    let area = Area::new(Id::unique("toolbar")).pivot(Align2::RIGHT_TOP).constrain_to(picture);
    area.fixed_pos(picture.right_top() + vec2(-6.0, 6.0)).fade_in(false).show(ui, |ui| {
        let frame = Frame::new().fill(PANEL.gamma_multiply(0.85)).corner_radius(4).inner_margin(3);
        frame.show(ui, |ui| ui.horizontal(|ui| buttons(ui, editor)));
    });
}

fn buttons(ui: &mut Ui, editor: &mut Editor) {
    let has_modes = match editor.tool {
        Tool::Select => editor.solid.is_some() || editor.fire.is_some(),
        tool => matches!(tool, Tool::Shape | Tool::Flow),
    };
    if has_modes {
        let is_fire = editor.tool == Tool::Select && editor.solid.is_none();
        for (mode, name) in MODES.into_iter().filter(|&(mode, _)| !is_fire || mode != Mode::Size) {
            ui.selectable_value(&mut editor.mode, mode, name);
        }
        ui.separator();
    }
    let tools = [
        (Tool::Ignite, "Ignite", editor.has_fuel(), "A click lights the grass"),
        (Tool::Shape, "Shape", editor.subject().is_some(), "Where the selected layer is born"),
        (Tool::Flow, "Flow", editor.riding_layer().is_some(), "The domain of the solved flow"),
        (Tool::Sun, "Sun", true, "Where the sun stands. It adds one if there is none."),
    ];
    for (tool, name, _, hint) in tools.into_iter().filter(|&(_, _, applies, _)| applies) {
        let is_on = editor.tool == tool;
        if ui.add(Button::selectable(is_on, name)).on_hover_text(hint).clicked() {
            editor.set_tool(if is_on { Tool::Select } else { tool });
        }
    }
    ui.toggle_value(&mut editor.shows_grid, "Grid");
    add_collider(ui, editor);
}

pub fn add_collider(ui: &mut Ui, editor: &mut Editor) {
    ui.menu_button("Add collider", |ui| {
        if let Some((kind, _)) =
            COLLIDER_KINDS.into_iter().find(|&(kind, _)| ui.button(kind).clicked())
        {
            editor.add_collider(kind);
        }
    });
}
