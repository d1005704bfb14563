//! A scene as a sheet of frames, for engines that play flipbooks.

mod cell;
mod framing;
mod motion;
mod sidecar;
mod timeline;

use motion::Motion;
use timeline::Timeline;

use super::{Alpha, Picture, alpha, headless::Headless, make_periodic, to_8_bit};
use crate::{
    base::{
        error::{Diagnostic, Error, Result},
        image::Image,
        limits::MAX_IMAGE_SIDE,
    },
    fire::Lod,
    scene::Scene,
    world::World,
};

/// The most cells in a sheet.
const MAX_CELLS: u32 = 4096;
/// The most samples along a side of a pixel.
const MAX_SUPERSAMPLE: u32 = 8;
/// Seconds in the loop of an endless fire, if none are asked for.
const DEFAULT_PERIOD: f64 = 2.0;
/// The least difference that counts as seen.
const VISIBLE: f32 = 2.0 / 255.0;

/// How to bake a flipbook.
///
/// ```no_run
/// use pyrelight::{Headless, Scene, export::{Flipbook, write_atomic}};
///
/// let mut flipbook = Flipbook::default();
/// flipbook.period = Some(2.0);
/// let sheet = flipbook.bake(&mut Headless::new(None)?, &Scene::open("torch")?, |_| Ok(()))?;
/// write_atomic("torch.png", sheet.picture.encode()?)?;
/// write_atomic("torch.json", sheet.sidecar("torch.png", None))?;
/// # Ok::<(), pyrelight::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flipbook {
    /// Columns and rows. Frames fill them row by row.
    pub grid: [u32; 2],
    /// The pixels of one cell, padding included.
    pub cell: [u32; 2],
    /// Clear pixels along each edge of a cell.
    pub padding: u32,
    /// Samples along each side of a pixel.
    pub supersample: u32,
    /// Seconds in the loop. With `None`, an effect that ends is baked from start to end, and an
    /// endless one loops in two seconds.
    pub period: Option<f64>,
    /// The kind of alpha.
    pub alpha: Alpha,
    /// Keeps linear light, with no tone curve, in place of 8-bit sRGB.
    pub linear: bool,
    /// Uses the scene's camera as it is, in place of framing the fire. A scene with a map always does.
    pub keep_camera: bool,
    /// Also makes a sheet of motion vectors.
    pub motion: bool,
}

impl Default for Flipbook {
    fn default() -> Self {
        Self {
            grid: [8, 8],
            cell: [256, 256],
            padding: 2,
            supersample: 1,
            period: None,
            alpha: Alpha::Straight,
            linear: false,
            keep_camera: false,
            motion: false,
        }
    }
}

/// A baked flipbook.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sheet {
    /// The cells.
    pub picture: Picture,
    /// How far each pixel moves by the next cell: red to the right and green down, with 128 for
    /// not at all. The sidecar holds the scale.
    pub motion: Option<Image>,
    /// Seconds that all the cells take to play.
    pub seconds: f64,
    /// Whether the first cell follows the last.
    pub looped: bool,
    /// What a user would not expect of it.
    pub warnings: Vec<Diagnostic>,
    flipbook: Flipbook,
    name: String,
    /// Where the first emitter is, as a share of a cell from its top left.
    pivot: [f32; 2],
    metres_per_pixel: Option<f32>,
    /// The pixels of motion that 127 steps stand for.
    motion_scale: f32,
}

impl Flipbook {
    /// Fails if the settings are out of range, or the sheet would be too large. Needs no GPU.
    pub fn check(&self) -> Result<()> {
        let Self { grid: [columns, rows], cell: [width, height], padding, supersample, .. } = *self;
        let product = |a: u32, b: u32| u64::from(a) * u64::from(b);
        let (wide, high) = (product(columns, width), product(rows, height));
        let fault = if wide.max(high) > MAX_IMAGE_SIDE.into() {
            format!(
                "{columns}x{rows} cells of {width}x{height} make a sheet of {wide}x{high}, \
                 above the limit of {MAX_IMAGE_SIDE} pixels a side"
            )
        } else if !(1..=MAX_CELLS.into()).contains(&product(columns, rows)) {
            format!("the grid is {columns}x{rows}, but must have from 1 to {MAX_CELLS} cells")
        } else if product(2, padding) >= width.min(height).into() {
            format!("a padding of {padding} leaves nothing of a {width}x{height} cell")
        } else if !(1..=MAX_SUPERSAMPLE).contains(&supersample) {
            format!("supersampling is {supersample}, but must be from 1 to {MAX_SUPERSAMPLE}")
        } else if width.max(height) * supersample > MAX_IMAGE_SIDE {
            format!("a supersampled cell is above the limit of {MAX_IMAGE_SIDE} pixels a side")
        } else {
            let mut settings = crate::fire::Settings::default();
            return self.period.map_or(Ok(()), |seconds| make_periodic(&mut settings, seconds, 1));
        };
        Err(Error::invalid(fault))
    }

