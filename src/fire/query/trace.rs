//! A sample of a layer's particles, traced through still air with no ground: the twin of
//! `birth.wgsl` and `step.wgsl`. Each is born at another time and of another fire, so together they
//! show where the layer tends to be.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use crate::fire::{
    effect::{
        Curve, Layer, Shape, Spread,
        keys::Keys,
        motion::{Motion, Moving},
        shape::Outward,
    },
    particles::{
        layout::{LayerParams, SHEET_KNOTS, Wave},
        lives::{Sites, flickered, site},
        radiance::light_and_area,
        sampling::{hash, mix, signed},
    },
};

const PATHS: usize = 384;
/// A path takes a step each tick, but no fewer and no more than these in the longest life.
const STEPS: [usize; 2] = [32, 192];

/// A particle after some steps.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub place: Vec3,
    /// Where its place and velocity of birth alone would have taken it.
    pub launched: Vec3,
    pub size: f32,
    /// In its brightest channel.
    pub light: f32,
}

pub(super) struct Trace {
    pub step_seconds: f32,
    /// Each particle from its birth to its death.
    pub paths: Vec<Vec<Sample>>,
    /// After each step, the metres that a push of 1 m/s has moved a particle: along the layer's
    /// axis, and across it.
    pub response: Vec<Vec2>,
}

impl Trace {
    pub fn new(sites: Sites<'_>) -> Self {
        let Sites { layer, params, .. } = sites;
        let life = layer.longest_life();
        let steps = ((life / params.tick_seconds).ceil() as usize).clamp(STEPS[0], STEPS[1]);
        let h = (life / steps as f32).max(1e-9);
        let pull = Vec2::new(0.0, layer.pull.mean.min(h.powi(-2)));
        let (mut moved, mut speed) = (Vec2::ZERO, Vec2::ONE);
        let response = (0..=steps).map(|_| {
            let before = moved;
            speed = (speed - pull * moved * h) / (1.0 + layer.drag.mean * h);
            moved += speed * h;
            if layer.orbit.is_some() { Vec2::ZERO } else { before }
        });
        let sheet_area = |age: f32| {
            params.sheet_areas[(age / life * (SHEET_KNOTS - 1) as f32).round() as usize][0]
        };
        let motion = layer.motion();
        let paths = (0..PATHS)
            .map(|index| Tracer::new(sites, index).path(&motion, (h, steps), &sheet_area));
        Self { step_seconds: h, response: response.collect(), paths: paths.collect() }
    }
}

struct Draws(u32);

impl Draws {
    /// From -1 to 1.
    fn signed(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        signed(self.0)
    }

    fn number(&mut self, spread: Spread<f32>) -> f32 {
        spread.at(self.signed())
    }

    fn vector(&mut self, spread: Spread<[f32; 3]>) -> Vec3 {
        let draws = Vec3::new(self.signed(), self.signed(), self.signed());
        Vec3::from(spread.mean) + Vec3::from(spread.variance) * draws
    }
}

fn value_at(curve: &Curve<f32>, at: f32, draw: f32) -> f32 {
    let (a, b, between) = curve.around(at);
    a.at(draw) + (b.at(draw) - a.at(draw)) * between
}

/// One particle, and what it has drawn.
struct Tracer<'a> {
    sites: Sites<'a>,
    layer: &'a Layer,
    params: &'a LayerParams,
    axis: Vec3,
    draws: Draws,
    /// Picks its place in the shape, evenly among the tracers.
    in_shape: Vec3,
    /// Picks the moment of its birth, from 0 to 1.
    in_time: f32,
    /// The tick of its birth and its fire's seed, which set the waves.
    time: [u32; 2],
}

impl<'a> Tracer<'a> {
    fn new(sites: Sites<'a>, index: usize) -> Self {
        let Sites { layer, params, .. } = sites;
        let seed = mix(0, index as u64);
        Self {
            sites,
            layer,
            params,
            axis: Vec3::from_slice(&params.axis),
            draws: Draws(seed),
            in_shape: (Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * index as f32 + 0.5)
                .fract(),
            in_time: (index as f32 + 0.5) / PATHS as f32,
            time: [hash(seed), hash(!seed)],
        }
    }

    fn round_axis(&self, turns: f32) -> Vec3 {
        let (sin, cos) = (TAU * turns).sin_cos();
        cos * Vec3::from_slice(&self.params.across)
            + sin * Vec3::from_slice(&self.params.second_across)
    }

    /// Its place in the shape, and the outward direction there.
    fn site(&mut self) -> [Vec3; 2] {
        let (shape, u) = (&self.layer.shape, self.in_shape);
        let (geometry, place) = (shape.geometry(), site(self.sites, u));
        let on_cap = |lowest: f32| {
            let height = 1.0 + (lowest - 1.0) * u.y;
            height * self.axis + (1.0 - height * height).max(0.0).sqrt() * self.round_axis(u.x)
        };
        let outward = match (shape, geometry.outward) {
            (Shape::Sheets { count, .. }, _) => self.round_axis(u.x * *count as f32),
            (_, Outward::Across) => self.round_axis(u.x),
            (_, Outward::Along) => self.axis,
            (_, Outward::Anywhere) => on_cap(-1.0),
            (_, Outward::Within(_)) => on_cap(geometry.measures.mean[0].to_radians().cos()),
        };
        let wider = (self.draws.number(geometry.radius).max(0.0) - geometry.radius.mean)
            * if geometry.outward == Outward::Across { outward } else { place.normalize_or_zero() };
        let turns = if matches!(shape, Shape::Sheets { .. }) { self.draws.signed() } else { 0.0 };
        [place + wider, outward].map(|v| Quat::from_axis_angle(self.axis, TAU * turns) * v)
    }

