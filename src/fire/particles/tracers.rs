//! A few particles traced on the CPU, to learn what a layer's keys cannot say: how far a flow
//! carries it, how hot it stays, and how far a sheet is stretched. They feel the mean of each force,
//! and no wind.

use glam::{Vec3, Vec4};

use super::{
    lives::{Sites, draws, flickered, site_and_life},
    sampling::hash,
};
use crate::fire::effect::{
    Layer,
    motion::{Motion, Moving},
    shape::Outward,
};

/// Ages at which each tracer is looked at, from birth to the layer's longest life.
pub(super) const KNOTS: usize = 33;
/// Moments of birth, evenly spread over the flow's loop or the layer's `duration`.
pub(super) const PHASES: usize = 32;
const TRACERS_A_PHASE: usize = 24;
/// Seconds over which births are spread where nothing repeats.
const SPREAD_SECONDS: f32 = 8.0;

/// A live tracer at one knot.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub phase: usize,
    pub knot: usize,
    pub place: Vec3,
    /// The share of its life that has passed.
    pub at: f32,
    pub heat: f32,
    /// The area of a sheet that one birth stands for.
    pub area: f32,
    /// The whole sheet's length round its shape and along its flow, if all of it were as it is here.
    pub sides: [f32; 2],
}

/// The samples of a layer's tracers; none unless it rides a flow or is a sheet.
#[derive(Default)]
pub(super) struct Tracers(pub Vec<Sample>);

#[derive(Clone, Copy)]
struct Tracer {
    place: Vec3,
    velocity: Vec3,
    /// The velocity of the air that carries it.
    carried: Vec3,
    /// What its last step added to `velocity`.
    gained: Vec3,
    heat: f32,
    life: f32,
    /// In seconds since the effect's start.
    born: f32,
}

impl Tracer {
    fn new(sites: Sites<'_>, draws: Vec4, born: f32) -> Self {
        let (Sites { layer, params, .. }, site) = (sites, site_and_life(sites, draws));
        let outward = match layer.shape.geometry().outward {
            Outward::Along | Outward::Within(_) => Vec3::from_slice(&params.axis),
            // Each ring of a cluster has its own centre, opposite the place half way round it.
            Outward::Across if params.measures[0] > 1.0 => {
                let along = draws.x * params.measures[0];
                let opposite = (along.floor() + (along + 0.5).fract()) / params.measures[0];
                (site - site_and_life(sites, draws.with_x(opposite))).truncate().normalize_or_zero()
            }
            _ => site.truncate().normalize_or_zero(),
        };
        let outward = layer.heading.map_or(outward, |heading| {
            let (sin, cos) = heading.at(2.0 * draws.y - 1.0).to_radians().sin_cos();
            cos * Vec3::from_slice(&params.across) + sin * Vec3::from_slice(&params.second_across)
        });
        Self {
            place: site.truncate() + Vec3::from(layer.position.mean),
            velocity: Vec3::from(layer.velocity.mean) + outward * layer.speed.mean,
            carried: Vec3::ZERO,
            gained: Vec3::ZERO,
            heat: 1.0,
            life: site.w,
            born,
        }
    }

    /// From `age` on by `h` seconds, much as `step.wgsl` does.
    fn step(&mut self, Sites { layer, params, .. }: Sites<'_>, motion: &Motion, age: f32, h: f32) {
        let (at, seconds) = (age / self.life.max(1e-9), self.born + age + h / 2.0);
        let axis = Vec3::from_slice(&params.axis);
        let acceleration = Vec3::from(layer.force.mean) / layer.mass.mean
            + Vec3::Y * layer.buoyancy.mean_at(at)
            + motion.accelerations(Moving { place: self.place, axis, step_seconds: h, draw: 0.0 });
        self.gained =
            (self.velocity + acceleration * h) / (1.0 + layer.drag.mean * h) - self.velocity;
        self.velocity += self.gained;
        let midway = self.place + (self.velocity + self.carried) * h / 2.0;
        self.carried = Vec3::ZERO;
        if let Some((advection, flow)) = layer.advection() {
            let (lengths, pace) = (advection.lengths(), advection.pace());
            let in_table = (midway - Vec3::from(advection.position)) / lengths;
            let (velocity, heat) = flow.sample(in_table.into(), seconds * pace);
            self.carried = Vec3::from(velocity) * lengths * pace;
            self.heat = self.heat.min(heat.max(self.heat - advection.cooling * h));
        }
        if let Some(turbulence) = &layer.turbulence {
            let waves = params.swirls[..3 * turbulence.octaves as usize].iter();
            let swirl: Vec3 =
                waves.map(|wave| wave.swirl(self.place, seconds, params.tick_seconds)).sum();
            self.carried += swirl * turbulence.strength.mean_at(at);
        }
        self.place += (self.velocity + self.carried) * h;
    }
}

