//! A flipbook's settings, and the layout of its sheet.

use super::{
    engine::{Conventions, Engine},
    map::Map,
};
use crate::{
    base::{
        error::{Error, Result},
        limits::{MAX_IMAGE_SIDE, MAX_TIME},
    },
    export::{alpha::Alpha, period::make_periodic},
    fire::Settings,
    scene::Palette,
};

/// The most cells in a sheet.
const MAX_CELLS: u32 = 4096;
/// The most samples along a side of a pixel.
const MAX_SUPERSAMPLE: u32 = 8;
/// The fewest seconds in a stretch of time.
const SHORTEST_STRETCH: f64 = 1e-3;

/// How to bake a flipbook.
///
/// ```no_run
/// use pyrelight::{Headless, Scene, export::{Engine, Flipbook, Map, SheetPaths}};
///
/// let mut flipbook = Flipbook::default();
/// flipbook.maps = vec![Map::SixWay, Map::Emission];
/// flipbook.engine = Some(Engine::Unity);
/// let paths = SheetPaths::new("oil.png");
/// flipbook.check_paths(&paths)?;
/// let sheet = flipbook.bake(&mut Headless::new(None)?, &Scene::open("oil-fire")?, |_| Ok(()))?;
/// sheet.write(&paths)?;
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
    /// The other sheets to make.
    pub maps: Vec<Map>,
    /// The engine whose conventions it follows. With `None` they are those of [`Engine::Pixi`].
    pub engine: Option<Engine>,
    /// The scene's time at the first cell, in seconds.
    pub from: Option<f64>,
    /// The scene's time at which the last cell ends. The sheet then plays once, and can have no
    /// `period`.
    pub to: Option<f64>,
    /// Spends more cells where the picture changes more, and gives each its own duration.
    pub retime: bool,
    /// Keeps the sheet to these colours, with an alpha of 0 or 255. It cannot be `linear`.
    pub palette: Option<Palette>,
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
            maps: Vec::new(),
            engine: None,
            from: None,
            to: None,
            retime: false,
            palette: None,
        }
    }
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
        } else if self.linear && self.palette.is_some() {
            "a palette needs a PNG sheet: an EXR holds linear light".into()
        } else if let (true, Some(engine @ (Engine::Godot | Engine::Pixi))) =
            (self.linear, self.engine)
        {
            format!("a sheet for {} must be a PNG, not an EXR", engine.name())
        } else {
            return self.check_time();
        };
        Err(Error::invalid(fault))
    }

    /// The cells in the grid.
    pub fn cells(&self) -> u32 {
        self.grid[0].saturating_mul(self.grid[1])
    }

    fn check_time(&self) -> Result<()> {
        let outside =
            [self.from, self.to].into_iter().flatten().find(|it| !(0.0..=MAX_TIME).contains(it));
        let fault = match (outside, self.from.unwrap_or(0.0), self.to, self.period) {
            (Some(time), ..) => {
                format!("a time of {time} s is not from 0 to the limit of {MAX_TIME} s")
            }
            (_, from, Some(to), _) if to - from < SHORTEST_STRETCH => {
                format!("the stretch of time is empty: it runs from {from} to {to} s")
            }
            (.., Some(_), Some(_)) => {
                "a loop ends after its own length, so it takes no other end".into()
            }
            (.., Some(seconds)) => return make_periodic(&mut Settings::default(), seconds, 1),
            _ => return Ok(()),
        };
        Err(Error::invalid(fault))
    }

    pub(super) fn conventions(&self) -> Conventions {
        Conventions::of(self.engine)
    }

    pub(super) fn has_motion(&self) -> bool {
        self.motion || self.engine == Some(Engine::Godot)
    }

    pub(super) fn is_premultiplied(&self) -> bool {
        self.alpha == Alpha::Premultiplied
    }

    /// A cell without its padding.
    pub(super) fn inner(&self) -> [u32; 2] {
        self.cell.map(|side| side - 2 * self.padding)
    }

    pub(super) fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.grid[axis] * self.cell[axis])
    }

    /// The top left pixel of a cell.
    pub(super) fn corner(&self, index: u32) -> [u32; 2] {
        [index % self.grid[0] * self.cell[0], index / self.grid[0] * self.cell[1]]
    }
}
