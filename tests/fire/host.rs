//! What a host does round the renderer: its textures, its submissions and its read-back.

use half::f16;
use pyrelight::{Camera, Fires, Image, Post, Result, Target};
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::support::{Gpu, SIZE};

pub const FLOAT: TextureFormat = TextureFormat::Rgba16Float;

/// Plain linear light over transparent black.
pub fn linear_target(color: &TextureView) -> Target<'_> {
    let mut target = Target::new(color);
    (target.post, target.clear) = (Post::LINEAR, Some([0.0; 4]));
    target
}

impl Gpu {
    pub fn texture(&self, format: TextureFormat, samples: u32) -> TextureView {
        let mut usage = TextureUsages::RENDER_ATTACHMENT;
        usage.set(TextureUsages::TEXTURE_BINDING, samples == 1 || format.has_depth_aspect());
        if samples == 1 && format.has_color_aspect() {
            usage |= TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        }
        self.texture_with(format, samples, SIZE, usage)
    }

    pub fn texture_with(
        &self,
        format: TextureFormat,
        sample_count: u32,
        [width, height]: [u32; 2],
        usage: TextureUsages,
    ) -> TextureView {
        let texture = self.device().create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Fills a depth buffer with one value.
    pub fn clear_depth(&self, view: &TextureView, depth: f32) {
        let mut encoder = self.device().create_command_encoder(&Default::default());
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(depth),
                    store: wgpu::StoreOp::Store,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        self.queue().submit([encoder.finish()]);
    }

    /// One frame of a host. It submits its encoder even after an error, as it has work of its own there.
    pub fn frame(&mut self, fires: &Fires, views: &[(Camera, Target<'_>)]) -> Result<()> {
        let mut encoder = self.device().create_command_encoder(&Default::default());
        let cameras: Vec<_> = views.iter().map(|(camera, _)| *camera).collect();
        let renderer = self.renderer();
        let recorded = renderer.prepare(&mut encoder, fires, &cameras).and_then(|()| {
            let mut views = views.iter().enumerate();
            views.try_for_each(|(view, (_, target))| renderer.draw(&mut encoder, view, target))
        });
        let scope = self.device().push_error_scope(wgpu::ErrorFilter::Validation);
        self.queue().submit([encoder.finish()]);
        let error = pollster::block_on(scope.pop());
        assert!(error.is_none(), "the host's encoder was spoilt: {error:?}");
        recorded
    }

    /// The stored values, from 0 to 1 unless they are floats, in the order red, green, blue, alpha.
    pub fn read(&self, view: &TextureView) -> Image<f32> {
        let texture = view.texture();
        let pitch = texture.width() * texture.format().block_copy_size(None).unwrap();
        let buffer = self.device().create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (pitch * texture.height()).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
        let mut encoder = self.device().create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.queue().submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();

        let bytes = buffer.get_mapped_range(..).unwrap();
        let decode = |texel: &[u8]| match texture.format().remove_srgb_suffix() {
            TextureFormat::Rgba8Unorm => [0, 1, 2, 3].map(|i| f32::from(texel[i]) / 255.0),
            TextureFormat::Bgra8Unorm => [2, 1, 0, 3].map(|i| f32::from(texel[i]) / 255.0),
            TextureFormat::Rgb10a2Unorm => {
                let bits: u32 = bytemuck::pod_read_unaligned(texel);
                [0, 10, 20, 22].map(|shift| (bits >> shift & 1023) as f32 / 1023.0)
            }
            TextureFormat::Rgba32Float => bytemuck::pod_read_unaligned(texel),
            _ => bytemuck::pod_read_unaligned::<[f16; 4]>(texel).map(f32::from),
        };
        let pixels = bytes.chunks((pitch / texture.width()) as usize).map(decode).collect();
        Image::new(texture.width(), texture.height(), pixels).unwrap()
    }
}
