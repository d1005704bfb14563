//! The pressure equation on ever coarser grids, and a V-cycle over them.

use rayon::prelude::*;
use wide::f32x8;

use super::grid::{Field, Grid, Plane};

/// Weights of two Jacobi sweeps that together damp the rough part of the error best (Chebyshev).
const DAMPING: [f32; 2] = [0.5695, 1.7319];

/// The equation on one grid: over its faces, each cell sums weight × (its value − the neighbour's).
pub(super) struct Operator {
    pub grid: Grid,
    /// How freely pressure moves gas through each face.
    pub weights: [Field; 3],
    /// 1 in the domain, 0 in ghosts.
    inside: Field,
    diagonal: Field,
    /// The reciprocal of the diagonal, or 0 where there is no unknown.
    inverse: Field,
}

impl Operator {
    fn new(grid: Grid) -> Self {
        let mut inside = grid.field();
        grid.points().for_each(|point| inside[grid.index(point)] = 1.0);
        let weights = [grid.field(), grid.field(), grid.field()];
        Self { grid, weights, inside, diagonal: grid.field(), inverse: grid.field() }
    }

    /// The left-hand side for `values`. In ghosts it is not 0, and means nothing.
    #[inline(always)]
    fn product<'a>(&'a self, plane: Plane, values: &'a [f32]) -> impl Fn(usize) -> f32x8 + 'a {
        let along = |axis: usize| {
            let (weights, stride) = (&self.weights[axis], self.grid.strides[axis]);
            let (low, high) = (plane.view(weights, 0), plane.view(weights, stride));
            let (before, after) = (plane.view(values, -stride), plane.view(values, stride));
            #[inline(always)]
            move |i| low.at(i) * before.at(i) + high.at(i) * after.at(i)
        };
        let (x, y, z) = (along(0), along(1), along(2));
        let (diagonal, here) = (plane.view(&self.diagonal, 0), plane.view(values, 0));
        #[inline(always)]
        move |i| diagonal.at(i) * here.at(i) - (x(i) + y(i) + z(i))
    }

    pub fn apply(&self, values: &[f32], out: &mut [f32]) {
        self.grid.update(out, |plane| {
            let (product, inside) = (self.product(plane, values), plane.view(&self.inside, 0));
            move |i, _| product(i) * inside.at(i)
        });
    }

    pub fn residual(&self, values: &[f32], target: &[f32], out: &mut [f32]) {
        self.grid.update(out, |plane| {
            let (product, inside) = (self.product(plane, values), plane.view(&self.inside, 0));
            let target = plane.view(target, 0);
            move |i, _| (target.at(i) - product(i)) * inside.at(i)
        });
    }

    fn smooth(&self, values: &[f32], target: &[f32], damping: f32, out: &mut [f32]) {
        let damping = f32x8::splat(damping);
        self.grid.update(out, |plane| {
            let (product, inverse) = (self.product(plane, values), plane.view(&self.inverse, 0));
            let (here, target) = (plane.view(values, 0), plane.view(target, 0));
            move |i, _| here.at(i) + damping * inverse.at(i) * (target.at(i) - product(i))
        });
    }

    fn find_diagonal(&mut self) {
        let Self { grid, weights, inside, diagonal, inverse } = self;
        grid.update(diagonal, |plane| {
            let low = [0, 1, 2].map(|axis| plane.view(&weights[axis], 0));
            let high = [0, 1, 2].map(|axis| plane.view(&weights[axis], grid.strides[axis]));
            let inside = plane.view(inside, 0);
            move |i, _| {
                let pair = |axis: usize| low[axis].at(i) + high[axis].at(i);
                (pair(0) + pair(1) + pair(2)) * inside.at(i)
            }
        });
        grid.update(inverse, |plane| {
            let diagonal = plane.view(diagonal, 0);
            move |i, _| {
                let diagonal = diagonal.at(i);
                diagonal.simd_gt(f32x8::ZERO).select(f32x8::ONE / diagonal, f32x8::ZERO)
            }
        });
    }

