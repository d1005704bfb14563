//! What the properties `solid` and `wall` say of a layer, a tile or an object.

use super::properties::Properties;
use crate::game::terrain::{TALLEST_WALL, wall_level};

/// Taller than a torch in the hand or on a stand, whose light then ends at the wall.
const USUAL_WALL: f32 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct Solid {
    pub blocks: bool,
    /// In metres.
    pub wall: f32,
}

impl Solid {
    pub const OPEN: Self = Self { blocks: false, wall: USUAL_WALL };

    /// The same, but for what `properties` set.
    pub fn under(self, properties: &Properties) -> Result<Self, String> {
        let blocks = properties.flag("solid", self.blocks)?;
        // On what does not block, `wall` is often a game's own flag.
        let wall = match properties.number("wall", self.wall) {
            Ok(wall) if wall >= 0.0 => wall.min(TALLEST_WALL),
            _ if !blocks || properties.flag("wall", true).is_ok() => self.wall,
            Ok(wall) => {
                return Err(format!("the property `wall` is {wall}, but must be 0 or more"));
            }
            Err(why) => return Err(why),
        };
        Ok(Self { blocks, wall })
    }

    /// The level of the wall on the cells that it blocks, if it does.
    pub fn level(self) -> Option<u8> {
        self.blocks.then(|| wall_level(self.wall))
    }
}
