//! Forms made from the schema. Each edits a copy of some values, and says whether it changed them.

use egui::{Color32, ComboBox, Context, Id, Response, RichText, Sense, Ui, vec2};
use serde_json::{Value, json};

use super::{
    controls::{self, bar, bars, label},
    curves,
    scale::Scale,
    theme::{ACCENT, ASH, DIM, EMBER, ROW},
    tracks::diamond,
};
use crate::viewer::document::{
    control::Control,
    curve::Spread,
    schema::initial,
    shapes,
    tree::{entries, get, items, number, numbers, remove, same, slot},
};

/// A longer list is better edited as text.
const LONGEST_LIST: usize = 48;

/// The time at which forms show and set controls, and whether one of them has set a key.
#[derive(Clone, Copy, Default)]
struct Playhead(f64, bool);

fn playhead(context: &Context) -> Playhead {
    context.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
}

pub fn set_playhead(context: &Context, time: f64) {
    context.data_mut(|data| data.insert_temp(Id::NULL, Playhead(time, false)));
}

/// Play must then pause, or a drag would leave a key in every frame.
pub fn has_set_a_key(context: &Context) -> bool {
    playhead(context).1
}

/// A row for each key of `schema` that `is_shown`.
pub fn record(
    ui: &mut Ui,
    schema: &Value,
    table: &mut Value,
    is_shown: &dyn Fn(&str, &Value) -> bool,
) -> bool {
    let mut has_changed = false;
    for (key, schema) in
        entries(&schema["properties"]).filter(|(key, schema)| is_shown(key, schema))
    {
        has_changed |= ui.push_id(key, |ui| field(ui, key, schema, table)).inner;
    }
    has_changed
}

pub fn all(_: &str, _: &Value) -> bool {
    true
}

fn field(ui: &mut Ui, key: &str, schema: &Value, table: &mut Value) -> bool {
    let written = get(table, key);
    let is_set = !written.is_null();
    // An optional name has nothing to start from when it is switched on, so it is just typed.
    let is_name = schema["x-initial"] == "";
    let is_optional = schema["x-optional"] == true && !is_name;
    let mut value = match written {
        Value::Null if is_optional => false.into(),
        Value::Null => initial(schema),
        Value::Bool(true) if is_optional => initial(schema),
        _ => written.clone(),
    };
    let mut is_reset = false;
    ui.visuals_mut().selection.bg_fill = if is_set { EMBER } else { ASH };
    let head = ui.horizontal(|ui| {
        is_reset = explain(label(ui, &key.replace('_', " "), is_set), key, schema, is_set);
        let mut is_on = value != false;
        if is_optional && ui.checkbox(&mut is_on, "").changed() {
            value = if is_on { initial(schema) } else { false.into() };
            // A default that is worked out from other keys can only be switched off by saying so.
            is_reset |= !is_on && schema["x-derived"] != true;
            return true;
        }
        if schema["x-control"] == true {
            return control(ui, schema, &mut value);
        }
        (is_on || !is_optional) && head(ui, schema, &mut value)
    });
    let has_changed = head.inner | (value != false && body(ui, schema, &mut value));
    if is_reset || (has_changed && is_name && value == "") {
        remove(table, key);
    } else if has_changed {
        *slot(table, key) = value;
    }
    has_changed || is_reset
}

/// Gives a label its tooltip and its menu, and says whether the key is to be reset.
fn explain(label: Response, key: &str, schema: &Value, is_set: bool) -> bool {
    let label = label.on_hover_ui(|ui| {
        ui.set_max_width(300.0);
        ui.label(RichText::new(key).monospace().color(ACCENT));
        ui.label(schema["description"].as_str().unwrap_or_default().replace('`', ""));
        let unit = schema["x-unit"].as_str().map(|unit| format!("In {unit}. "));
        let default = schema.get("default").map(|default| format!("Default: {default}. "));
        let reset = if is_set { "Right-click to reset." } else { "" };
        ui.weak(unit.unwrap_or_default() + &default.unwrap_or_default() + reset);
    });
    is_set && label.secondary_clicked()
}

/// A button for a key at the present time, and the value at that time.
fn control(ui: &mut Ui, schema: &Value, value: &mut Value) -> bool {
    let (Playhead(time, _), default) = (playhead(ui), initial(schema));
    let before = Control::read(value, &default);
    let (mut control, key) = (before.clone(), before.key_at(time).ok());
    let (rect, button) = ui.allocate_exact_size(vec2(14.0, ROW), Sense::CLICK);
    let edge = if control.is_keyed() || button.hovered() { ACCENT } else { DIM };
    diamond(ui.painter(), rect.center(), key.map_or(Color32::TRANSPARENT, |_| ACCENT), edge);
    if button.on_hover_text("Adds or removes a key at the present time").clicked() {
        match key {
            Some(index) => control.remove_key(index),
            None => _ = control.add_key(time),
        }
    }
    let mut now = control.at(time).write();
    if head(ui, schema, &mut now) {
        control.set(time, Spread::read(&now, &default));
    }
    if control != before {
        *value = control.write();
        ui.data_mut(|data| data.insert_temp(Id::NULL, Playhead(time, control.is_keyed())));
    }
    control != before
}

