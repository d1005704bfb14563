//! A scene's effects for the front, in every width that a block can have.

use std::sync::Arc;

use crate::{
    base::limits::MAX_RATE,
    fire::effect::{Curve, Effect, Shape, Spread},
    scene::Spreading,
};

/// Blocks are up to 2 to this power metres wide.
pub(super) const TOP_LEVEL: u32 = 7;
/// A block's line of births is this many times its width, so that it overlaps its neighbours'.
const OVERLAP: f32 = 1.8;

pub(in crate::world) struct FrontEffects {
    pub(super) walls: Vec<Wall>,
    pub(super) props: Option<Arc<Effect>>,
    pub(super) scale: f32,
    pub(super) light: f32,
}

/// One effect that runs along the front.
pub(super) struct Wall {
    /// Flames shrink as they weaken. Smoke only thins.
    pub is_flame: bool,
    /// That of the smallest blocks, which are 2 to this power metres wide.
    pub first_level: u32,
    /// For that level and each above it.
    effects: Vec<Arc<Effect>>,
}

impl FrontEffects {
    pub fn new(spreading: &Spreading) -> Self {
        let &Spreading { scale, light, .. } = spreading;
        let walls = [(&spreading.flame, 1.0, true), (&spreading.smoke, 4.0, false)];
        let walls = walls.into_iter().filter_map(|(effect, metres, is_flame)| {
            let (effect, first_level) = (effect.as_ref()?, (metres * scale).log2().round() as u32);
            let wider = (first_level + 1..=TOP_LEVEL).map(|level| {
                widened(effect, (1 << level) as f32 / scale, 1 << (level - first_level), is_flame)
            });
            let effects = [effect.clone()].into_iter().chain(wider).collect();
            Some(Wall { is_flame, first_level, effects })
        });
        Self { walls: walls.collect(), props: spreading.props.clone(), scale, light }
    }
}

impl Wall {
    pub fn effect(&self, level: u32) -> &Arc<Effect> {
        &self.effects[(level - self.first_level) as usize]
    }
}

/// As `copies` of `effect` in a row, over `width` of its own metres.
fn widened(effect: &Effect, width: f32, copies: u32, is_flame: bool) -> Arc<Effect> {
    let mut effect = effect.clone();
    for layer in effect.layers.iter_mut().filter(|layer| layer.parent.is_none()) {
        layer.shape = match layer.shape {
            // A sheet has no depth, and its light follows its length.
            _ if layer.sheet.is_some() => Shape::line(OVERLAP * width),
            _ => Shape::cuboid([OVERLAP * width, 0.0, layer.shape.reach() / 2.0]),
        };
        if is_flame {
            // A wide block is far away, so its particles can be larger instead of more.
            layer.size = scaled(&layer.size, (copies as f32).sqrt());
        } else {
            layer.rate = (layer.rate.mean * copies as f32).min(MAX_RATE).into();
        }
        layer.pull = 0.0.into();
    }
    effect.into()
}

fn scaled(curve: &Curve<f32>, factor: f32) -> Curve<f32> {
    let mut keys = curve.to_keys();
    for key in &mut keys {
        key.value = Spread::new(key.value.mean * factor, key.value.variance * factor);
    }
    Curve::Keys(keys)
}
