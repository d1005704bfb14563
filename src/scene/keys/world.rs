//! The keys of maps, sprites, light and actors.

use super::spread::FuelKeys;
use crate::{
    base::{bounds::Bounds, error::Result, limits::MAX_IMAGE_SIDE},
    fire::Sun,
    game::{
        grid::{Cell, MAX_SIDE},
        squad::{Monster, Squad, Strategy, Walk},
    },
    scene::{
        field::{Blank, Field, Named, Record, Rule, Value, field, read_new, words},
        model::{Lighting, Prop},
        node::{Data, Node},
    },
};

const ACTOR_SPEED: Bounds = Bounds::new(0.01, 1000.0);

pub(in crate::scene) struct MapKeys {
    pub file: String,
    pub rows: Rows,
    pub size: [u32; 2],
    pub fill: String,
    pub legend: Named<LetterKeys>,
    pub collide: bool,
}

impl Default for MapKeys {
    fn default() -> Self {
        let (file, legend) = Default::default();
        Self { file, rows: Rows, size: [1; 2], fill: ".".into(), legend, collide: false }
    }
}

impl Record for MapKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("file", &mut self.file, "A Moving AI `.map`, or a Tiled map in XML or JSON.").path(),
            field("rows", &mut self.rows, "In place of `file`, one letter a cell: a list of strings, or one string of many lines."),
            field("size", &mut self.size, "In place of `file` and `rows`, the width and depth of plain ground, centred on cell (0, 0).")
                .within(Bounds::new(1.0, MAX_SIDE.into())).unit("cells").slider(1.0, 1024.0).derived(),
            field("fill", &mut self.fill, "The letter of every cell of a map that has `size`."),
            // With the default letters, an index into the legend still fits a byte.
            field("legend", &mut self.legend, "What letters stand for, beyond or in place of the default legend.")
                .at_most(240),
            field("collide", &mut self.collide, "Makes its walls colliders."),
        ]
    }
}

/// Marks text that the map's loader reads from the nodes, to point at single letters.
#[derive(Default)]
pub(in crate::scene) struct Rows;

impl Value for Rows {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        let is_text = |node: &&Node| matches!(node.data, Data::String(_));
        let wrong = match &node.data {
            Data::List(rows) => rows.iter().find(|row| !is_text(row)),
            _ => Some(node).filter(|node| !is_text(node)),
        };
        wrong.map_or(Ok(()), |node| Err(node.mismatch(rule.key, "a string or a list of strings")))
    }
}

#[derive(Default)]
pub(in crate::scene) struct LetterKeys {
    pub ground: Option<String>,
    pub wall: f32,
    pub prop: Option<String>,
    pub solid: bool,
    pub fuel: Option<FuelKeys>,
}

impl Record for LetterKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("ground", &mut self.ground, "The ground's sprite, or `false` for a void. By default the default legend's, or `flagstone`.")
                .derived(),
            field("wall", &mut self.wall, "The wall's height; 0 is no wall. By default the default legend's, or 0.")
                .within(Bounds::new(0.0, 100.0)).unit("m").slider(0.0, 4.0).derived(),
            field("prop", &mut self.prop, "An upright sprite in the middle of the cell. By default the default legend's, or none.")
                .derived(),
            field("solid", &mut self.solid, "Whether it blocks walkers. By default a wall does, and whatever does in the default legend.")
                .derived(),
            field("fuel", &mut self.fuel, "Lets fire spread over it."),
        ]
    }
}

impl Record for Prop {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("sprite", &mut self.sprite, "The name of a built-in sprite, or of one in `[atlas]`.").required(),
            field("position", &mut self.position, "Of the middle of its bottom edge.").position(),
            field("scale", &mut self.scale, "Multiplies its size.").within(Bounds::SCALE).log_slider(0.25, 4.0),
        ]
    }
}

impl Blank for Prop {
    fn blank() -> Self {
        Self { sprite: String::new(), position: [0.0; 3], scale: 1.0 }
    }
}

impl Record for Sun {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("direction", &mut self.direction, "Towards the sun.").slider(-1.0, 1.0),
            field("color", &mut self.color, "Linear RGB.").color().slider(0.0, 4.0),
        ]
    }
}

impl Record for Lighting {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("ambient", &mut self.outside.ambient, "The sky's light, which reaches everything. Linear RGB.").color().slider(0.0, 1.0),
            field("sun", &mut self.outside.sun, "Lights smoke and takes the place of `moon`. With it, the `color` of smoke is its albedo."),
            field("moon", &mut self.moon, "Linear RGB that falls from one side, so that walls keep their form.")
                .color().slider(0.0, 1.0),
            field("fire", &mut self.fire, "Multiplies the light of every fire.")
                .within(Bounds::LIGHT).slider(0.0, 4.0),
        ]
    }
}

