//! The JSON Schema of scene files, made from the tables that the reader uses.
//!
//! A value with several spellings has a list of types instead of an `anyOf`: each keyword applies
//! to its own type only, and an editor finds `properties`, `items` and the range in one place.

use serde_json::{Map, Value as Json, json};

use super::{
    field::{Blank, Choice, Describe, Field, Named, Record, Rule},
    keys::{
        AtlasKeys, AtlasOrPath, Control, EffectKeys, KindTable, LayerKeys, Lengths, LinearLod,
        RESPONSES, Rows, SceneKeys, SquadIndex, SwitchedTable, fields_of,
    },
    values::Sample,
};
use crate::{
    base::{
        bounds::Bounds,
        limits::{MAX_KEYFRAMES, MAX_KEYS, MAX_LAYERS},
    },
    fire::{
        Lod,
        effect::{Collide, Curve, Spread},
    },
    game::grid::Cell,
};

pub(super) fn of_scene() -> Json {
    let head = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Pyrelight scene",
        "description": "Fires, a camera, and perhaps a map with actors on it.",
    });
    with(head, SceneKeys::default().describe(Rule::new("scene")))
}

/// `base` with the keywords of `more` added or replaced.
fn with(mut base: Json, more: Json) -> Json {
    if let (Some(base), Json::Object(more)) = (base.as_object_mut(), more) {
        base.extend(more);
    }
    base
}

fn without(mut schema: Json, keywords: &[&str]) -> Json {
    if let Some(schema) = schema.as_object_mut() {
        schema.retain(|keyword, _| !keywords.contains(&keyword.as_str()));
    }
    schema
}

/// Lets `schema` have one more type.
fn or_type(mut schema: Json, other: &str) -> Json {
    let mut types =
        schema["type"].as_array().cloned().unwrap_or_else(|| vec![schema["type"].take()]);
    if !types.contains(&other.into()) {
        types.push(other.into());
    }
    with(schema, json!({ "type": types }))
}

/// A part of a larger value, which editors do not show on its own.
fn part(schema: &Json, description: &str) -> Json {
    with(without(schema.clone(), &["x-kind"]), json!({ "description": description }))
}

fn property(Field { rule, mut value, is_required, notes }: Field<'_>) -> (String, Json) {
    let mut schema = with(json!({ "description": notes.description }), value.get().describe(rule));
    if is_required || notes.is_derived {
        schema = without(schema, &["default"]);
    }
    let extensions = [
        ("x-kind", notes.is_path.then(|| "path".into())),
        ("x-unit", notes.unit.map(Json::from)),
        ("x-slider", notes.slider.map(Json::from)),
        ("x-log", notes.is_logarithmic.then_some(true.into())),
        ("x-color", rule.is_color.then_some(true.into())),
        ("x-derived", notes.is_derived.then_some(true.into())),
        ("x-group", notes.group.map(Json::from)),
    ];
    let given = extensions.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
    (rule.key.into(), with(schema, Json::Object(given.collect())))
}

fn table(fields: Vec<Field<'_>>) -> Json {
    let required = fields.iter().filter(|field| field.is_required);
    let required: Vec<_> = required.map(|field| field.rule.key).collect();
    let properties: Map<_, _> = fields.into_iter().map(property).collect();
    let schema = json!({
        "type": "object",
        "x-kind": "table",
        "properties": properties,
        "additionalProperties": false,
    });
    with(
        schema,
        if required.is_empty() {
            json!({ "default": {} })
        } else {
            json!({ "required": required })
        },
    )
}

fn range(kind: &str, Bounds { min, max }: Bounds) -> Json {
    let bound = |bound: f64| match kind {
        "integer" if bound > 0.0 => json!(bound as u64),
        "integer" => json!(bound as i64),
        _ => json!(bound),
    };
    json!({ "type": kind, "minimum": bound(min), "maximum": bound(max) })
}

fn scalar(kind: &str, rule: Rule, default: impl Into<Json>) -> Json {
    with(range(kind, rule.bounds), json!({ "x-kind": kind, "default": default.into() }))
}

fn vector<T: Into<Json> + Clone>(kind: &str, rule: Rule, default: &[T]) -> Json {
    let list = json!({
        "type": if rule.is_color { json!(["array", kind]) } else { json!("array") },
        "x-kind": "vector",
        "default": Json::from(default),
        "items": range(kind, rule.bounds),
        "minItems": default.len(),
        "maxItems": default.len(),
    });
    with(range(kind, rule.bounds), list)
}

