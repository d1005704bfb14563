//! The schema agrees with the reader, and the frozen scene uses all of it.

use std::{collections::BTreeSet, fs};

use pyrelight::{Scene, Source};
use serde_json::Value as Json;
use toml::de::{DeTable, DeValue};

use crate::support::*;

/// Every key and its schema, parents first. `0` stands for a list's items, and `*` for any name.
pub fn keys() -> Vec<(String, Json)> {
    fn walk(path: &str, schema: &Json, keys: &mut Vec<(String, Json)>) {
        match schema["x-kind"].as_str().unwrap_or_else(|| panic!("{path} has no x-kind")) {
            "list" => walk(&format!("{path}0."), &schema["items"], keys),
            "names" => walk(&format!("{path}*."), &schema["additionalProperties"], keys),
            "table" | "shape" | "lod" => {
                for (key, schema) in schema["properties"].as_object().unwrap() {
                    keys.push((format!("{path}{key}"), schema.clone()));
                    walk(&format!("{path}{key}."), schema, keys);
                }
            }
            _ => {}
        }
    }
    let mut keys = Vec::new();
    walk("", &serde_json::from_str(&Scene::schema()).unwrap(), &mut keys);
    keys
}

/// The dotted keys within `value` that match `pattern`.
fn matches(value: &DeValue<'_>, pattern: &[&str], path: &str) -> Vec<String> {
    let Some((&first, rest)) = pattern.split_first() else { return vec![path[1..].into()] };
    let children: Vec<_> = match value {
        DeValue::Array(items) if first == "0" => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        DeValue::Table(table) => {
            let entries = table.iter().filter(|(key, _)| first == "*" || first == key.get_ref());
            entries.map(|(key, value)| (format!("'{}'", key.get_ref()), value)).collect()
        }
        _ => Vec::new(),
    };
    children
        .iter()
        .flat_map(|(key, child)| matches(child.get_ref(), rest, &format!("{path}.{key}")))
        .collect()
}

fn uses(text: &str, key: &str) -> Vec<String> {
    let root = DeValue::Table(DeTable::parse(text).unwrap().into_inner());
    matches(&root, &key.split('.').collect::<Vec<_>>(), "")
}

fn frozen() -> Source {
    Source::open(in_repository("tests/scene/format1.toml")).unwrap()
}

fn frozen_plain() -> Source {
    Source::open(in_repository("tests/scene/format1/plain.toml")).unwrap()
}

#[test]
fn the_frozen_scenes_load_and_use_every_key() {
    let (frozen, files) = (frozen(), in_repository("tests/scene/format1/files.toml"));
    assert_eq!(Scene::parse(&frozen, &[]).unwrap().warnings(), []);
    assert_eq!(Scene::open(&files).unwrap().warnings(), []);
    let keys = keys().into_iter().map(|(key, _)| key);
    let unused: Vec<_> = keys.filter(|key| uses(frozen.text(), key).is_empty()).collect();
    assert_eq!(unused, ["map.file", "map.size", "map.fill"], "only these exclude `rows`");
    assert_eq!(Scene::parse(&frozen_plain(), &[]).unwrap().warnings(), []);
    assert!(unused[1..].iter().all(|key| !uses(frozen_plain().text(), key).is_empty()));
    assert!(!uses(&fs::read_to_string(files).unwrap(), "map.file").is_empty());
}

#[test]
fn every_key_is_fit_for_an_editor() {
    let mut groups = BTreeSet::new();
    for (key, schema) in keys() {
        assert!(schema["description"].as_str().unwrap().ends_with('.'), "{key}");
        if let Some([low, high]) = schema["x-slider"].as_array().map(Vec::as_slice) {
            let ranged = if schema["x-kind"] == "list" { &schema["items"] } else { &schema };
            let order = [&ranged["minimum"], low, high, &ranged["maximum"]];
            assert!(order.map(|number| number.as_f64().unwrap()).is_sorted(), "{key}");
            assert!(schema["x-log"].is_null() || low.as_f64().unwrap() > 0.0, "{key}");
        }
        if key.starts_with("effect.") && key.matches('.').count() == 3 {
            assert!(!schema["default"].is_null(), "{key}");
            groups.insert(schema["x-group"].as_str().unwrap().to_owned());
        }
    }
    assert_eq!(Vec::from_iter(groups), ["birth", "look", "motion", "shape"]);
}

#[test]
fn writing_a_default_changes_nothing() {
    let start = format!(
        "{LAYER}rate = 100\n[[squad]]\n[[monster]]\n[camera]\nposition = [0, 1, 4]\ntarget = [0, 0.8, 0]"
    );
    let plain = content(parse(&start));
    let tables = [
        "detail.",
        "post.",
        "lighting.",
        "camera.",
        "emitter.0.",
        "squad.0.",
        "monster.0.",
        "effect.*.*.",
        "",
    ];
    for (key, schema) in keys() {
        let is_direct =
            |table: &&str| key.strip_prefix(table).is_some_and(|rest| !rest.contains('.'));
        let is_value = !matches!(&schema["default"], Json::Null | Json::Object(_));
        let is_scaffold =
            ["emitter", "squad", "monster", "emitter.0.effect"].contains(&key.as_str());
        if tables.iter().any(is_direct) && is_value && !is_scaffold {
            let edit = format!("{}={}", key.replace("*.*", "e.flame"), schema["default"]);
            assert_eq!(content(parse_with(&start, &[&edit])), plain, "{edit}");
        }
    }
}

/// The reader applies the schema's range, and then the checks of Rust values run: if those were
/// narrower, they would refuse a bound here with a range of their own.
#[test]
fn the_reader_keeps_to_the_ranges_of_the_schema() {
    let (full, plain) = (frozen(), frozen_plain());
    for (key, schema) in keys().into_iter().filter(|(key, _)| key != "format") {
        let source = if key == "map.size" { &plain } else { &full };
        let (Some(low), Some(high)) = (schema["minimum"].as_f64(), schema["maximum"].as_f64())
        else {
            continue;
        };
        let place = uses(source.text(), &key).remove(0);
        let says_range = |number: f64| {
            let value = match schema["x-kind"].as_str().unwrap() {
                "vector" | "spread3" => {
                    format!("{:?}", vec![number; schema["minItems"].as_u64().unwrap() as usize])
                }
                _ => format!("{number:?}"),
            };
            let result = Scene::parse(source, &[format!("{place}={value}")]);
            result.is_err_and(|error| error.to_string().contains("but must be from"))
        };
        assert!(says_range(low - 1.0) && says_range(high * 1.01), "{key}");
        // The grid's own bounds can carry a copy out of the world.
        assert!(
            key.starts_with("emitter.0.grid") || !(says_range(low) || says_range(high)),
            "{key}"
        );
    }
}
