//! A map and a path as a picture.

use pyrelight::{
    Image, Result,
    grid::{Cell, Grid},
};

/// Small maps are enlarged to about this many pixels.
const SIDE: u32 = 1024;
const LARGEST_CELL: u32 = 32;
/// Cells of this many pixels are parted by lines.
const RULED_CELL: u32 = 8;

const OPEN: [u8; 4] = [236, 231, 220, 255];
const RULE: [u8; 4] = [216, 210, 198, 255];
const WALL: [u8; 4] = [46, 44, 54, 255];
const PATH: [u8; 4] = [240, 120, 20, 255];
const START: [u8; 4] = [20, 110, 220, 255];
const GOAL: [u8; 4] = [200, 20, 50, 255];

/// All the cells must be on the map.
pub fn draw(grid: &Grid, path: &[Cell], [from, to]: [Cell; 2]) -> Result<Image> {
    let scale = (SIDE / grid.width().max(grid.height())).clamp(1, LARGEST_CELL);
    let (origin, width, height) = (grid.origin(), grid.width() * scale, grid.height() * scale);
    let ground = |x: u32, y: u32| {
        let cell = Cell::new(origin.x + (x / scale) as i32, origin.y + (y / scale) as i32);
        let is_rule = scale >= RULED_CELL && (x.is_multiple_of(scale) || y.is_multiple_of(scale));
        match (grid.is_open(cell), is_rule) {
            (false, _) => WALL,
            (true, true) => RULE,
            (true, false) => OPEN,
        }
    };
    let mut pixels: Vec<_> = (0..width * height).map(|i| ground(i % width, i / width)).collect();
    for (cell, color) in path.iter().map(|&cell| (cell, PATH)).chain([(from, START), (to, GOAL)]) {
        let [left, top] = [cell.x - origin.x, cell.y - origin.y].map(|cells| cells as u32 * scale);
        for y in top..top + scale {
            pixels[(y * width + left) as usize..][..scale as usize].fill(color);
        }
    }
    Image::new(width, height, pixels)
}
