//! Small controls. Each that edits a value says whether it changed it.

use egui::{
    Align2, Button, Color32, Context, DragValue, Id, Pos2, Rect, Response, Sense, Shape, TextEdit,
    TextStyle, Ui, Vec2, WidgetText, pos2, vec2,
};

use super::{
    scale::Scale,
    theme::{ACCENT, DIM, EMBER, ROW, TEXT, WELL},
};
use crate::viewer::document::{curve::Spread, tree::rounded};

const LABEL_WIDTH: f32 = 88.0;

/// The name at the start of a row, which is bright if `is_set`.
pub fn label(ui: &mut Ui, text: &str, is_set: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(LABEL_WIDTH, ROW), Sense::CLICK);
    let (font, color) = (TextStyle::Body.resolve(ui.style()), if is_set { TEXT } else { DIM });
    ui.painter_at(rect).text(rect.left_center(), Align2::LEFT_CENTER, text, font, color);
    response
}

pub fn row<T>(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        label(ui, name, false);
        contents(ui)
    });
    row.inner
}

/// The width of each of `count` controls that share the rest of a row.
pub fn share_of_row(ui: &Ui, count: usize) -> f32 {
    let gaps = ui.spacing().item_spacing.x * (count as f32 - 1.0);
    ((ui.available_width() - gaps) / count as f32).floor().max(12.0)
}

/// `value` to four figures, but at least to the unit.
pub fn figures(value: f64) -> String {
    let magnitude = value.abs().max(1e-9).log10().floor() as i32;
    (rounded(value, (3 - magnitude).clamp(0, 9)) + 0.0).to_string()
}

const COMPLAINT: &str = "complaint";

/// The number in `text`, which may end in its unit. Anything else stores an error to show.
fn typed(context: &Context, text: &str, unit: &str) -> Option<f64> {
    let digits = text.trim().trim_end_matches(unit).replace(['_', ' '], "");
    let number = digits.parse().ok().filter(|number: &f64| number.is_finite());
    if number.is_none() && !digits.is_empty() {
        let why = if text.contains(',') { ": write a decimal point, not a comma" } else { "" };
        let complaint = format!("`{text}` is not a number{why}");
        context.data_mut(|data| data.insert_temp(Id::unique(COMPLAINT), complaint));
    }
    number
}

/// Why what was just typed into a bar was rejected, if it was.
pub fn take_complaint(context: &Context) -> Option<String> {
    context.data_mut(|data| data.remove_temp(Id::unique(COMPLAINT)))
}

/// A number on a bar: drag it, or click and type.
pub fn bar(ui: &mut Ui, value: &mut f64, scale: Scale, prefix: &str, width: f32) -> bool {
    let rect = Rect::from_min_size(ui.cursor().min, vec2(width, ROW));
    let [from, to] = [0.0, *value].map(|value| rect.left() + width * scale.share(value));
    let fill = ui.visuals().selection.bg_fill;
    ui.painter().rect_filled(rect, 3, WELL);
    ui.painter().rect_filled(
        Rect::from_x_y_ranges(from.min(to)..=from.max(to), rect.y_range()),
        3,
        fill,
    );

    let mut edited = *value;
    let shown = figures(edited);
    let suffix = match scale.unit {
        "" | "°" => scale.unit.to_owned(),
        unit => format!(" {}", unit.strip_prefix('1').unwrap_or(unit)),
    };
    let context = ui.ctx().clone();
    let drag = DragValue::new(&mut edited)
        .range(scale.bounds[0]..=scale.bounds[1])
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed(scale.speed(*value))
        .custom_formatter(|value, _| figures(value))
        // Leaving the text as it was must not round the value.
        .custom_parser(|text| if text == shown { None } else { typed(&context, text, scale.unit) })
        .prefix(prefix)
        .suffix(suffix)
        .clip_text(true);
    let response = ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        ui.spacing_mut().interact_size.x = width;
        let widgets = &mut ui.visuals_mut().widgets;
        widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
        widgets.hovered.weak_bg_fill = Color32::from_white_alpha(6);
        widgets.active.weak_bg_fill = Color32::from_white_alpha(10);
        ui.add_sized(rect.size(), drag)
    });
    let edited = if scale.is_whole { edited.round() } else { edited };
    let has_changed = response.inner.changed() && edited.is_finite() && edited != *value;
    if has_changed {
        *value = edited;
    }
    has_changed
}

/// Bars for the parts of a vector, which fill the row.
pub fn bars(ui: &mut Ui, parts: &mut [f64], scale: Scale, is_color: bool) -> bool {
    let mut has_changed = is_color && swatch(ui, parts);
    let width = share_of_row(ui, parts.len());
    let scale = if parts.len() > 3 { Scale { unit: "", ..scale } } else { scale };
    for part in parts {
        has_changed |= bar(ui, part, scale, "", width);
    }
    has_changed
}

/// A mean and its variance. It ends the row, and a vector's variance takes another.
pub fn spread(ui: &mut Ui, spread: &mut Spread, scale: Scale, is_color: bool) -> bool {
    if let ([mean], [variance]) = (&mut spread.mean[..], &mut spread.variance[..]) {
        let third = share_of_row(ui, 3);
        let width = (ui.available_width() - third - ui.spacing().item_spacing.x).floor();
        return bar(ui, mean, scale, "", width)
            | bar(ui, variance, scale.of_variance(*mean), "± ", third);
    }
    let rows = ui.vertical(|ui| {
        let means = ui.horizontal(|ui| bars(ui, &mut spread.mean, scale, is_color));
        let variances = ui.horizontal(|ui| {
            if is_color {
                ui.allocate_space(vec2(SWATCH_WIDTH, ROW));
            }
            let width = share_of_row(ui, spread.mean.len());
            let parts = spread.variance.iter_mut().zip(&spread.mean);
            parts.fold(false, |any, (part, &mean)| {
                any | bar(ui, part, scale.of_variance(mean), "± ", width)
            })
        });
        means.inner | variances.inner
    });
    rows.inner
}

