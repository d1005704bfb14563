//! Read-only arrays that every particle or pixel looks into.
//!
//! They lie in textures. Hardware caches those as it does buffers, and Mesa's software drivers fetch
//! from them for eight threads at once, where they read a storage buffer one thread at a time.

use wgpu::{TextureFormat, TextureUsages};

use super::{
    Gpu, Resource, Texture,
    memory::{check_binding, is_worth_keeping},
    shader::TABLE_ROW_TEXELS,
};
use crate::base::error::Result;

const ROW_TEXELS: usize = TABLE_ROW_TEXELS as usize;
const TEXEL_BYTES: usize = 16;
const ROW_BYTES: usize = ROW_TEXELS * TEXEL_BYTES;

/// An array that shaders read with `entry` or `word`. Its size follows its use, loosely enough that
/// a steady frame keeps it.
#[derive(Default)]
pub(crate) struct Table(Option<Texture>);

impl Table {
    /// Replaces the contents, from the next submission on.
    pub fn upload<T: bytemuck::Pod>(
        &mut self,
        gpu: &mut Gpu,
        label: &str,
        values: &[T],
    ) -> Result<Resource> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let texture = self.reserve(gpu, label, bytes.len())?;
        let (whole, rest) = bytes.split_at(bytes.len() / ROW_BYTES * ROW_BYTES);
        let mut rest = rest.to_vec();
        rest.resize(rest.len().next_multiple_of(TEXEL_BYTES), 0);
        for (top, rows) in [(0, whole), (whole.len() / ROW_BYTES, &rest)] {
            if rows.is_empty() {
                continue;
            }
            let row_bytes = rows.len().min(ROW_BYTES);
            let origin = wgpu::Origin3d { y: top as u32, ..wgpu::Origin3d::ZERO };
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..texture.view.texture().as_image_copy() },
                rows,
                wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(row_bytes as u32),
                    ..Default::default()
                },
                wgpu::Extent3d {
                    width: (row_bytes / TEXEL_BYTES) as u32,
                    height: (rows.len() / row_bytes) as u32,
                    depth_or_array_layers: 1,
                },
            );
        }
        Ok(texture.into())
    }

    fn reserve(&mut self, gpu: &mut Gpu, label: &str, bytes: usize) -> Result<&Texture> {
        let (rows, most) =
            (bytes.div_ceil(ROW_BYTES), gpu.limits.max_texture_dimension_2d as usize);
        let in_bytes = |rows: usize| (rows * ROW_BYTES) as u64;
        check_binding(label, bytes as u64, in_bytes(most))?;
        let room = |texture: &Texture| in_bytes(texture.size()[1] as usize);
        let texture = match self.0.take() {
            Some(texture) if is_worth_keeping(room(&texture), in_bytes(rows)) => texture,
            _ => {
                let size = [ROW_TEXELS, (rows + rows / 4 + 1).min(most)].map(|side| side as u32);
                gpu.texture(label, size, TextureFormat::Rgba32Uint, TextureUsages::COPY_DST)?
            }
        };
        Ok(self.0.insert(texture))
    }
}
