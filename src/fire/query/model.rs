//! What queries know of an effect, worked out once for all its fires.

use std::{
    collections::HashMap,
    f32::consts::PI,
    sync::{Arc, OnceLock},
};

use glam::Vec3;

use super::profile::Profile;
use crate::fire::{
    Fire, Fires,
    effect::{Blend, Effect},
    particles::{LayerPlan, PlanCache, plan::EffectPlan},
};

/// A layer is part of the flame if its light times its brightness is this share of the main
/// layer's. Sparks and glare fall far short.
const LEAST_FLAME: f32 = 0.02;
/// In weighing a stream against a burst, an endless stream counts for this many seconds.
const ENDLESS_SECONDS: f32 = 30.0;
/// Models that are kept though no fire uses them.
const SPARE_MODELS: usize = 64;

pub(super) struct HeatModel {
    /// It keeps the address that names the model from being used again.
    _effect: Arc<Effect>,
    pub plans: EffectPlan,
    pub flames: Vec<Profile>,
    visible: OnceLock<Vec<Profile>>,
    /// Of a ball with the volume of the flame, at scale 1.
    pub radius: f32,
    /// The farthest that the flame or the centre of the light gets from the emitter: in still air at
    /// scale 1, for each m/s of the emitter's speed, and for each m/s of wind.
    pub reach: Vec3,
    /// The ticks of history that both depend on.
    pub ticks: usize,
}

/// The radius of a ball of `volume`.
pub(super) fn radius_of(volume: f32) -> f32 {
    (volume * 0.75 / PI).cbrt()
}

impl HeatModel {
    fn new(fires: &Fires, fire: &Fire) -> Self {
        let mut cache = PlanCache::default();
        cache.follow(fires);
        let plans = cache.of(fire);
        let shining = || plans.iter().filter(|plan| plan.radiance.shines);
        let mut flames: Vec<_> = shining().map(Profile::flame).collect();
        let main =
            flames.iter().map(weigh).max_by(|a, b| a[0].total_cmp(&b[0])).unwrap_or([0.0; 2]);
        flames.retain(|profile| {
            let [energy, brightness] = weigh(profile);
            energy / main[0] * (brightness / main[1]) >= LEAST_FLAME
        });
        let reaches = flames
            .iter()
            .map(|it| flame_reach(it) + parents_reach(&it.plan))
            .chain(shining().map(|plan| light_reach(plan)));
        Self {
            _effect: fire.emitter.effect.clone(),
            radius: radius_of(flames.iter().map(Profile::volume).sum()),
            reach: reaches.fold(Vec3::ZERO, Vec3::max),
            ticks: shining().map(|plan| plan.history_ticks()).max().unwrap_or(0),
            visible: OnceLock::new(),
            flames,
            plans,
        }
    }

    /// Every layer that can be seen.
    pub fn visible(&self) -> &[Profile] {
        let plans = self.plans.iter().filter(|plan| plan.layer().blend != Blend::Haze);
        self.visible.get_or_init(|| plans.map(Profile::whole).collect())
    }
}

/// All the light that a layer gives, and how bright it looks.
fn weigh(profile: &Profile) -> [f32; 2] {
    let layer = profile.plan.root().layer();
    let lasts = layer.duration.map_or(ENDLESS_SECONDS, |duration| duration.mean);
    let energy =
        profile.energy * (layer.burst.mean + layer.rate.mean * lasts) * profile.plan.group as f32;
    let seconds = profile.seconds().max(if layer.rate.mean > 0.0 { lasts } else { 0.0 });
    [energy, energy / (seconds * radius_of(profile.volume()).powi(2)).max(1e-20)]
}

fn flame_reach(profile: &Profile) -> Vec3 {
    let layer = profile.plan.layer();
    let still = profile.bands.iter().map(|band| {
        band.launch.length() + band.drift.length() + band.hull.max.max(-band.hull.min).length()
    });
    let responses = || profile.response.iter().map(|response| response.abs().max_element());
    Vec3::new(
        still.fold(0.0, f32::max),
        layer.inherit.mean.abs() * responses().fold(0.0, f32::max),
        layer.drag.mean * profile.step_seconds * responses().sum::<f32>(),
    )
}

fn parents_reach(plan: &LayerPlan) -> Vec3 {
    plan.parent.as_deref().map_or(Vec3::ZERO, light_reach)
}

fn light_reach(plan: &LayerPlan) -> Vec3 {
    let [launch, drift, carried] = plan
        .radiance
        .places
        .each_ref()
        .map(|knots| knots.iter().fold(Vec3::ZERO, |most, knot| most.max(knot.abs())));
    // The light of a fire that creeps can be anywhere on its shape.
    let crept = plan.layer().creep.map_or(0.0, |_| 2.0 * plan.layer().shape.reach());
    Vec3::new(launch.length() + drift.length() + crept, carried.x, carried.y) + parents_reach(plan)
}

/// By an effect's address, the ticks of its fire's clock after which it repeats, and whether there
/// are colliders.
#[derive(Default)]
pub(super) struct Models(HashMap<(usize, Option<i64>, bool), Arc<HeatModel>>);

impl Models {
    pub fn of(&mut self, fires: &Fires, fire: &Fire) -> Arc<HeatModel> {
        let key = (
            Arc::as_ptr(&fire.emitter.effect).addr(),
            fire.period_ticks(fires.settings()),
            fires.has_colliders(),
        );
        let is_used = |model: &Arc<HeatModel>| Arc::strong_count(model) > 1;
        if !self.0.contains_key(&key)
            && self.0.values().filter(|model| !is_used(model)).count() > SPARE_MODELS
        {
            self.0.retain(|_, model| is_used(model));
        }
        self.0.entry(key).or_insert_with(|| Arc::new(HeatModel::new(fires, fire))).clone()
    }
}
