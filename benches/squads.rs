//! Compares the five strategies on the same routes, and times a tick. Prints Markdown tables.
//!
//! With `PYRELIGHT_CORPUS` set, two Moving AI maps are compared as well.

use std::hint::black_box;
use std::time::Instant;

use pyrelight::grid::{Cell, Grid, Map};
use pyrelight::squad::{Actor, Crowd, Fire, Monster, Squad, SquadId, Strategy};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

const RATE: f64 = 60.0;
const STOPS: usize = 200;
/// Two actors drawn nearer than this overlap.
const OVERLAP: f32 = 0.5;
/// Followers have settled once they have been still for this many ticks, and are then watched for as long again.
const QUIET: u64 = 120;

fn main() {
    let rooms = Grid::from_fn(47, 47, |Cell { x, y }| {
        (x % 8 != 7 || y % 8 == 3) && (y % 8 != 7 || x % 8 == 3)
    });
    compare("Open ground", &Grid::new(64, 64).unwrap(), 4);
    compare("Rooms with one-cell doors", &rooms.unwrap(), 0);
    if let Ok(folder) = std::env::var("PYRELIGHT_CORPUS") {
        for name in ["den312d", "warehouse-10-20-10-2-1"] {
            let text = std::fs::read_to_string(format!("{folder}/movingai/{name}.map")).unwrap();
            compare(name, Map::parse(&text).unwrap().grid(), 0);
        }
    }
    scaling();
    one_day();
    hordes();
}

/// Stops at least `margin` from the edge. Every fourth is a move of one cell.
fn route(grid: &Grid, margin: i32) -> Vec<Cell> {
    let mut rng = Pcg32::new(1, 1);
    let mut below = |limit: i32| (rng.next_u32() % limit as u32) as i32;
    let (width, height) = (grid.width() as i32 - 2 * margin, grid.height() as i32 - 2 * margin);
    let mut stops: Vec<Cell> = Vec::new();
    while stops.len() <= STOPS {
        let far = Cell::new(margin + below(width), margin + below(height));
        let near = stops.last().map(|last| Cell::new(last.x + below(3) - 1, last.y + below(3) - 1));
        stops.extend(match near {
            Some(near) if stops.len().is_multiple_of(4) => {
                Some(near).filter(|&near| grid.can_step(stops[stops.len() - 1], near))
            }
            _ => Some(far).filter(|&far| grid.reachable_count(far) > 500),
        });
    }
    stops
}

fn gap(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|a| (0..a).map(move |b| (a, b)))
}

fn overlaps(actors: &[Actor]) -> u64 {
    pairs(actors.len())
        .filter(|&(a, b)| gap(actors[a].position, actors[b].position) < OVERLAP)
        .count() as u64
}

/// The compass point, of eight, on which `follower` stands; (0, 0) on the leader's cell.
fn side(leader: &Actor, follower: &Actor) -> (i32, i32) {
    let (x, y) = (follower.cell.x - leader.cell.x, follower.cell.y - leader.cell.y);
    (
        if 2 * x.abs() > y.abs() { x.signum() } else { 0 },
        if 2 * y.abs() > x.abs() { y.signum() } else { 0 },
    )
}

/// Whether the segments from `a` to `b` and from `c` to `d` cross.
fn cross([a, b, c, d]: [[f32; 2]; 4]) -> bool {
    let turn = |p: [f32; 2], q: [f32; 2], r: [f32; 2]| {
        (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])
    };
    turn(a, b, c) * turn(a, b, d) < 0.0 && turn(c, d, a) * turn(c, d, b) < 0.0
}

/// Totals over a route.
#[derive(Default)]
struct Measures {
    overlaps_at_rest: u64,
    overlaps_on_the_way: u64,
    shared_cells: u64,
    crossings: u64,
    walked: f64,
    starts: u64,
    ticks_to_settle: u64,
    kept_side: u64,
    leader_ticks: u64,
    late_steps: u64,
    farthest: f32,
}

