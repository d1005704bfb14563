//! Bringing bytes back from the GPU. Nothing that a frame needs is here.

use std::sync::mpsc;

use wgpu::BufferUsages;

use super::{
    commands::Commands,
    device::Gpu,
    errors::{ErrorScopes, device_lost, wait},
    timer::{PassTime, Timings},
};
use crate::base::error::Result;

/// Bytes on their way to the CPU.
pub(crate) struct Readback {
    buffer: wgpu::Buffer,
    /// The bytes that matter in each row, and the distance between rows.
    row: (usize, usize),
}

/// A [`Readback`] whose copy has been submitted.
pub(crate) struct Mapping {
    readback: Readback,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
    submission: wgpu::SubmissionIndex,
}

impl Readback {
    fn new(gpu: &Gpu, rows: u64, row: (usize, usize)) -> Self {
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size: rows * row.1 as u64,
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        Self { buffer, row }
    }

    /// Records a copy of the first `bytes` of `source`.
    pub fn of_buffer(commands: &mut Commands<'_>, source: &wgpu::Buffer, bytes: u64) -> Self {
        let readback = Self::new(commands.gpu, 1, (bytes as usize, bytes as usize));
        commands.encoder.copy_buffer_to_buffer(source, 0, &readback.buffer, 0, bytes);
        readback
    }

    /// Records a copy of `source`, in as many pieces as the largest buffer demands.
    pub fn of_texture(commands: &mut Commands<'_>, source: &wgpu::Texture) -> Vec<Self> {
        let row = source.width() * source.format().block_copy_size(None).unwrap_or(4);
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let most_rows = (commands.gpu.largest_binding() / u64::from(pitch)).min(1 << 16) as u32;
        let piece = |y: u32| {
            let height = most_rows.min(source.height() - y);
            let readback = Self::new(commands.gpu, height.into(), (row as usize, pitch as usize));
            let origin = wgpu::Origin3d { x: 0, y, z: 0 };
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
            commands.encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin, ..source.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer: &readback.buffer, layout },
                wgpu::Extent3d { height, ..source.size() },
            );
            readback
        };
        (0..source.height()).step_by(most_rows as usize).map(piece).collect()
    }

    /// Call once the copy is submitted.
    pub fn map(self, gpu: &Gpu) -> Result<Mapping> {
        let (sender, mapped) = mpsc::channel();
        let scope = ErrorScopes::new(&gpu.device);
        let submission = gpu.queue.submit([]);
        self.buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        scope.finish().map(|()| Mapping { readback: self, mapped, submission })
    }

    /// Maps and waits.
    pub fn read<T: bytemuck::Pod>(self, gpu: &Gpu) -> Result<Vec<T>> {
        self.map(gpu)?.finish(gpu)
    }
}

impl Mapping {
    /// Waits for these bytes, but not for any later work.
    pub fn finish<T: bytemuck::Pod>(self, gpu: &Gpu) -> Result<Vec<T>> {
        wait(&gpu.device, Some(self.submission))?;
        self.mapped.try_recv().ok().and_then(Result::ok).ok_or_else(device_lost)?;
        let Readback { buffer, row: (used, pitch) } = self.readback;
        let bytes = buffer.get_mapped_range(..).map_err(|_| device_lost())?;
        let mut values = vec![T::zeroed(); bytes.len() / pitch * used / size_of::<T>()];
        let rows = bytemuck::cast_slice_mut::<T, u8>(&mut values).chunks_mut(used);
        rows.zip(bytes.chunks(pitch)).for_each(|(to, from)| to.copy_from_slice(&from[..used]));
        Ok(values)
    }
}

impl Gpu {
    /// Waits for the last frame and reads its times. A pass whose timestamps make no sense is left
    /// out. If none makes sense, later frames fall back on the wall clock.
    pub fn timings(&mut self) -> Result<Timings> {
        let Some(timer) = &self.timer else { return Ok(Timings::default()) };
        let passes = timer.passes.clone();
        let wall_clock = !timer.has_timestamps();
        let Some(queries) = timer.queries.clone().filter(|_| !passes.is_empty()) else {
            return Ok(Timings { passes, wall_clock });
        };
        // Some Metal drivers give zeros unless the work has ended before it is resolved.
        wait(&self.device, None)?;
        let count = 2 * passes.len() as u32;
        let bytes = u64::from(count) * 8;
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let readback = self.submit(|commands| {
            let resolved = commands.gpu.buffer("timestamps", bytes, usage);
            commands.encoder.resolve_query_set(&queries, 0..count, &resolved, 0);
            Ok(Readback::of_buffer(commands, &resolved, bytes))
        })?;
        let stamps: Vec<[u64; 2]> = readback.read(self)?;
        let is_sound = |&[begin, end]: &[u64; 2]| begin != 0 && end >= begin;
        let Some(&[first, _]) = stamps.iter().find(|stamp| is_sound(stamp)) else {
            self.timer
                .iter_mut()
                .for_each(|timer| (timer.queries, timer.passes) = (None, Vec::new()));
            return Ok(Timings { passes: Vec::new(), wall_clock: true });
        };
        let ms = |ticks: u64| ticks as f64 * f64::from(self.queue.get_timestamp_period()) * 1e-6;
        let sound = passes.into_iter().zip(stamps).filter(|(_, stamp)| is_sound(stamp));
        let passes = sound.map(|(pass, [begin, end])| PassTime {
            start_ms: ms(begin.saturating_sub(first)),
            ms: ms(end - begin),
            ..pass
        });
        Ok(Timings { passes: passes.collect(), wall_clock })
    }
}
