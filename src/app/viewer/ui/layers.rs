//! The effect tab: an effect's layers, and every key of the selected one.

use egui::{Button, RichText, Ui};
use serde_json::{Value, json};

use super::{
    controls::{self, heading, note, toggle},
    dials::Dials,
    fields,
    theme::{DIM, ROW, TEXT},
};
use crate::viewer::{
    document::{
        builtin_effects,
        flows::flow_of,
        schema,
        tree::{Address, entries, get, is_on, same, slot},
    },
    editor::Editor,
};

const GROUPS: [(&str, &str); 4] =
    [("birth", "Birth"), ("shape", "Shape"), ("motion", "Motion"), ("look", "Look")];

pub struct Layers {
    dials: Dials,
    group: &'static str,
}

impl Default for Layers {
    fn default() -> Self {
        Self { dials: Dials::default(), group: "look" }
    }
}

impl Layers {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let effect = editor.effect();
        let names = editor.document().effect_names();
        let burns = |(_, keys): (_, &Value)| is_on(get(keys, "burn"));
        if names.is_empty() && editor.document().solids().any(burns) {
            // Its flames are made to suit it, and are no effect of the scene's.
            note(ui, "A burning model has no layers to edit. Pick it to change how it burns.");
            return super::solids::show(ui, editor);
        }
        let names = names.into();
        if let Some(name) =
            controls::row(ui, "effect", |ui| fields::choice(ui, &effect.as_str().into(), &names))
        {
            editor.effect = Some(name);
        }
        self.dials.show(ui, editor);
        let Some(layers) = editor.document().layers(&effect).cloned() else {
            return note(
                ui,
                "This effect is in another file. Open that file to edit it; changes to it show here at once.",
            );
        };
        editor.layer = editor.layer().map(|(name, _)| name).unwrap_or_default();
        let is_own = editor.document().defines(&effect);
        heading(ui, if is_own { "Layers" } else { "Built-in layers: an edit copies them" });
        Self::list(ui, editor, &effect, &layers);
        Self::buttons(ui, editor, &effect, &layers);

        let Some((name, mut keys)) = editor.layer() else { return };
        ui.add_space(8.0);
        ui.horizontal(|ui| controls::segments(ui, &mut self.group, &GROUPS));
        ui.add_space(4.0);
        if self.group == "birth" && get(&keys, "rate").is_null() {
            // The default rate depends on `burst`, so it is spelt out before either is edited.
            let default = &schema::layer()["properties"]["rate"]["default"];
            *slot(&mut keys, "rate") =
                if get(&keys, "burst").is_null() { default.clone() } else { 0.into() };
        }
        let is_shown =
            |key: &str, schema: &Value| schema["x-group"] == self.group && key != "enabled";
        let form = ui.push_id((&effect, &name), |ui| {
            fields::record(ui, schema::layer(), &mut keys, &is_shown)
        });
        let flow = flow_of(&keys).filter(|_| self.group == "motion").map(str::to_owned);
        if form.inner {
            // A `parent` that was just switched on must name some layer.
            if is_on(get(&keys, "parent")) && get(get(&keys, "parent"), "layer").is_null() {
                let mut others = entries(&layers).filter(|(other, _)| **other != name);
                let first = others.next().map_or("", |(other, _)| other);
                *slot(slot(&mut keys, "parent"), "layer") = first.into();
            }
            editor.set(&Address::of("effect").join(&effect).join(&name), keys);
        }
        flow.iter().for_each(|flow| flow_form(ui, editor, flow));
    }

    fn list(ui: &mut Ui, editor: &mut Editor, effect: &str, layers: &Value) {
        for (name, keys) in entries(layers) {
            let is_muted = *get(keys, "enabled") == false;
            let is_solo = editor.playback.solo() == Some((effect, name));
            let is_silenced = editor.playback.solo().is_some_and(|(soloed, _)| soloed == effect);
            ui.horizontal(|ui| {
                if toggle(ui, "M", is_muted)
                    .on_hover_text("Mute: the layer emits nothing. This is saved.")
                    .clicked()
                {
                    editor.edit(|document| document.set_muted(effect, name, !is_muted));
                }
                if toggle(ui, "S", is_solo)
                    .on_hover_text("Solo: see this layer alone. This is not saved.")
                    .clicked()
                {
                    let outcome = editor.playback.set_solo((!is_solo).then_some((effect, name)));
                    editor.report(outcome);
                }
                let color = if is_solo || !(is_muted || is_silenced) { TEXT } else { DIM };
                let blend =
                    RichText::new(get(keys, "blend").as_str().unwrap_or("add")).small().color(DIM);
                let button =
                    Button::new(RichText::new(name).color(color)).right_text(blend).truncate();
                let button = button
                    .selected(same(name, &editor.layer))
                    .min_size([ui.available_width(), ROW].into());
                if ui.add(button).clicked() {
                    editor.layer.clone_from(name);
                }
            });
        }
    }

    fn buttons(ui: &mut Ui, editor: &mut Editor, effect: &str, layers: &Value) {
        let (mut added, layer) = (None, editor.layer.clone());
        ui.horizontal(|ui| {
            ui.menu_button("Add layer", |ui| {
                if ui.button("Blank").clicked() {
                    added = Some(("layer".to_owned(), json!({ "buoyancy": 2.0, "shape": "disc" })));
                }
                if ui.button("Copy of this one").clicked() {
                    added = Some((layer.clone(), get(layers, &layer).clone()));
                }
                ui.separator();
                for builtin in builtin_effects() {
                    ui.menu_button(format!("From {}", builtin.name), |ui| {
                        for (name, keys) in entries(&builtin.layers) {
                            if ui.button(name).clicked() {
                                added = Some((name.clone(), keys.clone()));
                            }
                        }
                    });
                }
            });
            if ui.add_enabled(entries(layers).count() > 1, Button::new("Remove")).clicked() {
                editor.edit(|document| document.remove_layer(effect, &layer));
            }
            ui.weak(" name");
            let typed = ui.push_id(&layer, |ui| controls::text(ui, &layer, "")).inner;
            if let Some(name) = typed
                && editor.edit(|document| document.rename_layer(effect, &layer, &name)).is_some()
            {
                editor.layer = name;
            }
        });
        if let Some((name, keys)) = added
            && let Some(name) = editor.edit(|document| document.add_layer(effect, &name, keys))
        {
            editor.layer = name;
        }
    }
}

/// The settings of the flow that the layer rides.
fn flow_form(ui: &mut Ui, editor: &mut Editor, name: &str) {
    heading(ui, &format!("The flow {name}"));
    if editor.document().defines_flow(name) {
        let address = Address::of("flow").join(name);
        return super::scene::table(ui, editor, &address, schema::flow());
    }
    note(ui, "This flow was solved ahead of time. A copy of a built-in one can be changed.");
    if ui.button("Edit a copy").clicked() {
        let effect = editor.effect();
        editor.edit(|document| document.fork_flow(&effect, name));
    }
}
