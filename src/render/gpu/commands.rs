//! Recording timed passes.

use std::{ops::Range, time::Instant};

use wgpu::LoadOp;

use super::{
    Gpu, Program, Raster, Resource, Variant,
    errors::{ErrorScopes, wait},
    library::Pipeline,
    stages::Stages,
    timer::SPARE_QUERY,
};
use crate::base::error::Result;

/// An encoder, with the device that it records for.
pub(crate) struct Commands<'a> {
    pub gpu: &'a mut Gpu,
    pub encoder: &'a mut wgpu::CommandEncoder,
}

pub(crate) struct ComputePass<'a> {
    pub gpu: &'a mut Gpu,
    pass: wgpu::ComputePass<'a>,
}

pub(crate) struct RenderPass<'a> {
    pub gpu: &'a mut Gpu,
    pub pass: wgpu::RenderPass<'a>,
}

impl Gpu {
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
        self.counters.submissions += 1;
        scope.finish().map(|()| value)
    }

    /// The same for work that is no part of a frame, and so not among its timings.
    pub fn submit_untimed<T>(
        &mut self,
        record: impl FnOnce(&mut Commands<'_>) -> Result<T>,
    ) -> Result<T> {
        let timer = self.timer.take();
        let value = self.submit(record);
        self.timer = timer;
        value
    }
}

impl Commands<'_> {
    pub fn clear(&mut self, buffer: &wgpu::Buffer, bytes: Range<u64>) {
        self.gpu.counters.cleared_bytes += bytes.end - bytes.start;
        self.encoder.clear_buffer(buffer, bytes.start, Some(bytes.end - bytes.start));
    }

    /// A compute pass, timed as `name`.
    pub fn compute(
        &mut self,
        name: &'static str,
        record: impl FnOnce(&mut ComputePass<'_>) -> Result<()>,
    ) -> Result<()> {
        self.timed(name, |commands, queries| {
            let pass = commands.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some(name),
                timestamp_writes: queries.map(|(query_set, [begin, end])| {
                    wgpu::ComputePassTimestampWrites {
                        query_set,
                        beginning_of_pass_write_index: Some(begin),
                        end_of_pass_write_index: Some(end),
                    }
                }),
            });
            record(&mut ComputePass { gpu: commands.gpu, pass })
        })
    }

    /// A render pass into `view` alone, timed as `name`. With `clear` unset it keeps the pixels.
    pub fn render(
        &mut self,
        name: &'static str,
        view: &wgpu::TextureView,
        clear: Option<wgpu::Color>,
        record: impl FnOnce(&mut RenderPass<'_>) -> Result<()>,
    ) -> Result<()> {
        self.render_with(name, &[Some(Self::attachment(view, clear))], None, record)
    }

    pub fn attachment(
        view: &wgpu::TextureView,
        clear: Option<wgpu::Color>,
    ) -> wgpu::RenderPassColorAttachment<'_> {
        let load = clear.map_or(LoadOp::Load, LoadOp::Clear);
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
    }

    /// A render pass into any of our own textures, timed as `name`.
    pub fn render_with(
        &mut self,
        name: &'static str,
        colors: &[Option<wgpu::RenderPassColorAttachment<'_>>],
        depth: Option<wgpu::RenderPassDepthStencilAttachment<'_>>,
        record: impl FnOnce(&mut RenderPass<'_>) -> Result<()>,
    ) -> Result<()> {
        let cleared = colors.iter().flatten().filter(|it| matches!(it.ops.load, LoadOp::Clear(_)));
        let cleared_depth = depth
            .iter()
            .filter(|it| it.depth_ops.is_some_and(|ops| matches!(ops.load, LoadOp::Clear(_))));
        for view in cleared.map(|it| it.view).chain(cleared_depth.map(|it| it.view)) {
            let texture = view.texture();
            self.gpu.counters.cleared_bytes +=
                texture.format().theoretical_memory_footprint(texture.size());
        }
        self.render_for_host(name, colors, depth, record)
    }

    /// The same into the host's textures, whose clearing is not counted.
    pub fn render_for_host(
        &mut self,
        name: &'static str,
        colors: &[Option<wgpu::RenderPassColorAttachment<'_>>],
        depth: Option<wgpu::RenderPassDepthStencilAttachment<'_>>,
        record: impl FnOnce(&mut RenderPass<'_>) -> Result<()>,
    ) -> Result<()> {
        self.timed(name, |commands, queries| {
            let pass = commands.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some(name),
                color_attachments: colors,
                depth_stencil_attachment: depth,
                timestamp_writes: queries.map(|(query_set, [begin, end])| {
                    wgpu::RenderPassTimestampWrites {
                        query_set,
                        beginning_of_pass_write_index: Some(begin),
                        end_of_pass_write_index: Some(end),
                    }
                }),
                ..Default::default()
            });
            record(&mut RenderPass { gpu: commands.gpu, pass })
        })
    }

    fn timed(
        &mut self,
        name: &'static str,
        record: impl FnOnce(&mut Self, Option<(&wgpu::QuerySet, [u32; 2])>) -> Result<()>,
    ) -> Result<()> {
        match &mut self.gpu.timer {
            None => record(self, None),
            Some(timer) if timer.has_timestamps() => {
                let Some((query_set, first)) = timer.claim(name) else { return record(self, None) };
                if !timer.late_stamps {
                    return record(self, Some((&query_set, [first, first + 1])));
                }
                // An empty pass asks for the first stamp, and the real one's beginning takes it.
                drop(self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                    label: Some(name),
                    timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                        query_set: &query_set,
                        beginning_of_pass_write_index: None,
                        end_of_pass_write_index: Some(first),
                    }),
                }));
                record(self, Some((&query_set, [SPARE_QUERY, first + 1])))
            }
            Some(_) => {
                self.drain()?;
                let start = Instant::now();
                record(self, None)?;
                self.drain()?;
                self.gpu.timer.iter_mut().for_each(|timer| timer.note(name, start));
                Ok(())
            }
        }
    }

    /// Submits all that is recorded so far, the host's earlier commands too.
    pub fn submit_so_far(&mut self) -> Result<()> {
        let fresh = self.gpu.device.create_command_encoder(&Default::default());
        self.gpu.uniforms.flush(&self.gpu.queue)?;
        self.gpu.queue.submit([std::mem::replace(self.encoder, fresh).finish()]);
        self.gpu.counters.submissions += 1;
        Ok(())
    }

    /// Runs all that is recorded so far to its end.
    fn drain(&mut self) -> Result<()> {
        self.submit_so_far()?;
        wait(&self.gpu.device, None)
    }
}

