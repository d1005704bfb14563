//! What is worked out once for each layer, and kept while its effect is in use.

use std::{collections::HashMap, sync::Arc};

use super::{
    bounds::LayerBounds,
    layout::LayerParams,
    packing::{buffer, packed_keys},
    params::{Constants, params},
    radiance::Radiance,
};
use crate::fire::{
    Detail, Fires, Sampling, Settings,
    effect::{Effect, Layer, keys::Keys},
};

pub(crate) struct LayerPlan {
    /// Unique among the plans of one renderer.
    pub id: u64,
    effect: Arc<Effect>,
    /// Within the effect.
    pub index: usize,
    pub params: LayerParams,
    /// The contents of the `keys` buffer.
    pub keys: Vec<[u32; 4]>,
    pub constants: Constants,
    /// Whether its particles take no steps.
    pub is_ballistic: bool,
    pub is_even: bool,
    pub feels_wind: bool,
    /// The least and the greatest size.
    pub sizes: (f32, f32),
    /// The most that one particle adds to a channel.
    pub peak: f32,
    pub(crate) bounds: LayerBounds,
    pub(super) radiance: Radiance,
    /// The longest life, and the tick more for which a frame between ticks needs a particle.
    pub(crate) span_ticks: f64,
    /// The largest share of a steady stream's births within that span that can be alive together.
    pub(crate) survival: f64,
}

impl LayerPlan {
    pub fn layer(&self) -> &Layer {
        &self.effect.layers[self.index]
    }
}

/// The plans of an effect's enabled layers.
type EffectPlan = Arc<[Arc<LayerPlan>]>;

#[derive(Default)]
pub(crate) struct PlanCache {
    /// By the effect's address, which stays taken because the entry holds the effect.
    effects: HashMap<usize, (Arc<Effect>, EffectPlan)>,
    /// What the plans were made under.
    settings: Settings,
    revision: Option<u64>,
    made: u64,
}

impl PlanCache {
    /// Forgets the plans that `fires` has no use for.
    pub fn follow(&mut self, fires: &Fires) {
        if self.revision.replace(fires.revision) == Some(fires.revision) {
            return;
        }
        let detail = Detail { sampling: fires.settings().detail.sampling, ..Detail::default() };
        let settings = Settings { detail, ..fires.settings().clone() };
        let mut old = std::mem::take(&mut self.effects);
        if settings == self.settings {
            let used = fires.iter().map(|(_, fire)| address(&fire.emitter.effect));
            self.effects.extend(used.filter_map(|address| old.remove_entry(&address)));
        }
        self.settings = settings;
    }

    pub fn of(&mut self, effect: &Arc<Effect>) -> EffectPlan {
        let Self { effects, settings, made, .. } = self;
        let plan = |(index, layer): (usize, &Layer)| {
            *made += 1;
            let (keys, motion) = (packed_keys(layer), layer.motion());
            let params = params(layer, &motion, settings);
            let radiance = Radiance::new(layer, &params);
            Arc::new(LayerPlan {
                id: *made,
                effect: effect.clone(),
                index,
                keys: buffer(layer, &keys),
                constants: Constants::new(layer, &keys, &motion, settings),
                is_ballistic: !motion.needs_steps,
                feels_wind: motion.drag[1] > 0.0 && settings.wind != Default::default(),
                is_even: settings.detail.sampling == Sampling::Even,
                sizes: layer.size.range(),
                peak: radiance.peak,
                bounds: LayerBounds::new(layer, &motion, &params),
                radiance,
                span_ticks: f64::from(layer.longest_life()) * settings.tick_rate + 1.0,
                survival: survival(layer),
                params,
            })
        };
        let (_, plans) = effects.entry(address(effect)).or_insert_with(|| {
            let layers = effect.layers.iter().enumerate();
            let live = layers.filter(|(_, layer)| layer.enabled && layer.longest_life() > 0.0);
            (effect.clone(), live.map(plan).collect())
        });
        plans.clone()
    }
}

fn survival(layer: &Layer) -> f64 {
    let (least, most) = (f64::from(layer.life.min()), f64::from(layer.life.max()));
    // Lives drawn below zero count as zero.
    let mean =
        if least < 0.0 { most * most / (2.0 * (most - least)) } else { (least + most) / 2.0 };
    mean / most
}

fn address(effect: &Arc<Effect>) -> usize {
    Arc::as_ptr(effect).addr()
}
