//! The buttons over the picture, which choose what has handles.

use egui::{Align, Button, Frame, Layout, Rect, Ui, UiBuilder};

use super::theme::PANEL;
use crate::viewer::{
    document::solids::COLLIDER_KINDS,
    editor::{Editor, Mode, Tool},
};

const MODES: [(Mode, &str); 3] = [(Mode::Move, "Move"), (Mode::Turn, "Turn"), (Mode::Size, "Size")];

pub fn show(ui: &mut Ui, editor: &mut Editor, picture: Rect) {
    // From the right, so that no button moves when the modes come and go.
    let room =
        UiBuilder::new().max_rect(picture.shrink(6.0)).layout(Layout::right_to_left(Align::Min));
    let mut ui = ui.new_child(room.id_salt("toolbar"));
    ui.set_clip_rect(picture);
    let frame = Frame::new().fill(PANEL.gamma_multiply(0.85)).corner_radius(4).inner_margin(3);
    frame.show(&mut ui, |ui| buttons(ui, editor));
}

fn buttons(ui: &mut Ui, editor: &mut Editor) {
    add_collider(ui, editor);
    ui.toggle_value(&mut editor.shows_grid, "Grid");
    let tools = [
        (Tool::Sun, "Sun", true, "Where the sun stands. It adds one if there is none."),
        (Tool::Flow, "Flow", editor.riding_layer().is_some(), "The domain of the solved flow"),
        (Tool::Shape, "Shape", editor.subject().is_some(), "Where the selected layer is born"),
        (Tool::Ignite, "Ignite", editor.has_fuel(), "A click lights the grass"),
    ];
    for (tool, name, _, hint) in tools.into_iter().filter(|&(_, _, applies, _)| applies) {
        let is_on = editor.tool == tool;
        if ui.add(Button::selectable(is_on, name)).on_hover_text(hint).clicked() {
            editor.set_tool(if is_on { Tool::Select } else { tool });
        }
    }
    let has_modes = match editor.tool {
        Tool::Select => editor.solid.is_some() || editor.fire.is_some(),
        tool => matches!(tool, Tool::Shape | Tool::Flow),
    };
    if has_modes {
        ui.add_space(12.0);
        let is_fire = editor.tool == Tool::Select && editor.solid.is_none();
        for (mode, name) in
            MODES.into_iter().rev().filter(|&(mode, _)| !is_fire || mode != Mode::Size)
        {
            ui.selectable_value(&mut editor.mode, mode, name);
        }
    }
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
