//! The side panel: its tabs, and the forms for fires and for the scene.

use egui::{Button, ScrollArea, Ui};

use super::{
    bake,
    controls::{self, heading, note},
    cost, fields,
    layers::Layers,
    scene, solids,
    theme::ROW,
};
use crate::viewer::{
    document::{
        Document, builtin_effects, schema,
        tree::{Address, slot},
    },
    editor::{Command, Editor},
};

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
pub enum Tab {
    #[default]
    Effect,
    Fires,
    Solids,
    Scene,
    Bake,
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
            (Tab::Solids, "Solids"),
            (Tab::Scene, "Scene"),
            (Tab::Bake, "Bake"),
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
            Tab::Solids => solids::show(ui, editor),
            Tab::Scene => scene::show(ui, editor),
            Tab::Bake => bake::show(ui, editor),
            Tab::Cost => {
                cost::show(ui, editor);
                heading(ui, "The scene's detail");
                scene::table(
                    ui,
                    editor,
                    &Address::of("detail"),
                    &schema::scene()["properties"]["detail"],
                );
            }
        });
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
            editor.run(Command::Remove);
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
