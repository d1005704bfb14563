//! The `[effect.plume.flame]` table of `plume.toml`.

use bevy::prelude::*;
use bevy_hanabi::{
    AccelModifier, Attribute, ColorOverLifetimeModifier, EffectAsset, ExprWriter, Gradient,
    MotionIntegration, SetAttributeModifier,
};

use crate::options::Options;

pub fn effect(options: &Options) -> EffectAsset {
    let writer = ExprWriter::new();
    let spread = |mean: Vec3, variance: Vec3| {
        let (low, high) = (writer.lit(mean - variance), writer.lit(mean + variance));
        low.uniform(high).expr()
    };
    let position = spread(Vec3::ZERO, vec3(0.5, 0.05, 0.5));
    let velocity = spread(vec3(0.0, 1.5, 0.0), vec3(0.3, 0.5, 0.3));
    let life = writer.lit(0.75_f32).uniform(writer.lit(1.25_f32)).expr();
    let age = writer.lit(0.0_f32).expr();
    let force_over_mass = writer.lit(Vec3::Y).expr();
    let color = Gradient::linear(vec4(1.0, 0.6, 0.15, 0.05), vec4(0.6, 0.05, 0.0, 0.0));
    super::additive(options, writer)
        .with_motion_integration(MotionIntegration::PostUpdate)
        .init(SetAttributeModifier::new(Attribute::POSITION, position))
        .init(SetAttributeModifier::new(Attribute::VELOCITY, velocity))
        .init(SetAttributeModifier::new(Attribute::LIFETIME, life))
        .init(SetAttributeModifier::new(Attribute::AGE, age))
        .update(AccelModifier::new(force_over_mass))
        .render(ColorOverLifetimeModifier::new(color))
}