/// The first birth that is traced, and the seconds over which they are spread.
fn birth_times(layer: &Layer) -> (f32, f32) {
    let table = layer.advection().map(|(advection, flow)| {
        (flow.settings().looped, flow.settings().duration / advection.pace())
    });
    match table {
        None => (0.0, SPREAD_SECONDS),
        Some((true, seconds)) => (0.0, seconds),
        Some(_) if layer.rate.mean == 0.0 => (layer.delay.mean, 0.0),
        Some((_, seconds)) => {
            (layer.delay.mean, layer.duration.map_or(seconds, |duration| duration.mean))
        }
    }
}

impl Tracers {
    pub const COUNT: usize = PHASES * TRACERS_A_PHASE;

    /// How many times as long a sheet typically is round its shape as along its flow.
    pub fn sheet_aspect(&self) -> f32 {
        let mut ratios: Vec<f32> =
            self.0.iter().map(|it| it.sides[0] / it.sides[1].max(1e-9)).collect();
        ratios.sort_by(f32::total_cmp);
        ratios.get(ratios.len() / 2).map_or(1.0, |median| median.clamp(0.1, 300.0))
    }

    pub fn new(sites: Sites<'_>, motion: &Motion) -> Self {
        let Sites { layer, params, .. } = sites;
        if layer.advection().is_none() && layer.sheet.is_none() {
            return Self::default();
        }
        let (first_birth, births_last) = birth_times(layer);
        let steps_a_knot = if layer.flow.is_some() { 2 } else { 1 };
        let h = layer.longest_life() / ((KNOTS - 1) * steps_a_knot) as f32;
        let out = layer.flow.as_ref().map_or(0.0, |advection| advection.out);
        // A sheet's area is measured to neighbours about as near as the GPU's: one farther round the
        // shape, and one born earlier.
        let round = (layer.rate.mean * layer.longest_life()).max(1e4).sqrt().recip() / 4.0;
        let earlier = round * layer.longest_life() / 2.0;
        let mut samples = Vec::new();
        for index in 0..Self::COUNT {
            let born = first_birth + births_last * (index as f32 + 0.5) / Self::COUNT as f32;
            let starts = [(0.0, 0.0), (round, 0.0), (0.0, earlier)];
            let mut group = starts
                .map(|(on, before)| Tracer::new(sites, draws(index) + Vec4::X * on, born - before));
            let time = [index, !index].map(|seed| hash(seed as u32));
            let life = group[0].life * flickered(sites, group[0].place, time);
            group.iter_mut().for_each(|tracer| tracer.life = life);
            let group = &mut group[..if layer.sheet.is_some() { 3 } else { 1 }];
            for step in 0..=(KNOTS - 1) * steps_a_knot {
                let (age, Tracer { place, heat, life, .. }) = (step as f32 * h, group[0]);
                if age > life || heat < out {
                    break;
                }
                if step % steps_a_knot == 0 {
                    let sides = match &*group {
                        [_, beside, older] => {
                            // On the GPU, an earlier birth lengthens the first step, which gains speed.
                            let gained = older.gained * params.tick_seconds / h / 2.0;
                            let ahead =
                                older.place + (older.velocity + older.carried + gained) * earlier;
                            [(beside.place - place) / round, (ahead - place) / earlier.max(1e-9)]
                        }
                        _ => [Vec3::ZERO; 2],
                    };
                    let area = sides[0].cross(sides[1]).length() / layer.rate.mean.max(1e-9);
                    let sides = [sides[0].length(), sides[1].length() * layer.longest_life()];
                    let (phase, knot) = (index / TRACERS_A_PHASE, step / steps_a_knot);
                    samples.push(Sample {
                        phase,
                        knot,
                        place,
                        at: age / life.max(1e-9),
                        heat,
                        area,
                        sides,
                    });
                }
                group.iter_mut().for_each(|tracer| tracer.step(sites, motion, age, h));
            }
        }
        Self(samples)
    }
}
