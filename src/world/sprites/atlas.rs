//! The sprite atlas on the GPU: the host's sprites, the scene's, and the built-in ones that they leave.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use glam::Vec2;

use super::{
    packing::{AtlasImage, AtlasLayout},
    shaders::Frame,
};
use crate::{
    base::error::Result,
    game::{squad::Role, terrain::Surface},
    render::gpu::{Gpu, Texture},
    scene::{Atlas, Scene},
};

pub(super) const WALL_SIDE: &str = "wall.side";
pub(super) const WALL_TOP: &str = "wall.top";

/// A range of the atlas's frames: an animation, or variants to pick from.
#[derive(Clone, Copy, Default)]
pub(super) struct Sprite {
    pub first: u32,
    pub count: u32,
    /// A texel's size in metres.
    pub texel: f32,
}

/// One frame of a billboard: its rectangle in the atlas, and its size in the world.
#[derive(Clone, Copy)]
pub(super) struct BillboardFrame {
    pub rect: [f32; 4],
    /// In metres, with the transparent border.
    pub size: Vec2,
    pub texel: f32,
}

/// The radius that bounds a billboard of this size and its shadow, about its base.
pub(super) fn bounding_radius(size: Vec2) -> f64 {
    f64::from(2.0 * size.y + size.x)
}

/// The direction that an actor faces on screen.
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
type Skin = [[Pose; 2]; 4];

pub(super) struct GpuAtlas {
    sources: Vec<Arc<Atlas>>,
    pub colors: Texture,
    pub normals: Texture,
    pub frames: Vec<Frame>,
    billboards: HashMap<String, Sprite>,
    tiles: BTreeMap<String, Sprite>,
    /// What fire leaves of a sprite, by the first frame of that.
    remains: HashMap<u32, Sprite>,
    /// For leaders, followers and monsters.
    skins: [Vec<Skin>; 3],
}

impl GpuAtlas {
    /// Of the `sources` that have a name, the first gives the sprite.
    pub fn new(gpu: &mut Gpu, scene: &Scene, sources: Vec<Arc<Atlas>>) -> Result<Self> {
        let tiled = tile_names(scene);
        let (mut pictures, mut billboards, mut tiles) =
            (Vec::new(), HashMap::new(), BTreeMap::new());
        for atlas in &sources {
            for (name, images) in &atlas.sprites {
                if billboards.contains_key(name) {
                    continue;
                }
                let mut add = |cutout| {
                    let (first, count) = (pictures.len() as u32, images.len() as u32);
                    pictures.extend(images.iter().map(|image| AtlasImage { image, cutout }));
                    Sprite { first, count, texel: atlas.pixels_per_metre.recip() }
                };
                billboards.insert(name.clone(), add(true));
                if tiled.contains(name.as_str()) {
                    tiles.insert(name.clone(), add(false));
                }
            }
        }
        let layout = AtlasLayout::pack("sprites", &pictures, gpu.limits.max_texture_dimension_2d)?;
        let skins = [Role::Leader, Role::Follower, Role::Monster].map(|role| {
            let mut skins = sources.iter().map(|atlas| role_skins(role, atlas, &billboards));
            skins.find(|skins| !skins.is_empty()).unwrap_or_default()
        });
        let remains = billboards.iter().filter_map(|(name, sprite)| {
            let source = sources.iter().find(|atlas| atlas.sprites.contains_key(name))?;
            let burnt =
                Some(format!("{name}.burnt")).filter(|it| source.sprites.contains_key(it))?;
            Some((sprite.first, billboards[&burnt]))
        });
        let remains = remains.collect();
        let (colors, normals) = (layout.colors(gpu)?, layout.normals(gpu)?);
        let frames = layout.frames;
        Ok(Self { sources, colors, normals, frames, billboards, tiles, remains, skins })
    }

    /// Whether this is still the atlas that `scene` needs.
    pub fn matches(&self, scene: &Scene, sources: &[Arc<Atlas>]) -> bool {
        self.sources.iter().map(Arc::as_ptr).eq(sources.iter().map(Arc::as_ptr))
            && self.tiles.keys().eq(tile_names(scene))
    }

    /// A sprite to draw as a billboard.
    pub fn sprite(&self, name: &str) -> Option<Sprite> {
        self.billboards.get(name).copied()
    }

    /// The sprite `NAME.burnt`, if the atlas that gave `sprite` has one.
    pub fn remains(&self, sprite: Sprite) -> Option<Sprite> {
        self.remains.get(&sprite.first).copied()
    }

    /// A sprite to tile over the ground or a wall.
    pub fn tile(&self, name: &str) -> Option<Sprite> {
        self.tiles.get(name).copied()
    }

    /// `number` wraps at the sprite's last frame.
    pub fn frame(&self, sprite: Sprite, number: u32) -> &Frame {
        &self.frames[(sprite.first + number % sprite.count.max(1)) as usize]
    }

    pub fn billboard_frame(&self, sprite: Sprite, number: u32) -> BillboardFrame {
        let rect = self.frame(sprite, number).rect();
        BillboardFrame {
            rect,
            size: Vec2::new(rect[2], rect[3]) * sprite.texel,
            texel: sprite.texel,
        }
    }

    /// Actors of one role take its skins in turn.
    pub fn pose(&self, role: Role, id: u32, heading: Heading, walking: bool) -> Pose {
        let role_skins = &self.skins[role as usize];
        role_skins[id as usize % role_skins.len()][heading as usize][usize::from(walking)]
    }
}

/// The names of the sprites that a scene uses as tiles.
fn tile_names(scene: &Scene) -> BTreeSet<&str> {
    let mut names = BTreeSet::from([WALL_SIDE, WALL_TOP]);
    if let Some(Surface::Letters { legend, .. }) = scene.terrain.as_ref().map(|map| &map.surface) {
        names.extend(legend.iter().filter_map(|kind| kind.ground.as_deref()));
    }
    names
}

/// The skins `role`, `role2`, `role3` and so on, for as long as `atlas` has them.
fn role_skins(role: Role, atlas: &Atlas, sprites: &HashMap<String, Sprite>) -> Vec<Skin> {
    let numbered = (2..).map(|number| format!("{}{number}", role.name()));
    let names = std::iter::once(role.name().to_owned()).chain(numbered);
    let find = |name: String| atlas.sprites.contains_key(&name).then(|| sprites[&name]);
    names.map_while(|name| skin(&name, find)).collect()
}

/// A missing pose falls back to the most similar one, so a single sprite is enough.
fn skin(name: &str, find: impl Fn(String) -> Option<Sprite>) -> Option<Skin> {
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
