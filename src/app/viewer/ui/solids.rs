//! The solids tab: colliders and models.

use egui::{Button, Ui};

use super::{
    controls::{heading, note},
    fields,
    theme::ROW,
    toolbar,
};
use crate::viewer::{
    document::{
        schema,
        solids::{collider_takes, fit_to_kind},
        tree::get,
    },
    editor::{Command, Editor, Prompt},
};

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let mut picked = None;
    for (solid, keys) in editor.document().solids() {
        let name = ["file", "kind"].into_iter().find_map(|key| get(keys, key).as_str());
        let button = Button::new(name.unwrap_or(solid.list)).right_text(solid.list).truncate();
        let button = button.selected(editor.solid == Some(solid));
        if ui.add(button.min_size([ui.available_width(), ROW].into())).clicked() {
            picked = Some(solid);
        }
    }
    picked.into_iter().for_each(|solid| editor.select_solid(solid));
    ui.horizontal(|ui| {
        toolbar::add_collider(ui, editor);
        if ui.button("Add model…").clicked() {
            editor.prompt = Some(Prompt::AddModel);
        }
        if ui.add_enabled(editor.solid.is_some(), Button::new("Remove")).clicked() {
            editor.run(Command::Remove);
        }
    });
    let Some(solid) = editor.solid else {
        return note(ui, "Select a solid here, or by its dot in the picture.");
    };
    heading(ui, solid.list);
    let schema = &schema::scene()["properties"][solid.list]["items"];
    let mut keys = solid.address().get(editor.document().values()).clone();
    let (before, is_collider) = (keys.clone(), solid.list == "collider");
    let is_shown = |key: &str, _: &_| !is_collider || collider_takes(&before, key);
    if ui.push_id(solid, |ui| fields::record(ui, schema, &mut keys, &is_shown)).inner {
        if is_collider {
            fit_to_kind(&mut keys);
        }
        editor.set(&solid.address(), keys);
    }
}
