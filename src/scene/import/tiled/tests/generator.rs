//! Maps made from a seed, with most of what Tiled 1.8 can draw.

use std::{fmt::Write, ops::RangeInclusive};

use rand_pcg::{Pcg32, rand_core::Rng};

use super::{reading::encodings, *};

/// The pixels that `tmxrasterizer` adds above and to the left, for a layer with this offset.
pub const MARGIN: u32 = 64;

struct Generator {
    random: Pcg32,
    folder: Folder,
    size: [i32; 2],
    cell: [i32; 2],
    is_infinite: bool,
    has_templates: bool,
    /// The gid and the size of every tile.
    tiles: Vec<(u32, [i32; 2])>,
    files: u32,
}

impl Generator {
    fn int(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start() + (self.random.next_u32() % (range.end() - range.start() + 1) as u32) as i32
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.int(0..=choices.len() as i32 - 1) as usize].clone()
    }

    /// One time in three, an attribute with one of `values`.
    fn maybe(&mut self, name: &str, values: &[&str]) -> String {
        if self.int(0..=2) == 0 { format!(r#" {name}="{}""#, self.pick(values)) } else { "".into() }
    }

    fn file(&mut self, extension: &str, content: impl AsRef<[u8]>) -> String {
        self.files += 1;
        let name = format!("{}.{extension}", self.files);
        self.folder.write(&name, content);
        name
    }

    /// Noise, with holes, translucent pixels, and magenta for `trans` to remove.
    fn image(&mut self, [width, height]: [i32; 2]) -> String {
        let pixels = (0..width * height).flat_map(|_| {
            let [r, g, b, _] = self.random.next_u32().to_le_bytes();
            let opaque = [r, g, b, 255];
            self.pick(&[opaque, opaque, opaque, [r, g, b, 128], [0; 4], [255, 0, 255, 255]])
        });
        let bytes = png(&pixels.collect::<Vec<_>>(), width as u32);
        self.file("png", bytes)
    }

    fn tile_size(&mut self) -> [i32; 2] {
        if self.int(0..=1) == 0 { self.cell } else { [self.int(2..=12), self.int(2..=12)] }
    }

    fn tileset(&mut self, first: u32) -> String {
        let size @ [width, height] = self.tile_size();
        let mut attributes = format!(r#"name="t" tilewidth="{width}" tileheight="{height}""#);
        let alignments = ["topleft", "topright", "bottomleft", "bottomright", "unspecified"];
        attributes += &self.maybe("objectalignment", &alignments);
        let offset = self.maybe("x", &["-3", "2"]) + &self.maybe("y", &["-1", "4"]);
        let mut body = format!("<tileoffset{offset}/>");
        if self.int(0..=2) == 0 {
            for id in [0, 3, 4] {
                let size = self.tile_size();
                let image = self.image(size);
                write!(body, r#"<tile id="{id}"><image source="{image}"/></tile>"#).unwrap();
                self.tiles.push((first + id, size));
            }
        } else {
            let (margin, spacing, spare) = (self.int(0..=2), self.int(0..=2), self.int(0..=1));
            let image = self.image(size.map(|side| margin + 2 * side + spacing + spare));
            write!(attributes, r#" margin="{margin}" spacing="{spacing}""#).unwrap();
            let key = self.maybe("trans", &["ff00ff", "#FF00FF"]);
            write!(body, r#"<image source="{image}"{key}/>"#).unwrap();
            self.tiles.extend((first..first + 4).map(|gid| (gid, size)));
        }
        if self.int(0..=1) == 0 {
            return format!(r#"<tileset firstgid="{first}" {attributes}>{body}</tileset>"#);
        }
        let source = self.file("tsx", format!("<tileset {attributes}>{body}</tileset>"));
        format!(r#"<tileset firstgid="{first}" source="{source}"/>"#)
    }

    fn tile(&mut self) -> (u32, [i32; 2]) {
        let (gid, size) = self.pick(&self.tiles.clone());
        (gid | (self.int(-4..=7).max(0) as u32) << 29, size)
    }

    fn tile_layer(&mut self, attributes: &str) -> String {
        let [width, height] = self.size;
        let cells = (0..width * height).map(|_| self.tile().0 * self.int(0..=1) as u32);
        let encodings = encodings(&cells.collect::<Vec<_>>());
        let (encoding, mut cells) = self.pick(&encodings);
        cells = cells.trim_end_matches(',').into();
        let size = format!(r#"width="{width}" height="{height}""#);
        let mut position = String::new();
        if self.is_infinite {
            let (x, y) = (self.int(-4..=2), self.int(-4..=2));
            cells = format!(r#"<chunk x="{x}" y="{y}" {size}>{cells}</chunk>"#);
        } else {
            position = self.maybe("x", &["1", "-1"]) + &self.maybe("y", &["2"]);
        }
        format!("<layer {size}{position}{attributes}><data {encoding}>{cells}</data></layer>")
    }

    fn object(&mut self) -> String {
        let (gid, [width, height]) = self.tile();
        let [x, y] = [0, 1].map(|axis| self.int(-4..=self.size[axis] * self.cell[axis]));
        let [x, y] = [x, y].map(|whole| f64::from(whole) + self.pick(&[0.0, 0.0, 0.3, 0.7]));
        let mut text = format!(r#"<object x="{x}" y="{y}""#);
        if self.has_templates && self.int(0..=1) == 0 {
            let size @ [width, height] = self.tile_size();
            let image = self.image(size);
            let tileset =
                format!(r#"<tileset><tile id="1"><image source="{image}"/></tile></tileset>"#);
            let tileset = self.file("tsx", tileset);
            let rotation = self.maybe("rotation", &["90"]);
            let object =
                format!(r#"<object gid="6" width="{width}" height="{height}"{rotation}/>"#);
            let template = format!(
                r#"<template><tileset firstgid="5" source="{tileset}"/>{object}</template>"#
            );
            write!(text, r#" template="{}""#, self.file("tx", template)).unwrap();
            return text + &self.maybe("rotation", &["0", "180"]) + "/>";
        }
        write!(text, r#" gid="{gid}""#).unwrap();
        for (name, side) in [("width", width), ("height", height)] {
            text += &self.maybe(name, &[&side.to_string(), &(2 * side).to_string()]);
        }
        text + &self.maybe("rotation", &["90", "180", "-90"])
            + &self.maybe("visible", &["0", "1"])
            + "/>"
    }

    fn layer(&mut self, depth: u32) -> String {
        let mut attributes = [
            self.maybe("opacity", &["0.5", "0.8", "1"]),
            self.maybe("visible", &["1", "1", "0"]),
            self.maybe("tintcolor", &["#ff8040", "#c080ffff", "#8f8", "orange"]),
            self.maybe("offsetx", &["-5", "3", "8"]),
            self.maybe("offsety", &["-2", "7"]),
        ]
        .concat();
        match self.int(0..=5) {
            0 if depth < 2 => {
                format!(
                    "<group{attributes}>{}{}</group>",
                    self.layer(depth + 1),
                    self.layer(depth + 1)
                )
            }
            1 => {
                if !self.has_templates {
                    attributes += &(self.maybe("repeatx", &["1"]) + &self.maybe("repeaty", &["1"]));
                }
                let size = [self.int(3..=20), self.int(3..=20)];
                let (image, key) = (self.image(size), self.maybe("trans", &["ff00ff"]));
                format!(r#"<imagelayer{attributes}><image source="{image}"{key}/></imagelayer>"#)
            }
            2 | 3 => {
                attributes += &self.maybe("draworder", &["index", "topdown"]);
                let objects: String = (0..5).map(|_| self.object()).collect();
                format!("<objectgroup{attributes}>{objects}</objectgroup>")
            }
            _ => self.tile_layer(&attributes),
        }
    }
}

/// This `tmxrasterizer` loads no templates, so the editor must fill them in first. As it does, it
/// forgets that an image repeats, so a map has one or the other.
pub fn has_templates(seed: u64) -> bool {
    seed.is_multiple_of(3)
}

pub fn generate(seed: u64) -> (Folder, PathBuf) {
    let mut maker = Generator {
        random: Pcg32::new(seed, 1),
        folder: Folder::new(),
        size: [0; 2],
        cell: [0; 2],
        is_infinite: seed.is_multiple_of(4),
        has_templates: has_templates(seed),
        tiles: Vec::new(),
        files: 0,
    };
    maker.size = [maker.int(3..=7), maker.int(3..=7)];
    maker.cell = maker.pick(&[[8, 8], [5, 5], [6, 4]]);
    let ([width, height], [cell_width, cell_height]) = (maker.size, maker.cell);
    let mut text = format!(
        r#"<map orientation="orthogonal" width="{width}" height="{height}" tilewidth="{cell_width}"
        tileheight="{cell_height}" infinite="{}"{}>"#,
        u8::from(maker.is_infinite),
        maker.maybe("renderorder", &["right-up", "left-down", "left-up"]),
    );
    text.extend([1, 11, 30].map(|first| maker.tileset(first)));
    write!(text, r#"<imagelayer offsetx="-{MARGIN}" offsety="-{MARGIN}"/>"#).unwrap();
    text += &maker.tile_layer("");
    text.extend((0..3).map(|_| maker.layer(0)));
    let path = maker.folder.write("map.tmx", text + "</map>");
    (maker.folder, path)
}
