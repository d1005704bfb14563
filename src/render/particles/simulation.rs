//! Brings the particles on the GPU to a frame's tick.

use std::{collections::HashMap, ops::Range, sync::Arc};

use super::{
    colliders::ColliderTables,
    flow_textures::FlowTextures,
    pool::SLOT_BYTES,
    poses::{self, PoseTables},
    programs::{BIRTH, STEP},
    rings::{PoolKey, Rings},
};
use crate::{
    base::error::Result,
    fire::{
        ColliderShape,
        particles::{
            FramePlan, LayerPlan, Stream,
            instancing::FEWEST_INSTANCES,
            layout::{CONVEX_TRIES, MESH_TRIES, MOST_HITS, RingParams, Threads, WORKGROUP},
        },
    },
    render::gpu::{Commands, Gpu, Program, Resource, Table, Variant},
};

/// Particle steps in one submission: a fraction of a second on the weakest GPU, far from any
/// driver's watchdog. A longer replay is split.
const MOST_STEPS: u64 = 200_000_000;
/// Ticks in one dispatch, which also stays under the loop limit of Mesa's software drivers.
const MOST_TICKS: u64 = 2048;
/// That limit, less what the ticks themselves take.
const MOST_LOOP_PASSES: u64 = 40_000;

/// The most passes through the loops of `collide.wgsl` in one step of a stream's particle.
fn collider_passes(frame: &FramePlan, stream: &Stream) -> u64 {
    let tries = frame.colliders[stream.colliders.clone()].iter().map(|near| match near.shape() {
        ColliderShape::Mesh { .. } => 2 + MESH_TRIES,
        _ => 2 + CONVEX_TRIES,
    });
    u64::from(MOST_HITS * tries.sum::<u32>())
}

