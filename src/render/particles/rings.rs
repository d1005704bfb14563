//! Which ring of the pool holds which births, and what each needs to reach a tick.

use std::{collections::HashMap, ops::Range, sync::Arc};

use super::{
    layer_table::LayerTable,
    pool::{PAGE_SLOTS, Pool, SLOT_BYTES, SlotRange},
};
use crate::{
    base::error::Result,
    fire::{
        FireId,
        history::Agreement,
        particles::{
            FramePlan, LayerPlan, Stream,
            instancing::Signature,
            layout::{LayerParams, RingParams},
            lineage::Stage,
            schedule::{Births, TICK},
            sheet_neighbours, sheet_trust,
            thinning::Subsequence,
        },
    },
    render::gpu::{Gpu, Resource, Table},
};

/// Ring lengths are a multiple of this, which `subsample_of` in `pool.wgsl` relies on.
const RING_GRAIN: u32 = 8;
/// A pool that is no larger than this is never worth repacking.
const SMALL_POOL_BYTES: u64 = 1 << 20;

/// All that a ring's particles follow from, besides their fire's history.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RingKey {
    fire: FireId,
    layer: u64,
    seeds: [u32; 2],
    /// The time of birth 0, that between births, and when the effect started.
    times: [i128; 3],
    clock_origin: i64,
    subsequence: Subsequence,
}

pub(super) struct Ring {
    key: RingKey,
    /// Index in the frame.
    pub stream: usize,
    subsequence: Subsequence,
    weight: f64,
    pub range: SlotRange,
    state: Option<Contents>,
}

/// What a ring's slots hold.
#[derive(Clone, Copy)]
struct Contents {
    tick: i64,
    /// The first birth.
    start: i64,
    /// One past the last birth that is still valid, and the tick by which it was born.
    end: i64,
    born_by: i64,
}

/// Whose particles a pool holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum PoolKey {
    /// The id of a plan.
    Layer(u64),
    /// Flashes are drawn in another way, and so are kept apart.
    Instances { signature: Signature, is_flash: bool },
}

/// Everything that the GPU keeps for one layer, or for all the instanced layers of one signature.
pub(super) struct Rings {
    pub key: PoolKey,
    /// The first, if there are many.
    pub plan: Arc<LayerPlan>,
    /// `layer`, `keys` and `surface`, for each generation from its first ancestor on.
    pub stages: Vec<[(&'static str, Resource); 3]>,
    pub instances: LayerTable,
    pub pool: Pool,
    pub rings: Vec<Ring>,
}

impl Rings {
    pub fn new(gpu: &mut Gpu, key: PoolKey, plan: &Arc<LayerPlan>) -> Result<Self> {
        let resources = |Stage { plan, lineage, .. }: Stage<'_>| {
            let surface = match &plan.surface {
                Some(surface) => Table::default().upload(gpu, "shape", &surface.texels())?,
                None => gpu.blank_integers(),
            };
            let mut uniform = |name: &'static str, bytes: &[u8]| {
                (name, (&gpu.buffer_with(name, bytes, wgpu::BufferUsages::UNIFORM)).into())
            };
            Ok([
                uniform("layer", bytemuck::bytes_of(&LayerParams { lineage, ..plan.params })),
                uniform("keys", bytemuck::cast_slice(&plan.keys)),
                ("surface", surface),
            ])
        };
        let stages = plan.stages().into_iter().map(resources).collect::<Result<_>>()?;
        let (instances, pool) = Default::default();
        Ok(Self { key, plan: plan.clone(), stages, instances, pool, rings: Vec::new() })
    }

