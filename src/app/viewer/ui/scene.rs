//! The scene tab: every key that no other tab has.

use egui::{Button, CollapsingHeader, Ui};
use serde_json::Value;

use super::{
    controls::{heading, note},
    fields,
};
use crate::viewer::{
    document::{
        schema,
        tree::{Address, entries, get, remove, slot},
    },
    editor::{Command, Editor},
};

/// Keys that are edited in another tab, or only in the file.
const ELSEWHERE: [&str; 7] =
    ["format", "emitter", "effect", "collider", "model", "detail", "atlas"];

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let keys = entries(&schema::scene()["properties"]);
    let keys = keys.filter(|(key, _)| !ELSEWHERE.contains(&key.as_str()));
    let (groups, plain): (Vec<_>, Vec<_>) = keys.partition(|(_, schema)| {
        matches!(schema["x-kind"].as_str(), Some("table" | "list" | "names"))
    });
    top_keys(ui, editor, &plain.iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>());
    ui.add_space(6.0);
    for (key, schema) in groups {
        let is_empty = get(editor.document().values(), key).is_null();
        if is_empty && (key == "map" || schema["x-kind"] == "names") {
            continue;
        }
        let is_table =
            schema["x-kind"] == "table" && (schema["x-optional"] != true || key == "map");
        let title = key[..1].to_uppercase()
            + &key[1..]
            + if schema["x-kind"] == "table" { "" } else { "s" };
        CollapsingHeader::new(title).default_open(key == "post").show_unindented(ui, |ui| {
            let has_view = editor.playback.has_user_camera();
            if key == "camera" && ui.add_enabled(has_view, Button::new("Keep this view")).clicked()
            {
                editor.run(Command::KeepCamera);
            }
            match is_table {
                true => table(ui, editor, &Address::of(key), schema),
                false => top_keys(ui, editor, &[key]),
            }
        });
    }
    for warning in editor.document().scene().warnings() {
        heading(ui, "Warning");
        note(ui, warning.to_string());
    }
}

/// The form of one of the scene's tables. A map's rows are drawn in the file.
pub fn table(ui: &mut Ui, editor: &mut Editor, address: &Address, schema: &Value) {
    let mut keys = address.get(editor.document().values()).clone();
    let form =
        ui.push_id(address, |ui| fields::record(ui, schema, &mut keys, &|key, _| key != "rows"));
    if form.inner {
        editor.set(address, keys);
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
