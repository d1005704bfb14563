//! Maps, an oracle for walking distance, and a watch on what must hold in every tick.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use pyrelight::grid::{Cell, Grid, Map};
use pyrelight::squad::{Actor, Crowd, Role, Squad, SquadId};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

pub const RATE: f64 = 60.0;

pub fn cell(x: i32, y: i32) -> Cell {
    Cell::new(x, y)
}

pub fn open(width: u32, height: u32) -> Grid {
    Grid::new(width, height).unwrap()
}

/// Rows split by `/`.
pub fn map(rows: &str) -> Grid {
    Grid::from_rows(&rows.split('/').collect::<Vec<_>>()).unwrap()
}

pub fn corpus_map(name: &str) -> Grid {
    let folder =
        std::env::var("PYRELIGHT_CORPUS").expect("PYRELIGHT_CORPUS names the corpus folder");
    let text = std::fs::read_to_string(format!("{folder}/movingai/{name}.map")).unwrap();
    Map::parse(&text).unwrap().into_grid()
}

/// Shelves with aisles one cell wide, and a hall at each end.
pub fn warehouse() -> Grid {
    Grid::from_fn(48, 19, |Cell { x, y }| !(8..40).contains(&x) || (x - 7) % 11 == 0 || y % 3 == 0)
        .unwrap()
}

/// Rooms of 7×7 with doors one cell wide.
pub fn rooms() -> Grid {
    Grid::from_fn(31, 31, |Cell { x, y }| (x % 8 != 7 || y % 8 == 3) && (y % 8 != 7 || x % 8 == 3))
        .unwrap()
}

/// A corridor one cell wide that doubles back.
pub fn serpent() -> Grid {
    Grid::from_fn(20, 9, |Cell { x, y }| y % 2 == 0 || x == if y % 4 == 1 { 19 } else { 0 })
        .unwrap()
}

/// A quarter of the cells blocked at random, and a negative origin.
pub fn rubble(seed: u64) -> Grid {
    let mut rng = Pcg32::new(seed, 0);
    Grid::from_fn(28, 28, |_| !rng.next_u32().is_multiple_of(4)).unwrap().with_origin(cell(-9, -30))
}

/// `count` random cells of the region that holds most of the open ones.
pub fn random_cells(grid: &Grid, count: usize, rng: &mut Pcg32) -> Vec<Cell> {
    let Cell { x, y } = grid.origin();
    let all = (0..grid.width() as i32)
        .flat_map(|i| (0..grid.height() as i32).map(move |j| cell(x + i, y + j)));
    let largest = all.clone().map(|cell| grid.reachable_count(cell)).max().unwrap();
    let region: Vec<Cell> = all.filter(|&cell| grid.reachable_count(cell) == largest).collect();
    (0..count).map(|_| region[rng.next_u32() as usize % region.len()]).collect()
}

pub fn squad(start: Cell, followers: u32, route: &[Cell]) -> Squad {
    let mut squad = Squad::new(start);
    (squad.followers, squad.route) = (followers, route.to_vec());
    squad
}

pub fn crowd_of(grid: Grid, squad: &Squad) -> (Crowd, SquadId) {
    let mut crowd = Crowd::new(grid, 1, RATE);
    let id = crowd.add_squad(squad).unwrap();
    (crowd, id)
}

pub fn run(crowd: &mut Crowd, seconds: f64) {
    (0..(seconds * RATE) as u32).for_each(|_| crowd.tick());
}

pub fn point(cell: Cell) -> [f32; 2] {
    [cell.x as f32, cell.y as f32]
}

