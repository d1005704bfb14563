use egui::{Shape, vec2};
use pyrelight::{Source, grid::Cell};
use serde_json::{Value, json};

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

#[test]
fn a_collider_is_added_resized_turned_moved_and_given_another_kind() {
    let mut harness = Harness::new(Source::new("test", SCENE));
    harness.pick("Add collider", "sphere");
    let collider = |harness: &Harness| harness.values()["collider"][0].clone();
    let radius = collider(&harness)["radius"].as_f64().unwrap();
    assert_eq!(collider(&harness)["position"], json!([0.0, 1.0, 0.0]));
    harness.click("Size");
    harness.drag_between([radius, 1.0, 0.0], [1.5, 1.0, 0.0]);
    assert_near(&collider(&harness)["radius"], 1.5);

    // The grip for z starts half way from x to y, 58 points out.
    harness.click("Turn");
    let middle = harness.point([0.0, 1.0, 0.0]);
    harness.drag(middle + vec2(41.0, -41.0), vec2(-41.0, -17.0));
    let rotation = collider(&harness)["rotation"].clone();
    assert!(rotation[0] == 0.0 && (rotation[2].as_f64().unwrap() - 45.0).abs() < 5.0, "{rotation}");

    harness.click("Move");
    harness
        .drag(middle + vec2(58.0, 0.0), harness.point([1.0, 1.0, 0.0]) - middle + vec2(0.0, 30.0));
    let position = collider(&harness)["position"].clone();
    assert_near(&position[0], 1.0);
    assert!(position[1] == 1.0 && position[2] == 0.0, "{position}");

    harness.click("Solids");
    harness.stroke(egui::PointerButton::Primary, &[harness.bar("kind")]);
    harness.click("mesh");
    assert!(collider(&harness)["radius"].is_null() && collider(&harness)["kind"] == "mesh");
    harness.editor.run(Command::Remove);
    assert_eq!(harness.editor.document().solids().count(), 0);
}

#[test]
fn a_click_lights_the_grass_from_that_moment() {
    let meadow = "format = 1\n[map]\nsize = [9, 9]\nfill = 'G'\nlegend.G.fuel = { spread = 1.0, burn = 6.0 }";
    let mut harness = Harness::new(Source::new("test", meadow));
    harness.editor.playback.clock.set(2.5);
    harness.stroke(egui::PointerButton::Primary, &[harness.point([2.0, 0.0, -1.0])]);
    let burn = harness.editor.playback.world().wildfire().unwrap().burn(Cell::new(2, -1));
    assert_eq!(burn.unwrap().lit, 2.5);
    assert!(harness.editor.document().source().text().contains("[[ignition]]\ncell = [2, -1]"));
}
