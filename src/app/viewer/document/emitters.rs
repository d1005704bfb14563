//! Edits to where fires stand, and to squads and the camera.

use pyrelight::{Result, Viewpoint};
use serde_json::{Value, json};

use super::{
    Document,
    tree::{get, get_mut, items, number, numbers, remove, rounded, slot, vector},
};

/// What an emitter burns if it does not say.
const DEFAULT_EFFECT: &str = "campfire";

/// A place, to the millimetre.
pub fn place(position: [f64; 3]) -> Value {
    vector(&position.map(|part| rounded(part, 3)))
}

impl Document {
    /// The `[[emitter]]` tables.
    pub fn emitters(&self) -> &[Value] {
        items(get(&self.values, "emitter"))
    }

    pub fn effect_of(&self, emitter: usize) -> &str {
        let effect = self.emitters().get(emitter).and_then(|keys| get(keys, "effect").as_str());
        effect.unwrap_or(DEFAULT_EFFECT)
    }

    /// Adds a fire, and returns its index.
    pub fn place_fire(&mut self, effect: &str, position: [f64; 3]) -> Result<usize> {
        self.push("emitter", json!({ "effect": effect, "position": place(position) }))
    }

    pub fn edit_fire(&mut self, index: usize, change: impl FnOnce(&mut Value)) -> Result<()> {
        self.edit(|values| {
            get_mut(values, "emitter").and_then(|list| list.get_mut(index)).map(change);
        })
    }

    /// Shifts a fire, and its path with it.
    pub fn move_fire(&mut self, index: usize, by: [f64; 3]) -> Result<()> {
        let shift = |position: &mut Value| {
            let from = numbers(position, 3);
            *position = place([0, 1, 2].map(|axis| from[axis] + by[axis]));
        };
        self.edit_fire(index, |emitter| {
            shift(slot(emitter, "position"));
            let path = get_mut(emitter, "path").and_then(Value::as_array_mut).into_iter().flatten();
            path.filter_map(|waypoint| get_mut(waypoint, "position")).for_each(shift);
        })
    }

    /// Gives every `[[squad]]` this strategy.
    pub fn set_strategy(&mut self, strategy: &str) -> Result<()> {
        self.edit(|values| {
            for squad in
                get_mut(values, "squad").and_then(Value::as_array_mut).into_iter().flatten()
            {
                *slot(squad, "strategy") = strategy.into();
            }
        })
    }

    /// Makes the scene's camera stand still at `viewpoint`.
    pub fn set_camera(&mut self, viewpoint: &Viewpoint) -> Result<()> {
        self.edit(|values| {
            let camera = slot(values, "camera");
            for key in ["keys", "loop", "orbit", "follow", "ortho"] {
                remove(camera, key);
            }
            *slot(camera, "position") = place(viewpoint.position);
            *slot(camera, "target") = place(viewpoint.target);
            let (key, size) =
                viewpoint.ortho.map_or(("fov", viewpoint.fov), |height| ("ortho", height));
            *slot(camera, key) = number(rounded(size.into(), 3));
        })
    }
}
