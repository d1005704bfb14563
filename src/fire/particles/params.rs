//! What the shaders need of a layer besides its keys, and the constants that each pass compiles.

use std::sync::Arc;

use glam::Vec3;

use super::{
    flow_clock::FlowClock,
    general,
    layout::{FlowParams, LayerParams},
    packing::{layer_constants, packed_keys},
    waves,
};
use crate::{
    base::layout::constant,
    fire::{
        Sampling, Settings,
        effect::{
            Advection, Collide, Layer, Shape, Spread,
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
    /// For a layer that has children: `birth` and `step` as they run on the children's pool.
    pub as_ancestor: Option<[Arc<str>; 2]>,
}

/// What a layer's constants depend on besides its own keys.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings {
    pub has_colliders: bool,
    pub has_children: bool,
    pub is_general: bool,
}

/// Whether `key` is one of `names`, or lies in a table of that name.
fn is_among(key: &FlatKey, names: &[&str]) -> bool {
    names.iter().any(|name| key.path.split('.').next() == Some(name))
}

impl Constants {
    pub(super) fn new(
        layer: &Layer,
        keys: &[FlatKey],
        motion: &Motion,
        (settings, surroundings): (&Settings, Surroundings),
    ) -> Self {
        let even = constant("EVEN", is_even(layer, settings));
        let is_general = surroundings.is_general;
        let with = |[is_ancestor, is_general]: [bool; 2],
                    is_read: &dyn Fn(&FlatKey) -> bool,
                    more: &[String]| {
            // These two decide how a slot is packed.
            let is_read = |key: &FlatKey| is_read(key) || ["flow", "parent"].contains(&&*key.path);
            let common = layer_constants(keys, is_read, is_general)
                + &even
                + &constant("ANCESTOR", is_ancestor);
            Arc::from(common + &more.concat())
        };
        let birth = |is_ancestor: bool| {
            with(
                [is_ancestor, true],
                &|key| {
                    [BIRTH, SHAPE].contains(&key.group) && key.path != "duration"
                        || is_among(key, &["orbit"])
                },
                &[general::site_function(layer.shape.geometry().kind)],
            )
        };
        let pull = Some(&"pull").filter(|pull| is_general && !motion.functions.contains(pull));
        let forces = pull.into_iter().chain(&motion.functions);
        let sum: String = forces.map(|name| format!(" + {name}(f, m)")).collect();
        let has_drag = is_general || motion.drag[1] > 0.0;
        let octaves = layer.turbulence.as_ref().map_or(0, |turbulence| turbulence.octaves);
        let collide = if surroundings.has_colliders { layer.response() } else { Collide::Off };
        let collides = collide != Collide::Off;
        let step = |is_ancestor: bool| {
            with(
                [is_ancestor, is_general],
                &|key| {
                    key.group == MOTION
                        || collides && is_among(key, &["size", "wrinkles"])
                        || is_ancestor && is_among(key, &["color", "temperature"])
                },
                &[
                    format!(
                        "fn accelerations(f: Forces, m: Moving) -> vec3f {{ return vec3f(){sum}; }}\n"
                    ),
                    // A call that is left out needs no bindings.
                    format!(
                        "fn collide(f: Flight, ring: RingParams) -> Flight {{ return {}; }}\n",
                        if collides { "among_colliders(f, ring)" } else { "f" }
                    ),
                    constant("COLLIDE", collide as u32),
                    tint_function(layer, is_ancestor),
                    constant("GUSTS", has_drag && settings.wind.variance != [0.0; 3]),
                    constant("WIND", has_drag),
                    constant(
                        "FLOW_LOOPS",
                        layer.advection().is_some_and(|(_, flow)| flow.settings().looped),
                    ),
                    constant("SUBSTEPS", layer.flow.as_ref().map_or(1, |flow| flow.substeps)),
                    constant("OCTAVES", octaves.max(general::OCTAVES * u32::from(is_general))),
                ],
            )
        };
        let is_ballistic = !motion.needs_steps;
        Self {
            birth: birth(false),
            step: step(false),
            as_ancestor: surroundings.has_children.then(|| [birth(true), step(true)]),
            look: with(
                [false, is_general],
                &|key| match key.path.as_str() {
                    "rotation" => layer.texture.is_some(),
                    "force" | "mass" => is_ballistic,
                    path => key.group == LOOK || ["turbulence", "bounce"].contains(&path),
                },
                &[
                    tint_function(layer, true),
                    constant("BALLISTIC", is_ballistic),
                    constant("GLOW", is_general || layer.glow != Spread::default()),
                    constant("DIMMED", is_general || layer.brightness != 1.0.into()),
                    constant("STREAK", is_general || layer.streak != Spread::default()),
                ],
            ),
        }
    }

    /// Those of a default layer.
    pub fn plain() -> Self {
        let layer = Layer::default();
        Self::new(
            &layer,
            &packed_keys(&layer),
            &layer.motion(),
            (&Settings::default(), Surroundings::default()),
        )
    }
}

/// The WGSL function that gives the colour which a particle takes from its pixel and its parent.
fn tint_function(layer: &Layer, is_read: bool) -> String {
    let mut factors = String::new();
    if let Shape::Image { color: true, outline, .. } = layer.shape
        && is_read
    {
        factors += if outline {
            " * color_of(curve_entry(id))"
        } else {
            " * color_of(weighted_entry(id))"
        };
    }
    if is_read && layer.parent.as_ref().is_some_and(|parent| parent.color) {
        factors += " * unpack_hue(hue)";
    }
    format!("fn tint_of(id: Identity, hue: u32) -> vec3f {{ return vec3f(1.0){factors}; }}\n")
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
        measures: shape.measures.mean,
        shape: general::SHAPES.iter().position(|&kind| kind == shape.kind).unwrap_or(0) as u32,
        measures_variance: wide(shape.measures.variance.into()),
        gust: settings.wind.variance,
        absorbs: layer.absorbs().into(),
        radius: [shape.radius.mean, shape.radius.variance],
        rim: 1.0 / shape.reach.powi(2).max(1e-12),
        tick_seconds: settings.tick_rate.recip() as f32,
        carry_limit: (motion.turbulence + motion.flow).max(1e-9),
        flow: layer
            .advection()
            .map(|(advection, flow)| flow_params(advection, flow, clock))
            .unwrap_or_default(),
        ceiling: if layer.display { 1.0 } else { 1e30 },
        aspect: layer.aspect(),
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
