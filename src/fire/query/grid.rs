//! Finds the boxes near a region: a hierarchy of hash grids, in which each box is filed under the
//! cells, at most eight, that it touches in the first grid whose cells are as large as it is.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec3, I64Vec3};

use crate::fire::FireId;

/// The cells of the finest grid and of the coarsest are 2 to these powers, in metres.
const LEVELS: [f64; 2] = [0.0, 60.0];
/// Boxes are cut off here, far beyond any fire, so that the coarsest grid can hold them all.
const FARTHEST: DVec3 = DVec3::splat(1e17);

/// A block of cells in one grid.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cells {
    level: u8,
    corners: [I64Vec3; 2],
}

impl Cells {
    /// Those under which a box is filed.
    pub fn of(bounds: [DVec3; 2]) -> Self {
        let [min, max] = cut_off(bounds);
        let level = (max - min).max_element().log2().ceil().clamp(LEVELS[0], LEVELS[1]);
        Self::touching(bounds, level as u8)
    }

    fn touching(bounds: [DVec3; 2], level: u8) -> Self {
        let cell = |corner: DVec3| (corner / (1_u64 << level) as f64).floor().as_i64vec3();
        Self { level, corners: cut_off(bounds).map(cell) }
    }

    fn count(self) -> f64 {
        (self.corners[1] - self.corners[0] + 1).as_dvec3().element_product()
    }

    fn iter(self) -> impl Iterator<Item = I64Vec3> {
        let [min, max] = self.corners;
        let columns = (min.x..=max.x).flat_map(move |x| (min.z..=max.z).map(move |z| (x, z)));
        columns.flat_map(move |(x, z)| (min.y..=max.y).map(move |y| I64Vec3::new(x, y, z)))
    }
}

/// A side that is not a number is taken to be far away.
fn cut_off([min, max]: [DVec3; 2]) -> [DVec3; 2] {
    let within = |corner: DVec3, otherwise: DVec3| {
        DVec3::select(corner.is_nan_mask(), otherwise, corner).clamp(-FARTHEST, FARTHEST)
    };
    [within(min, -FARTHEST), within(max, FARTHEST)]
}

#[derive(Default)]
struct Level {
    cells: HashMap<I64Vec3, Vec<FireId>>,
    /// The greatest that any of its fires has had.
    power: f32,
}

#[derive(Default)]
pub(super) struct Grid(BTreeMap<u8, Level>);

impl Grid {
    /// Files a fire whose light has at most `power`, in place of where it `was`.
    pub fn file(&mut self, id: FireId, was: Option<Cells>, cells: Cells, power: f32) {
        if was != Some(cells) {
            was.into_iter().for_each(|was| self.remove(id, was));
            let level = self.0.entry(cells.level).or_default();
            cells.iter().for_each(|cell| level.cells.entry(cell).or_default().push(id));
        }
        self.0.entry(cells.level).and_modify(|level| level.power = level.power.max(power));
    }

    pub fn remove(&mut self, id: FireId, cells: Cells) {
        let Some(level) = self.0.get_mut(&cells.level) else { return };
        for cell in cells.iter() {
            let ids = level.cells.entry(cell).or_default();
            ids.retain(|&other| other != id);
            if ids.is_empty() {
                level.cells.remove(&cell);
            }
        }
        if level.cells.is_empty() {
            self.0.remove(&cells.level);
        }
    }

    /// In order, every fire whose box is within `range(its power)` of `centre`, and some others.
    pub fn near(&self, centre: DVec3, range: impl Fn(f32) -> f64) -> Vec<FireId> {
        let mut found = Vec::new();
        for (&number, level) in &self.0 {
            let range = range(level.power);
            let block = Cells::touching([centre - range, centre + range], number);
            if block.count() > level.cells.len() as f64 {
                found.extend(level.cells.values().flatten());
            } else {
                found.extend(block.iter().filter_map(|cell| level.cells.get(&cell)).flatten());
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}