    /// A coarse face has the area of four fine ones, and spans twice the distance.
    fn coarsen(&mut self, fine: &Self) {
        let grid = self.grid;
        for (axis, weights) in self.weights.iter_mut().enumerate() {
            let mut counts = grid.cells;
            counts[axis] += 1;
            let [a, b] = [1, 2].map(|turn| fine.grid.strides[(axis + turn) % 3] as usize);
            let (from, ends) = (&fine.weights[axis], fine.grid.cells);
            grid.planes(weights).take(counts[2]).for_each(|(z, plane)| {
                for (y, row) in
                    plane.chunks_mut(grid.strides[1] as usize).take(counts[1]).enumerate()
                {
                    let start = fine.grid.index([0, ends[1].min(2 * y), ends[2].min(2 * z)]);
                    for (x, weight) in row[..counts[0]].iter_mut().enumerate() {
                        let i = start + ends[0].min(2 * x);
                        *weight = 0.5 * ((from[i] + from[i + a]) + (from[i + b] + from[i + a + b]));
                    }
                }
            });
        }
    }
}

pub(super) struct Level {
    pub operator: Operator,
    /// The right-hand side.
    pub target: Field,
    pub solution: Field,
    scratch: Field,
}

/// Levels from `grid` down to one of at most two cells each way.
pub(super) fn levels(grid: Grid) -> Vec<Level> {
    let halve = |grid: &Grid| {
        grid.cells.iter().any(|&n| n > 2).then(|| Grid::new(grid.cells.map(|n| n.div_ceil(2))))
    };
    let level = |grid: Grid| Level {
        operator: Operator::new(grid),
        target: grid.field(),
        solution: grid.field(),
        scratch: grid.field(),
    };
    std::iter::successors(Some(grid), halve).map(level).collect()
}

/// Brings every level up to date with the weights of the first.
pub(super) fn prepare(levels: &mut [Level]) {
    let [fine, coarser @ ..] = levels else { return };
    fine.operator.find_diagonal();
    if let Some(coarse) = coarser.first_mut() {
        coarse.operator.coarsen(&fine.operator);
        prepare(coarser);
    }
}

/// Roughly solves the first level. The result is a symmetric linear function of its target, as
/// conjugate gradients require.
pub(super) fn cycle(levels: &mut [Level]) {
    let [Level { operator, target, solution, scratch }, coarser @ ..] = levels else { return };
    let grid = operator.grid;
    grid.update(scratch, |plane| {
        let (inverse, target) = (plane.view(&operator.inverse, 0), plane.view(target, 0));
        move |i, _| f32x8::splat(DAMPING[0]) * inverse.at(i) * target.at(i)
    });
    operator.smooth(scratch, target, DAMPING[1], solution);
    if let Some(coarse) = coarser.first_mut() {
        operator.residual(solution, target, scratch);
        restrict(&grid, scratch, &coarse.operator.grid, &mut coarse.target);
        cycle(coarser);
        prolong(&coarser[0].operator.grid, &coarser[0].solution, &grid, solution);
    }
    operator.smooth(solution, target, DAMPING[1], scratch);
    operator.smooth(scratch, target, DAMPING[0], solution);
}

/// Sums each block of eight fine cells.
fn restrict(fine: &Grid, values: &[f32], coarse: &Grid, sums: &mut [f32]) {
    let [columns, rows, planes] = coarse.cells;
    coarse.planes(sums).take(planes).for_each(|(z, plane)| {
        for (y, row) in plane.chunks_mut(coarse.strides[1] as usize).take(rows).enumerate() {
            let pairs = |up: usize, on: usize| {
                &values[fine.index([0, 2 * y + up, 2 * z + on])..].as_chunks::<2>().0[..columns]
            };
            let (a, b, c, d) = (pairs(0, 0), pairs(1, 0), pairs(0, 1), pairs(1, 1));
            for (x, sum) in row[..columns].iter_mut().enumerate() {
                let half = |side: usize| (a[x][side] + b[x][side]) + (c[x][side] + d[x][side]);
                *sum = half(0) + half(1);
            }
        }
    });
}

/// Adds each coarse cell to its eight fine ones.
fn prolong(coarse: &Grid, values: &[f32], fine: &Grid, out: &mut [f32]) {
    let [columns, rows, planes] = fine.cells;
    fine.planes(out).take(planes).for_each(|(z, plane)| {
        for (y, row) in plane.chunks_mut(fine.strides[1] as usize).take(rows).enumerate() {
            let from = &values[coarse.index([0, y / 2, z / 2])..];
            let (pairs, odd) = row[..columns].as_chunks_mut();
            for ([left, right], value) in pairs.iter_mut().zip(from) {
                (*left, *right) = (*left + value, *right + value);
            }
            odd.iter_mut().for_each(|last| *last += from[columns / 2]);
        }
    });
}
