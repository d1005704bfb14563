//! The layer of `benches/frames/peer/flame.toml`, with its forces written as expressions.

use bevy::prelude::*;
use bevy_hanabi::{
    Attribute, ColorOverLifetimeModifier, EffectAsset, ExprWriter, Gradient, MotionIntegration,
    SetAttributeModifier, SetPositionCircleModifier, ShapeDimension, WriterExpr,
};

use crate::options::Options;

const LIFE: f32 = 0.3;
const TAPER: f32 = 0.33;
const RADIUS: f32 = 0.28;
const SPEED: f32 = 0.8;
const BUOYANCY: f32 = 14.0;
const PULL: f32 = 16.0;
const DRAG: f32 = 1.4;

pub fn effect(options: &Options) -> EffectAsset {
    let w = ExprWriter::new();
    let set = |attribute, value: WriterExpr| SetAttributeModifier::new(attribute, value.expr());
    let (place, velocity) = (|| w.attr(Attribute::POSITION), || w.attr(Attribute::VELOCITY));
    let (one, age) = (|| w.lit(1.0_f32), || w.attr(Attribute::AGE));

    let disc = SetPositionCircleModifier {
        center: w.lit(Vec3::ZERO).expr(),
        axis: w.lit(Vec3::Y).expr(),
        radius: w.lit(RADIUS).expr(),
        dimension: ShapeDimension::Volume,
    };
    let lost = place().dot(place()) * w.lit(TAPER / (RADIUS * RADIUS));
    let births = [
        set(Attribute::LIFETIME, w.lit(LIFE) * (one() - lost)),
        // Births are spread over the tick, or the flame would be a stack of slices.
        set(Attribute::AGE, w.lit(-1.0_f32).uniform(w.lit(0.0_f32)) * w.delta_time()),
        set(Attribute::VELOCITY, w.lit(Vec3::Y * SPEED) + w.lit(Vec3::Y * BUOYANCY) * age()),
        set(Attribute::POSITION, place() + velocity() * age()),
    ];
    let acceleration = w.lit(Vec3::Y * BUOYANCY) - place() * w.lit(vec3(PULL, 0.0, PULL));
    let slowing = one() + w.lit(DRAG) * w.delta_time();
    let steps = [
        set(Attribute::VELOCITY, (velocity() + acceleration * w.delta_time()) / slowing),
        set(Attribute::POSITION, place() + (velocity() + turbulence(&w)) * w.delta_time()),
    ];
    let color = Gradient::from_keys([
        (0.0, vec4(1.0, 0.25, 0.03, 0.0)),
        (0.5, vec4(1.0, 0.4, 0.06, 0.03)),
        (1.0, vec4(0.8, 0.1, 0.005, 0.0)),
    ]);

    let effect = super::additive(options, w)
        .with_motion_integration(MotionIntegration::None)
        .init(disc)
        .render(ColorOverLifetimeModifier::new(color));
    let effect = births.into_iter().fold(effect, EffectAsset::init);
    steps.into_iter().fold(effect, EffectAsset::update)
}

/// The air's velocity: the nine waves that Pyrelight makes of the layer's `turbulence`, at other
/// phases.
fn turbulence(w: &ExprWriter) -> WriterExpr {
    let (strength, size, roughness, stretch, rise, churn) = (0.45, 0.4, 0.62_f32, 1.8, 1.2, 1.2);
    let power: f32 = (0..3).map(|octave| roughness.powi(2 * octave) / 2.0).sum();
    let squash = vec3(1.0, 1.0 / stretch, 1.0);
    let waves = (0..9).map(|index| {
        let (octave, axis) = ((index / 3) as f32, index % 3);
        let basis = Mat3::from_rotation_y(0.5 + 2.4 * octave)
            * Mat3::from_rotation_x(0.62 + 1.1 * octave)
            * Mat3::from_rotation_z(0.79 + 1.9 * octave);
        let fineness = 1.83_f32.powf(octave) * [1.0, 1.17, 0.87][axis];
        let slope = basis.col(axis) * squash * fineness / size;
        let across = (basis.col((axis + 1) % 3) / squash).normalize();
        let amplitude = across * strength * roughness.powf(octave) / power.sqrt();
        let change = churn * fineness.powf(2.0 / 3.0) * [1.0, -0.79, 0.61][(index + index / 3) % 3];
        let hertz: f32 = change - slope.y * rise;
        let turns = w.lit(slope).dot(w.attr(Attribute::POSITION)) + w.lit(hertz) * w.time();
        // Pyrelight's sine of two parabolas, so that the peer pays no more for it.
        let x = turns.clone() - turns.round();
        w.lit(amplitude) * (x.clone() * (w.lit(8.0_f32) - w.lit(16.0_f32) * x.abs()))
    });
    waves.fold(w.lit(Vec3::ZERO), |sum, wave| sum + wave)
}
