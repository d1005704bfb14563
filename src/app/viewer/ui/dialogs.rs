//! Questions that need an answer, and notices that do not.

use std::time::Instant;

use egui::{Align2, Area, Color32, Context, Frame, Id, Key, Modal, Rect, RichText, Ui, vec2};
use pyrelight::Error;

use super::{
    controls,
    file_browser::FileBrowser,
    gallery, keys,
    theme::{ERROR, ERROR_GROUND, NOTICE_GROUND, PANEL},
};
use crate::viewer::{
    bake::export::Format,
    editor::{Command, Destination, Editor, Prompt},
};

/// The extensions of what can be opened.
const SCENES: &[&str] =
    &["toml", "map", "tmx", "tmj", "xml", "plist", "pex", "json", "obj", "gltf", "glb"];

#[derive(Default)]
pub struct Dialogs {
    file_browser: Option<FileBrowser>,
}

impl Dialogs {
    pub fn show(&mut self, context: &Context, editor: &mut Editor) {
        if editor.shows_keys
            && Modal::new(Id::unique("keys")).show(context, keys::list).should_close()
        {
            editor.shows_keys = false;
        }
        if !matches!(
            editor.prompt,
            Some(
                Prompt::Open
                    | Prompt::AddModel
                    | Prompt::Palette
                    | Prompt::SaveAs(_)
                    | Prompt::Export(_)
            )
        ) {
            self.file_browser = None;
        }
        let Some(prompt) = editor.prompt.clone() else { return };
        let frame = Frame::popup(&context.global_style()).inner_margin(14);
        let modal = Modal::new(Id::unique(std::mem::discriminant(&prompt))).frame(frame).show(
            context,
            |ui| {
                let widest = if prompt == Prompt::Gallery { gallery::WIDTH } else { 460.0 };
                ui.set_width((context.content_rect().width() - 60.0).clamp(120.0, widest));
                self.ask(ui, editor, prompt.clone());
            },
        );
        if modal.should_close() {
            editor.prompt = None;
        }
        if editor.prompt != Some(prompt) {
            self.file_browser = None;
            context.request_repaint();
        }
    }

    fn ask(&mut self, ui: &mut Ui, editor: &mut Editor, prompt: Prompt) {
        let source = editor.document().source();
        match prompt {
            Prompt::Gallery => {
                ui.heading("Start a new fire from");
                ui.add_space(6.0);
                if let Some(name) = gallery::show(ui) {
                    editor.run(Command::Leave(Destination::Builtin(name)));
                }
                answer(ui, &[]);
            }
            Prompt::Open => {
                ui.heading("Open a scene, a map, a model or an emitter");
                if let Some(path) = self
                    .file_browser
                    .get_or_insert_with(|| FileBrowser::new(source.folder(), "", SCENES))
                    .show(ui, "Open")
                {
                    editor.prompt = None;
                    editor.run(Command::Leave(Destination::Open(path)));
                }
            }
            Prompt::AddModel => {
                ui.heading("Add a model to the scene");
                let start = || FileBrowser::new(source.folder(), "", &["obj", "gltf", "glb"]);
                if let Some(path) = self.file_browser.get_or_insert_with(start).show(ui, "Add") {
                    editor.prompt = None;
                    editor.add_model(&path);
                }
            }
            Prompt::Palette => {
                ui.heading("Keep the sheet to the colours of");
                let start = || FileBrowser::new(source.folder(), "", &["png", "gif", "bmp"]);
                if let Some(path) = self.file_browser.get_or_insert_with(start).show(ui, "Use") {
                    editor.prompt = None;
                    editor.set_palette(Some(path));
                }
            }
            Prompt::SaveAs(then) => {
                ui.heading("Save the scene as");
                let start = || {
                    FileBrowser::new(source.folder(), &format!("{}.toml", source.name()), SCENES)
                };
                if let Some(path) = self.file_browser.get_or_insert_with(start).show(ui, "Save") {
                    editor.save_as(path, then);
                }
            }
            Prompt::Export(format) => {
                ui.heading(format!("Export the {} as", format.name()));
                let kind = if format == Format::Still { "-still" } else { "" };
                let name = format!("{}{kind}.{}", source.name(), format.extension());
                let start = || FileBrowser::new(source.folder(), &name, &["png", "gif"]);
                if let Some(path) = self.file_browser.get_or_insert_with(start).show(ui, "Export") {
                    editor.export_as(format, path);
                }
            }
            Prompt::Replace(format, path) => {
                ui.heading("That file exists");
                let others =
                    if format == Format::Sheet { ", and the files that go with it" } else { "" };
                ui.label(format!("Exporting replaces {}{others}.", path.display()));
                match answer(ui, &[("Replace", Key::R), ("Export as…", Key::A)]) {
                    Some(0) => editor.export(format, path),
                    Some(_) => editor.prompt = Some(Prompt::Export(format)),
                    None => {}
                }
            }
            Prompt::Unsaved(destination) => {
                ui.heading(format!("Save your edits to {}?", source.name()));
                match answer(ui, &[("Save", Key::Enter), ("Discard", Key::D)]) {
                    Some(0) => editor.save(Some(destination)),
                    Some(_) => editor.go(destination),
                    None => {}
                }
            }
            Prompt::Exporting => {
                ui.heading("An export is under way");
                if answer(ui, &[("Quit without it", Key::D)]).is_some() {
                    editor.cancel_bake();
                    editor.leave(Destination::Quit);
                } else if !editor.baker.is_exporting() {
                    editor.prompt = None;
                }
            }
            Prompt::Overwrite(path, then) => {
                let is_own = source.path() == Some(&path) && editor.document().changed_on_disk();
                ui.heading(if is_own {
                    "The file has changed on disk"
                } else {
                    "That file exists"
                });
                ui.label(format!("Saving replaces what is now in {}.", path.display()));
                match answer(ui, &[("Replace", Key::R), ("Save as…", Key::A)]) {
                    Some(0) => editor.write(&path, then),
                    Some(_) => editor.prompt = Some(Prompt::SaveAs(then)),
                    None => {}
                }
            }
        }
    }
}

