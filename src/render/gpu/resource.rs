//! What shaders are given: buffers and textures that keep count of their bytes, and samplers.

use std::{
    ops::Deref,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use wgpu::{TextureFormat, TextureUsages};

/// Work recorded since the start of the frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counters {
    pub dispatches: u32,
    pub draws: u32,
    pub submissions: u32,
    /// Buffers, textures, pipelines and bind groups.
    pub created: u32,
    /// Of our own buffers and textures.
    pub cleared_bytes: u64,
}

/// Anything that a shader can be given.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Resource {
    Buffer { buffer: wgpu::Buffer, offset: u64, size: Option<wgpu::BufferSize> },
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl From<&wgpu::TextureView> for Resource {
    fn from(view: &wgpu::TextureView) -> Self {
        Self::Texture(view.clone())
    }
}

#[derive(Default)]
pub(super) struct ByteCounter(Arc<AtomicU64>);

/// Takes its bytes off the count when dropped.
pub(super) struct Counted(Arc<AtomicU64>, u64);

impl ByteCounter {
    pub fn total(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }

    pub fn enter(&self, bytes: u64) -> Counted {
        self.0.fetch_add(bytes, Ordering::Relaxed);
        Counted(self.0.clone(), bytes)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.fetch_sub(self.1, Ordering::Relaxed);
    }
}

pub(crate) struct Buffer {
    pub(super) buffer: wgpu::Buffer,
    pub(super) _counted: Counted,
}

impl Deref for Buffer {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.buffer
    }
}

impl From<&Buffer> for Resource {
    fn from(buffer: &Buffer) -> Self {
        Self::Buffer { buffer: buffer.buffer.clone(), offset: 0, size: None }
    }
}

pub(crate) struct Texture {
    pub view: wgpu::TextureView,
    pub(super) _counted: Counted,
}

impl Texture {
    pub fn size(&self) -> [u32; 2] {
        [self.view.texture().width(), self.view.texture().height()]
    }
}

impl From<&Texture> for Resource {
    fn from(texture: &Texture) -> Self {
        Self::from(&texture.view)
    }
}

pub(super) fn descriptor(
    label: &str,
    [width, height]: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}
