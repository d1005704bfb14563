//! Makes Bevy's depth textures readable.

use bevy::{
    prelude::*,
    render::{renderer::RenderDevice, texture::TextureCache, view::ViewDepthStencilTexture},
};
use wgpu::TextureUsages;

pub(super) fn expose_3d(mut cameras: Query<&mut Camera3d>) {
    for mut camera in &mut cameras {
        let usages = TextureUsages::from(camera.depth_texture_usages);
        camera.depth_texture_usages = (usages | TextureUsages::TEXTURE_BINDING).into();
    }
}

/// A 2D camera has no setting for it, so its texture is swapped for a readable twin.
pub(super) fn expose_2d(
    mut views: Query<&mut ViewDepthStencilTexture, With<Camera2d>>,
    mut cache: ResMut<TextureCache>,
    device: Res<RenderDevice>,
) {
    for mut depth in &mut views {
        let texture = depth.texture();
        if texture.usage().contains(TextureUsages::TEXTURE_BINDING) {
            continue;
        }
        let descriptor = wgpu::TextureDescriptor {
            label: Some("readable_2d_depth"),
            size: texture.size(),
            mip_level_count: 1,
            sample_count: texture.sample_count(),
            dimension: texture.dimension(),
            format: texture.format(),
            usage: texture.usage() | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        *depth = ViewDepthStencilTexture::new(cache.get(&device, descriptor), Some(0.0), None);
    }
}
