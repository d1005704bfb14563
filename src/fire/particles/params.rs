//! A layer as the shaders take it: a uniform, and the constants that compile unused features away.

use glam::Vec3;

use super::{
    layout::{CurveKeys, LayerParams},
    sampling, waves,
};
use crate::{
    fire::{
        Sampling, Settings,
        effect::{Curve, Layer, Shape, Spread},
    },
    render::gpu::Variant,
};

/// The flow is clamped to this many times its typical speed.
const FLOW_HEADROOM: f32 = 2.6;
/// In a key count, two keys that are drawn independently.
const TWO_ENDS: u32 = 15;
/// Which of the eight curves each kind of pass reads, so that the others do not split its variants.
const MOTION_CURVES: u32 = 0b0000_0111;
const ORBIT_CURVE: u32 = 0b0000_0100;
const LOOK_CURVES: u32 = 0b1111_1000;

fn used(spread: Spread<f32>) -> bool {
    spread != Spread::default()
}

fn has_varying_forces(layer: &Layer) -> bool {
    let bounce = layer.bounce.unwrap_or_default();
    let terms = [layer.mass, layer.drag, layer.pull, layer.radial, layer.tangential, bounce];
    layer.force.variance != [0.0; 3] || terms.iter().any(|term| term.variance != 0.0)
}

/// Whether each particle keeps one acceleration for life. Its place then follows from its birth by
/// a formula, and it needs no step.
fn is_ballistic(layer: &Layer) -> bool {
    let (least, most) = layer.buoyancy.range();
    let is_free = ![layer.drag, layer.pull, layer.radial, layer.tangential].into_iter().any(used);
    let is_plain = layer.turbulence.is_none() && layer.bounce.is_none() && layer.orbit.is_none();
    is_free && is_plain && least == most
}

/// The constants of `layer.wgsl`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Features {
    even: bool,
    /// `BALLISTIC` and `VARYING_FORCES`, for the passes that look at particles.
    flight: [bool; 2],
    key_counts: u32,
    varying_curves: u32,
}

impl Features {
    /// `flags` and `number` follow `EVEN` and `KEY_COUNTS, VARYING_CURVES` in the program.
    fn variant(self, curves: u32, flags: &[bool], number: u32) -> Variant {
        let nibbles =
            (0..8).fold(0, |mask, curve| mask | ((curves >> curve & 1) * 15) << (4 * curve));
        let mut variant = Variant::of(flags);
        variant.flags = variant.flags << 1 | u64::from(self.even);
        variant.with_numbers(&[self.key_counts & nibbles, self.varying_curves & curves, number])
    }

    pub fn is_even(self) -> bool {
        self.even
    }

    pub fn is_ballistic(self) -> bool {
        self.flight[0]
    }

    pub fn look(self, flags: &[bool], show: u32) -> Variant {
        self.variant(LOOK_CURVES, &[&self.flight, flags].concat(), show)
    }

    pub(super) fn birth(self, layer: &Layer) -> Variant {
        let Layer { heading, orbit, flicker, puff, .. } = layer;
        let flags = [heading.is_some(), orbit.is_some(), flicker.is_some(), puff.is_some()];
        self.variant(ORBIT_CURVE, &flags, shape_number(&layer.shape))
    }

    pub(super) fn step(self, layer: &Layer, settings: &Settings) -> Variant {
        let flags = [
            has_varying_forces(layer),
            used(layer.drag) && settings.wind != Spread::default(),
            used(layer.pull),
            used(layer.radial) || used(layer.tangential),
            layer.bounce.is_some(),
            layer.orbit.is_some(),
        ];
        self.variant(MOTION_CURVES, &flags, layer.turbulence.as_ref().map_or(0, |t| t.octaves))
    }

    fn curve<T: Copy + Default + PartialEq>(
        &mut self,
        index: usize,
        curve: Option<&Curve<T>>,
        widen: impl Fn(T) -> [f32; 3],
    ) -> CurveKeys {
        let mut packed = CurveKeys::default();
        let Some(curve) = curve else { return packed };
        let keys = curve.to_keys();
        let count =
            if matches!(curve, Curve::Linear { .. }) { TWO_ENDS } else { keys.len() as u32 };
        self.key_counts |= count << (4 * index);
        self.varying_curves |= u32::from(curve.varies()) << index;
        for (i, key) in keys.iter().enumerate().take(packed.mean.len()) {
            let gap = (key.at - keys[i.saturating_sub(1)].at).max(1e-6);
            packed.mean[i] = Vec3::from(widen(key.value.mean)).extend(key.at).into();
            packed.variance[i] = Vec3::from(widen(key.value.variance)).extend(1.0 / gap).into();
        }
        packed
    }
}