    /// Makes the rings those of `streams`, keeping the particles of any that stay.
    pub fn follow(&mut self, frame: &FramePlan, streams: &[usize]) {
        let mut wanted = Vec::with_capacity(self.rings.len());
        for &index in streams {
            let stream = &frame.streams[index];
            for (subsequence, weight) in stream.thinning.subsequences() {
                let pages =
                    stream.particles * subsequence.share() / f64::from(PAGE_SLOTS - 2 * RING_GRAIN);
                wanted.extend(subsequence.split(pages.log2().ceil() as u32).map(|subsequence| {
                    let slots = (stream.particles * subsequence.share()) as u32 + 1;
                    let range =
                        SlotRange { page: 0, first: 0, slots: slots.next_multiple_of(RING_GRAIN) };
                    let Births { first, interval, seed, clock_origin, start, .. } = stream.births;
                    let key = RingKey {
                        fire: stream.fire,
                        layer: stream.plan.id,
                        seeds: [stream.fire_seed, seed],
                        times: [first, interval, start],
                        clock_origin,
                        subsequence,
                    };
                    Ring { key, stream: index, subsequence, weight, range, state: None }
                }));
            }
        }
        let old = std::mem::replace(&mut self.rings, wanted);
        let unchanged =
            |(new, old): (&Ring, &Ring)| (new.key, new.range.slots) == (old.key, old.range.slots);
        if old.len() == self.rings.len() && self.rings.iter().zip(&old).all(unchanged) {
            for (new, old) in self.rings.iter_mut().zip(old) {
                (new.range, new.state) = (old.range, old.state);
            }
        } else {
            self.reallocate(old);
        }
    }

    fn reallocate(&mut self, mut old: Vec<Ring>) {
        let needed: u64 =
            self.rings.iter().map(|ring| u64::from(ring.range.slots) * SLOT_BYTES).sum();
        if self.pool.bytes() > (3 * needed).max(SMALL_POOL_BYTES) {
            self.pool = Pool::default();
            old.clear();
        }
        let mut old: HashMap<_, _> =
            old.into_iter().map(|ring| ((ring.key, ring.range.slots), ring)).collect();
        let kept: Vec<_> = self.rings.iter().map(|r| old.remove(&(r.key, r.range.slots))).collect();
        old.into_values().for_each(|gone| self.pool.free(gone.range));
        for (ring, kept) in self.rings.iter_mut().zip(kept) {
            (ring.range, ring.state) = match kept {
                Some(kept) => (kept.range, kept.state),
                None => (self.pool.allocate(ring.range.slots), None),
            };
        }
    }
}

impl Ring {
    /// The living members of its subsequence, numbered within the subsequence.
    fn living(&self, stream: &Stream) -> Range<i64> {
        let births = stream.births.living(stream.tick, stream.plan.span_ticks);
        self.member_from(births.start)..self.member_from(births.end)
    }

    /// The first member at or after `birth`.
    fn member_from(&self, birth: i64) -> i64 {
        -((i64::from(self.subsequence.offset) - birth) >> self.subsequence.level)
    }

    fn birth(&self, member: i64) -> i64 {
        (member << self.subsequence.level) + i64::from(self.subsequence.offset)
    }

    /// Forgets what its slots hold that does not lead to the frame, and returns the ticks that its
    /// oldest particle must take.
    pub fn ticks_behind(&mut self, stream: &Stream) -> i64 {
        let (births, tick, living) = (&stream.births, stream.tick, self.living(stream));
        let is_usable = |held: &Contents| {
            held.tick <= tick
                && held.start <= living.start
                && stream.agreement != Agreement::Nothing
        };
        self.state = self.state.filter(is_usable).map(|held| {
            // The simulation runs to the tick after a frame, and so ahead of what a host has said of
            // a fire's motion. The births that it guessed at are made again, as are any that a
            // rollback has changed.
            let mut born_by = match stream.agreement {
                Agreement::Until(agreed) => held.born_by.min(agreed),
                _ => held.born_by,
            };
            // A stop that is undone leaves births to make up for.
            let mut end = self.member_from(births.end_by(born_by));
            if end > held.end {
                born_by = tick - 1 - (births.age(self.birth(held.end), tick) / TICK) as i64;
                end = held.end.min(self.member_from(births.end_by(born_by)));
            }
            Contents { end, born_by, ..held }
        });
        let oldest = (births.age(self.birth(living.start), tick) / TICK) as i64 + 1;
        let needed = self.state.map_or(oldest, |held| oldest.min(tick - held.born_by));
        if living.is_empty() { 0 } else { needed }
    }

