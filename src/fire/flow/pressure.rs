//! Gives the flow its wanted divergence, by conjugate gradients with a multigrid preconditioner.

use wide::f32x8;

use super::{
    grid::{Field, Grid},
    multigrid::{self, Level},
    openings::Openings,
};

/// The root mean square of each cell's net outflow that is left, as a share of the highest speed.
const TOLERANCE: f32 = 2e-4;
/// Open air takes 2 or 3 iterations, and a maze of thin walls some tens.
const MAX_ITERATIONS: usize = 100;

pub(super) struct Pressure {
    grid: Grid,
    levels: Vec<Level>,
    /// The weight of each face in cold air.
    conductance: [Field; 3],
    /// Scaled to a change of speed across one cell. The last step's is the next one's first guess.
    impulse: Field,
    direction: Field,
    product: Field,
}

impl Pressure {
    pub fn new(grid: Grid, open: &Openings) -> Self {
        // Pressure is 0 on the border, which is only half a cell from the last centre.
        let conductance = [0, 1, 2].map(|axis| {
            let mut weights = open.faces[axis].clone();
            grid.update(&mut weights, |plane| {
                let low = plane.view(&open.cells, -grid.strides[axis]);
                let high = plane.view(&open.cells, 0);
                move |i, face| face * (f32x8::splat(2.0) - low.at(i) * high.at(i))
            });
            weights
        });
        let [impulse, direction, product] = [(); 3].map(|()| grid.field());
        Self { grid, levels: multigrid::levels(grid), conductance, impulse, direction, product }
    }

    /// Lets pressure move gas at heat 1 `density_ratio` times as readily as air.
    pub fn weigh(&mut self, heat: &[f32], density_ratio: f32) {
        let gain = f32x8::splat((density_ratio - 1.0) / 2.0);
        for (axis, weights) in self.levels[0].operator.weights.iter_mut().enumerate() {
            self.grid.update(weights, |plane| {
                let (low, high) = (plane.view(heat, -self.grid.strides[axis]), plane.view(heat, 0));
                let cold = plane.view(&self.conductance[axis], 0);
                move |i, _| cold.at(i) * (f32x8::ONE + gain * (low.at(i) + high.at(i)))
            });
        }
        multigrid::prepare(&mut self.levels);
    }

    /// Makes each cell's net outflow `swelling` times its heat. Returns the error that is left, in
    /// the terms of [`TOLERANCE`], with `speed` as the highest speed.
    pub fn project(
        &mut self,
        velocity: &mut [Field; 3],
        heat: &[f32],
        swelling: f32,
        speed: f32,
    ) -> f32 {
        let grid = self.grid;
        grid.update(&mut self.product, |plane| {
            let low = [0, 1, 2].map(|axis| plane.view(&velocity[axis], 0));
            let high = [0, 1, 2].map(|axis| plane.view(&velocity[axis], grid.strides[axis]));
            let heat = plane.view(heat, 0);
            move |i, _| {
                let outflow = |axis: usize| high[axis].at(i) - low[axis].at(i);
                f32x8::splat(swelling) * heat.at(i) - (outflow(0) + outflow(1) + outflow(2))
            }
        });
        let Level { operator, target, .. } = &mut self.levels[0];
        operator.residual(&self.impulse, &self.product, target);
        let error = self.converge(speed);
        for (axis, speeds) in velocity.iter_mut().enumerate() {
            grid.update(speeds, |plane| {
                let weights = plane.view(&self.levels[0].operator.weights[axis], 0);
                let low = plane.view(&self.impulse, -grid.strides[axis]);
                let high = plane.view(&self.impulse, 0);
                move |i, speed| speed - weights.at(i) * (high.at(i) - low.at(i))
            });
        }
        error
    }

    /// Improves `impulse`, whose residual is the first level's target.
    fn converge(&mut self, speed: f32) -> f32 {
        let Self { grid, levels, impulse, direction, product, .. } = self;
        let count = grid.cells.iter().product::<usize>() as f64;
        let error_of =
            |residual: &[f32]| (grid.dot(residual, residual) / count).sqrt() as f32 / speed;
        let add = |field: &mut [f32], scale: f64, other: &[f32]| {
            grid.update(field, |plane| {
                let (other, scale) = (plane.view(other, 0), f32x8::splat(scale as f32));
                move |i, value| value + scale * other.at(i)
            });
        };
        let mut error = error_of(&levels[0].target);
        let mut last_fit = f64::INFINITY;
        for _ in 0..MAX_ITERATIONS {
            if error <= TOLERANCE || !error.is_finite() {
                break;
            }
            multigrid::cycle(levels);
            let Level { operator, target: residual, solution: guess, .. } = &mut levels[0];
            let fit = grid.dot(residual, guess);
            add(guess, fit / last_fit, direction);
            std::mem::swap(guess, direction);
            operator.apply(direction, product);
            let length = fit / grid.dot(direction, product);
            add(impulse, length, direction);
            add(residual, -length, product);
            (error, last_fit) = (error_of(residual), fit);
        }
        error
    }
}
