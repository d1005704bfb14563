//! The panels, a pointer, and what they paint.

use egui::{Context, Event, PointerButton, Pos2, RawInput, Rect, Shape, TextureId, vec2};
use pyrelight::{Draw, Source};
use serde_json::Value;

use crate::viewer::{
    document::Document,
    editor::Editor,
    ui::{Panels, theme},
};

pub const FIRE: &str = "format = 1
[[emitter]]
effect = 'fire'
[effect.fire.flame]
life = 1.0
alpha = [[0.0, 0.0], [0.5, 0.4], [1.0, 0.0]]
";

pub struct Harness {
    context: Context,
    pub panels: Panels,
    pub editor: Editor,
    pub shapes: Vec<Shape>,
    time: f64,
}

impl Harness {
    pub fn new(source: Source) -> Self {
        let context = Context::default();
        theme::apply(&context);
        let editor =
            Editor::new(Document::new(source, Vec::new()).unwrap(), Draw::Auto, None).unwrap();
        let mut harness =
            Self { context, panels: Panels::default(), editor, shapes: Vec::new(), time: 0.0 };
        (0..2).for_each(|_| harness.frame([]));
        harness
    }

    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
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

    /// Where `words` are written, from the first that was painted to the last.
    fn places(&self, words: &str) -> Vec<Pos2> {
        let has_them =
            |shape: &&Shape| matches!(shape, Shape::Text(text) if text.galley.text() == words);
        let places: Vec<_> = self
            .shapes
            .iter()
            .filter(has_them)
            .map(|shape| shape.visual_bounding_rect().center())
            .collect();
        assert!(!places.is_empty(), "nothing says `{words}`");
        places
    }

    pub fn find(&self, words: &str) -> Pos2 {
        self.places(words)[0]
    }

    /// Opens a menu and clicks one of its items, which are painted last.
    pub fn pick(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.stroke(PointerButton::Primary, &[self.places(item).pop().unwrap()]);
    }

    pub fn stroke(&mut self, button: PointerButton, path: &[Pos2]) {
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

    pub fn click(&mut self, words: &str) {
        self.stroke(PointerButton::Primary, &[self.find(words)]);
    }

    pub fn drag(&mut self, from: Pos2, by: egui::Vec2) {
        self.stroke(
            PointerButton::Primary,
            &[0.0, 0.4, 0.7, 0.9, 1.0].map(|share| from + share * by),
        );
    }

    /// Where a place in the world shows.
    pub fn point(&self, place: [f64; 3]) -> Pos2 {
        let camera = self.editor.playback.world().camera(self.panels.picture_size());
        self.panels.viewport().min + camera.project(place).unwrap().into()
    }

    /// Drags from where one place shows to where another does.
    pub fn drag_between(&mut self, from: [f64; 3], to: [f64; 3]) {
        self.drag(self.point(from), self.point(to) - self.point(from));
    }

    /// The bar on the row that is called `name`.
    pub fn bar(&self, name: &str) -> Pos2 {
        Pos2::new(self.panels.viewport().right() + 250.0, self.find(name).y)
    }

    pub fn values(&self) -> &Value {
        self.editor.document().values()
    }

    pub fn flame(&self) -> &Value {
        &self.editor.document().layers("fire").unwrap()["flame"]
    }
}
