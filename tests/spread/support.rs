//! Maps, and random games, that the tests share.

use pyrelight::grid::Cell;
use pyrelight::spread::{Burn, Embers, FrontVelocity, Fuel, FuelMap, Wildfire};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

pub const CENTRE: Cell = Cell::new(0, 0);
pub const GRASS: Fuel = Fuel::new(1.0, 4.0);

/// The cells within `half` of the centre along each axis.
pub fn map(half: i32, fuel: impl FnMut(Cell) -> Option<Fuel>) -> FuelMap {
    FuelMap::from_fn(Cell::new(-half, -half), [2 * half as u32 + 1; 2], fuel).unwrap()
}

/// A fire lit at the centre at time 0.
pub fn lit(map: FuelMap) -> Wildfire {
    let mut fire = Wildfire::new(map);
    fire.ignite(0.0, CENTRE).unwrap();
    fire
}

pub fn at(mut fire: Wildfire, time: f64) -> Wildfire {
    fire.set_time(time).unwrap();
    fire
}

pub fn distance(cell: Cell) -> f64 {
    f64::from(cell.x).hypot(cell.y.into())
}

/// Everything that a fire says about its burnt cells.
pub fn outcome(fire: &Wildfire) -> Vec<(Burn, Option<FrontVelocity>, bool)> {
    let details = |burn: Burn| (burn, fire.front_velocity(burn.cell), fire.is_doused(burn.cell));
    fire.burns().map(details).collect()
}

pub struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 7))
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        self.0.next_u32() % limit
    }

    /// From `-limit` to `limit`.
    pub fn signed(&mut self, limit: i32) -> i32 {
        self.below(2 * limit as u32 + 1) as i32 - limit
    }
}

#[derive(Clone, Copy)]
pub enum Order {
    Ignite(Cell),
    Douse(Cell, f32),
    Wind([f32; 2]),
}

/// A map of mixed fuel and rocks, and commands for it in order of time.
pub struct Game {
    pub unlit: Wildfire,
    pub orders: Vec<(f64, Order)>,
}

impl Game {
    pub const END: f64 = 24.0;

    pub fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let rocks = [0, 1, 12][seed as usize % 3];
        let map = map(24, |cell| match random.below(100) {
            roll if roll < rocks && cell != CENTRE => None,
            roll if roll < 2 * rocks => Some(Fuel::new(0.25, 15.0)),
            _ => Some(if cell.x > 9 { Fuel::new(0.5, 2.0) } else { GRASS }),
        });
        let mut orders = vec![(0.0, Order::Ignite(CENTRE))];
        for _ in 0..24 {
            let cell = Cell::new(random.signed(20), random.signed(20));
            let order = match random.below(4) {
                0 if map.fuel(cell).is_some() => Order::Ignite(cell),
                1 => Order::Douse(cell, random.below(9) as f32 / 2.0),
                _ => Order::Wind([0; 2].map(|_| random.signed(3) as f32 * 0.7)),
            };
            // Round times make commands coincide with one another, and with cells catching.
            let divisions = [1, 8, 60][random.below(3) as usize];
            orders
                .push((f64::from(1 + random.below(20 * divisions)) / f64::from(divisions), order));
        }
        orders.sort_by(|a, b| a.0.total_cmp(&b.0));
        let embers = Embers::new([0.0, 0.05][seed as usize % 2], 6.0, seed);
        Self { unlit: Wildfire::with_embers(map, embers).unwrap(), orders }
    }

    /// At time 0, with every command given in advance.
    pub fn planned(&self) -> Wildfire {
        let mut fire = self.unlit.clone();
        self.orders.iter().for_each(|&order| give(&mut fire, order));
        fire
    }
}

pub fn give(fire: &mut Wildfire, (time, order): (f64, Order)) {
    match order {
        Order::Ignite(cell) => fire.ignite(time, cell),
        Order::Douse(cell, radius) => fire.douse(time, cell, radius),
        Order::Wind(wind) => fire.set_wind(time, wind),
    }
    .unwrap();
}
