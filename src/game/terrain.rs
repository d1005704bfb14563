//! A map and its look, as plain data: what scenes and importers make, and the sprite layer draws.

use std::sync::Arc;

use super::grid::{Cell, Grid};
use crate::base::image::Image;

/// The tallest wall that shadows tell apart, in metres.
pub(crate) const TALLEST_WALL: f32 = 12.75;

/// A wall's height in 255ths of [`TALLEST_WALL`].
pub(crate) fn wall_level(metres: f32) -> u8 {
    (metres / TALLEST_WALL * 255.0).round() as u8
}

/// A map, and how its cells look.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Terrain {
    pub grid: Grid,
    pub surface: Surface,
    /// For each cell, row by row: how fast fire crosses it in m/s, and for how many seconds it
    /// burns. It is empty if no cell has any, and once a scene has made its fuel map of it.
    pub fuel: Vec<[f32; 2]>,
}

pub(crate) const NO_FUEL: [f32; 2] = [0.0; 2];

impl Terrain {
    /// Where a cell of the map is in the lists that run row by row.
    pub fn index(&self, cell: Cell) -> usize {
        let origin = self.grid.origin();
        (cell.y - origin.y) as usize * self.grid.width() as usize + (cell.x - origin.x) as usize
    }

    /// The name of the sprite that stands on a cell of the map.
    pub fn prop(&self, cell: Cell) -> Option<&str> {
        let Surface::Letters { cells, legend } = &self.surface else { return None };
        legend[usize::from(cells[self.index(cell)])].prop.as_deref()
    }

    /// In metres, of the `index`-th cell, row by row; 0 where there is no wall.
    pub fn wall_height(&self, index: usize) -> f32 {
        match &self.surface {
            Surface::Letters { cells, legend } => legend[usize::from(cells[index])].wall,
            Surface::Tiles(tiles) => {
                tiles.walls.get(index).map_or(0.0, |&level| f32::from(level) * TALLEST_WALL / 255.0)
            }
        }
    }
}

/// The world x and z of the middle of a map.
pub(crate) fn middle(grid: &Grid) -> [f64; 2] {
    let along = |first: i32, cells: u32| f64::from(first) + f64::from(cells - 1) / 2.0;
    [along(grid.origin().x, grid.width()), along(grid.origin().y, grid.height())]
}

/// The metres from top to bottom of a 16:9 view that holds all of a map.
pub(crate) fn whole_view(grid: &Grid) -> f64 {
    f64::from(grid.height()).max(f64::from(grid.width()) * 9.0 / 16.0)
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Surface {
    /// Each cell, row by row, is an index into `legend`.
    Letters { cells: Vec<u8>, legend: Vec<CellKind> },
    /// Flat layers of tiles from a Tiled map.
    #[cfg_attr(not(feature = "import"), expect(dead_code, reason = "only the importer makes it"))]
    Tiles(TileLayers),
}

/// What a letter of a map stands for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CellKind {
    /// The ground's sprite; `None` is a void.
    pub ground: Option<String>,
    /// The wall's height in metres; 0 is no wall.
    pub wall: f32,
    /// An upright sprite in the middle of the cell.
    pub prop: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TileLayers {
    /// Pixels in one cell.
    pub cell_size: [u32; 2],
    pub tiles: Vec<Tile>,
    /// Bottom first. Each covers the whole grid, row by row.
    pub layers: Vec<TileLayer>,
    /// The [`wall_level`] of each cell, row by row. These walls cast shadows, but are drawn flat.
    pub walls: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tile {
    /// Each picture, with the seconds for which it shows. A still tile has one. All are
    /// `cell_size` large: a larger or offset tile is cut into several.
    pub frames: Vec<(Arc<Image>, f32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TileLayer {
    pub opacity: f32,
    /// 0 is empty; otherwise 1 + an index into `tiles`, with the flips in the top bits.
    pub cells: Vec<u32>,
}

#[cfg(feature = "import")]
impl TileLayer {
    pub const FLIP_X: u32 = 1 << 31;
    pub const FLIP_Y: u32 = 1 << 30;
    /// Swaps x and y, before the other two flips.
    pub const FLIP_DIAGONAL: u32 = 1 << 29;
}
