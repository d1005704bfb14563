//! Unlit Tiled maps show their tilesets' pixels.

use std::{fs, path::Path};

use pyrelight::{Image, World, export::write_png};
use tempfile::TempDir;

use crate::support::*;

const TILE: u32 = 16;
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;

/// Three tiles of scrambled colours. The last has holes.
fn texel(tile: u32, x: u32, y: u32) -> [u8; 4] {
    let [red, green, blue, _] =
        ((tile * 256 + y * 16 + x + 1).pow(2).wrapping_mul(0x9e37_79b9)).to_be_bytes();
    [red, green, blue, if tile == 2 && (x + y).is_multiple_of(3) { 0 } else { 255 }]
}

/// A map of 4 by 2 cells. Its tileset's second tile turns into the first after half a second.
fn map(layers: &[[u32; 8]]) -> TempDir {
    map_with(layers, "")
}

fn map_with(layers: &[[u32; 8]], objects: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let pixels = (0..3 * TILE * TILE).map(|n| texel(n % 48 / TILE, n % TILE, n / 48));
    write_png(folder.path().join("tiles.png"), &Image::new(48, TILE, pixels.collect()).unwrap())
        .unwrap();
    let layer = |cells: &[u32; 8]| {
        let cells = cells.map(|cell| cell.to_string()).join(",");
        format!(
            r#"<layer name="l" width="4" height="2"><data encoding="csv">{cells}</data></layer>"#
        )
    };
    let text = format!(
        r#"<map version="1.10" orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="3" columns="3">
        <image source="tiles.png" width="48" height="16"/>
        <tile id="1"><animation><frame tileid="1" duration="500"/><frame tileid="0" duration="250"/></animation></tile>
        </tileset>{}{objects}</map>"#,
        layers.iter().map(layer).collect::<String>()
    );
    fs::write(folder.path().join("map.tmx"), text).unwrap();
    folder
}

fn unlit(path: &Path, middle: [f64; 2], height: f64) -> World {
    world(&[&format!("[map]\nfile = {path:?}\n"), UNLIT, &from_above(middle, height)], &[])
}

/// The texel of a tile at (x, y) of its cell.
fn flipped(cell: u32, x: u32, y: u32) -> (u32, u32) {
    let mirror = |flag, at| if cell & flag == 0 { at } else { TILE - 1 - at };
    let (x, y) = (mirror(FLIP_X, x), mirror(FLIP_Y, y));
    if cell & FLIP_DIAGONAL == 0 { (x, y) } else { (y, x) }
}

#[test]
fn every_pixel_is_the_tileset_s_through_flips_layers_and_animation() {
    let ground: [u32; 8] = std::array::from_fn(|n| (n as u32) << 29 | 1);
    let upper = [0, 3, 2, 0, 0, 3 | FLIP_DIAGONAL | FLIP_X, 0, 2 | FLIP_Y];
    let folder = map(&[ground, upper]);
    let mut world = unlit(&folder.path().join("map.tmx"), [1.5, 0.5], 2.0);
    for (time, animated) in [(0.0, 1), (0.5, 0), (0.8, 1)] {
        world.seek(time).unwrap();
        for zoom in [1, 3] {
            let image = gpu().render(&world, [64 * zoom, 32 * zoom]).unwrap();
            for (n, &drawn) in (0..).zip(image.pixels()) {
                let (x, y) = (n % image.width() / zoom, n / image.width() / zoom);
                let cells = [upper, ground].map(|layer| layer[(y / TILE * 4 + x / TILE) as usize]);
                let mut texels = cells.into_iter().filter(|&cell| cell != 0).map(|cell| {
                    let (x, y) = flipped(cell, x % TILE, y % TILE);
                    texel([0, animated, 2][(cell & 3) as usize - 1], x, y)
                });
                assert_eq!(
                    Some(drawn),
                    texels.find(|texel| texel[3] > 0),
                    "({x}, {y}) at {time} s, {zoom}x"
                );
            }
        }
    }
}

/// The share of a fire's light, from cell (0, 0), that a solid second column leaves at `x`.
fn left_by_solid(properties: &str, x: f64) -> f32 {
    let column = format!(
        r#"<objectgroup><object x="16" y="0" width="16" height="32"><properties>
        <property name="solid" value="true"/>{properties}</properties></object></objectgroup>"#
    );
    let [walled, open] = [&column, ""].map(|objects| {
        let folder = map_with(&[[1; 8]], objects);
        let map = format!("[map]\nfile = {:?}\n", folder.path().join("map.tmx"));
        let world = world(&[&map, DARK, &lamp([0.0, 0.6, 0.0]), &from_above([1.5, 0.5], 2.0)], &[]);
        ground_color(&world, &linear(&world, [256, 128]), [x, 0.0])[0]
    });
    walled / open
}