    /// Describes the step to `early` ticks before the frame's, and notes it as taken. The threads and
    /// the poses are left for the caller to number.
    pub fn advance(&mut self, frame: &FramePlan, early: i64) -> RingParams {
        let stream = &frame.streams[self.stream];
        let tick = stream.tick - early;
        let (births, span) = (&stream.births, stream.plan.span_ticks);
        let oldest = self.member_from(births.first_living(stream.tick, span));
        let mut end = self.member_from(births.end_by(tick)).max(oldest);
        let (since, born, born_by) = self
            .state
            .map_or((i64::MIN, oldest, i64::MIN), |held| (held.tick, held.end, held.born_by));
        if since > tick {
            end = oldest;
        } else {
            self.state = Some(Contents { tick, start: oldest, end, born_by: tick });
        }
        let age = if end > oldest { births.age(self.birth(oldest), tick) } else { 0 };
        let is_child = stream.plan.parent.is_some();
        let interval = births.interval << if is_child { 0 } else { self.subsequence.level };
        let in_ticks = |fixed: i128| (fixed as f64 / TICK as f64) as f32;
        let clock = (tick - births.clock_origin) as u32;
        // No life is as long as 2^16 ticks.
        let ticks_since = |then: i64| {
            if since > tick { 0 } else { tick.saturating_sub(then).clamp(0, 0xffff) as u32 }
        };
        let since_start = i128::from(tick) * TICK - births.start;
        let last_point = stream.trail_points.end - 1;
        let first_point = (stream.trail_points.start + early as usize).min(last_point);
        let SlotRange { first, slots, .. } = self.range;
        let [neighbours, coarse_neighbours] = [0, 1].map(|coarser| {
            let (level, count) = (self.subsequence.level + coarser, slots >> coarser);
            let places = stream
                .plan
                .layer()
                .sheet
                .map(|_| sheet_neighbours(level, count, stream.plan.sheet_aspect));
            let [near, far] =
                places.unwrap_or_default().map(|places| (places << coarser).min(0xffff));
            near | far << 16
        });
        let (share, has_soot) =
            (stream.thinning.smooth_share() as f32, stream.plan.layer().soot.is_some());
        RingParams {
            neighbours,
            coarse_neighbours,
            // Nearer neighbours tell the area better, so most particles take to them early.
            fine_share: 1.0
                - (1.0 - stream.thinning.since_joining(self.subsequence) as f32).powf(1.5),
            trust: sheet_trust(self.subsequence.level, slots, share, has_soot),
            count: (end - oldest) as u32,
            oldest_slot: oldest.rem_euclid(slots.into()) as u32,
            slots,
            first_slot: first,
            oldest_birth: self.birth(oldest).div_euclid(births.group) as u32,
            oldest_in_group: self.birth(oldest).rem_euclid(births.group) as u32,
            first_collider: stream.colliders.start as u32,
            colliders: stream.colliders.len() as u32,
            early: early as u32,
            birth_stride: 1_u32.unbounded_shl(self.subsequence.level),
            seed: births.seed,
            oldest_age: in_ticks(age),
            interval: in_ticks(interval),
            scale: stream.scales[1],
            weight: self.weight as f32,
            intensity: stream.intensity,
            local_rotation: stream.local_rotation.map_or([0.0; 4], Into::into),
            oldest_fraction: age as u32,
            interval_fraction: interval as u32,
            clock,
            fire_seed: stream.fire_seed,
            first_trail_point: first_point as u32,
            last_trail_point: last_point as u32,
            ticks_behind: ticks_since(since),
            newborn_ticks: ticks_since(born_by),
            repeat_seed: births.repeat_seed,
            ticks_since_start: (since_start >> 32) as u32,
            start_fraction: in_ticks(since_start & (TICK - 1)),
            newborn: (end - born.max(oldest)).max(0) as u32,
            saturation: stream.saturation,
            share: stream.share() as f32,
            origin: (stream.position - frame.anchor).as_vec3().into(),
            growth: stream.growth,
            tint: stream.tint.into(),
            lag: stream.lag as f32,
            light: [stream.light[0], stream.light[1], stream.light[2]],
            light_height: stream.light[3],
            ..RingParams::default()
        }
    }

    /// The number of the birth that is `index` places after the oldest at the frame's tick.
    pub fn birth_at(&self, frame: &FramePlan, index: u32) -> i64 {
        let stream = &frame.streams[self.stream];
        let living = self.living(stream);
        self.birth(living.start + i64::from(index))
    }
}
