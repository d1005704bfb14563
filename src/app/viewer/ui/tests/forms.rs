use egui::{Event, PointerButton, Pos2, Shape, vec2};
use pyrelight::{Image, Scene, Source, World, export::write_png};
use serde_json::{Value, json};

use super::harness::{FIRE, Harness};
use crate::viewer::{
    clicks::ClickQueue,
    document::{
        schema,
        tree::{entries, is_on},
    },
    editor::{Command, Editor},
    ui::theme,
};

#[test]
fn every_key_of_a_layer_has_a_row_and_each_switch_gives_a_valid_scene() {
    // A `sheet` needs a ring or the like, a `parent` another layer, and a `flipbook` a texture.
    let folder = tempfile::tempdir().unwrap();
    let dot = folder.path().join("dot.png");
    write_png(&dot, &Image::new(4, 4, vec![[255; 4]; 16]).unwrap()).unwrap();
    let text = format!("{FIRE}shape = 'ring'\ntexture = {dot:?}\n[effect.fire.other]");
    let mut harness = Harness::new(Source::new("test", text));
    for (key, schema) in
        entries(&schema::layer()["properties"]).filter(|(key, _)| *key != "enabled")
    {
        let group = schema["x-group"].as_str().unwrap();
        harness.click(&(group[..1].to_uppercase() + &group[1..]));
        let row = harness.find(&key.replace('_', " "));
        if schema["x-optional"] == true {
            let switch = Pos2::new(harness.panels.viewport.rect.right() + 110.0, row.y);
            harness.stroke(PointerButton::Primary, &[switch]);
            assert!(
                is_on(&harness.flame()[key]),
                "{key} is not on: {:?}",
                harness.editor.message.as_ref().map(|message| &message.text)
            );
            harness.stroke(PointerButton::Primary, &[switch]);
            assert!(harness.flame()[key].is_null(), "{key} is not off");
        }
    }
}

#[test]
fn looking_at_a_scene_does_not_edit_it() {
    for (name, _) in Scene::builtins() {
        let mut harness = Harness::new(Source::open(name).unwrap());
        harness.editor.fire = (!harness.editor.document().emitters().is_empty()).then_some(0);
        for tab in [
            "Birth", "Shape", "Motion", "Fires", "Solids", "Bake", "Cost", "Scene", "Squads",
            "Camera",
        ] {
            harness.click(tab);
        }
        assert!(!harness.editor.document().is_modified(), "{name}");
    }
}

#[test]
fn dragging_a_bar_edits_the_mean_or_the_variance_and_undoes_in_one_step() {
    let mut harness = Harness::new(Source::new("test", FIRE));
    harness.click("Birth");
    let (row, left) = (harness.find("life").y, harness.panels.viewport.rect.right());
    harness.drag(Pos2::new(left + 150.0, row), vec2(40.0, 0.0));
    let mean = harness.flame()["life"].as_f64().unwrap();
    assert!(mean > 1.2, "{mean}");
    harness.drag(Pos2::new(left + 310.0, row), vec2(30.0, 0.0));
    assert_eq!(harness.flame()["life"]["mean"], mean);
    assert!(harness.flame()["life"]["variance"].as_f64().unwrap() > 0.0);
    harness.editor.run(Command::Undo);
    assert_eq!(harness.flame()["life"], mean);
    harness.stroke(PointerButton::Secondary, &[harness.find("life")]);
    assert!(harness.flame()["life"].is_null());
}

#[test]
fn the_keys_of_a_curve_are_dragged_and_removed() {
    let mut harness = Harness::new(Source::new("test", FIRE));
    let middle_key = |harness: &Harness| {
        let mut keys = harness.shapes.iter().filter_map(|shape| match shape {
            Shape::Circle(circle) if circle.stroke.color == theme::ACCENT => Some(circle.center),
            _ => None,
        });
        keys.nth(1).unwrap()
    };
    harness.drag(middle_key(&harness), vec2(-60.0, 15.0));
    let [at, value] = [0, 1].map(|part| harness.flame()["alpha"][1][part].as_f64().unwrap());
    assert!((0.25..0.4).contains(&at) && (0.1..0.35).contains(&value), "{at} {value}");
    harness.stroke(PointerButton::Secondary, &[middle_key(&harness)]);
    assert_eq!(harness.flame()["alpha"], json!([[0.0, 0.0], [1.0, 0.0]]));
}

#[test]
fn a_drag_moves_a_fire_by_its_ring_and_the_camera_elsewhere() {
    let mut harness = Harness::new(Source::new("test", FIRE));
    let (rect, size) = (harness.panels.viewport.rect, harness.panels.picture_size());
    let foot = harness.editor.playback.world().camera(size).project([0.0; 3]).unwrap();
    harness.drag(rect.min + foot.into(), vec2(100.0, 0.0));
    let place = harness.editor.playback.fire_positions()[0];
    assert!(place.x > 0.1 && place.y == 0.0 && place.z.abs() < 0.05, "{place}");
    assert!(!harness.editor.playback.has_user_camera());
    harness.drag(rect.min + vec2(50.0, 50.0), vec2(100.0, 0.0));
    assert!(harness.editor.playback.world().viewpoint().position[0] < -1.0);
    assert_eq!(harness.editor.playback.fire_positions()[0], place);
}