/// The controls on the label's row.
fn head(ui: &mut Ui, schema: &Value, value: &mut Value) -> bool {
    let (scale, default) = (Scale::of(schema), initial(schema));
    let is_color = schema["x-color"] == true;
    let write = |parts: &[f64]| -> Vec<Value> {
        parts
            .iter()
            .map(|&part| if scale.is_whole { (part as i64).into() } else { number(part) })
            .collect()
    };
    let edited = match schema["x-kind"].as_str().unwrap_or_default() {
        "boolean" => {
            let mut is_on = *value == true;
            ui.checkbox(&mut is_on, "").changed().then(|| is_on.into())
        }
        "number" | "integer" => {
            let mut number = Spread::read(value, &default).mean[0];
            bar(ui, &mut number, scale, "", ui.available_width())
                .then(|| write(&[number]).remove(0))
        }
        "vector" => {
            let mut parts = Spread::read(value, &default).mean;
            bars(ui, &mut parts, scale, is_color).then(|| write(&parts).into())
        }
        "spread" | "spread3" => {
            let mut spread = Spread::read(value, &default);
            controls::spread(ui, &mut spread, scale, false).then(|| spread.write())
        }
        "curve" | "color-curve" => return curves::form(ui, schema, value),
        "string" | "path" => {
            let (text, is_optional) =
                (value.as_str().unwrap_or_default(), schema["x-optional"] == true);
            let is_hex = default.as_str().is_some_and(|usual| usual.starts_with('#'));
            let picked = is_hex.then(|| controls::hex_swatch(ui, text)).flatten();
            let hint = if is_optional && *value != false { "the default" } else { "none" };
            picked.or(controls::text(ui, text, hint)).map(Value::from)
        }
        "choice" if *value == false => choice(ui, &"off".into(), &schema["enum"]).map(Value::from),
        "choice" => choice(ui, value, &schema["enum"]).map(Value::from),
        "shape" => choice(ui, shape_kind(value), &schema["properties"]["kind"]["enum"])
            .map(|kind| shapes::of_kind(&kind, &schema["x-keys-by-kind"][&kind], value)),
        "lod" => {
            let mut mode = if value.is_object() { 2 } else { usize::from(*value != false) };
            let modes = [(0, "off"), (1, "screen"), (2, "linear")];
            let values = [false.into(), "screen".into(), json!({})];
            controls::segments(ui, &mut mode, &modes).then(|| values[mode].clone())
        }
        "list" => ui.button("Add").clicked().then(|| {
            let mut list = items(value).to_vec();
            let mut item = list.last().cloned().unwrap_or_else(|| initial(&schema["items"]));
            if !list.is_empty() && schema["items"]["properties"].get("time").is_some() {
                *slot(&mut item, "time") = number(numbers(get(&item, "time"), 1)[0] + 1.0);
            }
            list.push(item);
            list.into()
        }),
        _ => None,
    };
    edited.map(|edited| *value = edited).is_some()
}

/// The controls under the label's row.
fn body(ui: &mut Ui, schema: &Value, value: &mut Value) -> bool {
    let mut nested = |value: &mut Value, is_shown: &dyn Fn(&str, &Value) -> bool| {
        ui.indent("keys", |ui| record(ui, schema, value, is_shown)).inner
    };
    match schema["x-kind"].as_str().unwrap_or_default() {
        "table" => nested(value, &all),
        "lod" if value.is_object() => nested(value, &all),
        "shape" => {
            let kind = shape_kind(value).as_str().unwrap_or_default().to_lowercase();
            shapes::spell_out(value);
            let keys = items(&schema["x-keys-by-kind"][&kind]);
            !keys.is_empty() && nested(value, &|key, _| keys.contains(&key.into()))
        }
        "curve" | "color-curve" => curves::editor(ui, schema, value),
        "names" => {
            let (schema, mut has_changed) = (&schema["additionalProperties"], false);
            for (name, keys) in value.as_object_mut().into_iter().flatten() {
                ui.weak(name);
                has_changed |= ui.push_id(name, |ui| body(ui, schema, keys)).inner;
            }
            has_changed
        }
        "list" if !items(value).is_empty() => {
            ui.indent("items", |ui| list(ui, &schema["items"], value)).inner
        }
        _ => false,
    }
}

fn shape_kind(shape: &Value) -> &Value {
    if shape.is_object() { get(shape, "kind") } else { shape }
}

fn list(ui: &mut Ui, schema: &Value, value: &mut Value) -> bool {
    let Some(list) = value.as_array_mut() else { return false };
    let (mut has_changed, mut removed) = (false, None);
    for (index, item) in list.iter_mut().enumerate().take(LONGEST_LIST) {
        ui.push_id(index, |ui| {
            ui.horizontal(|ui| {
                if controls::toggle(ui, "×", false).on_hover_text("Remove").clicked() {
                    removed = Some(index);
                }
                ui.weak(index.to_string());
                has_changed |= head(ui, schema, item);
            });
            has_changed |= body(ui, schema, item);
        });
    }
    if list.len() > LONGEST_LIST {
        controls::note(ui, format!("{} more are in the file.", list.len() - LONGEST_LIST));
    }
    removed.map(|index| list.remove(index)).is_some() || has_changed
}

/// A drop-down list of words, which returns another one if it is picked.
pub fn choice(ui: &mut Ui, value: &Value, words: &Value) -> Option<String> {
    let (current, mut picked) = (value.as_str().unwrap_or_default(), None);
    let list =
        ComboBox::from_id_salt("choice").width(ui.available_width()).height(420.0).truncate();
    list.selected_text(current).show_ui(ui, |ui| {
        for word in items(words).iter().filter_map(Value::as_str) {
            if ui.selectable_label(same(word, current), word).clicked() && !same(word, current) {
                picked = Some(word.to_owned());
            }
        }
    });
    picked
}
