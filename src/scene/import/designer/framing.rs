//! A view that holds an effect, found by following a sample of its particles.

use glam::Vec2;
use rand_pcg::{Pcg32, rand_core::Rng};

use super::emission::STEP;
use crate::fire::effect::{Curve, Layer, Spread};

const PARTICLES: usize = 400;
/// A longer life is followed in longer steps.
const MOST_STEPS: f32 = 240.0;
/// The share of sightings that may lie beyond each edge, so that strays do not shrink the picture.
const STRAYS: f32 = 0.005;
/// Metres from the emitter. Particles beyond were off their author's screen too, and a view that
/// held them would leave the rest too small to see.
const REACH: f32 = 20.0;
/// The narrowest picture that the effect fits.
const ASPECT: f32 = 4.0 / 3.0;
const MARGIN: f32 = 1.1;

/// In metres.
pub(super) struct View {
    pub centre: Vec2,
    pub height: f32,
}

pub(super) fn view(layer: &Layer) -> View {
    let mut dice = Dice(Pcg32::new(1, 1));
    let step = STEP.max(layer.life.max() / MOST_STEPS);
    // Each particle's square at each step, and the emitter's place in case there is none.
    let mut squares = vec![(Vec2::ZERO, 0.0)];
    for _ in 0..PARTICLES {
        follow(layer, step, &mut dice, &mut squares);
    }
    let is_near = |(centre, _): &(Vec2, f32)| centre.length() < REACH;
    if squares[1..].iter().any(is_near) {
        squares.retain(is_near);
    }
    let edge = |towards: Vec2| {
        let mut reach: Vec<f32> =
            squares.iter().map(|(centre, size)| centre.dot(towards) + size / 2.0).collect();
        let strays = (reach.len() as f32 * STRAYS) as usize;
        *reach.select_nth_unstable_by(strays, |a, b| b.total_cmp(a)).1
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

fn follow(layer: &Layer, step: f32, dice: &mut Dice, squares: &mut Vec<(Vec2, f32)>) {
    let life = dice.draw(layer.life);
    let size = dice.ends(&layer.size).map(|size| size.max(0.0));
    let heading = dice.draw(layer.heading.unwrap_or_default()).to_radians();
    let orbit =
        layer.orbit.as_ref().map(|orbit| (dice.ends(&orbit.radius), dice.draw(orbit.speed)));
    let mut position =
        Vec2::new(dice.unit(), dice.unit()) * Vec2::from_slice(&layer.position.variance);
    let mut velocity = Vec2::from_angle(heading) * dice.draw(layer.speed);
    let (radial, tangential) = (dice.draw(layer.radial), dice.draw(layer.tangential));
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

struct Dice(Pcg32);

impl Dice {
    /// From -1 to 1.
    fn unit(&mut self) -> f32 {
        self.0.next_u32() as i32 as f32 / -(i32::MIN as f32)
    }

    fn draw(&mut self, value: Spread<f32>) -> f32 {
        value.at(self.unit())
    }

    /// The values at birth and at death.
    fn ends(&mut self, curve: &Curve<f32>) -> [f32; 2] {
        match *curve {
            Curve::Linear { start, end } => [self.draw(start), self.draw(end)],
            _ => [self.draw(curve.around(0.0).0); 2],
        }
    }
}
