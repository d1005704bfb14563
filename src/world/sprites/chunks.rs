//! Frustum culling of a map's walls and props by chunks, so that the cost follows the view.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2};

use super::{
    atlas::{GpuAtlas, Sprite, WALL_SIDE, WALL_TOP, bounding_radius},
    shaders::{Face, TOP},
    view::{Rect, View},
};
use crate::game::terrain::{Surface, Terrain};

/// Cells along a chunk.
const CHUNK_SIZE: i32 = 8;
/// In the order of `Face::side`.
const OUTWARD: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Where the view is more cells high than this, walls and props only tint the ground.
pub(super) const MOST_CELLS_IN_VIEW: f64 = 480.0;

const WALL: u8 = 1;
const PROP: u8 = 2;

/// The walls and props that survive culling.
#[derive(Default)]
pub(super) struct VisibleCells {
    pub faces: Vec<Face>,
    /// With their cells in the world.
    pub props: Vec<(Sprite, IVec2)>,
}

pub(super) struct Chunks {
    terrain: Arc<Terrain>,
    first_cell: IVec2,
    size: IVec2,
    count: IVec2,
    /// `WALL` and `PROP`, for each chunk, and for all together.
    contents: Vec<u8>,
    all_contents: u8,
    /// The wall's height and the prop, for each letter.
    letters: Vec<(f32, Option<Sprite>)>,
    side: Sprite,
    top: Sprite,
    tallest_wall: f64,
    /// How far the largest prop, or its shadow, reaches from its cell.
    prop_radius: f64,
}

impl Chunks {
    pub fn new(terrain: &Arc<Terrain>, atlas: &GpuAtlas) -> Self {
        let (cells, legend) = match &terrain.surface {
            Surface::Letters { cells, legend } => (&cells[..], &legend[..]),
            Surface::Tiles(tiles) => (&tiles.walls[..], &[][..]),
        };
        let prop = |name: &Option<String>| atlas.sprite(name.as_ref()?);
        let letters: Vec<_> = legend.iter().map(|kind| (kind.wall, prop(&kind.prop))).collect();
        let holds = |&(wall, prop): &(f32, Option<Sprite>)| {
            (u8::from(wall > 0.0) * WALL) | (u8::from(prop.is_some()) * PROP)
        };
        let holds: Vec<_> = match terrain.surface {
            Surface::Letters { .. } => letters.iter().map(holds).collect(),
            Surface::Tiles(_) => (0..=u8::MAX).map(|level| u8::from(level > 0) * WALL).collect(),
        };

        let grid = &terrain.grid;
        let size = IVec2::new(grid.width() as i32, grid.height() as i32);
        let count = (size + CHUNK_SIZE - 1) / CHUNK_SIZE;
        let mut contents = vec![0; count.element_product() as usize];
        for (y, row) in (0..).zip(cells.chunks(size.x as usize)) {
            let chunks = &mut contents[(y / CHUNK_SIZE * count.x) as usize..];
            for (chunk, run) in chunks.iter_mut().zip(row.chunks(CHUNK_SIZE as usize)) {
                *chunk = run.iter().fold(*chunk, |bits, &cell| bits | holds[usize::from(cell)]);
            }
        }
        let props = letters.iter().filter_map(|&(_, prop)| Some(atlas.billboard_frame(prop?, 0)));
        Self {
            terrain: terrain.clone(),
            first_cell: IVec2::new(grid.origin().x, grid.origin().y),
            size,
            count,
            all_contents: contents.iter().fold(0, |all, bits| all | bits),
            contents,
            side: atlas.tile(WALL_SIDE).unwrap_or_default(),
            top: atlas.tile(WALL_TOP).unwrap_or_default(),
            tallest_wall: letters.iter().map(|letter| letter.0).fold(0.0, f32::max).into(),
            prop_radius: props.map(|prop| bounding_radius(prop.size)).fold(0.0, f64::max),
            letters,
        }
    }

