//! The scene schema, which gives every key's default, range and meaning.

use std::sync::LazyLock;

use pyrelight::Scene;
use serde_json::Value;

/// The keys at the top of a scene.
pub fn scene() -> &'static Value {
    static SCHEMA: LazyLock<Value> =
        LazyLock::new(|| serde_json::from_str(&Scene::schema()).unwrap_or_default());
    &SCHEMA
}

pub fn layer() -> &'static Value {
    &scene()["properties"]["effect"]["additionalProperties"]["additionalProperties"]
}

pub fn emitter() -> &'static Value {
    &scene()["properties"]["emitter"]["items"]
}

pub fn flow() -> &'static Value {
    &scene()["properties"]["flow"]["additionalProperties"]
}

/// A value to start from: the default, or for what is off by default, what it is when on.
pub fn initial(schema: &Value) -> Value {
    // The default of an optional key is `false`, which would leave it off.
    let given = schema.get(if schema["x-optional"] == true { "x-initial" } else { "default" });
    if schema["x-optional"] == true && schema["x-kind"] == "integer" {
        return (schema["x-slider"][0].as_f64().unwrap_or_default() as i64).into();
    }
    given.cloned().unwrap_or_else(|| match schema["x-kind"].as_str() {
        Some("vector") => vec![0.0; schema["minItems"].as_u64().unwrap_or(3) as usize].into(),
        Some("number") => schema["minimum"].as_f64().unwrap_or_default().max(0.0).into(),
        Some("table") => serde_json::Map::new().into(),
        Some("boolean") => false.into(),
        _ => "".into(),
    })
}
