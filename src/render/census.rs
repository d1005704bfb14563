//! Counting and listing the particles of the last frame.

use std::sync::Arc;

use wgpu::BufferUsages;

use super::{
    Renderer, Show,
    layout::Row,
    programs::CENSUS,
    sight::{Traits, look},
};
use crate::{Result, gpu::Readback};

/// What the last frame held and cost.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Steady births a second, after thinning. Bursts are not counted.
    pub born_per_second: f64,
    /// Particles alive.
    pub alive: u64,
    /// Those of them that culling left.
    pub drawn: u64,
    /// The factor by which the budget thinned every fire: 1 unless the scene asks for more.
    pub budget_share: f32,
    /// Room for particles.
    pub slots: u64,
    /// The memory of those slots.
    pub pool_bytes: u64,
    /// The memory of every buffer and texture.
    pub gpu_bytes: u64,
    /// The most ticks by which any particle was advanced.
    pub ticks: u32,
    /// Compute dispatches.
    pub dispatches: u32,
    /// Draw calls.
    pub draws: u32,
    /// Buffers, textures, pipelines and bind groups that were made.
    pub created: u32,
}

/// A live particle, in world space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// Unique within its emitter and layer, and the same in every frame.
    pub id: u64,
    /// Its emitter, counted in the order of spawning.
    pub emitter: usize,
    /// The name of its layer.
    pub layer: Arc<str>,
    /// In seconds.
    pub age: f32,
    /// The age at which it dies.
    pub life: f32,
    /// In metres.
    pub position: [f64; 3],
    /// In metres a second, the flow included.
    pub velocity: [f32; 3],
    /// In metres.
    pub size: f32,
    /// Linear RGB, the black body's included.
    pub color: [f32; 3],
    /// Before `weight`.
    pub alpha: f32,
    /// The particles whose light it carries: 1 if nothing is thinned, 0 if it is culled.
    pub weight: f32,
}

impl Renderer {
    /// Counts the last frame, which must have been submitted. It waits for the GPU.
    pub fn stats(&mut self) -> Result<Stats> {
        let (counters, gpu_bytes) = (self.gpu.counters, self.gpu.bytes());
        let all = 0..self.frame.simulation.batches.len();
        let counts: Vec<u32> = self.census(all, "count", 8)?;
        let (roster, simulation) = (&self.frame.roster, &self.frame.simulation);
        self.gpu.counters = counters;
        Ok(Stats {
            born_per_second: roster.born_per_second,
            alive: counts[0].into(),
            drawn: counts[1].into(),
            budget_share: roster.budget_share as f32,
            slots: simulation.slots(),
            pool_bytes: simulation.pool_bytes(),
            gpu_bytes,
            ticks: simulation.ticks,
            dispatches: counters.dispatches,
            draws: counters.draws,
            created: counters.created,
        })
    }

    /// The live particles of the last frame, by emitter, layer and birth.
    pub(crate) fn particles(&mut self) -> Result<Vec<Particle>> {
        let mut particles = Vec::new();
        for index in 0..self.frame.simulation.batches.len() {
            let batch = &self.frame.simulation.batches[index];
            let (layer_index, layer) =
                (batch.plan.index, Arc::<str>::from(batch.plan.layer().name.as_str()));
            let bytes = u64::from(batch.threads) * size_of::<Row>() as u64;
            let rows: Vec<Row> = self.census(index..index + 1, "list", bytes)?;
            let roster = &self.frame.roster;
            particles.extend(rows.iter().filter(|row| row.strand > 0).map(|row| {
                let (stream, birth) =
                    self.frame.simulation.identify(roster, row.strand - 1, row.index);
                let particle = Particle {
                    id: stream.births.id(birth),
                    emitter: stream.fire.0 as usize,
                    layer: layer.clone(),
                    age: row.age,
                    life: row.life,
                    position: (roster.anchor + glam::Vec3::from(row.place).as_dvec3()).into(),
                    velocity: row.velocity,
                    size: row.size,
                    color: row.color,
                    alpha: row.alpha * stream.intensity,
                    weight: if stream.intensity > 0.0 {
                        row.weight / stream.intensity
                    } else {
                        1.0
                    },
                };
                (layer_index, particle)
            }));
        }
        particles.sort_unstable_by_key(|(layer, particle)| (particle.emitter, *layer, particle.id));
        Ok(particles.into_iter().map(|(_, particle)| particle).collect())
    }

    /// Runs `entry` over some batches, and reads the `bytes` that it writes.
    fn census<T: bytemuck::Pod>(
        &mut self,
        batches: std::ops::Range<usize>,
        entry: &'static str,
        bytes: u64,
    ) -> Result<Vec<T>> {
        let frame = &mut self.frame;
        if batches.is_empty() || frame.cameras.is_empty() {
            return Ok(vec![T::zeroed(); bytes as usize / size_of::<T>()]);
        }
        let traits: Vec<_> =
            frame.simulation.batches.iter().map(|b| Traits::of(b, &frame.roster)).collect();
        let recorded = frame.has_record(0, frame.keys[0]);
        // Not a part of the frame, so not among its timings.
        let timer = self.gpu.timer.take();
        let readback = self.gpu.submit(|commands| {
            let (sight, _) = frame.sight(commands.gpu, 0, None, Show::Fire)?;
            let result = commands.gpu.buffer(
                "census",
                bytes,
                BufferUsages::STORAGE | BufferUsages::COPY_SRC,
            );
            let own = [("counts", (&result).into()), ("rows", (&result).into())];
            commands.compute("census", |pass| {
                batches.into_iter().try_for_each(|index| {
                    let batch = &sight.simulation.batches[index];
                    let variant =
                        look(batch, traits[index], sight.cull && recorded, Show::Fire, &[]);
                    let resources =
                        [&own[..], &batch.resources, &sight.simulation.resources, &sight.resources];
                    pass.dispatch((&CENSUS, entry), variant, &resources, batch.groups())
                })
            })?;
            Ok(Readback::of_buffer(commands, &result, bytes))
        });
        self.gpu.timer = timer;
        readback?.read(&self.gpu)
    }
}
