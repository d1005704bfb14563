//! How bright a layer's average particle is over its life.

use glam::Vec3;

use super::{
    bounds::{LayerBounds, mean_path},
    layout::SHEET_KNOTS,
    lives::{Lives, Sites},
    tracers::{KNOTS, PHASES, Tracers},
};
use crate::fire::effect::{Blend, Curve, Layer};

/// The mean of the kernel (1 - r²)² over its square.
pub(crate) const KERNEL_MEAN: f32 = std::f32::consts::PI / 12.0;
/// Far past white. It keeps sums and products of light finite.
pub(super) const BRIGHTEST: Vec3 = Vec3::splat(1e10);

pub(crate) struct Radiance {
    pub emission: Emission,
    /// The three parts of [`mean_path`], over the longest life.
    pub places: [[Vec3; KNOTS]; 3],
    pub shines: bool,
    /// The most light that one particle emits in a channel, or shows if it is smoke.
    pub peak: f32,
    /// The greatest optical depth of one particle, and the mean over life of that times its area.
    pub peak_depth: f32,
    pub absorbing_area: f32,
}

/// The light that one particle gives, as colour times area.
pub(crate) enum Emission {
    /// Over its own life, and a sample of those lives.
    OverLife(Box<[Vec3; KNOTS]>, Lives),
    /// In a flow: over the longest life, for births at each phase of the flow's loop.
    Traced(Vec<[Vec3; KNOTS]>),
}

/// The twin of `black_body` in `particle.wgsl`.
fn black_body(kelvin: f32) -> Vec3 {
    let cold = 1.0 / kelvin.max(300.0);
    let blue = ((1.55 - 10050.0 * cold).exp() - 0.015).max(0.0);
    Vec3::new(1.0, (0.53 - 3840.0 * cold).exp(), blue) * (kelvin / 1500.0).powi(4)
}

pub(super) fn look_up(knots: &[Vec3; KNOTS], at: f32) -> Vec3 {
    let place = at.clamp(0.0, 0.999_99) * (KNOTS - 1) as f32;
    let index = place as usize;
    knots[index].lerp(knots[index + 1], place - index as f32)
}

/// The light and the absorbing area of an average particle, `at` a share of its life and with `heat`.
/// On a sheet, it stands for `sheet_area`.
pub(crate) fn light_and_area(layer: &Layer, at: f32, heat: f32, sheet_area: f32) -> (Vec3, f32) {
    let glowing = |kelvin: Option<&Curve<f32>>, at: f32| {
        kelvin.map_or(Vec3::ONE, |k| black_body(k.mean_at(at)))
    };
    let (a, b, between) = layer.color.around(at);
    let size = layer.size.mean_at(at);
    let area =
        layer.sheet.map_or(KERNEL_MEAN * size * size, |sheet| sheet.shining_area(sheet_area, size));
    let mut color = Vec3::from(a.mean).lerp(b.mean.into(), between)
        * layer.brightness.mean
        * glowing(layer.temperature.as_ref(), at);
    let (mut alpha, mut soot) =
        (layer.alpha.mean_at(at), layer.soot.as_ref().map_or(0.0, |soot| soot.depth.mean_at(at)));
    if let Some(flow) = &layer.flow {
        color *= glowing(flow.temperature.as_ref(), heat);
        (alpha, soot) = (alpha * flow.alpha.mean_at(heat), soot * flow.soot.mean_at(heat));
    }
    (
        (color * (alpha * area)).min(BRIGHTEST),
        area * if layer.blend == Blend::Smoke { alpha } else { soot },
    )
}

/// The share of a layer's light that its own soot lets out, at each age. `absorbing` is the area of
/// one particle, and `light` how bright it is.
fn escaping(
    layer: &Layer,
    bounds: &LayerBounds,
    light: &[f32; KNOTS],
    absorbing: &[f32; KNOTS],
) -> [f32; KNOTS] {
    let brightest = light.iter().copied().fold(1e-20, f32::max);
    let among_flames: f32 =
        light.iter().zip(absorbing).map(|(light, area)| area * light / brightest).sum();
    let steady = layer.rate.mean * layer.longest_life() / KNOTS as f32 * among_flames;
    absorbing.map(|area| {
        let depth = (steady + layer.burst.mean * area) / (bounds.bulk[0] / 2.0).powi(2).max(1e-12);
        if depth > 1e-3 { -(-depth).exp_m1() / depth } else { 1.0 }
    })
}

fn nearest_knot(at: f32) -> usize {
    ((at * (KNOTS - 1) as f32).round() as usize).min(KNOTS - 1)
}

/// The mean [`light_and_area`] of a sheet's tracers over their lives.
fn sheet_over_life(layer: &Layer, tracers: &Tracers) -> [(Vec3, f32); KNOTS] {
    let mut sums = [(Vec3::ZERO, 0.0, 0.0_f32); KNOTS];
    for sample in &tracers.0 {
        let (light, area) = light_and_area(layer, sample.at, sample.heat, sample.area);
        let sum = &mut sums[nearest_knot(sample.at)];
        *sum = (sum.0 + light, sum.1 + area, sum.2 + 1.0);
    }
    sums.map(|(light, area, count)| (light / count.max(1.0), area / count.max(1.0)))
}

