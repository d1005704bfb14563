//! Between TOML text and plain values. Writing back touches only what differs, so the user's
//! comments, order and spelling of numbers survive.

use pyrelight::{Error, Result};
use serde_json::{Map, Value as Json};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::tree::{items, same};

fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        Error::invalid(format!("this text cannot be edited here: {}", error.message()))
    })
}

/// The values in `text`.
pub fn read(text: &str) -> Result<Json> {
    Ok(of_table(parse(text)?.as_table()))
}

/// `text`, changed as little as will make it say `values`.
pub fn write(text: &str, values: &Json) -> Result<String> {
    let mut document = parse(text)?;
    if let Some(values) = values.as_object() {
        merge_table(document.as_table_mut(), values, Level::Root);
    }
    Ok(document.to_string())
}

/// `text` with the tables of one effect of `other` after it, comments and all.
pub fn append_effect(text: &str, other: &str, name: &str) -> Result<String> {
    let mut other = parse(other)?;
    other.retain(|key, _| same(key, "effect"));
    other.set_trailing("");
    if let Some(effects) = child(other.as_item_mut(), "effect").and_then(Item::as_table_mut) {
        effects.retain(|key, _| same(key, name));
        effects.set_implicit(true);
    }
    let joined = format!("{}\n\n{}", text.trim_end(), other.to_string().trim_start());
    parse(&joined).map(|_| joined)
}

/// `text` with the last key of `path` renamed where it stands.
pub fn rename(text: &str, path: &[&str], name: &str) -> Result<String> {
    let mut document = parse(text)?;
    let missing = || Error::invalid(format!("there is no `{}`", path.join(".")));
    let (old, parents) = path.split_last().ok_or_else(missing)?;
    let parent = parents.iter().try_fold(document.as_item_mut(), |item, key| child(item, key));
    let table = parent.and_then(Item::as_table_like_mut).ok_or_else(missing)?;
    // A table cannot change a key in place, so every entry goes out and in again, in order.
    let keys: Vec<_> = table.iter().filter_map(|(key, _)| table.key(key).cloned()).collect();
    for key in keys {
        let Some(item) = table.remove(key.get()) else { continue };
        let decor = key.leaf_decor().clone();
        let key =
            if same(&key, old) { toml_edit::Key::new(name).with_leaf_decor(decor) } else { key };
        table.entry_format(&key).or_insert(item);
    }
    Ok(document.to_string())
}

fn child<'a>(item: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    let mut entries = item.as_table_like_mut()?.iter_mut();
    entries.find(|(name, _)| same(name.get(), key)).map(|(_, item)| item)
}

fn of_table(table: &dyn TableLike) -> Json {
    let of_item = |item: &Item| match item {
        Item::None => Json::Null,
        Item::Value(value) => of_value(value),
        Item::Table(table) => of_table(table),
        Item::ArrayOfTables(tables) => tables.iter().map(|table| of_table(table)).collect(),
    };
    Json::Object(table.iter().map(|(key, item)| (key.to_owned(), of_item(item))).collect())
}

fn of_value(value: &Value) -> Json {
    match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Integer(number) => (*number.value()).into(),
        Value::Float(number) => (*number.value()).into(),
        Value::Boolean(flag) => (*flag.value()).into(),
        Value::Datetime(date) => date.value().to_string().into(),
        Value::Array(list) => list.iter().map(of_value).collect(),
        Value::InlineTable(table) => of_table(table),
    }
}

/// Where a table is, which decides whether a new table in it gets a `[header]`.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    Root,
    Effects,
    /// A table of named tables: an effect's layers, or the flows.
    Named,
    Keys,
}

impl Level {
    fn inside(self, key: &str) -> Self {
        match self {
            Self::Root if same(key, "effect") => Self::Effects,
            Self::Root if same(key, "flow") => Self::Named,
            Self::Effects => Self::Named,
            _ => Self::Keys,
        }
    }
}

/// Says whether keys came or went.
fn merge_table(table: &mut dyn TableLike, values: &Map<String, Json>, level: Level) -> bool {
    let keys = table.iter().map(|(key, _)| key.to_owned());
    let gone: Vec<_> = keys.filter(|key| !values.contains_key(key)).collect();
    let mut is_reshaped = !gone.is_empty();
    for key in gone {
        table.remove(&key);
    }
    for (key, json) in values {
        match (table.get_mut(key), json) {
            (Some(Item::Value(value)), _) => merge_value(value, json),
            (Some(Item::Table(table)), Json::Object(values)) => {
                merge_table(table, values, level.inside(key));
            }
            (Some(Item::ArrayOfTables(tables)), Json::Array(list)) => merge_tables(tables, list),
            _ => {
                table.insert(key, new_item(key, json, level));
                is_reshaped = true;
            }
        }
    }
    is_reshaped
}

