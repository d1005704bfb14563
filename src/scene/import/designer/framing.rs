//! A view that holds an effect, found by following a sample of its particles.

use glam::Vec2;

use super::{engine::STEP, random::Random};
use crate::fire::effect::Layer;

const PARTICLES: usize = 400;
/// A longer life is followed in longer steps.
const MOST_STEPS: f32 = 240.0;
/// The share of samples, the farthest from the rest, that a view need not hold.
const STRAYS: f32 = 0.035;
/// The share of the light that may lie beyond each edge. It keeps strays that are large and bright.
const SPILL: f32 = 0.01;
/// Metres from the emitter. Particles beyond were off their author's screen too, and a view that
/// held them would leave the rest too small to see.
const MAX_DISTANCE: f32 = 20.0;
/// The narrowest picture that the effect fits.
const ASPECT: f32 = 4.0 / 3.0;
const MARGIN: f32 = 1.1;

/// In metres.
pub(super) struct View {
    pub centre: Vec2,
    pub height: f32,
}

/// A particle at one step.
#[derive(Clone, Copy)]
struct Square {
    centre: Vec2,
    size: f32,
    light: f32,
}

pub(super) fn view(layer: &Layer) -> View {
    let mut random = Random::new();
    let step = STEP.max(layer.life.max() / MOST_STEPS);
    // The emitter's place, in case there is no particle.
    let mut squares = vec![Square { centre: Vec2::ZERO, size: 0.0, light: 0.0 }];
    for _ in 0..PARTICLES {
        follow(layer, step, &mut random, &mut squares);
    }
    let is_near = |square: &Square| square.centre.length() < MAX_DISTANCE;
    if squares[1..].iter().any(is_near) {
        squares.retain(is_near);
    }
    let crowd = without_strays(&squares);
    let mut edge = |towards: Vec2| {
        let centres = crowd.iter().map(|centre| centre.dot(towards));
        centres.fold(edge_of_light(&mut squares, towards), f32::max)
    };
    let high = Vec2::new(edge(Vec2::X), edge(Vec2::Y));
    let low = -Vec2::new(edge(Vec2::NEG_X), edge(Vec2::NEG_Y));
    let size = high - low;
    let centimetres = |metres: f32| (metres * 100.0).round() / 100.0;
    View {
        centre: low.midpoint(high).map(centimetres),
        height: centimetres(size.y.max(size.x / ASPECT) * MARGIN).max(0.1),
    }
}

fn without_strays(squares: &[Square]) -> Vec<Vec2> {
    let mut centres: Vec<Vec2> = squares.iter().map(|square| square.centre).collect();
    let mean = centres.iter().sum::<Vec2>() / centres.len() as f32;
    let reach = |centre: &Vec2| ((*centre - mean) / Vec2::new(ASPECT, 1.0)).abs().max_element();
    centres.sort_by(|a, b| reach(a).total_cmp(&reach(b)));
    centres.truncate(centres.len() - (centres.len() as f32 * STRAYS) as usize);
    centres
}

/// How far `towards` one side all but `SPILL` of the light lies.
fn edge_of_light(squares: &mut [Square], towards: Vec2) -> f32 {
    let reach = |square: &Square| square.centre.dot(towards) + square.size / 2.0;
    squares.sort_by(|a, b| reach(b).total_cmp(&reach(a)));
    let mut left = SPILL * squares.iter().map(|square| square.light).sum::<f32>();
    let first_held = squares.iter().find(|square| {
        left -= square.light;
        left < 0.0
    });
    first_held.map_or(f32::MIN, reach)
}

fn follow(layer: &Layer, step: f32, random: &mut Random, squares: &mut Vec<Square>) {
    let life = random.draw(layer.life);
    let size = random.ends(&layer.size).map(|size| size.max(0.0));
    let heading = random.draw(layer.heading.unwrap_or_default()).to_radians();
    let orbit =
        layer.orbit.as_ref().map(|orbit| (random.ends(&orbit.radius), random.draw(orbit.speed)));
    let mut position =
        Vec2::new(random.unit(), random.unit()) * Vec2::from_slice(&layer.position.variance);
    let mut velocity = Vec2::from_angle(heading) * random.draw(layer.speed);
    let (radial, tangential) = (random.draw(layer.radial), random.draw(layer.tangential));
    for age in (0_u16..).map(|tick| f32::from(tick) * step).take_while(|&age| age < life) {
        let now = |[start, end]: [f32; 2]| start + (end - start) * age / life;
        if let Some((radius, speed)) = orbit {
            position = Vec2::from_angle(heading + speed.to_radians() * age) * now(radius);
        }
        let light = layer.alpha.mean_at(age / life).clamp(0.0, 1.0) * now(size).powi(2);
        squares.push(Square { centre: position, size: now(size), light });
        let out = position.normalize_or_zero();
        let force = Vec2::from_slice(&layer.force.mean) + radial * out + tangential * out.perp();
        velocity += force * step;
        position += velocity * step;
    }
}
