//! Hashes, and the steps of the low-discrepancy sequence.
//!
//! Under even sampling, birth n draws the fraction of n × step + offset for each attribute.

use crate::fire::effect::{
    Layer,
    flat::{FlatKey, Form},
    shape::{DRAW_MEASURES, DRAW_RADIUS, DRAW_SHAPE},
};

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

/// The step along the shape of a sheet. It, and its doubles under LOD, have continued fractions of
/// small terms, so the lattice stays even however the sheet is stretched.
const SHEET_STEP: u32 = 0x69ae_6d5b;

/// The places in a ring from a particle of a sheet to two neighbours that span its share of the
/// sheet. The ring holds `count` particles, which are every 2^`level`-th birth. The sheet is
/// `aspect` times as long round its shape as along its flow, and the two lie about as far each way.
pub(crate) fn sheet_neighbours(level: u32, count: u32, aspect: f32) -> [u32; 2] {
    // Euclid's algorithm gives the denominators of the step's continued fraction.
    let (mut whole, mut rest) = (1_u64 << 32, u64::from(SHEET_STEP.unbounded_shl(level)));
    let [mut near, mut far] = [0, 1];
    while rest > 0 && (near == 0 || near * far < (count as f32 * aspect / 4.0) as u64) {
        [near, far] = [far, whole / rest * far + near];
        (whole, rest) = (rest, whole % rest);
    }
    [near, far].map(|places| places.min(count.into()) as u32)
}

/// How far the neighbours in such a ring tell the area that a particle of the whole sheet stands
/// for. With few, they lie across its folds, and the layer's mean area serves better.
///
/// `share` is that of the whole stream, which changes smoothly where its rings are split anew.
pub(crate) fn sheet_trust(level: u32, count: u32, share: f32, has_soot: bool) -> f32 {
    // Rises over `octaves` from `fewest` particles on, and is 1 where nothing is thinned.
    let ramp = |count: f32, level: f32, fewest: f32, octaves: f32| {
        ((count / fewest).log2() / octaves).max(1.0 - level / 3.0).clamp(0.0, 1.0)
    };
    // Soot evens out a flame's light, so there the mean is good enough much sooner.
    let (fewest_in_stream, fewest_in_ring) =
        if has_soot { (8_000.0, 2_000.0) } else { (300.0, 150.0) };
    let (level, count) = (level as f32, count as f32);
    ramp(count * level.exp2() * share, -share.log2(), fewest_in_stream, 3.0)
        * ramp(count, level, fewest_in_ring, 2.0)
}

/// The same function as `hash` in `common.wgsl`.
pub(crate) fn hash(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(0x21f0_aaad);
    x = (x ^ x >> 15).wrapping_mul(0x735a_2d97);
    x ^ x >> 15
}

/// A seed derived from another and a number.
pub(crate) fn mix(seed: u32, value: u64) -> u32 {
    let low = hash(seed.wrapping_add(0x9e37_79b9)) ^ value as u32;
    hash(hash(low).wrapping_add((value >> 32) as u32))
}

/// Uniform in [-1, 1).
pub(crate) fn signed(seed: u32) -> f32 {
    (hash(seed) >> 8) as f32 / (1 << 23) as f32 - 1.0
}

/// The first draw of a key, and whether each draw from there on varies.
fn draws(key: &FlatKey) -> Option<(u32, Vec<bool>)> {
    let parts = 0..key.parts as usize;
    let varied = match key.form {
        Form::Curve { .. } => vec![parts.clone().any(|part| key.varies(part)); 2 * parts.len()],
        _ => parts.map(|part| key.varies(part)).collect(),
    };
    Some((key.draw?, varied))
}

/// The draws of a layer's shape and keys.
fn all_draws(layer: &Layer, keys: &[FlatKey]) -> Vec<(u32, Vec<bool>)> {
    let shape = layer.shape.geometry();
    // A point has no place to draw, but may have a direction.
    let is_launched = layer.speed != 0.0.into() && layer.heading.is_none();
    let count = if shape.draws == 0 && is_launched { 2 } else { shape.draws };
    let of_shape = [
        (DRAW_SHAPE, (0..3).map(|draw| draw < count).collect()),
        (DRAW_RADIUS, vec![shape.radius.variance != 0.0]),
        (DRAW_MEASURES, shape.measures.variance.map(|variance| variance != 0.0).into()),
    ];
    of_shape.into_iter().chain(keys.iter().filter_map(draws)).collect()
}

/// How many draws there are, rounded up to whole vectors of four.
pub(super) fn draw_count(keys: &[FlatKey]) -> usize {
    let ends = all_draws(&Layer::default(), keys)
        .into_iter()
        .map(|(first, varied)| first as usize + varied.len());
    // A number is read as the first of three.
    (ends.max().unwrap_or(0) + 2).next_multiple_of(4)
}

/// A step for each draw. The best steps go to the attributes that the layer varies.
pub(super) fn steps(layer: &Layer, keys: &[FlatKey]) -> Vec<u32> {
    let mut steps = vec![0; draw_count(keys)];
    for (first, varied) in all_draws(layer, keys) {
        for (step, varies) in steps[first as usize..].iter_mut().zip(varied) {
            *step = varies.into();
        }
    }
    for (rank, step) in steps.iter_mut().filter(|step| **step == 1).enumerate() {
        *step = STEPS.get(rank).copied().unwrap_or_else(|| hash(rank as u32) | 1);
    }
    if layer.sheet.is_some() {
        steps[DRAW_SHAPE as usize] = SHEET_STEP;
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_keys_share_a_draw() {
        let layer = Layer::default();
        let draws = all_draws(&layer, &layer.flat_keys());
        let mut taken: Vec<_> =
            draws.iter().flat_map(|(first, varied)| (*first..).take(varied.len())).collect();
        taken.sort_unstable();
        assert!(taken.len() > 40 && taken.is_sorted_by(|a, b| a < b), "{taken:?}");
    }
}
