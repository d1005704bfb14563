//! A point light for each fire.

use std::{collections::HashMap, f32::consts::PI};

use bevy::{
    camera::{Exposure, visibility::RenderLayers},
    math::DVec3,
    prelude::*,
};
use pyrelight::{FireId, limits::MAX_POSITION};

use crate::simulation::Simulation;

/// A light's range ends where a white surface would show less than this.
const FAINTEST: f32 = 0.001;

/// Marks the point light of a fire. It is an entity of its own, since it outlives the fire's.
#[derive(Component, Clone, Copy, Debug)]
pub struct FireLight(FireId);

pub(crate) fn follow_fires(
    mut commands: Commands,
    simulation: Res<Simulation>,
    cameras: Query<(&Camera, Option<&Exposure>), With<Camera3d>>,
    mut lights: Query<(
        Entity,
        &FireLight,
        (&mut PointLight, &mut Transform, &mut GlobalTransform, &mut RenderLayers),
    )>,
) {
    // A flame's brightness does not follow the exposure, so neither may the light that it casts.
    let active = cameras.iter().filter(|(camera, _)| camera.is_active);
    let exposure = active.min_by_key(|(camera, _)| camera.order).map(|(_, exposure)| exposure);
    let exposure = exposure.map(|exposure| exposure.copied().unwrap_or_default().exposure());
    let mut wanted = exposure.map_or_else(HashMap::new, |it| point_lights(&simulation, it));
    for (entity, &FireLight(id), (mut light, mut transform, mut global, mut layers)) in &mut lights
    {
        let Some((new_light, place, new_layers)) = wanted.remove(&id) else {
            commands.entity(entity).try_despawn();
            continue;
        };
        (*light, *transform, *global) = (new_light, place, place.into());
        layers.set_if_neq(new_layers);
    }
    for (id, (light, place, layers)) in wanted {
        commands.spawn((FireLight(id), light, place, GlobalTransform::from(place), layers));
    }
}

fn point_lights(
    simulation: &Simulation,
    exposure: f32,
) -> HashMap<FireId, (PointLight, Transform, RenderLayers)> {
    let lights = simulation.fires.lights_reaching([0.0; 3], 2.0 * MAX_POSITION, FAINTEST);
    let lights = lights.into_iter().filter(|light| light.power > 0.0).filter_map(|light| {
        let burning = simulation.burning.get(&light.fire).filter(|burning| burning.is_visible)?;
        let point = PointLight {
            color: LinearRgba::from_f32_array_no_alpha(light.color).into(),
            intensity: 4.0 * PI * light.power / exposure,
            range: (light.power / (PI * FAINTEST)).sqrt(),
            radius: light.radius,
            shadow_maps_enabled: burning.casts_shadows,
            ..default()
        };
        let place = Transform::from_translation(DVec3::from(light.position).as_vec3());
        Some((light.fire, (point, place, burning.layers.clone())))
    });
    lights.collect()
}
