//! The workloads as bevy_hanabi's effects.

mod flame;
mod kernel;
mod plume;

use bevy::prelude::*;
use bevy_hanabi::{
    AlphaMode, EffectAsset, EffectMaterial, ExprWriter, Gradient, ImageSampleMapping, OrientMode,
    OrientModifier, ParticleEffect, ParticleTextureModifier, SimulationCondition,
    SizeOverLifetimeModifier, SlotDimension, SpawnerSettings,
};

use crate::{TICK_SECONDS, options::Options, workload::Workload};

pub fn spawn(world: &mut World, options: &Options) {
    let effect = match options.workload {
        Workload::Plume => plume::effect(options),
        Workload::Flame => flame::effect(options),
    };
    let (effect, images) = if options.shader_kernel {
        (effect.render(kernel::ShaderKernel), Vec::new())
    } else {
        let sample_mapping = ImageSampleMapping::ModulateOpacityFromR;
        let texture = ParticleTextureModifier { texture_slot: 0, sample_mapping };
        (effect.render(texture), vec![world.add_asset(kernel::kernel_texture())])
    };
    let effect = world.add_asset(effect);
    world.spawn((ParticleEffect::new(effect), EffectMaterial { images }));
}

/// What both workloads have: births, sizes, and additive squares that face the camera.
fn additive(options: &Options, writer: ExprWriter) -> EffectAsset {
    let mut module = writer.finish();
    if !options.shader_kernel {
        module.add_texture_slot("kernel", SlotDimension::D2);
    }
    let (workload, alive) = (options.workload, options.particles);
    let rate = workload.rate(alive);
    // With room for two ticks' births, and for chance.
    let capacity = 1.02 * f64::from(alive) + 2.0 * TICK_SECONDS * f64::from(rate);
    let [start, end] = [options.size, workload.end_size(options.size)].map(Vec3::splat);
    EffectAsset::new(capacity.ceil() as u32, SpawnerSettings::rate(rate.into()), module)
        .with_name(workload.name())
        .with_simulation_condition(SimulationCondition::Always)
        .with_alpha_mode(AlphaMode::Add)
        .render(OrientModifier::new(OrientMode::ParallelCameraDepthPlane))
        .render(SizeOverLifetimeModifier {
            gradient: Gradient::linear(start, end),
            screen_space_size: false,
        })
}
