//! Copies of a scene that move alike and show one part of its light.

use std::{collections::HashMap, sync::Arc};

use glam::Vec3;

use crate::{
    fire::{
        Sun,
        effect::{Blend, Curve, Effect, Layer},
    },
    scene::Scene,
};

/// Only smoke shows, and the fire does not light it.
pub(super) fn smoke(scene: &Scene) -> Scene {
    let mut scene = unlit(scene, |layer| {
        if layer.blend != Blend::Smoke {
            layer.alpha = 0.0.into();
        }
    });
    (scene.post.exposure, scene.post.bloom) = (1.0, 0.0);
    scene
}

/// The colour of the lightest smoke, in linear RGB; `None` if there is no smoke.
pub(super) fn albedo(smoke: &Scene) -> Option<Vec3> {
    let albedos = smoke.emitters.iter().flat_map(|placed| {
        let absorbing = placed.emitter.effect.layers.iter().filter(|it| it.enabled && it.absorbs());
        absorbing.map(|layer| match &layer.soot {
            Some(soot) => Vec3::from(soot.albedo),
            None => {
                lightest(&layer.color) * layer.brightness.mean * Vec3::from(placed.emitter.tint)
            }
        })
    });
    albedos.max_by(|a, b| a.element_sum().total_cmp(&b.element_sum()))
}

/// Only the fire's own light shows, as smoke hides and scatters it.
pub(super) fn emission(scene: &Scene) -> Scene {
    unlit(scene, |_| ())
}

/// Whether any layer of the scene has a temperature.
pub(super) fn has_temperature(scene: &Scene) -> bool {
    let mut layers = scene.emitters.iter().flat_map(|placed| &placed.emitter.effect.layers);
    layers.any(|layer| layer.enabled && is_hot(layer))
}

/// Only layers with a temperature shine, in a black body's own hue. If there is none, all keep theirs.
pub(super) fn black_bodies(scene: &Scene) -> Scene {
    let any_is_hot = has_temperature(scene);
    let mut scene = unlit(scene, |layer| {
        if layer.blend == Blend::Smoke || any_is_hot && !is_hot(layer) {
            layer.color = [0.0; 3].into();
        } else if any_is_hot {
            let keys = layer.color.to_keys().into_iter();
            layer.color = Curve::keys(
                keys.map(|key| (key.at, [Vec3::from(key.value.mean).max_element(); 3])),
            );
        }
        if let Some(soot) = &mut layer.soot {
            soot.albedo = [0.0; 3];
        }
        if layer.blend == Blend::Screen {
            layer.blend = Blend::Add;
        }
        (layer.display, layer.glow) = (false, 0.0.into());
    });
    for emitter in scene.emitters.iter_mut().map(|placed| &mut placed.emitter) {
        (emitter.tint, emitter.saturation, emitter.keys.tint) = ([1.0; 3], 1.0, Vec::new());
    }
    scene.post.bloom = 0.0;
    scene
}

fn is_hot(layer: &Layer) -> bool {
    layer.temperature.is_some() || layer.flow.as_ref().is_some_and(|it| it.temperature.is_some())
}

fn lightest(color: &Curve<[f32; 3]>) -> Vec3 {
    color.to_keys().iter().map(|key| Vec3::from(key.value.mean)).fold(Vec3::ZERO, Vec3::max)
}

/// With a black sun and sky, and with `edit` made to each layer. A layer that covers becomes smoke,
/// since only smoke can be lit.
fn unlit(scene: &Scene, edit: impl Fn(&mut Layer)) -> Scene {
    let mut scene = scene.clone();
    let mut edited: HashMap<*const Effect, Arc<Effect>> = HashMap::new();
    for effect in scene.emitters.iter_mut().map(|placed| &mut placed.emitter.effect) {
        let copy = edited.entry(Arc::as_ptr(effect)).or_insert_with(|| {
            let mut copy = Effect::clone(effect);
            for layer in copy.layers.iter_mut().filter(|layer| layer.blend != Blend::Haze) {
                if layer.blend == Blend::Alpha {
                    (layer.blend, layer.display) = (Blend::Smoke, false);
                }
                edit(layer);
            }
            Arc::new(copy)
        });
        *effect = copy.clone();
    }
    let lighting = &mut scene.lighting.outside;
    (lighting.ambient, lighting.sun) = ([0.0; 3], Some(Sun::new([0.0, 1.0, 0.0], [0.0; 3])));
    scene
}
