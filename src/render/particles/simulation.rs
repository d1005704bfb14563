//! Brings the particles on the GPU to a roster's tick.

use std::{collections::HashMap, ops::Range, sync::Arc};

use super::{pool::SLOT_BYTES, rings::Rings};
use crate::{
    base::error::Result,
    fire::particles::{
        LayerPlan, Roster, Stream,
        layout::{Strand, Threads, WORKGROUP},
    },
    render::gpu::{Commands, Gpu, Program, Resource, Table, program},
};

pub(crate) static BIRTH: Program = program!(
    "birth",
    ["common.wgsl", "words.wgsl", "layer.wgsl", "pool.wgsl", "birth.wgsl"],
    &["EVEN", "HEADING", "ORBIT", "FLICKER", "PUFF"],
    &["KEY_COUNTS", "VARYING_CURVES", "SHAPE"]
);
pub(crate) static STEP: Program = program!(
    "step",
    ["common.wgsl", "words.wgsl", "layer.wgsl", "pool.wgsl", "forces.wgsl", "step.wgsl"],
    &["EVEN", "VARYING_FORCES", "WIND", "PULL", "CIRCLING", "BOUNCE", "ORBIT"],
    &["KEY_COUNTS", "VARYING_CURVES", "OCTAVES"]
);

/// Particle steps in one submission: a fraction of a second on the weakest GPU, far from any
/// driver's watchdog. A longer replay is split.
const MOST_STEPS: u64 = 200_000_000;
/// Ticks in one dispatch, which also stays under the loop limit of Mesa's software drivers.
const MOST_TICKS: u64 = 2048;