    /// Bakes `scene`, with its level of detail off and its camera still.
    ///
    /// `progress` is called before each frame with the number of cells done, which stays 0 while
    /// the fire is being framed. An error from it ends the bake.
    pub fn bake(
        &self,
        headless: &mut Headless,
        scene: &Scene,
        mut progress: impl FnMut(u32) -> Result<()>,
    ) -> Result<Sheet> {
        self.check()?;
        let mut scene = scene.clone();
        scene.settings_mut().detail.lod = Lod::Off;
        let timeline = Timeline::of(&mut scene, self.period, self.grid[0] * self.grid[1])?;
        let is_framed = !self.keep_camera && scene.grid().is_none();
        let mut viewpoint = timeline.world(&scene)?.viewpoint();
        if is_framed {
            let keep_going = &mut || progress(0);
            viewpoint = framing::fit(headless, &scene, &timeline, self.inner(), keep_going)?;
        }
        let mut world = timeline.world(&scene)?;
        world.set_viewpoint(Some(viewpoint));
        let pivot = self.pivot(&world);

        let mut picture = self.blank_sheet()?;
        let mut motion = self.motion.then(|| Motion::new(self));
        let (mut first, mut is_clipped) = (None, false);
        for (index, time) in (0..).zip(timeline.times()) {
            progress(index)?;
            world.seek(time)?;
            let mut image = self.shoot(headless, &world)?;
            first.get_or_insert_with(|| image.clone());
            if is_framed {
                cell::feather(&mut image, framing::MARGIN);
            }
            is_clipped |= !is_framed && scene.grid().is_none() && cell::touches_edge(&image);
            self.paste(&cell::padded(&image, self.padding)?, index, &mut picture)?;
            if let Some(motion) = &mut motion {
                let particles = headless.particles(&world, self.inner())?;
                motion.add_cell(&particles, &world.camera(self.inner()), timeline.step());
            }
        }

        let mut warnings = Vec::new();
        if is_clipped {
            warnings.push(Diagnostic::new("the scene's camera clips the fire or its glow"));
        }
        if let Some(first) = first.filter(|_| timeline.looped) {
            world.seek(timeline.start + timeline.seconds)?;
            if cell::differ(&first, &self.shoot(headless, &world)?) {
                let help = "actors and moving emitters do not follow the loop";
                warnings.push(Diagnostic::new("the loop does not close").with_help(help));
            }
        }
        let (motion, motion_scale) = motion.map(Motion::finish).transpose()?.unzip();
        Ok(Sheet {
            picture,
            motion,
            seconds: timeline.seconds,
            looped: timeline.looped,
            warnings,
            flipbook: self.clone(),
            name: scene.name().into(),
            pivot,
            metres_per_pixel: viewpoint.ortho.map(|metres| metres / self.inner()[1] as f32),
            motion_scale: motion_scale.unwrap_or_default(),
        })
    }

    /// A cell without its padding.
    fn inner(&self) -> [u32; 2] {
        self.cell.map(|side| side - 2 * self.padding)
    }

    fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.grid[axis] * self.cell[axis])
    }

    /// The top left pixel of a cell.
    fn corner(&self, index: u32) -> [u32; 2] {
        [index % self.grid[0] * self.cell[0], index / self.grid[0] * self.cell[1]]
    }

    fn pivot(&self, world: &World) -> [f32; 2] {
        let place = world.fires().ids().next().and_then(|id| world.fires().position(id));
        let pixel = place.and_then(|place| world.camera(self.inner()).project(place));
        let share =
            |at: [f32; 2], axis: usize| (at[axis] + self.padding as f32) / self.cell[axis] as f32;
        pixel.map_or([0.5; 2], |at| [share(at, 0), share(at, 1)])
    }

    /// One frame, premultiplied and without padding.
    fn shoot(&self, headless: &mut Headless, world: &World) -> Result<Image<f32>> {
        let size = self.inner().map(|side| side * self.supersample);
        let render =
            if self.linear { Headless::render_linear } else { Headless::render_transparent };
        cell::shrunk(&render(headless, world, size)?, self.supersample)
    }

    fn blank_sheet(&self) -> Result<Picture> {
        Ok(if self.linear {
            Picture::Linear(cell::blank(self.size())?)
        } else {
            Picture::Display(cell::blank(self.size())?)
        })
    }

    fn paste(&self, image: &Image<f32>, index: u32, sheet: &mut Picture) -> Result<()> {
        let corner = self.corner(index);
        match (sheet, self.alpha) {
            (Picture::Display(sheet), kind) => cell::paste(&to_8_bit(image, kind)?, sheet, corner),
            (Picture::Linear(sheet), Alpha::Premultiplied) => cell::paste(image, sheet, corner),
            (Picture::Linear(sheet), Alpha::Straight) => {
                cell::paste(&alpha::straightened(image), sheet, corner);
            }
        }
        Ok(())
    }
}