const SWATCH_WIDTH: f32 = 30.0;

/// A colour picker for linear RGB. A colour brighter than 1 keeps its brightness.
fn swatch(ui: &mut Ui, color: &mut [f64]) -> bool {
    let brightness = color.iter().copied().fold(1.0, f64::max);
    let mut rgb = [0, 1, 2].map(|part| (color.get(part).unwrap_or(&0.0) / brightness) as f32);
    let picker = ui.scope(|ui| {
        ui.spacing_mut().interact_size.x = SWATCH_WIDTH;
        ui.color_edit_button_rgb(&mut rgb).changed()
    });
    if picker.inner {
        for (part, picked) in color.iter_mut().zip(rgb) {
            *part = rounded(f64::from(picked) * brightness, 3);
        }
    }
    picker.inner
}

/// A colour picker for a colour written as `#rrggbb`. It returns another if one is picked.
pub fn hex_swatch(ui: &mut Ui, written: &str) -> Option<String> {
    let digits = written.trim().trim_start_matches('#');
    let [r, g, b, _] = Color32::from_hex(&format!("#{digits}")).unwrap_or_default().to_array();
    let mut rgb = [r, g, b];
    let has_changed = ui.color_edit_button_srgb(&mut rgb).changed();
    has_changed.then(|| format!("#{:02x}{:02x}{:02x}", rgb[0], rgb[1], rgb[2]))
}

/// One of a few choices, side by side across the rest of the row.
pub fn segments<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) -> bool {
    let (before, width) = (*value, share_of_row(ui, choices.len()));
    for &(choice, name) in choices {
        let button = Button::new(name).selected(before == choice).truncate();
        if ui.add_sized([width, ROW], button).clicked() {
            *value = choice;
        }
    }
    *value != before
}

/// A line of text. It returns what was typed once the user leaves it.
pub fn text(ui: &mut Ui, value: &str, hint: &str) -> Option<String> {
    let id = ui.scope_id().with("text");
    let mut draft = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| value.to_owned());
    let edit = TextEdit::singleline(&mut draft).id(id).hint_text(hint);
    let response = ui.add_sized([ui.available_width(), ROW], edit);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response.lost_focus() && !is_cancelled && draft != value).then_some(draft)
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(egui::RichText::new(text.to_uppercase()).small().color(ACCENT));
}

pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(egui::RichText::new(text).weak()).wrap());
}

/// A square button that is lit while `is_on`.
pub fn toggle(ui: &mut Ui, text: impl Into<WidgetText>, is_on: bool) -> Response {
    ui.add_sized([ROW + 4.0, ROW], Button::new(text.into()).selected(is_on))
}

/// A button whose picture is polygons within a square from -1 to 1.
pub fn icon(ui: &mut Ui, polygons: &[&[[f32; 2]]]) -> Response {
    let response = ui.add(Button::new("").min_size(vec2(28.0, 22.0)));
    let middle = response.rect.center().round();
    for polygon in polygons {
        let points = polygon.iter().map(|&corner| middle + 5.0 * Vec2::from(corner)).collect();
        ui.painter().add(Shape::convex_polygon(points, TEXT, egui::Stroke::NONE));
    }
    response
}

/// Small text inside the corner of a plot.
pub fn caption(ui: &Ui, rect: Rect, corner: Align2, text: impl ToString) {
    let at = corner.pos_in_rect(&rect.shrink2(vec2(5.0, 3.0)));
    ui.painter().text(pos2(at.x, at.y), corner, text, TextStyle::Small.resolve(ui.style()), DIM);
}

/// Words over the picture.
pub fn tag(ui: &Ui, at: Pos2, anchor: Align2, text: &str) {
    let words = ui.painter().layout_no_wrap(text.into(), TextStyle::Body.resolve(ui.style()), TEXT);
    let rect = anchor.anchor_size(at, words.size());
    ui.painter().rect_filled(rect.expand2(vec2(5.0, 2.0)), 3, Color32::from_black_alpha(150));
    ui.painter().galley(rect.min, words, TEXT);
}

/// A bar for work on another thread, which keeps the window drawing until it ends.
pub fn progress(ui: &mut Ui, share: f32, what: &str) {
    let text = format!("{what}  {:.0}%", 100.0 * share);
    ui.add(
        egui::ProgressBar::new(share).desired_width(220.0).fill(EMBER).corner_radius(3).text(text),
    );
    ui.request_repaint_after_secs(0.1);
}

pub fn color_image(image: &pyrelight::Image) -> egui::ColorImage {
    let size = [image.width(), image.height()].map(|side| side as usize);
    egui::ColorImage::from_rgba_unmultiplied(size, image.pixels().as_flattened())
}

/// The whole of a texture.
pub fn picture(ui: &Ui, texture: &egui::TextureHandle, rect: Rect) {
    ui.painter().image(
        texture.id(),
        rect,
        Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
        Color32::WHITE,
    );
}
