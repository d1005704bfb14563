//! What is worked out once for each layer, and kept while its effect is in use.

use std::{collections::HashMap, sync::Arc};

use super::{
    bounds::LayerBounds,
    flow_clock::FlowClock,
    general::is_sparse,
    instancing::Signature,
    layout::LayerParams,
    lives::Sites,
    packing::{buffer, packed_keys},
    params::{Constants, Surroundings, is_even, params},
    radiance::{Radiance, sheet_areas},
    tracers::Tracers,
};
use crate::fire::{
    Detail, Fire, Fires, Settings,
    effect::{Collide, Effect, Layer, Spread, keys::Keys},
    surface::Surface,
};

pub(crate) struct LayerPlan {
    /// Unique among the plans of one renderer.
    pub id: u64,
    effect: Arc<Effect>,
    /// Within the effect.
    pub index: usize,
    pub parent: Option<Arc<Self>>,
    /// Its births for each particle of its first ancestor.
    pub group: u32,
    /// About how many it has alive at its fullest.
    pub particles: f64,
    /// Whether its steps and its drawing use general shaders.
    pub is_general: bool,
    /// The longest life of its own particles, in seconds.
    pub life: f32,
    /// `Off` while there are no colliders.
    pub collide: Collide,
    pub(crate) surface: Option<Surface>,
    pub params: LayerParams,
    /// The contents of the `keys` buffer.
    pub keys: Vec<[u32; 4]>,
    pub constants: Constants,
    pub signature: Option<Signature>,
    /// Whether its particles take no steps.
    pub is_ballistic: bool,
    pub is_even: bool,
    /// How many times as long a sheet is round its shape as along its flow.
    pub sheet_aspect: f32,
    /// The ticks after which it repeats, in a scene that loops.
    pub period: Option<i64>,
    /// The least and the greatest size.
    pub sizes: (f32, f32),
    /// The most that one particle adds to a channel.
    pub peak: f32,
    /// The greatest optical depth of one particle, and the mean over life of that times its area.
    pub peak_depth: f32,
    pub absorbing_area: f32,
    pub(super) flow_clock: FlowClock,
    pub(crate) bounds: LayerBounds,
    pub(crate) radiance: Radiance,
    /// The longest life with those of its ancestors, and the tick more for which a frame between
    /// ticks needs a particle.
    pub(crate) span_ticks: f64,
    /// The largest share of a steady stream's births within that span that can be alive together.
    pub(crate) survival: f64,
}

impl LayerPlan {
    fn new(
        id: u64,
        (effect, index, parent): (&Arc<Effect>, usize, Option<Arc<Self>>),
        (settings, has_colliders): (&Settings, bool),
    ) -> Self {
        let layer = &effect.layers[index];
        let (keys, mut motion) = (packed_keys(layer), layer.motion());
        let collide = if has_colliders { layer.response() } else { Collide::Off };
        motion.needs_steps |= collide != Collide::Off;
        let has_children = (0..effect.layers.len()).any(|i| effect.parent_of(i) == Some(index));
        let surroundings = Surroundings { has_colliders, has_children, is_general: false };
        let surface = Surface::of(&layer.shape);
        let flow_clock = layer
            .advection()
            .map(|(advection, flow)| FlowClock::new(advection, flow, settings))
            .unwrap_or_default();
        let entries = surface.as_ref().map_or(0, |surface| surface.len() as u32);
        let params = LayerParams { entries, ..params(layer, &motion, flow_clock, settings) };
        let sites = Sites { layer, params: &params, surface: surface.as_ref() };
        let tracers = Tracers::new(sites, &motion);
        let own_bounds = LayerBounds::new(layer, &motion, &params, &tracers);
        let radiance = Radiance::new(sites, &own_bounds, &tracers);
        let bounds = match &parent {
            Some(parent) => own_bounds.after(&parent.bounds),
            None => own_bounds,
        };
        let (life, chain_life) = (layer.longest_life(), effect.chain_life(index));
        let constants = |is_general| {
            Constants::new(
                layer,
                &keys,
                &motion,
                (settings, Surroundings { is_general, ..surroundings }),
            )
        };
        // In a flow, the wind would move even a layer that has no drag.
        let is_general = is_sparse(effect, index) && layer.flow.is_none();
        let own_constants = constants(false);
        Self {
            id,
            signature: Signature::new(layer, &own_constants, [surface.is_some(), is_general]),
            effect: effect.clone(),
            index,
            parent,
            group: effect.group_size(index) as u32,
            life,
            collide,
            surface,
            keys: buffer(layer, &keys),
            constants: if is_general { constants(true) } else { own_constants },
            is_general,
            particles: effect.particles(index),
            is_ballistic: !motion.needs_steps,
            sheet_aspect: tracers.sheet_aspect(),
            is_even: is_even(layer, settings),
            period: settings.period_ticks(),
            sizes: layer.widths(),
            peak: radiance.peak,
            peak_depth: radiance.peak_depth,
            absorbing_area: radiance.absorbing_area,
            flow_clock,
            bounds,
            radiance,
            span_ticks: f64::from(chain_life) * settings.tick_rate + 1.0,
            survival: survival(layer) * f64::from(life / chain_life),
            params: LayerParams { sheet_areas: sheet_areas(layer, &tracers), ..params },
        }
    }

