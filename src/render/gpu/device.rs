//! A device, and what is kept for it between frames.

use std::sync::Arc;

use super::{
    library::Library,
    pipeline,
    resource::{self, Counters, Resource},
    shader::Shaders,
    timer, uniforms,
};

/// A device, and everything that is kept for it between frames.
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub is_software: bool,
    pub counters: Counters,
    pub timer: Option<timer::Timer>,
    pub(super) pipelines: pipeline::Pipelines,
    pub(super) uniforms: uniforms::Uniforms,
    pub(super) byte_counter: resource::ByteCounter,
    blanks: [wgpu::TextureView; 2],
    blank_volumes: [wgpu::TextureView; 2],
    bilinear: wgpu::Sampler,
}

impl Gpu {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        let blanks =
            [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::R32Uint].map(|format| {
                let blank =
                    device.create_texture(&resource::descriptor("blank", [1, 1], format, usage));
                blank.create_view(&Default::default())
            });
        let blank_volumes =
            [wgpu::TextureDimension::D3, wgpu::TextureDimension::D2].map(|dimension| {
                let mut descriptor =
                    resource::descriptor("blank", [1, 1], wgpu::TextureFormat::Rgba8Unorm, usage);
                (descriptor.dimension, descriptor.size.depth_or_array_layers) = (dimension, 2);
                device.create_texture(&descriptor).create_view(&Default::default())
            });
        Self {
            blank_volumes,
            device: device.clone(),
            queue: queue.clone(),
            limits: device.limits(),
            is_software: device.adapter_info().device_type == wgpu::DeviceType::Cpu,
            counters: Counters::default(),
            timer: None,
            pipelines: pipeline::Pipelines::new(Library::new(device, Shaders::default())),
            uniforms: uniforms::Uniforms::default(),
            byte_counter: resource::ByteCounter::default(),
            blanks,
            bilinear: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
        }
    }

    /// Another for the same device, which shares the compiled pipelines and nothing else.
    pub fn fork(&self) -> Self {
        let pipelines = pipeline::Pipelines::new(self.library().clone());
        Self { pipelines, ..Self::new(&self.device, &self.queue) }
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.pipelines.library
    }

    /// Starts a frame. The commands of the one before must have been submitted.
    pub fn begin_frame(&mut self) {
        self.counters = Counters::default();
        self.uniforms.rewind();
        self.pipelines.forget_unused_groups();
        if let Some(timer) = &mut self.timer {
            timer.reset();
        }
    }

    /// A transparent texel, for a binding that the chosen variant does not read.
    pub fn blank(&self) -> Resource {
        Resource::from(&self.blanks[0])
    }

    /// The same, for a binding of unsigned integers.
    pub fn blank_integers(&self) -> Resource {
        Resource::from(&self.blanks[1])
    }

    /// The same, for a 3D texture.
    pub fn blank_volume(&self) -> Resource {
        Resource::from(&self.blank_volumes[0])
    }

    /// The same, for an array of textures.
    pub fn blank_array(&self) -> Resource {
        Resource::from(&self.blank_volumes[1])
    }

    /// A trilinear sampler that clamps at the edges.
    pub fn bilinear(&self) -> Resource {
        Resource::Sampler(self.bilinear.clone())
    }

    /// Bytes of buffers and textures in use.
    pub fn bytes(&self) -> u64 {
        self.byte_counter.total()
    }

    /// The most bytes that one storage binding can hold.
    pub fn largest_binding(&self) -> u64 {
        self.limits.max_storage_buffer_binding_size.min(self.limits.max_buffer_size)
    }

    /// Replaces the shader sources. Pipelines are rebuilt as they are next used.
    pub fn set_shaders(&mut self, shaders: Shaders) {
        self.pipelines = pipeline::Pipelines::new(Library::new(&self.device, shaders));
    }

    pub fn set_timing(&mut self, enabled: bool) {
        if enabled != self.timer.is_some() {
            self.timer = enabled.then(|| timer::Timer::new(&self.device));
        }
    }
}