#[test]
fn saving_takes_what_is_being_typed_and_a_decimal_comma_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fire.toml");
    std::fs::write(&path, FIRE).unwrap();
    let mut harness = Harness::new(Source::open(&path).unwrap());
    harness.click("Birth");
    let mut type_and_save = |text: &str| {
        harness.stroke(PointerButton::Primary, &[harness.find("life") + vec2(140.0, 0.0)]);
        harness.frame([Event::Text(text.into())]);
        let (key, modifiers) = (egui::Key::S, egui::Modifiers::COMMAND);
        harness.frame([Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        }]);
        (0..3).for_each(|_| harness.frame([]));
        (
            std::fs::read_to_string(&path).unwrap(),
            harness.editor.message.as_ref().unwrap().text.clone(),
        )
    };
    let (saved, message) = type_and_save("0,5");
    assert!(saved == FIRE && message.contains("decimal point"), "{message}");
    assert!(type_and_save("0.5 s").0.contains("life = 0.5"));
}

#[test]
fn each_of_the_clicks_that_a_slow_frame_gathers_counts() {
    let mut harness = Harness::new(Source::new("test", FIRE));
    let click = |pos| {
        let (button, modifiers) = (PointerButton::Primary, Default::default());
        let change = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
        [Event::PointerMoved(pos), change(true), change(false)]
    };
    let (mut queue, mut events) =
        (ClickQueue::default(), ["Grid", "Loop"].map(|name| click(harness.find(name))).concat());
    let switches = |editor: &Editor| [editor.shows_grid, editor.playback.clock.is_looping];
    let before = switches(&harness.editor);
    for _ in 0..2 {
        queue.ration(&mut events);
        harness.frame(events.drain(..));
    }
    assert!(queue.is_empty());
    assert_eq!(switches(&harness.editor), before.map(|is_on| !is_on));
}

#[test]
fn a_style_is_switched_on_and_an_optional_name_is_typed() {
    let mut harness = Harness::new(Source::new("test", FIRE));
    harness.click("Scene");
    harness.click("Style");
    for key in ["style", "outline", "rows"] {
        harness.frame([]);
        let indent = if key == "style" { 0.0 } else { 18.0 };
        harness.stroke(PointerButton::Primary, &[harness.bar(key) + vec2(indent - 140.0, 0.0)]);
    }
    assert_eq!(harness.values()["style"], json!({ "outline": "#000000", "rows": 16 }));

    harness.click("Spread");
    harness.frame([]);
    harness.stroke(PointerButton::Primary, &[harness.bar("flame")]);
    harness.frame([Event::Text("torch".into())]);
    harness.click("Grid");
    assert_eq!(harness.values()["spread"]["flame"], "torch");
}

#[test]
fn a_fire_from_the_gallery_is_changed_by_the_plain_sliders() {
    let mut harness = Harness::new(Source::new("test", FIRE));
    harness.editor.run(Command::Gallery);
    (0..2).for_each(|_| harness.frame([]));
    harness.click("torch");
    assert_eq!(harness.editor.title(), "torch - Pyrelight");
    let fire = |harness: &Harness| {
        let world = World::new(harness.editor.document().scene()).unwrap();
        world.fires().get(world.fires().ids().next().unwrap()).unwrap().clone()
    };
    let before = fire(&harness);
    for (name, by) in [("size", 40.0), ("power", -40.0), ("smoke", 40.0), ("wildness", -40.0)] {
        harness.drag(harness.bar(name), vec2(by, 0.0));
    }
    harness.stroke(PointerButton::Primary, &[harness.bar("colour") + vec2(50.0, 0.0)]);
    let after = fire(&harness);
    assert!(after.scale > 1.5 && after.froude && after.strength < 0.9);
    assert!(after.saturation == 0.0 && after.tint[2] > 2.0 * after.tint[0], "{:?}", after.tint);

    // Each layer is scaled alike, and only the smoke gets thicker.
    let layers = harness.editor.document().layers("torch").unwrap();
    let usual = harness.editor.document().usual_layers("torch");
    let ratio = |pointer| {
        let [now, then] = [layers, usual].map(|all| all.pointer(pointer).and_then(Value::as_f64));
        now.unwrap() / then.unwrap()
    };
    assert!(ratio("/smoke/alpha/1/1") > 2.0);
    assert!((ratio("/smoke/alpha/1/1") / ratio("/smoke/alpha/2/1") - 1.0).abs() < 0.01);
    assert_eq!(after.effect.layers[0].alpha, before.effect.layers[0].alpha);
    let calmer = ratio("/smoke/turbulence/strength");
    assert!(calmer < 0.7 && (ratio("/embers/turbulence/strength") / calmer - 1.0).abs() < 0.01);
    harness.click("natural");
    assert_eq!((fire(&harness).tint, fire(&harness).saturation), ([1.0; 3], 1.0));
}
