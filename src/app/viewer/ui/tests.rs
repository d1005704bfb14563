//! The panels, driven by made-up input with no window.

use egui::{Context, Event, PointerButton, Pos2, RawInput, Rect, Shape, TextureId, vec2};
use pyrelight::{Draw, Scene, Source};
use serde_json::{Value, json};

use super::{Panels, schema, theme};
use crate::viewer::{
    document::{Document, tree::entries},
    editor::{Command, Editor},
};

const FIRE: &str = "format = 1
[[emitter]]
effect = 'fire'
[effect.fire.flame]
life = 1.0
alpha = [[0.0, 0.0], [0.5, 0.4], [1.0, 0.0]]
";

struct Harness {
    context: Context,
    panels: Panels,
    editor: Editor,
    shapes: Vec<Shape>,
    time: f64,
}

impl Harness {
    fn new(source: Source) -> Self {
        let context = Context::default();
        theme::apply(&context);
        let editor =
            Editor::new(Document::new(source, Vec::new()).unwrap(), Draw::Auto, None).unwrap();
        let mut harness =
            Self { context, panels: Panels::default(), editor, shapes: Vec::new(), time: 0.0 };
        (0..2).for_each(|_| harness.frame([]));
        harness
    }

    fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.time += 0.1;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1000.0, 1600.0))),
            time: Some(self.time),
            events: events.into_iter().collect(),
            ..RawInput::default()
        };
        let reference = TextureId::User(1);
        let mut output =
            self.context.run_ui(input, |ui| self.panels.show(ui, &mut self.editor, reference));
        output.textures_delta.clear();
        self.shapes = output.shapes.into_iter().map(|clipped| clipped.shape).collect();
    }

    /// Where `words` are written.
    fn find(&self, words: &str) -> Pos2 {
        let found = self.shapes.iter().find_map(|shape| match shape {
            Shape::Text(text) if text.galley.text() == words => {
                Some(shape.visual_bounding_rect().center())
            }
            _ => None,
        });
        found.unwrap_or_else(|| panic!("nothing says `{words}`"))
    }

    fn stroke(&mut self, button: PointerButton, path: &[Pos2]) {
        let change = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Default::default(),
        };
        self.frame([Event::PointerMoved(path[0])]);
        self.frame([change(path[0], true)]);
        path[1..].iter().for_each(|&point| self.frame([Event::PointerMoved(point)]));
        self.frame([change(path[path.len() - 1], false)]);
        self.time += 1.0;
        self.frame([]);
    }

    fn click(&mut self, words: &str) {
        self.stroke(PointerButton::Primary, &[self.find(words)]);
    }

    fn drag(&mut self, from: Pos2, by: egui::Vec2) {
        self.stroke(
            PointerButton::Primary,
            &[0.0, 0.4, 0.7, 0.9, 1.0].map(|share| from + share * by),
        );
    }

    fn flame(&self) -> &Value {
        &self.editor.document().layers("fire").unwrap()["flame"]
    }
}

#[test]
fn every_key_of_a_layer_has_a_row_and_each_switch_gives_a_valid_scene() {
    let mut harness = Harness::new(Source::new("test", FIRE));
    for (key, schema) in
        entries(&schema::layer()["properties"]).filter(|(key, _)| *key != "enabled")
    {
        let group = schema["x-group"].as_str().unwrap();
        harness.click(&(group[..1].to_uppercase() + &group[1..]));
        let row = harness.find(&key.replace('_', " "));
        if schema["x-optional"] == true {
            let switch = Pos2::new(harness.panels.viewport.rect.right() + 110.0, row.y);
            harness.stroke(PointerButton::Primary, &[switch]);
            assert!(!harness.flame()[key].is_null(), "{key} is not on");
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
        for tab in
            ["Birth", "Shape", "Motion", "Fires", "Cost", "Scene", "Squads and monsters", "Camera"]
        {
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