    pub fn has_walls(&self) -> bool {
        self.all_contents & WALL != 0
    }

    /// Whether a wall may stand within this part of the world.
    pub fn has_walls_in(&self, area: Rect) -> bool {
        let chunk =
            |point: DVec2| (point + 0.5 - self.first_cell.as_dvec2()) / f64::from(CHUNK_SIZE);
        let low = chunk(area.min).floor().as_ivec2().max(IVec2::ZERO);
        let high = chunk(area.max).floor().as_ivec2().min(self.count - 1);
        self.has_walls()
            && (low.y..=high.y)
                .any(|y| (low.x..=high.x).any(|x| self.content(IVec2::new(x, y)) & WALL != 0))
    }

    pub fn in_view(&self, view: &View) -> VisibleCells {
        let mut visible = VisibleCells::default();
        if self.all_contents != 0 && matches!(self.terrain.surface, Surface::Letters { .. }) {
            self.cull(view, IVec2::ZERO, self.count, &mut visible);
        }
        visible
    }

    /// Culls the chunks in `low..high` by recursive bisection.
    fn cull(&self, view: &View, low: IVec2, high: IVec2, visible: &mut VisibleCells) {
        let corner = |chunk: IVec2, height| {
            let point = (self.first_cell + chunk * CHUNK_SIZE).as_dvec2() - 0.5;
            DVec3::new(point.x, height, point.y)
        };
        let (min, max) = (
            corner(low, 0.0) - self.prop_radius,
            corner(high, self.tallest_wall) + self.prop_radius,
        );
        if !view.may_see(min, max) || view.least_height_at(min, max) > MOST_CELLS_IN_VIEW {
            return;
        }
        let span = high - low;
        if span != IVec2::ONE {
            let half = if span.x > span.y { IVec2::X } else { IVec2::Y } * (span / 2);
            self.cull(view, low, high - half, visible);
            self.cull(view, low + (span - half) * half.signum(), high, visible);
        } else if self.content(low) != 0 {
            let end = (high * CHUNK_SIZE).min(self.size);
            for y in low.y * CHUNK_SIZE..end.y {
                (low.x * CHUNK_SIZE..end.x).for_each(|x| self.add_cell(IVec2::new(x, y), visible));
            }
        }
    }

    fn add_cell(&self, cell: IVec2, visible: &mut VisibleCells) {
        let (top, prop) = self.letter(cell);
        visible.props.extend(prop.map(|prop| (prop, self.first_cell + cell)));
        if top <= 0.0 {
            return;
        }
        let face = |side, bottom, exposed_edges, Sprite { first, count, .. }| Face {
            cell: cell.into(),
            bottom,
            top,
            side,
            exposed_edges,
            first,
            count,
        };
        // A bit for each side that is higher than its neighbour.
        let mut exposed_edges = 0;
        for (side, outward) in (0..).zip(OUTWARD) {
            let (beside, _) = self.letter(cell + outward);
            if beside < top {
                exposed_edges |= 1 << side;
                visible.faces.push(face(side, beside, 0, self.side));
            }
        }
        visible.faces.push(face(TOP, top, exposed_edges, self.top));
    }

    /// The height of the wall on a cell of the world.
    pub fn wall_at(&self, cell: IVec2) -> f32 {
        self.letter(cell - self.first_cell).0
    }

    fn content(&self, chunk: IVec2) -> u8 {
        self.contents[(chunk.y * self.count.x + chunk.x) as usize]
    }

    fn letter(&self, cell: IVec2) -> (f32, Option<Sprite>) {
        match &self.terrain.surface {
            Surface::Letters { cells, .. }
                if cell.min_element() >= 0 && cell.cmplt(self.size).all() =>
            {
                self.letters[usize::from(cells[(cell.y * self.size.x + cell.x) as usize])]
            }
            _ => (0.0, None),
        }
    }
}
