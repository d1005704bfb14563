//! Brings the particles on the GPU to a frame's tick.

use std::{collections::HashMap, ops::Range, sync::Arc};

use super::{
    flow_textures::FlowTextures,
    pool::SLOT_BYTES,
    programs::{BIRTH, STEP},
    rings::Rings,
};
use crate::{
    base::error::Result,
    fire::particles::{
        FramePlan, LayerPlan, Stream,
        layout::{RingParams, Threads, WORKGROUP},
    },
    render::gpu::{Commands, Gpu, Resource, Table, Variant},
};

/// Particle steps in one submission: a fraction of a second on the weakest GPU, far from any
/// driver's watchdog. A longer replay is split.
const MOST_STEPS: u64 = 200_000_000;
/// Ticks in one dispatch, which also stays under the loop limit of Mesa's software drivers.
const MOST_TICKS: u64 = 2048;

/// The particles of one layer in one page of its pool: what one dispatch or draw covers.
pub(crate) struct Batch {
    pub plan: Arc<LayerPlan>,
    pub threads: u32,
    /// Indices in the frame of the streams that have particles here.
    pub streams: Vec<usize>,
    /// `pool`, `layer`, `keys` and `threads`.
    pub resources: [(&'static str, Resource); 4],
    /// The stream and the threads of each ring. Each starts on a block.
    pub spans: Vec<(usize, Range<u32>)>,
    /// Threads in a block.
    pub block: u32,
    newborn: Threads,
    flow: [(&'static str, Resource); 2],
    advances: bool,
}

#[derive(Default)]
pub(crate) struct Simulation {
    /// In the order in which the frame first names them.
    layers: Vec<Rings>,
    pub batches: Vec<Batch>,
    /// `blocks`, `ring_params` and `poses`, which all batches share.
    pub resources: Vec<(&'static str, Resource)>,
    /// The layer and the ring of each ring.
    owners: Vec<(usize, usize)>,
    tables: [Table; 3],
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
            slots += u64::from(ring.range.slots);
            steps += u64::from(ring.range.slots) * ticks;
        }
        self.ticks += behind as u32;
        let stretch = if steps > MOST_STEPS { MOST_STEPS / slots } else { MOST_TICKS };
        let stretch = stretch.clamp(1, MOST_TICKS);
        for left in (1..behind.div_ceil(stretch)).rev() {
            let early = (left * stretch) as i64;
            commands.gpu.submit(|commands| self.step(commands, frame, early))?;
        }
        self.step(commands, frame, 0)
    }

    fn follow(&mut self, gpu: &mut Gpu, frame: &FramePlan) -> Result<()> {
        let mut places = HashMap::new();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (index, stream) in frame.streams.iter().enumerate() {
            let place = *places.entry(stream.plan.id).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(index);
        }
        let mut old: HashMap<_, _> = self.layers.drain(..).map(|l| (l.plan.id, l)).collect();
        for streams in groups {
            let plan = &frame.streams[streams[0]].plan;
            let mut layer = old.remove(&plan.id).unwrap_or_else(|| Rings::new(gpu, plan));
            layer.follow(gpu, frame, &streams)?;
            self.layers.push(layer);
        }
        Ok(())
    }

    fn step(&mut self, commands: &mut Commands<'_>, frame: &FramePlan, early: i64) -> Result<()> {
        self.upload(commands.gpu, frame, early)?;
        if self.batches.iter().any(|batch| batch.newborn.count > 0) {
            commands.compute("birth", |pass| {
                self.batches.iter().try_for_each(|batch| {
                    let threads = [("threads", pass.gpu.uniform(&batch.newborn))];
                    let resources = [&threads[..], &batch.resources, &self.resources];
                    let groups = [batch.newborn.count.div_ceil(WORKGROUP), 1];
                    pass.dispatch(
                        (&BIRTH, "birth"),
                        &Variant::of_layer(&batch.plan.constants.birth),
                        &resources,
                        groups,
                    )
                })
            })?;
        }
        if self.batches.iter().any(|batch| batch.advances) {
            self.run(commands, "step", "advance")?;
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
        commands.compute(name, |pass| {
            let mut stepped = self.batches.iter().filter(|batch| !batch.plan.is_ballistic);
            stepped.try_for_each(|batch| {
                let resources = [&batch.resources[..], &batch.flow, &self.resources];
                let variant = Variant::of_layer(&batch.plan.constants.step);
                pass.dispatch((&STEP, entry), &variant, &resources, batch.groups())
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
                        rings.push(ring.advance(frame, early));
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
                self.batches.push(Batch {
                    plan: layer.plan.clone(),
                    threads: threads.count,
                    streams,
                    spans,
                    block: 1 << threads.shift,
                    resources: [
                        ("pool", buffer.into()),
                        ("layer", (&layer.params).into()),
                        ("keys", (&layer.keys).into()),
                        ("threads", gpu.uniform(&threads)),
                    ],
                    flow: self
                        .flows
                        .resources(gpu, layer.plan.layer().advection().map(|(_, flow)| flow))?,
                    newborn: lay_out(&mut blocks, own, first, |s| {
                        (s.newborn, &mut s.first_newborn_thread)
                    }),
                    advances: !layer.plan.is_ballistic
                        && own.iter().any(|ring| ring.ticks_behind.max(ring.newborn_ticks) > 0),
                });
            }
        }
        let [block_table, ring_table, pose_table] = &mut self.tables;
        self.resources = vec![
            ("bilinear", gpu.bilinear()),
            ("blocks", block_table.upload(gpu, "thread tables", &blocks)?),
            ("ring_params", ring_table.upload(gpu, "emitters' layers", &rings)?),
            ("poses", pose_table.upload(gpu, "emitters' paths", &frame.poses)?),
        ];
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