#[test]
fn a_solid_cell_is_lit_and_the_cell_behind_it_is_dark() {
    let [face, behind] = [0.9, 2.0].map(|x| left_by_solid("", x));
    assert!(face > 0.95 && behind < 0.01, "{face} on the wall, {behind} behind it");
    let over_water = left_by_solid(r#"<property name="wall" value="0"/>"#, 2.0);
    assert!(over_water > 0.99, "{over_water}");
}

#[test]
fn texels_stay_crisp_and_slide_smoothly_under_a_moving_camera() {
    let folder = map(&[[1; 8]]);
    // Eight pixels to a texel, and a camera that moves an eighth of a pixel at a time.
    let row = |step: u32| {
        let world =
            unlit(&folder.path().join("map.tmx"), [1.0 + f64::from(step) / 1024.0, 0.0], 1.0);
        let image = linear(&world, [128, 128]);
        (0..120).map(|x| at(&image, x, 4)[0]).collect::<Vec<_>>()
    };
    let rows: Vec<_> = (0..=8).map(row).collect();
    for pair in rows.windows(2) {
        let changes: Vec<_> = pair[0].iter().zip(&pair[1]).map(|(a, b)| (a - b).abs()).collect();
        let changed = changes.iter().filter(|&&change| change > 0.003).count();
        assert!((8..=15).contains(&changed), "{changed} pixels changed at 15 edges");
        assert!(changes.iter().all(|&change| change < 0.15), "{changes:?}");
    }
}

#[test]
#[ignore = "needs the corpus of third-party files; set PYRELIGHT_CORPUS"]
fn the_four_encodings_of_a_city_give_the_same_bytes() {
    let city = Path::new(&std::env::var_os("PYRELIGHT_CORPUS").unwrap()).join("tiled/city");
    let pictures = ["zlib", "zstd", "external-tsx", "infinite-base64-compressed"].map(|encoding| {
        let world = unlit(&city.join(format!("example-city-{encoding}.tmx")), [49.5; 2], 100.0);
        gpu().render(&world, [1600, 1600]).unwrap()
    });
    assert!(pictures.iter().all(|picture| *picture == pictures[0]));

    // A cell that shows one opaque tile and nothing else has exactly that tile's pixels.
    let tileset = Image::open(city.join("assets/kenny-rpg-urban-pack/tilemap_packed.png")).unwrap();
    let cut = |image: &Image| -> Vec<Vec<[u8; 4]>> {
        let (columns, rows) = (image.width() / TILE, image.height() / TILE);
        let texel = |cell: u32, n: u32| {
            at(image, cell % columns * TILE + n % TILE, cell / columns * TILE + n / TILE)
        };
        (0..columns * rows).map(|cell| (0..TILE * TILE).map(|n| texel(cell, n)).collect()).collect()
    };
    let tiles: std::collections::HashSet<_> = cut(&tileset).into_iter().collect();
    let exact = cut(&pictures[0]).iter().filter(|cell| tiles.contains(*cell)).count();
    println!("{exact} of 10,000 cells are one tile");
    assert!(exact > 5000, "{exact}");
}

#[test]
fn by_default_the_map_is_seen_square_on_with_heights_up_the_screen() {
    let folder = map(&[[1; 8]]);
    let world = world(&[&format!("[map]\nfile = {:?}\n", folder.path().join("map.tmx"))], &[]);
    let camera = world.camera([64, 36]);
    let pixel = |point| camera.project(point).unwrap().map(f32::round);
    assert_eq!(pixel([-0.5, 0.0, -0.5]), [0.0, 2.0]);
    assert_eq!(pixel([3.5, 0.0, 1.5]), [64.0, 34.0]);
    assert_eq!(pixel([3.5, 1.0, 1.5]), [64.0, 18.0]);
}

#[test]
fn a_fire_takes_its_brightness_from_the_map_and_a_misspelt_solid_gets_a_warning() {
    let objects = r#"<objectgroup><properties><property name="soild" value="true"/></properties>
        <object name="fire" x="8" y="8"><properties><property name="intensity" value="2"/>
        <property name="light" value="0.5"/></properties></object></objectgroup>"#;
    let folder = map_with(&[[1; 8]], objects);
    let scene = pyrelight::Scene::open(folder.path().join("map.tmx")).unwrap();
    assert!(scene.warnings()[0].message.contains("is it `solid`?"), "{:?}", scene.warnings());
    let world = World::new(&scene).unwrap();
    let fire = world.fires().get(world.fires().ids().next().unwrap()).unwrap();
    assert_eq!((fire.intensity, fire.light), (2.0, 0.5));
}
