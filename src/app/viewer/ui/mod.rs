//! The panels. They show a studio and ask it for changes, and keep only what is theirs: the open
//! tab, the selected layer, a drag in progress.

mod browser;
mod controls;
mod cost;
mod curves;
mod dialogs;
mod fields;
mod inspector;
mod keys;
mod layers;
mod menu;
mod schema;
#[cfg(test)]
mod tests;
pub mod theme;
mod timeline;
mod viewport;

use egui::{CentralPanel, Frame, Margin, Panel, TextureId, Ui};

use pyrelight::Error;

use super::studio::{Command, Studio};

/// A window narrower than this, in points, has room for the fire alone.
const ROOM_FOR_INSPECTOR: f32 = 520.0;

#[derive(Default)]
pub struct Panels {
    inspector: inspector::Inspector,
    viewport: viewport::Viewport,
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
    pub fn show(&mut self, ui: &mut Ui, studio: &mut Studio, reference: TextureId) {
        keys::obey(ui, studio, &mut self.deferred);
        let room = ui.available_size();
        let frame = |x, y| Frame::new().inner_margin(Margin::symmetric(x, y));
        self.shows_cost = false;
        if studio.shows_panels && room.min_elem() >= 160.0 {
            Panel::top("menu").frame(frame(8, 3)).show(ui, |ui| menu::show(ui, studio));
            if room.x >= ROOM_FOR_INSPECTOR {
                let panel = Panel::right("inspector").frame(frame(10, 8));
                let panel = panel.default_size(372.0).size_range(320.0..=(0.6 * room.x).max(320.0));
                panel.show(ui, |ui| self.inspector.show(ui, studio));
                self.shows_cost = self.inspector.tab == inspector::Tab::Cost;
            }
            Panel::bottom("timeline").frame(frame(8, 6)).show(ui, |ui| timeline::show(ui, studio));
        }
        CentralPanel::no_frame().show(ui, |ui| {
            self.viewport.show(ui, studio, reference);
            dialogs::notices(ui, studio, self.viewport.rect);
        });
        self.dialogs.show(ui, studio);
        let complaint = controls::take_complaint(ui);
        if self.deferred.is_some() || complaint.is_some() {
            ui.request_repaint();
        }
        if let Some(complaint) = complaint {
            self.deferred = None;
            studio.report::<()>(Err(Error::invalid(complaint)));
        }
        if !ui.input(|input| input.pointer.any_down()) {
            let outcome = studio.session.end_gesture();
            studio.report(outcome);
        }
    }
}
