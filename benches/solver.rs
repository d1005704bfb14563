//! The gas solver against a plain one: MacCormack advection and SOR, on one thread.
//!
//! `cargo bench --bench solver` prints a Markdown table, and fails unless ours is 5 times as fast.
//! Both solve the same fire within the same Courant bound. The plain one is given the divergence
//! that ours left, and the best of several relaxation factors.

use std::{array, env, process::ExitCode, time::Instant};

use pyrelight::flow::{Flow, FlowSettings};

const TARGET: f64 = 5.0;
/// The plain solver stops at the first check below its tolerance, so its mean is well under that.
const OVERSHOOT: f32 = 1.3;
const COURANT: f32 = 2.0;
/// The grid of the shipped `pool`, without and with a layer of ghosts all round.
const CELLS: [usize; 3] = [48, 96, 48];
const PADDED: [usize; 3] = [CELLS[0] + 2, CELLS[1] + 2, CELLS[2] + 2];
const STRIDES: [usize; 3] = [1, PADDED[0], PADDED[0] * PADDED[1]];

/// An even source and one density, which keep the plain solver short.
fn fire() -> FlowSettings {
    let mut fire = FlowSettings::default();
    (fire.width, fire.height, fire.cells) = (2.0, 4.0, CELLS[0] as u32);
    (fire.lumpiness, fire.puff_amount, fire.source_speed) = (0.0, 0.0, 0.0);
    (fire.density_ratio, fire.source_radius, fire.lift) = (1.0, 0.5, 25.0);
    (fire.looped, fire.warm_up, fire.duration, fire.frame_rate) = (false, 1.0, 1.0, 10.0);
    fire
}