/// A row of buttons with their keys, and one to cancel. Returns the index of the one chosen.
fn answer(ui: &mut Ui, answers: &[(&str, Key)]) -> Option<usize> {
    ui.add_space(10.0);
    let mut chosen = None;
    ui.horizontal(|ui| {
        for (index, &(text, key)) in answers.iter().enumerate() {
            let is_clicked = ui.button(format!("{text}  ({})", key.name())).clicked();
            if is_clicked
                || (!ui.egui_wants_keyboard_input() && ui.input(|input| input.key_pressed(key)))
            {
                chosen = Some(index);
            }
        }
        if ui.button("Cancel  (Esc)").clicked() {
            ui.close();
        }
    });
    chosen
}

/// Lasting errors at the top of the picture, and notifications at its bottom.
pub fn notices(context: &Context, editor: &mut Editor, picture: Rect) {
    let card = |ui: &mut Ui, fill: Color32, contents: &mut dyn FnMut(&mut Ui)| {
        ui.set_max_width((picture.width() - 20.0).max(40.0));
        Frame::new().fill(fill).corner_radius(4).inner_margin(8).show(ui, contents);
    };
    let problems = &editor.problems;
    let faults = [
        (problems.scene.as_ref(), "The scene cannot be read. This is its last good state."),
        (editor.document().solver().failure(), "A flow cannot be solved. This is its last table."),
        (problems.shaders.as_ref(), "The shaders cannot be used. The last good ones stay."),
        (
            problems.drawing.as_ref().map(|(error, _)| error),
            "Drawing has stopped. Edit the scene or press Space to try again.",
        ),
    ];
    let mut is_reloaded = false;
    if problems.has_conflict || faults.iter().any(|(error, _)| error.is_some()) {
        Area::new(Id::unique("problems"))
            .fixed_pos(picture.left_top() + vec2(10.0, 10.0))
            .fade_in(false)
            .show(context, |ui| {
                for (error, title) in faults {
                    error.into_iter().for_each(|error| {
                        card(ui, ERROR_GROUND, &mut |ui| fault(ui, title, error))
                    });
                }
                if problems.has_conflict {
                    card(ui, NOTICE_GROUND, &mut |ui| {
                        ui.label("The file has changed on disk, and you have unsaved edits.");
                        is_reloaded = ui
                            .button("Load the file")
                            .on_hover_text("Undo brings your edits back.")
                            .clicked();
                    });
                }
            });
    }
    if is_reloaded {
        editor.reload(true);
    }
    progress(context, editor, picture);
    editor.message.take_if(|message| message.until <= Instant::now());
    if let Some(message) = &editor.message {
        context.request_repaint_after(message.until.saturating_duration_since(Instant::now()));
        let area = Area::new(Id::unique("message")).pivot(Align2::LEFT_BOTTOM).interactable(false);
        area.fixed_pos(picture.left_bottom() + vec2(10.0, -10.0)).fade_in(false).show(
            context,
            |ui| {
                card(ui, if message.is_error { ERROR_GROUND } else { PANEL }, &mut |ui| {
                    _ = ui.label(&message.text)
                });
            },
        );
    }
}

/// A bar for a solve, and one for a bake or an export with a button to cancel it.
fn progress(context: &Context, editor: &mut Editor, picture: Rect) {
    let (solve, bake) = (editor.document().solver().progress(), editor.baker.progress());
    if solve.is_none() && bake.is_none() {
        return;
    }
    let area = Area::new(Id::unique("progress")).pivot(Align2::CENTER_BOTTOM).fade_in(false);
    area.fixed_pos(picture.center_bottom() - vec2(0.0, 10.0)).show(context, |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            solve.into_iter().for_each(|share| controls::progress(ui, share, "Solving the flow"));
            if let Some((what, share)) = bake {
                ui.horizontal(|ui| {
                    controls::progress(ui, share, what);
                    if ui.button("Cancel").clicked() {
                        editor.cancel_bake();
                    }
                });
            }
        });
    });
}

fn fault(ui: &mut Ui, title: &str, error: &Error) {
    ui.set_width(ui.available_width());
    ui.label(RichText::new(title).color(ERROR));
    ui.label(error.to_string().chars().take(1200).collect::<String>());
    if let Error::Input(diagnostic) = error
        && let Some(place) = diagnostic.place.as_ref().filter(|place| place.text.len() < 200)
    {
        let marks =
            place.text.get(place.span.clone()).map_or(1, |span| span.chars().count().max(1));
        let (line, indent) = (place.text.replace('\t', " "), " ".repeat(place.column - 1));
        ui.add(
            egui::Label::new(
                RichText::new(format!("{line}\n{indent}{}", "^".repeat(marks))).monospace(),
            )
            .extend(),
        );
    }
}