pub(in crate::scene) enum AtlasOrPath {
    Atlas(AtlasKeys),
    Path(String),
}

impl Value for AtlasOrPath {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        *self = match &node.data {
            Data::String(path) => Self::Path(path.clone()),
            _ => Self::Atlas(read_new(node, rule)?),
        };
        Ok(())
    }
}

impl Blank for AtlasOrPath {
    fn blank() -> Self {
        Self::Path(String::new())
    }
}

pub(in crate::scene) struct AtlasKeys {
    pub image: String,
    pub pixels_per_metre: f32,
    pub sprites: Named<SpriteKeys>,
}

impl Default for AtlasKeys {
    fn default() -> Self {
        Self { image: String::new(), pixels_per_metre: 24.0, sprites: Named::default() }
    }
}

impl Record for AtlasKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("image", &mut self.image, "The picture that holds the sprites.").path().required(),
            field("pixels_per_metre", &mut self.pixels_per_metre, "The size of the sprites in the world.")
                .within(Bounds::new(1.0, MAX_IMAGE_SIDE.into())).log_slider(8.0, 256.0),
            field("sprites", &mut self.sprites, "Sprites by name. They replace built-in ones of the same name."),
        ]
    }
}

pub(in crate::scene) struct SpriteKeys {
    pub rect: [u32; 4],
    pub frames: u32,
}

impl Default for SpriteKeys {
    fn default() -> Self {
        Self { rect: [0; 4], frames: 1 }
    }
}

impl Record for SpriteKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("rect", &mut self.rect, "The first frame: x and y from the top left, width and height.")
                .within(Bounds::new(0.0, MAX_IMAGE_SIDE.into())).unit("px").required(),
            field("frames", &mut self.frames, "How many frames or variants lie side by side.")
                .within(Bounds::new(1.0, 256.0)).slider(1.0, 16.0),
        ]
    }
}

fn cells<'a>(key: &'static str, value: &'a mut dyn Value, description: &'static str) -> Field<'a> {
    field(key, value, description).within(Bounds::POSITION).unit("cells").slider(0.0, 64.0)
}

impl Record for Squad {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            cells("start", &mut self.start, "The leader's first cell."),
            field("followers", &mut self.followers, "How many follow; 0 makes a lone walker.")
                .within(Bounds::new(0.0, Self::MAX_FOLLOWERS.into())).slider(0.0, 24.0),
            cells("follower_starts", &mut self.follower_starts, "Where the first followers start, if not beside the leader."),
            field("strategy", &mut self.strategy, "How followers choose where to stand."),
            field("walk", &mut self.walk, "How the leader walks between stops."),
            cells("route", &mut self.route, "The leader's stops, in order."),
            field("repeat", &mut self.repeat, "Whether the first stop follows the last."),
            field("speed", &mut self.speed, "Of the leader.").within(ACTOR_SPEED).unit("cells/s").slider(0.5, 10.0),
            field("pause", &mut self.pause, "Spent at each stop.").seconds(),
            field("follow_range", &mut self.follow_range, "A follower at rest lets the leader get this far before it sets off.")
                .within(Bounds::LENGTH).unit("cells").slider(0.0, 10.0),
        ]
    }
}

impl Blank for Squad {
    fn blank() -> Self {
        Self::new(Cell::default())
    }
}

const fn named(strategy: Strategy) -> (&'static str, Strategy) {
    (strategy.name(), strategy)
}

words!(
    Strategy,
    [
        named(Strategy::Optimal),
        named(Strategy::Leader),
        named(Strategy::Lag),
        named(Strategy::LeastUsed),
        named(Strategy::Preferred),
    ]
);
words!(Walk, [("shortest", Walk::Shortest), ("diagonal", Walk::Diagonal)]);

impl Record for Monster {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            cells("start", &mut self.start, "Its first cell."),
            cells("patrol", &mut self.patrol, "Cells visited in turn, for ever. With none, it prowls near `start`."),
            field("speed", &mut self.speed, "How fast it walks.").within(ACTOR_SPEED).unit("cells/s").slider(0.5, 10.0),
            field("sight", &mut self.sight, "How far away it can see a leader.")
                .within(Bounds::LENGTH).unit("cells").slider(0.0, 30.0),
        ]
    }
}

impl Blank for Monster {
    fn blank() -> Self {
        Self::new(Cell::default())
    }
}
