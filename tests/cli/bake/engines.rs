use super::{BAKE, CELL, JET, decode, encode};
use crate::support::{FIRE, Folder};

#[test]
fn a_unity_sheet_blended_in_linear_light_matches_render() {
    let folder = Folder::new();
    let scene = "campfire --size 64x96 --loop 1 --set detail.lod=false --set detail.budget=20000";
    folder.ok(&format!("render {scene} --time 0 -o d.png"));
    let direct = folder.image("d.png");
    let [unity, plain] = ["--for unity", ""].map(|flag| {
        folder.ok(&format!("bake {scene} --grid 1x1 --padding 0 --keep-camera -o f.png {flag}"));
        let sheet = folder.image("f.png");
        let errors = sheet.pixels().iter().zip(direct.pixels()).map(|(pixel, wanted)| {
            encode(decode(pixel[0]) * f32::from(pixel[3]) / 255.0).abs_diff(wanted[0])
        });
        errors.map(f32::from).sum::<f32>() / direct.pixels().len() as f32
    });
    println!("red is off by {unity:.2} levels, and by {plain:.2} without the flag");
    assert!(unity < 1.0 && plain > 10.0, "{unity} and {plain}");
}

#[test]
fn each_engine_gets_its_own_direction_and_unit_of_motion() {
    let folder = Folder::new();
    folder.write("jet.toml", JET);
    let (pixel, cell) = ([1.0; 2], [48.0, 96.0]);
    for (engine, unit, up) in
        [("unity", cell, 1.0), ("Unreal", cell, 1.0), ("godot", cell, -1.0), ("pixi", pixel, -1.0)]
    {
        let options = "--size 48x96 --grid 1x1 --loop 0.1 --maps motion";
        folder.ok(&format!("bake jet.toml {options} -o f.png --for {engine}"));
        let meta = &folder.json("f.json")["meta"];
        let metres =
            meta["motion"]["scale"].as_f64().unwrap() * meta["metresPerPixel"].as_f64().unwrap();
        let middle = folder.image("f-motion.png").pixels()[48 * CELL + 24];
        let [x, y] =
            [0, 1].map(|axis| (f64::from(middle[axis]) - 128.0) / 127.0 * metres * unit[axis]);
        assert!((x - 0.1).abs() < 0.005 && (y * up - 0.2).abs() < 0.005, "{engine}: {x}, {y}");
    }
}

#[test]
fn godot_gets_its_files_and_keeps_those_of_the_user() {
    let folder = Folder::new();
    let line = format!("{BAKE} --grid 2x1 --keep-camera --for godot -o f.png");
    folder.ok(&line);
    let written = ["f-motion.png", "f.gdshader", "f.json", "f.png", "f.tres", "f.tscn"];
    assert_eq!(folder.names("")[..6], written);
    assert!(folder.text("f.tres").contains("region = Rect2( 48, 0, 48, 48 )"));
    assert!(folder.text("f.tscn").contains(&folder.text("f.gdshader")));
    assert!(!folder.text("f.gdshader").contains('$'));
    // Status 3, for no adapter, shows that its own files may be replaced.
    folder.without_gpu(&line).exits(3);
    folder.write("f.tscn", FIRE);
    folder.without_gpu(&line).exits(2).says("f.tscn").says("not baked");
}