/// The shortest decimal that gives `value`, so that 0.1 does not become 0.10000000149.
fn decimal(value: f32) -> f64 {
    value.to_string().parse().unwrap_or_default()
}

macro_rules! describe {
    ($($type:ty => |$value:pat_param, $rule:pat_param| $schema:expr;)*) => {$(
        impl Describe for $type {
            fn describe(&mut self, $rule: Rule) -> Json {
                let $value = self;
                $schema
            }
        }
    )*};
}

describe! {
    bool => |value, _| json!({ "type": "boolean", "x-kind": "boolean", "default": value });
    String => |value, _| json!({ "type": "string", "x-kind": "string", "default": value });
    super::style::HexColor => |_, rule| "#000000".to_owned().describe(rule);
    f32 => |value, rule| scalar("number", rule, decimal(*value));
    f64 => |value, rule| scalar("number", rule, *value);
    u32 => |value, rule| scalar("integer", rule, *value);
    u64 => |value, rule| scalar("integer", rule, *value);
    [f32; 3] => |value, rule| vector("number", rule, &value.map(decimal));
    [f64; 3] => |value, rule| vector("number", rule, value);
    [f64; 2] => |value, rule| vector("number", rule, value);
    [u32; 2] => |value, rule| vector("integer", rule, value);
    [u32; 4] => |value, rule| vector("integer", rule, value);
    Cell => |cell, rule| vector("integer", rule, &[cell.x, cell.y]);
    SquadIndex => |_, rule| optional(scalar("integer", Rule { bounds: Self::BOUNDS, ..rule }, 0));
    AtlasOrPath => |_, rule| or_type(AtlasKeys::default().describe(rule), "string");
    Rows => |_, _| json!({
        "type": ["array", "string"],
        "x-kind": "string",
        "default": [],
        "items": { "type": "string" },
    });
    Lod => |_, rule| with(LinearLod::default().describe(rule), json!({
        "type": ["string", "boolean", "object"],
        "x-kind": "lod",
        "default": "screen",
        "pattern": "^screen$",
    }));
    Collide => |value, _| {
        let mut schema = or_type(RESPONSES.describe(value), "boolean");
        schema["enum"] = schema["enum"].as_array().into_iter().flatten().cloned().chain([true.into(), false.into()]).collect();
        schema
    };
    // It shares the key `size` with a box, whose spellings the schema must allow too.
    Lengths<'_> => |_, rule| {
        let schema = Spread::<[f32; 3]>::from([0.5; 3]).describe(rule);
        with(or_type(schema, "number"), json!({ "minItems": 1 }))
    };
    EffectKeys => |_, rule| {
        Named::<LayerKeys>::default().describe(Rule { most: MAX_LAYERS, ..rule })
    };
}

/// What `false` switches off. `x-initial` is a value to switch it on with.
fn optional(schema: Json) -> Json {
    let initial = schema.get("default").map(|default| json!({ "x-initial": default }));
    let schema = with(schema, initial.unwrap_or_default());
    with(or_type(schema, "boolean"), json!({ "default": false, "x-optional": true }))
}

impl<T: Record> Describe for T {
    fn describe(&mut self, _: Rule) -> Json {
        table(self.fields())
    }
}

impl<T: Blank> Describe for Option<T> {
    fn describe(&mut self, rule: Rule) -> Json {
        let mut schema = T::blank().describe(rule);
        if schema["default"].as_f64().is_some_and(|blank| blank < rule.bounds.min) {
            schema["default"] = rule.bounds.min.max(1.0).into();
        }
        optional(schema)
    }
}

impl<T: Blank> Describe for Vec<T> {
    fn describe(&mut self, rule: Rule) -> Json {
        let items = T::blank().describe(rule);
        let list = json!({ "type": "array", "x-kind": "list", "default": [], "items": items });
        with(list, limit("maxItems", rule))
    }
}

impl<T: Blank> Describe for Named<T> {
    fn describe(&mut self, rule: Rule) -> Json {
        let names = json!({
            "type": "object",
            "x-kind": "names",
            "default": {},
            "additionalProperties": T::blank().describe(rule),
        });
        with(names, limit("maxProperties", rule))
    }
}