/// The mean area that a particle of a sheet shines for, at even steps of age, its rise to
/// the next, and the steps in a second. Brighter tracers count for more, so that the mean keeps the light.
pub(super) fn sheet_areas(layer: &Layer, tracers: &Tracers) -> [[f32; 4]; SHEET_KNOTS] {
    let Some(sheet) = layer.sheet else { return [[0.0; 4]; SHEET_KNOTS] };
    let mut sums = [[0.0_f32, 1e-30]; SHEET_KNOTS];
    for sample in &tracers.0 {
        let (light, soot) = light_and_area(layer, sample.at, sample.heat, 1e-9);
        let weight = (light.max_element() + soot) * 1e9 + 1e-4;
        let along = (sample.knot * (SHEET_KNOTS - 1)) as f32 / (KNOTS - 1) as f32;
        for knot in [along.floor(), along.ceil()] {
            let [area, total] = &mut sums[knot as usize];
            *area += weight * sheet.shining_area(sample.area, layer.size.mean_at(sample.at));
            *total += weight;
        }
    }
    let mut last = 0.0;
    // No tracer may have lived to the last ages.
    let means = sums.map(|[area, total]| {
        last = if area > 0.0 { area / total } else { last };
        last
    });
    let rate = (SHEET_KNOTS - 1) as f32 / layer.longest_life();
    std::array::from_fn(|knot| {
        [means[knot], means[(knot + 1).min(SHEET_KNOTS - 1)] - means[knot], rate, 0.0]
    })
}

impl Radiance {
    pub(super) fn new(sites: Sites<'_>, bounds: &LayerBounds, tracers: &Tracers) -> Self {
        let layer = sites.layer;
        let at = |knot: usize| knot as f32 / (KNOTS - 1) as f32;
        let mut places = [0, 1, 2].map(|part| {
            std::array::from_fn(|knot| mean_path(layer, at(knot) * layer.longest_life())[part])
        });
        let over_life: [_; KNOTS] = match layer.sheet {
            Some(_) => sheet_over_life(layer, tracers),
            None => std::array::from_fn(|knot| light_and_area(layer, at(knot), 1.0, 0.0)),
        };
        let (mut rows, mut absorbing) =
            (vec![over_life.map(|knot| knot.0)], over_life.map(|knot| knot.1));
        if let Some((_, flow)) = layer.advection() {
            let phases = if flow.settings().looped { PHASES } else { 1 };
            (rows, absorbing) = (vec![[Vec3::ZERO; KNOTS]; phases], [0.0; KNOTS]);
            let mut heights = [[0.0, 1e-20]; KNOTS];
            for sample in &tracers.0 {
                let (light, area) = light_and_area(layer, sample.at, sample.heat, sample.area);
                rows[sample.phase % phases][sample.knot] +=
                    light * (phases as f32 / Tracers::COUNT as f32);
                absorbing[sample.knot] += area / Tracers::COUNT as f32;
                heights[sample.knot][0] += sample.place.y * light.max_element();
                heights[sample.knot][1] += light.max_element();
            }
            places[0] = [Vec3::from(layer.position.mean).with_y(0.0); KNOTS];
            places[1] = heights.map(|[moment, light]| Vec3::Y * (moment / light));
        }
        if layer.soot.is_some() {
            let light =
                std::array::from_fn(|knot| rows.iter().map(|row| row[knot].max_element()).sum());
            let escaping = escaping(layer, bounds, &light, &absorbing);
            rows.iter_mut()
                .flat_map(|row| row.iter_mut().zip(escaping))
                .for_each(|(light, share)| *light *= share);
        }
        let emission = match layer.flow {
            Some(_) => Emission::Traced(rows),
            None => Emission::OverLife(Box::new(rows[0]), Lives::new(sites)),
        };
        let shines = matches!(layer.blend, Blend::Add | Blend::Screen);
        let [color, alpha, soot] = peaks(layer);
        Self {
            emission,
            places,
            shines,
            peak: alpha * color.max(f32::from(!shines)),
            peak_depth: if layer.blend == Blend::Smoke { alpha } else { soot },
            absorbing_area: absorbing.iter().sum::<f32>() / KNOTS as f32,
        }
    }
}

/// The greatest colour channel, alpha and depth of soot that any particle has.
fn peaks(layer: &Layer) -> [f32; 3] {
    let hottest =
        |kelvin: Option<&Curve<f32>>| kelvin.map_or(1.0, |k| black_body(k.range().1).max_element());
    let colors = layer.color.to_keys().into_iter().map(|key| key.value.range().max.max_element());
    let color =
        colors.fold(0.0, f32::max) * layer.brightness.max() * hottest(layer.temperature.as_ref());
    let (alpha, soot) =
        (layer.alpha.range().1, layer.soot.as_ref().map_or(0.0, |soot| soot.depth.range().1));
    match &layer.flow {
        Some(flow) => [
            color * hottest(flow.temperature.as_ref()),
            alpha * flow.alpha.range().1,
            soot * flow.soot.range().1,
        ],
        None => [color, alpha, soot],
    }
}
