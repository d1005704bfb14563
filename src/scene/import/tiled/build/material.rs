//! What the properties `solid`, `wall`, `spread` and `burn` say of a layer, a tile or an object.

use super::properties::Properties;
use crate::{
    base::limits::MAX_MAGNITUDE,
    game::terrain::{TALLEST_WALL, wall_level},
    scene::import::text,
};

/// Taller than a torch in the hand or on a stand, whose light then ends at the wall.
const USUAL_WALL: f32 = 2.0;

/// Passed down from groups to layers, and from those to tiles and objects.
#[derive(Clone, Copy)]
pub(super) struct Material {
    pub solid: bool,
    /// In metres.
    pub wall: f32,
    spread: Option<f32>,
    burn: Option<f32>,
}

/// What a material does to the cells that it lies on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mark {
    /// The level of the wall, if it is solid.
    pub wall: Option<u8>,
    /// What replaces the cell's fuel.
    pub fuel: Option<[f32; 2]>,
}

impl Material {
    pub const OPEN: Self = Self { solid: false, wall: USUAL_WALL, spread: None, burn: None };

    /// The same, but for what `properties` set. A wrong `spread` or `burn` only goes to `warn`,
    /// since a game may have properties of its own by those names.
    pub fn with(
        self,
        properties: &Properties,
        mut warn: impl FnMut(String),
    ) -> Result<Self, String> {
        let solid = properties.flag("solid", self.solid)?;
        // On what does not block, `wall` is often a game's own flag.
        let wall = match properties.number("wall", self.wall) {
            Ok(wall) if wall >= 0.0 => wall.min(TALLEST_WALL),
            _ if !solid || properties.flag("wall", true).is_ok() => self.wall,
            Ok(wall) => {
                return Err(format!("the property `wall` is {wall}, but must be 0 or more"));
            }
            Err(why) => return Err(why),
        };
        let mut amount = |name| {
            let value = properties.parsed(name, |written| match text::number(written)? as f32 {
                value if (0.0..=MAX_MAGNITUDE).contains(&value) => Ok(value),
                value => Err(format!("is {value}, but must be from 0 to {MAX_MAGNITUDE}")),
            });
            value.map_err(|why| warn(format!("{why}; it is ignored"))).ok().flatten()
        };
        let (spread, burn) = (amount("spread").or(self.spread), amount("burn").or(self.burn));
        Ok(Self { solid, wall, spread, burn })
    }

    pub fn mark(self, mut warn: impl FnMut(String)) -> Mark {
        let fuel = match (self.spread, self.burn) {
            (None, None) => None,
            (_, Some(0.0)) => Some([0.0; 2]),
            (Some(spread), Some(burn)) => Some([spread, burn]),
            _ => {
                warn("it gives no fuel, which takes both `spread` and `burn`".into());
                None
            }
        };
        Mark { wall: self.solid.then(|| wall_level(self.wall)), fuel }
    }
}
