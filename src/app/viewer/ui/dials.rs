//! A few plain sliders that each change the whole fire.

use egui::{Button, Color32, Rgba, Sense, Stroke, Ui, ecolor::Hsva, pos2, vec2};
use serde_json::Value;

use super::{
    controls::{self, bar, label},
    curves::strip,
    scale::Scale,
    theme::{EMBER, ROW, WELL},
};
use crate::viewer::{
    document::{
        curve::Spread,
        dials::Dial,
        schema,
        tree::{Address, get, items, remove, rounded, significant, slot},
    },
    editor::Editor,
};

const SMOKE: Scale = Scale::times([0.05, 20.0]);
const WILDNESS: Scale = Scale::times([0.2, 5.0]);
/// The rest of a long list of bands is in the scene tab.
const MOST_BANDS: usize = 8;

#[derive(Default)]
pub struct Dials {
    /// The layers and the dial's setting when a drag began, so that rounding does not build up.
    held: Option<(Value, f64)>,
}

fn row(ui: &mut Ui, (name, hint): (&str, &str), contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.visuals_mut().selection.bg_fill = EMBER;
        label(ui, name, true).on_hover_text(hint);
        ui.push_id(name, contents);
    });
}

impl Dials {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let fire = editor.subject();
        if let Some(fire) = fire {
            let size = ("size", "The fire's scale. A larger fire also moves more slowly.");
            row(ui, size, |ui| control(ui, editor, fire, "scale"));
            let power = ("power", "The share of its full strength. At 0 it is out.");
            row(ui, power, |ui| control(ui, editor, fire, "strength"));
        }
        let smoke = ("smoke", "Multiplies the thickness of every smoke layer.");
        row(ui, smoke, |ui| self.dial(ui, editor, Dial::Smoke, SMOKE));
        let wildness = ("wildness", "Multiplies the turbulence and wrinkles of every layer.");
        row(ui, wildness, |ui| self.dial(ui, editor, Dial::Wildness, WILDNESS));
        let bands = Address::of("style").join("bands");
        if !items(bands.get(editor.document().values())).is_empty() {
            row(
                ui,
                ("colour", "The style's bands, from the dimmest fire to the brightest."),
                |ui| {
                    swatches(ui, editor, &bands);
                },
            );
        } else if let Some(fire) = fire {
            row(ui, ("colour", "Replaces the fire's own colours with one hue."), |ui| {
                hue(ui, editor, fire);
            });
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.held = None;
        }
    }

    fn dial(&mut self, ui: &mut Ui, editor: &mut Editor, dial: Dial, scale: Scale) {
        let (document, effect) = (editor.document(), editor.effect());
        let layers = document.layers(&effect).unwrap_or(&Value::Null);
        let Some(setting) = dial.setting(layers, document.usual_layers(&effect)) else {
            ui.weak("no layer has any");
            return;
        };
        let mut wanted = significant(setting, 2);
        if bar(ui, &mut wanted, scale, "× ", ui.available_width()) {
            let (layers, setting) = self.held.get_or_insert_with(|| (layers.clone(), setting));
            let turned = dial.turned(layers, wanted / *setting);
            editor.edit(|document| document.edit_effect(&effect, |layers| *layers = turned));
        }
    }
}

fn control(ui: &mut Ui, editor: &mut Editor, fire: usize, name: &'static str) {
    let mut value = editor.document().control(Some(fire), name).at(editor.playback.clock.time());
    let (scale, is_size) = (Scale::of(&schema::emitter()["properties"][name]), name == "scale");
    if bar(ui, &mut value.mean[0], scale, if is_size { "× " } else { "" }, ui.available_width()) {
        editor.set_control((Some(fire), name), value);
        if is_size && get(&editor.document().emitters()[fire], "froude").is_null() {
            editor.edit(|document| {
                document.edit_fire(fire, |keys| *slot(keys, "froude") = true.into())
            });
        }
    }
}

fn swatches(ui: &mut Ui, editor: &mut Editor, bands: &Address) {
    let colors = items(bands.get(editor.document().values())).to_vec();
    ui.spacing_mut().interact_size.x = controls::share_of_row(ui, colors.len().min(MOST_BANDS));
    for (index, written) in colors.iter().take(MOST_BANDS).enumerate() {
        if let Some(picked) = controls::hex_swatch(ui, written.as_str().unwrap_or_default()) {
            editor.set(&bands.join(index), picked.into());
        }
    }
}

/// The tint of a hue. Dark hues are raised, so that a blue fire is not much dimmer than a yellow.
fn tint(hue: f32) -> [f64; 3] {
    let rgb = Hsva::new(hue, 1.0, 1.0, 1.0).to_rgb().map(|part| 0.04 + 0.96 * part * part);
    let luminance = 0.21 * rgb[0] + 0.72 * rgb[1] + 0.07 * rgb[2];
    rgb.map(|part| rounded((0.6 * part / luminance.powf(0.25)).into(), 2))
}

fn hue_of(tint: &[f64]) -> f32 {
    let most = tint.iter().copied().fold(1e-6, f64::max);
    let part = |index: usize| (((tint[index] / most - 0.04) / 0.96).max(0.0) as f32).sqrt();
    Hsva::from_rgb([0, 1, 2].map(part)).h
}

fn hue(ui: &mut Ui, editor: &mut Editor, fire: usize) {
    let control = editor.document().control(Some(fire), "tint");
    let now = control.at(editor.playback.clock.time());
    let is_tinted = get(&editor.document().emitters()[fire], "saturation").as_f64() == Some(0.0);
    let natural = ui.add_sized(
        [controls::share_of_row(ui, 4), ROW],
        Button::new("natural").selected(!is_tinted),
    );
    if natural.clicked() {
        let reset =
            |keys: &mut Value| ["tint", "saturation"].into_iter().for_each(|key| remove(keys, key));
        editor.edit(|document| document.edit_fire(fire, reset));
    }
    let (rect, strip_response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK | Sense::DRAG);
    ui.painter().add(strip((0..=36).map(|step| {
        let hue = step as f32 / 36.0;
        let (x, [r, g, b]) = (rect.lerp_inside([hue, 0.0]).x, tint(hue).map(|part| part as f32));
        let [r, g, b] = [r, g, b].map(|part| 0.12 + 0.55 * part / r.max(g).max(b));
        (pos2(x, rect.top() + 4.0), pos2(x, rect.bottom() - 4.0), Rgba::from_rgb(r, g, b).into())
    })));
    if is_tinted {
        let middle = rect.lerp_inside([hue_of(&now.mean), 0.5]);
        ui.painter().circle(middle, 6.0, Color32::WHITE, Stroke::new(2.0, WELL));
    }
    if let Some(pointer) = strip_response.interact_pointer_pos() {
        let hue = ((pointer.x - rect.left()) / rect.width()).clamp(0.0, 0.995);
        editor.set_control((Some(fire), "tint"), Spread { mean: tint(hue).into(), ..now });
        editor.edit(|document| {
            document.edit_fire(fire, |keys| *slot(keys, "saturation") = 0.0.into())
        });
    }
}
