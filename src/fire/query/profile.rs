//! Boxes round a layer's traced particles, age by age.

use std::{ops::Range, sync::Arc};

use glam::{Vec2, Vec3};

use super::trace::{Sample, Trace};
use crate::{base::aabb::Aabb, fire::particles::LayerPlan};

/// Bands of age in a stream, and in a burst, which shows only one at a time.
const BANDS: [usize; 2] = [12, 32];
/// Times that a band's particles are halved. Eight boxes leave the middle of a ring open, and fill
/// that of a fireball.
const SPLITS: u32 = 3;
/// Fewer samples than this say too little to be split.
const FEWEST_SPLIT: usize = 48;
/// The share of a layer's light that is left out of its flame for coming last in life, and the share
/// left out for being dimmest.
const FRINGE: f32 = 0.04;
/// Samples this many standard deviations from the middle of their band are strays.
const STRAY: f32 = 2.0;
/// A box grows by this share of each edge, which closes the seams between neighbours.
const SEAM: f32 = 0.05;

/// A layer's particles of some ages.
pub(super) struct Band {
    /// In seconds.
    pub ages: [f32; 2],
    /// Their middle is the sum of these. The first turns with the emitter.
    pub launch: Vec3,
    pub drift: Vec3,
    /// Round their middle.
    pub boxes: Vec<Aabb>,
    pub hull: Aabb,
    pub volume: f32,
}

pub(super) struct Profile {
    pub plan: Arc<LayerPlan>,
    pub bands: Vec<Arc<Band>>,
    pub step_seconds: f32,
    /// As in [`Trace`], up to the last band.
    pub response: Vec<Vec2>,
    /// The light of an average particle, summed over the seconds of its life.
    pub energy: f32,
}

impl Profile {
    /// Holds every traced particle.
    pub fn whole(plan: &Arc<LayerPlan>) -> Self {
        let mut trace = Trace::new(plan.sites());
        trace.paths.iter_mut().flatten().for_each(|sample| sample.light = 1.0);
        Self::new(plan, trace, 0.0, |samples| vec![hull(samples, 0.5, 2.0 * SEAM)])
    }

    /// Holds the particles that burn, and those that are yet to: the dim root of a flame is hot too.
    pub fn flame(plan: &Arc<LayerPlan>) -> Self {
        let mut trace = Trace::new(plan.sites());
        let samples = || trace.paths.iter().flat_map(|path| path.iter().enumerate());
        let total: f32 = samples().map(|(_, sample)| sample.light).sum();
        let last_step = cut(samples().map(|(step, s)| (-(step as f32), s.light)), FRINGE * total);
        let dimmest = cut(samples().map(|(_, s)| (s.light, s.light)), FRINGE * total);
        for path in &mut trace.paths {
            path.truncate(-last_step as usize + 1);
            while path.pop_if(|last| last.light < dimmest || last.light <= 0.0).is_some() {}
            let mut brightest = 0.0;
            for sample in path.iter_mut().rev() {
                brightest = sample.light.max(brightest);
                sample.light = brightest;
            }
        }
        let energy = total * trace.step_seconds / trace.paths.len() as f32;
        Self::new(plan, trace, energy, |samples| {
            let variance = mean(samples, |sample| sample.place * sample.place) + 1e-12;
            let is_near = |s: &Sample| (s.place * s.place / variance).element_sum() < STRAY * STRAY;
            split(samples.iter().copied().filter(is_near).collect(), SPLITS)
        })
    }

    /// `boxes` is given a band's samples, placed from their middle.
    fn new(
        plan: &Arc<LayerPlan>,
        trace: Trace,
        energy: f32,
        boxes: impl Fn(&[Sample]) -> Vec<Aabb>,
    ) -> Self {
        let Trace { step_seconds, paths, mut response } = trace;
        let steps = paths.iter().map(Vec::len).max().unwrap_or(0);
        let count = BANDS[usize::from(plan.layer().burst.max() > 0.0)].min(steps);
        let band = |Range { start, end }: Range<usize>| {
            // Each shares its last step with the next, so that no gap lies between them.
            let within = paths.iter().flat_map(|path| path.iter().take(end + 1).skip(start));
            let mut samples: Vec<Sample> = within.copied().collect();
            let (middle, launch) = (mean(&samples, |s| s.place), mean(&samples, |s| s.launched));
            samples.iter_mut().for_each(|sample| sample.place -= middle);
            let boxes = boxes(&samples);
            let hull = boxes.iter().copied().reduce(Aabb::union)?;
            let volume = boxes.iter().map(|part| (part.max - part.min).element_product()).sum();
            let ages = [start, end].map(|step| step as f32 * step_seconds);
            let band = Band { ages, launch, drift: middle - launch, boxes, hull, volume };
            (middle.is_finite() && launch.is_finite()).then(|| Arc::new(band))
        };
        let bands = (0..count).filter_map(|i| band(i * steps / count..(i + 1) * steps / count));
        response.truncate(steps + 1);
        Self { plan: plan.clone(), bands: bands.collect(), step_seconds, response, energy }
    }

    /// Cubic metres that it fills at one time, at most.
    pub fn volume(&self) -> f32 {
        let volumes = self.bands.iter().map(|band| band.volume);
        if self.plan.layer().rate.max() > 0.0 { volumes.sum() } else { volumes.fold(0.0, f32::max) }
    }

    /// The age at which its last band ends.
    pub fn seconds(&self) -> f32 {
        self.bands.last().map_or(0.0, |band| band.ages[1])
    }
}

/// The rank below which `(rank, weight)` pairs weigh `weight` in all.
fn cut(pairs: impl Iterator<Item = (f32, f32)>, mut weight: f32) -> f32 {
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let reached = pairs.into_iter().find(|pair| {
        weight -= pair.1;
        weight < 0.0
    });
    reached.map_or(0.0, |(rank, _)| rank)
}

/// Weighted by light.
fn mean(samples: &[Sample], value: impl Fn(&Sample) -> Vec3) -> Vec3 {
    let total: f32 = samples.iter().map(|sample| sample.light).sum();
    samples.iter().map(|sample| value(sample) * (sample.light / total)).sum()
}

/// Round the samples and `girth` times their size, with each edge longer by `spare` at both ends.
fn hull(samples: &[Sample], girth: f32, spare: f32) -> Aabb {
    let boxes = samples.iter().map(|s| Aabb::around(s.place, Vec3::splat(girth * s.size)));
    let hull = boxes.reduce(Aabb::union).unwrap_or_default();
    hull.plus(Aabb::around(Vec3::ZERO, (hull.max - hull.min) * spare))
}

fn split(samples: Vec<Sample>, times: u32) -> Vec<Aabb> {
    if samples.is_empty() {
        return Vec::new();
    }
    if times == 0 || samples.len() < FEWEST_SPLIT {
        // Most of a particle's light is within a quarter of its size.
        return vec![hull(&samples, 0.25, SEAM)];
    }
    let Aabb { min, max } = hull(&samples, 0.0, 0.0);
    let axis = (max - min).max_position();
    let middle = min[axis].midpoint(max[axis]);
    let (low, high) = samples.into_iter().partition(|sample| sample.place[axis] < middle);
    [split(low, times - 1), split(high, times - 1)].concat()
}
