//! How a scene is turned into flat colours.

use std::{collections::HashSet, path::Path, sync::Arc};

use crate::base::{
    error::{Diagnostic, Error, Result},
    files::in_file,
    image::Image,
    limits::MAX_PALETTE_COLORS,
};

/// The only colours that a picture may have, in 8-bit sRGB.
///
/// Up to eight are a ramp: the brighter the fire, the lighter the colour, whatever its hue. Of more,
/// each pixel takes the nearest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette(Arc<[[u8; 3]]>);

impl Palette {
    /// Repeated colours count once. Fails if there is none, or more than
    /// [`MAX_PALETTE_COLORS`](crate::limits::MAX_PALETTE_COLORS).
    pub fn new(colors: impl IntoIterator<Item = [u8; 3]>) -> Result<Self> {
        let mut seen = HashSet::new();
        let distinct = colors.into_iter().filter(|&color| seen.insert(color));
        let colors: Arc<[_]> = distinct.take(MAX_PALETTE_COLORS + 1).collect();
        match colors.len() {
            0 => Err(Error::invalid("the palette has no colour")),
            1..=MAX_PALETTE_COLORS => Ok(Self(colors)),
            _ => Err(Diagnostic::new(format!(
                "the palette has too many colours: more than the limit of {MAX_PALETTE_COLORS}"
            ))
            .with_help("use a PNG of flat swatches: JPEG and smooth scaling add colours")
            .into()),
        }
    }

    /// The colours of a picture file, in any arrangement. Clear pixels are left out.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let image = Image::open(&path)?;
        let shown = image.pixels().iter().filter(|pixel| pixel[3] > 0);
        Self::new(shown.map(|&[r, g, b, _]| [r, g, b]))
            .map_err(|error| in_file(error, path.as_ref()))
    }

    /// In the order in which they were first given.
    pub fn colors(&self) -> &[[u8; 3]] {
        &self.0
    }
}

/// 8-bit sRGB, which a file writes as `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HexColor(pub [u8; 3]);

/// The keys of `[style]`, and the palette that a command adds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Style {
    pub bands: Vec<HexColor>,
    pub cutoff: f32,
    pub outline: Option<HexColor>,
    pub thickness: f32,
    pub rows: Option<u32>,
    pub palette: Option<Palette>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            bands: Vec::new(),
            cutoff: 0.3,
            outline: None,
            thickness: 0.0,
            rows: None,
            palette: None,
        }
    }
}
