//! Seeded samples of an emitter's settings, so that an import always gives the same scene.

use rand_pcg::{Pcg32, rand_core::Rng};

use crate::fire::effect::{Curve, Spread};

pub(super) struct Random(Pcg32);

impl Random {
    pub fn new() -> Self {
        Self(Pcg32::new(1, 1))
    }

    /// From -1 to 1.
    pub fn unit(&mut self) -> f32 {
        self.0.next_u32() as i32 as f32 / -(i32::MIN as f32)
    }

    pub fn draw(&mut self, value: Spread<f32>) -> f32 {
        value.at(self.unit())
    }

    /// The values at birth and at death.
    pub fn ends(&mut self, curve: &Curve<f32>) -> [f32; 2] {
        match *curve {
            Curve::Linear { start, end } => [self.draw(start), self.draw(end)],
            _ => [self.draw(curve.around(0.0).0); 2],
        }
    }
}
