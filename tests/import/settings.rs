//! What single keys become, and the warnings for those that cannot be honoured.

use pyrelight::import::{self, Options};
use serde_json::json;

use crate::support::{
    Folder, fountain, import, import_changed, layer, messages, pex, scene, xml_plist,
};

#[test]
fn blend_factors_become_blends() {
    let cases = [
        (770, 1, "add", true),
        (770, 772, "add", true),
        (1, 1, "add", false),
        (770, 771, "alpha", true),
        (1, 771, "alpha", true),
        (772, 771, "alpha", true),
        (775, 1, "screen", false),
    ];
    for (source, target, blend, fades) in cases {
        let imported =
            import_changed(json!({ "blendFuncSource": source, "blendFuncDestination": target }));
        let layer = layer(&imported);
        assert_eq!((&layer["blend"], layer["alpha"] != 1.0), (&json!(blend), fades));
        assert_eq!(imported.warnings, []);
    }
}

#[test]
fn what_cannot_be_honoured_is_named() {
    let cases = [
        ("blendFuncSource", json!(2)),
        ("blendFuncDestination", json!(774)),
        ("emissionRate", json!(17)),
        ("rotationIsDir", json!(true)),
        ("absolutePosition", json!(true)),
        ("positionType", json!(2)),
        ("yCoordFlipped", json!(3)),
        ("particleLifespan", json!(500)),
        ("startParticleSize", json!(-5)),
        ("sped", json!(1)),
        ("SPEED", json!(1)),
    ];
    for (key, value) in cases {
        let imported = import_changed(json!({ key: value }));
        let messages = messages(&imported);
        assert!(messages.len() == 1 && messages[0].contains(key), "{key}: {messages:?}");
    }
    let harmless = json!({ "emissionRate": 200, "configName": "x", "metaData": { "version": 2 }, "maxRadius": 5, "sourcePositionx": 160 });
    assert_eq!(import_changed(harmless), import_changed(json!({})));
}

#[test]
fn a_final_size_of_minus_one_keeps_the_first() {
    let imported =
        import_changed(json!({ "finishParticleSize": -1, "startParticleSizeVariance": 4 }));
    assert_eq!(layer(&imported)["size"], json!({ "mean": 0.32, "variance": 0.04 }));
    assert_eq!(imported.warnings, []);
}

#[test]
fn a_burst_is_shown_at_half_its_life() {
    let imported = import_changed(
        json!({ "particleLifespan": 0, "particleLifespanVariance": 1.2, "duration": 0.01 }),
    );
    let layer = layer(&imported);
    assert_eq!((&layer["burst"], &layer["rate"]), (&json!(300.0), &json!(0.0)));
    assert_eq!(scene(&imported)["time"], 0.6);
}

#[test]
fn particles_that_fly_far_off_do_not_shrink_the_picture() {
    let imported = import_changed(json!({ "particleLifespan": 20, "gravityy": -400 }));
    assert!(scene(&imported)["camera"]["ortho"].as_f64().unwrap() < 25.0);
}

#[test]
fn a_few_faint_stragglers_do_not_set_the_view() {
    // Particles fall as they fade, and lives are even from 0 to 4 s. The longest falls 16 m, and 3 in
    // 100 of those alive are more than 11 m down.
    let imported = import_changed(json!({
        "particleLifespan": 2, "particleLifespanVariance": 2, "gravityy": -200, "gravityx": 0,
        "speed": 0, "speedVariance": 0, "radialAcceleration": 0, "tangentialAcceleration": 0,
        "radialAccelVariance": 0, "tangentialAccelVariance": 0,
        "startColorAlpha": 1, "finishColorAlpha": 0,
    }));
    let height = scene(&imported)["camera"]["ortho"].as_f64().unwrap();
    assert!((10.0..13.0).contains(&height), "{height}");
}

#[test]
fn the_direction_of_y_can_be_chosen_only_where_the_file_is_silent() {
    let folder = Folder::new();
    for (flag, y_down, gravity) in
        [(None, None, 1.5), (None, Some(false), -1.5), (Some(1), Some(true), -1.5)]
    {
        let path = folder.write("a.pex", pex(&fountain(json!({ "yCoordFlipped": flag }))));
        let mut options = Options::default();
        options.y_down = y_down;
        assert_eq!(layer(&import::emitter_with(&path, &options).unwrap())["force"][1], gravity);
    }
}

#[test]
fn a_flipped_plist_is_reversed_and_the_others_are_mirrored() {
    let keys = fountain(json!({ "yCoordFlipped": -1 }));
    let motion = |text| {
        let layer = layer(&import(text).unwrap());
        json!([layer["heading"]["mean"], layer["force"], layer["radial"], layer["tangential"]])
    };
    assert_eq!(motion(xml_plist(&keys)), json!([250.0, [-0.25, 1.5, 0.0], 0.2, -0.4]));
    for text in [pex(&keys), keys.to_string()] {
        assert_eq!(motion(text), json!([290.0, [0.25, 1.5, 0.0], -0.2, -0.4]));
    }
}

#[test]
fn a_named_plist_orbits_in_whole_numbers() {
    for (name, radius, speed) in [("ring", 0.2, 1.0), ("", 0.209, 1.9)] {
        let keys = json!({ "configName": name, "emitterType": 1, "maxRadius": 20.9, "minRadius": -1, "rotatePerSecond": 1.9 });
        let layer = layer(&import(xml_plist(&fountain(keys))).unwrap());
        assert_eq!(layer["orbit"], json!({ "radius": radius, "speed": speed }));
    }
}
