//! Tilesets, their tiles, and images.

use std::{collections::BTreeMap, ops::RangeInclusive};

use glam::{IVec2, UVec2};

use super::{
    element::{Element, Node, old_json_properties},
    json::Json,
};
use crate::scene::import::{
    encoded,
    tiled::model::{ImageRef, Link, PropertyMap, Tile, Tileset},
    xml,
};

pub(super) const ID: RangeInclusive<i64> = 0..=u32::MAX as i64;
const LENGTH: RangeInclusive<i64> = 0..=1 << 20;
const OFFSET: RangeInclusive<i64> = -(1 << 20)..=1 << 20;

const BOTTOM_LEFT: [f64; 2] = [0.0, 1.0];
const ALIGNMENTS: &[(&str, [f64; 2])] = &[
    ("unspecified", BOTTOM_LEFT),
    ("topleft", [0.0, 0.0]),
    ("top", [0.5, 0.0]),
    ("topright", [1.0, 0.0]),
    ("left", [0.0, 0.5]),
    ("center", [0.5, 0.5]),
    ("right", [1.0, 0.5]),
    ("bottomleft", BOTTOM_LEFT),
    ("bottom", [0.5, 1.0]),
    ("bottomright", [1.0, 1.0]),
];

/// Counts and image sizes are not read: old files omit them, and Tiled goes by the image.
pub(super) fn read(set: Element) -> Tileset {
    let length = |name| set.whole(name, LENGTH).unwrap_or(0);
    let render_sizes = [("tile", false), ("grid", true)];
    let fill_modes = [("stretch", false), ("preserve-aspect-fit", true)];
    Tileset {
        name: set.text("name").unwrap_or_default(),
        is_missing: false,
        sheet: image(set),
        tile_size: UVec2::new(length("tilewidth"), length("tileheight")),
        margin: length("margin"),
        spacing: length("spacing"),
        offset: set.child("tileoffset").map(corner).unwrap_or_default().as_dvec2(),
        anchor: set.choice("objectalignment", ALIGNMENTS).unwrap_or(BOTTOM_LEFT).into(),
        fills_cell: set.choice("tilerendersize", &render_sizes).unwrap_or(false),
        keeps_aspect: set.choice("fillmode", &fill_modes).unwrap_or(false),
        properties: set.properties(),
        tiles: tiles(set),
    }
}

fn corner(element: Element) -> IVec2 {
    IVec2::from(["x", "y"].map(|name| element.whole(name, OFFSET).unwrap_or(0)))
}

fn tiles(set: Element) -> BTreeMap<u32, Tile> {
    // Before Tiled 1.2, JSON had tiles, and their properties apart, under their ids as keys.
    let by_id = |key| {
        let entries = set.json().and_then(|json| json.get(key)).map_or(&[][..], Json::entries);
        entries.iter().filter_map(|(id, value)| Some((id.parse::<u32>().ok()?, value)))
    };
    let mut elements: Vec<_> =
        by_id("tiles").map(|(id, json)| (id, set.at(Node::Json(json), "tile"))).collect();
    if elements.is_empty() {
        let listed = set.children(&["tile"], "tiles").into_iter();
        elements.extend(listed.map(|tile| (tile.whole("id", ID).unwrap_or(0), tile)));
    }
    let mut tiles = BTreeMap::<u32, Tile>::new();
    for (id, element) in elements {
        read_tile(element, tiles.entry(id).or_default());
    }
    for (id, properties) in by_id("tileproperties") {
        tiles.entry(id).or_default().properties.extend(old_json_properties(properties));
    }
    tiles
}

/// Adds to `tile`, since a file may speak of one id twice.
fn read_tile(element: Element, tile: &mut Tile) {
    tile.class = element.class().unwrap_or_default();
    tile.image =
        image(element).map(|image| ImageRef { color_key: None, ..image }).or(tile.image.take());
    let size =
        UVec2::from(["width", "height"].map(|name| element.whole(name, LENGTH).unwrap_or(0)));
    tile.part = (size != UVec2::ZERO).then(|| (corner(element), size));
    // Before Tiled 1.1, properties could be set on the collision shapes' group instead.
    tile.properties.extend(element.child("objectgroup").into_iter().flat_map(Element::properties));
    tile.properties.extend(element.properties());

    let animation =
        if element.json().is_some() { Some(element) } else { element.child("animation") };
    let frames = animation.into_iter().flat_map(|list| list.children(&["frame"], "animation"));
    let frames: Vec<_> = frames
        .map(|frame| ["tileid", "duration"].map(|name| frame.whole(name, ID).unwrap_or(0)).into())
        .collect();
    if !frames.is_empty() {
        tile.animation = frames;
    } else if tile.animation.is_empty() {
        tile.animation = frames_in_properties(&tile.properties);
    }
}

/// The Mana World's way to animate, which Tiled still reads. Delays are hundredths of a second.
fn frames_in_properties(properties: &PropertyMap) -> Vec<(u32, u32)> {
    let frames = (0..).map_while(|index| {
        let value = |name| properties.get(&format!("animation_{name}{index}"))?.parse::<u32>().ok();
        Some((value("frame")?, value("delay")?.saturating_mul(10)))
    });
    frames.collect()
}

/// The image of a tileset, a tile or an image layer.
pub(super) fn image(owner: Element) -> Option<ImageRef> {
    if owner.json().is_some() {
        let link = owner.link("image")?;
        return Some(ImageRef { link, embedded: None, color_key: owner.color("transparentcolor") });
    }
    let image = owner.child("image")?;
    let color_key = image.color("trans");
    if let Some(link) = image.link("source") {
        return Some(ImageRef { link, embedded: None, color_key });
    }
    let Some(Node::Xml(_, data)) = image.child("data").map(|data| data.node) else {
        owner.warn("its image names no file");
        return None;
    };
    let bytes = encoded::base64(&xml::content(data));
    let bytes = bytes.map_err(|why| owner.warn(&format!("its image is left out: {why}"))).ok()?;
    let written = format!("embedded at byte {}", data.range().start);
    let link = Link { from: owner.file.clone(), written };
    Some(ImageRef { link, embedded: Some(bytes), color_key })
}
