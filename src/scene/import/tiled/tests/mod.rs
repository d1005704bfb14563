//! Small maps of our own, and the means to look at what they become.

mod corpus;
mod drawing;
mod faults;
mod generator;
mod json;
mod objects;
mod rasterizer;
mod reading;

use std::{fs, path::PathBuf};

use tempfile::TempDir;

use super::{
    load, load_undrawn,
    loaded::{Spawn, TiledMap},
};
use crate::game::{
    grid::Cell,
    terrain::{Surface, TileLayer, TileLayers},
};

/// Four tiles of 2 by 2 pixels. Tests tell pixels apart by a letter, held in the red channel.
const SHEET: &[&str] = &["abef", "cdgh", "ijmn", "kl.p"];
const TILESET: &str = r#"<tileset firstgid="1" name="own" tilewidth="2" tileheight="2" tilecount="4" columns="2"><image source="sheet.png" width="4" height="4"/></tileset>"#;
const SOLID: &str = r#"<properties><property name="solid" type="bool" value="true"/></properties>"#;

struct Folder(TempDir);

impl Folder {
    /// Holds `sheet.png` from the start.
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.image("sheet.png", SHEET);
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// A dot is transparent.
    fn image(&self, name: &str, rows: &[&str]) -> PathBuf {
        let pixel = |letter| if letter == b'.' { [0; 4] } else { [letter, 200, 0, 255] };
        let pixels: Vec<u8> = rows.concat().bytes().flat_map(pixel).collect();
        self.write(name, png(&pixels, rows[0].len() as u32))
    }

    fn load(&self, map: impl AsRef<[u8]>) -> Result<TiledMap, String> {
        load(&self.write("map.tmx", map)).map_err(|error| error.to_string())
    }
}

fn png(rgba: &[u8], width: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, rgba.len() as u32 / 4 / width);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(rgba).unwrap();
    bytes
}

/// A map with cells of 2 by 2 pixels.
fn map(width: u32, height: u32, body: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="{width}" height="{height}" tilewidth="2" tileheight="2" infinite="0">
{body}
</map>"#
    )
}

/// A layer in CSV.
fn layer(attributes: &str, properties: &str, rows: &[&str]) -> String {
    let (width, height, cells) = (rows[0].split(',').count(), rows.len(), rows.join(",\n"));
    format!(
        r#"<layer name="L" width="{width}" height="{height}" {attributes}>{properties}<data encoding="csv">
{cells}
</data></layer>"#
    )
}

/// Loads `body` after [`TILESET`].
#[track_caller]
fn loaded(width: u32, height: u32, body: &str) -> TiledMap {
    Folder::new().load(map(width, height, &format!("{TILESET}{body}"))).unwrap()
}

fn tiles(map: &TiledMap) -> &TileLayers {
    let Surface::Tiles(tiles) = &map.terrain.surface else { panic!("a map of letters") };
    tiles
}

/// Each layer's pixel at (x, y) with the layer's opacity, from the bottom, as a renderer finds them.
fn stack(map: &TiledMap, x: u32, y: u32) -> impl Iterator<Item = ([u8; 4], f32)> {
    let TileLayers { cell_size: [width, height], tiles, layers, .. } = tiles(map);
    layers.iter().filter_map(move |layer| {
        let value = layer.cells[(y / height * map.terrain.grid.width() + x / width) as usize];
        let tile = &tiles[(value & (u32::MAX >> 3)).checked_sub(1)? as usize];
        let flip = |at, side, bit| if value & bit == 0 { at % side } else { side - 1 - at % side };
        let (x, y) = (flip(x, width, TileLayer::FLIP_X), flip(y, height, TileLayer::FLIP_Y));
        let (x, y) = if value & TileLayer::FLIP_DIAGONAL == 0 { (x, y) } else { (y, x) };
        Some((tile.frames[0].0.pixels()[(y * width + x) as usize], layer.opacity))
    })
}

/// The topmost pixel that shows at (x, y).
fn pixel(map: &TiledMap, x: u32, y: u32) -> Option<[u8; 4]> {
    stack(map, x, y).map(|(pixel, _)| pixel).filter(|pixel| pixel[3] > 0).last()
}

fn messages(map: &TiledMap) -> Vec<&str> {
    map.warnings.iter().map(|warning| warning.message.as_str()).collect()
}

fn properties(pairs: &[(&str, &str)]) -> String {
    let property =
        |(name, value): &(&str, &str)| format!(r#"<property name="{name}" value="{value}"/>"#);
    format!("<properties>{}</properties>", pairs.iter().map(property).collect::<String>())
}

/// The map's letters, pixel by pixel.
fn picture(map: &TiledMap) -> Vec<String> {
    let ([width, height], grid) = (tiles(map).cell_size, &map.terrain.grid);
    let letter = |x, y| pixel(map, x, y).map_or('.', |pixel| pixel[0].into());
    (0..height * grid.height())
        .map(|y| (0..width * grid.width()).map(|x| letter(x, y)).collect())
        .collect()
}

/// The map's cells, with `#` for a solid one.
fn walls(map: &TiledMap) -> Vec<String> {
    let grid = &map.terrain.grid;
    let is_open =
        |x, y| grid.is_open(Cell::new(grid.origin().x + x as i32, grid.origin().y + y as i32));
    let row = |y| (0..grid.width()).map(|x| if is_open(x, y) { '.' } else { '#' }).collect();
    (0..grid.height()).map(row).collect()
}
