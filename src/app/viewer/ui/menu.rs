//! The menu bar.

use egui::{Align, Button, Layout, MenuBar, RichText, Ui};
use pyrelight::{Scene, squad::Strategy};

use super::{cost::count, keys, theme::ACCENT};
use crate::viewer::{
    bake::export::Format,
    document::tree::{get, items},
    editor::{Command, Destination, Editor, VIEWS},
};

fn item(ui: &mut Ui, editor: &mut Editor, command: Command) {
    let (is_enabled, is_on) = match command {
        Command::Undo => (editor.document().can_undo(), false),
        Command::Redo => (editor.document().can_redo(), false),
        Command::Remove => (editor.fire.is_some() || editor.solid.is_some(), false),
        Command::ResetCamera | Command::KeepCamera => (editor.playback.has_user_camera(), false),
        Command::Overlays => (true, editor.playback.has_overlays),
        Command::Split => (true, editor.playback.reference().is_some()),
        _ => (true, false),
    };
    let (name, key) = keys::describe(ui, &command);
    if ui.add_enabled(is_enabled, Button::new(name).shortcut_text(key).selected(is_on)).clicked() {
        editor.run(command);
    }
}

fn items_of<const N: usize>(ui: &mut Ui, editor: &mut Editor, commands: [Command; N]) {
    commands.into_iter().for_each(|command| item(ui, editor, command));
}

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.menu_button("File", |ui| {
            items_of(
                ui,
                editor,
                [Command::Gallery, Command::Browse, Command::Save, Command::SaveAs],
            );
            ui.separator();
            items_of(
                ui,
                editor,
                [
                    Command::Export(Format::Sheet),
                    Command::Screenshot,
                    Command::Leave(Destination::Quit),
                ],
            );
        });
        ui.menu_button("Edit", |ui| {
            items_of(
                ui,
                editor,
                [Command::Undo, Command::Redo, Command::Remove, Command::KeepCamera],
            );
        });
        ui.menu_button("Scenes", |ui| {
            for (name, description) in Scene::builtins() {
                if ui.button(name).on_hover_text(description).clicked() {
                    editor.run(Command::Leave(Destination::Builtin(name)));
                }
            }
        });
        ui.menu_button("Squad", |ui| strategies(ui, editor));
        ui.menu_button("View", |ui| {
            for (show, name) in VIEWS {
                ui.selectable_value(&mut editor.show, show, name);
            }
            ui.separator();
            items_of(
                ui,
                editor,
                [Command::Overlays, Command::Split, Command::ResetCamera, Command::Panels],
            );
            ui.separator();
            item(ui, editor, Command::RestartGpu);
        });
        if ui.button("Keys  ?").clicked() {
            editor.run(Command::Keys);
        }
        ui.separator();
        if ui.button(RichText::new("New fire…").color(ACCENT)).clicked() {
            editor.run(Command::Gallery);
        }
        if ui.available_width() > 260.0 {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.weak(summary(editor)));
        }
    });
}

fn strategies(ui: &mut Ui, editor: &mut Editor) {
    if items(get(editor.document().values(), "squad")).is_empty() {
        ui.weak("This scene's file has no squad.");
        return;
    }
    let crowd = editor.playback.world().crowd();
    let current = crowd.and_then(|crowd| crowd.strategy(crowd.squads().next()?));
    for &strategy in Strategy::ALL {
        if ui.selectable_label(current == Some(strategy), strategy.name()).clicked() {
            editor.edit(|document| document.set_strategy(strategy.name()));
        }
    }
}

fn summary(editor: &Editor) -> String {
    let is_playing = editor.playback.clock.is_playing;
    let scale = editor.quality.scale();
    let parts = [
        editor
            .frame_stats
            .stats
            .as_ref()
            .map(|stats| format!("{} particles", count(stats.alive as f64))),
        (is_playing && scale < 1.0).then(|| format!("{:.0}% scale", 100.0 * scale)),
        editor
            .frame_stats
            .frame_ms()
            .filter(|_| is_playing)
            .map(|ms| format!("{:.0} fps", 1e3 / ms)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("  ·  ")
}
