//! Colours and spacing: quiet greys, so that the fire is the brightest thing in the window.

use egui::{Color32, Context, CornerRadius, FontId, Stroke, TextStyle, Theme, vec2};

pub const PANEL: Color32 = Color32::from_rgb(29, 29, 33);
pub const WELL: Color32 = Color32::from_rgb(17, 17, 20);
pub const LINE: Color32 = Color32::from_rgb(52, 52, 59);
pub const TEXT: Color32 = Color32::from_rgb(228, 226, 222);
pub const DIM: Color32 = Color32::from_rgb(152, 151, 156);
pub const ACCENT: Color32 = Color32::from_rgb(255, 158, 66);
/// The accent as a background for text.
pub const EMBER: Color32 = Color32::from_rgb(128, 68, 28);
/// The fill of a value that the scene leaves at its default.
pub const ASH: Color32 = Color32::from_rgb(72, 72, 82);
pub const ERROR: Color32 = Color32::from_rgb(255, 128, 120);
pub const ERROR_GROUND: Color32 = Color32::from_rgb(72, 20, 24);
pub const NOTICE_GROUND: Color32 = Color32::from_rgb(62, 50, 22);
/// The height of a row of controls.
pub const ROW: f32 = 20.0;

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    // A press is timed by frames, so one slow frame would otherwise swallow a click.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.style_mut_of(Theme::Dark, |style| {
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(17.0));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.spacing.item_spacing = vec2(4.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size.y = ROW;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.selection.bg_fill = EMBER;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.weak_text_color = Some(DIM);
        // A caret that blinks would keep a paused viewer drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = LINE;
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) =
            (ASH, Color32::from_rgb(46, 46, 53));
        for state in [&mut widgets.noninteractive, &mut widgets.inactive] {
            state.fg_stroke.color = TEXT;
        }
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            (state.corner_radius, state.expansion) = (CornerRadius::same(3), 0.0);
        }
    });
}
