//! Making buffers and textures.

use wgpu::{BufferSize, BufferUsages, TextureFormat, TextureUsages};

use super::{
    device::Gpu,
    resource::{Buffer, Resource, Texture, descriptor},
    uniforms::{BLOCK_BYTES, MOST_BLOCKS},
};
use crate::base::error::{Error, Result};

impl Gpu {
    /// Places `value` in a uniform buffer for the rest of this frame.
    pub fn uniform<T: bytemuck::Pod>(&mut self, value: &T) -> Resource {
        let bytes = bytemuck::bytes_of(value);
        let alignment = self.limits.min_uniform_buffer_offset_alignment as usize;
        let padded = bytes.len().next_multiple_of(alignment);
        let arena = &mut self.uniforms;
        if arena.flushed + arena.pending.len() + padded > BLOCK_BYTES {
            arena.write(&self.queue);
            (arena.current, arena.flushed) = ((arena.current + 1) % MOST_BLOCKS, 0);
            if arena.current == 0 {
                arena.blocks.clear();
                self.pipelines.forget_groups();
            }
        }
        if arena.current == arena.blocks.len() {
            let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
            let block = self.buffer("uniforms", BLOCK_BYTES as u64, usage);
            self.uniforms.blocks.push(block);
        }
        let arena = &mut self.uniforms;
        let start = arena.pending.len();
        arena.pending.extend_from_slice(bytes);
        arena.pending.resize(start + padded, 0);
        Resource::Buffer {
            buffer: (*arena.blocks[arena.current]).clone(),
            offset: (arena.flushed + start) as u64,
            size: BufferSize::new(bytes.len().next_multiple_of(16) as u64),
        }
    }

    pub fn buffer(&mut self, label: &str, size: u64, usage: BufferUsages) -> Buffer {
        self.counters.created += 1;
        let label = Some(label);
        let descriptor = wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false };
        Buffer {
            buffer: self.device.create_buffer(&descriptor),
            _counted: self.byte_counter.enter(size),
        }
    }

    pub fn buffer_with(&mut self, label: &str, bytes: &[u8], usage: BufferUsages) -> Buffer {
        let buffer = self.buffer(label, bytes.len() as u64, usage | BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    /// Refuses a size that the device cannot hold.
    pub fn check_size(&self, label: &str, [width, height]: [u32; 2]) -> Result<()> {
        let side = self.limits.max_texture_dimension_2d;
        if width == 0 || height == 0 || width > side || height > side {
            return Err(Error::invalid(format!(
                "the {label} is {width}x{height}, but each side must be from 1 to {side} pixels"
            )));
        }
        Ok(())
    }

    /// A texture that shaders can read, besides `usage`.
    pub fn texture(
        &mut self,
        label: &str,
        size: [u32; 2],
        format: TextureFormat,
        usage: TextureUsages,
    ) -> Result<Texture> {
        self.check_size(label, size)?;
        Ok(self.create(&descriptor(label, size, format, usage | TextureUsages::TEXTURE_BINDING)))
    }

    /// The same in three dimensions, or with `D2` as an array of two or more layers.
    pub fn volume(
        &mut self,
        label: &str,
        dimension: wgpu::TextureDimension,
        [width, height, depth]: [u32; 3],
        format: TextureFormat,
        usage: TextureUsages,
    ) -> Result<Texture> {
        let side = self.limits.max_texture_dimension_3d;
        if width.max(height).max(depth) > side {
            return Err(Error::gpu(format!(
                "the {label} is {width}x{height}x{depth}, and the device holds at most {side} a side"
            )));
        }
        let mut descriptor =
            descriptor(label, [width, height], format, usage | TextureUsages::TEXTURE_BINDING);
        (descriptor.dimension, descriptor.size.depth_or_array_layers) = (dimension, depth);
        Ok(self.create(&descriptor))
    }

    /// A texture filled with `levels`, the first `size` large and each later one half as large.
    pub fn texture_with(
        &mut self,
        label: &str,
        size: [u32; 2],
        format: TextureFormat,
        levels: &[&[u8]],
    ) -> Result<Texture> {
        self.check_size(label, size)?;
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let mut descriptor = descriptor(label, size, format, usage);
        descriptor.mip_level_count = levels.len() as u32;
        let texture = self.create(&descriptor);
        for (mip_level, bytes) in (0..).zip(levels) {
            let extent = descriptor.size.mip_level_size(mip_level, wgpu::TextureDimension::D2);
            let bytes_per_row = Some(bytes.len() as u32 / extent.height);
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..texture.view.texture().as_image_copy() },
                bytes,
                wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
                extent,
            );
        }
        Ok(texture)
    }

    /// The texture in `slot`, made anew if it is missing or has another size.
    pub fn ensure<'a>(
        &mut self,
        slot: &'a mut Option<Texture>,
        label: &str,
        size: [u32; 2],
        format: TextureFormat,
        usage: TextureUsages,
    ) -> Result<&'a Texture> {
        let texture = match slot.take() {
            Some(texture) if texture.size() == size => texture,
            _ => self.texture(label, size, format, usage)?,
        };
        Ok(slot.insert(texture))
    }

    fn create(&mut self, descriptor: &wgpu::TextureDescriptor<'_>) -> Texture {
        self.counters.created += 1;
        let bytes = (0..descriptor.mip_level_count)
            .filter_map(|level| descriptor.mip_level_size(level))
            .map(|size| descriptor.format.theoretical_memory_footprint(size))
            .sum();
        let view = self.device.create_texture(descriptor).create_view(&Default::default());
        Texture { view, _counted: self.byte_counter.enter(bytes) }
    }
}

