//! Draws the fire into a view.

use bevy::{
    prelude::*,
    render::renderer::{RenderContext, ViewQuery},
};

use super::{
    extract::{Frame, Surroundings},
    prepare::{Prepared, Renderers},
    view::View,
};

pub(super) fn behind_glass(
    view: ViewQuery<View>,
    frame: Res<Frame>,
    mut renderers: ResMut<Renderers>,
    mut context: RenderContext,
) {
    let view = view.into_inner();
    if let Some((around, Prepared { index, past, .. })) = prepared(&renderers, &frame, view.entity)
        && let Some(target) = view.far_target(around, past)
        && let Some(renderer) = renderers.by_layers.get_mut(&around.layers)
    {
        // `over_scene` meets the same fault, and reports it.
        let _ = renderer.draw(context.command_encoder(), index, &target);
    }
}

pub(super) fn over_scene(
    view: ViewQuery<View>,
    frame: Res<Frame>,
    mut renderers: ResMut<Renderers>,
    mut context: RenderContext,
) {
    let view = view.into_inner();
    let Some((around, Prepared { index, past, is_bent, .. })) =
        prepared(&renderers, &frame, view.entity)
    else {
        return;
    };
    let Some(renderer) = renderers.by_layers.get_mut(&around.layers) else { return };
    let (scene, other) = (view.target.main_texture_view(), view.target.main_texture_other_view());
    let textures = if is_bent { (&**other, Some(&**scene)) } else { (&**scene, None) };
    let target = view.near_target(textures, around, past);
    let drawn = renderer.draw(context.command_encoder(), index, &target);
    // The two textures swap only now, so that a failure leaves the scene where it was.
    if renderers.note(around, "draw", drawn).is_some() && is_bent {
        view.target.post_process_write();
    }
}

fn prepared<'a>(
    renderers: &Renderers,
    frame: &'a Frame,
    view: Entity,
) -> Option<(&'a Surroundings, Prepared)> {
    Some((frame.cameras.get(&view)?, *renderers.views.get(&view)?))
}
