//! docs/scenes.md agrees with the schema, and its examples load.

use std::{env, fs};

use serde_json::Value as Json;

use crate::{schema::keys, support::*};

const HEADING: &str = "\n## Keys\n";

fn number(json: &Json) -> String {
    let value = json.as_f64().unwrap();
    if value.abs() >= 1e6 { format!("{value:.1e}").replace(".0", "") } else { value.to_string() }
}

fn value(schema: &Json) -> String {
    let quote = |word: &str| format!("`\"{word}\"`");
    let mut text = match schema["x-kind"].as_str().unwrap() {
        "choice" => {
            let words = schema["enum"].as_array().unwrap().iter();
            words.filter_map(Json::as_str).map(quote).collect::<Vec<_>>().join(", ")
        }
        "list" if schema["items"]["x-kind"] == "table" => "list of tables".into(),
        "list" if schema["items"]["type"] == "string" => "list of strings".into(),
        "list" => "list of `[x, y]`".into(),
        "names" => "tables by name".into(),
        "lod" => format!("{}, `false` or a table", quote("screen")),
        "shape" => "a `kind`, or a table".into(),
        _ if schema["x-color"] == true => schema["x-kind"]
            .as_str()
            .unwrap()
            .replace("vector", "color")
            .replace("color", "colour")
            .replace('-', " "),
        "vector" if schema["items"]["type"] == "integer" => {
            format!("{} integers", schema["minItems"])
        }
        "vector" => format!("{} numbers", schema["minItems"]),
        "spread3" => "vector spread".into(),
        kind => kind.into(),
    };
    if !schema["minimum"].is_null() {
        text += &format!(", {} to {}", number(&schema["minimum"]), number(&schema["maximum"]));
    }
    if let Some(unit) = schema["x-unit"].as_str().filter(|_| schema["x-kind"] != "list") {
        text += &format!(" {unit}");
    }
    if schema["x-control"] == true {
        text += "; or `keys`";
    }
    if schema["x-optional"] == true { text + "; or `false`" } else { text }
}

fn default(schema: &Json) -> String {
    match &schema["default"] {
        _ if schema["x-derived"] == true => "varies".into(),
        Json::Null => "required".into(),
        Json::Object(_) => String::new(),
        default => format!("`{}`", default.to_string().replace(',', ", ")),
    }
}

/// One table of rows for each table of keys.
fn tables() -> String {
    let mut tables: Vec<(String, String)> = Vec::new();
    for (path, schema) in keys() {
        let path = path.replace("*.*", "NAME.LAYER").replace('*', "NAME");
        let (table, key) = path.rsplit_once('.').unwrap_or(("", &path));
        let heading = match table.strip_suffix(".0") {
            _ if table.is_empty() => "Top level".into(),
            Some(list) => format!("`[[{}]]`", list.replace(".0", "")),
            None => format!("`[{}]`", table.replace(".0", "")),
        };
        let description = schema["description"].as_str().unwrap();
        let row =
            format!("| `{key}` | {} | {} | {description} |\n", value(&schema), default(&schema));
        match tables.iter_mut().find(|(known, _)| *known == heading) {
            Some((_, rows)) => *rows += &row,
            None => tables.push((heading, row)),
        }
    }
    let table = |(heading, rows)| {
        format!("\n### {heading}\n\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n{rows}")
    };
    tables.into_iter().map(table).collect()
}

fn page() -> String {
    fs::read_to_string(in_repository("docs/scenes.md")).unwrap().replace("\r\n", "\n")
}

#[test]
fn the_tables_of_keys_are_those_of_the_schema() {
    let page = page();
    let (prose, written) = page.split_once(HEADING).unwrap();
    if env::var_os("PYRELIGHT_UPDATE_DOCS").is_some() {
        fs::write(in_repository("docs/scenes.md"), format!("{prose}{HEADING}{}", tables()))
            .unwrap();
    } else {
        assert!(
            written == tables(),
            "docs/scenes.md is stale: set PYRELIGHT_UPDATE_DOCS=1 to rewrite it"
        );
    }
}

#[test]
fn the_examples_load() {
    let page = page();
    let examples: Vec<_> = page.split("```toml\n").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let text = example.split_once("```").unwrap().0;
        assert_eq!(parse(text).unwrap_or_else(|error| panic!("{error}")).warnings(), []);
    }
}
