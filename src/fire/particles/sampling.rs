//! Hashes, and the steps of the low-discrepancy sequence.
//!
//! Under even sampling, birth n draws the fraction of n × step + offset for each attribute.

use crate::fire::effect::{Curve, Layer, Shape, Spread};

/// In 2^-32, best first. A component-by-component search chose each to minimise the lattice error
/// together with birth time and the steps before it, over runs of 2^8 to 2^14 births and also when
/// only every 2nd, 4th, .. 256th birth is kept, as under LOD.
#[rustfmt::skip]
const STEPS: [u32; 40] = [
    0xce69_487d, 0xe1d9_806f, 0xb688_1b5b, 0xcd65_0fbf, 0x289d_14fd, 0xc5d4_cf1b, 0x6a0b_5023,
    0x1fd0_9089, 0xab68_a2e7, 0x6603_08ad, 0xbfcf_5ed7, 0x7ec0_b96f, 0x9d72_91ff, 0xd145_6e27,
    0x259a_0357, 0x1dac_9e81, 0x19ec_1923, 0x189f_8bad, 0x6aaf_6a75, 0xbd55_7287, 0xb407_d2d3,
    0xf952_991d, 0x3ced_e757, 0xa943_707f, 0x0f39_94dd, 0x71ce_1ef9, 0xc2a5_f5bf, 0x8495_2f61,
    0xd9aa_daf1, 0x8fa2_4489, 0xde50_4f09, 0x8e51_2d9f, 0x59e1_9925, 0x9240_1e97, 0xe87f_cb61,
    0x440b_951b, 0x37ce_ee5b, 0x04b7_b18f, 0xcc39_3651, 0x13b9_4621,
];

/// The same function as `hash` in `common.wgsl`.
pub(super) fn hash(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(0x21f0_aaad);
    x = (x ^ x >> 15).wrapping_mul(0x735a_2d97);
    x ^ x >> 15
}

/// A seed derived from another and a number.
pub(super) fn mix(seed: u32, value: u64) -> u32 {
    let low = hash(seed.wrapping_add(0x9e37_79b9)) ^ value as u32;
    hash(hash(low).wrapping_add((value >> 32) as u32))
}

/// Uniform in [-1, 1).
pub(super) fn signed(seed: u32) -> f32 {
    (hash(seed) >> 8) as f32 / (1 << 23) as f32 - 1.0
}

/// A step for each draw of `layer.wgsl`. The best steps go to the attributes that the layer varies.
pub(super) fn steps(layer: &Layer) -> [[u32; 4]; 13] {
    let mut steps = [0; 52];
    let varied = steps.iter_mut().zip(varied_draws(layer)).filter(|&(_, varied)| varied);
    for (rank, (step, _)) in varied.enumerate() {
        *step = STEPS.get(rank).copied().unwrap_or_else(|| hash(rank as u32) | 1);
    }
    bytemuck::cast(steps)
}

/// In the order of the `DRAW_` constants.
fn varied_draws(layer: &Layer) -> Vec<bool> {
    let one = |spread: Spread<f32>| vec![spread.variance != 0.0];
    let maybe = |spread: Option<Spread<f32>>| one(spread.unwrap_or_default());
    let three = |spread: Spread<[f32; 3]>| spread.variance.map(|v| v != 0.0).to_vec();
    let curve = |curve: Option<&Curve<f32>>| vec![curve.is_some_and(Curve::varies); 2];
    let launched = layer.speed != 0.0.into() && layer.heading.is_none();
    let shape_draws = match layer.shape {
        Shape::Point => 2 * usize::from(launched),
        Shape::Ring { .. } | Shape::Line { .. } | Shape::Sheets { .. } => 1,
        Shape::Disc { .. } | Shape::Cone { .. } | Shape::Sphere { hollow: true, .. } => 2,
        Shape::Box { .. } | Shape::Sphere { .. } => 3,
    };
    [
        (0..3).map(|draw| draw < shape_draws).collect(),
        one(layer.shape.radius()),
        three(layer.position),
        three(layer.velocity),
        maybe(layer.heading),
        one(layer.speed),
        one(layer.life),
        three(layer.force),
        one(layer.mass),
        one(layer.drag),
        one(layer.pull),
        one(layer.radial),
        one(layer.tangential),
        curve(Some(&layer.buoyancy)),
        curve(layer.turbulence.as_ref().map(|turbulence| &turbulence.strength)),
        curve(Some(&layer.size)),
        curve(Some(&layer.alpha)),
        curve(layer.temperature.as_ref()),
        vec![layer.color.varies(); 6],
        curve(Some(&layer.rotation)),
        curve(layer.orbit.as_ref().map(|orbit| &orbit.radius)),
        maybe(layer.orbit.as_ref().map(|orbit| orbit.speed)),
        one(layer.inherit),
        maybe(layer.bounce),
        one(layer.streak),
        one(layer.glow),
        three(layer.shape.measures()),
    ]
    .concat()
}