fn main() -> ExitCode {
    // `cargo test --benches` runs this too, without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let fire = fire();
    let ours = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        timed(|| pool.install(|| Flow::solve(&fire)).unwrap())
    };
    println!("| Solver | Threads | Seconds | Divergence | Top speed, m/s |\n|---|--:|--:|--:|--:|");
    let mut divergence = 0.0;
    let [alone, together] = [1, rayon::current_num_threads()].map(|threads| {
        let (flow, seconds) = ours(threads);
        let mut rise = 0.0_f32;
        each(None, |point, _| {
            let [x, y, z] = point.map(|n| (n as f32 - 0.5) * fire.width / CELLS[0] as f32);
            let place = [x - fire.width / 2.0, y, z - fire.width / 2.0];
            let at_frame = |frame: u8| flow.sample(place, f32::from(frame) / fire.frame_rate).0[1];
            rise = (0..=10).map(at_frame).fold(rise, f32::max);
        });
        divergence = flow.divergence();
        println!("| Pyrelight | {threads} | {seconds:.2} | {divergence:.1e} | {rise:.1} |");
        seconds
    });
    let plain = [1.7, 1.8, 1.9].map(|relaxation| {
        let (gas, seconds) = timed(|| Plain::solve(&fire, relaxation, OVERSHOOT * divergence));
        let left = gas.divergence / gas.steps as f32;
        let rise = gas.top_speed;
        println!("| Plain, ω = {relaxation} | 1 | {seconds:.2} | {left:.1e} | {rise:.1} |");
        seconds
    });
    let plain = plain.into_iter().fold(f64::INFINITY, f64::min);
    let (alone, together) = (plain / alone, plain / together);
    println!(
        "\n{alone:.1} times as fast on one thread, and {together:.1} on all; the target is {TARGET}."
    );
    if alone.max(together) >= TARGET { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn index([x, y, z]: [usize; 3]) -> usize {
    x + y * STRIDES[1] + z * STRIDES[2]
}

fn field() -> Vec<f32> {
    vec![0.0; PADDED.iter().product()]
}

/// Visits each cell, or each open face across one axis. The ground is shut.
#[inline(always)]
fn each(faces: Option<usize>, mut visit: impl FnMut([usize; 3], usize)) {
    let end = |axis: usize| CELLS[axis] + 1 + usize::from(faces == Some(axis));
    for z in 1..end(2) {
        for y in 1 + usize::from(faces == Some(1))..end(1) {
            for x in 1..end(0) {
                visit([x, y, z], index([x, y, z]));
            }
        }
    }
}

/// The trilinear value at a place, and the least and greatest of its eight corners.
#[inline(always)]
fn sample(values: &[f32], place: [f32; 3]) -> [f32; 3] {
    let place: [f32; 3] =
        array::from_fn(|axis| place[axis].clamp(0.0, PADDED[axis] as f32 - 1.001));
    let cell = place.map(|p| p as i32);
    let [u, v, w] = array::from_fn(|axis| place[axis] - cell[axis] as f32);
    let start = index(cell.map(|n| n as usize));
    let corners: [f32; 8] = array::from_fn(|n| values[start + index([n & 1, n >> 1 & 1, n >> 2])]);
    let lerp = |from: f32, to: f32, share: f32| from + (to - from) * share;
    let line = |n: usize| lerp(corners[n], corners[n + 1], u);
    let value = lerp(lerp(line(0), line(2), v), lerp(line(4), line(6), v), w);
    [value, corners.into_iter().fold(value, f32::min), corners.into_iter().fold(value, f32::max)]
}

fn length(vector: [f32; 3]) -> f32 {
    vector.iter().map(|n| n * n).sum::<f32>().sqrt()
}

/// A staggered grid, on which a cell's index also names its low faces.
struct Plain {
    velocity: [Vec<f32>; 3],
    fuel: Vec<f32>,
    pressure: Vec<f32>,
    divergence: f32,
    steps: u32,
    top_speed: f32,
}

impl Plain {
    fn solve(fire: &FlowSettings, relaxation: f32, tolerance: f32) -> Self {
        let velocity = array::from_fn(|_| field());
        let mut gas = Self {
            velocity,
            fuel: field(),
            pressure: field(),
            divergence: 0.0,
            steps: 0,
            top_speed: 0.0,
        };
        let size = fire.width / CELLS[0] as f32;
        let mut time = 0.0;
        while time < fire.warm_up + fire.duration {
            let speed = gas.velocity.iter().flatten().fold(size, |peak, v| v.abs().max(peak));
            let seconds = (COURANT * size / speed).min(1.0 / fire.frame_rate);
            let moved = |faces, values| gas.advect(values, faces, seconds / size);
            (gas.velocity, gas.fuel) =
                (array::from_fn(|a| moved(Some(a), &gas.velocity[a])), moved(None, &gas.fuel));
            gas.burn(fire, size, seconds);
            gas.confine(fire.confinement * seconds);
            gas.divergence += gas.project(relaxation, tolerance * speed) / speed;
            gas.steps += 1;
            if time >= fire.warm_up {
                gas.top_speed = gas.top_speed.max(speed);
            }
            time += seconds;
        }
        gas
    }

    fn advect(&self, values: &[f32], faces: Option<usize>, scale: f32) -> Vec<f32> {
        let back = faces.map_or(0, |axis| STRIDES[axis]);
        let traced = |point: [usize; 3], i: usize, scale: f32| {
            array::from_fn(|axis| {
                let (speeds, on) = (&self.velocity[axis], i + STRIDES[axis]);
                let speed = if faces == Some(axis) {
                    speeds[i]
                } else {
                    (speeds[i] + speeds[on] + speeds[i - back] + speeds[on - back]) / 4.0
                };
                point[axis] as f32 - scale * speed
            })
        };
        let (mut first, mut result) = (field(), field());
        let mut limits = vec![[0.0; 2]; first.len()];
        each(faces, |point, i| {
            let [value, least, greatest] = sample(values, traced(point, i, scale));
            (first[i], limits[i]) = (value, [least, greatest]);
        });
        each(faces, |point, i| {
            let error = sample(&first, traced(point, i, -scale))[0] - values[i];
            result[i] = (first[i] - error / 2.0).max(limits[i][0]).min(limits[i][1]);
        });
        result
    }

    fn burn(&mut self, fire: &FlowSettings, size: f32, seconds: f32) {
        let Self { velocity: [_, rise, _], fuel, .. } = self;
        each(None, |[x, y, z], i| {
            let from_axis = |n: usize| (n as f32 - 0.5) * size - fire.width / 2.0;
            let is_source = y == 1 && from_axis(x).hypot(from_axis(z)) < fire.source_radius;
            fuel[i] = if is_source { fire.fuel } else { fuel[i] / (1.0 + fire.cooling * seconds) };
        });
        each(Some(1), |_, i| {
            rise[i] +=
                fire.lift * seconds * (fuel[i].min(1.0) + fuel[i - STRIDES[1]].min(1.0)) / 2.0;
        });
    }

    fn confine(&mut self, strength: f32) {
        let mut curl = vec![[0.0; 3]; self.fuel.len()];
        let mut magnitude = field();
        each(None, |_, i| {
            let slope = |of: usize, along: usize| {
                let centre = |i: usize| self.velocity[of][i] + self.velocity[of][i + STRIDES[of]];
                (centre(i + STRIDES[along]) - centre(i - STRIDES[along])) / 4.0
            };
            curl[i] =
                [slope(2, 1) - slope(1, 2), slope(0, 2) - slope(2, 0), slope(1, 0) - slope(0, 1)];
            magnitude[i] = length(curl[i]);
        });
        each(None, |point, i| {
            let towards = STRIDES.map(|stride| magnitude[i + stride] - magnitude[i - stride]);
            let gain = strength * self.fuel[i].min(1.0).sqrt() / (length(towards) + 1e-6) / 2.0;
            for (axis, speeds) in self.velocity.iter_mut().enumerate() {
                let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
                let push = gain * (towards[a] * curl[i][b] - towards[b] * curl[i][a]);
                speeds[i] += if axis == 1 && point[1] == 1 { 0.0 } else { push };
                speeds[i + STRIDES[axis]] += push;
            }
        });
    }

    /// Red-black sweeps from the last step's pressure, until the root mean square of the cells'
    /// outflow is within `tolerance`. Returns that.
    fn project(&mut self, relaxation: f32, tolerance: f32) -> f32 {
        let Self { velocity, pressure, .. } = self;
        let mut outflow = field();
        each(None, |_, i| {
            outflow[i] = (0..3).map(|a| velocity[a][i + STRIDES[a]] - velocity[a][i]).sum();
        });
        let neighbours = |y: usize| if y == 1 { 5.0 } else { 6.0 };
        let residual = |pressure: &[f32], y: usize, i: usize| {
            let sum: f32 = STRIDES.iter().map(|s| pressure[i - s] + pressure[i + s]).sum();
            sum - neighbours(y) * pressure[i] - outflow[i]
        };
        let error = loop {
            let mut sum = 0.0;
            each(None, |[_, y, _], i| sum += residual(pressure, y, i).powi(2));
            let error = (sum / CELLS.iter().product::<usize>() as f32).sqrt();
            if error <= tolerance {
                break error;
            }
            // Four sweeps between checks.
            for colour in 0..8 {
                for (y, z) in (1..=CELLS[2]).flat_map(|z| (1..=CELLS[1]).map(move |y| (y, z))) {
                    let gain = relaxation / neighbours(y);
                    for x in (1 + (y + z + colour) % 2..CELLS[0] + 1).step_by(2) {
                        let i = index([x, y, z]);
                        pressure[i] += gain * residual(pressure, y, i);
                    }
                }
            }
        };
        for (axis, speeds) in velocity.iter_mut().enumerate() {
            each(Some(axis), |_, i| speeds[i] -= pressure[i] - pressure[i - STRIDES[axis]]);
        }
        error
    }
}
