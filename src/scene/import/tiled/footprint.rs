//! Where an object lies on the map.

use glam::{DAffine2, DVec2, IVec2};
use tiled::{Object, ObjectAlignment, ObjectShape};

/// Points on the outline of an ellipse.
const ROUND: u32 = 32;

enum Outline {
    /// Also a point, with no size.
    Box,
    Ellipse,
    Polygon(Vec<DVec2>),
    Polyline(Vec<DVec2>),
}

/// An object's shape. Its results are in cells, with cell (x, y) centred on (x, y).
pub(super) struct Footprint {
    outline: Outline,
    /// Of a box or an ellipse, in pixels.
    pub size: DVec2,
    /// From the shape's own pixels, in which a box starts at the origin, to the map's.
    pub placement: DAffine2,
    cell_size: DVec2,
}

impl Footprint {
    /// `tile_size` is that of a tile object's picture, and `offset` that of the object's layer.
    pub fn new(object: &Object, tile_size: Option<DVec2>, offset: DVec2, cell_size: DVec2) -> Self {
        let vector = |x: f32, y: f32| DVec2::new(x.into(), y.into());
        let points = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| vector(x, y)).collect();
        let (outline, size) = match object.shape {
            ObjectShape::Rect { width, height }
            | ObjectShape::Capsule { width, height }
            | ObjectShape::Text { width, height, .. } => (Outline::Box, vector(width, height)),
            ObjectShape::Ellipse { width, height } => (Outline::Ellipse, vector(width, height)),
            ObjectShape::Polygon { points: ref all } => {
                (Outline::Polygon(points(all)), DVec2::ZERO)
            }
            ObjectShape::Polyline { points: ref all } => {
                (Outline::Polyline(points(all)), DVec2::ZERO)
            }
            ObjectShape::Point(..) => (Outline::Box, DVec2::ZERO),
        };
        // Old maps give a tile object no size of its own.
        let size = tile_size.filter(|_| size.min_element() <= 0.0).unwrap_or(size);
        let anchor = object.get_tile().map(|tile| anchor(tile.get_tileset().object_alignment));
        let placement = DAffine2::from_angle_translation(
            f64::from(object.rotation).to_radians(),
            vector(object.x, object.y) + offset,
        ) * DAffine2::from_translation(-size * anchor.unwrap_or_default());
        Self { outline, size, placement, cell_size }
    }

    fn in_cells(&self, point: DVec2) -> DVec2 {
        self.placement.transform_point2(point) / self.cell_size - 0.5
    }

    /// The middle of a box or an ellipse; the first point of a polygon or a polyline.
    pub fn position(&self) -> DVec2 {
        match &self.outline {
            Outline::Box | Outline::Ellipse => self.in_cells(self.size / 2.0),
            Outline::Polygon(points) | Outline::Polyline(points) => {
                self.in_cells(points.first().copied().unwrap_or_default())
            }
        }
    }

    /// The cell of each point of a polygon or a polyline.
    pub fn stops(&self) -> Vec<IVec2> {
        match &self.outline {
            Outline::Box | Outline::Ellipse => Vec::new(),
            Outline::Polygon(points) | Outline::Polyline(points) => {
                points.iter().map(|&point| cell(self.in_cells(point))).collect()
            }
        }
    }

    pub fn is_closed(&self) -> bool {
        !matches!(self.outline, Outline::Polyline(_))
    }

    /// The corners of a closed shape. A box or an ellipse is at least a cell wide and high, so
    /// that a thin wall cannot slip between the centres of cells.
    pub fn polygon(&self) -> Vec<DVec2> {
        let half = self.size.abs().max(self.cell_size) / 2.0;
        let around = |unit: DVec2| self.in_cells(self.size / 2.0 + unit * half);
        match &self.outline {
            Outline::Box => [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|corner| around(corner.into()))
                .into(),
            Outline::Ellipse => (0..ROUND)
                .map(|i| DVec2::from_angle(std::f64::consts::TAU * f64::from(i) / f64::from(ROUND)))
                .map(around)
                .collect(),
            Outline::Polygon(points) | Outline::Polyline(points) => {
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

/// Where a tile object's position is on its picture, from (0, 0) top left to (1, 1).
fn anchor(alignment: ObjectAlignment) -> DVec2 {
    DVec2::from(match alignment {
        ObjectAlignment::TopLeft => [0.0, 0.0],
        ObjectAlignment::Top => [0.5, 0.0],
        ObjectAlignment::TopRight => [1.0, 0.0],
        ObjectAlignment::Left => [0.0, 0.5],
        ObjectAlignment::Center => [0.5, 0.5],
        ObjectAlignment::Right => [1.0, 0.5],
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => [0.0, 1.0],
        ObjectAlignment::Bottom => [0.5, 1.0],
        ObjectAlignment::BottomRight => [1.0, 1.0],
    })
}
