//! Generated maps against Tiled's own `tmxrasterizer`, and against their export as JSON.
//!
//! Debian has Tiled 1.8, so what came later (`fillmode`, `tilerendersize`, parts of images) is
//! left to the other tests. So are scales and angles whose pixels depend on how one rounds.

use std::{path::Path, process::Command};

use super::{
    generator::{MARGIN, generate, has_templates},
    *,
};
use crate::base::image::Image;

const MAPS: u64 = 60;
/// Tiled rounds to 8 bits after every layer, and we only once.
const TOLERANCE: f32 = 4.0;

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
        let mut drawn = tmx.clone();
        if has_templates(seed) {
            drawn.set_file_name("detached.tmx");
            run("tiled", &["--detach-templates", "--export-map", "tmx"], &tmx, &drawn);
        }
        run("tmxrasterizer", &["--no-smoothing"], &drawn, &png);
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
