//! How far a fire's heat and light can reach. This is quick and loose, and for a fire at rest it
//! stays true as time goes on.

use glam::{DVec3, Vec3};

use super::model::HeatModel;
use crate::fire::{
    Fire, Fires,
    control::{Calls, Keyframe},
    history::INHERIT_SECONDS,
    particles::{LayerPlan, radiance::Emission},
};

/// Heat is felt up to this many radii from a flame.
pub(super) const HEAT_RADII: f32 = 5.0;

pub(super) struct Reach {
    /// Holds all its heat, and the centre of its light.
    pub bounds: [DVec3; 2],
    /// The most that its light can have.
    pub power: f32,
    /// Whether `bounds` holds for the present time alone.
    pub is_moving: bool,
}

impl Reach {
    /// In a wind of up to `wind` metres a second.
    pub fn new(fires: &Fires, fire: &Fire, model: &HeatModel, wind: f32) -> Self {
        let (time, settings, emitter) = (fires.time(), fires.settings(), &fire.emitter);
        let (own, tick) = (fire.clock.own_time(time), settings.tick_rate.recip());
        let [from, to] = [own - (model.ticks + 2) as f64 * tick - INHERIT_SECONDS, own + tick]
            .map(|own| fire.clock.scene_time(own).unwrap_or(time));
        let track = fire.track();
        let ([min, max], speed) = track.extent(from.min(time), to.max(time));
        // Under a paused clock, a fire can cover all its way in one of its own ticks.
        let speed = (speed / fire.clock.least_rate_since(from)).min(min.distance(max) / tick);

        let (calls, keys) = (&fire.calls, &emitter.keys);
        let scale = most(emitter.scale, &keys.scale, &calls.scale, f32::abs);
        let gust = Vec3::from(settings.wind.variance).length();
        let causes =
            Vec3::new(scale, speed as f32, wind / fire.emitter.froude_rate() as f32 + gust);
        // A game may have moved a mesh's vertices anywhere.
        let posed = calls
            .vertices
            .0
            .iter()
            .map(|call| call.value.summary.extent.reach())
            .fold(0.0, f32::max);
        let meshes = model.plans.iter().map(|plan| plan.layer().shape.geometry().measures.mean[0]);
        let posed =
            if posed > 0.0 { 2.0 * posed * scale * meshes.fold(0.0, f32::max) } else { 0.0 };
        let margin = f64::from(posed)
            + f64::from(1.01 * (model.reach.dot(causes) + HEAT_RADII * model.radius * scale));

        let shining = model.plans.iter().filter(|plan| plan.radiance.shines);
        let power = shining.map(|plan| most_light(plan, emitter.repeat)).sum::<f32>()
            * scale.powi(2)
            * most(emitter.intensity, &keys.intensity, &calls.intensity, f32::abs)
            * most(emitter.tint, &keys.tint, &calls.tint, |tint| Vec3::from(tint).max_element())
            * most(emitter.light, &keys.light, &calls.light, f32::abs);
        Self { bounds: [min - margin, max + margin], power, is_moving: !track.rests_from(from) }
    }
}

/// The greatest speed of the wind, at any time that is remembered.
pub(super) fn strongest_wind(fires: &Fires) -> f32 {
    let settings = fires.settings();
    most(settings.wind.mean, &settings.wind_keys, &fires.wind_calls, |wind| {
        Vec3::from(wind).length()
    })
}

/// The greatest `size` of a control, at any time that is remembered.
fn most<T: Copy>(plain: T, keys: &[Keyframe<T>], calls: &Calls<T>, size: fn(T) -> f32) -> f32 {
    keys.iter().chain(&calls.0).map(|key| size(key.value)).fold(size(plain), f32::max)
}

/// The light of as many of a layer's particles as can be alive, each at its brightest.
fn most_light(plan: &LayerPlan, repeat: Option<f64>) -> f32 {
    let knots = match &plan.radiance.emission {
        Emission::OverLife(knots, _) => &knots[..],
        Emission::Traced(rows) => rows.as_flattened(),
    };
    let (layer, tick) = (plan.root().layer(), plan.params.tick_seconds);
    let span = plan.span_ticks as f32 * tick;
    let period = plan.period.map(|ticks| ticks as f32 * tick);
    let cycle = period.into_iter().chain(repeat.map(|s| s as f32)).fold(f32::INFINITY, f32::min);
    // A loop can shorten a repeat by a third, and each repeat rounds its births.
    let repeats = (1.5 * span / cycle).ceil() + 1.0;
    let alive = layer.rate.max() * span + (layer.burst.max() + 2.0) * repeats;
    alive * plan.group as f32 * knots.iter().map(|light| light.max_element()).fold(0.0, f32::max)
}
