use egui::{Shape, vec2};
use pyrelight::Source;
use serde_json::Value;

use super::harness::Harness;
use crate::viewer::editor::{Command, Tool};

const SCENE: &str = "format = 1
camera = { position = [0, 2, 8], target = [0, 1, 0] }
[[emitter]]
effect = 'fire'
scale = 2
[effect.fire.flame]
shape = { kind = 'disc', radius = { mean = 0.25, variance = 0.05 } }
flow = { table = 'mine' }
[flow.mine]
width = 1
height = 1.2
source_radius = 0.2
";

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 0.02 * expected, "{value}");
}

#[test]
fn a_shape_and_a_flow_are_resized_in_the_fire_s_own_units() {
    let mut harness = Harness::new(Source::new("test", SCENE));
    harness.editor.set_tool(Tool::Shape);
    harness.drag_between([0.5, 0.0, 0.0], [1.0, 0.0, 0.0]);
    assert_near(&harness.flame()["shape"]["radius"]["mean"], 0.5);
    assert_eq!(harness.flame()["shape"]["radius"]["variance"], 0.05);
    harness.editor.run(Command::Undo);
    assert!(!harness.editor.document().is_modified());

    harness.click("Flow");
    harness.drag_between([0.0, 2.4, 0.0], [0.0, 3.0, 0.0]);
    harness.drag_between([1.0, 0.0, 0.0], [0.7, 0.0, 0.0]);
    assert_near(&harness.values()["flow"]["mine"]["height"], 1.5);
    assert_near(&harness.values()["flow"]["mine"]["width"], 0.7);
    assert!(!harness.editor.playback.has_user_camera());
}

#[test]
fn the_sun_is_added_and_dragged_across_the_sky() {
    let mut harness = Harness::new(Source::new("test", SCENE));
    harness.click("Sun");
    let dot = harness.shapes.iter().find_map(|shape| match shape {
        Shape::Circle(circle) if circle.radius < 6.0 => Some(circle.center),
        _ => None,
    });
    assert!(dot.unwrap().x < harness.point([0.0, 1.0, 0.0]).x);
    harness.drag(dot.unwrap(), vec2(400.0, 0.0));
    let direction = &harness.values()["lighting"]["sun"]["direction"];
    assert!(direction[0].as_f64().unwrap() > 0.3, "{direction}");
    assert_near(&direction[1], 0.7);
}
