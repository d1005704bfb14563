//! Looking things up in a scene's values. Keys match in any letter case, as they do in files.

use serde_json::{Map, Value};

/// Whether two keys or words are the same to the scene reader.
pub fn same(a: &str, b: &str) -> bool {
    a == b || a.to_lowercase() == b.to_lowercase()
}

/// The entries of a table, or none if it is not one.
pub fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

/// The items of a list, or none if it is not one.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The value at `key`, which is null if there is none.
pub fn get<'a>(table: &'a Value, key: &str) -> &'a Value {
    entries(table).find(|(name, _)| same(name, key)).map_or(&Value::Null, |(_, value)| value)
}

/// Whether an optional table is there and not switched off.
pub fn is_on(value: &Value) -> bool {
    !matches!(value, Value::Null | Value::Bool(false))
}

/// The value at `key`, if there is one.
pub fn get_mut<'a>(table: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    table.as_object_mut()?.iter_mut().find(|(name, _)| same(name, key)).map(|(_, value)| value)
}

/// The place for `key`, made if need be. What is not a table becomes an empty one first.
pub fn slot<'a>(table: &'a mut Value, key: &str) -> &'a mut Value {
    if !table.is_object() {
        *table = Map::new().into();
    }
    let name = entries(table).map(|(name, _)| name.as_str()).find(|name| same(name, key));
    let name = name.unwrap_or(key).to_owned();
    &mut table[name]
}

/// Removes `key`, keeping the order of the rest.
pub fn remove(table: &mut Value, key: &str) {
    if let Some(table) = table.as_object_mut() {
        table.retain(|name, _| !same(name, key));
    }
}

/// `stem`, or the first of `stem-2`, `stem-3` and so on that is not taken.
pub fn unused_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = stem.to_owned();
    for number in 2.. {
        if !is_taken(&name) {
            break;
        }
        name = format!("{stem}-{number}");
    }
    name
}

/// The parts of a vector. One number stands for all of them, and what is missing is 0.
pub fn numbers(value: &Value, count: usize) -> Vec<f64> {
    let part = |index| value.as_f64().or(value[index].as_f64()).unwrap_or_default();
    (0..count).map(part).collect()
}

/// A number as a person would write it: large whole ones have no point.
pub fn number(value: f64) -> Value {
    let is_count = value.fract() == 0.0 && (100.0..1e15).contains(&value.abs());
    // Adding zero turns -0.0 into 0.0.
    if is_count { (value as i64).into() } else { (value + 0.0).into() }
}

/// One number, or a list of several.
pub fn vector(parts: &[f64]) -> Value {
    match parts {
        [only] => number(*only),
        _ => parts.iter().map(|&part| number(part)).collect(),
    }
}

/// `value` to so many decimals, so that a drag does not write seventeen digits.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals.abs());
    if decimals < 0 { (value / scale).round() * scale } else { (value * scale).round() / scale }
}

/// `value` to so many significant figures.
pub fn significant(value: f64, figures: i32) -> f64 {
    rounded(value, figures - 1 - value.abs().max(1e-12).log10().floor() as i32)
}

/// The way to a value: keys of tables, and places in lists.
#[derive(Clone, Debug, Default, Hash, PartialEq)]
pub struct Address(Vec<String>);

impl Address {
    pub fn of(key: &str) -> Self {
        Self(vec![key.into()])
    }

    pub fn item(list: &str, index: usize) -> Self {
        Self::of(list).join(index)
    }

    #[must_use]
    pub fn join(&self, step: impl ToString) -> Self {
        Self([&self.0[..], &[step.to_string()]].concat())
    }

    /// The name of the effect that it leads into, if it does.
    pub fn effect(&self) -> Option<&str> {
        self.0.get(1).filter(|_| same(&self.0[0], "effect")).map(String::as_str)
    }

    /// The value there, which is null if there is none.
    pub fn get<'a>(&self, root: &'a Value) -> &'a Value {
        self.0.iter().fold(root, |value, step| match step.parse::<usize>() {
            Ok(index) if value.is_array() => &value[index],
            _ => get(value, step),
        })
    }

    /// The place for the value, made if need be.
    pub fn slot<'a>(&self, root: &'a mut Value) -> &'a mut Value {
        self.0.iter().fold(root, |value, step| match step.parse::<usize>() {
            Ok(index) if index < items(value).len() => &mut value[index],
            _ => slot(value, step),
        })
    }
}
