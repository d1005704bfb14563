//! The light that a fire casts.
//!
//! A particle's brightness depends on its age and life but not on its motion. So the CPU can sum it
//! over a stratified sample of the births, with the waves that the GPU uses, and nothing is read
//! back. Thinning and sleeping leave it unchanged.

use std::{collections::HashMap, sync::Arc};

use glam::Vec3;

use super::{
    lives::AGES,
    mean_particle::{MeanParticle, Origin},
    obstacles::history_of,
    plan::{LayerPlan, PlanCache},
    radiance::{BRIGHTEST, Emission, look_up},
    schedule::{Births, TICK, fire_seed, schedule},
};
use crate::fire::{
    Fire, FireId, Fires,
    history::{Conditions, History},
};

/// Among more fires than this, each has its light sampled at fewer ages.
const LARGE_CROWD: usize = 512;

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

/// The light of one fire's particles.
#[derive(Clone, Copy, Default)]
pub(super) struct LightSum {
    /// Radiant intensity.
    pub intensity: Vec3,
    /// Place × brightness, from where the fire is now.
    moment: Vec3,
    brightness: f32,
    radius: f32,
}

impl LightSum {
    pub fn new(
        fires: &Fires,
        (id, fire): (FireId, &Fire),
        plans: &[Arc<LayerPlan>],
        history: &History,
    ) -> Self {
        let (mut sum, seed) = (Self::default(), fire_seed(fires.settings(), id, fire));
        for plan in plans.iter().filter(|plan| plan.radiance.shines) {
            schedule((fire, seed), plan, fires.settings(), history.tick, |births| {
                sum.add(plan, &births, (seed, fires.count()), (history, fire.emitter.saturation));
            });
        }
        sum.intensity = sum.intensity.min(BRIGHTEST);
        sum
    }

    /// `crowd` is the number of fires, which share the time that sampling may take.
    fn add(
        &mut self,
        plan: &LayerPlan,
        births: &Births,
        (fire_seed, crowd): (u32, usize),
        (history, saturation): (&History, f32),
    ) {
        let (params, radiance, &History { tick, lag, .. }) =
            (&plan.params, &plan.radiance, history);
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
            _ => (oldest - youngest) / (2.0 * half_gap) * births.group as f32,
        };
        let since_start = (i128::from(tick) * TICK - births.start) as f64 / TICK as f64;
        let (crept, burning_centre) = match (&plan.layer().creep, &radiance.emission) {
            (Some(creep), Emission::OverLife(_, lives)) => {
                let (share, centre) = lives.crept(creep, since_start as f32 * params.tick_seconds);
                (share, centre - plan.layer().shape.geometry().centre)
            }
            _ => (1.0, Vec3::ZERO),
        };
        let clock = [(tick - births.clock_origin) as u32, fire_seed];
        let sampler = match &radiance.emission {
            Emission::OverLife(_, lives) => Some(lives.sampler(params, fire_seed, crowd)),
            Emission::Traced(_) => None,
        };
        let (mut total, mut largest) = (Vec3::ZERO, 0.0_f32);
        let strata = if crowd > LARGE_CROWD { AGES / 4 } else { AGES };
        for stratum in 0..strata {
            let age = youngest + (oldest - youngest) * (stratum as f32 + 0.5) / strata as f32;
            let ticks = age + lag as f32;
            let birth = history.moment(ticks as usize);
            let &Conditions { rotation, scale, intensity, tint, .. } = birth.conditions;
            let each = |seconds: f32| match (&radiance.emission, &sampler) {
                (Emission::OverLife(over_life, _), Some(sampler)) => {
                    let lives = sampler.lives(stratum, clock, ticks);
                    let count = lives.len() as f32;
                    let alive = lives.filter(|&life| seconds < life);
                    alive.map(|life| look_up(over_life, seconds / life)).sum::<Vec3>() / count
                }
                (Emission::Traced(rows), _) => {
                    let flow = plan.flow_clock;
                    let phase = flow.phase(clock[0], fire_seed)
                        - ticks * flow.frames_per_tick / flow.frames as f32;
                    let row = phase.rem_euclid(1.0) * rows.len() as f32;
                    let [before, after] = [0, 1].map(|next| {
                        look_up(&rows[(row as usize + next) % rows.len()], age / longest)
                    });
                    before.lerp(after, row.fract())
                }
                _ => Vec3::ZERO,
            };
            let mean = MeanParticle {
                history,
                birth,
                wind: history.moment(ticks as usize / 2).conditions.wind,
            };
            let weight = crept * count / strata as f32 * intensity * scale.powi(2);
            let mut shine = |origin: Origin| {
                let seconds = age * params.tick_seconds - origin.wait;
                let start = origin.place + rotation * burning_centre * scale;
                let Some(place) = mean.place(plan, start, seconds).filter(|_| seconds >= 0.0)
                else {
                    return;
                };
                let light = each(seconds) * (weight * origin.share);
                let light = (Vec3::splat(light.max_element()).lerp(light, saturation) * tint)
                    .min(BRIGHTEST);
                self.moment += (history.to_world(birth, place) - history.position).as_vec3()
                    * light.max_element();
                self.brightness += light.max_element();
                (total, largest) = (total + light, largest.max(scale));
            };
            match plan.parent {
                None => shine(Origin::EMITTER),
                Some(_) => mean.origins(plan).into_iter().for_each(shine),
            }
        }
        if total.max_element() > self.intensity.max_element() {
            self.radius = plan.bounds.bulk[0] / 3.0 * largest;
        }
        self.intensity += total;
    }

    /// From where the fire is now.
    pub fn centre(&self) -> Vec3 {
        self.moment / self.brightness.max(1e-20)
    }

    /// As a light source, at the time of `fires`.
    fn light(
        &self,
        fires: &Fires,
        (id, fire): (FireId, &Fire),
        history: &History,
    ) -> Option<Light> {
        let power = self.intensity.max_element() * fire.controls(fires.time()).light;
        (power > 0.0 && power.is_finite()).then(|| Light {
            fire: id,
            position: (history.position + self.centre().as_dvec3()).into(),
            color: (self.intensity / self.intensity.max_element()).into(),
            power,
            radius: self.radius,
        })
    }
}