impl ComputePass<'_> {
    /// Runs `entry` of `program` over `groups` workgroups. Each binding takes the first of
    /// `resources` that has its name.
    pub fn dispatch(
        &mut self,
        (program, entry): (&Program, &'static str),
        variant: &Variant,
        resources: &[&[(&str, Resource)]],
        [x, y]: [u32; 2],
    ) -> Result<()> {
        if x == 0 || y == 0 {
            return Ok(());
        }
        let Gpu { device, counters, pipelines, .. } = &mut *self.gpu;
        let key = (program, variant, Stages::Compute(entry));
        if let (Pipeline::Compute(pipeline), group) =
            pipelines.get(device, counters, key, resources)?
        {
            self.pass.set_pipeline(pipeline);
            self.pass.set_bind_group(0, group, &[]);
            self.pass.dispatch_workgroups(x, y, 1);
            counters.dispatches += 1;
        }
        Ok(())
    }
}

impl RenderPass<'_> {
    /// Sets the pipeline and its resources for the draws that follow.
    pub fn bind(
        &mut self,
        program: &Program,
        variant: &Variant,
        raster: Raster,
        resources: &[&[(&str, Resource)]],
    ) -> Result<()> {
        let Gpu { device, counters, pipelines, .. } = &mut *self.gpu;
        let key = (program, variant, Stages::Raster(raster));
        if let (Pipeline::Render(pipeline), group) =
            pipelines.get(device, counters, key, resources)?
        {
            self.pass.set_pipeline(pipeline);
            self.pass.set_bind_group(0, group, &[]);
        }
        Ok(())
    }

    pub fn draw(&mut self, vertices: Range<u32>, instances: u32) {
        self.pass.draw(vertices, 0..instances);
        self.gpu.counters.draws += 1;
    }

    /// With the arguments at the start of a buffer.
    pub fn draw_indexed_indirect(&mut self, arguments: &Resource) {
        if let Resource::Buffer { buffer, offset, .. } = arguments {
            self.pass.draw_indexed_indirect(buffer, *offset);
            self.gpu.counters.draws += 1;
        }
    }

    pub fn draw_indexed(&mut self, indices: u32, instances: u32) {
        self.pass.draw_indexed(0..indices, 0, 0..instances);
        self.gpu.counters.draws += 1;
    }
}