pub fn gap(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// Where each follower of the first squad stands, seen from its leader.
pub fn formation(crowd: &Crowd) -> Vec<Cell> {
    let [leader, followers @ ..] = crowd.actors() else { panic!("no squad") };
    followers
        .iter()
        .map(|actor| cell(actor.cell.x - leader.cell.x, actor.cell.y - leader.cell.y))
        .collect()
}

/// The `count` cells nearest `from` and any as near, by Dijkstra's search, in millionths of a cell.
fn nearest(grid: &Grid, from: Cell, count: usize) -> Vec<(Cell, u64)> {
    let mut found: Vec<(Cell, u64)> = Vec::new();
    let mut frontier = BinaryHeap::from([Reverse((0, from))]);
    while let Some(Reverse((distance, here))) = frontier.pop() {
        if found.get(count).is_some_and(|&(_, last)| distance > last) {
            break;
        }
        if found.iter().all(|&(cell, _)| cell != here) {
            found.push((here, distance));
            for (x, y) in (-1..=1).flat_map(|x| (-1..=1).map(move |y| (x, y))) {
                let next = cell(here.x + x, here.y + y);
                if grid.can_step(here, next) {
                    frontier.push(Reverse((
                        distance + if x * y == 0 { 1_000_000 } else { 1_414_214 },
                        next,
                    )));
                }
            }
        }
    }
    found.split_off(1)
}

/// Whether the followers of `squad` hold the cells nearest their leader by walking.
pub fn is_gathered(crowd: &Crowd, squad: SquadId) -> bool {
    let is_follower = |actor: &&Actor| actor.role == Role::Follower && actor.squad == Some(squad);
    let cells: Vec<Cell> =
        crowd.actors().iter().filter(is_follower).map(|actor| actor.cell).collect();
    let nearest = nearest(crowd.grid(), crowd.leader(squad).unwrap().cell, cells.len());
    let held = nearest.iter().filter(|(cell, _)| cells.contains(cell));
    held.map(|near| near.1).eq(nearest[..cells.len()].iter().map(|near| near.1))
}

/// Ticks a crowd and checks every actor after each tick.
pub struct Watch {
    pub crowd: Crowd,
    /// For each actor, how often its cell changed and how often it began to move.
    pub steps: Vec<u32>,
    pub starts: Vec<u32>,
    /// Whether to check that no cell is shared, save by two leaders.
    pub exclusive: bool,
}

impl Watch {
    pub fn new(crowd: Crowd) -> Self {
        let count = crowd.actors().len();
        Self { crowd, steps: vec![0; count], starts: vec![0; count], exclusive: true }
    }

    pub fn tick(&mut self) {
        let before = self.crowd.actors().to_vec();
        self.crowd.tick();
        let (grid, tick) = (self.crowd.grid(), self.crowd.ticks());
        let mut holders = HashMap::new();
        for (id, (old, new)) in before.iter().zip(self.crowd.actors()).enumerate() {
            assert!(grid.is_open(new.cell), "tick {tick}: in a wall: {new:?}");
            assert!(
                old.cell == new.cell || grid.can_step(old.cell, new.cell),
                "tick {tick}: {old:?} jumped to {new:?}"
            );
            // Two diagonals while the leader takes one straight step at 4 cells a second. Under `lag`
            // a step may also begin or end off-centre.
            let diagonals = if self.exclusive { 2.01 } else { 3.01 };
            let most = diagonals * 2f32.sqrt() * 4.0 / RATE as f32;
            assert!(
                gap(old.position, new.position) <= most,
                "tick {tick}: {old:?} was drawn jumping to {new:?}"
            );
            let drawn_in = cell(new.position[0].round() as i32, new.position[1].round() as i32);
            assert!(grid.is_open(drawn_in), "tick {tick}: drawn in a wall: {new:?}");
            assert!((gap(new.facing, [0.0; 2]) - 1.0).abs() < 1e-3, "tick {tick}: {new:?}");
            if self.exclusive
                && let Some(other) = holders.insert(new.cell, new)
            {
                assert!(
                    other.role == Role::Leader && new.role == Role::Leader,
                    "tick {tick}: {other:?} is on {new:?}"
                );
            }
            self.steps[id] += u32::from(old.cell != new.cell);
            self.starts[id] += u32::from(new.moving && !old.moving);
        }
    }

    pub fn run(&mut self, seconds: f64) {
        (0..(seconds * RATE) as u32).for_each(|_| self.tick());
    }

    /// Ticks until no one has moved for a second, which must be within `seconds`.
    pub fn settle(&mut self, seconds: f64) {
        let mut still = 0;
        for _ in 0..(seconds * RATE) as u32 {
            self.tick();
            still =
                if self.crowd.actors().iter().any(|actor| actor.moving) { 0 } else { still + 1 };
            if still == RATE as u32 {
                return;
            }
        }
        panic!("still moving after {seconds} s: {:#?}", self.crowd);
    }

    /// Checks that nothing at all happens for longer than any retry.
    pub fn assert_still(&mut self) {
        let before = self.crowd.actors().to_vec();
        for _ in 0..6 * RATE as u32 {
            self.crowd.tick();
            for (now, before) in self.crowd.actors().iter().zip(&before) {
                assert_eq!(now, before, "tick {}", self.crowd.ticks());
            }
        }
    }
}

pub fn below(rng: &mut Pcg32, limit: u32) -> u32 {
    rng.next_u32() % limit
}

pub fn followers(crowd: &Crowd, squad: SquadId) -> impl Iterator<Item = &Actor> {
    let actors = crowd.actors().iter();
    actors.filter(move |actor| actor.role == Role::Follower && actor.squad == Some(squad))
}
