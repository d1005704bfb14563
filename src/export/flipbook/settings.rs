//! A flipbook's settings, and the layout of its sheet.

use crate::{
    base::{
        error::{Error, Result},
        limits::MAX_IMAGE_SIDE,
    },
    export::{alpha::Alpha, period::make_periodic},
    fire::Settings,
};

/// The most cells in a sheet.
const MAX_CELLS: u32 = 4096;
/// The most samples along a side of a pixel.
const MAX_SUPERSAMPLE: u32 = 8;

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
            let mut settings = Settings::default();
            return self.period.map_or(Ok(()), |seconds| make_periodic(&mut settings, seconds, 1));
        };
        Err(Error::invalid(fault))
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
