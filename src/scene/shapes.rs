//! The meshes and the picture that built-in scenes burn. They are drawn here, so they need no reader.

use std::sync::{Arc, LazyLock};

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use crate::{base::image::Image, fire::Mesh};

pub(super) static HOUSE: LazyLock<Arc<Mesh>> = LazyLock::new(|| Arc::new(house()));
pub(super) static WALL: LazyLock<Arc<Mesh>> = LazyLock::new(|| Arc::new(wall()));
pub(super) static LOGO: LazyLock<Arc<Image>> = LazyLock::new(|| Arc::new(logo()));

const BOARDS: Vec3 = vec3(0.42, 0.3, 0.19);
const BEAMS: Vec3 = vec3(0.16, 0.1, 0.06);
const SHINGLES: Vec3 = vec3(0.14, 0.11, 0.1);
const STONE: Vec3 = vec3(0.3, 0.29, 0.27);
/// Half the house's width and depth, the height of its walls, and the slope of its roof.
const HALF: Vec2 = vec2(2.6, 1.9);
const EAVES: f32 = 2.7;
const PITCH: f32 = 0.72;

#[derive(Default)]
struct Blocks {
    positions: Vec<[f32; 3]>,
    colors: Vec<Vec3>,
    indices: Vec<u32>,
}

impl Blocks {
    /// A box between two corners, which `place` then moves.
    fn add(&mut self, [min, max]: [Vec3; 2], color: Vec3, place: impl Fn(Vec3) -> Vec3) {
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let first = self.positions.len() as u32;
        // No two boards have quite the same shade.
        let shade = 0.8 + 0.4 * (first as f32 * 0.077_25).fract();
        for bits in 0..8 {
            let high = glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            self.positions.push(place(Vec3::select(high, max, min)).into());
            self.colors.push(color * shade);
        }
        self.indices
            .extend(FACES.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d].map(|i| first + i)));
    }

    fn finish(self) -> Mesh {
        let mut mesh = Mesh::new(&self.positions, &self.indices).expect("blocks make a sound mesh");
        mesh.colors = self.colors;
        mesh
    }

    /// A wall of boards that faces +z before it is `turned`, `out` from the middle. Each opening is its
    /// left, right, bottom and top.
    fn wall(&mut self, turned: f32, [half, out]: [f32; 2], top: f32, openings: &[[f32; 4]]) {
        const BOARD: f32 = 0.3;
        let place =
            |point: Vec3| Quat::from_rotation_y(turned.to_radians()) * (point + Vec3::Z * out);
        for bottom in (0..(top / BOARD).round() as u32).map(|row| row as f32 * BOARD) {
            let middle = bottom + BOARD / 2.0;
            let half = half.min(half - (middle - EAVES) / PITCH.tan());
            let gaps = openings.iter().filter(|[_, _, low, high]| (low..high).contains(&&middle));
            let edges: Vec<f32> = [-half]
                .into_iter()
                .chain(gaps.flat_map(|gap| [gap[0], gap[1]]))
                .chain([half])
                .collect();
            for &[left, right] in edges.as_chunks().0 {
                // Each leans out at the bottom, as weatherboards do.
                let lean = |point: Vec3| place(point + Vec3::Z * 0.1 * (bottom + BOARD - point.y));
                self.add(
                    [vec3(left, bottom, -0.08), vec3(right, bottom + BOARD, 0.0)],
                    BOARDS,
                    lean,
                );
            }
        }
        for &[left, right, low, high] in openings {
            for [from, to] in [
                [(left, low), (left, high)],
                [(right, low), (right, high)],
                [(left, high), (right, high)],
                [(left, low), (right, low)],
            ] {
                self.add(
                    [
                        vec3(from.0 - 0.06, from.1 - 0.06, -0.1),
                        vec3(to.0 + 0.06, to.1 + 0.06, 0.06),
                    ],
                    BEAMS,
                    place,
                );
            }
        }
        self.add([vec3(half - 0.1, 0.0, -0.1), vec3(half + 0.06, EAVES, 0.06)], BEAMS, place);
    }
}

