//! Solved flows on the GPU. Every layer that rides one shares its texture.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::{Arc, Weak},
};

use wgpu::{TextureFormat, TextureUsages};

use crate::{
    base::error::Result,
    fire::flow::Flow,
    render::gpu::{Gpu, Resource, Table, Texture},
};

struct Uploaded {
    /// It keeps the flow's address from being used again.
    flow: Weak<Flow>,
    /// The frames, one after another along z.
    texels: Texture,
    ranges: (Table, Resource),
}

/// By each flow's address, for as long as the flow lives.
#[derive(Default)]
pub(super) struct FlowTextures(HashMap<usize, Uploaded>);

impl FlowTextures {
    pub fn forget_dropped(&mut self) {
        self.0.retain(|_, uploaded| uploaded.flow.strong_count() > 0);
    }

    /// `flow_texels` and `flow_ranges`.
    pub fn resources(
        &mut self,
        gpu: &mut Gpu,
        flow: Option<&Arc<Flow>>,
    ) -> Result<[(&'static str, Resource); 2]> {
        let (texels, ranges) = match flow.map(|flow| (flow, self.0.entry(Arc::as_ptr(flow).addr())))
        {
            None => (gpu.blank_volume(), gpu.blank_integers()),
            Some((flow, entry)) => {
                let uploaded = match entry {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert(upload(gpu, flow)?),
                };
                ((&uploaded.texels).into(), uploaded.ranges.1.clone())
            }
        };
        Ok([("flow_texels", texels), ("flow_ranges", ranges)])
    }
}

fn upload(gpu: &mut Gpu, flow: &Arc<Flow>) -> Result<Uploaded> {
    let [columns, rows, planes] = flow.cells();
    let size = [columns, rows, planes * flow.ranges().len() as u32];
    let texels = gpu.volume(
        "flow",
        wgpu::TextureDimension::D3,
        size,
        TextureFormat::Rgba8Snorm,
        TextureUsages::COPY_DST,
    )?;
    // Some drivers filter unsigned bytes to 8 bits, and such steps in the flow make a sheet grainy.
    let signed: Vec<u32> =
        flow.texels().iter().map(|&texel| u32::from_ne_bytes(texel) ^ 0x8080_8080).collect();
    let texture = texels.view.texture();
    let layout = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(4 * columns),
        rows_per_image: Some(rows),
    };
    gpu.queue.write_texture(
        texture.as_image_copy(),
        bytemuck::cast_slice(&signed),
        layout,
        texture.size(),
    );
    let mut table = Table::default();
    let ranges = table.upload(gpu, "ranges of a flow", flow.ranges())?;
    Ok(Uploaded { flow: Arc::downgrade(flow), texels, ranges: (table, ranges) })
}
