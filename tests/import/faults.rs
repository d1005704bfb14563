//! Files that are wrong, hostile or damaged.

use pyrelight::{Scene, import};
use serde_json::json;
use tiff::encoder::colortype::RGBA8;

use crate::{
    support::{Dice, Folder, binary_plist, embed, fountain, import, pex, xml_plist},
    textures::tiff,
};

#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, cause: &str) {
    let message = import(content).unwrap_err();
    assert!(message.contains("fountain.plist") && message.contains(cause), "{message}");
}

#[test]
fn other_files_are_told_apart() {
    assert_refused("", "empty");
    assert_refused("format = 1", "not a plist, pex or JSON");
    assert_refused("<html/>", "its root");
    assert_refused("<plist><array/></plist>", "not a dictionary");
    assert_refused(xml_plist(&json!({ "CFBundleName": "Game" })), "no `maxParticles`");
    assert_refused("<plist><dict><key>frames</key><dict/></dict></plist>", "sprite atlas");
    assert_refused(r#"{ "tilewidth": 16, "layers": [] }"#, "a Tiled map");
    assert_refused("\n\n<plist>\n<dict></plist>", ":4:");
    assert_refused("bplist00 and no more", "cannot be read");
}

#[test]
fn bad_values_name_their_key() {
    let keys = fountain(json!({}));
    assert_refused(
        xml_plist(&keys).replace("1.5", "1,5"),
        "`particleLifespan` has a decimal comma",
    );
    assert_refused(
        pex(&keys).replace("\"0.5\"", "\"0,5\""),
        "`startColor.green` has a decimal comma",
    );
    assert_refused(keys.to_string().replace("1.5", "1,5"), "decimal comma");
    let cases = [
        ("emitterType", json!(2)),
        ("maxParticles", json!(0)),
        ("particleLifespan", json!(-3)),
        ("speed", json!("NaN")),
        ("speed", json!(1e30)),
        ("startColorRed", json!(255)),
        ("angle", json!([1, 2])),
    ];
    for (key, value) in cases {
        assert_refused(fountain(json!({ key: value })).to_string(), key);
    }
}

/// A binary plist of `depth` arrays, each of which holds the next one `fan` times.
fn unfolding_plist(depth: u16, fan: u8) -> Vec<u8> {
    let (mut bytes, mut offsets) = (b"bplist00".to_vec(), Vec::new());
    for index in 0..=depth {
        offsets.extend((bytes.len() as u32).to_be_bytes());
        let length = if index < depth { fan } else { 0 };
        bytes.push(0xa0 + length);
        bytes.extend((index + 1).to_be_bytes().repeat(length.into()));
    }
    let trailer = [0x0402, u64::from(depth) + 1, 0, bytes.len() as u64].map(u64::to_be_bytes);
    [bytes, offsets, trailer.concat()].concat()
}

#[test]
fn small_files_cannot_unfold_without_bound() {
    assert_refused(unfolding_plist(2, 2), "not a dictionary");
    assert_refused(unfolding_plist(40, 14), "too many values");
    assert_refused(unfolding_plist(60_000, 1), "cannot be read");
    assert_refused("<!DOCTYPE plist [<!ENTITY a \"aa\">]><plist>&a;</plist>", "entity");
    assert_refused(format!("{}{}", "<a>".repeat(100_000), "</a>".repeat(100_000)), "nested");
    assert_refused("{\"a\":".repeat(100_000), "recursion limit");
}

#[test]
fn mutated_files_give_a_scene_or_an_error() {
    let keys = fountain(json!({}));
    let image = tiff::<RGBA8>(&[1, 2, 3, 4], Some(2));
    let files = [
        binary_plist(&keys),
        xml_plist(&keys).into(),
        pex(&keys).into(),
        keys.to_string().into(),
        image,
    ];
    let (folder, mut dice, mut accepted) = (Folder::new(), Dice::new(1), 0);
    for round in 0..1500 {
        let mut bytes = files[round % files.len()].clone();
        for _ in 0..=dice.below(3) {
            let at = dice.below(bytes.len());
            match dice.below(4) {
                0 => bytes[at] = dice.below(256) as u8,
                1 => bytes[at] = b"0-9.e"[dice.below(5)],
                2 => bytes.insert(at, b"999<\"&"[dice.below(6)]),
                _ => drop(bytes.drain(at..bytes.len().min(at + 1 + dice.below(8)))),
            }
        }
        if round % files.len() == 4 {
            bytes = fountain(json!({ "textureImageData": embed(&bytes) })).to_string().into();
        }
        let path = folder.write("a.plist", bytes);
        if import::emitter(&path).is_ok() {
            Scene::open(&path).unwrap();
            accepted += 1;
        }
    }
    assert!((400..1400).contains(&accepted), "{accepted} accepted");
}

#[test]
fn whatever_numbers_are_accepted_make_a_valid_scene() {
    let numbers = [0.0, 1.0, -1.0, -40.0, 1e-9, 0.02, 59.0, 9e5, -9e5, 1e6];
    let (folder, mut dice, mut accepted) = (Folder::new(), Dice::new(2), 0);
    let plain = fountain(json!({ "maxRadius": 50, "minRadius": 5, "rotatePerSecond": 90 }));
    let names: Vec<_> = plain.as_object().unwrap().keys().collect();
    for _ in 0..500 {
        let mut keys = plain.clone();
        keys["emitterType"] = json!(dice.below(2));
        for _ in 0..6 {
            keys[names[dice.below(names.len())]] = json!(numbers[dice.below(numbers.len())]);
        }
        let path = folder.write("a.json", keys.to_string());
        if import::emitter(&path).is_ok() {
            Scene::open(&path).unwrap_or_else(|error| panic!("{error}: {keys}"));
            accepted += 1;
        }
    }
    assert!(accepted > 150, "{accepted} accepted");
}