/// The particles in one page of a pool: what one dispatch or draw covers.
pub(crate) struct Batch {
    /// Its layer. If it is instanced, this is one of many that differ in their numbers.
    pub plan: Arc<LayerPlan>,
    pub is_instanced: bool,
    pub threads: u32,
    /// Indices in the frame of the streams that have particles here.
    pub streams: Vec<usize>,
    /// `pool`, `threads`, and those of its layer.
    pub resources: Vec<(&'static str, Resource)>,
    /// Its place in [`Simulation::layers`].
    layer: usize,
    /// The stream and the threads of each ring. Each starts on a block.
    pub spans: Vec<(usize, Range<u32>)>,
    newborn: Threads,
    flow: [(&'static str, Resource); 2],
    advances: bool,
    /// Whether its steps need the code for colliders, and for those that are meshes.
    meets: [bool; 2],
}

#[derive(Default)]
pub(crate) struct Simulation {
    /// In the order in which the frame first names them.
    layers: Vec<Rings>,
    pub batches: Vec<Batch>,
    /// The tables that all batches share.
    pub resources: Vec<(&'static str, Resource)>,
    /// The layer and the ring of each ring.
    owners: Vec<(usize, usize)>,
    tables: [Table; 5],
    colliders: ColliderTables,
    flows: FlowTextures,
    /// Ticks by which particles were brought forward since this was last reset.
    pub ticks: u32,
}

/// Gives each of `lengths` a range of threads that starts on a block, and lists the blocks' rings.
fn lay_out(
    blocks: &mut Vec<u32>,
    rings: &mut [RingParams],
    first_ring: usize,
    field: impl Fn(&mut RingParams) -> (u32, &mut u32),
) -> Threads {
    let total: u32 = rings.iter_mut().map(|ring| field(ring).0).sum();
    // Long blocks keep the table small; these waste at most a thirty-second of the threads.
    let shift = (total / rings.len().max(1) as u32 / 32).max(8).ilog2().min(10);
    let first_block = blocks.len();
    for (index, ring) in (first_ring as u32..).zip(rings) {
        let (length, first_thread) = field(ring);
        *first_thread = ((blocks.len() - first_block) << shift) as u32;
        blocks.extend(std::iter::repeat_n(index, length.div_ceil(1 << shift) as usize));
    }
    Threads {
        first_block: first_block as u32,
        shift,
        count: ((blocks.len() - first_block) << shift) as u32,
    }
}

impl Simulation {
    /// Records the last stretch into `commands`. Earlier stretches of a long replay are submitted.
    pub fn advance(&mut self, commands: &mut Commands<'_>, frame: &FramePlan) -> Result<()> {
        self.follow(commands.gpu, frame)?;
        let (mut behind, mut slots, mut steps) = (0, 1, 0);
        for ring in self.layers.iter_mut().flat_map(|layer| &mut layer.rings) {
            let stream = &frame.streams[ring.stream];
            let ticks = ring.ticks_behind(stream) as u64;
            behind = behind.max(ticks);
            if stream.plan.is_ballistic {
                continue;
            }
            // Most colliders cost a particle one load, which is about a tenth of a step.
            let cost = u64::from(ring.range.slots) * (1 + stream.colliders.len() as u64 / 10);
            slots += cost;
            steps += cost * ticks;
        }
        self.ticks += behind as u32;
        let stretch = if steps > MOST_STEPS { MOST_STEPS / slots } else { MOST_TICKS };
        let passes = frame.streams.iter().map(|stream| collider_passes(frame, stream)).max();
        let stretch = stretch.min(MOST_LOOP_PASSES / passes.unwrap_or(0).max(1));
        let stretch = stretch.min(poses::most_ticks(frame)).clamp(1, MOST_TICKS);
        for left in (1..behind.div_ceil(stretch)).rev() {
            let early = (left * stretch) as i64;
            commands.gpu.submit(|commands| self.step(commands, frame, early))?;
        }
        self.step(commands, frame, 0)
    }

    fn follow(&mut self, gpu: &mut Gpu, frame: &FramePlan) -> Result<()> {
        let precompiled = gpu.library().precompiled();
        let mut instanced = frame.signatures.clone();
        // Precompiling promises that no frame will wait for a pipeline.
        instanced.retain(|signature, &mut layers| {
            layers >= FEWEST_INSTANCES
                && precompiled.get(signature).is_none_or(|it| it.is_instanced)
        });
        drop(precompiled);
        let mut places = HashMap::new();
        let mut groups: Vec<(PoolKey, Vec<usize>)> = Vec::new();
        for (index, stream @ Stream { plan, .. }) in frame.streams.iter().enumerate() {
            let signature = plan.signature.filter(|it| instanced.contains_key(it));
            let key = signature.map_or(PoolKey::Layer(plan.id), |signature| PoolKey::Instances {
                signature,
                is_flash: stream.is_flash(),
            });
            let place = *places.entry(key).or_insert_with(|| {
                groups.push((key, Vec::new()));
                groups.len() - 1
            });
            groups[place].1.push(index);
        }
        let mut old: HashMap<_, _> = self.layers.drain(..).map(|it| (it.key, it)).collect();
        for (key, streams) in groups {
            let plan = &frame.streams[streams[0]].plan;
            let mut layer = old.remove(&key).map_or_else(|| Rings::new(gpu, key, plan), Ok)?;
            if let PoolKey::Instances { .. } = key {
                layer.instances.hold(gpu, streams.iter().map(|&it| &*frame.streams[it].plan))?;
            }
            layer.follow(frame, &streams);
            self.layers.push(layer);
        }
        Ok(())
    }

    fn step(&mut self, commands: &mut Commands<'_>, frame: &FramePlan, early: i64) -> Result<()> {
        self.layers.iter_mut().for_each(|layer| layer.pool.commit(commands));
        self.upload(commands.gpu, frame, early)?;
        let generations = self.layers.iter().map(|layer| layer.stages.len()).max();
        for generation in 0..generations.unwrap_or(0) {
            let of_age = || {
                self.batches
                    .iter()
                    .filter(|batch| self.layers[batch.layer].stages.len() > generation)
            };
            // A child's slot can come to its birth at any tick.
            let is_born = |batch: &&Batch| {
                if generation == 0 { batch.newborn.count > 0 } else { batch.advances }
            };
            if of_age().any(|batch| is_born(&batch)) {
                self.dispatch(
                    commands,
                    ("birth", &BIRTH, "birth"),
                    generation,
                    of_age().filter(is_born),
                )?;
            }
            if of_age().any(|batch| batch.advances) {
                let advancing = of_age().filter(|batch| batch.advances);
                self.dispatch(commands, ("step", &STEP, "advance"), generation, advancing)?;
            }
        }
        Ok(())
    }

    /// Runs an entry point of `step.wgsl` over every particle that takes steps.
    pub fn run(
        &self,
        commands: &mut Commands<'_>,
        name: &'static str,
        entry: &'static str,
    ) -> Result<()> {
        let stepped = self.batches.iter().filter(|batch| !batch.plan.is_ballistic);
        self.dispatch(commands, (name, &STEP, entry), 0, stepped)
    }

    /// One pass over `batches`, as their layers' ancestor of that `generation`.
    fn dispatch<'a>(
        &self,
        commands: &mut Commands<'_>,
        (name, program, entry): (&'static str, &'static Program, &'static str),
        generation: usize,
        mut batches: impl Iterator<Item = &'a Batch>,
    ) -> Result<()> {
        let is_birth = std::ptr::eq(program, &BIRTH);
        commands.compute(name, |pass| {
            batches.try_for_each(|batch| {
                let stage = &batch.plan.stages()[generation];
                let newborn = (is_birth && generation == 0).then_some(&batch.newborn);
                let threads = newborn.map(|threads| ("threads", pass.gpu.uniform(threads)));
                let own = &self.layers[batch.layer].stages[generation];
                let resources =
                    [threads.as_slice(), own, &batch.resources, &batch.flow, &self.resources];
                let groups =
                    newborn.map_or(batch.groups(), |new| [new.count.div_ceil(WORKGROUP), 1]);
                let variant = match is_birth {
                    true => Variant::of_layer(stage.birth),
                    false => Variant::of_layer(stage.step)
                        .flag("NEAR_COLLIDERS", batch.meets[0])
                        .flag("NEAR_MESHES", batch.meets[1]),
                };
                let variant = variant.flag("INSTANCED", batch.is_instanced);
                pass.dispatch((program, entry), &variant, &resources, groups)
            })
        })
    }

    fn upload(&mut self, gpu: &mut Gpu, frame: &FramePlan, early: i64) -> Result<()> {
        let (mut rings, mut blocks) = (Vec::with_capacity(self.owners.len()), Vec::new());
        self.batches.clear();
        self.owners.clear();
        self.flows.forget_dropped();
        for (layer_index, layer) in self.layers.iter_mut().enumerate() {
            for (page_index, page) in layer.pool.pages.iter().enumerate() {
                let first = rings.len();
                let mut streams = Vec::new();
                for (index, ring) in layer.rings.iter_mut().enumerate() {
                    if ring.range.page == page_index {
                        let layer_texel =
                            layer.instances.first_texel(&frame.streams[ring.stream].plan);
                        rings.push(RingParams { layer_texel, ..ring.advance(frame, early) });
                        streams.push(ring.stream);
                        self.owners.push((layer_index, index));
                    }
                }
                let Some(buffer) = page.buffer.as_ref().filter(|_| !streams.is_empty()) else {
                    continue;
                };
                let own = &mut rings[first..];
                let threads = lay_out(&mut blocks, own, first, |s| (s.slots, &mut s.first_thread));
                let spans =
                    own.iter().map(|ring| ring.first_thread..ring.first_thread + ring.slots);
                let spans = streams.iter().copied().zip(spans).collect();
                streams.dedup();
                let lists = streams.iter().map(|&index| frame.streams[index].colliders.clone());
                let mut near = lists.flat_map(|list| &frame.colliders[list]).peekable();
                // Hardware skips code that no thread needs, so one pipeline serves it.
                let meets = [
                    near.peek().is_some(),
                    near.any(|it| matches!(it.shape(), ColliderShape::Mesh { .. })),
                ];
                let meets = meets.map(|meets| meets || !gpu.is_software);
                self.batches.push(Batch {
                    plan: layer.plan.clone(),
                    is_instanced: matches!(layer.key, PoolKey::Instances { .. }),
                    threads: threads.count,
                    streams,
                    spans,
                    meets,
                    layer: layer_index,
                    resources: [("pool", buffer.into()), ("threads", gpu.uniform(&threads))]
                        .into_iter()
                        .chain(layer.stages.last().into_iter().flatten().cloned())
                        .chain(layer.instances.resource.clone().map(|table| ("layers", table)))
                        .collect(),
                    flow: self.flows.resources(
                        gpu,
                        layer.plan.root().layer().advection().map(|(_, flow)| flow),
                    )?,
                    newborn: lay_out(&mut blocks, own, first, |s| {
                        (s.newborn, &mut s.first_newborn_thread)
                    }),
                    advances: !layer.plan.is_ballistic
                        && own.iter().any(|ring| ring.ticks_behind.max(ring.newborn_ticks) > 0),
                });
            }
        }
        let [block_table, ring_table, trail_table, pose_table, vertex_table] = &mut self.tables;
        let stream_of =
            |&(layer, ring): &(usize, usize)| &frame.streams[self.layers[layer].rings[ring].stream];
        let streams: Vec<_> = self.owners.iter().map(stream_of).collect();
        let PoseTables { poses, vertices } = PoseTables::new(frame, &mut rings, &streams);
        let moved_vertices = match vertices.is_empty() {
            true => gpu.blank_integers(),
            false => vertex_table.upload(gpu, "moved vertices", &vertices)?,
        };
        self.resources = vec![
            ("bilinear", gpu.bilinear()),
            ("blocks", block_table.upload(gpu, "thread tables", &blocks)?),
            ("ring_params", ring_table.upload(gpu, "emitters' layers", &rings)?),
            ("trails", trail_table.upload(gpu, "emitters' paths", &frame.trails)?),
            ("poses", pose_table.upload(gpu, "emitters' poses", &poses)?),
            ("moved_vertices", moved_vertices),
        ];
        self.resources.extend(self.colliders.upload(gpu, &frame.colliders)?);
        Ok(())
    }

    /// The stream and the birth number of a ring's `index`-th particle.
    pub fn identify<'a>(&self, frame: &'a FramePlan, ring: u32, index: u32) -> (&'a Stream, i64) {
        let (layer, ring) = self.owners[ring as usize];
        let ring = &self.layers[layer].rings[ring];
        (&frame.streams[ring.stream], ring.birth_at(frame, index))
    }

    pub fn pool_bytes(&self) -> u64 {
        self.layers.iter().map(|layer| layer.pool.bytes()).sum()
    }

    pub fn slots(&self) -> u64 {
        self.pool_bytes() / SLOT_BYTES
    }
}

impl Batch {
    pub fn groups(&self) -> [u32; 2] {
        [self.threads.div_ceil(WORKGROUP), 1]
    }
}
