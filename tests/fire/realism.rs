//! The campfire against the formulas for real pool fires, measured in rendered frames.
//!
//! Its height comes out of the simulation. Its puffing does not: `puff.rate` sets the frequency. So
//! what is tested is that the picture shows that beat above the flicker and turbulence.

use std::f64::consts::TAU;

use crate::support::{gpu, mean, open, world_at};

const DIAMETER: f64 = 0.6;
const KILOWATTS: f64 = 100.0;
const FPS: f64 = 12.0;
const FRAMES: u32 = 120;
const SIZE: [u32; 2] = [64, 128];

/// The height of the flame's tip in metres, and its area in pixels, frame by frame.
fn tips_and_areas(frames: u32, changes: &[&str]) -> (Vec<f64>, Vec<f64>) {
    let camera = "camera = { position = [0, 1, 5], target = [0, 1, 0], ortho = 2 }";
    let plain = [camera, "post.bloom = 0", "effect.campfire.embers.rate = 0"];
    let scene = open("campfire", &[&plain, changes].concat());
    let (mut gpu, mut world) = (gpu(), world_at(&scene, 0.0));
    let measure = |frame: u32| {
        world.seek(3.0 + f64::from(frame) / FPS).unwrap();
        let image = gpu.render(&world, SIZE).unwrap();
        let burning = || image.pixels().iter().map(|pixel| pixel[0] > 100);
        let top_row = burning().position(|is| is).unwrap() as u32 / SIZE[0];
        let tip = 2.0 * (1.0 - f64::from(top_row) / f64::from(SIZE[1]));
        (tip, burning().filter(|&is| is).count() as f64)
    };
    (0..frames).map(measure).unzip()
}

/// In hertz.
fn strongest_frequency(signal: &[f64]) -> f64 {
    let (middle, length) = (mean(signal), signal.len() as f64);
    let power = |cycles: usize| {
        let angle = |frame: usize| TAU * (cycles * frame) as f64 / length;
        let sum = |wave: fn(f64) -> f64| -> f64 {
            signal.iter().enumerate().map(|(frame, it)| (it - middle) * wave(angle(frame))).sum()
        };
        sum(f64::cos).powi(2) + sum(f64::sin).powi(2)
    };
    let cycles = (1..signal.len() / 2).max_by(|&a, &b| power(a).total_cmp(&power(b))).unwrap();
    cycles as f64 * FPS / length
}

/// The bound is tight because flicker alone beats at 1.4 Hz, within 30 % of a real fire's rate.
fn puffs_like_a_real_fire(signal: &[f64]) -> bool {
    let hertz = strongest_frequency(signal);
    println!("puffing at {hertz} Hz");
    (hertz / (1.5 / DIAMETER.sqrt()) - 1.0).abs() <= 0.1
}

/// By Heskestad's formula. Flame height is the height that the flame reaches half of the time.
fn is_as_tall_as_a_real_fire(mut tips: Vec<f64>) -> bool {
    tips.sort_by(f64::total_cmp);
    let height = tips[tips.len() / 2];
    println!("height {height:.2} m");
    (height / (0.235 * KILOWATTS.powf(0.4) - 1.02 * DIAMETER) - 1.0).abs() <= 0.3
}

#[test]
fn the_campfire_is_as_tall_as_a_real_fire_and_visibly_puffs_at_its_rate() {
    let (tips, areas) = tips_and_areas(FRAMES, &[]);
    assert!(puffs_like_a_real_fire(&tips) & puffs_like_a_real_fire(&areas));
    assert!(is_as_tall_as_a_real_fire(tips));
}

#[test]
fn a_flame_that_is_too_low_or_hardly_puffs_is_noticed() {
    let thin = "detail.budget = 60000";
    let (tips, _) = tips_and_areas(8, &[thin, "effect.campfire.flame.buoyancy = 0.5"]);
    assert!(!is_as_tall_as_a_real_fire(tips));
    // The rate is still the right one.
    let (tips, areas) = tips_and_areas(FRAMES, &[thin, "effect.campfire.flame.puff.amount = 0.02"]);
    assert!(!puffs_like_a_real_fire(&tips) & !puffs_like_a_real_fire(&areas));
}
