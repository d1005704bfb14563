//! Edits to colliders and models.

use pyrelight::Result;
use serde_json::{Value, json};

use super::{
    Document,
    emitters::place,
    tree::{Address, get, items, number, same, significant, slot, vector},
};

/// One `[[collider]]` or `[[model]]`.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub struct Solid {
    pub list: &'static str,
    pub index: usize,
}

impl Solid {
    pub fn address(self) -> Address {
        Address::item(self.list, self.index)
    }
}

/// Each kind of collider, and the keys that not every kind has.
pub const COLLIDER_KINDS: [(&str, &[&str]); 5] = [
    ("box", &["size"]),
    ("sphere", &["radius"]),
    ("capsule", &["radius", "length"]),
    ("plane", &[]),
    ("mesh", &["file", "scale"]),
];
/// The mesh to show until the user names one.
pub const FIRST_MESH: &str = "wall";

/// Whether a collider with these `keys` can have `key`.
pub fn collider_takes(keys: &Value, key: &str) -> bool {
    let kind = get(keys, "kind").as_str().unwrap_or(COLLIDER_KINDS[0].0);
    let mut takers =
        COLLIDER_KINDS.iter().filter(|(_, own)| own.iter().any(|own| same(own, key))).peekable();
    takers.peek().is_none() || takers.any(|(taker, _)| same(taker, kind))
}

/// Makes a collider's keys suit its kind, which may just have changed.
pub fn fit_to_kind(keys: &mut Value) {
    let old = keys.clone();
    keys.as_object_mut()
        .into_iter()
        .for_each(|keys| keys.retain(|key, _| collider_takes(&old, key)));
    if collider_takes(keys, "file") && get(keys, "file").is_null() {
        *slot(keys, "file") = FIRST_MESH.into();
    }
}

impl Document {
    pub fn solids(&self) -> impl Iterator<Item = (Solid, &Value)> {
        ["collider", "model"].into_iter().flat_map(|list| {
            let solids = items(get(&self.values, list)).iter().enumerate();
            solids.map(move |(index, keys)| (Solid { list, index }, keys))
        })
    }

    /// Adds a collider of `kind` that is about `width` metres across.
    pub fn add_collider(&mut self, kind: &str, position: [f64; 3], width: f64) -> Result<Solid> {
        let metres = |share: f64| significant(share * width, 2);
        let mut keys = json!({ "kind": kind, "position": place(position) });
        match kind {
            "box" => keys["size"] = vector(&[1.0, 0.15, 1.0].map(metres)),
            "sphere" => keys["radius"] = number(metres(0.35)),
            "capsule" => {
                keys["rotation"] = json!([0.0, 0.0, 90.0]);
                (keys["radius"], keys["length"]) = (number(metres(0.15)), number(metres(1.0)));
            }
            "mesh" => keys["file"] = FIRST_MESH.into(),
            // Face down, as a ceiling: face up, it would hold the whole fire inside it.
            _ => keys["rotation"] = json!([180.0, 0.0, 0.0]),
        }
        Ok(Solid { list: "collider", index: self.push("collider", keys)? })
    }

    /// Adds the model in the file at `path`, burning.
    pub fn add_model(&mut self, path: &std::path::Path, position: [f64; 3]) -> Result<Solid> {
        let keys =
            json!({ "file": self.name_of(path)?, "position": place(position), "burn": true });
        Ok(Solid { list: "model", index: self.push("model", keys)? })
    }
}
