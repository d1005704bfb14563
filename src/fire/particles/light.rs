//! The light that a fire casts.
//!
//! A particle's brightness depends on its age and life but not on its motion. So the CPU can sum it
//! over a stratified sample of the births, with the waves that the GPU uses, and nothing is read
//! back. Thinning and sleeping leave it unchanged.

use glam::{DVec3, Vec3};

use super::{
    LayerPlan,
    lives::AGES,
    radiance::{BRIGHTEST, look_up},
    schedule::{Births, TICK},
};
use crate::fire::{Fire, FireId, effect::Blend};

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

/// The light of one fire's particles so far, at the effect's own scale.
#[derive(Clone, Copy, Default)]
pub(crate) struct LightSum {
    intensity: Vec3,
    /// Place × brightness.
    moment: Vec3,
    radius: f32,
}

impl LightSum {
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
            self.radius = plan.bounds.bulk[0] / 3.0;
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