    pub fn sites(&self) -> Sites<'_> {
        Sites { layer: self.layer(), params: &self.params, surface: self.surface.as_ref() }
    }

    pub fn layer(&self) -> &Layer {
        &self.effect.layers[self.index]
    }

    /// The ticks of a fire's history that its live particles can depend on.
    pub fn history_ticks(&self) -> usize {
        self.span_ticks as usize + 3
    }
}

/// The plans of an effect's enabled layers.
pub(crate) type EffectPlan = Arc<[Arc<LayerPlan>]>;

/// An effect's address, and the ticks of its fire's clock after which it repeats.
type PlanKey = (usize, Option<i64>);

#[derive(Default)]
pub(crate) struct PlanCache {
    /// An address stays taken because the entry holds the effect.
    effects: HashMap<PlanKey, (Arc<Effect>, EffectPlan)>,
    /// Those that the last change left without a fire. A loaded save has equal effects at other
    /// addresses, and takes these over with their particles.
    unused: Vec<(Option<i64>, Arc<Effect>, EffectPlan)>,
    /// What the plans were made under.
    settings: Settings,
    has_colliders: bool,
    revision: Option<u64>,
    made: u64,
}

impl PlanCache {
    /// Forgets the plans that `fires` has no use for.
    pub fn follow(&mut self, fires: &Fires) {
        if self.revision.replace(fires.revision) == Some(fires.revision) {
            return;
        }
        let Settings { tick_rate, wind, period, detail, .. } = fires.settings();
        let settings = Settings {
            tick_rate: *tick_rate,
            wind: Spread::new([0.0; 3], wind.variance),
            period: *period,
            detail: Detail { sampling: detail.sampling, ..Detail::default() },
            ..Settings::default()
        };
        let mut old = std::mem::take(&mut self.effects);
        self.unused.clear();
        if (&settings, fires.has_colliders()) == (&self.settings, self.has_colliders) {
            let used = fires.iter().map(|(_, fire)| key(fire, &settings));
            self.effects.extend(used.filter_map(|key| old.remove_entry(&key)));
            self.unused.extend(
                old.into_iter().map(|((_, period), (effect, plan))| (period, effect, plan)),
            );
        }
        (self.settings, self.has_colliders) = (settings, fires.has_colliders());
    }

    pub fn of(&mut self, fire: &Fire) -> EffectPlan {
        let Self { effects, unused, settings, has_colliders, made, .. } = self;
        let (effect, key) = (&fire.emitter.effect, key(fire, settings));
        let (_, plans) = effects.entry(key).or_insert_with(|| {
            if let Some(equal) = unused.iter().position(|old| old.0 == key.1 && old.1 == *effect) {
                return (effect.clone(), unused.swap_remove(equal).2);
            }
            let mut settings = settings.clone();
            if key.1 != settings.period_ticks() {
                settings.period = key.1.map(|ticks| ticks as f64 / settings.tick_rate);
            }
            let is_live = |layer: &Layer| layer.enabled && layer.longest_life() > 0.0;
            let mut live: Vec<usize> =
                (0..effect.layers.len()).filter(|&i| effect.ancestry(i).all(is_live)).collect();
            live.sort_by_key(|&index| effect.ancestry(index).count());
            let mut plans: Vec<Arc<LayerPlan>> = Vec::new();
            for index in live {
                *made += 1;
                let parent = plans.iter().find(|plan| effect.parent_of(index) == Some(plan.index));
                let family = (effect, index, parent.cloned());
                plans.push(Arc::new(LayerPlan::new(*made, family, (&settings, *has_colliders))));
            }
            plans.sort_by_key(|plan| plan.index);
            (effect.clone(), plans.into())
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

fn key(fire: &Fire, settings: &Settings) -> PlanKey {
    (Arc::as_ptr(&fire.emitter.effect).addr(), fire.period_ticks(settings))
}
