//! The JSON file that tells an engine where a sheet's cells are.

use serde_json::{Map, json};

use super::Sheet;
use crate::export::Alpha;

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
