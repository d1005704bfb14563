//! All the fires of one frame: a world's own, and those of its front.

use std::{borrow::Cow, sync::Arc};

use super::{blocks::wall_fires, effects::FrontEffects, lights::pooled, props::prop_fires};
use crate::{
    base::{camera::Camera, error::Result},
    fire::{FireId, Fires, particles::Light},
    game::spread::Wildfire,
    scene::{Atlas, Scene},
};

/// Metres between the front's pooled lights, at a `scale` of 1.
const LIGHT_SPACING: f32 = 6.0;

pub(in crate::world) struct FrameFires<'a> {
    pub fires: Cow<'a, Fires>,
    light_spacing: f32,
}

impl<'a> FrameFires<'a> {
    pub fn without_front(fires: &'a Fires) -> Self {
        Self { fires: Cow::Borrowed(fires), light_spacing: LIGHT_SPACING }
    }

    pub fn new(
        own: &'a Fires,
        (wildfire, front): (&Wildfire, &FrontEffects),
        (scene, atlases): (&Scene, &[Arc<Atlas>]),
        camera: &Camera,
    ) -> Result<Self> {
        let mut derived = wall_fires(wildfire, front, camera);
        derived.extend(prop_fires((wildfire, front), (scene, atlases), camera));
        if derived.is_empty() {
            return Ok(Self::without_front(own));
        }
        let (mut fires, mut settings) = (own.clone(), own.settings().clone());
        // An older record of importance would be of other fires than these.
        settings.detail.refresh = 1;
        fires.set_settings(settings)?;
        for (key, mut emitter) in derived {
            (emitter.seed, emitter.light) = (Some(u64::MAX - u64::from(key.0)), front.light);
            fires.insert_derived(key.0, emitter);
        }
        Ok(Self { fires: Cow::Owned(fires), light_spacing: LIGHT_SPACING * front.scale })
    }

    /// The lights for sprites, given those of each fire.
    pub fn pool_lights(&self, mut lights: Vec<Light>) -> Vec<Light> {
        let front = lights.split_off(lights.partition_point(|it| it.fire < FireId::FIRST_DERIVED));
        lights.extend(pooled(&front, self.light_spacing));
        lights
    }
}
