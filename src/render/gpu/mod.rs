//! A thin layer over wgpu: shaders by name, cached pipelines and bind groups, timers, read-back.

mod adapter;
mod commands;
mod memory;
mod pipeline;
mod readback;
mod shader;
mod table;
mod timer;
mod uniforms;

use std::{
    pin::pin,
    task::{Context, Poll, Waker},
};

pub use adapter::{adapters, open_device, useful_features};
pub(crate) use commands::{Commands, ComputePass};
pub(crate) use memory::{Buffer, Growing, Texture};
pub(crate) use pipeline::{Raster, Resource};
pub(crate) use readback::{Mapping, Readback, wait};
pub(crate) use shader::{Program, Shaders, Variant, program};
pub(crate) use table::Table;
pub use timer::{PassTime, Timings};

use crate::base::error::{Error, Result};

/// A device, and everything that is kept for it between frames.
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub counters: Counters,
    pub timer: Option<timer::Timer>,
    pipelines: pipeline::Pipelines,
    uniforms: uniforms::Uniforms,
    ledger: memory::Ledger,
    blanks: [wgpu::TextureView; 2],
    bilinear: wgpu::Sampler,
}

/// Work recorded since the start of the frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counters {
    pub dispatches: u32,
    pub draws: u32,
    /// Buffers, textures, pipelines and bind groups.
    pub created: u32,
}

impl Gpu {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        let blanks =
            [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::R32Uint].map(|format| {
                let blank =
                    device.create_texture(&memory::descriptor("blank", [1, 1], format, usage));
                blank.create_view(&Default::default())
            });
        Self {
            device: device.clone(),
            queue: queue.clone(),
            limits: device.limits(),
            counters: Counters::default(),
            timer: None,
            pipelines: pipeline::Pipelines::default(),
            uniforms: uniforms::Uniforms::default(),
            ledger: memory::Ledger::default(),
            blanks,
            bilinear: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
        }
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

    /// Records into the caller's encoder.
    pub fn record<T>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        record: impl FnOnce(&mut Commands<'_>) -> Result<T>,
    ) -> Result<T> {
        let scope = ErrorScopes::new(&self.device);
        let value = record(&mut Commands { gpu: self, encoder });
        let flushed = self.uniforms.flush(&self.queue);
        // A failed allocation explains whatever went wrong after it, so it is reported first.
        scope.finish().and(flushed).and(value)
    }

    /// Records and submits at once, so the work runs before any encoder that is still open.
    pub fn submit<T>(&mut self, record: impl FnOnce(&mut Commands<'_>) -> Result<T>) -> Result<T> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let value = self.record(&mut encoder, record)?;
        let scope = ErrorScopes::new(&self.device);
        self.queue.submit([encoder.finish()]);
        scope.finish().map(|()| value)
    }

    /// A transparent texel, for a binding that the chosen variant does not read.
    pub fn blank(&self) -> Resource {
        Resource::from(&self.blanks[0])
    }

    /// The same, for a binding of unsigned integers.
    pub fn blank_integers(&self) -> Resource {
        Resource::from(&self.blanks[1])
    }

    /// A trilinear sampler that clamps at the edges.
    pub fn bilinear(&self) -> Resource {
        Resource::Sampler(self.bilinear.clone())
    }

    /// Bytes of buffers and textures in use.
    pub fn bytes(&self) -> u64 {
        self.ledger.total()
    }

    /// The most bytes that one storage binding can hold.
    pub fn largest_binding(&self) -> u64 {
        self.limits.max_storage_buffer_binding_size.min(self.limits.max_buffer_size)
    }

    /// Replaces the shader sources. Pipelines are rebuilt as they are next used.
    pub fn set_shaders(&mut self, shaders: Shaders) {
        self.pipelines = pipeline::Pipelines::new(shaders);
    }

    pub fn set_timing(&mut self, enabled: bool) {
        if enabled != self.timer.is_some() {
            self.timer = enabled.then(|| timer::Timer::new(&self.device));
        }
    }
}

/// Turns the errors of a stretch of wgpu calls into a value, where wgpu's default is a panic.
struct ErrorScopes {
    // Scopes must be popped innermost first, and fields are dropped in order.
    memory: wgpu::ErrorScopeGuard,
    validation: wgpu::ErrorScopeGuard,
}

impl ErrorScopes {
    fn new(device: &wgpu::Device) -> Self {
        let validation = device.push_error_scope(wgpu::ErrorFilter::Validation);
        Self { memory: device.push_error_scope(wgpu::ErrorFilter::OutOfMemory), validation }
    }

    /// Native backends answer at once. A browser answers later, and is not waited for.
    fn finish(self) -> Result<()> {
        let caught = [self.memory, self.validation].map(|scope| {
            match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(error) => error,
                Poll::Pending => None,
            }
        });
        caught.into_iter().flatten().next().map_or(Ok(()), |e| Err(Error::gpu(e.to_string())))
    }
}

fn device_lost() -> Error {
    Error::gpu("the device was lost")
}
