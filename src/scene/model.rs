//! A checked scene, as plain data.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use super::style::{Palette, Style};
use crate::{
    base::{
        bounds::Bounds,
        camera::Viewpoint,
        error::{Diagnostic, Error, Result, quoted},
        image::Image,
        limits::MAX_IMAGE_SIDE,
    },
    fire::{self, Emitter, Post, Settings, effect::Effect},
    game::{
        grid::Cell,
        spread::{Embers, FuelMap},
        squad::{Monster, Squad},
        terrain::Terrain,
    },
};

/// A checked scene: fires, a camera, and perhaps a map with actors on it.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) name: String,
    /// The moment that `render` shows when it is given no time.
    pub(crate) time: f64,
    pub(crate) settings: Settings,
    pub(crate) post: Post,
    pub(crate) style: Option<Style>,
    /// Linear RGB.
    pub(crate) background: [f32; 3],
    pub(crate) camera: CameraRig,
    pub(crate) emitters: Vec<PlacedEmitter>,
    pub(crate) colliders: Arc<fire::collider::Colliders>,
    pub(crate) models: Vec<Model>,
    pub(crate) terrain: Option<Arc<Terrain>>,
    pub(crate) spreading: Option<Arc<Spreading>>,
    pub(crate) lighting: Lighting,
    /// The user's own sprites, which replace built-in ones of the same name.
    pub(crate) atlas: Option<Arc<Atlas>>,
    pub(crate) props: Vec<Prop>,
    pub(crate) squads: Vec<Squad>,
    pub(crate) monsters: Vec<Monster>,
    /// Every file that was read.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// How the camera moves.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CameraRig {
    pub viewpoint: Viewpoint,
    /// Replace `viewpoint`; in order of time.
    pub keys: Vec<CameraKey>,
    pub looped: bool,
    /// Degrees a second round the vertical through the target.
    pub orbit: f64,
    /// The squad whose leader the position and the target are measured from.
    pub follow: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CameraKey {
    pub time: f64,
    pub viewpoint: Viewpoint,
    /// Arrives in one cut instead of gliding from the key before.
    pub cut: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlacedEmitter {
    pub emitter: Emitter,
    /// The squad whose leader carries it; its position is then measured from the leader's feet.
    pub carrier: Option<usize>,
    /// The sprite that holds the flame. It is drawn only in a scene with a map.
    pub prop: Option<String>,
}

/// A mesh that is drawn.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Model {
    pub mesh: Arc<fire::Mesh>,
    pub position: [f64; 3],
    pub rotation: [f32; 3],
    pub scale: f32,
    pub color: [f32; 3],
    /// About how many metres across it is.
    pub size: f32,
    /// When it catches fire, and how that spreads, in metres from its origin.
    pub burning: Option<(f64, fire::effect::Creep)>,
}

/// A map's fuel, what lights it, and the effects that show it burning.
#[derive(Debug)]
pub(crate) struct Spreading {
    pub fuel: FuelMap,
    /// In order of time.
    pub ignitions: Vec<(f64, Cell)>,
    /// A world gives them the seed of its settings.
    pub embers: Option<Embers>,
    pub flame: Option<Arc<Effect>>,
    pub smoke: Option<Arc<Effect>>,
    pub props: Option<Arc<Effect>>,
    pub scale: f32,
    pub light: f32,
}

/// An upright sprite that stands still.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Prop {
    pub sprite: String,
    /// Of the middle of its bottom edge.
    pub position: [f64; 3],
    pub scale: f32,
}

/// The light that does not come from fires. Linear RGB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lighting {
    /// The sky and the sun, which light smoke too.
    pub outside: fire::Lighting,
    /// Falls from one side, so that walls keep their form far from any fire.
    pub moon: [f32; 3],
    /// Multiplies the light of every fire.
    pub fire: f32,
}

impl Default for Lighting {
    fn default() -> Self {
        Self { outside: fire::Lighting::default(), moon: [0.03, 0.045, 0.09], fire: 1.0 }
    }
}

/// Named sprites, each a list of frames or variants of one size.
#[derive(Clone, Debug, PartialEq)]
pub struct Atlas {
    pub(crate) pixels_per_metre: f32,
    pub(crate) sprites: BTreeMap<String, Vec<Image>>,
}

impl Atlas {
    /// An empty atlas, whose sprites have this many pixels to a metre of the world.
    pub fn new(pixels_per_metre: f32) -> Result<Self> {
        Bounds::new(1.0, MAX_IMAGE_SIDE.into()).check("pixels_per_metre", pixels_per_metre)?;
        Ok(Self { pixels_per_metre, sprites: BTreeMap::new() })
    }

    /// Adds or replaces a sprite. Its `frames`, one or more, must be of one size. Names are
    /// compared in lower case.
    pub fn insert(&mut self, name: &str, frames: impl IntoIterator<Item = Image>) -> Result<()> {
        let frames = Vec::from_iter(frames);
        let size = |image: &Image| [image.width(), image.height()];
        let fault = match frames.first().map(size) {
            None => "has no frame".into(),
            Some(first) if frames.iter().any(|frame| size(frame) != first) => {
                "has frames of different sizes".into()
            }
            Some([width, height]) if width.max(height) > MAX_IMAGE_SIDE => {
                format!("is above the limit of {MAX_IMAGE_SIDE} pixels a side")
            }
            Some(_) => {
                self.sprites.insert(name.to_lowercase(), frames);
                return Ok(());
            }
        };
        Err(Error::invalid(format!("sprite {} {fault}", quoted(name))))
    }
}

impl Scene {
    /// Makes [`Headless`](crate::Headless) draw it in these colours alone, with an alpha of 0 or 1.
    /// The scene's `[style]` still gives the outline and the size of a pixel.
    pub fn set_palette(&mut self, palette: Palette) {
        self.style.get_or_insert_default().palette = Some(palette);
    }
}
