//! A baked flipbook, and previews of it.

use glam::Vec3;

use super::{
    cell,
    maps::{MapSheet, Scales},
    settings::Flipbook,
    timeline::Timeline,
};
use crate::{
    base::{
        camera::Viewpoint,
        error::Diagnostic,
        image::{Image, linear_to_srgb, srgb_to_linear},
    },
    export::{pixels::byte, still::Picture},
    fire::Sun,
};

/// A baked flipbook. [`write`](Self::write) stores it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sheet {
    /// The cells.
    pub picture: Picture,
    /// How far each pixel moves by the next cell: red to the right and green down, unless the engine
    /// has it up, with 128 for not at all. The sidecar holds the scale.
    pub motion: Option<Image>,
    /// The sheets of the maps that were asked for.
    pub maps: Vec<MapSheet>,
    /// Seconds that all the cells take to play.
    pub seconds: f64,
    /// Whether the first cell follows the last.
    pub looped: bool,
    /// The camera of a cell without its padding.
    pub viewpoint: Viewpoint,
    /// The smallest cell, by halves, that would show the fire nearly as large.
    pub fitting_cell: [u32; 2],
    /// What a user would not expect of it.
    pub warnings: Vec<Diagnostic>,
    pub(super) flipbook: Flipbook,
    pub(super) name: String,
    pub(super) is_stylized: bool,
    pub(super) timeline: Timeline,
    /// Where the first emitter is, as a share of a cell from its top left.
    pub(super) pivot: [f32; 2],
    pub(super) scales: Scales,
    /// Kept with the six-way maps, for relighting.
    pub(super) emission: Option<Image>,
}

impl Sheet {
    /// The settings that it was baked with.
    pub fn flipbook(&self) -> &Flipbook {
        &self.flipbook
    }

    /// The cell that shows `seconds` after playing begins. A loop goes round; any other sheet stays
    /// at its last cell.
    pub fn cell_at(&self, seconds: f64) -> u32 {
        let seconds = if self.looped { seconds.rem_euclid(self.timeline.seconds) } else { seconds };
        (self.timeline.position(seconds) as u32).min(self.timeline.cells - 1)
    }

    /// The sheet of a map, by its [`name`](MapSheet::name).
    pub fn map(&self, name: &str) -> Option<&Picture> {
        self.maps.iter().find(|sheet| sheet.name == name).map(|sheet| &sheet.picture)
    }

    /// A cell as an engine would light it from the six-way maps and the emission, over a linear
    /// `background`; `None` without those maps or that cell. The sun's direction has x to the right,
    /// y up and z away from the camera.
    pub fn relight(&self, index: u32, sun: Sun, background: [f32; 3]) -> Option<Image> {
        let [Some(Picture::Display(a)), Some(Picture::Display(b))] =
            ["six-way-a", "six-way-b"].map(|name| self.map(name))
        else {
            return None;
        };
        let emission = self.emission.as_ref().filter(|_| index < self.timeline.cells)?;
        let (corner, size) = (self.flipbook.corner(index), self.flipbook.cell);
        let [a, b, emission] = [a, b, emission].map(|sheet| {
            let pixels = cell::within(sheet, corner, size);
            pixels.map(|pixel| glam::Vec4::from(pixel.map(|byte| f32::from(byte) / 255.0)))
        });
        let (towards, white) =
            (sun.unit_direction(), Vec3::from(sun.color) * Vec3::from(self.scales.albedo));
        let pixels = a.zip(b).zip(emission).map(|((a, b), emission)| {
            let sides = Vec3::select(towards.cmpge(Vec3::ZERO), a.truncate(), b.truncate());
            let smoke = white * sides.dot(towards * towards) * a.w;
            // The tone curve is 1 − exp(−light), so what each part leaves dark multiplies.
            let dark = (1.0 - emission.truncate().map(srgb_to_linear))
                * (-smoke).exp()
                * (1.0 - Vec3::from(background) * (1.0 - a.w));
            (1.0 - dark).map(linear_to_srgb).extend(1.0).to_array().map(byte)
        });
        Image::new(size[0], size[1], pixels.collect()).ok()
    }
}
