use egui::{PointerButton, Pos2, Shape, vec2};
use pyrelight::Source;
use serde_json::json;

use super::harness::{FIRE, Harness};

const KEYED: &str = "format = 1
wind = { keys = [{ time = 0, value = [0, 0, 0] }, { time = 4, value = [2, 0, 0] }], variance = 1 }
[[emitter]]
strength = { keys = [{ time = 1, value = 0.0 }, { time = 3, value = 1.0 }] }
";

/// The keys of the track called `name`, from left to right.
fn diamonds(harness: &Harness, name: &str) -> Vec<Pos2> {
    let row = harness.find(name).y;
    let paths = harness.shapes.iter().filter(|shape| matches!(shape, Shape::Path(_)));
    let middles = paths.map(|shape| shape.visual_bounding_rect().center());
    middles.filter(|middle| (middle.y - row).abs() < 6.0).collect()
}

#[test]
fn a_slider_sets_a_key_at_the_present_time_and_leaves_the_others() {
    let mut harness = Harness::new(Source::new("test", KEYED));
    harness.editor.playback.clock.set(2.0);
    harness.drag(harness.bar("power"), vec2(40.0, 0.0));
    let keys = harness.values()["emitter"][0]["strength"]["keys"].clone();
    let ends = [json!({ "time": 1, "value": 0.0 }), json!({ "time": 3, "value": 1.0 })];
    assert_eq!([&keys[0], &keys[2]], ends.each_ref());
    assert!(keys[1]["time"] == 2.0 && keys[1]["value"].as_f64().unwrap() > 0.55, "{keys}");
    assert!(!harness.editor.playback.clock.is_playing);

    harness.click("Scene");
    harness.editor.playback.clock.is_playing = true;
    harness.drag(harness.bar("wind"), vec2(20.0, 0.0));
    let wind = &harness.values()["wind"];
    assert_eq!(wind["keys"][2], json!({ "time": 4, "value": [2, 0, 0] }));
    assert!(wind["keys"][1]["value"][0] == 1.0 && wind["keys"][1]["value"][1] != 0.0, "{wind}");
    assert_eq!(harness.editor.document().scene().settings().wind.variance, [1.0; 3]);
    assert!(!harness.editor.playback.clock.is_playing);
}

#[test]
fn keys_are_dragged_up_to_their_neighbours_and_the_last_leaves_its_value() {
    let mut harness = Harness::new(Source::new("test", KEYED));
    let strength = |harness: &Harness| harness.values()["emitter"][0]["strength"].clone();
    let [first, second] = diamonds(&harness, "strength")[..] else { panic!("not two keys") };
    harness.drag(second, second - first);
    assert!((strength(&harness)["keys"][1]["time"].as_f64().unwrap() - 5.0).abs() < 0.05);
    harness.drag(diamonds(&harness, "strength")[1], vec2(-400.0, 0.0));
    assert_eq!(strength(&harness)["keys"][1]["time"], 1.01);
    for _ in 0..2 {
        harness.stroke(PointerButton::Secondary, &[first]);
    }
    assert_eq!(strength(&harness), 0.0);
}

#[test]
fn a_path_is_made_by_adding_keys_and_dragging_a_waypoint() {
    let mut harness = Harness::new(Source::new("test", FIRE));
    for time in [0.0, 2.0] {
        harness.editor.playback.clock.set(time);
        harness.pick("Add key", "path");
    }
    harness.drag_between([0.0; 3], [0.5, 0.0, 0.0]);
    harness.editor.playback.clock.set(1.0);
    harness.editor.playback.update(None).unwrap();
    let place = harness.editor.playback.fire_positions()[0];
    assert!(place.abs_diff_eq([0.25, 0.0, 0.0].into(), 0.02), "{place}");
    assert_eq!(diamonds(&harness, "path").len(), 2);
}