/// The lights that have been worked out since the fires last changed. Smoke, sprites and the host
/// all ask for them in one frame.
#[derive(Default)]
pub(crate) struct LightCache {
    state: Option<(u64, f64)>,
    known: HashMap<FireId, Option<Light>>,
}

impl LightCache {
    fn known(&mut self, fires: &Fires) -> &mut HashMap<FireId, Option<Light>> {
        let state = (fires.memo.stamp, fires.time());
        if self.state.replace(state) != Some(state) {
            self.known.clear();
        }
        &mut self.known
    }

    /// Keeps a sum that was made from `history`, at the time of `fires`.
    pub(super) fn keep(
        &mut self,
        fires: &Fires,
        (id, fire): (FireId, &Fire),
        sum: &LightSum,
        history: &History,
    ) {
        // A frame looks for colliders near smoke too, and no light may depend on what is drawn.
        if !history.meets_colliders() {
            self.known(fires).insert(id, sum.light(fires, (id, fire), history));
        }
    }

    /// The light of each burning fire.
    pub fn all(&mut self, plans: &mut PlanCache, fires: &Fires) -> Vec<Light> {
        plans.follow(fires);
        let known = self.known(fires);
        let lights = fires.iter().filter_map(|(id, fire)| {
            *known.entry(id).or_insert_with(|| light_of(fires, (id, fire), &plans.of(fire)))
        });
        lights.collect()
    }
}

/// The light of one fire at the time of `fires`, if it gives any.
pub(crate) fn light_of(
    fires: &Fires,
    (id, fire): (FireId, &Fire),
    plans: &[Arc<LayerPlan>],
) -> Option<Light> {
    let shining = plans.iter().filter(|plan| plan.radiance.shines);
    let history = history_of((fires, fire), (fires.time(), None), shining);
    LightSum::new(fires, (id, fire), plans, &history).light(fires, (id, fire), &history)
}
