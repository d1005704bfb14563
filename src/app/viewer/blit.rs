//! Draws what lies under egui's widgets: the panels' background and the scene's picture.
//!
//! egui could paint both, but its shader costs a software driver more for that many pixels than the
//! whole fire does.

use super::ui::theme::PANEL;

pub struct Blit {
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    /// What to clear the window to.
    pub clear_color: wgpu::Color,
}

impl Blit {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let source =
            concat!(include_str!("../../../shaders/common.wgsl"), include_str!("blit.wgsl"));
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("blit"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("blit"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(if format.is_srgb() { "decoded" } else { "plain" }),
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let clear_color = match format.is_srgb() {
            true => egui::Rgba::from(PANEL).to_array(),
            false => PANEL.to_normalized_gamma_f32(),
        };
        let [r, g, b, a] = clear_color.map(f64::from);
        Self { pipeline, sampler, clear_color: wgpu::Color { r, g, b, a } }
    }

    /// Draws `picture` over `place`, which is in pixels.
    pub fn draw(
        &self,
        device: &wgpu::Device,
        pass: &mut wgpu::RenderPass<'_>,
        picture: &wgpu::TextureView,
        place: egui::Rect,
    ) {
        if !place.is_positive() {
            return;
        }
        let resources = [
            wgpu::BindingResource::TextureView(picture),
            wgpu::BindingResource::Sampler(&self.sampler),
        ];
        let entries = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("blit"),
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &entries.collect::<Vec<_>>(),
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_viewport(place.min.x, place.min.y, place.width(), place.height(), 0.0, 1.0);
        pass.draw(0..3, 0..1);
    }
}
