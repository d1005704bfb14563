//! Counting and listing the particles of the last frame.

use std::{collections::HashMap, sync::Arc};

use wgpu::BufferUsages;

use super::{
    gpu::{Gpu, Program, Readback},
    layout::ParticleRow,
    particle_program::look_program,
    particles::Batch,
    view_plan::ViewPlan,
};
use crate::base::error::Result;

pub(super) static INSPECT: Program = look_program!(
    "inspect",
    ["smoke/grid.wgsl", "smoke/cull.wgsl", "particles/inspect.wgsl"],
    [],
    String::new()
);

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
    /// Submissions that the renderer made by itself, to split work that would take too long.
    pub submissions: u32,
    /// Buffers, textures, pipelines and bind groups that were made.
    pub created: u32,
    /// Pipelines compiled so far.
    pub pipelines: u32,
    /// Bytes of the renderer's own buffers and textures that were cleared.
    pub cleared_bytes: u64,
}

/// A live particle, in world space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// Unique within its emitter and layer, and the same in every frame.
    pub id: u64,
    /// Its emitter, counted in the order of spawning. The flames of a spreading fire count from 2⁴⁸.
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

/// The particles that are alive, and those of them that are drawn.
pub(super) fn count(gpu: &mut Gpu, plan: &ViewPlan<'_>) -> Result<[u64; 2]> {
    let counts: Vec<u32> = run(gpu, plan, &plan.simulation.batches, "count", 8)?;
    Ok([counts[0].into(), counts[1].into()])
}

pub(super) fn list(gpu: &mut Gpu, plan: &ViewPlan<'_>) -> Result<Vec<Particle>> {
    let mut particles = Vec::new();
    let names =
        plan.frame.streams.iter().map(|it| (it.plan.id, it.plan.layer().name.as_str().into()));
    let names: HashMap<u64, Arc<str>> = names.collect();
    for batch in &plan.simulation.batches {
        let bytes = u64::from(batch.threads) * size_of::<ParticleRow>() as u64;
        let rows: Vec<ParticleRow> = run(gpu, plan, std::slice::from_ref(batch), "list", bytes)?;
        let frame = plan.frame;
        particles.extend(rows.iter().filter(|row| row.ring > 0).map(|row| {
            let (stream, birth) = plan.simulation.identify(frame, row.ring - 1, row.index);
            let particle = Particle {
                id: stream.births.id(birth),
                emitter: stream.fire.0 as usize,
                layer: names[&stream.plan.id].clone(),
                age: row.age,
                life: row.life,
                position: (frame.anchor + glam::Vec3::from(row.place).as_dvec3()).into(),
                velocity: row.velocity,
                size: row.size,
                color: row.color,
                alpha: row.alpha,
                weight: row.weight,
            };
            (stream.plan.index, particle)
        }));
    }
    particles.sort_unstable_by_key(|(layer, particle)| (particle.emitter, *layer, particle.id));
    Ok(particles.into_iter().map(|(_, particle)| particle).collect())
}

/// Runs `entry` over `batches`, and reads the `bytes` that it writes.
fn run<T: bytemuck::Pod>(
    gpu: &mut Gpu,
    plan: &ViewPlan<'_>,
    batches: &[Batch],
    entry: &'static str,
    bytes: u64,
) -> Result<Vec<T>> {
    let readback = gpu.submit_untimed(|commands| {
        let result =
            commands.gpu.buffer("inspect", bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let own = [("counts", (&result).into()), ("rows", (&result).into())];
        commands.compute("inspect", |pass| {
            batches.iter().try_for_each(|batch| {
                pass.dispatch(
                    (&INSPECT, entry),
                    &plan.with_general(plan.look(batch).inspecting(), batch),
                    &plan.resources(batch, &own),
                    batch.groups(),
                )
            })
        })?;
        Ok(Readback::of_buffer(commands, &result, bytes))
    });
    readback?.read(gpu)
}