impl Measures {
    fn of(grid: &Grid, stops: &[Cell], strategy: Strategy, followers: u32) -> Self {
        let mut squad = Squad::new(stops[0]);
        (squad.strategy, squad.followers) = (strategy, followers);
        let mut crowd = Crowd::new(grid.clone(), 1, RATE);
        let id = crowd.add_squad(&squad).unwrap();
        let mut measures = Self::default();
        for &stop in &stops[1..] {
            let start = crowd.actors().to_vec();
            measures.walk(&mut crowd, id, stop);
            let end = crowd.actors();
            measures.overlaps_at_rest += overlaps(end);
            for (a, b) in pairs(end.len()).filter(|&(_, b)| b > 0) {
                measures.crossings += u64::from(cross(
                    [start[a], end[a], start[b], end[b]].map(|actor| actor.position),
                ));
            }
            let keeps_side = |&i: &usize| {
                side(&end[0], &end[i]) != (0, 0)
                    && side(&end[0], &end[i]) == side(&start[0], &start[i])
            };
            measures.kept_side += (1..end.len()).filter(keeps_side).count() as u64;
        }
        measures
    }

    fn walk(&mut self, crowd: &mut Crowd, id: SquadId, stop: Cell) {
        crowd.send_leader(id, stop).unwrap();
        let left = crowd.ticks();
        let (mut arrived, mut last_move) = (left, left);
        while crowd.ticks() < last_move + 2 * QUIET {
            let before = crowd.actors().to_vec();
            crowd.tick();
            let (actors, settled) = (crowd.actors(), crowd.ticks() > last_move + QUIET);
            if actors[0].moving {
                arrived = crowd.ticks();
            }
            if !settled && actors.iter().any(|actor| actor.moving) {
                last_move = crowd.ticks();
                self.overlaps_on_the_way += overlaps(actors);
                self.shared_cells += pairs(actors.len())
                    .filter(|&(a, b)| actors[a].cell == actors[b].cell)
                    .count() as u64;
            }
            for (old, new) in before.iter().zip(actors).skip(1) {
                self.walked += f64::from(gap(old.position, new.position));
                self.starts += u64::from(new.moving && !old.moving);
                self.late_steps += u64::from(settled && old.cell != new.cell);
                self.farthest = self.farthest.max(gap(new.position, actors[0].position));
            }
        }
        self.leader_ticks += arrived - left;
        self.ticks_to_settle += last_move - arrived;
    }
}

fn compare(name: &str, grid: &Grid, margin: i32) {
    const FOLLOWERS: u32 = 7;
    let stops = route(grid, margin);
    let alone = Measures::of(grid, &stops, Strategy::Optimal, 0).leader_ticks;
    let all: Vec<Measures> = Strategy::ALL
        .iter()
        .map(|&strategy| Measures::of(grid, &stops, strategy, FOLLOWERS))
        .collect();
    let row = |label: &str, decimals: usize, value: &dyn Fn(&Measures) -> f64| {
        println!(
            "| {label} |{}",
            all.iter().map(|each| format!(" {:.decimals$} |", value(each))).collect::<String>()
        );
    };
    let (a_stop, a_follower) = (STOPS as f64, STOPS as f64 * f64::from(FOLLOWERS));

    let names: String =
        Strategy::ALL.iter().map(|strategy| format!(" `{}` |", strategy.name())).collect();
    println!("\n| {name} |{names}\n|---|{}", "--:|".repeat(all.len()));
    row("Overlapping pairs at rest", 2, &|m| m.overlaps_at_rest as f64 / a_stop);
    row("Pair-ticks of overlap on the way", 0, &|m| m.overlaps_on_the_way as f64 / a_stop);
    row("Pair-ticks on one cell", 0, &|m| m.shared_cells as f64 / a_stop);
    row("Crossings", 2, &|m| m.crossings as f64 / a_stop);
    row("Cells walked by a follower", 1, &|m| m.walked / a_follower);
    row("Times a follower sets off", 2, &|m| m.starts as f64 / a_follower);
    row("Ticks to settle", 0, &|m| m.ticks_to_settle as f64 / a_stop);
    row("Keep their side, %", 0, &|m| 100.0 * m.kept_side as f64 / a_follower);
    row("Leader's delay, ticks in all", 0, &|m| m.leader_ticks as f64 - alone as f64);
    row("Steps after settling, in all", 0, &|m| m.late_steps as f64);
    row("Farthest straggler, cells", 1, &|m| m.farthest.into());
}

