//! One of Bevy's views, as Pyrelight's camera and targets.

use bevy::{
    camera::{CompositingSpace, MainPassResolutionOverride},
    core_pipeline::prepass::ViewPrepassTextures,
    ecs::query::QueryData,
    prelude::*,
    render::{
        camera::ExtractedCamera,
        view::{ExtractedView, ResolvedCompositingSpace, ViewDepthStencilTexture, ViewTarget},
    },
};
use pyrelight::{MotionVectors, Post, Target};

use super::extract::Surroundings;

#[derive(QueryData)]
pub(super) struct View {
    pub entity: Entity,
    pub camera: &'static ExtractedCamera,
    view: &'static ExtractedView,
    pub target: &'static ViewTarget,
    depth: &'static ViewDepthStencilTexture,
    space: Option<&'static ResolvedCompositingSpace>,
    prepass: Option<&'static ViewPrepassTextures>,
    smaller: Option<&'static MainPassResolutionOverride>,
}

/// The camera of the last frame, and the seconds since.
pub(super) type Past = (pyrelight::Camera, f32);

impl ViewItem<'_, '_> {
    pub fn fire_camera(&self) -> Result<pyrelight::Camera, &'static str> {
        match ResolvedCompositingSpace::space(self.space) {
            Some(CompositingSpace::Oklab) => return Err("light cannot be added in Oklab"),
            Some(CompositingSpace::Srgb) if self.camera.hdr => {
                return Err("with Hdr, its CompositingSpace must be Linear");
            }
            _ => {}
        }
        let matrices = [self.view.world_from_view.to_matrix().inverse(), self.view.clip_from_view];
        if !matrices.iter().all(|matrix| matrix.as_dmat4().determinant().is_normal()) {
            return Err("its transform and its projection must be finite and invertible");
        }
        let [view, projection] = matrices.map(|matrix| matrix.to_cols_array_2d());
        let size = self.smaller.map_or(self.view.viewport.zw(), |smaller| smaller.0);
        Ok(pyrelight::Camera::new(view, projection, size.into()))
    }

    /// Whether the scene may be copied through the heat haze, which takes the whole target.
    pub fn can_bend(&self, around: &Surroundings) -> bool {
        let is_whole = self.camera.viewport.is_none() && self.smaller.is_none();
        around.options.haze && self.camera.hdr && is_whole
    }

    /// For the fire beyond the glass, which is drawn amid the main pass.
    pub fn far_target(&self, around: &Surroundings, past: Past) -> Option<Target<'_>> {
        let (main, sampled) =
            (self.target.main_texture_view(), self.target.sampled_main_texture_view());
        let mut target = self.target(sampled.unwrap_or(main), around, past);
        target.resolve = sampled.and(Some(&**main));
        target.range = Some([glass_depth(around)?, f32::INFINITY]);
        Some(target)
    }

    /// For the rest. After the main pass, MSAA has been resolved. A `backdrop` is the main
    /// texture that is not `color`.
    pub fn near_target<'a>(
        &'a self,
        (color, backdrop): (&'a wgpu::TextureView, Option<&'a wgpu::TextureView>),
        around: &Surroundings,
        past: Past,
    ) -> Target<'a> {
        let mut target = self.target(color, around, past);
        target.backdrop = backdrop;
        target.range = glass_depth(around).map(|depth| [f32::NEG_INFINITY, depth]);
        target
    }

    fn target<'a>(
        &'a self,
        color: &'a wgpu::TextureView,
        around: &Surroundings,
        (previous, seconds): Past,
    ) -> Target<'a> {
        let mut target = Target::new(color);
        // Without HDR, Bevy has tone-mapped each mesh as it drew it, and has no bloom.
        target.post = if self.camera.hdr { Post::LINEAR } else { Post::default() };
        target.linear = ResolvedCompositingSpace::space(self.space) != Some(CompositingSpace::Srgb);
        target.transparent = true;
        target.corner = Some(self.view.viewport.xy().into());
        target.depth =
            self.depth.attachment.depth_stencil_views().depth_only_view().map(|it| &**it);
        target.fog = around.fog;
        let vectors = self.prepass.and_then(ViewPrepassTextures::motion_vectors_view);
        let vectors = vectors.filter(|vectors| vectors.texture().sample_count() == 1);
        target.motion = vectors.map(|vectors| MotionVectors::new(vectors, previous, seconds));
        target
    }
}

fn glass_depth(around: &Surroundings) -> Option<f32> {
    around.options.glass_depth.filter(|_| around.is_3d)
}
