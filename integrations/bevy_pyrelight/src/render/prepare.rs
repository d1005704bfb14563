//! Brings the particles to the frame's time.

use std::collections::BTreeMap;

use bevy::{
    camera::visibility::RenderLayers,
    ecs::entity::EntityHashMap,
    prelude::*,
    render::renderer::{RenderDevice, RenderQueue},
};
use pyrelight::{Fires, Renderer, effect::Blend};

use super::{
    extract::{Frame, Surroundings},
    pipelines::{Pipelines, WaitsForPipelines},
    view::{Past, View, ViewItem},
};
use crate::report::Faults;

#[derive(Resource)]
pub(super) struct Renderers {
    /// It draws nothing, and holds the pipelines that the others share.
    parent: Renderer,
    pipelines: Pipelines,
    /// Cameras with the same layers see the same fires, and share their particles.
    pub by_layers: BTreeMap<RenderLayers, Renderer>,
    /// The views that have fire to draw in this frame.
    pub views: EntityHashMap<Prepared>,
    /// By the camera, and the step that failed.
    pub faults: Faults<(Entity, &'static str)>,
}

#[derive(Clone, Copy)]
pub(super) struct Prepared {
    /// Among the cameras of its renderer.
    pub index: usize,
    pub past: Past,
    /// Whether the scene is copied through heat haze.
    pub is_bent: bool,
    camera: pyrelight::Camera,
}

impl FromWorld for Renderers {
    fn from_world(world: &mut World) -> Self {
        let (device, queue) = (world.resource::<RenderDevice>(), world.resource::<RenderQueue>());
        let (pipelines, by_layers, views, faults) = default();
        Self {
            parent: Renderer::new(device.wgpu_device(), queue),
            pipelines,
            by_layers,
            views,
            faults,
        }
    }
}

struct Member<'a> {
    view: ViewItem<'a, 'a>,
    around: &'a Surroundings,
    camera: pyrelight::Camera,
}

pub(super) fn prepare(
    mut renderers: ResMut<Renderers>,
    frame: Res<Frame>,
    views: Query<View>,
    (device, queue, waits): (Res<RenderDevice>, Res<RenderQueue>, Res<WaitsForPipelines>),
) {
    let mut groups: BTreeMap<&RenderLayers, Vec<Member>> = BTreeMap::new();
    for view in &views {
        let Some(around) = frame.cameras.get(&view.entity) else { continue };
        if let Some(camera) = renderers.note(around, "check", view.fire_camera()) {
            groups.entry(&around.layers).or_default().push(Member { view, around, camera });
        }
    }
    renderers.parent.set_resolution(frame.resolution);
    renderers.pipelines.forget_dropped();
    let (mut old, last) =
        (std::mem::take(&mut renderers.by_layers), std::mem::take(&mut renderers.views));
    for (layers, mut members) in groups {
        members.sort_by_key(|member| member.view.camera.order);
        let fires = renderers.drawable(&frame, &members, waits.0);
        let mut renderer = old.remove(layers).unwrap_or_else(|| renderers.parent.fork());
        renderer.set_resolution(frame.resolution);
        let cameras: Vec<_> = members.iter().map(|member| member.camera).collect();
        let mut encoder = device.create_command_encoder(&default());
        let lit = renderer.set_lighting(members[0].around.lighting);
        let prepared = lit.and_then(|()| renderer.prepare(&mut encoder, &fires, &cameras));
        queue.submit([encoder.finish()]);
        renderers.by_layers.insert(layers.clone(), renderer);
        if renderers.note(members[0].around, "prepare", prepared).is_none()
            || fires.ids().next().is_none()
        {
            continue;
        }
        let mut emitters = fires.ids().filter_map(|id| fires.get(id));
        let has_haze =
            emitters.any(|it| it.effect.layers.iter().any(|layer| layer.blend == Blend::Haze));
        for (index, Member { view, around, camera }) in members.into_iter().enumerate() {
            let past = (last.get(&view.entity).map_or(camera, |last| last.camera), frame.seconds);
            let is_bent = has_haze && view.can_bend(around);
            renderers.views.insert(view.entity, Prepared { index, past, is_bent, camera });
        }
    }
}

impl Renderers {
    pub fn note<T>(
        &mut self,
        &Surroundings { entity, .. }: &Surroundings,
        step: &'static str,
        result: Result<T, impl std::fmt::Display>,
    ) -> Option<T> {
        self.faults.note((entity, step), format_args!("camera {entity} cannot draw fire"), result)
    }

    /// The fires that are visible to these cameras, and whose pipelines are ready.
    fn drawable(&mut self, frame: &Frame, members: &[Member], waits: bool) -> Fires {
        let targets = members.iter().flat_map(|Member { view, around, camera }| {
            let (color, past) = (&**view.target.main_texture_view(), (*camera, 0.0));
            let near = |backdrop| view.near_target((color, backdrop), around, past);
            // Any effect may come to share the view with one that has haze.
            let bent =
                view.can_bend(around).then(|| near(Some(&**view.target.main_texture_other_view())));
            [view.far_target(around, past), Some(near(None)), bent].into_iter().flatten()
        });
        let targets: Vec<_> = targets.collect();
        let mut is_ready = |effect| {
            // Every target is asked, so that all compile at once.
            let context = (&self.parent, frame, waits);
            targets.iter().filter(|it| !self.pipelines.is_ready(context, effect, it)).count() == 0
        };
        for effect in &frame.loaded {
            is_ready(effect);
        }
        let mut fires = frame.fires.clone();
        for (&id, burning) in &frame.burning {
            let is_seen = burning.layers.intersects(&members[0].around.layers);
            if !(is_seen && is_ready(&burning.effect) && burning.is_visible) {
                fires.remove(id);
            }
        }
        fires
    }
}
