//! A view that holds an effect, found by following a sample of its particles.

use glam::Vec2;

use super::{engine::STEP, random::Random};
use crate::fire::effect::Layer;

const PARTICLES: usize = 400;
/// A longer life is followed in longer steps.
const MOST_STEPS: f32 = 240.0;
/// The share of samples that may lie beyond each edge, so that outliers do not shrink the picture.
const OUTLIERS: f32 = 0.005;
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

pub(super) fn view(layer: &Layer) -> View {
    let mut random = Random::new();
    let step = STEP.max(layer.life.max() / MOST_STEPS);
    // Each particle's square at each step, and the emitter's place in case there is none.
    let mut squares = vec![(Vec2::ZERO, 0.0)];
    for _ in 0..PARTICLES {
        follow(layer, step, &mut random, &mut squares);
    }
    let is_near = |(centre, _): &(Vec2, f32)| centre.length() < MAX_DISTANCE;
    if squares[1..].iter().any(is_near) {
        squares.retain(is_near);
    }
    let edge = |towards: Vec2| {
        let mut reach: Vec<f32> =
            squares.iter().map(|(centre, size)| centre.dot(towards) + size / 2.0).collect();
        let outliers = (reach.len() as f32 * OUTLIERS) as usize;
        *reach.select_nth_unstable_by(outliers, |a, b| b.total_cmp(a)).1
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

fn follow(layer: &Layer, step: f32, random: &mut Random, squares: &mut Vec<(Vec2, f32)>) {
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
        squares.push((position, now(size)));
        let out = position.normalize_or_zero();
        let force = Vec2::from_slice(&layer.force.mean) + radial * out + tangential * out.perp();
        velocity += force * step;
        position += velocity * step;
    }
}
