//! The side panel: its tabs, and the forms for fires and for the scene.

use egui::{Button, CollapsingHeader, ScrollArea, Ui};
use serde_json::Value;

use super::{
    controls::{self, heading, note},
    cost, fields,
    layers::Layers,
    schema,
    theme::ROW,
};
use crate::viewer::{
    document::{
        Document, builtin_effects,
        tree::{get, remove, slot},
    },
    editor::{Command, Editor},
};

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
pub enum Tab {
    #[default]
    Effect,
    Fires,
    Scene,
    Cost,
}

#[derive(Default)]
pub struct Inspector {
    pub tab: Tab,
    layers: Layers,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let tabs = [
            (Tab::Effect, "Effect"),
            (Tab::Fires, "Fires"),
            (Tab::Scene, "Scene"),
            (Tab::Cost, "Cost"),
        ];
        ui.horizontal(|ui| controls::segments(ui, &mut self.tab, &tabs));
        ui.separator();
        if !editor.document().overrides().is_empty() {
            note(
                ui,
                format!(
                    "These hide edits, and are not saved: --set {}",
                    editor.document().overrides().join(" --set ")
                ),
            );
            if ui.button("Drop the overrides").clicked() {
                editor.edit(Document::drop_overrides);
            }
            ui.separator();
        }
        ScrollArea::vertical().id_salt(self.tab).auto_shrink(false).show(ui, |ui| match self.tab {
            Tab::Effect => self.layers.show(ui, editor),
            Tab::Fires => fires(ui, editor),
            Tab::Scene => scene(ui, editor),
            Tab::Cost => {
                cost::show(ui, editor);
                heading(ui, "The scene's detail");
                table(ui, editor, "detail");
            }
        });
    }
}

/// The form of one of the scene's tables.
fn table(ui: &mut Ui, editor: &mut Editor, key: &str) {
    let mut keys = get(editor.document().values(), key).clone();
    if fields::record(ui, &schema::scene()["properties"][key], &mut keys, &fields::all) {
        editor.edit(|document| document.edit(|values| *slot(values, key) = keys));
    }
}

/// The form of some keys at the top of the scene.
fn top_keys(ui: &mut Ui, editor: &mut Editor, names: &[&str]) {
    let given = names.iter().map(|&name| (name, get(editor.document().values(), name).clone()));
    let mut keys: Value = given.filter(|(_, value)| !value.is_null()).collect();
    if fields::record(ui, schema::scene(), &mut keys, &|key, _| names.contains(&key)) {
        editor.edit(|document| {
            document.edit(|values| {
                for name in names {
                    match get(&keys, name) {
                        Value::Null => remove(values, name),
                        value => *slot(values, name) = value.clone(),
                    }
                }
            })
        });
    }
}

fn scene(ui: &mut Ui, editor: &mut Editor) {
    top_keys(ui, editor, &["seed", "tick_rate", "time", "wind", "background"]);
    ui.add_space(6.0);
    for (key, title) in [("post", "Post"), ("lighting", "Lighting"), ("camera", "Camera")] {
        CollapsingHeader::new(title).default_open(key == "post").show_unindented(ui, |ui| {
            if key == "camera"
                && ui
                    .add_enabled(editor.playback.has_user_camera(), Button::new("Keep this view"))
                    .clicked()
            {
                editor.run(Command::KeepCamera);
            }
            table(ui, editor, key);
        });
    }
    CollapsingHeader::new("Squads and monsters")
        .show_unindented(ui, |ui| top_keys(ui, editor, &["squad", "monster"]));
    for warning in editor.document().scene().warnings() {
        heading(ui, "Warning");
        note(ui, warning.to_string());
    }
}

fn fires(ui: &mut Ui, editor: &mut Editor) {
    let count = editor.document().emitters().len();
    ScrollArea::vertical().max_height(6.0 * (ROW + 4.0)).show_rows(ui, ROW, count, |ui, rows| {
        for index in rows {
            let button = Button::new(editor.document().effect_of(index))
                .right_text(index.to_string())
                .truncate();
            if ui
                .add(
                    button
                        .selected(editor.fire == Some(index))
                        .min_size([ui.available_width(), ROW].into()),
                )
                .clicked()
            {
                editor.select_fire(index);
            }
        }
    });
    let mut names = editor.document().effect_names();
    let others = builtin_effects().iter().map(|builtin| builtin.name.clone());
    names.extend(others.filter(|name| !names.contains(name)).collect::<Vec<_>>());
    ui.horizontal(|ui| {
        ui.menu_button("Add fire", |ui| {
            if let Some(name) = names.iter().find(|name| ui.button(*name).clicked()) {
                editor.effect = Some(name.clone());
                let [x, _, z] = editor.playback.world().viewpoint().target;
                editor.place_fire([x, 0.0, z]);
            }
        });
        if ui.add_enabled(editor.fire.is_some(), Button::new("Remove")).clicked() {
            editor.run(Command::RemoveFire);
        }
        let fork = ui.add_enabled(editor.fire.is_some(), Button::new("Make its effect unique"));
        if let Some(index) = editor.fire.filter(|_| fork.clicked()) {
            editor.edit(|document| document.fork_effect(index));
            editor.select_fire(index);
        }
    });
    let Some(index) = editor.fire else {
        return note(
            ui,
            "Select a fire here or by its ring in the picture. F places one under the pointer.",
        );
    };
    heading(ui, "Emitter");
    let mut keys = editor.document().emitters()[index].clone();
    let effect = editor.document().effect_of(index).into();
    let picked = controls::row(ui, "effect", |ui| fields::choice(ui, &effect, &names.into()));
    let is_picked = picked.map(|name| *slot(&mut keys, "effect") = name.into()).is_some();
    let form = ui.push_id(index, |ui| {
        fields::record(ui, schema::emitter(), &mut keys, &|key, _| key != "effect")
    });
    if form.inner || is_picked {
        editor.edit(|document| document.edit_fire(index, |emitter| *emitter = keys));
        editor.select_fire(index);
    }
}
