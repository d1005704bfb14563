//! What the shaders need of a layer besides its keys, and the constants that each pass compiles.

use std::sync::Arc;

use glam::Vec3;

use super::{
    flow_clock::FlowClock,
    layout::{FlowParams, LayerParams},
    packing::{layer_constants, packed_keys},
    waves,
};
use crate::{
    base::layout::constant,
    fire::{
        Sampling, Settings,
        effect::{
            Advection, Layer, Spread,
            flat::FlatKey,
            keys::{BIRTH, Keys, LOOK, MOTION, SHAPE},
            motion::Motion,
        },
        flow::Flow,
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
        let even = constant("EVEN", is_even(layer, settings));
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
                        || key.path == "flow"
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
                    constant(
                        "FLOW_LOOPS",
                        layer.advection().is_some_and(|(_, flow)| flow.settings().looped),
                    ),
                    constant("SUBSTEPS", layer.flow.as_ref().map_or(1, |flow| flow.substeps)),
                    constant("OCTAVES", layer.turbulence.as_ref().map_or(0, |t| t.octaves)),
                ],
            ),
            look: with(
                &|key| match key.path.as_str() {
                    "rotation" => layer.texture.is_some(),
                    "force" | "mass" => is_ballistic,
                    path => key.group == LOOK || ["turbulence", "bounce", "flow"].contains(&path),
                },
                &[
                    constant("BALLISTIC", is_ballistic),
                    constant("GLOW", layer.glow != Spread::default()),
                    constant("DIMMED", layer.brightness != 1.0.into()),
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

/// A sheet finds neighbours by the lattice of even sampling, so it always has that.
pub(super) fn is_even(layer: &Layer, settings: &Settings) -> bool {
    settings.detail.sampling == Sampling::Even || layer.sheet.is_some()
}

pub(super) fn params(
    layer: &Layer,
    motion: &Motion,
    clock: FlowClock,
    settings: &Settings,
) -> LayerParams {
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
        carry_limit: (motion.turbulence + motion.flow).max(1e-9),
        flow: layer
            .advection()
            .map(|(advection, flow)| flow_params(advection, flow, clock))
            .unwrap_or_default(),
        ceiling: if layer.display { 1.0 } else { 1e30 },
        aspect: layer.texture.as_ref().map_or(1.0, |t| t.height() as f32 / t.width() as f32),
        swirls: layer.turbulence.as_ref().map(|t| waves::swirls(t, settings)).unwrap_or_default(),
        wrinkles: layer
            .wrinkles
            .as_ref()
            .map(|w| waves::swirls(&w.pattern(), settings))
            .unwrap_or_default(),
        flickers: layer.flicker.map(|f| waves::flickers(f, settings)).unwrap_or_default(),
        puffs: layer.puff.map(|puff| waves::puffs(puff, settings)).unwrap_or_default(),
        gusts: waves::gusts(settings),
        ..LayerParams::default()
    }
}

fn flow_params(advection: &Advection, flow: &Flow, clock: FlowClock) -> FlowParams {
    let cells = glam::UVec3::from(flow.cells()).as_vec3();
    let cells_per_metre = cells / (Vec3::from(flow.size()) * advection.lengths());
    FlowParams {
        cells: cells.into(),
        frames: clock.frames,
        cells_per_metre: cells_per_metre.into(),
        step: clock.step,
        speed: (advection.lengths() * advection.pace()).into(),
        frames_per_tick: clock.frames_per_tick,
        can_turn: flow.settings().obstacles.is_empty().into(),
        ..FlowParams::default()
    }
}
