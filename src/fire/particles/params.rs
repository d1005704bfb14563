//! What the shaders need of a layer besides its keys, and the constants that each pass compiles.

use std::sync::Arc;

use glam::Vec3;

use super::{
    layout::LayerParams,
    packing::{layer_constants, packed_keys},
    waves,
};
use crate::{
    base::layout::constant,
    fire::{
        Sampling, Settings,
        effect::{
            Layer, Spread,
            flat::FlatKey,
            keys::{BIRTH, Keys, LOOK, MOTION, SHAPE},
            motion::Motion,
        },
    },
};

/// The WGSL constants of one layer, for each kind of pass.
pub(crate) struct Constants {
    pub birth: Arc<str>,
    pub step: Arc<str>,
    /// For every pass that draws or lists particles.
    pub look: Arc<str>,
}

impl Constants {
    pub(super) fn new(
        layer: &Layer,
        keys: &[FlatKey],
        motion: &Motion,
        settings: &Settings,
    ) -> Self {
        let even = constant("EVEN", settings.detail.sampling == Sampling::Even);
        let with = |is_read: &dyn Fn(&FlatKey) -> bool, more: &[String]| {
            Arc::from(layer_constants(keys, is_read) + &even + &more.concat())
        };
        let site = layer.shape.geometry().kind;
        let sum: String = motion.functions.iter().map(|name| format!(" + {name}(f, m)")).collect();
        let is_ballistic = !motion.needs_steps;
        Self {
            birth: with(
                &|key| {
                    [BIRTH, SHAPE].contains(&key.group) && key.path != "duration"
                        || key.path.starts_with("orbit")
                },
                &[format!(
                    "fn site_in_shape(s: ShapeDraw) -> Site {{ return site_in_{site}(s); }}\n"
                )],
            ),
            step: with(
                &|key| key.group == MOTION,
                &[
                    format!(
                        "fn accelerations(f: Forces, m: Moving) -> vec3f {{ return vec3f(){sum}; }}\n"
                    ),
                    constant("GUSTS", motion.drag[1] > 0.0 && settings.wind.variance != [0.0; 3]),
                    constant("WIND", motion.drag[1] > 0.0),
                    constant("OCTAVES", layer.turbulence.as_ref().map_or(0, |t| t.octaves)),
                ],
            ),
            look: with(
                &|key| match key.path.as_str() {
                    "rotation" => layer.texture.is_some(),
                    "force" | "mass" => is_ballistic,
                    path => key.group == LOOK || ["turbulence", "bounce"].contains(&path),
                },
                &[
                    constant("BALLISTIC", is_ballistic),
                    constant("GLOW", layer.glow != Spread::default()),
                    constant("STREAK", layer.streak != Spread::default()),
                ],
            ),
        }
    }

    /// Those of a default layer.
    pub fn plain() -> Self {
        let layer = Layer::default();
        Self::new(&layer, &packed_keys(&layer), &layer.motion(), &Settings::default())
    }
}

pub(super) fn params(layer: &Layer, motion: &Motion, settings: &Settings) -> LayerParams {
    let wide = |v: Vec3| v.extend(0.0).into();
    let axis = Vec3::from(layer.axis).normalize_or(Vec3::Y);
    let across = Vec3::X.reject_from_normalized(axis).try_normalize().unwrap_or(Vec3::Y);
    let shape = layer.shape.geometry();
    LayerParams {
        axis: wide(axis),
        across: wide(across),
        second_across: wide(axis.cross(across)),
        measures: wide(shape.measures.mean.into()),
        measures_variance: wide(shape.measures.variance.into()),
        gust: wide(settings.wind.variance.into()),
        radius: [shape.radius.mean, shape.radius.variance],
        rim: 1.0 / shape.reach.powi(2).max(1e-12),
        tick_seconds: settings.tick_rate.recip() as f32,
        carry_limit: motion.turbulence.max(1e-9),
        ceiling: if layer.display { 1.0 } else { 1e30 },
        aspect: layer.texture.as_ref().map_or(1.0, |t| t.height() as f32 / t.width() as f32),
        swirls: layer.turbulence.as_ref().map(|t| waves::swirls(t, settings)).unwrap_or_default(),
        flickers: layer.flicker.map(|f| waves::flickers(f, settings)).unwrap_or_default(),
        puffs: layer.puff.map(|puff| waves::puffs(puff, settings)).unwrap_or_default(),
        gusts: waves::gusts(settings),
        ..LayerParams::default()
    }
}
