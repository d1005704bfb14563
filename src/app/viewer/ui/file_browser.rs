//! Choosing a file to open or to save as.

use std::{
    fs,
    path::{self, Path, PathBuf},
};

use egui::{
    Button, Frame, Key, RichText, ScrollArea, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};

use super::theme::{ACCENT, ERROR, ROW, TEXT, WELL};

pub struct FileBrowser {
    folder: PathBuf,
    /// Of the files that are listed.
    extensions: &'static [&'static str],
    /// Whether each entry is a file, and its name; folders come first.
    entries: Result<Vec<(bool, String)>, String>,
    /// A name in the folder, or any path.
    name: String,
    wants_focus: bool,
}

impl FileBrowser {
    pub fn new(folder: &Path, name: &str, extensions: &'static [&'static str]) -> Self {
        let folder = path::absolute(Path::new(".").join(folder)).unwrap_or_else(|_| folder.into());
        let entries = fs::read_dir(&folder).map_err(|error| error.to_string()).map(|entries| {
            let named = entries.flatten().filter_map(|entry| {
                let (path, name) = (entry.path(), entry.file_name().into_string().ok()?);
                let extension = path.extension().unwrap_or_default();
                let is_known = extensions.iter().any(|known| extension.eq_ignore_ascii_case(known));
                (!name.starts_with('.') && (is_known || path.is_dir()))
                    .then(|| (!path.is_dir(), name))
            });
            let mut named: Vec<_> = named.collect();
            named.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
            named
        });
        Self { folder, extensions, entries, name: name.into(), wants_focus: true }
    }

    /// Returns the path once it is chosen.
    pub fn show(&mut self, ui: &mut Ui, verb: &str) -> Option<PathBuf> {
        let mut chosen = None;
        ui.horizontal(|ui| {
            if ui.add_enabled(self.folder.parent().is_some(), Button::new("Up")).clicked() {
                chosen = self.folder.parent().map(Path::to_owned);
            }
            ui.add(
                egui::Label::new(RichText::new(self.folder.to_string_lossy()).weak()).truncate(),
            );
        });
        Frame::new().fill(WELL).corner_radius(3).inner_margin(4).show(ui, |ui| {
            let height = (ui.content_rect().height() - 200.0).clamp(ROW, 280.0);
            ui.set_height(height);
            chosen = self.list(ui).or(chosen.take());
        });
        let mut is_typed = self.name_box(ui);
        ui.horizontal(|ui| {
            is_typed |= ui.add_enabled(!self.name.trim().is_empty(), Button::new(verb)).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        if is_typed && !self.name.trim().is_empty() {
            chosen = Some(self.folder.join(self.name.trim()));
        }
        if let Some(folder) = chosen.take_if(|path| path.is_dir()) {
            *self = Self::new(&folder, if is_typed { "" } else { &self.name }, self.extensions);
            ui.request_repaint();
        }
        chosen
    }

    fn list(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let entries =
            self.entries.as_ref().inspect_err(|error| _ = ui.colored_label(ERROR, *error)).ok()?;
        let mut chosen = None;
        ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false).show_rows(
            ui,
            ROW,
            entries.len(),
            |ui, rows| {
                for (is_file, name) in &entries[rows] {
                    let text = if *is_file {
                        RichText::new(name).color(TEXT)
                    } else {
                        RichText::new(format!("{name}/")).color(ACCENT)
                    };
                    let entry =
                        Button::selectable(*name == self.name, text).right_text("").truncate();
                    let entry = ui.add(entry.min_size([ui.available_width(), ROW].into()));
                    if entry.clicked() && *is_file {
                        self.name.clone_from(name);
                    }
                    if if *is_file { entry.double_clicked() } else { entry.clicked() } {
                        chosen = Some(self.folder.join(name));
                    }
                }
            },
        );
        chosen
    }

    /// Says whether Enter was pressed in it.
    fn name_box(&mut self, ui: &mut Ui) -> bool {
        let mut edit = TextEdit::singleline(&mut self.name)
            .hint_text("a name or a path")
            .desired_width(f32::INFINITY)
            .show(ui);
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            // Typing replaces the suggested name.
            let whole = CCursorRange::two(CCursor::new(0), CCursor::new(self.name.chars().count()));
            edit.state.cursor.set_char_range(Some(whole));
            edit.state.store(ui, edit.response.id);
            edit.response.request_focus();
        }
        edit.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }
}