/// As in `birth.wgsl`.
fn shape_number(shape: &Shape) -> u32 {
    match *shape {
        Shape::Point => 0,
        Shape::Box { .. } => 1,
        Shape::Disc { .. } => 2,
        Shape::Ring { .. } => 3,
        Shape::Sphere { hollow, .. } => 4 + u32::from(hollow),
        Shape::Cone { .. } => 6,
        Shape::Line { .. } => 7,
        Shape::Sheets { .. } => 8,
    }
}

fn sheets(shape: &Shape) -> [f32; 4] {
    let Shape::Sheets { count, radius, within } = *shape else { return [0.0; 4] };
    let farthest_centre = if count > 1 { (within - radius.mean).max(0.0) } else { 0.0 };
    [count as f32, farthest_centre, 0.0, 0.0]
}

pub(super) fn params(layer: &Layer, settings: &Settings) -> (LayerParams, Features) {
    let wide = |v: [f32; 3]| [v[0], v[1], v[2], 0.0];
    let pair = |spread: Spread<f32>| [spread.mean, spread.variance];
    let turns = |spread: Spread<f32>| pair(spread).map(|degrees| degrees / 360.0);
    let axis = Vec3::from(layer.axis).normalize_or(Vec3::Y);
    let across = Vec3::X.reject_from_normalized(axis).try_normalize().unwrap_or(Vec3::Y);
    let turbulence = layer.turbulence.as_ref();

    let ballistic = is_ballistic(layer);
    let mut features = Features {
        even: settings.detail.sampling == Sampling::Even,
        flight: [ballistic, ballistic && has_varying_forces(layer)],
        ..Features::default()
    };
    let scalars = [
        Some(&layer.buoyancy),
        turbulence.map(|turbulence| &turbulence.strength),
        layer.orbit.as_ref().map(|orbit| &orbit.radius),
        Some(&layer.size),
        Some(&layer.alpha),
        layer.temperature.as_ref(),
        None,
        layer.texture.as_ref().map(|_| &layer.rotation),
    ];
    let mut curves = std::array::from_fn(|i| features.curve(i, scalars[i], |value| [value; 3]));
    curves[6] = features.curve(6, Some(&layer.color), |color| color);

    let params = LayerParams {
        position: wide(layer.position.mean),
        position_variance: wide(layer.position.variance),
        velocity: wide(layer.velocity.mean),
        velocity_variance: wide(layer.velocity.variance),
        force: wide(layer.force.mean),
        force_variance: wide(layer.force.variance),
        axis: wide(axis.into()),
        across: wide(across.into()),
        second_across: wide(axis.cross(across).into()),
        measures: wide(layer.shape.measures().mean),
        measures_variance: wide(layer.shape.measures().variance),
        sheets: sheets(&layer.shape),
        wind: wide(settings.wind.mean),
        gust: wide(settings.wind.variance),
        radius: pair(layer.shape.radius()),
        life: pair(layer.life),
        mass: pair(layer.mass),
        speed: pair(layer.speed),
        heading: turns(layer.heading.unwrap_or_default()),
        inheritance: pair(layer.inherit),
        drag: pair(layer.drag),
        pull: pair(layer.pull),
        radial: pair(layer.radial),
        tangential: pair(layer.tangential),
        bounce: pair(layer.bounce.unwrap_or_default()),
        orbit_speed: turns(layer.orbit.as_ref().map(|orbit| orbit.speed).unwrap_or_default()),
        streak: pair(layer.streak),
        glow: pair(layer.glow),
        taper: layer.taper,
        rim: 1.0 / layer.shape.reach().powi(2).max(1e-12),
        flicker: layer.flicker.map_or(0.0, |flicker| flicker.amount),
        puff: layer.puff.map_or(0.0, |puff| puff.amount),
        tick_seconds: settings.tick_rate.recip() as f32,
        flow_limit: turbulence.map_or(0.0, |t| t.strength.range().1 * FLOW_HEADROOM).max(1e-9),
        ceiling: if layer.display { 1.0 } else { 1e30 },
        aspect: layer.texture.as_ref().map_or(1.0, |t| t.height() as f32 / t.width() as f32),
        steps: sampling::steps(layer),
        flow: turbulence.map(|t| waves::flow(t, settings)).unwrap_or_default(),
        flickers: layer.flicker.map(|f| waves::flickers(f, settings)).unwrap_or_default(),
        puffs: layer.puff.map(|puff| waves::puffs(puff, settings)).unwrap_or_default(),
        gusts: waves::gusts(settings),
        curves,
    };
    (params, features)
}