    fn life(&mut self, site: Vec3) -> f32 {
        let (layer, params) = (self.layer, self.params);
        let rim = (site.reject_from_normalized(self.axis).length_squared() * params.rim).min(1.0);
        self.draws.number(layer.life)
            * (1.0 - layer.taper * rim)
            * flickered(self.sites, site, self.time)
    }

    /// The velocity and the heat of the layer's flow, at a place and an age.
    fn gas(&self, place: Vec3, age: f32) -> (Vec3, f32) {
        let layer = self.layer;
        let Some((advection, flow)) = layer.advection() else { return (Vec3::ZERO, 1.0) };
        let (lengths, pace, settings) = (advection.lengths(), advection.pace(), flow.settings());
        let births_last = match layer.duration {
            _ if settings.looped => settings.duration / pace,
            _ if layer.rate.mean == 0.0 => 0.0,
            duration => duration.map_or(settings.duration / pace, |duration| duration.mean),
        };
        // Each fire mirrors the flow and swaps its x and z in its own way.
        let bits = self.time[1] * self.params.flow.can_turn;
        let mirror = Vec3::new(1.0 - (bits & 2) as f32, 1.0, 1.0 - (bits >> 1 & 2) as f32);
        let swap = |v: Vec3| if bits & 1 == 1 { Vec3::new(v.z, v.y, v.x) } else { v };
        let within = swap((place - Vec3::from(advection.position)) * mirror) / lengths;
        let seconds = (layer.delay.mean + births_last * self.in_time + age) * pace;
        let (velocity, heat) = flow.sample(within.into(), seconds);

        let cells = Vec3::from(self.params.flow.cells);
        let cell = (within / Vec3::from(flow.size()) + Vec3::new(0.5, 0.0, 0.5)) * cells;
        let inside = (1.0 - (-cell).max(cell - cells) / 3.0).clamp(Vec3::ZERO, Vec3::ONE);
        let share = inside.x * inside.z * if cell.y < 0.0 { inside.y } else { 1.0 };
        let velocity = Vec3::from(velocity) * Vec3::new(inside.y, 1.0, inside.y);
        (swap(velocity) * mirror * lengths * pace * share, heat * share)
    }

    fn path(
        mut self,
        motion: &Motion,
        (h, steps): (f32, usize),
        sheet_area: &impl Fn(f32) -> f32,
    ) -> Vec<Sample> {
        let (layer, params, axis) = (self.layer, self.params, self.axis);
        let [site, outward] = self.site();
        let life = self.life(site);
        let heading = layer.heading.map(|degrees| self.draws.number(degrees) / 360.0);
        let outward = heading.map_or(outward, |turns| self.round_axis(turns));

        let draws = &mut self.draws;
        let mut place = site + draws.vector(layer.position);
        let mut velocity = draws.vector(layer.velocity) + outward * draws.number(layer.speed);
        let constant = draws.vector(layer.force) / draws.number(layer.mass);
        let [drag, pull] = [layer.drag, layer.pull].map(|key| draws.number(key).max(0.0));
        let [lift, swirl, size, draw, radius, spin] = [(); 6].map(|()| draws.signed());
        // Swirls keep to the world's axes, and a jet may be aimed across them in any direction.
        let yaw = Quat::from_rotation_y(TAU * draws.signed());
        let coast =
            |velocity: Vec3, acceleration: Vec3| (velocity + acceleration * h) / (1.0 + drag * h);

        let (mut launched, mut coasting, mut carried) = (place, velocity, Vec3::ZERO);
        let (mut heat, mut path) = (1.0_f32, Vec::new());
        for age in (0..=steps).map(|step| step as f32 * h).take_while(|&age| age < life) {
            let at = age / life;
            if let Some(orbit) = &layer.orbit {
                let turns = heading.unwrap_or(0.0) + age * orbit.speed.at(spin) / 360.0;
                place = value_at(&orbit.radius, at, radius) * self.round_axis(turns);
                launched = Vec3::ZERO;
            }
            let light = light_and_area(layer, at, heat, sheet_area(age)).0.max_element();
            let size = value_at(&layer.size, at, size).max(0.0);
            let early = -age / params.tick_seconds;
            let wrinkle = layer.wrinkles.as_ref().map_or(Vec3::ZERO, |wrinkles| {
                wrinkles.depth.mean_at(at)
                    * Wave::sum(&params.wrinkles[..9], place, self.time, early)
            });
            path.push(Sample { place: place + wrinkle, launched, size, light });

            let at = ((age + h) / life).min(1.0);
            let others = motion.accelerations(Moving { place, axis, step_seconds: h, draw });
            velocity =
                coast(velocity, constant + Vec3::Y * value_at(&layer.buoyancy, at, lift) + others);
            let gas_heat;
            (carried, gas_heat) = self.gas(place + (velocity + carried) * h / 2.0, age + h / 2.0);
            if let Some(advection) = &layer.flow {
                heat = heat.min(gas_heat.max(heat - advection.cooling * h));
                if heat < advection.out {
                    break;
                }
            }
            if let Some(turbulence) = &layer.turbulence {
                let waves = &params.swirls[..3 * turbulence.octaves as usize];
                carried += value_at(&turbulence.strength, at, swirl).max(0.0)
                    * (yaw.inverse() * Wave::sum(waves, yaw * place, self.time, early));
            }
            place += (velocity + carried) * h;
            coasting =
                coast(coasting, -pull.min(h.powi(-2)) * launched.reject_from_normalized(axis));
            launched += coasting * h;
        }
        path
    }
}
