//! A scene's sprites on the GPU: the built-in ones, and its own in their place.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use glam::Vec2;

use super::{
    shaders::Frame,
    sheet::{Picture, Sheet},
};
use crate::{
    base::error::Result,
    game::{squad::Role, terrain::Surface},
    render::gpu::{Gpu, Texture},
    scene::{Atlas, Scene},
};

pub(super) const WALL_SIDE: &str = "wall.side";
pub(super) const WALL_TOP: &str = "wall.top";

/// A run of frames or variants.
#[derive(Clone, Copy, Default)]
pub(super) struct Sprite {
    pub first: u32,
    pub count: u32,
    /// In metres.
    pub texel: f32,
}

/// One frame, ready to be drawn.
#[derive(Clone, Copy)]
pub(super) struct Cutout {
    pub rect: [f32; 4],
    /// In metres, with the clear texel all round.
    pub size: Vec2,
    pub texel: f32,
}

/// The way that an actor looks on screen.
#[derive(Clone, Copy)]
pub(super) enum Heading {
    South,
    North,
    East,
    West,
}

/// An actor's sprite for one heading and gait.
#[derive(Clone, Copy, Default)]
pub(super) struct Pose {
    pub sprite: Sprite,
    pub mirrored: bool,
}

/// For each heading, the idle pose and the walking one.
type Costume = [[Pose; 2]; 4];

pub(super) struct Art {
    own: Option<Arc<Atlas>>,
    pub colors: Texture,
    pub reliefs: Texture,
    pub frames: Vec<Frame>,
    cutouts: HashMap<String, Sprite>,
    tiles: BTreeMap<String, Sprite>,
    /// For leaders, followers and monsters.
    wardrobes: [Vec<Costume>; 3],
}

impl Art {
    pub fn new(gpu: &mut Gpu, scene: &Scene) -> Result<Self> {
        let (builtin, own, tiled) = (Atlas::builtin(), scene.atlas.as_deref(), tiled(scene));
        let (mut pictures, mut cutouts, mut tiles) = (Vec::new(), HashMap::new(), BTreeMap::new());
        for atlas in own.into_iter().chain([&*builtin]) {
            for (name, images) in &atlas.sprites {
                if cutouts.contains_key(name) {
                    continue;
                }
                let mut add = |cutout| {
                    let (first, count) = (pictures.len() as u32, images.len() as u32);
                    pictures.extend(images.iter().map(|image| Picture { image, cutout }));
                    Sprite { first, count, texel: atlas.pixels_per_metre.recip() }
                };
                cutouts.insert(name.clone(), add(true));
                if tiled.contains(name.as_str()) {
                    tiles.insert(name.clone(), add(false));
                }
            }
        }
        let sheet = Sheet::pack("sprites", &pictures, gpu.limits.max_texture_dimension_2d)?;
        let wardrobes = [Role::Leader, Role::Follower, Role::Monster].map(|role| {
            let own = own.map(|own| wardrobe(role, own, &cutouts)).filter(|own| !own.is_empty());
            own.unwrap_or_else(|| wardrobe(role, &builtin, &cutouts))
        });
        let (colors, reliefs) = (sheet.colors(gpu)?, sheet.reliefs(gpu)?);
        let (own, frames) = (scene.atlas.clone(), sheet.frames);
        Ok(Self { own, colors, reliefs, frames, cutouts, tiles, wardrobes })
    }

    /// Whether it is just what `scene` would be given.
    pub fn is_of(&self, scene: &Scene) -> bool {
        self.own.as_ref().map(Arc::as_ptr) == scene.atlas.as_ref().map(Arc::as_ptr)
            && self.tiles.keys().eq(tiled(scene))
    }

    /// An upright sprite.
    pub fn sprite(&self, name: &str) -> Option<Sprite> {
        self.cutouts.get(name).copied()
    }

    /// A ground or a wall.
    pub fn tile(&self, name: &str) -> Option<Sprite> {
        self.tiles.get(name).copied()
    }

    /// Frames count round and round.
    pub fn frame(&self, sprite: Sprite, number: u32) -> &Frame {
        &self.frames[(sprite.first + number % sprite.count.max(1)) as usize]
    }

    pub fn cutout(&self, sprite: Sprite, number: u32) -> Cutout {
        let rect = self.frame(sprite, number).rect();
        Cutout { rect, size: Vec2::new(rect[2], rect[3]) * sprite.texel, texel: sprite.texel }
    }

    /// Actors of one role take its costumes in turn.
    pub fn pose(&self, role: Role, id: u32, heading: Heading, walking: bool) -> Pose {
        let wardrobe = &self.wardrobes[role as usize];
        wardrobe[id as usize % wardrobe.len()][heading as usize][usize::from(walking)]
    }
}

/// The sprites that a scene lays side by side.
fn tiled(scene: &Scene) -> BTreeSet<&str> {
    let mut names = BTreeSet::from([WALL_SIDE, WALL_TOP]);
    if let Some(Surface::Letters { legend, .. }) = scene.terrain.as_ref().map(|map| &map.surface) {
        names.extend(legend.iter().filter_map(|kind| kind.ground.as_deref()));
    }
    names
}

/// The costumes `role`, `role2`, `role3` and so on, for as long as `atlas` has them.
fn wardrobe(role: Role, atlas: &Atlas, sprites: &HashMap<String, Sprite>) -> Vec<Costume> {
    let numbered = (2..).map(|number| format!("{}{number}", role.name()));
    let names = std::iter::once(role.name().to_owned()).chain(numbered);
    let find = |name: String| atlas.sprites.contains_key(&name).then(|| sprites[&name]);
    names.map_while(|name| costume(&name, find)).collect()
}

/// A missing pose is made up from the nearest that there is, so one picture is enough.
fn costume(name: &str, find: impl Fn(String) -> Option<Sprite>) -> Option<Costume> {
    let pose = |headings: [&str; 4], gaits: [&str; 2]| {
        let drawn = headings.into_iter().find_map(|heading| {
            let sprite =
                gaits.into_iter().find_map(|gait| find(format!("{name}.{heading}.{gait}")));
            Some((sprite?, heading))
        });
        let (sprite, heading) = drawn.or_else(|| Some((find(name.into())?, "east")))?;
        Some(Pose { sprite, mirrored: (headings[0] == "west") != (heading == "west") })
    };
    let poses =
        |headings| Some([pose(headings, ["idle", "walk"])?, pose(headings, ["walk", "idle"])?]);
    Some([
        poses(["south", "east", "west", "north"])?,
        poses(["north", "south", "east", "west"])?,
        poses(["east", "west", "south", "north"])?,
        poses(["west", "east", "south", "north"])?,
    ])
}
