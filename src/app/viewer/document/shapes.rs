//! A layer's `shape`, between its several spellings and one that forms and handles can edit.

use serde_json::{Value, json};

use super::{
    solids::FIRST_MESH,
    tree::{get, items, numbers, same, slot, vector},
};

/// Makes it a table. An image's `size`, whose one number is only its width, becomes three numbers.
pub fn spell_out(shape: &mut Value) {
    if shape.is_string() {
        *shape = json!({ "kind": shape });
    }
    if get(shape, "kind").as_str().is_some_and(|kind| same(kind, "image")) {
        let size = get(shape, "size");
        let size = if size.is_array() {
            numbers(size, 3)
        } else {
            vec![size.as_f64().unwrap_or(1.0), 0.0, 0.0]
        };
        *slot(shape, "size") = vector(&size);
    }
}

/// A shape of another `kind`, which takes these `keys`. It keeps those of `old` that mean the same.
pub fn of_kind(kind: &str, keys: &Value, old: &Value) -> Value {
    let mut shape = json!({ "kind": kind });
    for key in items(keys).iter().filter_map(Value::as_str) {
        match key {
            "file" => shape[key] = if kind == "mesh" { FIRST_MESH } else { "logo" }.into(),
            "size" => {}
            _ if get(old, key).is_null() => {}
            _ => shape[key] = get(old, key).clone(),
        }
    }
    shape
}