/// Equality that takes 1 for 1.0.
fn says_the_same(a: &Json, b: &Json) -> bool {
    match (a, b) {
        // Seeds are too large to compare as floats.
        (Json::Number(a), Json::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| says_the_same(a, b))
        }
        (Json::Object(a), Json::Object(b)) => {
            let is_in_b = |(key, a)| b.get::<String>(key).is_some_and(|b| says_the_same(a, b));
            a.len() == b.len() && a.iter().all(is_in_b)
        }
        _ => a == b,
    }
}

/// The elements to remove from `old` so that those which stay keep their own comments.
fn removed(old: &[Json], new: &[Json]) -> std::ops::Range<usize> {
    let first = old.iter().zip(new).take_while(|(old, new)| says_the_same(old, new)).count();
    first..first + old.len().saturating_sub(new.len())
}

fn merge_tables(tables: &mut ArrayOfTables, list: &[Json]) {
    let old: Vec<_> = tables.iter().map(|table| of_table(table)).collect();
    for index in removed(&old, list).rev() {
        tables.remove(index);
    }
    for (index, values) in list.iter().filter_map(Json::as_object).enumerate() {
        match tables.get_mut(index) {
            Some(table) => _ = merge_table(table, values, Level::Keys),
            None => tables.push(new_table(values, Level::Keys)),
        }
    }
}

fn merge_value(value: &mut Value, json: &Json) {
    let old = of_value(value);
    if says_the_same(&old, json) {
        return;
    }
    // Tidying the spaces of a value of several lines would lose the comments in it.
    let is_one_line = !value.clone().decorated("", "").to_string().contains('\n');
    match (value, json) {
        (Value::InlineTable(table), Json::Object(values)) => {
            if merge_table(table, values, Level::Keys) && is_one_line {
                table.fmt();
            }
        }
        (Value::Array(array), Json::Array(list)) => {
            for index in removed(items(&old), list).rev() {
                array.remove(index);
            }
            // The same the other way round, or all that follow a new element would be rewritten.
            for index in removed(list, items(&old)).filter(|&index| index < items(&old).len()) {
                let mut new = new_value(&list[index]);
                // It takes its neighbour's indent, but not a comment that stands before that.
                let prefix = array.get(index).and_then(|next| next.decor().prefix()?.as_str());
                let indent = prefix.and_then(|text| text.rfind('\n').map(|at| &text[at..]));
                new.decor_mut().set_prefix(indent.unwrap_or(" "));
                array.insert_formatted(index, new);
            }
            for (index, json) in list.iter().enumerate() {
                match array.get_mut(index) {
                    Some(value) => merge_value(value, json),
                    None => array.push(new_value(json)),
                }
            }
            if items(&old).len() != list.len() && is_one_line {
                array.fmt();
            }
        }
        (value, _) => {
            let decor = value.decor().clone();
            *value = new_value(json);
            *value.decor_mut() = decor;
        }
    }
}

fn new_item(key: &str, json: &Json, level: Level) -> Item {
    match json {
        Json::Object(values) if level != Level::Keys => new_table(values, level.inside(key)).into(),
        Json::Array(list) if level == Level::Root && json[0].is_object() => {
            let mut tables = ArrayOfTables::new();
            merge_tables(&mut tables, list);
            tables.into()
        }
        _ => new_value(json).into(),
    }
}

fn new_table(values: &Map<String, Json>, level: Level) -> Table {
    let mut table = Table::new();
    table.set_implicit(level != Level::Keys);
    merge_table(&mut table, values, level);
    table
}

fn new_value(json: &Json) -> Value {
    match json {
        Json::Null => false.into(),
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Value::from)
        }
        Json::String(text) => text.into(),
        Json::Array(list) => list.iter().map(new_value).collect::<Array>().into(),
        Json::Object(values) => {
            let entries = values.iter().map(|(key, json)| (key, new_value(json)));
            entries.collect::<InlineTable>().into()
        }
    }
}