/// `count` squads, each walking its own random round of a 24×24 yard with four pillars.
fn yards(count: i32, followers: u32) -> Crowd {
    const YARD: i32 = 24;
    let across = (1..).find(|across| across * across >= count).unwrap();
    let is_open = |Cell { x, y }| x % YARD != 0 && y % YARD != 0 && (x % 8 != 0 || y % 8 != 0);
    let side = (across * YARD) as u32;
    let mut crowd = Crowd::new(Grid::from_fn(side, side, is_open).unwrap(), 1, RATE);
    for yard in 0..count {
        // Every hundred yards repeat, so that a larger crowd does the same work for each squad.
        let mut rng = Pcg32::new(yard as u64 % 100, 1);
        let mut within = |yard| yard * YARD + (rng.next_u32() % YARD as u32) as i32;
        let cells =
            std::iter::repeat_with(|| Cell::new(within(yard % across), within(yard / across)));
        let stops: Vec<Cell> = cells.filter(|&cell| is_open(cell)).take(6).collect();
        let mut squad = Squad::new(stops[5]);
        (squad.followers, squad.route, squad.repeat) = (followers, stops, true);
        crowd.add_squad(&squad).unwrap();
    }
    crowd
}

fn scaling() {
    const TICKS: u32 = 300;
    let sizes = [(100, 8), (1000, 8), (100, 64), (10_000, 0)];
    let mut crowds = sizes.map(|(count, followers)| yards(count, followers));
    let mut times = sizes.map(|_| Vec::new());
    // Turns alternate, so that noise falls on all alike.
    for _ in 0..21 {
        for (crowd, times) in crowds.iter_mut().zip(&mut times) {
            let start = Instant::now();
            (0..TICKS).for_each(|_| black_box(&mut *crowd).tick());
            times.push(start.elapsed().as_secs_f64() * 1e6 / f64::from(TICKS));
        }
    }
    let medians = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    println!(
        "\n| Squads | Followers each | µs a tick | Against the first row |\n|--:|--:|--:|--:|"
    );
    for ((count, followers), median) in sizes.into_iter().zip(medians) {
        println!("| {count} | {followers} | {median:.1} | {:.1}× |", median / medians[0]);
    }
}

fn one_day() {
    let mut crowd = yards(1, 7);
    for start in [(2, 2), (21, 3), (3, 21), (20, 20)] {
        crowd.add_monster(&Monster::new(start.into())).unwrap();
    }
    let start = Instant::now();
    for _ in 0..24 * 3600 * RATE as u32 {
        let [x, y] = crowd.actors()[0].position;
        crowd.set_fires(&[Fire::new(x, y, 3.5), Fire::new(12.0, 12.0, 3.0).hazard(1.5)]);
        crowd.tick();
    }
    println!(
        "\n24 hours of one squad, four monsters and two fires: {:.1} s",
        start.elapsed().as_secs_f64()
    );
}

/// Monsters that all have one start, from being added to the end of their tenth second.
fn hordes() {
    for count in [310, 3100] {
        let start = Instant::now();
        let mut crowd = Crowd::new(Grid::new(100, 100).unwrap(), 1, RATE);
        for _ in 0..count {
            crowd.add_monster(&Monster::new(Cell::new(50, 50))).unwrap();
        }
        (0..10 * RATE as u32).for_each(|_| black_box(&mut crowd).tick());
        println!("{count} monsters on one start, for 10 s: {:.3} s", start.elapsed().as_secs_f64());
    }
}
