//! The campfire against the formulas for real pool fires, measured in rendered frames.

use std::f64::consts::TAU;

use crate::support::{gpu, open, world_at};

const DIAMETER: f64 = 0.6;
const KILOWATTS: f64 = 100.0;
const FPS: f64 = 12.0;
const FRAMES: u32 = 120;
const SIZE: [u32; 2] = [64, 128];

/// The height of the flame's tip in metres, and its area in pixels, frame by frame.
fn tips_and_areas() -> (Vec<f64>, Vec<f64>) {
    let camera = "camera = { position = [0, 1, 5], target = [0, 1, 0], ortho = 2 }";
    let scene = open("campfire", &[camera, "post.bloom = 0", "effect.campfire.embers.rate = 0"]);
    let (mut gpu, mut world) = (gpu(), world_at(&scene, 0.0));
    let measure = |frame: u32| {
        world.seek(3.0 + f64::from(frame) / FPS).unwrap();
        let image = gpu.render(&world, SIZE).unwrap();
        let burning = || image.pixels().iter().map(|pixel| pixel[0] > 100);
        let top_row = burning().position(|is| is).unwrap() as u32 / SIZE[0];
        let tip = 2.0 * (1.0 - f64::from(top_row) / f64::from(SIZE[1]));
        (tip, burning().filter(|&is| is).count() as f64)
    };
    (0..FRAMES).map(measure).unzip()
}

fn strongest_frequency(signal: &[f64]) -> f64 {
    let power = |cycles: &u32| {
        let angle = |frame: usize| TAU * f64::from(*cycles) * frame as f64 / f64::from(FRAMES);
        let sum = |wave: fn(f64) -> f64| -> f64 {
            signal.iter().enumerate().map(|(frame, value)| value * wave(angle(frame))).sum()
        };
        sum(f64::cos).hypot(sum(f64::sin))
    };
    let cycles = (1..FRAMES / 2).max_by(|a, b| power(a).total_cmp(&power(b))).unwrap();
    f64::from(cycles) * FPS / f64::from(FRAMES)
}

#[test]
fn the_campfire_is_as_tall_and_puffs_as_fast_as_a_real_fire() {
    let (mut tips, areas) = tips_and_areas();
    let puffing = [strongest_frequency(&tips), strongest_frequency(&areas)];
    // Flame height is defined as the height that the flame reaches half of the time.
    tips.sort_by(f64::total_cmp);
    let height = tips[tips.len() / 2];
    println!("height {height:.2} m, puffing {puffing:?} Hz");

    let real_height = 0.235 * KILOWATTS.powf(0.4) - 1.02 * DIAMETER;
    assert!((height / real_height - 1.0).abs() <= 0.3, "{height} m against {real_height}");
    for hertz in puffing {
        assert!((hertz / (1.5 / DIAMETER.sqrt()) - 1.0).abs() <= 0.3, "{hertz} Hz");
    }
}