/// The particles of one layer in one page of its pool: what one dispatch or draw covers.
pub(crate) struct Batch {
    pub plan: Arc<LayerPlan>,
    pub threads: u32,
    /// Indices in the roster of the streams that have particles here.
    pub streams: Vec<usize>,
    /// `layer`, `pool` and `threads`.
    pub resources: [(&'static str, Resource); 3],
    /// The stream and the threads of each strand. Each starts on a run.
    pub spans: Vec<(usize, Range<u32>)>,
    /// Threads in a run.
    pub run: u32,
    newborn: Threads,
    advances: bool,
}

#[derive(Default)]
pub(crate) struct Simulation {
    /// In the order in which the roster first names them.
    layers: Vec<Rings>,
    pub batches: Vec<Batch>,
    /// `runs`, `strands` and `poses`, which all batches share.
    pub resources: Vec<(&'static str, Resource)>,
    /// The layer and the ring of each strand.
    owners: Vec<(usize, usize)>,
    tables: [Table; 3],
    /// Ticks by which particles were brought forward since this was last reset.
    pub ticks: u32,
}

/// Gives each of `lengths` a range of threads that starts on a run, and lists the runs' strands.
fn lay_out(
    runs: &mut Vec<u32>,
    strands: &mut [Strand],
    first_strand: usize,
    field: impl Fn(&mut Strand) -> (u32, &mut u32),
) -> Threads {
    let total: u32 = strands.iter_mut().map(|strand| field(strand).0).sum();
    // Long runs keep the table small; these waste at most a thirty-second of the threads.
    let shift = (total / strands.len().max(1) as u32 / 32).max(8).ilog2().min(10);
    let first_run = runs.len();
    for (index, strand) in (first_strand as u32..).zip(strands) {
        let (length, first_thread) = field(strand);
        *first_thread = ((runs.len() - first_run) << shift) as u32;
        runs.extend(std::iter::repeat_n(index, length.div_ceil(1 << shift) as usize));
    }
    Threads {
        first_run: first_run as u32,
        shift,
        count: ((runs.len() - first_run) << shift) as u32,
    }
}

impl Simulation {
    /// Records the last stretch into `commands`. Earlier stretches of a long replay are submitted.
    pub fn advance(&mut self, commands: &mut Commands<'_>, roster: &Roster) -> Result<()> {
        self.follow(commands.gpu, roster)?;
        let (mut behind, mut slots, mut steps) = (0, 1, 0);
        for ring in self.layers.iter_mut().flat_map(|layer| &mut layer.rings) {
            let stream = &roster.streams[ring.stream];
            let ticks = ring.ticks_to(stream, roster.tick) as u64;
            behind = behind.max(ticks);
            if stream.plan.features.is_ballistic() {
                continue;
            }
            slots += u64::from(ring.berth.slots);
            steps += u64::from(ring.berth.slots) * ticks;
        }
        self.ticks += behind as u32;
        let stretch = if steps > MOST_STEPS { MOST_STEPS / slots } else { MOST_TICKS };
        let stretch = stretch.clamp(1, MOST_TICKS);
        for left in (1..behind.div_ceil(stretch)).rev() {
            let tick = roster.tick - (left * stretch) as i64;
            commands.gpu.submit(|commands| self.step(commands, roster, tick))?;
        }
        self.step(commands, roster, roster.tick)
    }

    fn follow(&mut self, gpu: &mut Gpu, roster: &Roster) -> Result<()> {
        let mut places = HashMap::new();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (index, stream) in roster.streams.iter().enumerate() {
            let place = *places.entry(stream.plan.id).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(index);
        }
        let mut old: HashMap<_, _> = self.layers.drain(..).map(|l| (l.plan.id, l)).collect();
        for streams in groups {
            let plan = &roster.streams[streams[0]].plan;
            let mut layer = old.remove(&plan.id).unwrap_or_else(|| Rings::new(gpu, plan));
            layer.follow(gpu, roster, &streams)?;
            self.layers.push(layer);
        }
        Ok(())
    }

    fn step(&mut self, commands: &mut Commands<'_>, roster: &Roster, tick: i64) -> Result<()> {
        self.upload(commands.gpu, roster, tick)?;
        if self.batches.iter().any(|batch| batch.newborn.count > 0) {
            commands.compute("birth", |pass| {
                self.batches.iter().try_for_each(|batch| {
                    let threads = [("threads", pass.gpu.uniform(&batch.newborn))];
                    let resources = [&threads[..], &batch.resources, &self.resources];
                    let groups = [batch.newborn.count.div_ceil(WORKGROUP), 1];
                    pass.dispatch((&BIRTH, "birth"), batch.plan.birth, &resources, groups)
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
            let mut stepped =
                self.batches.iter().filter(|batch| !batch.plan.features.is_ballistic());
            stepped.try_for_each(|batch| {
                let resources = [&batch.resources[..], &self.resources];
                pass.dispatch((&STEP, entry), batch.plan.step, &resources, batch.groups())
            })
        })
    }

    fn upload(&mut self, gpu: &mut Gpu, roster: &Roster, tick: i64) -> Result<()> {
        let (mut strands, mut runs) = (Vec::with_capacity(self.owners.len()), Vec::new());
        self.batches.clear();
        self.owners.clear();
        for (layer_index, layer) in self.layers.iter_mut().enumerate() {
            for (page_index, page) in layer.pool.pages.iter().enumerate() {
                let first = strands.len();
                let mut streams = Vec::new();
                for (index, ring) in layer.rings.iter_mut().enumerate() {
                    if ring.berth.page == page_index {
                        strands.push(ring.advance(roster, tick));
                        streams.push(ring.stream);
                        self.owners.push((layer_index, index));
                    }
                }
                let Some(buffer) = page.buffer.as_ref().filter(|_| !streams.is_empty()) else {
                    continue;
                };
                let own = &mut strands[first..];
                let threads = lay_out(&mut runs, own, first, |s| (s.ring[3], &mut s.ring[0]));
                let spans =
                    own.iter().map(|strand| strand.ring[0]..strand.ring[0] + strand.ring[3]);
                let spans = streams.iter().copied().zip(spans).collect();
                streams.dedup();
                self.batches.push(Batch {
                    plan: layer.plan.clone(),
                    threads: threads.count,
                    streams,
                    spans,
                    run: 1 << threads.shift,
                    resources: [
                        ("layer", (&layer.params).into()),
                        ("pool", buffer.into()),
                        ("threads", gpu.uniform(&threads)),
                    ],
                    newborn: lay_out(&mut runs, own, first, |s| (s.newborn[1], &mut s.newborn[0])),
                    advances: !layer.plan.features.is_ballistic()
                        && own.iter().any(|strand| strand.clock[3] > 0),
                });
            }
        }
        let [run_table, strand_table, pose_table] = &mut self.tables;
        self.resources = vec![
            ("runs", run_table.upload(gpu, "thread tables", &runs)?),
            ("strands", strand_table.upload(gpu, "emitters' layers", &strands)?),
            ("poses", pose_table.upload(gpu, "emitters' paths", &roster.poses)?),
        ];
        Ok(())
    }

    /// The stream and the birth number of a strand's `index`-th particle.
    pub fn identify<'a>(&self, roster: &'a Roster, strand: u32, index: u32) -> (&'a Stream, i64) {
        let (layer, ring) = self.owners[strand as usize];
        let ring = &self.layers[layer].rings[ring];
        (&roster.streams[ring.stream], ring.birth_at(roster, index))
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
