//! How bright a layer's average particle is over its life.

use glam::Vec3;

use super::{bounds::mean_path, layout::LayerParams, lives::Lives};
use crate::fire::effect::{Blend, Layer};

/// The mean of the kernel (1 - r²)² over its square.
pub(crate) const KERNEL_MEAN: f32 = std::f32::consts::PI / 12.0;
const KNOTS: usize = 33;
/// Far past white. It keeps sums and products of light finite.
pub(super) const BRIGHTEST: Vec3 = Vec3::splat(1e10);

/// The average particle's light over its life.
pub(super) struct Radiance {
    pub over_life: [Vec3; KNOTS],
    /// The three parts of [`mean_path`], over the longest life.
    pub places: [[Vec3; KNOTS]; 3],
    pub shines: bool,
    pub lives: Lives,
    pub peak: f32,
}

/// The twin of `black_body` in `particle.wgsl`.
fn black_body(kelvin: f32) -> Vec3 {
    let cold = 1.0 / kelvin.max(300.0);
    let blue = ((1.55 - 10050.0 * cold).exp() - 0.015).max(0.0);
    Vec3::new(1.0, (0.53 - 3840.0 * cold).exp(), blue) * (kelvin / 1500.0).powi(4)
}

pub(super) fn look_up(knots: &[Vec3; KNOTS], at: f32) -> Vec3 {
    let place = at.clamp(0.0, 0.999_99) * (KNOTS - 1) as f32;
    knots[place as usize].lerp(knots[place as usize + 1], place.fract())
}

impl Radiance {
    pub fn new(layer: &Layer, params: &LayerParams) -> Self {
        let at = |knot: usize| knot as f32 / (KNOTS - 1) as f32;
        let shines = matches!(layer.blend, Blend::Add | Blend::Screen);
        let over_life = std::array::from_fn(|knot| {
            let (a, b, between) = layer.color.around(at(knot));
            let heat =
                layer.temperature.as_ref().map(|kelvin| black_body(kelvin.mean_at(at(knot))));
            let area = KERNEL_MEAN * layer.size.mean_at(at(knot)).powi(2);
            let color = Vec3::from(a.mean).lerp(b.mean.into(), between) * heat.unwrap_or(Vec3::ONE);
            (color * (layer.alpha.mean_at(at(knot)) * area * f32::from(shines))).min(BRIGHTEST)
        });
        let colors = layer.color.to_keys().into_iter().map(|key| key.value);
        let brightest = colors.map(|c| (Vec3::from(c.mean) + Vec3::from(c.variance)).max_element());
        let hottest = layer.temperature.as_ref().map(|kelvin| black_body(kelvin.range().1));
        let color = brightest.fold(0.0, f32::max) * hottest.map_or(1.0, Vec3::max_element);
        Self {
            over_life,
            places: [0, 1, 2].map(|part| {
                std::array::from_fn(|knot| mean_path(layer, at(knot) * layer.longest_life())[part])
            }),
            shines,
            lives: Lives::new(layer, params),
            peak: layer.alpha.range().1.max(0.0) * color.max(f32::from(!shines)),
        }
    }
}
