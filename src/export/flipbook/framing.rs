//! The orthographic view that holds what matters of a fire, and the fade that hides what it leaves out.

use glam::{DVec2, Vec4};

use super::trial::{SIDE, Trial};
use crate::{
    base::{camera::Viewpoint, image::Image},
    export::pixels::{places, size_of},
};

/// The share of a cell's width and height, at each edge, that is left for the glow to fade in.
const MARGIN: f64 = 0.05;
/// The share over which an edge fades if smoke or sparks cross it.
const WIDE_FADE: f64 = 0.2;
/// An edge with this share of all the alpha beyond it gets the whole of `WIDE_FADE`.
const MUCH_SPILL: f64 = 0.01;
/// What has less than this share of the greatest alpha does not matter.
const FAINT: f32 = 0.3;
/// The share of what matters that may lie beyond each edge.
const STRAY: f64 = 0.002;
/// The share that lies beyond each edge of the fire's core.
const OUTSIDE_CORE: f64 = 0.01;
/// The box reaches at most this share of the core beyond it, or one torn-off tip would shrink the rest.
const REACH: f64 = 0.1;

/// The corners of the box that holds what matters in a trial, in its pixels. With a `cutoff`, that
/// is all that will be solid.
pub(super) fn essentials(trial: &Trial, cutoff: Option<f32>) -> Option<[DVec2; 2]> {
    let mut covers: Vec<f32> = trial.visible().map(|(_, cover)| cover).collect();
    // Not the very greatest, which may be that of a spark.
    let rank = covers.len().checked_sub(1)? / 100;
    let peak = *covers.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1;
    let weight = |cover: f32| match cutoff.filter(|&cutoff| cutoff < peak) {
        Some(cutoff) => f32::from(cover >= cutoff),
        // Squared, so that dense flame outweighs a wide veil of smoke.
        None => (cover - FAINT * peak).max(0.0).powi(2),
    };
    let stray = if cutoff.is_some() { STRAY / 4.0 } else { STRAY };
    let [[left, right], [top, bottom]] = profiles(trial, weight).map(|sums| {
        let reversed: Vec<f64> = sums.iter().rev().copied().collect();
        let ends = |share| [quantile(&sums, share), f64::from(SIDE) - quantile(&reversed, share)];
        let ([near, far], [first, last]) = (ends(stray), ends(OUTSIDE_CORE));
        // What is solid cannot fade at an edge.
        let reach = if cutoff.is_some() { f64::INFINITY } else { REACH * (last - first) };
        [near.max(first - reach), far.min(last + reach)]
    });
    Some([DVec2::new(left, top), DVec2::new(right, bottom)])
}

/// The weights of the alphas, summed in each column and in each row.
fn profiles(trial: &Trial, weight: impl Fn(f32) -> f32) -> [Vec<f64>; 2] {
    let mut sums = [(); 2].map(|()| vec![0.0; SIDE as usize]);
    for ([x, y], cover) in trial.visible() {
        let weight = f64::from(weight(cover));
        sums[0][x as usize] += weight;
        sums[1][y as usize] += weight;
    }
    sums
}

/// How many of `sums`, from the first, hold `share` of their total.
fn quantile(sums: &[f64], share: f64) -> f64 {
    let mut left = share * sums.iter().sum::<f64>();
    for (index, &sum) in sums.iter().enumerate() {
        if sum > left {
            return index as f64 + left / sum;
        }
        left -= sum;
    }
    0.0
}

pub(super) struct Framing {
    pub viewpoint: Viewpoint,
    /// The width of what matters, over its height.
    pub aspect: f64,
    /// The shares of the width that fade at the left and right, and of the height at the top and bottom.
    fades: [[f64; 2]; 2],
}

impl Framing {
    /// For a cell of `size` that holds the box between two corners of a trial.
    pub fn new(trial: &Trial, [first, last]: [DVec2; 2], size: [u32; 2]) -> Self {
        let (held, aspect) = (last - first, f64::from(size[0]) / f64::from(size[1]));
        let height = held.y.max(held.x / aspect) / (1.0 - 2.0 * MARGIN);
        let half = DVec2::new(aspect, 1.0) * height / 2.0;
        let corners = [first.midpoint(last) - half, first.midpoint(last) + half];
        let sums = profiles(trial, |cover| cover);
        let fades = [0, 1].map(|axis| {
            let ends = corners.map(|corner| (corner[axis].round() as usize).min(SIDE as usize));
            let (sums, total) = (&sums[axis], sums[axis].iter().sum::<f64>());
            [&sums[..ends[0]], &sums[ends[1]..]].map(|beyond| {
                let spill = beyond.iter().sum::<f64>() / total;
                MARGIN + (WIDE_FADE - MARGIN) * (spill / MUCH_SPILL).min(1.0)
            })
        });
        let window = trial.window(corners);
        Self { viewpoint: trial.plane.viewpoint(window), aspect: held.x / held.y, fades }
    }

    /// Fades a premultiplied picture to nothing at its edges. Linear light needs a `power` of 2 to
    /// fade as display values do.
    pub fn feather(&self, image: &mut Image<f32>, power: i32) {
        let size = size_of(image);
        let [columns, rows] = [0, 1].map(|axis| -> Vec<f32> {
            let (side, [near, far]) = (size[axis], self.fades[axis]);
            let fade = |at: u32| {
                let inside = (f64::from(at) / near).min(f64::from(side - 1 - at) / far);
                let t = (inside / f64::from(side)).min(1.0) as f32;
                t * t * (3.0 - 2.0 * t)
            };
            (0..side).map(fade).collect()
        });
        for ([x, y], pixel) in places(size).zip(image.pixels_mut()) {
            let fade = columns[x as usize] * rows[y as usize];
            let light = fade.powi(power);
            *pixel = (Vec4::from(*pixel) * Vec4::new(light, light, light, fade)).into();
        }
    }
}

/// `cell` with its width or height halved for as long as a fire of `aspect` is drawn nearly as large.
pub(super) fn fitting_cell(cell: [u32; 2], padding: u32, aspect: f64) -> [u32; 2] {
    const NEARLY: f64 = 0.85;
    let height_in = |cell: [u32; 2]| {
        let [width, height] = cell.map(|side| f64::from(side.saturating_sub(2 * padding)));
        height.min(width / aspect)
    };
    let mut fitting = cell;
    while let Some(smaller) = [[fitting[0] / 2, fitting[1]], [fitting[0], fitting[1] / 2]]
        .into_iter()
        .find(|&smaller| height_in(smaller) > NEARLY * height_in(cell))
    {
        fitting = smaller;
    }
    fitting
}
