//! The cells of the map as they are filled in: what is drawn on each, and what it is made of.

use glam::{IVec2, UVec2};

use super::{
    footprint::{self, Footprint},
    material::Mark,
};
use crate::{
    game::{
        grid::{Cell, Grid, MAX_SIDE, line},
        terrain::{Surface, Terrain, Tile, TileLayer, TileLayers},
    },
    scene::import::tiled::model::MAX_CELLS,
};

/// Layers that are drawn, those made for overlapping tiles included.
const MAX_LAYERS: usize = 256;
/// Cells and edges that may be visited, which bounds the time that vast shapes take.
const MAX_VISITS: u64 = 1 << 27;

/// Errors are sentences about the map. Whatever is off it is dropped.
pub(super) struct Canvas {
    pub origin: IVec2,
    pub size: IVec2,
    solid: Vec<bool>,
    walls: Vec<u8>,
    /// Empty until a cell has some.
    fuel: Vec<[f32; 2]>,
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
            fuel: Vec::new(),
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

    /// Of several walls on one cell, the tallest stands. Of several fuels, the last.
    pub fn mark(&mut self, cell: IVec2, mark: Mark) {
        let Some(index) = self.index(cell) else { return };
        if let Some(wall) = mark.wall {
            self.solid[index] = true;
            self.walls[index] = self.walls[index].max(wall);
        }
        if let Some(fuel) = mark.fuel {
            self.fuel.resize(self.solid.len(), [0.0; 2]);
            self.fuel[index] = fuel;
        }
    }

    /// Marks the cells along a polyline, or those whose centres a closed shape covers. A shape
    /// that covers no centre marks the cell that it is in.
    pub fn mark_shape(&mut self, shape: &Footprint, mark: Mark) -> Result<(), String> {
        let covered = if shape.is_closed() {
            self.mark_inside(shape, mark)?
        } else {
            self.mark_along(&shape.stops(), mark)?
        };
        if !covered {
            self.mark(footprint::cell(shape.position()), mark);
        }
        Ok(())
    }

    fn mark_along(&mut self, stops: &[IVec2], mark: Mark) -> Result<bool, String> {
        for [from, to] in stops.array_windows() {
            self.visit(from.chebyshev_distance(*to).into())?;
            for cell in line(Cell::new(from.x, from.y), Cell::new(to.x, to.y)) {
                self.mark(IVec2::new(cell.x, cell.y), mark);
            }
        }
        Ok(stops.len() > 1)
    }

    fn mark_inside(&mut self, shape: &Footprint, mark: Mark) -> Result<bool, String> {
        let polygon = shape.polygon();
        self.visit(polygon.len() as u64)?;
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
                run.for_each(|x| self.mark(IVec2::new(x, y), mark));
            }
        }
        Ok(covered)
    }

    pub fn finish(mut self, cell_size: UVec2, tiles: Vec<Tile>) -> Result<Terrain, String> {
        let IVec2 { x: width, y: height } = self.size;
        let is_open = |cell: Cell| !self.solid[(cell.y * width + cell.x) as usize];
        let grid =
            Grid::from_fn(width as u32, height as u32, is_open).map_err(|e| e.to_string())?;
        if self.fuel.iter().all(|&fuel| fuel == [0.0; 2]) {
            self.fuel = Vec::new();
        }
        let Self { origin, layers, walls, fuel, .. } = self;
        Ok(Terrain {
            grid: grid.with_origin(Cell::new(origin.x, origin.y)),
            surface: Surface::Tiles(TileLayers {
                cell_size: cell_size.into(),
                tiles,
                layers,
                walls,
            }),
            fuel,
        })
    }
}
