//! Small emitters of our own in every container, and a view of the scenes made from them.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::GzEncoder};
use pyrelight::import::{self, Imported};
use rand_pcg::{Pcg64, rand_core::Rng};
use serde_json::{Value, json};
use tempfile::TempDir;
use toml::de::{DeTable, DeValue};

pub const PIXELS: [[u8; 4]; 4] = [[255, 128, 0, 255], [10, 20, 30, 40], [0; 4], [200; 4]];

/// A fountain with an embedded texture, under the plist's keys. `changes` replace or add keys, and
/// null removes one.
pub fn fountain(changes: Value) -> Value {
    let mut keys = json!({
        "emitterType": 0, "maxParticles": 300, "duration": -1, "yCoordFlipped": 1,
        "particleLifespan": 1.5, "particleLifespanVariance": 0.25,
        "angle": 70, "angleVariance": -15, "speed": 200, "speedVariance": 30,
        "gravityx": 25, "gravityy": -150,
        "sourcePositionVariancex": 12, "sourcePositionVariancey": 4,
        "radialAcceleration": -20, "tangentialAcceleration": 40,
        "startParticleSize": 32, "finishParticleSize": 8, "finishParticleSizeVariance": 2,
        "startColorRed": 1, "startColorGreen": 0.5, "startColorAlpha": 0.75,
        "finishColorVarianceBlue": 0.125, "rotationEnd": 90,
        "blendFuncSource": 770, "blendFuncDestination": 1,
        "textureFileName": "drop.png", "textureImageData": embed(&png(&PIXELS)),
    });
    let all = keys.as_object_mut().unwrap();
    all.extend(changes.as_object().unwrap().clone());
    all.retain(|_, value| !value.is_null());
    keys
}

fn entries(keys: &Value) -> impl Iterator<Item = (&String, &Value)> {
    keys.as_object().unwrap().iter()
}

fn plist(keys: &Value) -> plist::Value {
    let value = |value: &Value| match value {
        Value::String(text) => text.as_str().into(),
        Value::Bool(flag) => (*flag).into(),
        number => number.as_i64().map_or_else(|| number.as_f64().unwrap().into(), Into::into),
    };
    let pairs = entries(keys).map(|(key, v)| -> (_, plist::Value) { (key.clone(), value(v)) });
    plist::Value::Dictionary(pairs.collect())
}

pub fn xml_plist(keys: &Value) -> String {
    let mut bytes = Vec::new();
    plist(keys).to_writer_xml(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn binary_plist(keys: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    plist(keys).to_writer_binary(&mut bytes).unwrap();
    bytes
}

pub fn pex(keys: &Value) -> String {
    let mut elements = std::collections::BTreeMap::<_, String>::new();
    for (key, value) in entries(keys) {
        let mut parts = ["x", "y", "Red", "Green", "Blue", "Alpha"].into_iter();
        let split = parts.find_map(|part| Some((key.strip_suffix(part)?, part)));
        let (element, attribute) = match key.as_str() {
            "textureFileName" => ("texture", "name"),
            "textureImageData" => ("texture", "data"),
            "particleLifespan" => ("particleLifeSpan", "value"),
            key => split.unwrap_or((key, "value")),
        };
        let value = value.as_str().map_or_else(|| value.to_string(), String::from);
        *elements.entry(element).or_default() +=
            &format!(" {}=\"{value}\"", attribute.to_lowercase());
    }
    let body: String = elements.iter().map(|(name, rest)| format!("  <{name}{rest}/>\n")).collect();
    format!("<?xml version=\"1.0\"?>\n<particleEmitterConfig>\n{body}</particleEmitterConfig>\n")
}

/// A square of pixels.
pub fn png(pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let side = pixels.len().isqrt() as u32;
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    bytes
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn embed(image: &[u8]) -> String {
    STANDARD.encode(gzip(image))
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }
}

/// Imports `content` from a folder of its own. The name is always the same, as only content counts.
pub fn import(content: impl AsRef<[u8]>) -> Result<Imported, String> {
    import::emitter(&Folder::new().write("fountain.plist", content)).map_err(|e| e.to_string())
}

pub fn import_changed(changes: Value) -> Imported {
    import(fountain(changes).to_string()).unwrap()
}

pub fn messages(imported: &Imported) -> Vec<&str> {
    imported.warnings.iter().map(|warning| warning.message.as_str()).collect()
}

/// The scene's TOML as a tree in which every number is a finite float.
pub fn scene(imported: &Imported) -> Value {
    fn convert(value: &DeValue) -> Value {
        match value {
            DeValue::String(text) => json!(text),
            DeValue::Integer(number) => json!(number.as_str().parse::<f64>().unwrap()),
            DeValue::Float(number) => {
                serde_json::Number::from_f64(number.as_str().parse().unwrap()).unwrap().into()
            }
            DeValue::Boolean(flag) => json!(flag),
            DeValue::Array(items) => items.iter().map(|item| convert(item.get_ref())).collect(),
            DeValue::Table(table) => table
                .iter()
                .map(|(key, item)| (key.get_ref().to_string(), convert(item.get_ref())))
                .collect(),
            DeValue::Datetime(_) => panic!("a scene holds no dates"),
        }
    }
    convert(&DeValue::Table(DeTable::parse(&imported.toml).unwrap().into_inner()))
}

pub fn layer(imported: &Imported) -> Value {
    let scene = scene(imported);
    scene["effect"][scene["emitter"][0]["effect"].as_str().unwrap()]["particles"].clone()
}

/// The moment that the scene made from `path` shows.
pub fn moment(path: &Path) -> f64 {
    scene(&import::emitter(path).unwrap())["time"].as_f64().unwrap()
}

pub struct Dice(Pcg64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::new(seed.into(), 7))
    }

    /// From -1 to 1.
    pub fn unit(&mut self) -> f64 {
        self.0.next_u64() as i64 as f64 / -(i64::MIN as f64)
    }

    pub fn below(&mut self, end: usize) -> usize {
        (self.0.next_u64() % end as u64) as usize
    }
}
