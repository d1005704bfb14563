//! The JSON sidecar that tells an engine where a sheet's cells are, and what its maps mean.

use serde_json::{Map, Value, json};

use super::{engine::Engine, map::HOTTEST, sheet::Sheet};

impl Sheet {
    /// The sheet's description in TexturePacker's "JSON (Hash)" layout. `image` and `motion` are
    /// the paths of the sheets from the sidecar, and the maps lie beside `image`.
    pub fn sidecar(&self, image: &str, motion: Option<&str>) -> String {
        let (flipbook, conventions) = (&self.flipbook, self.flipbook.conventions());
        let frame = |index| (format!("{}_{index:04}", self.name), self.frame(index));
        let frames: Map<_, _> = (0..flipbook.cells()).map(frame).collect();
        let names: Vec<_> = frames.keys().collect();
        let [width, height] = flipbook.size();
        let motion = motion.map(|image| {
            json!({
                "image": image,
                "scale": self.scales.motion,
                "unit": if conventions.motion_in_cells { "cell" } else { "pixel" },
                "green": if conventions.motion_green_up { "up" } else { "down" },
            })
        });
        let maps = self.maps.iter().map(|map| (map.name.into(), self.describe(map.name, image)));
        let is_linear = flipbook.linear || conventions.blends_linear_light;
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
                "columns": flipbook.grid[0],
                "rows": flipbook.grid[1],
                "padding": flipbook.padding,
                "fps": f64::from(flipbook.cells()) / self.seconds,
                "loop": self.looped,
                "retimed": !self.timeline.is_even(),
                "engine": flipbook.engine.map(Engine::name),
                "premultipliedAlpha": flipbook.is_premultiplied(),
                "blendSpace": if is_linear { "linear" } else { "srgb" },
                "metresPerPixel": self.viewpoint.ortho.map(|it| it / flipbook.inner()[1] as f32),
                "camera": {
                    "position": self.viewpoint.position,
                    "target": self.viewpoint.target,
                    "fov": self.viewpoint.fov,
                    "ortho": self.viewpoint.ortho.map_or(json!(false), Value::from),
                    "oblique": self.viewpoint.oblique,
                },
                "motion": motion,
                "maps": maps.collect::<Map<_, _>>(),
            },
        });
        format!("{sidecar:#}\n")
    }

    fn frame(&self, index: u32) -> Value {
        let ([x, y], [w, h]) = (self.flipbook.corner(index), self.flipbook.cell);
        json!({
            "frame": { "x": x, "y": y, "w": w, "h": h },
            "rotated": false,
            "trimmed": false,
            "spriteSourceSize": { "x": 0, "y": 0, "w": w, "h": h },
            "sourceSize": { "w": w, "h": h },
            "pivot": { "x": self.pivot[0], "y": self.pivot[1] },
            // PixiJS reads the same point under this name.
            "anchor": { "x": self.pivot[0], "y": self.pivot[1] },
            "duration": (self.timeline.duration(index) * 1e3).round() as u64,
            "time": self.timeline.time(index),
        })
    }

    /// The entry of the map `name`, which lies beside the sheet `image`.
    fn describe(&self, name: &str, image: &str) -> Value {
        let stem = image.rsplit_once('.').map_or(image, |(stem, _)| stem);
        let mut entry = json!({ "image": format!("{stem}{}", self.flipbook.suffix(name)) });
        let is_down = self.flipbook.conventions().normal_green_down;
        match name {
            "six-way-a" | "six-way-b" => entry["albedo"] = json!(self.scales.albedo),
            "normal" => entry["green"] = json!(if is_down { "down" } else { "up" }),
            "temperature" => entry["kelvin"] = json!(HOTTEST),
            "depth" => [entry["near"], entry["far"]] = self.scales.depths.map(Value::from),
            _ => {}
        }
        entry
    }
}
