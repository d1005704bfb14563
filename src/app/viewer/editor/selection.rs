//! What is selected, and the edits that act on it.

use glam::DVec3;
use pyrelight::grid::Cell;
use serde_json::{Value, json};

use super::Editor;
use crate::viewer::{
    document::{
        curve::Spread,
        flows::flow_of,
        solids::Solid,
        tracks::{Track, place_at},
        tree::{Address, entries, is_on, same},
    },
    playback::orbit,
};

/// What has handles in the picture, or what a click there does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// The selected fire or solid.
    Select,
    Shape,
    Flow,
    Sun,
    Ignite,
}

/// What the handles change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Move,
    Turn,
    Size,
}

impl Editor {
    /// The effect that is being edited and that new fires burn.
    pub fn effect(&self) -> String {
        let names = self.document().effect_names();
        let is_known =
            |name: &&String| names.contains(name) || self.document().layers(name).is_some();
        let chosen = self.effect.as_ref().filter(is_known).or(names.first());
        chosen.map_or(self.document().effect_of(0), String::as_str).to_owned()
    }

    /// The fire that sliders and tracks edit: the selected one, or else the first of the effect.
    pub fn subject(&self) -> Option<usize> {
        let (document, effect) = (self.document(), self.effect());
        let mut fires = self.fire.into_iter().chain(0..document.emitters().len());
        fires.find(|&index| same(document.effect_of(index), &effect))
    }

    /// The name and the keys of the selected layer, or else of the effect's first.
    pub fn layer(&self) -> Option<(String, Value)> {
        self.layer_where(|_| true)
    }

    /// The same among the layers that ride a flow.
    pub fn riding_layer(&self) -> Option<(String, Value)> {
        self.layer_where(|layer| flow_of(layer).is_some())
    }

    fn layer_where(&self, fits: fn(&Value) -> bool) -> Option<(String, Value)> {
        let layers = entries(self.document().layers(&self.effect())?);
        let best =
            layers.filter(|(_, keys)| fits(keys)).min_by_key(|(name, _)| !same(name, &self.layer));
        best.map(|(name, keys)| (name.clone(), keys.clone()))
    }

    pub fn select_fire(&mut self, index: usize) {
        (self.fire, self.solid) = (Some(index), None);
        self.effect = Some(self.document().effect_of(index).into());
    }

    pub fn select_solid(&mut self, solid: Solid) {
        (self.fire, self.solid, self.tool) = (None, Some(solid), Tool::Select);
    }

    /// Forgets what is no longer in the document.
    pub(super) fn check_selection(&mut self) {
        self.fire = self.fire.filter(|&index| index < self.document().emitters().len());
        self.solid =
            self.solid.filter(|solid| solid.address().get(self.document().values()).is_object());
    }

    /// What suits a scene that was just opened.
    pub(super) fn reset_selection(&mut self) {
        (self.fire, self.solid, self.effect, self.squad) = (None, None, None, 0);
        let has_squads =
            self.playback.world().crowd().is_some_and(|crowd| crowd.squads().len() > 0);
        self.tool = if self.has_fuel() && !has_squads { Tool::Ignite } else { Tool::Select };
        // Seen edge on, a grid is only a line across the fire.
        let is_flat = self.playback.world().viewpoint().ortho.is_some();
        self.shows_grid = self.document().scene().grid().is_none() && !is_flat;
    }

    pub fn has_fuel(&self) -> bool {
        self.playback.world().wildfire().is_some()
    }

    pub fn set_tool(&mut self, tool: Tool) {
        self.tool = tool;
        self.mode = if tool == Tool::Select { Mode::Move } else { Mode::Size };
        let sun = Address::of("lighting").join("sun");
        if tool == Tool::Sun && !is_on(sun.get(self.document().values())) {
            self.set(&sun, json!({}));
        }
    }

    pub fn place_fire(&mut self, position: [f64; 3]) {
        let effect = self.effect();
        if let Some(index) = self.edit(|document| document.place_fire(&effect, position)) {
            self.select_fire(index);
        }
    }

    /// Puts a collider in the middle of the view, where the fire is likely to meet it.
    pub fn add_collider(&mut self, kind: &str) {
        let view = self.playback.world().viewpoint();
        let width = 0.4 * orbit::height(&view);
        let place = DVec3::from(view.target).max(DVec3::new(f64::MIN, 0.2 * width, f64::MIN));
        if let Some(solid) = self.edit(|document| document.add_collider(kind, place.into(), width))
        {
            self.select_solid(solid);
            self.mode = Mode::Move;
        }
    }

    pub fn add_model(&mut self, path: &std::path::Path) {
        let [x, _, z] = self.playback.world().viewpoint().target;
        if let Some(solid) = self.edit(|document| document.add_model(path, [x, 0.0, z])) {
            self.select_solid(solid);
            self.mode = Mode::Move;
        }
    }

    /// Lights a cell from now on, as an `[[ignition]]` of the scene.
    pub fn ignite(&mut self, cell: Cell) {
        // Rounded down, so that it shows while the clock is paused.
        let time = (self.playback.clock.time() * 100.0).floor() / 100.0;
        self.edit(|document| {
            document.push("ignition", json!({ "cell": [cell.x, cell.y], "time": time }))
        });
    }

    pub(super) fn remove_selected(&mut self) {
        let solid = self.solid.take().map(|solid| (solid.list, solid.index));
        if let Some((list, index)) = solid.or(self.fire.take().map(|index| ("emitter", index))) {
            self.edit(|document| document.remove(list, index));
        }
    }

    pub fn set(&mut self, address: &Address, value: Value) -> Option<()> {
        self.edit(|document| document.set(address, value))
    }

    /// Sets a control at the present time. One with keys pauses, or a drag would scatter more.
    pub fn set_control(&mut self, control: (Option<usize>, &'static str), value: Spread) {
        let time = self.playback.clock.time();
        self.playback.clock.is_playing &= !self.document().control(control.0, control.1).is_keyed();
        self.edit(|document| document.edit_control(control, |control| control.set(time, value)));
    }

    /// Every track that the selection and the scene can have.
    pub fn tracks(&self) -> Vec<Track> {
        match self.solid.filter(|solid| solid.list == "collider") {
            Some(solid) => [vec![Track::Path(solid.list, solid.index)], Track::all(None)].concat(),
            None => Track::all(self.subject()),
        }
    }

    /// Pauses, and gives `track` a key at the present time.
    pub fn add_key(&mut self, track: &Track) {
        self.playback.clock.is_playing = false;
        let outcome = self.playback.update(None);
        let place = match *track {
            Track::Path("emitter", fire) => self.playback.fire_positions().get(fire).copied(),
            Track::Path(list, index) => {
                let keys = Address::item(list, index).get(self.document().values());
                Some(place_at(keys, self.playback.clock.time()))
            }
            Track::Control(..) => None,
        };
        let (time, place) = (self.playback.clock.time(), place.unwrap_or_default().into());
        self.edit(|document| outcome.and_then(|()| document.add_key(track, time, place)));
    }
}