/// A timber cottage on y = 0, with its door towards +z.
fn house() -> Mesh {
    let mut blocks = Blocks::default();
    let ridge = EAVES + HALF.y * PITCH.tan();
    let window = |middle: f32| [middle - 0.5, middle + 0.5, 0.9, 2.1];
    blocks.wall(
        0.0,
        [HALF.x, HALF.y],
        EAVES,
        &[window(-1.55), [-0.45, 0.45, 0.0, 2.1], window(1.55)],
    );
    blocks.wall(180.0, [HALF.x, HALF.y], EAVES, &[window(0.0)]);
    for turned in [90.0, 270.0] {
        blocks.wall(turned, [HALF.y, HALF.x], ridge - 0.15, &[window(0.0)]);
    }
    for turned in [0.0_f32, 180.0] {
        let slope = Quat::from_rotation_y(turned.to_radians()) * Quat::from_rotation_x(PITCH);
        for start in (0..7).map(|row| row as f32 * 0.46) {
            let place =
                |point: Vec3| slope * (point + Vec3::Y * 0.1 * (point.z - start)) + Vec3::Y * ridge;
            let corners =
                [vec3(-HALF.x - 0.45, 0.0, start - 0.04), vec3(HALF.x + 0.45, 0.09, start + 0.48)];
            blocks.add(corners, SHINGLES, place);
        }
    }
    blocks
        .add([vec3(1.2, ridge - 0.9, -0.85), vec3(1.8, ridge + 0.55, -0.25)], STONE, |point| point);
    blocks.finish()
}

/// Stones on y = 0, 5.4 m along x and 3.6 m high.
fn wall() -> Mesh {
    let mut blocks = Blocks::default();
    for (row, column) in (0..12).flat_map(|row| (0..10).map(move |column| (row, column))) {
        let left = 0.6 * column as f32 - 2.7 - 0.3 * (row % 2) as f32;
        let [left, right] = [left, left + 0.6].map(|x| x.clamp(-2.7, 2.7));
        let (bottom, half) =
            (0.3 * row as f32, 0.17 + 0.025 * ((row * 10 + column) as f32 * 0.618).fract());
        if right - left > 0.1 {
            blocks.add(
                [vec3(left + 0.01, bottom, -half), vec3(right - 0.01, bottom + 0.28, half)],
                STONE,
                |point| point,
            );
        }
    }
    blocks.add([vec3(-2.68, 0.0, -0.15), vec3(2.68, 3.56, 0.15)], SHINGLES, |point| point);
    blocks.finish()
}

/// The word FIRE, in strokes with round ends.
fn logo() -> Image {
    const SIZE: [u32; 2] = [480, 160];
    const STROKE: f32 = 13.0;
    #[rustfmt::skip]
    const LINES: [&[(f32, f32)]; 9] = [
        &[(30.0, 135.0), (30.0, 25.0), (100.0, 25.0)], &[(30.0, 78.0), (85.0, 78.0)],
        &[(160.0, 25.0), (160.0, 135.0)],
        &[(230.0, 135.0), (230.0, 25.0), (278.0, 25.0), (296.0, 31.0), (306.0, 45.0), (306.0, 63.0), (296.0, 77.0), (278.0, 83.0), (230.0, 83.0)],
        &[(272.0, 83.0), (308.0, 135.0)],
        &[(375.0, 25.0), (375.0, 135.0)], &[(375.0, 25.0), (450.0, 25.0)], &[(375.0, 78.0), (435.0, 78.0)], &[(375.0, 135.0), (450.0, 135.0)],
    ];
    let pixel = |index: u32| {
        let place = vec2((index % SIZE[0]) as f32, (index / SIZE[0]) as f32);
        let distances = LINES.iter().flat_map(|line| line.windows(2)).map(|ends| {
            let (from, to) = (Vec2::from(ends[0]), Vec2::from(ends[1]));
            let along = (place - from).dot(to - from) / from.distance_squared(to);
            place.distance(from.lerp(to, along.clamp(0.0, 1.0)))
        });
        let inside = STROKE - distances.fold(f32::MAX, f32::min);
        [255, 255, 255, ((0.5 + inside / 2.0) * 255.0) as u8]
    };
    Image::new(SIZE[0], SIZE[1], (0..SIZE[0] * SIZE[1]).map(pixel).collect())
        .expect("the size fits")
}
