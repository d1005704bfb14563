//! Times a spreading fire, and prints Markdown tables. Exits with 1 if a tick's cost follows the
//! map's area, or if burning 1,024² cells costs more than 20 times 256².

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use pyrelight::grid::Cell;
use pyrelight::spread::{Fuel, FuelMap, Wildfire};

const RATE: f64 = 60.0;
const GRASS: Fuel = Fuel::new(1.0, 6.0);
const CENTRE: Cell = Cell::new(0, 0);
/// Each figure is the least of this many runs, taken in turn with those that it is compared with.
const RUNS: usize = 7;

fn main() -> ExitCode {
    let passed = [whole_maps(), ticks()];
    games();
    if passed.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

fn lit(side: u32, fuel: impl FnMut(Cell) -> Option<Fuel>) -> Wildfire {
    let corner = -(side as i32) / 2;
    let map = FuelMap::from_fn(Cell::new(corner, corner), [side; 2], fuel).unwrap();
    let mut fire = Wildfire::new(map);
    fire.ignite(0.0, CENTRE).unwrap();
    fire
}

fn grass(side: u32, time: f64) -> Wildfire {
    let mut fire = lit(side, |_| Some(GRASS));
    fire.set_time(time).unwrap();
    fire
}

/// The seconds that `work` takes on a clone of each fire.
fn time<const N: usize>(fires: [&Wildfire; N], work: impl Fn(&mut Wildfire)) -> [f64; N] {
    (0..RUNS).fold([f64::MAX; N], |least, _| {
        std::array::from_fn(|index| {
            let (mut fire, start) = (fires[index].clone(), Instant::now());
            work(black_box(&mut fire));
            least[index].min(start.elapsed().as_secs_f64())
        })
    })
}

/// The seconds that a tick takes over two seconds of play. A tick does `each`, advances the fire,
/// and lists the cells that caught.
fn tick<const N: usize>(fires: [&Wildfire; N], each: impl Fn(&mut Wildfire)) -> [f64; N] {
    let play = |fire: &mut Wildfire| {
        for _ in 0..2 * RATE as u32 {
            let before = fire.time();
            each(fire);
            fire.set_time(before + 1.0 / RATE).unwrap();
            black_box(fire.lit_between(before, fire.time()).last());
        }
    };
    time(fires, play).map(|seconds| seconds / (2.0 * RATE))
}

fn verdict(what: &str, ratio: f64, most: f64) -> bool {
    println!(
        "\n{what}: {ratio:.2}, at most {most}: {}",
        if ratio <= most { "met" } else { "MISSED" }
    );
    ratio <= most
}

fn whole_maps() -> bool {
    // A run burns 16 small maps or one large, so that both take as long and as much fresh memory.
    let [small, large] = time([&grass(256, 0.0), &grass(1024, 0.0)], |fire| {
        let area: u32 = fire.map().size().iter().product();
        for fire in &mut vec![fire.clone(); (1024 * 1024 / area) as usize] {
            fire.set_time(1e3).unwrap();
            assert_eq!(fire.burns().len() as u32, area);
        }
    });
    let small = small / 16.0;
    println!("| Map | Whole burn, ms | A cell, ns |\n|---|--:|--:|");
    for (side, seconds) in [(256, small), (1024, large)] {
        println!(
            "| {side}² | {:.1} | {:.0} |",
            seconds * 1e3,
            seconds * 1e9 / f64::from(side * side)
        );
    }
    verdict("1,024² over 256²", large / small, 20.0)
}

fn ticks() -> bool {
    let fires = [grass(256, 100.0), grass(4096, 100.0), grass(4096, 400.0)];
    let costs = tick(fires.each_ref(), |_| {});
    println!("\n| Map | Front, m | Tick, µs |\n|---|--:|--:|");
    for (fire, cost) in fires.iter().zip(costs) {
        let front = std::f64::consts::TAU * fire.time();
        println!("| {}² | {front:.0} | {:.1} |", fire.map().size()[0], cost * 1e6);
    }
    verdict("256 times the map", costs[1] / costs[0], 1.5)
        & verdict("4 times the front, 16 times the burnt area", costs[2] / costs[1], 6.0)
}

/// What a game does, to a fire of 200 m radius on 1,024² cells.
fn games() {
    let fire = grass(1024, 200.0);
    let mut rocky =
        lit(1024, |Cell { x, y }| ((x * x * 31 + y * y * 17 + x * y) % 53 != 7).then_some(GRASS));
    rocky.set_time(200.0).unwrap();
    let gust = |fire: &mut Wildfire| {
        let (sin, cos) = (fire.time() as f32).sin_cos();
        fire.set_wind(fire.time(), [0.3 * cos, 0.3 * sin]).unwrap();
    };
    let hose = |fire: &mut Wildfire| {
        let along = ((fire.time() - 200.0) * RATE) as i32;
        fire.douse(fire.time(), Cell::new(195, along - 60), 2.0).unwrap();
    };
    let roll_back = |fire: &mut Wildfire| fire.roll_back(199.8).unwrap();
    println!("\n| Work | µs |\n|---|--:|");
    for (name, [seconds]) in [
        ("A tick", tick([&fire], |_| {})),
        ("A tick, among scattered rocks", tick([&rocky], |_| {})),
        ("A tick, with a new wind on each", tick([&fire], gust)),
        ("A tick, with new ground doused on each", tick([&fire], hose)),
        ("Listing the cells alight", time([&fire], |it| _ = black_box(it.alight_at(200.0).last()))),
        ("A clone", time([&fire], |fire| drop(black_box(fire.clone())))),
        ("Rolling back 0.2 s", time([&fire], roll_back)),
    ] {
        println!("| {name} | {:.0} |", seconds * 1e6);
    }
}
