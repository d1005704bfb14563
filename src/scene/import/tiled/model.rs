//! What Tiled's files say, whichever format they came in. Lengths are in pixels unless noted.

use std::{collections::BTreeMap, path::Path, rc::Rc};

use glam::{BVec2, DVec2, IVec2, UVec2};

use crate::game::terrain::TileLayer;

/// Cells in all the layers of a map, those made for overlapping tiles included.
pub(super) const MAX_CELLS: usize = 1 << 25;

/// The bits of a global tile id, or gid, that mirror the tile.
pub(super) const FLIPS: u32 = TileLayer::FLIP_X | TileLayer::FLIP_Y | TileLayer::FLIP_DIAGONAL;
/// The bits that number it. The one between turns hexagonal tiles, and can linger in any map.
pub(super) const NUMBER: u32 = u32::MAX >> 4;

/// Custom properties as text, by names in lower case with `_` between words.
pub(super) type PropertyMap = BTreeMap<String, String>;

pub(super) struct Map {
    /// In cells. An infinite map's says nothing.
    pub size: IVec2,
    pub is_infinite: bool,
    pub cell_size: UVec2,
    /// The direction, 1 or -1 along each axis, in which overlapping tiles are drawn.
    pub render_order: IVec2,
    pub tilesets: Tilesets,
    pub layers: Vec<Layer>,
}

pub(super) struct Layer {
    pub name: String,
    pub visible: bool,
    pub opacity: f32,
    pub offset: DVec2,
    pub tint: [u8; 4],
    pub has_parallax: bool,
    /// Unless it is the normal one.
    pub blend_mode: Option<String>,
    pub properties: PropertyMap,
    pub content: Content,
}

pub(super) enum Content {
    Tiles(Vec<Chunk>),
    /// Unless `sorted_by_y`, objects are drawn in the order of the file.
    Objects {
        objects: Vec<Object>,
        sorted_by_y: bool,
    },
    Image {
        image: Option<ImageRef>,
        repeat: BVec2,
    },
    Group(Vec<Layer>),
}

/// A rectangle of a tile layer, in cells. A finite layer is a single one.
pub(super) struct Chunk {
    pub origin: IVec2,
    /// At least 1.
    pub width: usize,
    pub gids: Vec<u32>,
}

impl Chunk {
    /// Each cell that is not empty, with its gid.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, u32)> {
        self.gids.chunks(self.width).zip(self.origin.y..).flat_map(|(row, y)| {
            let cells = row.iter().zip(self.origin.x..).filter(|(gid, _)| **gid & NUMBER != 0);
            cells.map(move |(&gid, x)| (IVec2::new(x, y), gid))
        })
    }
}

/// An object, with what it takes from its template filled in. Templates are shared, not copied.
#[derive(Clone)]
pub(super) struct Object {
    pub id: u32,
    pub name: Rc<str>,
    pub class: Rc<str>,
    pub position: DVec2,
    pub size: DVec2,
    /// Degrees clockwise about `position`.
    pub rotation: f64,
    pub visible: bool,
    pub opacity: f64,
    pub shape: Shape,
    pub tile: Option<TileRef>,
    /// The template's, then its own.
    pub properties: Vec<Rc<PropertyMap>>,
}

#[derive(Clone)]
pub(super) enum Shape {
    /// Also a capsule, a text or a tile.
    Rectangle,
    Point,
    Ellipse,
    Polygon(Rc<[DVec2]>),
    Polyline(Rc<[DVec2]>),
}

/// The tilesets of a map or a template, by first gid. One that could not be read is empty.
#[derive(Default)]
pub(super) struct Tilesets(pub BTreeMap<u32, Rc<Tileset>>);

impl Tilesets {
    pub fn find(&self, gid: u32) -> Option<TileRef> {
        let (first, tileset) = self.0.range(..=gid & NUMBER).next_back()?;
        Some(TileRef { tileset: tileset.clone(), id: (gid & NUMBER) - first, flips: gid & FLIPS })
    }
}

/// A tile as a cell or an object uses it.
#[derive(Clone)]
pub(super) struct TileRef {
    pub tileset: Rc<Tileset>,
    pub id: u32,
    pub flips: u32,
}

impl TileRef {
    pub fn details(&self) -> Option<&Tile> {
        self.tileset.tiles.get(&self.id)
    }

    /// The tileset's, then the tile's own.
    pub fn properties(&self) -> impl Iterator<Item = &PropertyMap> {
        [&self.tileset.properties].into_iter().chain(self.details().map(|tile| &tile.properties))
    }
}

#[derive(Default)]
pub(super) struct Tileset {
    pub name: String,
    /// Its file could not be read, which has been warned of.
    pub is_missing: bool,
    /// The image that is cut into tiles. A collection has none, but an image for each tile.
    pub sheet: Option<ImageRef>,
    pub tile_size: UVec2,
    pub margin: u32,
    pub spacing: u32,
    pub offset: DVec2,
    /// Where a tile object's position is on its picture, from (0, 0) top left to (1, 1).
    pub anchor: DVec2,
    /// Whether tile layers scale a tile to the map's cell.
    pub fills_cell: bool,
    /// Whether a scaled tile keeps its proportions.
    pub keeps_aspect: bool,
    pub properties: PropertyMap,
    /// Only those of which the file says something.
    pub tiles: BTreeMap<u32, Tile>,
}

#[derive(Default)]
pub(super) struct Tile {
    pub class: String,
    pub image: Option<ImageRef>,
    /// The corner and size of the part of `image` that shows, unless all of it does.
    pub part: Option<(IVec2, UVec2)>,
    /// Each frame's tile id and milliseconds.
    pub animation: Vec<(u32, u32)>,
    pub properties: PropertyMap,
}

pub(super) struct ImageRef {
    pub link: Link,
    /// The image file itself, if it stands in the XML. `link` then only describes it.
    pub embedded: Option<Vec<u8>>,
    /// The colour that stands for "transparent" in old images.
    pub color_key: Option<[u8; 4]>,
}

/// A path as it is written in a file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Link {
    pub from: Rc<Path>,
    pub written: String,
}
