//! The render world: one simulation for each set of render layers, drawn after the main pass.

mod depth;
mod draw;
mod extract;
mod pipelines;
mod prepare;
mod view;

use bevy::{
    core_pipeline::{
        Core2d, Core2dSystems, Core3d, Core3dSystems,
        core_2d::prepare_core_2d_depth_textures,
        core_3d::{main_opaque_pass_3d, main_transparent_pass_3d, prepare_core_3d_depth_textures},
    },
    prelude::*,
    render::{GpuResourceAppExt, Render, RenderApp, RenderPlugin, RenderSystems},
};

pub(crate) fn build(app: &mut App) {
    let plugins = app.get_added_plugins::<RenderPlugin>();
    let waits = plugins.first().is_some_and(|plugin| plugin.synchronous_pipeline_compilation);
    let Some(app) = app.get_sub_app_mut(RenderApp) else { return };
    let behind_glass = draw::behind_glass.after(main_opaque_pass_3d);
    #[cfg(feature = "pbr")]
    let behind_glass = behind_glass.before(bevy::pbr::main_transmissive_pass_3d);
    app.insert_resource(pipelines::WaitsForPipelines(waits))
        .init_gpu_resource::<prepare::Renderers>()
        .add_systems(ExtractSchedule, extract::extract)
        .add_systems(
            Render,
            (
                (
                    depth::expose_3d.before(prepare_core_3d_depth_textures),
                    depth::expose_2d.after(prepare_core_2d_depth_textures),
                )
                    .in_set(RenderSystems::PrepareResources),
                prepare::prepare.in_set(RenderSystems::PrepareBindGroups),
            ),
        )
        .add_systems(
            Core3d,
            (
                behind_glass.before(main_transparent_pass_3d).in_set(Core3dSystems::MainPass),
                draw::over_scene
                    .after(Core3dSystems::MainPass)
                    .before(Core3dSystems::EarlyPostProcess),
            ),
        )
        .add_systems(
            Core2d,
            draw::over_scene.after(Core2dSystems::MainPass).before(Core2dSystems::EarlyPostProcess),
        );
}
