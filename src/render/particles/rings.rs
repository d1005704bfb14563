//! Which ring of the pool holds which births, and what each needs to reach a tick.

use std::{collections::HashMap, ops::Range, sync::Arc};

use super::pool::{Berth, PAGE_SLOTS, Pool, SLOT_BYTES};
use crate::{
    base::error::Result,
    fire::particles::{LayerPlan, Roster, Stream, layout::Strand, schedule::TICK, thinning::Run},
    render::gpu::{Buffer, Gpu},
};

/// Ring lengths are a multiple of this, which the pilots of `record.wgsl` rely on.
const RING_GRAIN: u32 = 8;
/// A pool that is no larger than this is never worth repacking.
const SMALL_POOL_BYTES: u64 = 1 << 20;

/// A fire's revision, the cycle, whether it is a burst, and the run.
type RingKey = (u64, i64, bool, Run);

pub(super) struct Ring {
    key: RingKey,
    /// Index in the roster.
    pub stream: usize,
    run: Run,
    weight: f64,
    pub berth: Berth,
    state: Option<Held>,
}

/// What a ring's slots hold.
#[derive(Clone, Copy)]
struct Held {
    tick: i64,
    /// The end of the births that are sound, and the tick by which they were born.
    end: i64,
    born_by: i64,
    steering: u64,
}

/// Everything that the GPU keeps for one layer.
pub(super) struct Rings {
    pub plan: Arc<LayerPlan>,
    pub params: Buffer,
    pub pool: Pool,
    pub rings: Vec<Ring>,
}

impl Rings {
    pub fn new(gpu: &mut Gpu, plan: &Arc<LayerPlan>) -> Self {
        let bytes = bytemuck::bytes_of(&plan.params);
        let params = gpu.buffer_with("layer", bytes, wgpu::BufferUsages::UNIFORM);
        Self { plan: plan.clone(), params, pool: Pool::default(), rings: Vec::new() }
    }

    /// Makes the rings those of `streams`, keeping the particles of any that stay.
    pub fn follow(&mut self, gpu: &mut Gpu, roster: &Roster, streams: &[usize]) -> Result<()> {
        let mut wanted = Vec::with_capacity(self.rings.len());
        for &index in streams {
            let stream = &roster.streams[index];
            for (run, weight) in stream.thinning.runs() {
                let pages = stream.particles * run.share() / f64::from(PAGE_SLOTS - 2 * RING_GRAIN);
                wanted.extend(run.split(pages.log2().ceil() as u32).map(|run| {
                    let slots = (stream.particles * run.share()) as u32 + 1;
                    let berth =
                        Berth { page: 0, first: 0, slots: slots.next_multiple_of(RING_GRAIN) };
                    let key =
                        (stream.revision, stream.births.cycle, stream.births.interval == 0, run);
                    Ring { key, stream: index, run, weight, berth, state: None }
                }));
            }
        }
        let old = std::mem::replace(&mut self.rings, wanted);
        let unchanged =
            |(new, old): (&Ring, &Ring)| (new.key, new.berth.slots) == (old.key, old.berth.slots);
        if old.len() == self.rings.len() && self.rings.iter().zip(&old).all(unchanged) {
            for (new, old) in self.rings.iter_mut().zip(old) {
                (new.berth, new.state) = (old.berth, old.state);
            }
            return Ok(());
        }
        self.rehouse(old);
        self.pool.commit(gpu)
    }

    fn rehouse(&mut self, mut old: Vec<Ring>) {
        let needed: u64 =
            self.rings.iter().map(|ring| u64::from(ring.berth.slots) * SLOT_BYTES).sum();
        if self.pool.bytes() > (3 * needed).max(SMALL_POOL_BYTES) {
            self.pool = Pool::default();
            old.clear();
        }
        let mut old: HashMap<_, _> =
            old.into_iter().map(|ring| ((ring.key, ring.berth.slots), ring)).collect();
        let kept: Vec<_> = self.rings.iter().map(|r| old.remove(&(r.key, r.berth.slots))).collect();
        old.into_values().for_each(|gone| self.pool.free(gone.berth));
        for (ring, kept) in self.rings.iter_mut().zip(kept) {
            (ring.berth, ring.state) = match kept {
                Some(kept) => (kept.berth, kept.state),
                None => (self.pool.allocate(ring.berth.slots), None),
            };
        }
    }
}