fn limit(keyword: &str, rule: Rule) -> Json {
    if rule.most == usize::MAX { Json::Null } else { json!({ keyword: rule.most }) }
}

impl<T: Sample> Describe for Spread<T> {
    fn describe(&mut self, rule: Rule) -> Json {
        let mean = self.mean.describe(rule);
        let variance = Rule { bounds: rule.bounds.of_variance(), is_color: true, ..rule };
        let spread = json!({
            "x-kind": if self.mean.parts().len() == 1 { "spread" } else { "spread3" },
            "properties": {
                "mean": part(&mean, "The middle of the range."),
                "variance": part(&self.variance.describe(variance), "Half the width of the range."),
            },
            "additionalProperties": false,
        });
        with(or_type(mean, "object"), spread)
    }
}

impl<T: Sample> Describe for Curve<T> {
    fn describe(&mut self, rule: Rule) -> Json {
        let mut constant = self.around(0.0).0;
        let spread = constant.describe(rule);
        let at = part(&range("number", Bounds::SHARE), "The fraction of the particle's life.");
        let value = part(&spread, "The value there.");
        let is_color = constant.mean.parts().len() > 1;
        // The items of a constant colour are numbers, and those of any other list are keys.
        let key = json!({
            "type": if is_color { json!(["array", "object", "number"]) } else { json!(["array", "object"]) },
            "items": [at, value],
            "minItems": 2,
            "maxItems": 2,
            "properties": { "at": at, "value": value },
            "required": ["at", "value"],
            "additionalProperties": false,
        });
        let ends = json!({
            "start": part(&spread, "The value at birth."),
            "end": part(&spread, "The value at death."),
        });
        let curve = json!({
            "x-kind": if is_color { "color-curve" } else { "curve" },
            "properties": with(spread["properties"].clone(), ends),
            "items": key,
            "minItems": 1,
            "maxItems": MAX_KEYS,
        });
        with(or_type(spread, "array"), curve)
    }
}

impl<T: PartialEq> Choice<T> {
    pub fn describe(&self, default: &T) -> Json {
        let words: Vec<_> = self.words.iter().map(|&(word, _)| word).collect();
        let default = self.words.iter().find(|(_, value)| value == default).map(|&(word, _)| word);
        choice(&words, default)
    }
}

fn choice(words: &[&str], default: Option<&str>) -> Json {
    json!({ "type": "string", "x-kind": "choice", "default": default, "enum": words })
}

impl<P: Describe, T: Sample> Describe for Control<'_, P, T> {
    fn describe(&mut self, rule: Rule) -> Json {
        let time = part(&range("number", Bounds::TIME), "In seconds.");
        let value = without(part(&T::default().describe(rule), "The value then."), &["default"]);
        let keys = json!({
            "description": "Values over time, with straight lines between them.",
            "type": "array",
            "items": {
                "type": "object",
                "properties": { "time": time, "value": value },
                "required": ["time", "value"],
                "additionalProperties": false,
            },
            "minItems": 1,
            "maxItems": MAX_KEYFRAMES,
        });
        let mut schema = or_type(self.plain.describe(rule), "object");
        schema["properties"]["keys"] = keys;
        with(schema, json!({ "x-control": true, "additionalProperties": false }))
    }
}

impl Describe for SwitchedTable<'_> {
    fn describe(&mut self, _: Rule) -> Json {
        optional(table(fields_of(self.0.switch_on())))
    }
}

impl Describe for KindTable<'_> {
    fn describe(&mut self, _: Rule) -> Json {
        let words = self.0.kinds();
        let default = words[0];
        let kind = with(json!({ "description": "Which shape." }), choice(&words, Some(default)));
        let (mut properties, mut kinds) = (Map::from_iter([("kind".into(), kind)]), Map::new());
        for (index, &word) in words.iter().enumerate() {
            self.0.set_kind(index);
            let fields = fields_of(self.0.keys());
            kinds.insert(word.into(), fields.iter().map(|field| field.rule.key).collect());
            properties.extend(fields.into_iter().map(property));
        }
        json!({
            "type": ["string", "object"],
            "x-kind": "shape",
            "default": default,
            "pattern": format!("^({})$", words.join("|")),
            "properties": properties,
            "required": ["kind"],
            "additionalProperties": false,
            "x-keys-by-kind": kinds,
        })
    }
}
