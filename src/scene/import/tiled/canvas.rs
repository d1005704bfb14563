//! The cells of the map as they are filled in: what is drawn on each, and which are solid.

use glam::IVec2;

use super::{
    MAX_CELLS,
    footprint::{self, Footprint},
};
use crate::game::{
    grid::{Cell, Grid, MAX_SIDE, line},
    terrain::TileLayer,
};

/// Layers that are drawn, those made for overlapping tiles included.
const MAX_LAYERS: usize = 256;
/// Cells and edges that may be visited, which bounds the time that vast shapes take.
const MAX_VISITS: u64 = 1 << 27;

/// Errors are sentences about the map. Whatever is off it is dropped.
pub(super) struct Canvas {
    origin: IVec2,
    size: IVec2,
    solid: Vec<bool>,
    walls: Vec<u8>,
    layers: Vec<TileLayer>,
    /// Where in `layers` the current layer of the file starts, and its opacity.
    base: usize,
    opacity: f32,
    visits: u64,
}

impl Canvas {
    pub fn new(origin: IVec2, size: IVec2) -> Result<Self, String> {
        if size.min_element() < 1 || size.max_element() > MAX_SIDE as i32 {
            let IVec2 { x, y } = size;
            return Err(format!("it is {x} by {y} cells, but the limit is 1 to {MAX_SIDE} a side"));
        }
        let solid = vec![false; size.element_product() as usize];
        let walls = vec![0; solid.len()];
        Ok(Self {
            origin,
            size,
            solid,
            walls,
            layers: Vec::new(),
            base: 0,
            opacity: 1.0,
            visits: 0,
        })
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let at = cell.saturating_sub(self.origin);
        (at.cmpge(IVec2::ZERO) & at.cmplt(self.size))
            .all()
            .then(|| (at.y * self.size.x + at.x) as usize)
    }

    fn visit(&mut self, count: u64) -> Result<(), String> {
        self.visits += count;
        if self.visits > MAX_VISITS {
            return Err(format!("its tiles and shapes cover over the limit of {MAX_VISITS} cells"));
        }
        Ok(())
    }

    /// What is drawn from now on lies above all that came before.
    pub fn start_layer(&mut self, opacity: f32) {
        (self.base, self.opacity) = (self.layers.len(), opacity);
    }

    /// Puts a tile on top of `cell`. Where tiles overlap, one layer of the file becomes several.
    pub fn draw(&mut self, cell: IVec2, value: u32) -> Result<(), String> {
        self.visit(1)?;
        let Some(index) = self.index(cell) else { return Ok(()) };
        let taken = self.layers[self.base..].partition_point(|layer| layer.cells[index] != 0);
        let level = self.base + taken;
        if level == self.layers.len() {
            let most = MAX_LAYERS.min(MAX_CELLS / self.solid.len());
            if level >= most {
                return Err(format!(
                    "its layers and overlapping tiles lie more than {most} deep, the limit at its size"
                ));
            }
            self.layers.push(TileLayer { opacity: self.opacity, cells: vec![0; self.solid.len()] });
        }
        self.layers[level].cells[index] = value;
        Ok(())
    }

    /// Of several walls on one cell, the tallest stands.
    pub fn block(&mut self, cell: IVec2, wall: u8) {
        if let Some(index) = self.index(cell) {
            self.solid[index] = true;
            self.walls[index] = self.walls[index].max(wall);
        }
    }

    /// Blocks the cells along a polyline, or those whose centres a closed shape covers. A shape
    /// that covers no centre blocks the cell that it is in.
    pub fn block_shape(&mut self, shape: &Footprint, wall: u8) -> Result<(), String> {
        let covered = if shape.is_closed() {
            self.block_inside(shape, wall)?
        } else {
            self.block_along(&shape.stops(), wall)?
        };
        if !covered {
            self.block(footprint::cell(shape.position()), wall);
        }
        Ok(())
    }

    fn block_along(&mut self, stops: &[IVec2], wall: u8) -> Result<bool, String> {
        for [from, to] in stops.array_windows() {
            self.visit(from.chebyshev_distance(*to).into())?;
            for cell in line(Cell::new(from.x, from.y), Cell::new(to.x, to.y)) {
                self.block(IVec2::new(cell.x, cell.y), wall);
            }
        }
        Ok(stops.len() > 1)
    }

    fn block_inside(&mut self, shape: &Footprint, wall: u8) -> Result<bool, String> {
        let polygon = shape.polygon();
        let last = self.origin + self.size - 1;
        let rows = polygon.iter().map(|&corner| footprint::cell(corner).y);
        let (top, bottom) = (rows.clone().min().unwrap_or(0), rows.max().unwrap_or(0));
        let mut covered = false;
        for y in top.max(self.origin.y)..=bottom.min(last.y) {
            // Finding a row's runs takes several times as long as filling a cell.
            self.visit(8 * polygon.len() as u64)?;
            for (from, to) in footprint::runs(&polygon, y) {
                let run = from.max(self.origin.x)..=to.min(last.x);
                covered |= from <= to;
                self.visit(run.size_hint().0 as u64)?;
                run.for_each(|x| self.block(IVec2::new(x, y), wall));
            }
        }
        Ok(covered)
    }

    /// The grid, the layers and the walls.
    pub fn finish(self) -> Result<(Grid, Vec<TileLayer>, Vec<u8>), String> {
        let IVec2 { x: width, y: height } = self.size;
        let is_open = |cell: Cell| !self.solid[(cell.y * width + cell.x) as usize];
        let grid =
            Grid::from_fn(width as u32, height as u32, is_open).map_err(|e| e.to_string())?;
        Ok((grid.with_origin(Cell::new(self.origin.x, self.origin.y)), self.layers, self.walls))
    }
}
