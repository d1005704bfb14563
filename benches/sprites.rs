//! How the cost of the sprite layer grows with actors, lights and the map. Prints Markdown tables.

use std::time::Instant;

use pyrelight::{Headless, Scene, Source, World};

const SIZE: [u32; 2] = [1280, 720];
const ROUNDS: u32 = 15;
/// The passes of the sprite layer.
const PASSES: [&str; 4] = ["shadows", "silhouettes", "ground", "sprites"];

/// The light of a torch from few particles, so that the lights are measured and not the flames.
const LAMP: &str = r#"
[effect.lamp.flame]
rate = 40
life = { mean = 0.5, variance = 0.0 }
velocity = [0, 1, 0]
size = 0.1
color = [1, 0.4, 0.1]
alpha = 1.0
"#;

fn main() {
    let mut gpu = Headless::new(None).unwrap_or_else(|error| panic!("{error}"));
    let adapter = gpu.adapter();
    println!(
        "{} ({}), {}x{}. Medians of {ROUNDS} interleaved frames.",
        adapter.name, adapter.backend, SIZE[0], SIZE[1]
    );

    let crowd = |count: u32| {
        let monsters =
            (0..count).map(|n| format!("[[monster]]\nstart = [{}, {}]\n", n % 100, n / 100));
        let view = "[camera]\nposition = [50, 50, 50]\ntarget = [50, 0, 50]\northo = 104\n";
        (
            format!("{count} actors"),
            format!("[map]\nsize = [256, 256]\n{view}{}", monsters.collect::<String>()),
        )
    };
    compare(&mut gpu, "Actors, all in view", [100, 1000, 10_000].map(crowd));

    let lights = |view: String| {
        [[5, 2], [40, 25]].map(|count| {
            let spacing = count.map(|count| 256.0 / f64::from(count));
            (
                format!("{} lights", count[0] * count[1]),
                rooms(256) + &view + &lamps(128.0, count, spacing),
            )
        })
    };
    compare(&mut gpu, "Lights spread over 256 x 256 cells, from 17 m", lights(view(128.0, 12.0)));
    compare(
        &mut gpu,
        "Lights spread over 256 x 256 cells, all in view",
        lights(view(128.0, 280.0)),
    );

    let map = |side: u32| {
        (
            format!("{side} x {side}"),
            rooms(side) + &view(32.0, 12.0) + &lamps(32.0, [3, 3], [8.0; 2]),
        )
    };
    compare(&mut gpu, "Maps, with the same view", [64, 1024].map(map));

    let camp = Source::open("camp").unwrap().text().replace("format = 1", "");
    compare(&mut gpu, "The default scene", [("camp".into(), camp)]);
}

/// Rooms of 16 cells with wide doors, grass and trees.
fn rooms(side: u32) -> String {
    let letter = |x, y| match (x % 16, y % 16) {
        (8, 0..12) | (0..12, 8) => '@',
        (3, 13) => 'T',
        (..6, 11..) => 'G',
        _ => '.',
    };
    let rows: Vec<String> = (0..side).map(|y| (0..side).map(|x| letter(x, y)).collect()).collect();
    format!("[map]\nrows = {rows:?}\n")
}

fn view(middle: f64, back: f64) -> String {
    format!(
        "[camera]\nposition = [{middle}, {back}, {}]\ntarget = [{middle}, 0, {middle}]\n",
        middle + back
    )
}

fn lamps(middle: f64, count: [u32; 2], spacing: [f64; 2]) -> String {
    let grid = format!("{{ count = {count:?}, spacing = {spacing:?} }}");
    format!(
        "{LAMP}[[emitter]]\neffect = \"lamp\"\nposition = [{middle}, 1, {middle}]\ngrid = {grid}\n"
    )
}

struct Case {
    name: String,
    world: World,
    /// The milliseconds of each whole frame, and of its sprite passes.
    times: Vec<[f64; 2]>,
    draws: u32,
}

impl Case {
    fn frame(&mut self, gpu: &mut Headless, number: u32) -> [f64; 2] {
        self.world.seek(3.0 + f64::from(number) / 60.0).unwrap();
        let start = Instant::now();
        gpu.draw(&self.world, SIZE).unwrap();
        let whole = start.elapsed().as_secs_f64() * 1e3;
        let passes = gpu.renderer().timings().unwrap().passes;
        self.draws = gpu.renderer().stats().unwrap().draws;
        [whole, passes.iter().filter(|pass| PASSES.contains(&pass.name)).map(|pass| pass.ms).sum()]
    }

    fn median(&self, column: usize) -> f64 {
        let mut times: Vec<_> = self.times.iter().map(|times| times[column]).collect();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    }
}

fn compare<const N: usize>(gpu: &mut Headless, title: &str, scenes: [(String, String); N]) {
    let mut cases = scenes.map(|(name, text)| {
        let scene = Scene::parse(&Source::new(&name, format!("format = 1\n{text}")), &[]);
        let world = World::new(&scene.unwrap_or_else(|error| panic!("{error}"))).unwrap();
        Case { name, world, times: Vec::new(), draws: 0 }
    });
    gpu.renderer().set_timing(true);
    for round in 0..ROUNDS {
        for case in &mut cases {
            // The first frame after another scene loads the map and replays the particles.
            case.frame(gpu, 2 * round);
            let times = case.frame(gpu, 2 * round + 1);
            case.times.push(times);
        }
    }
    println!("\n### {title}\n");
    println!("| Scene | Draw calls | Frame, ms | Ratio | Sprite passes, ms | Ratio |");
    println!("|---|--:|--:|--:|--:|--:|");
    for case in &cases {
        let [whole, passes] = [0, 1].map(|column| {
            format!(
                "{:.1} | {:.2}",
                case.median(column),
                case.median(column) / cases[0].median(column)
            )
        });
        println!("| {} | {} | {whole} | {passes} |", case.name, case.draws);
    }
}
