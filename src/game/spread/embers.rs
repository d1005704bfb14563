//! Spotting: embers that start new fires away from the front.

use rand_pcg::{
    Pcg32,
    rand_core::{Rng, SeedableRng},
};

use super::{
    error::{SpreadError, check_range},
    fuel::FuelMap,
    wind::unit,
};
use crate::game::grid::{Cell, MAX_SIDE};

/// In a stronger wind than this, in m/s, no ember flies upwind.
const SCATTER_SPEED: f64 = 2.0;

/// How burning cells throw embers, which light any unburnt fuel that they land on.
///
/// A cell throws at most one, at a random moment of its burn. In still air it goes in any
/// direction; the stronger the wind, the more nearly downwind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Embers {
    /// The probability that a cell throws an ember, from 0 to 1.
    pub chance: f32,
    /// The longest throw, in metres. Distances are uniform up to it.
    pub range: f32,
    /// Decides which cells throw, when and where.
    pub seed: u64,
}

impl Embers {
    /// Embers from a share `chance` of the cells, which fly up to `range` metres.
    pub const fn new(chance: f32, range: f32, seed: u64) -> Self {
        Self { chance, range, seed }
    }

    pub(super) fn check(&self) -> Result<(), SpreadError> {
        check_range("chance", self.chance, 0.0..=1.0, "")?;
        check_range("range", self.range, 0.0..=MAX_SIDE as f32, "m")
    }

    /// When a cell that caught at `lit` throws its ember, if it has one.
    pub(super) fn launch_time(&self, map: &FuelMap, cell: Cell, lit: f64) -> Option<f64> {
        let [roll, moment, ..] = self.draws(map, cell);
        let burn = f64::from(map.fuel(cell)?.burn);
        (roll < f64::from(self.chance)).then(|| (lit + moment * burn).max(lit.next_up()))
    }

    /// Where a cell's ember lands, which may be off the map.
    pub(super) fn landing(&self, map: &FuelMap, cell: Cell, wind: [f32; 2]) -> Cell {
        let [_, _, distance, x, y] = self.draws(map, cell);
        let scatter = unit([x - 0.5, y - 0.5]);
        let heading =
            unit([0, 1].map(|axis| SCATTER_SPEED * scatter[axis] + f64::from(wind[axis])));
        let [dx, dy] = heading.map(|part| (part * distance * f64::from(self.range)).round() as i32);
        Cell::new(cell.x + dx, cell.y + dy)
    }

    /// Numbers from 0 to 1 that depend only on the seed and the cell. The last two are a point in
    /// the square's inscribed disc, so that all directions from its centre are equally likely.
    fn draws(&self, map: &FuelMap, cell: Cell) -> [f64; 5] {
        let [x, y] = map.offset(cell);
        let mut rng = Pcg32::seed_from_u64(self.seed.rotate_left(32) ^ u64::from(y * MAX_SIDE + x));
        let mut draw = || f64::from(rng.next_u32()) / (1_u64 << 32) as f64;
        let [roll, moment, distance] = [draw(), draw(), draw()];
        loop {
            let (x, y) = (draw(), draw());
            if (x - 0.5) * (x - 0.5) + (y - 0.5) * (y - 0.5) <= 0.25 {
                return [roll, moment, distance, x, y];
            }
        }
    }
}
