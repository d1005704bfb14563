//! Where an object lies on the map.

use glam::{DAffine2, DVec2, IVec2};

use crate::scene::import::tiled::model::{Object, Shape};

/// Points on the outline of an ellipse.
const ROUND: u32 = 32;

/// An object's shape. Its results are in cells, with cell (x, y) centred on (x, y).
pub(super) struct Footprint<'a> {
    shape: &'a Shape,
    /// Of a rectangle or an ellipse, in pixels.
    pub size: DVec2,
    /// From the shape's own pixels, in which a rectangle starts at the origin, to the map's.
    pub placement: DAffine2,
    cell_size: DVec2,
}

impl<'a> Footprint<'a> {
    /// `size` is the object's, with what a tile object takes from its tile. `offset` is its layer's.
    pub fn new(object: &'a Object, size: DVec2, offset: DVec2, cell_size: DVec2) -> Self {
        let shape = if object.tile.is_some() { &Shape::Rectangle } else { &object.shape };
        let size = if matches!(shape, Shape::Point) { DVec2::ZERO } else { size };
        let anchor = object.tile.as_ref().map_or(DVec2::ZERO, |tile| tile.tileset.anchor);
        let placement = DAffine2::from_angle_translation(
            object.rotation.to_radians(),
            object.position + offset,
        ) * DAffine2::from_translation(-size * anchor);
        Self { shape, size, placement, cell_size }
    }

    fn in_cells(&self, point: DVec2) -> DVec2 {
        self.placement.transform_point2(point) / self.cell_size - 0.5
    }

    /// The middle of a rectangle or an ellipse; the first point of a polygon or a polyline.
    pub fn position(&self) -> DVec2 {
        match self.shape {
            Shape::Rectangle | Shape::Point | Shape::Ellipse => self.in_cells(self.size / 2.0),
            Shape::Polygon(points) | Shape::Polyline(points) => {
                self.in_cells(points.first().copied().unwrap_or_default())
            }
        }
    }

    /// The cell of each point of a polygon or a polyline.
    pub fn stops(&self) -> Vec<IVec2> {
        match self.shape {
            Shape::Rectangle | Shape::Point | Shape::Ellipse => Vec::new(),
            Shape::Polygon(points) | Shape::Polyline(points) => {
                points.iter().map(|&point| cell(self.in_cells(point))).collect()
            }
        }
    }

    pub fn is_closed(&self) -> bool {
        !matches!(self.shape, Shape::Polyline(_))
    }

    /// The corners of a closed shape. A rectangle or an ellipse is at least a cell wide and high, so
    /// that a thin wall cannot slip between the centres of cells.
    pub fn polygon(&self) -> Vec<DVec2> {
        let half = self.size.abs().max(self.cell_size) / 2.0;
        let around = |unit: DVec2| self.in_cells(self.size / 2.0 + unit * half);
        match self.shape {
            Shape::Rectangle | Shape::Point => [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|corner| around(corner.into()))
                .into(),
            Shape::Ellipse => (0..ROUND)
                .map(|i| DVec2::from_angle(std::f64::consts::TAU * f64::from(i) / f64::from(ROUND)))
                .map(around)
                .collect(),
            Shape::Polygon(points) | Shape::Polyline(points) => {
                points.iter().map(|&point| self.in_cells(point)).collect()
            }
        }
    }
}

/// The cell that holds `position`.
pub(super) fn cell(position: DVec2) -> IVec2 {
    (position + 0.5).floor().as_ivec2()
}

/// The runs of cells in row `y` whose centres are inside `polygon`, each as its first x and its last.
pub(super) fn runs(polygon: &[DVec2], y: i32) -> Vec<(i32, i32)> {
    let y = f64::from(y);
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let mut crossings: Vec<f64> = edges
        .filter(|(a, b)| (a.y < y) != (b.y < y))
        .map(|(a, b)| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y))
        .collect();
    crossings.sort_by(f64::total_cmp);
    let pairs = crossings.as_chunks().0.iter();
    pairs.map(|[from, to]| ((from.floor() + 1.0) as i32, to.floor() as i32)).collect()
}
