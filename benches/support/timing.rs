//! Timing steady frames.

use std::time::Instant;

use pyrelight::{Draw, Fires, Headless, Renderer, Stats, Target, World};

use super::Result;

/// Untimed frames that compile the pipelines and fill the pool.
const WARM_UP: u32 = 3;

/// Milliseconds.
#[derive(Clone, Copy)]
pub struct Times {
    pub median: f64,
    pub least: f64,
    pub most: f64,
}

impl Times {
    /// There must be some.
    pub fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let last = samples.len() - 1;
        let median = samples[last / 2].midpoint(samples[last.div_ceil(2)]);
        Self { median, least: samples[0], most: samples[last] }
    }
}

/// Plays a world tick by tick. It has a renderer of its own, so that contenders can take turns on
/// one device without replaying each other's particles away.
pub struct Player {
    pub renderer: Renderer,
    device: wgpu::Device,
    queue: wgpu::Queue,
    world: World,
    color: wgpu::TextureView,
    size: [u32; 2],
    tick: f64,
}

impl Player {
    /// Warmed up, a few ticks past the world's present time.
    pub fn new(gpu: &Headless, world: World, size: [u32; 2], draw: Draw) -> Result<Self> {
        let (device, queue) = (gpu.device().clone(), gpu.queue().clone());
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("benchmark"),
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let mut renderer = Renderer::new(&device, &queue);
        renderer.set_draw(draw);
        let tick = (world.time() * world.fires().settings().tick_rate).round();
        let color = texture.create_view(&Default::default());
        let mut player = Self { renderer, device, queue, world, color, size, tick };
        (0..WARM_UP).try_for_each(|_| player.frame().map(drop))?;
        Ok(player)
    }

    /// The time of one tick, drawn.
    pub fn frame(&mut self) -> Result<f64> {
        let color = self.color.clone();
        self.advance(|renderer, encoder, world| {
            renderer.render(encoder, world, &Target::new(&color))
        })
    }

    /// The mean time of the frames from one record of importance to the next, or of one frame if
    /// nothing is culled. A median of single frames would leave the recording out.
    pub fn cycle(&mut self) -> Result<f64> {
        let detail = &self.world.fires().settings().detail;
        let frames = if detail.cull > 0.0 { detail.refresh } else { 1 };
        self.mean_of(frames)
    }

    pub fn mean_of(&mut self, frames: u32) -> Result<f64> {
        Ok((0..frames).map(|_| self.frame()).sum::<Result<f64>>()? / f64::from(frames))
    }

    /// The time of one tick, not drawn.
    pub fn simulate(&mut self) -> Result<f64> {
        let size = self.size;
        self.advance(|renderer, encoder, world| {
            renderer.prepare(encoder, world.fires(), &[world.camera(size)])
        })
    }

    /// The times of the passes `step` and `floor` in one tick. Timing must be on.
    pub fn step_and_floor(&mut self) -> Result<[f64; 2]> {
        let size = self.size;
        self.advance(|renderer, encoder, world| {
            renderer.prepare(encoder, world.fires(), &[world.camera(size)])?;
            renderer.touch_particles(encoder)
        })?;
        let passes = self.renderer.timings()?.passes;
        Ok(["step", "floor"]
            .map(|name| passes.iter().filter(|pass| pass.name == name).map(|pass| pass.ms).sum()))
    }

    pub fn fires_mut(&mut self) -> &mut Fires {
        self.world.fires_mut()
    }

    pub fn stats(&mut self) -> Result<Stats> {
        Ok(self.renderer.stats()?)
    }

    fn advance(
        &mut self,
        record: impl FnOnce(&mut Renderer, &mut wgpu::CommandEncoder, &World) -> pyrelight::Result<()>,
    ) -> Result<f64> {
        let start = Instant::now();
        self.tick += 1.0;
        self.world.seek(self.tick / self.world.fires().settings().tick_rate)?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut self.renderer, &mut encoder, &self.world)?;
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }
}

/// Samples each contender once a round, so that a drift in the machine's speed hits all alike.
pub fn interleave<T>(
    contenders: &mut [T],
    rounds: u32,
    mut sample: impl FnMut(&mut T) -> Result<f64>,
) -> Result<Vec<Times>> {
    let mut samples = vec![Vec::new(); contenders.len()];
    for _ in 0..rounds {
        for (contender, samples) in contenders.iter_mut().zip(&mut samples) {
            samples.push(sample(contender)?);
        }
    }
    Ok(samples.into_iter().map(Times::of).collect())
}
