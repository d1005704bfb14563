//! One emitter in every container, and saved in every ordinary way.

use pyrelight::import;
use serde_json::json;

use crate::support::{Folder, binary_plist, fountain, import, layer, pex, scene, xml_plist};

fn texts() -> [String; 3] {
    let keys = fountain(json!({}));
    [xml_plist(&keys), pex(&keys), format!("{keys:#}")]
}

#[test]
fn every_container_gives_the_same_scene() {
    let imported = import(binary_plist(&fountain(json!({})))).unwrap();
    for text in texts() {
        assert_eq!(import(text).unwrap().toml, imported.toml);
    }
    assert_eq!(imported.warnings, []);
    assert_eq!(import(&texts()[0]).unwrap(), imported);
    let expected = json!({
        "rate": 200.0,
        "life": { "mean": 1.5, "variance": 0.25 },
        "axis": [0.0, 0.0, 1.0],
        "position": { "mean": [0.0, 0.0, 0.0], "variance": [0.12, 0.04, 0.0] },
        "heading": { "mean": 70.0, "variance": 15.0 },
        "speed": { "mean": 2.0, "variance": 0.3 },
        "force": [0.25, -1.5, 0.0],
        "radial": -0.2,
        "tangential": 0.4,
        "size": { "start": 0.32, "end": { "mean": 0.08, "variance": 0.02 } },
        "color": {
            "start": [1.0, 0.5, 0.0],
            "end": { "mean": [0.0, 0.0, 0.0], "variance": [0.0, 0.0, 0.125] },
        },
        "alpha": { "start": 0.75, "end": 0.0 },
        "rotation": { "start": 0.0, "end": 90.0 },
        "blend": "add",
        "display": true,
        "texture": "fountain-texture.png",
    });
    assert_eq!(layer(&imported), expected);
    let scene = scene(&imported);
    assert_eq!(scene["post"], json!({ "tonemap": "none", "bloom": 0.0 }));
    assert_eq!((&scene["format"], &scene["detail"]["lod"]), (&json!(1.0), &json!(false)));
    assert_eq!(scene["detail"]["sampling"], "random");
}

#[test]
fn ordinary_variants_give_the_clean_result() {
    for text in texts() {
        let clean = import(&text).unwrap();
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{}", text.replace("UTF-8", "UTF-16"))
                .encode_utf16()
                .flat_map(bytes)
                .collect()
        };
        let variants: [Vec<u8>; _] = [
            format!("\u{feff}{text}").into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', " \t\n").into(),
            format!("\n \n{text}\n\n").into(),
            text.replace("maxParticles", "MAXPARTICLES").replace("Config", "config").into(),
            text.replace("</real>", " </real>").replace("\"/>", " \"/>").into(),
            text.replace(">300<", ">300.0<")
                .replace("\"300\"", "\"300.0\"")
                .replace(": 300", ": \"300\"")
                .into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for (index, variant) in variants.into_iter().enumerate() {
            assert_eq!(import(variant).as_ref(), Ok(&clean), "variant {index} of {text}");
        }
    }
}

#[test]
fn paths_may_hold_spaces_accents_and_capitals() {
    let path = Folder::new();
    let path = &path.write("mes effets/Fumée bleue.PEX", &texts()[1]);
    assert!(pyrelight::Scene::open(path).is_ok());
    assert_eq!(layer(&import::emitter(path).unwrap())["rate"], 200.0);
}

#[test]
#[cfg(unix)]
fn a_file_name_stays_text() {
    let folder = Folder::new();
    let path = folder.write("a,\"b\"\nseed = 9\n\u{1b}[2J=1+1.json", &texts()[2]);
    let imported = import::emitter(&path).unwrap();
    assert!(scene(&imported).get("seed").is_none());
    assert!(!imported.toml.contains('\u{1b}'));
    assert_eq!(layer(&imported)["texture"], "a-b-seed-9-2j-1-1-texture.png");
}
