use std::fs;

use pyrelight::{Image, export::write_png};

use crate::support::{Folder, light};

pub const JET: &str = r#"{"maxParticles": 200, "particleLifespan": 1, "duration": -1, "emitterType": 0,
"angle": 90, "angleVariance": 20, "speed": 100, "startParticleSize": 20, "finishParticleSize": 20,
"startColorRed": 1, "startColorAlpha": 1, "finishColorRed": 1, "finishColorAlpha": 1,
"textureFileName": "../spark.png"}"#;

fn with_jet() -> Folder {
    let folder = Folder::new();
    folder.write("jet.json", JET);
    write_png(folder.path("spark.png"), &Image::new(4, 4, vec![[255; 4]; 16]).unwrap()).unwrap();
    folder
}

#[test]
fn the_imported_scene_draws_what_the_emitter_does() {
    let folder = with_jet();
    fs::create_dir(folder.path("out")).unwrap();
    folder.without_gpu("import jet.json -o out/red.toml").exits(0);
    assert_eq!(folder.names("out"), ["red-texture.png", "red.toml"]);
    folder.ok("render jet.json --size 48x48 -o a.png");
    folder.ok("render out/red.toml --size 48x48 -o b.png");
    assert!(light(&folder.image("a.png")) > 0);
    assert!(folder.bytes("a.png") == folder.bytes("b.png"));
}

#[test]
fn nothing_is_replaced_without_force() {
    let folder = with_jet();
    folder.write("jet-texture.png", "mine");
    folder.run("import jet.json").exits(2).says("--force");
    assert!(!folder.path("jet.toml").exists() && folder.text("jet-texture.png") == "mine");
    folder.ok("import jet.json --force --y-up");
    let up = folder.text("jet.toml");
    folder.ok("import jet.json --force --y-down");
    assert_ne!(folder.text("jet.toml"), up);
}

#[test]
fn a_null_is_not_silently_zero() {
    let folder = with_jet();
    folder.write("jet.json", JET.replace(r#""speed": 100"#, r#""speed": null"#));
    folder.ok("import jet.json").says("`speed` is null");
}

#[test]
fn no_output_lands_on_the_emitter_or_its_texture() {
    let folder = with_jet();
    folder.run("import jet.json -o jet.json --force").exits(2);
    folder.run("bake jet.json -o jet.png").exits(2).says("--sidecar");
    folder.run("render jet.json -o spark.png").exits(2).says("overwrite");
    assert_eq!(folder.text("jet.json"), JET);
    assert_eq!(folder.image("spark.png").width(), 4);
}

#[test]
fn different_names_get_textures_of_their_own() {
    let folder = with_jet();
    folder.write("jet.json", JET.replace("../", ""));
    for name in ["火", "煙", "a+b", "a-b"] {
        folder.ok(&format!("import jet.json -o {name}.toml"));
        folder.ok(&format!("check {name}.toml"));
        assert_eq!(folder.image(&format!("{name}-texture.png")).width(), 4);
    }
}

#[test]
fn many_emitters_go_into_a_folder_and_a_bad_one_stops_no_other() {
    let folder = with_jet();
    folder.write("bad.pex", "nonsense");
    folder.write("gas.json", JET);
    folder.run("import jet.json gas.json -o out").exits(2).says("no such folder");
    fs::create_dir(folder.path("out")).unwrap();
    folder.run("import jet.json bad.pex gas.json -o out").exits(2).says("bad.pex");
    assert_eq!(folder.names("out"), ["gas-texture.png", "gas.toml", "jet-texture.png", "jet.toml"]);
}
