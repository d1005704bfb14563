//! A frame's small uniforms, gathered into few buffers and few uploads.

use wgpu::BufferSize;

use super::{errors::device_lost, resource::Buffer};
use crate::base::error::Result;

pub(super) const BLOCK_BYTES: usize = 64 << 10;
/// Past this the blocks are let go, so a host may draw for ever without preparing. Commands that
/// still need one keep it alive.
pub(super) const MOST_BLOCKS: usize = 256;

#[derive(Default)]
pub(super) struct Uniforms {
    pub blocks: Vec<Buffer>,
    pub current: usize,
    /// Where in the current block `pending` begins.
    pub flushed: usize,
    pub pending: Vec<u8>,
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

    pub fn write(&mut self, queue: &wgpu::Queue) {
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
