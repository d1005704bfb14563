//! The light that a fire casts.
//!
//! A particle's brightness depends on its age and life but not on its motion. So the CPU can sum it
//! over a stratified sample of the births, with the waves that the GPU uses, and nothing is read
//! back. Thinning and sleeping leave it unchanged.

use glam::{DVec3, Vec3};

use super::{
    LayerPlan,
    layout::LayerParams,
    lives::{AGES, Lives},
    reach::mean_place,
    schedule::{Births, TICK},
};
use crate::fire::{
    Fire, FireId,
    effect::{Blend, Layer},
};

/// The mean of the kernel (1 - r²)² over its square.
const KERNEL_MEAN: f32 = std::f32::consts::PI / 12.0;
const KNOTS: usize = 33;
/// Far past white. It keeps sums and products of light finite.
const BRIGHTEST: Vec3 = Vec3::splat(1e10);

/// A fire as a light source, for a host's own lighting. It flickers with the flame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The fire that casts it.
    pub fire: FireId,
    /// The centre of the flame's light.
    pub position: [f64; 3],
    /// Linear RGB, its largest channel 1.
    pub color: [f32; 3],
    /// Linear pixel values × square metres of flame. A surface d metres away that faces the fire
    /// receives `color × power / d²`.
    pub power: f32,
    /// Of the flame, in metres.
    pub radius: f32,
}

/// The average particle's light over its life.
pub(crate) struct Radiance {
    over_life: [Vec3; KNOTS],
    /// Over the longest life.
    places: [Vec3; KNOTS],
    lives: Lives,
    pub peak: f32,
}

/// The twin of `black_body` in `particle.wgsl`.
fn black_body(kelvin: f32) -> Vec3 {
    let cold = 1.0 / kelvin.max(300.0);
    let blue = ((1.55 - 10050.0 * cold).exp() - 0.015).max(0.0);
    Vec3::new(1.0, (0.53 - 3840.0 * cold).exp(), blue) * (kelvin / 1500.0).powi(4)
}

fn look_up(knots: &[Vec3; KNOTS], at: f32) -> Vec3 {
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
            places: std::array::from_fn(|knot| mean_place(layer, at(knot) * layer.longest_life())),
            lives: Lives::new(layer, params),
            peak: layer.alpha.range().1.max(0.0) * color.max(f32::from(!shines)),
        }
    }
}

/// The light of one fire's particles so far, at the effect's own scale.
#[derive(Clone, Copy, Default)]
pub(crate) struct Glow {
    intensity: Vec3,
    /// Place × brightness.
    moment: Vec3,
    radius: f32,
}

impl Glow {
    /// `crowd` is the number of fires, which share the time that sampling may take.
    pub fn add(
        &mut self,
        plan: &LayerPlan,
        births: &Births,
        (fire_seed, crowd): (u32, usize),
        (tick, lag): (i64, f64),
    ) {
        let (layer, params, radiance) = (plan.layer(), &plan.params, &plan.radiance);
        if !matches!(layer.blend, Blend::Add | Blend::Screen) {
            return;
        }
        let age_of = |birth: i64| (births.age(birth, tick) as f64 / TICK as f64 - lag) as f32;
        let half_gap = (births.interval as f64 / TICK as f64 / 2.0) as f32;
        let longest = ((plan.span_ticks - 1.0) as f32).max(1e-9);
        let youngest = (age_of(births.numbers.end - 1) - half_gap).max(0.0);
        let oldest = (age_of(births.numbers.start) + half_gap).min(longest);
        if youngest > oldest {
            return;
        }
        let count = match births.interval {
            0 => births.numbers.end as f32,
            _ => (oldest - youngest) / (2.0 * half_gap),
        };
        let clock = ((tick - births.clock_origin) as u32).wrapping_add(fire_seed);
        let sampler = radiance.lives.sampler(params, fire_seed, crowd);
        let mut total = Vec3::ZERO;
        for stratum in 0..AGES {
            let age = youngest + (oldest - youngest) * (stratum as f32 + 0.5) / AGES as f32;
            let (seconds, lives) =
                (age * params.tick_seconds, sampler.lives(stratum, clock, age + lag as f32));
            let each = count / (AGES * lives.len()) as f32;
            let alive = lives.filter(|&life| seconds < life);
            let light =
                alive.map(|life| look_up(&radiance.over_life, seconds / life)).sum::<Vec3>() * each;
            self.moment += look_up(&radiance.places, age / longest) * light.max_element();
            total += light;
        }
        if total.max_element() > self.intensity.max_element() {
            self.radius = plan.reach.bulk[0] / 3.0;
        }
        self.intensity += total;
    }

    /// Radiant intensity, and the place of its centre relative to the emitter.
    pub fn shine(&self, fire: &Fire) -> (Vec3, Vec3) {
        let emitter = &fire.emitter;
        let centre = self.moment / self.intensity.max_element().max(1e-20);
        let gain = Vec3::from(emitter.tint) * emitter.intensity * emitter.scale.powi(2);
        let grey = Vec3::splat(self.intensity.max_element());
        let intensity = grey * (1.0 - emitter.saturation) + self.intensity * emitter.saturation;
        ((intensity * gain).min(BRIGHTEST), centre * emitter.scale)
    }

    pub fn light(&self, id: FireId, fire: &Fire, time: f64) -> Option<Light> {
        let (intensity, centre) = self.shine(fire);
        let power = intensity.max_element() * fire.emitter.light;
        let track = fire.track();
        let here = track.at(time);
        (power > 0.0 && power.is_finite()).then(|| Light {
            fire: id,
            position: (DVec3::from(here.position) + (track.orientation(&here) * centre).as_dvec3())
                .into(),
            color: (intensity / intensity.max_element()).into(),
            power,
            radius: self.radius * fire.emitter.scale,
        })
    }
}
