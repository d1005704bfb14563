//! A few particles traced through a layer's flow on the CPU, to learn how far the layer reaches
//! and how bright it is. They feel the flow, constant forces and drag, and nothing else.

use glam::Vec3;

use super::{layout::LayerParams, lives::Lives};
use crate::fire::effect::Layer;

/// Ages at which each tracer is looked at, from birth to the layer's longest life.
pub(super) const KNOTS: usize = 33;
const STEPS_A_KNOT: usize = 2;
/// Moments of birth, evenly spread over the flow's loop or the layer's `duration`.
pub(super) const PHASES: usize = 32;
const TRACERS_A_PHASE: usize = 12;

/// A live tracer at one knot.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub phase: usize,
    pub knot: usize,
    pub place: Vec3,
    /// The share of its life that has passed.
    pub at: f32,
    pub heat: f32,
}

/// The samples of a layer's tracers; none if it rides no flow.
#[derive(Default)]
pub(super) struct Tracers(pub Vec<Sample>);

impl Tracers {
    pub const COUNT: usize = PHASES * TRACERS_A_PHASE;

    pub fn new(layer: &Layer, params: &LayerParams) -> Self {
        let Some((advection, flow)) = layer.advection() else { return Self::default() };
        let (lengths, pace) = (advection.lengths(), advection.pace());
        let gas_at = |place: Vec3, seconds: f32| {
            let (velocity, heat) = flow.sample(
                ((place - Vec3::from(advection.position)) / lengths).into(),
                seconds * pace,
            );
            (Vec3::from(velocity) * lengths * pace, heat)
        };
        let (first_birth, births_last) = match layer.duration {
            _ if flow.settings().looped => (0.0, flow.settings().duration / pace),
            _ if layer.rate.mean == 0.0 => (layer.delay.mean, 0.0),
            duration => {
                (layer.delay.mean, duration.map_or(flow.settings().duration / pace, |d| d.mean))
            }
        };
        let h = layer.longest_life() / ((KNOTS - 1) * STEPS_A_KNOT) as f32;
        let constant = Vec3::from(layer.force.mean) / layer.mass.mean;
        let mut samples = Vec::new();
        for (index, birth) in Lives::new(layer, params).births(layer).take(Self::COUNT).enumerate()
        {
            let phase = index / TRACERS_A_PHASE;
            let born = first_birth + births_last * (index as f32 + 0.5) / Self::COUNT as f32;
            let ([mut place, mut velocity], life) = birth;
            let mut heat = 1.0_f32;
            for step in 0..=(KNOTS - 1) * STEPS_A_KNOT {
                let age = step as f32 * h;
                if age > life || heat < advection.out {
                    break;
                }
                let at = age / life.max(1e-9);
                if step % STEPS_A_KNOT == 0 {
                    samples.push(Sample { phase, knot: step / STEPS_A_KNOT, place, at, heat });
                }
                let acceleration = constant + Vec3::Y * layer.buoyancy.mean_at(at);
                velocity = (velocity + acceleration * h) / (1.0 + layer.drag.mean * h);
                let midway = place + (velocity + gas_at(place, born + age).0) * h / 2.0;
                let (carried, gas_heat) = gas_at(midway, born + age + h / 2.0);
                place += (velocity + carried) * h;
                heat = heat.min(gas_heat.max(heat - advection.cooling * h));
            }
        }
        Self(samples)
    }
}
