//! Edits to colliders and models.

use pyrelight::Result;
use serde_json::{Value, json};

use super::{
    Document,
    emitters::place,
    tree::{Address, get, items, number, significant, vector},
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

/// The kinds of collider that need no file.
pub const COLLIDER_KINDS: [&str; 4] = ["box", "sphere", "capsule", "plane"];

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
            // Face down, as a ceiling: face up, it would hold the whole fire inside it.
            _ => keys["rotation"] = json!([180.0, 0.0, 0.0]),
        }
        Ok(Solid { list: "collider", index: self.push("collider", keys)? })
    }
}
