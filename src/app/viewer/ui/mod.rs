//! The panels. They show the editor and ask it for changes, and keep only what is theirs: the open
//! tab, the selected layer, a drag in progress.

mod bake;
mod controls;
mod cost;
mod curves;
mod dialogs;
mod dials;
mod fields;
mod file_browser;
mod gallery;
mod handles;
mod inspector;
mod keys;
mod layers;
mod menu;
mod preview;
mod scale;
mod scene;
mod solids;
#[cfg(test)]
mod tests;
pub mod theme;
mod timeline;
mod toolbar;
mod tracks;
mod viewport;

use egui::{Align2, CentralPanel, Frame, Margin, Panel, TextureId, Ui};

use pyrelight::Error;

use super::editor::{Command, Editor};

/// A window narrower than this, in points, has room for the fire alone.
const ROOM_FOR_INSPECTOR: f32 = 520.0;

#[derive(Default)]
pub struct Panels {
    inspector: inspector::Inspector,
    viewport: viewport::Viewport,
    preview: preview::Preview,
    dialogs: dialogs::Dialogs,
    shows_cost: bool,
    deferred: Option<Command>,
}

impl Panels {
    /// The pixels that the panels leave to the picture.
    pub fn picture_size(&self) -> [u32; 2] {
        self.viewport.size
    }

    /// Where the picture goes, under all that the panels paint.
    pub fn viewport(&self) -> egui::Rect {
        self.viewport.rect
    }

    pub fn shows_cost(&self) -> bool {
        self.shows_cost
    }

    /// `reference` is the picture at full detail.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, reference: TextureId) {
        keys::obey(ui, editor, &mut self.deferred);
        fields::set_playhead(ui, editor.playback.clock.time());
        let room = ui.available_size();
        let frame = |x, y| Frame::new().inner_margin(Margin::symmetric(x, y));
        (self.shows_cost, editor.baker.is_watched) = (false, false);
        if editor.shows_panels && room.min_elem() >= 160.0 {
            Panel::top("menu").frame(frame(8, 3)).show(ui, |ui| menu::show(ui, editor));
            if room.x >= ROOM_FOR_INSPECTOR {
                let panel = Panel::right("inspector").frame(frame(10, 8));
                let panel = panel.default_size(372.0).size_range(320.0..=(0.6 * room.x).max(320.0));
                panel.show(ui, |ui| self.inspector.show(ui, editor));
                self.shows_cost = self.inspector.tab == inspector::Tab::Cost;
                editor.baker.is_watched = self.inspector.tab == inspector::Tab::Bake;
            }
            Panel::bottom("timeline").frame(frame(8, 6)).show(ui, |ui| timeline::show(ui, editor));
        }
        CentralPanel::no_frame().show(ui, |ui| {
            self.viewport.measure(ui);
            match editor.baker.is_watched {
                true => self.preview.show(ui, editor, self.viewport.rect),
                false => self.viewport.show(ui, editor, reference),
            }
            if editor.opening_frames > 0 {
                let words = format!("Opening {}…", editor.document().source().name());
                ui.painter().rect_filled(self.viewport.rect, 0, theme::WELL);
                controls::tag(ui, self.viewport.rect.center(), Align2::CENTER_CENTER, &words);
            }
            dialogs::notices(ui, editor, self.viewport.rect);
        });
        self.dialogs.show(ui, editor);
        editor.playback.clock.is_playing &= !fields::has_set_a_key(ui);
        let complaint = controls::take_complaint(ui);
        if self.deferred.is_some() || complaint.is_some() {
            ui.request_repaint();
        }
        if let Some(complaint) = complaint {
            self.deferred = None;
            editor.report::<()>(Err(Error::invalid(complaint)));
        }
        if !ui.input(|input| input.pointer.any_down()) {
            editor.playback.end_gesture();
        }
    }
}