pub(super) fn check_binding(label: &str, bytes: u64, largest: u64) -> Result<()> {
    if bytes > largest {
        return Err(Error::gpu(format!(
            "the {label} need {bytes} bytes, and the device binds at most {largest}"
        )));
    }
    Ok(())
}

/// Whether `room` bytes hold `needed`, without wasting much.
pub(super) fn is_worth_keeping(room: u64, needed: u64) -> bool {
    (needed..=(needed * 8).max(1 << 20)).contains(&room)
}

/// A storage buffer whose size follows its use, loosely enough that a steady frame keeps it.
#[derive(Default)]
pub(crate) struct GrowingBuffer(Option<Buffer>);

impl GrowingBuffer {
    /// Holds one element of any array, which a binding must.
    const LEAST_BYTES: u64 = 1024;

    /// Room for `bytes`. The contents are lost if the buffer is replaced.
    pub fn reserve(&mut self, gpu: &mut Gpu, label: &str, bytes: u64) -> Result<&Buffer> {
        self.reserve_for(gpu, label, bytes, BufferUsages::empty())
    }

    /// The same for a buffer with `more` uses, which must not change.
    pub fn reserve_for(
        &mut self,
        gpu: &mut Gpu,
        label: &str,
        bytes: u64,
        more: BufferUsages,
    ) -> Result<&Buffer> {
        let largest = gpu.largest_binding();
        check_binding(label, bytes, largest)?;
        let buffer = match self.0.take() {
            Some(buffer) if is_worth_keeping(buffer.size(), bytes) => buffer,
            _ => {
                let size = (bytes + bytes / 4).next_multiple_of(Self::LEAST_BYTES);
                let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
                gpu.buffer(label, size.clamp(Self::LEAST_BYTES, largest), usage | more)
            }
        };
        Ok(self.0.insert(buffer))
    }

    /// Replaces the contents, from the next submission on.
    pub fn upload<T: bytemuck::Pod>(
        &mut self,
        gpu: &mut Gpu,
        label: &str,
        values: &[T],
    ) -> Result<Resource> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let buffer = self.reserve(gpu, label, bytes.len() as u64)?;
        if !bytes.is_empty() {
            gpu.queue.write_buffer(buffer, 0, bytes);
        }
        Ok(buffer.into())
    }
}
