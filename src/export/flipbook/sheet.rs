//! A baked sheet, and the JSON sidecar that tells an engine where its cells are.

use serde_json::{Map, json};

use super::settings::Flipbook;
use crate::{
    base::{error::Diagnostic, image::Image},
    export::{alpha::Alpha, still::Picture},
};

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
    pub(super) flipbook: Flipbook,
    pub(super) name: String,
    /// Where the first emitter is, as a share of a cell from its top left.
    pub(super) pivot: [f32; 2],
    pub(super) metres_per_pixel: Option<f32>,
    /// The pixels of motion that 127 steps stand for.
    pub(super) motion_scale: f32,
}

impl Sheet {
    /// The sheet's description in TexturePacker's "JSON (Hash)" layout. `image` and `motion` are
    /// the paths of the sheets from the sidecar.
    pub fn sidecar(&self, image: &str, motion: Option<&str>) -> String {
        let flipbook = &self.flipbook;
        let ([columns, rows], [w, h]) = (flipbook.grid, flipbook.cell);
        let cells = columns * rows;
        let seconds = self.seconds / f64::from(cells);
        let frame = |index| {
            let [x, y] = flipbook.corner(index);
            let frame = json!({
                "frame": { "x": x, "y": y, "w": w, "h": h },
                "rotated": false,
                "trimmed": false,
                "spriteSourceSize": { "x": 0, "y": 0, "w": w, "h": h },
                "sourceSize": { "w": w, "h": h },
                "pivot": { "x": self.pivot[0], "y": self.pivot[1] },
                // PixiJS reads the same point under this name.
                "anchor": { "x": self.pivot[0], "y": self.pivot[1] },
                "duration": (seconds * 1e3).round() as u64,
            });
            (format!("{}_{index:04}", self.name), frame)
        };
        let frames: Map<_, _> = (0..cells).map(frame).collect();
        let names: Vec<_> = frames.keys().collect();
        let [width, height] = flipbook.size();
        let sidecar = json!({
            "frames": frames,
            "animations": { &self.name: names },
            "meta": {
                "app": "pyrelight",
                "version": env!("CARGO_PKG_VERSION"),
                "image": image,
                "format": if flipbook.linear { "RGBA16F" } else { "RGBA8888" },
                "size": { "w": width, "h": height },
                "scale": "1",
                "columns": columns,
                "rows": rows,
                "padding": flipbook.padding,
                "fps": f64::from(cells) / self.seconds,
                "loop": self.looped,
                "premultipliedAlpha": flipbook.alpha == Alpha::Premultiplied,
                "metresPerPixel": self.metres_per_pixel,
                "motion": motion.map(|image| json!({ "image": image, "scale": self.motion_scale })),
            },
        });
        format!("{sidecar:#}\n")
    }
}
