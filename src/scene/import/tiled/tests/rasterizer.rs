//! Generated maps against Tiled's own `tmxrasterizer`, and against their export as JSON.
//!
//! Debian has Tiled 1.8, so what came later (`fillmode`, `tilerendersize`, parts of images) is
//! left to the other tests. So are scales and angles whose pixels depend on how one rounds.

use std::{fmt::Write, ops::RangeInclusive, path::Path, process::Command};

use rand_pcg::{Pcg32, rand_core::Rng};

use super::{reading::encodings, *};
use crate::base::image::Image;

const MAPS: u64 = 60;
/// Tiled rounds to 8 bits after every layer, and we only once.
const TOLERANCE: f32 = 4.0;
/// The pixels that `tmxrasterizer` adds above and to the left, for a layer with this offset.
const MARGIN: u32 = 64;

struct Generator {
    random: Pcg32,
    folder: Folder,
    size: [i32; 2],
    cell: [i32; 2],
    is_infinite: bool,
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
        let mut text = format!(r#"<object gid="{gid}" x="{x}" y="{y}""#);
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
                attributes += &(self.maybe("repeatx", &["1"]) + &self.maybe("repeaty", &["1"]));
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

fn generate(seed: u64) -> (Folder, PathBuf) {
    let mut maker = Generator {
        random: Pcg32::new(seed, 1),
        folder: Folder::new(),
        size: [0; 2],
        cell: [0; 2],
        is_infinite: seed.is_multiple_of(4),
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

fn run(program: &str, options: &[&str], from: &Path, to: &Path) {
    let home = from.parent().unwrap();
    let mut command = Command::new(program);
    command.args(options).args([from, to]).env("QT_QPA_PLATFORM", "offscreen").env("HOME", home);
    let output = command.output().expect("the package `tiled` is installed");
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
}

fn premultiplied(pixel: [u8; 4], opacity: f32) -> glam::Vec4 {
    let [r, g, b, alpha] = pixel.map(f32::from);
    glam::Vec4::new(r, g, b, 255.0) * alpha / 255.0 * opacity
}

/// The largest difference in any channel of any pixel, from 0 to 255.
fn difference(map: &TiledMap, theirs: &Image) -> f32 {
    let (grid, [width, height]) = (&map.terrain.grid, tiles(map).cell_size);
    // Tiled draws an infinite map in whole chunks of 16 cells.
    let left = MARGIN + grid.origin().x.rem_euclid(16) as u32 * width;
    let top = MARGIN + grid.origin().y.rem_euclid(16) as u32 * height;
    let places =
        (0..grid.height() * height).flat_map(|y| (0..grid.width() * width).map(move |x| (x, y)));
    let differences = places.map(|(x, y)| {
        let layers = stack(map, x, y).map(|(pixel, opacity)| premultiplied(pixel, opacity));
        let ours =
            layers.fold(glam::Vec4::ZERO, |under, over| over + under * (1.0 - over.w / 255.0));
        let expected = theirs.pixels()[((top + y) * theirs.width() + left + x) as usize];
        (ours - premultiplied(expected, 1.0)).abs().max_element()
    });
    differences.fold(0.0, f32::max)
}

#[test]
#[ignore = "needs `tmxrasterizer` and `tiled`, from the package `tiled`"]
fn generated_maps_look_as_in_tiled() {
    let mut wrong = Vec::new();
    for seed in 0..MAPS {
        let (folder, tmx) = generate(seed);
        let [png, json] = ["png", "json"].map(|extension| tmx.with_extension(extension));
        run("tmxrasterizer", &["--no-smoothing"], &tmx, &png);
        run("tiled", &["--export-map", "json"], &tmx, &json);
        let theirs = Image::open(png).unwrap();
        let differences = [tmx, json].map(|path| {
            let map = load(&path).unwrap();
            assert_eq!(map.warnings, [], "seed {seed}");
            difference(&map, &theirs)
        });
        if differences.iter().any(|&difference| difference > TOLERANCE) {
            wrong.push((seed, differences, folder.0.keep()));
        }
    }
    assert!(wrong.is_empty(), "seed, difference of XML and of JSON, files: {wrong:?}");
}
