//! A frame's small uniforms, gathered into few buffers and few uploads.

use wgpu::{BufferSize, BufferUsages};

use super::{Buffer, Gpu, Resource, device_lost};
use crate::base::error::Result;

const BLOCK_BYTES: usize = 64 << 10;
/// Past this the blocks are let go, so a host may draw for ever without preparing. Commands that
/// still need one keep it alive.
const MOST_BLOCKS: usize = 256;

#[derive(Default)]
pub(super) struct Uniforms {
    blocks: Vec<Buffer>,
    current: usize,
    /// Where in the current block `pending` begins.
    flushed: usize,
    pending: Vec<u8>,
    lost: bool,
}

impl Uniforms {
    pub fn rewind(&mut self) {
        (self.current, self.flushed) = (0, 0);
        self.pending.clear();
    }

    /// Uploads what was pushed. This is also where a lost device shows, without any waiting.
    pub fn flush(&mut self, queue: &wgpu::Queue) -> Result<()> {
        self.write(queue);
        if self.lost { Err(device_lost()) } else { Ok(()) }
    }

    fn write(&mut self, queue: &wgpu::Queue) {
        if let Some(size) = BufferSize::new(self.pending.len() as u64) {
            match queue.write_buffer_with(&self.blocks[self.current], self.flushed as u64, size) {
                Some(mut view) => view.copy_from_slice(&self.pending),
                None => self.lost = true,
            }
            self.flushed += self.pending.len();
            self.pending.clear();
        }
    }
}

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
}
