//! What the render world needs of one frame.

use std::{collections::BTreeMap, f32::consts::PI, sync::Arc};

use bevy::{
    camera::{Exposure, visibility::RenderLayers},
    ecs::{entity::EntityHashMap, query::QueryData},
    prelude::*,
    render::{Extract, sync_world::RenderEntity},
};
use pyrelight::{FireId, Fires, Fog, Lighting, Resolution, Sun, effect::Effect};

use crate::{
    asset::FireEffect,
    components::{FireCamera, FireSettings},
    simulation::{Burning, Simulation},
};

#[derive(Resource)]
pub(super) struct Frame {
    pub fires: Fires,
    pub burning: BTreeMap<FireId, Burning>,
    /// Every effect that is an asset, whether or not it burns.
    pub loaded: Vec<Arc<Effect>>,
    pub resolution: Resolution,
    pub seconds: f32,
    /// By the camera's entity in the render world.
    pub cameras: EntityHashMap<Surroundings>,
}

pub(super) struct Surroundings {
    /// The camera's entity in the main world, for messages.
    pub entity: Entity,
    pub options: FireCamera,
    pub layers: RenderLayers,
    pub lighting: Lighting,
    pub fog: Option<Fog>,
    pub is_3d: bool,
}

#[derive(QueryData)]
pub(super) struct CameraEntity {
    entity: Entity,
    render_entity: &'static RenderEntity,
    options: Option<&'static FireCamera>,
    layers: Option<&'static RenderLayers>,
    exposure: Option<&'static Exposure>,
    ambient: Option<&'static AmbientLight>,
    is_3d: Has<Camera3d>,
}

type Suns<'w, 's> = Query<
    'w,
    's,
    (
        &'static DirectionalLight,
        &'static GlobalTransform,
        &'static InheritedVisibility,
        Option<&'static RenderLayers>,
    ),
>;

pub(super) fn extract(
    mut commands: Commands,
    state: Extract<(
        Res<Simulation>,
        Res<FireSettings>,
        Res<Assets<FireEffect>>,
        Res<Time<Virtual>>,
    )>,
    cameras: Extract<Query<CameraEntity, Or<(With<Camera3d>, With<Camera2d>)>>>,
    lights: Extract<(Suns, Option<Res<GlobalAmbientLight>>)>,
    #[cfg(feature = "pbr")] fogs: Extract<Query<&DistanceFog>>,
) {
    let ((simulation, settings, assets, time), (suns, ambient)) = (&*state, &*lights);
    let cameras = cameras.iter().map(|camera| {
        let layers = camera.layers.cloned().unwrap_or_default();
        #[cfg(feature = "pbr")]
        let fog = fogs.get(camera.entity).ok().and_then(fog);
        #[cfg(not(feature = "pbr"))]
        let fog = None;
        let surroundings = Surroundings {
            entity: camera.entity,
            options: camera.options.copied().unwrap_or_default(),
            lighting: lighting(&camera, &layers, suns, ambient.as_deref()),
            layers,
            fog,
            is_3d: camera.is_3d,
        };
        (camera.render_entity.id(), surroundings)
    });
    commands.insert_resource(Frame {
        fires: simulation.fires.clone(),
        burning: simulation.burning.clone(),
        loaded: assets.iter().map(|(_, asset)| asset.0.clone()).collect(),
        resolution: settings.resolution,
        seconds: time.delta_secs(),
        cameras: cameras.collect(),
    });
}

/// The ambient light and the brightest sun, as a white surface shows them to `camera`.
fn lighting(
    camera: &CameraEntityItem,
    layers: &RenderLayers,
    suns: &Suns,
    global: Option<&GlobalAmbientLight>,
) -> Lighting {
    let exposure = camera.exposure.copied().unwrap_or_default().exposure();
    let exposed = |color: Color, amount: f32| {
        (color.to_linear().to_vec3() * amount * exposure).clamp(Vec3::ZERO, Vec3::splat(1e4)).into()
    };
    let mut lighting = Lighting::default();
    let own = camera.ambient.map(|light| exposed(light.color, light.brightness));
    let ambient = own.or(global.map(|light| exposed(light.color, light.brightness)));
    lighting.ambient = ambient.unwrap_or(lighting.ambient);
    let shining = suns.iter().filter(|(_, _, visibility, own)| {
        visibility.get() && own.unwrap_or_default().intersects(layers)
    });
    let brightest = shining.max_by(|a, b| a.0.illuminance.total_cmp(&b.0.illuminance));
    lighting.sun = brightest.map(|(light, transform, ..)| {
        Sun::new(transform.back().to_array(), exposed(light.color, light.illuminance / PI))
    });
    lighting
}

#[cfg(feature = "pbr")]
fn fog(fog: &DistanceFog) -> Option<Fog> {
    use pyrelight::Falloff;

    let color = fog.color.to_linear();
    let falloff = match fog.falloff {
        FogFalloff::Linear { start, end } => Falloff::Linear { start, end: end.max(start) },
        FogFalloff::Exponential { density } => Falloff::Exponential { density },
        FogFalloff::ExponentialSquared { density } => Falloff::ExponentialSquared { density },
        FogFalloff::Atmospheric { extinction, .. } => {
            Falloff::Exponential { density: extinction.element_sum() / 3.0 }
        }
    };
    let mut fog = Fog::new(color.to_f32_array_no_alpha(), falloff);
    fog.opacity = color.alpha.min(1.0);
    (color.alpha > 0.0).then_some(fog)
}