impl Ring {
    /// The members of its run among `births`, numbered within the run.
    fn members(&self, births: Range<i64>) -> Range<i64> {
        let at_or_after = |birth: i64| -((i64::from(self.run.offset) - birth) >> self.run.level);
        at_or_after(births.start)..at_or_after(births.end)
    }

    fn birth(&self, member: i64) -> i64 {
        (member << self.run.level) + i64::from(self.run.offset)
    }

    /// The ticks that its oldest particle must take to reach `tick`. Slots that are of no use for
    /// that are forgotten.
    pub fn ticks_to(&mut self, stream: &Stream, tick: i64) -> i64 {
        let living = self.members(stream.births.living(tick, stream.plan.span_ticks));
        self.state = self.state.filter(|held| held.tick <= tick);
        // The simulation runs to the tick after a frame, and so ahead of what a host has said of a
        // fire's motion. The births that it guessed at are made again.
        if let Some(held) = self.state.filter(|held| held.steering != stream.steering) {
            let born_by = held.born_by.min(stream.settled);
            let sound = self.members(stream.births.living(born_by, stream.plan.span_ticks));
            self.state = Some(Held { end: held.end.min(sound.end), born_by, ..held });
        }
        let oldest = (stream.births.age(self.birth(living.start), tick) / TICK) as i64 + 1;
        let needed = self.state.map_or(oldest, |held| oldest.min(tick - held.born_by));
        if living.is_empty() { 0 } else { needed }
    }

    /// Describes the step to `tick` on the way to the roster's own, and notes it as taken. The
    /// threads are left for the caller to number.
    pub fn advance(&mut self, roster: &Roster, tick: i64) -> Strand {
        let stream = &roster.streams[self.stream];
        let (births, span) = (&stream.births, stream.plan.span_ticks);
        let oldest = self.members(births.living(roster.tick, span)).start;
        let mut end = self.members(births.living(tick, span)).end.max(oldest);
        let Held { tick: since, end: born, born_by, .. } = self.state.unwrap_or(Held {
            tick: i64::MIN,
            end: oldest,
            born_by: i64::MIN,
            steering: 0,
        });
        if since > tick {
            end = oldest;
        } else {
            self.state = Some(Held { tick, end, born_by: tick, steering: stream.steering });
        }
        let age = if end > oldest { births.age(self.birth(oldest), tick) } else { 0 };
        let interval = births.interval << self.run.level;
        let in_ticks = |fixed: i128| (fixed as f64 / TICK as f64) as f32;
        let clock = ((tick - births.clock_origin) as u32).wrapping_add(stream.fire_seed);
        // No life is as long as 2^16 ticks.
        let ticks_since = |then: i64| tick.saturating_sub(then).clamp(0, 0xffff) as u32;
        let advance =
            if since > tick { 0 } else { ticks_since(since) | ticks_since(born_by) << 16 };
        let last_pose = stream.poses.end - 1;
        let first_pose = (stream.poses.start + (roster.tick - tick) as usize).min(last_pose);
        let Berth { first, slots, .. } = self.berth;
        Strand {
            ring: [0, (end - oldest) as u32, oldest.rem_euclid(slots.into()) as u32, slots],
            births: [
                first,
                self.birth(oldest) as u32,
                1_u32.unbounded_shl(self.run.level),
                births.seed,
            ],
            ages: [
                in_ticks(age),
                in_ticks(interval),
                stream.scale,
                self.weight as f32 * stream.intensity,
            ],
            clock: [age as u32, interval as u32, clock, advance],
            newborn: [
                0,
                (end - born.max(oldest)).max(0) as u32,
                stream.fire_seed,
                stream.saturation.to_bits(),
            ],
            track: [first_pose as u32, last_pose as u32, 0, 0],
            origin: (stream.position - roster.anchor).as_vec3().extend(stream.growth).into(),
            tint: stream.tint.extend(stream.share() as f32).into(),
            light: stream.light,
        }
    }

    /// The number of the birth that is `index` places after the oldest at the roster's tick.
    pub fn birth_at(&self, roster: &Roster, index: u32) -> i64 {
        let stream = &roster.streams[self.stream];
        let living = self.members(stream.births.living(roster.tick, stream.plan.span_ticks));
        self.birth(living.start + i64::from(index))
    }
}
