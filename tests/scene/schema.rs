//! The schema agrees with the reader, and the test scenes use all of it.

use std::{collections::BTreeSet, fs};

use pyrelight::{
    Scene, Source,
    effect::{Effect, Layer, Shape},
};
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

/// The keys that came after the frozen scenes. A new key is added here.
fn newer() -> Source {
    Source::open(in_repository("tests/scene/newer.toml")).unwrap()
}

#[test]
fn the_test_scenes_load_and_use_every_key() {
    let (frozen, files) = (frozen(), in_repository("tests/scene/format1/files.toml"));
    let warnings = Scene::parse(&frozen, &[]).unwrap().warnings().to_vec();
    assert!(matches!(&warnings[..], [grey] if grey.to_string().contains("differ in hue")));
    assert_eq!(Scene::open(&files).unwrap().warnings(), []);
    let keys = keys().into_iter().map(|(key, _)| key);
    let newer = newer();
    assert_eq!(Scene::parse(&newer, &[]).unwrap().warnings(), []);
    let is_unused =
        |key: &String| [&frozen, &newer].iter().all(|it| uses(it.text(), key).is_empty());
    let unused: Vec<_> = keys.filter(is_unused).collect();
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
    let sources = [frozen(), frozen_plain(), newer()];
    for (key, schema) in keys().into_iter().filter(|(key, _)| key != "format") {
        let (Some(low), Some(high)) = (schema["minimum"].as_f64(), schema["maximum"].as_f64())
        else {
            continue;
        };
        let first_use =
            |source| Some((source, uses(Source::text(source), &key).into_iter().next()?));
        let (source, place) = sources.iter().find_map(first_use).expect(&key);
        let says_range = |number: f64| {
            let value = match schema["x-kind"].as_str().unwrap() {
                "vector" | "spread3" => {
                    format!("{:?}", vec![number; schema["maxItems"].as_u64().unwrap() as usize])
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

/// The test above cannot see a range that was left out, since the reader and the schema then agree
/// on the widest one. This one knows for itself which keys have a meaning below 0 or above 1.
#[test]
fn no_key_lacks_the_range_that_its_meaning_needs() {
    let signed = "direction wind position target velocity rotation orbit axis speed heading inherit force \
                  buoyancy radial tangential rise orbit.radius attractor.strength creep.from \
                  squad.0.start monster.0.start ignition.0.cell ignition.0.to";
    let shares = "albedo out lumpiness floor cull oblique saturation taper amount bounce";
    let is_in = |names: &str, key: &str| {
        names.split(' ').any(|name| format!(".{key}").ends_with(&format!(".{name}")))
    };
    for (key, schema) in keys() {
        let kind = schema["x-kind"].as_str().unwrap();
        let numeric = ["integer", "number", "vector", "spread", "spread3", "curve", "color-curve"];
        if !numeric.contains(&kind) {
            continue;
        }
        let [low, high] = ["minimum", "maximum"].map(|end| schema[end].as_f64());
        let (low, high) = low.zip(high).unwrap_or_else(|| panic!("{key} has no range"));
        let is_pace = ["squad.0.speed", "monster.0.speed"].contains(&key.as_str());
        assert!(low >= 0.0 || is_in(signed, &key) && !is_pace, "{key} may be {low}");
        assert!(high <= 1.0 || !is_in(shares, &key), "{key} may be {high}");
    }
}

/// The reader refuses a bad value before `Effect::check` sees it, so no scene can show that the
/// check, which guards layers made in Rust, has left a key out.
#[test]
fn a_layer_made_in_rust_keeps_to_the_ranges_of_the_schema() {
    fn riding(layer: &mut Layer) -> &mut pyrelight::effect::Advection {
        let advection = layer.flow.get_or_insert_default();
        advection.table = Some(pyrelight::flow::Flow::builtin("pool").unwrap());
        advection
    }
    type Set = fn(&mut Layer, f32);
    let setters: &[(&str, Set)] = &[
        ("rate", |layer, x| layer.rate = x.into()),
        ("burst", |layer, x| layer.burst = x.into()),
        ("delay", |layer, x| layer.delay = x.into()),
        ("life", |layer, x| layer.life = x.into()),
        ("speed", |layer, x| layer.speed = x.into()),
        ("inherit", |layer, x| layer.inherit = x.into()),
        ("mass", |layer, x| layer.mass = x.into()),
        ("buoyancy", |layer, x| layer.buoyancy = x.into()),
        ("drag", |layer, x| layer.drag = x.into()),
        ("pull", |layer, x| layer.pull = x.into()),
        ("radial", |layer, x| layer.radial = x.into()),
        ("tangential", |layer, x| layer.tangential = x.into()),
        ("size", |layer, x| layer.size = x.into()),
        ("alpha", |layer, x| layer.alpha = x.into()),
        ("rotation", |layer, x| layer.rotation = x.into()),
        ("streak", |layer, x| layer.streak = x.into()),
        ("glow", |layer, x| layer.glow = x.into()),
        ("duration", |layer, x| layer.duration = Some(x.into())),
        ("heading", |layer, x| layer.heading = Some(x.into())),
        ("bounce", |layer, x| layer.bounce = Some(x.into())),
        ("temperature", |layer, x| layer.temperature = Some(x.into())),
        ("position", |layer, x| layer.position = [0.0, 0.0, x].into()),
        ("velocity", |layer, x| layer.velocity = [0.0, 0.0, x].into()),
        ("force", |layer, x| layer.force = [0.0, 0.0, x].into()),
        ("color", |layer, x| layer.color = [0.0, 0.0, x].into()),
        ("taper", |layer, x| layer.taper = x),
        ("axis", |layer, x| layer.axis = [0.0, 1.0, x]),
        ("flicker.amount", |layer, x| layer.flicker.get_or_insert_default().amount = x),
        ("flicker.size", |layer, x| layer.flicker.get_or_insert_default().size = x),
        ("flicker.rate", |layer, x| layer.flicker.get_or_insert_default().rate = x),
        ("puff.amount", |layer, x| layer.puff.get_or_insert_default().amount = x),
        ("puff.rate", |layer, x| layer.puff.get_or_insert_default().rate = x),
        ("turbulence.size", |layer, x| layer.turbulence.get_or_insert_default().size = x),
        ("turbulence.roughness", |layer, x| layer.turbulence.get_or_insert_default().roughness = x),
        ("turbulence.stretch", |layer, x| layer.turbulence.get_or_insert_default().stretch = x),
        ("turbulence.rise", |layer, x| layer.turbulence.get_or_insert_default().rise = x),
        ("turbulence.churn", |layer, x| layer.turbulence.get_or_insert_default().churn = x),
        ("turbulence.strength", |layer, x| {
            layer.turbulence.get_or_insert_default().strength = x.into()
        }),
        ("orbit.radius", |layer, x| layer.orbit.get_or_insert_default().radius = x.into()),
        ("orbit.speed", |layer, x| layer.orbit.get_or_insert_default().speed = x.into()),
        ("turbulence.octaves", |layer, x| {
            layer.turbulence.get_or_insert_default().octaves = x as u32
        }),
        ("attractor.position", |layer, x| layer.attractor.get_or_insert_default().position[2] = x),
        ("attractor.strength", |layer, x| {
            layer.attractor.get_or_insert_default().strength = x.into()
        }),
        ("attractor.radius", |layer, x| layer.attractor.get_or_insert_default().radius = x),
        ("brightness", |layer, x| layer.brightness = x.into()),
        ("sheet.growth", |layer, x| {
            layer.shape = Shape::ring(1.0);
            layer.sheet.get_or_insert_default().growth = x
        }),
        ("wrinkles.depth", |layer, x| layer.wrinkles.get_or_insert_default().depth = x.into()),
        ("wrinkles.size", |layer, x| layer.wrinkles.get_or_insert_default().size = x),
        ("wrinkles.rise", |layer, x| layer.wrinkles.get_or_insert_default().rise = x),
        ("wrinkles.churn", |layer, x| layer.wrinkles.get_or_insert_default().churn = x),
        ("flow.substeps", |layer, x| riding(layer).substeps = x as u32),
        ("soot.depth", |layer, x| layer.soot.get_or_insert_default().depth = x.into()),
        ("soot.albedo", |layer, x| layer.soot.get_or_insert_default().albedo[2] = x),
        ("flow.position", |layer, x| riding(layer).position[2] = x),
        ("flow.scale", |layer, x| riding(layer).scale = x),
        ("flow.stretch", |layer, x| riding(layer).stretch = x),
        ("flow.cooling", |layer, x| riding(layer).cooling = x),
        ("flow.out", |layer, x| riding(layer).out = x),
        ("flow.temperature", |layer, x| riding(layer).temperature = Some(x.into())),
        ("flow.alpha", |layer, x| riding(layer).alpha = x.into()),
        ("flow.soot", |layer, x| riding(layer).soot = x.into()),
        ("creep.from", |layer, x| layer.creep.get_or_insert_default().from[2] = x),
        ("creep.speed", |layer, x| layer.creep.get_or_insert_default().speed = x),
        ("creep.rise", |layer, x| layer.creep.get_or_insert_default().rise = x),
        ("creep.grow", |layer, x| layer.creep.get_or_insert_default().grow = x),
        ("creep.burn", |layer, x| layer.creep.get_or_insert_default().burn = x),
        ("shape.size", |layer, x| layer.shape = Shape::cuboid([0.0, 0.0, x])),
        ("shape.angle", |layer, x| layer.shape = Shape::cone(1.0, x)),
        ("shape.length", |layer, x| layer.shape = Shape::line(x)),
        ("shape.count", |layer, x| layer.shape = Shape::sheets(x as u32, 1.0, 1.0)),
        ("shape.within", |layer, x| layer.shape = Shape::sheets(1, 1.0, x)),
        ("shape.radius", |layer, x| layer.shape = Shape::disc(x)),
        ("shape.radius", |layer, x| layer.shape = Shape::ring(x)),
        ("shape.radius", |layer, x| layer.shape = Shape::sphere(x)),
        ("shape.radius", |layer, x| layer.shape = Shape::cone(x, 1.0)),
        ("shape.radius", |layer, x| layer.shape = Shape::sheets(1, x, 1.0)),
    ];
    let keys = keys();
    for &(key, set) in setters {
        let (_, schema) = keys.iter().find(|(it, _)| *it == format!("effect.*.*.{key}")).unwrap();
        let [low, high] = ["minimum", "maximum"].map(|end| schema[end].as_f64().unwrap() as f32);
        let check = |value| {
            let mut layer = Layer::default();
            set(&mut layer, value);
            Effect::new("e", [layer]).check()
        };
        assert!(check(low).is_ok() && check(high).is_ok(), "{key}");
        for bad in [low - 1.0, high * 1.01 + 1.0, f32::NAN] {
            assert!(check(bad).is_err(), "{key} = {bad} is let through");
        }
    }
}
