//! The baked sheet in place of the picture: one cell playing, beside all of them.

use std::sync::{Arc, Weak};

use egui::{
    Align2, Id, Rect, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, UiBuilder,
    Vec2, vec2,
};
use glam::{DMat3, DVec3};
use pyrelight::{Image, Sun, export::Sheet};

use super::{
    controls::{self, figures, tag},
    handles::gizmo,
    theme::{ACCENT, LINE, WELL},
};
use crate::viewer::{
    bake::cells::{Background, Layer, flattened},
    editor::Editor,
};

/// The most pixels along a side of a texture that is shown.
const MOST_PIXELS: u32 = 1024;
/// Seconds for which a sheet that does not loop rests on its last cell.
const REST: f64 = 0.3;

pub struct Preview {
    layer: Layer,
    /// Whether the colours are lit from the six-way maps, when there are any.
    is_relit: bool,
    /// Towards the light, with z towards the camera.
    light: DVec3,
}

impl Default for Preview {
    fn default() -> Self {
        Self { layer: Layer::Colors, is_relit: true, light: DVec3::new(-0.6, 0.7, 0.4) }
    }
}

/// All that a texture depends on, besides its sheet. Without a cell, it shows them all.
#[derive(Clone, Copy, PartialEq)]
struct Content {
    layer: Layer,
    cell: Option<u32>,
    background: Background,
    light: Option<DVec3>,
}

impl Content {
    fn image(self, sheet: &Sheet) -> Option<Image> {
        let Some((light, cell)) = self.light.zip(self.cell) else {
            return flattened((sheet, self.layer), self.cell, self.background, MOST_PIXELS).ok();
        };
        let sun = Sun::new(light.with_z(-light.z).as_vec3().into(), Sun::default().color);
        sheet.relight(cell, sun, self.background.color)
    }

    /// Draws it, from a texture that is made anew only if it would differ.
    fn paint(self, ui: &Ui, sheet: &Arc<Sheet>, rect: Rect) -> Option<()> {
        let id = Id::unique(("preview", self.cell.is_some()));
        let kept: Option<(Weak<Sheet>, Self, TextureHandle)> = ui.data(|data| data.get_temp(id));
        let of = Arc::downgrade(sheet);
        let texture = match kept {
            Some((was_of, content, texture)) if was_of.ptr_eq(&of) && content == self => texture,
            _ => {
                let image = self.image(sheet)?;
                // The pixels of a small sprite are meant to be seen.
                let is_sprite = rect.height() >= 5.0 * image.height() as f32;
                let filter =
                    if is_sprite { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
                let texture = ui.load_texture("preview", controls::color_image(&image), filter);
                ui.data_mut(|data| data.insert_temp(id, (of, self, texture.clone())));
                texture
            }
        };
        controls::picture(ui, &texture, rect);
        ui.painter().rect_stroke(rect, 0, Stroke::new(1.0, LINE), StrokeKind::Outside);
        Some(())
    }
}

/// The largest rectangle of the shape of `size` in the middle of `room`.
fn fitted(room: Rect, size: Vec2) -> Rect {
    Rect::from_center_size(room.center(), size * (room.size() / size).min_elem().max(0.0))
}

impl Preview {
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, rect: Rect) {
        ui.allocate_rect(rect, Sense::HOVER);
        let Some(sheet) = editor.baker.sheet() else {
            // Until there is a sheet, the last picture of the scene stays.
            return;
        };
        ui.painter().rect_filled(rect, 0, WELL);
        let has_six_way = sheet.map("six-way-a").is_some();
        let strip = rect.shrink(8.0).with_max_y(rect.top() + 30.0);
        ui.scope_builder(UiBuilder::new().max_rect(strip), |ui| {
            ui.horizontal(|ui| self.choices(ui, sheet, has_six_way));
        });

        let flipbook = sheet.flipbook();
        let [grid, cell] =
            [flipbook.grid, flipbook.cell].map(|two| Vec2::from(two.map(|n| n as f32)));
        let room = rect.shrink2(vec2(8.0, 44.0));
        let (left, right) = room.split_left_right_at_fraction(0.58);
        let (playing, whole) =
            (fitted(left.shrink(6.0), cell), fitted(right.shrink(6.0), grid * cell));
        let lap = sheet.seconds + if sheet.looped { 0.0 } else { REST };
        let index = sheet.cell_at(editor.playback.clock.time() % lap);
        let is_relit = has_six_way && self.is_relit && self.layer == Layer::Colors;
        let all = Content {
            layer: self.layer,
            cell: None,
            background: editor.baker.background,
            light: None,
        };
        Content { cell: Some(index), light: is_relit.then_some(self.light), ..all }
            .paint(ui, sheet, playing);
        all.paint(ui, sheet, whole);

        let place = vec2((index % flipbook.grid[0]) as f32, (index / flipbook.grid[0]) as f32);
        let current =
            Rect::from_min_size(whole.min + whole.size() / grid * place, whole.size() / grid);
        ui.painter().rect_stroke(current, 0, Stroke::new(1.0, ACCENT), StrokeKind::Inside);
        let pixels = grid * cell;
        let fps = figures((f64::from(flipbook.cells()) / sheet.seconds * 10.0).round() / 10.0);
        let once = if sheet.looped { "in a loop" } else { "once" };
        let words = match editor.baker.is_up_to_date(editor.document()) {
            true => format!("{}×{} px, {fps} cells a second, {once}", pixels.x, pixels.y),
            false => "an earlier or coarser bake".into(),
        };
        tag(ui, whole.center_bottom() + vec2(0.0, 8.0), Align2::CENTER_TOP, &words);
        if is_relit {
            let ball =
                (playing.center(), 0.45 * playing.size().max_elem().min(left.size().min_elem()));
            let dragged = gizmo::light(ui, (rect, ball), DMat3::IDENTITY, self.light);
            self.light = dragged.unwrap_or(self.light);
        }
    }

    fn choices(&mut self, ui: &mut Ui, sheet: &Sheet, has_six_way: bool) {
        if !Layer::all(sheet).any(|layer| layer == self.layer) {
            self.layer = Layer::Colors;
        }
        if Layer::all(sheet).count() == 1 {
            return;
        }
        if has_six_way {
            let mut is_on = self.is_relit && self.layer == Layer::Colors;
            if ui.toggle_value(&mut is_on, "relit").clicked() {
                (self.is_relit, self.layer) = (true, Layer::Colors);
            }
        }
        for layer in Layer::all(sheet) {
            let is_on = self.layer == layer && !(has_six_way && self.is_relit);
            if ui.selectable_label(is_on, layer.name()).clicked() {
                (self.is_relit, self.layer) = (!has_six_way, layer);
            }
        }
    }
}
