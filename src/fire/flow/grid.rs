//! The layout that all fields share, and loops over it on threads and vector lanes.
//!
//! A field is a flat array, x fastest, with ghost cells round the domain that hold 0. A cell's index
//! also names its three low faces. Loops take whole planes of z, ghosts included, so a stencil is
//! a few shifted slices and needs no branch. Sums are formed plane by plane and added in order, so
//! they do not depend on the number of threads.

use rayon::prelude::*;
use wide::f32x8;

/// Ghost planes at each end: the reach of the widest stencil.
const GHOSTS: usize = 2;
/// Fewer cells than this are not worth handing to another thread.
const CELLS_PER_TASK: usize = 16_384;

pub(super) type Field = Vec<f32>;
pub(super) type Lanes = [f32; 8];

#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub cells: [usize; 3],
    /// The distance in a field between neighbours along each axis.
    pub strides: [isize; 3],
}

/// One plane of a loop.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    start: usize,
    /// In vectors.
    pub length: usize,
}

/// A plane of a field, as vectors.
#[derive(Clone, Copy)]
pub(super) struct View<'a>(&'a [Lanes]);

impl View<'_> {
    #[inline(always)]
    pub fn at(self, index: usize) -> f32x8 {
        f32x8::from_array(self.0[index])
    }
}

impl Plane {
    /// This plane of `field`, shifted so that each cell sees the one `offset` further on.
    #[inline(always)]
    pub fn view(self, field: &[f32], offset: isize) -> View<'_> {
        View(&field[self.start.wrapping_add_signed(offset)..].as_chunks().0[..self.length])
    }
}

impl Grid {
    pub fn new(cells: [usize; 3]) -> Self {
        // One more column and row for the high faces, and one to part them from the next low ones.
        let row = cells[0] + 2;
        let plane = (row * (cells[1] + 2)).next_multiple_of(8);
        Self { cells, strides: [1, row as isize, plane as isize] }
    }

    pub fn field(&self) -> Field {
        vec![0.0; self.strides[2] as usize * (self.cells[2] + 1 + 2 * GHOSTS)]
    }

    #[inline]
    pub fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        x + y * self.strides[1] as usize + (z + GHOSTS) * self.strides[2] as usize
    }

    /// Every cell, x fastest.
    pub fn points(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        let [columns, rows, planes] = self.cells;
        (0..planes)
            .flat_map(move |z| (0..rows).flat_map(move |y| (0..columns).map(move |x| [x, y, z])))
    }

    /// The planes of `field` that hold cells or faces, in order of z.
    pub fn planes<'a>(
        &self,
        field: &'a mut [f32],
    ) -> impl IndexedParallelIterator<Item = (usize, &'a mut [f32])> + use<'a> {
        let size = self.strides[2] as usize;
        let inner = &mut field[GHOSTS * size..][..(self.cells[2] + 1) * size];
        inner.par_chunks_mut(size).enumerate().with_min_len(CELLS_PER_TASK.div_ceil(size))
    }

    fn plane(&self, z: usize) -> Plane {
        Plane { start: self.index([0, 0, z]), length: self.strides[2] as usize / 8 }
    }

    /// Replaces each vector of `field`. For each plane, `kernel` gives the function that takes a
    /// vector's index and old value to its new one.
    #[inline(always)]
    pub fn update<K>(&self, field: &mut [f32], kernel: impl Fn(Plane) -> K + Sync)
    where
        K: Fn(usize, f32x8) -> f32x8,
    {
        self.planes(field).for_each(|(z, values)| {
            let plane = self.plane(z);
            let (kernel, values) = (kernel(plane), &mut values.as_chunks_mut().0[..plane.length]);
            for (index, value) in values.iter_mut().enumerate() {
                *value = kernel(index, f32x8::from_array(*value)).to_array();
            }
        });
    }

    /// Every lane of what `fold` makes of each plane, in order.
    fn reduce(&self, fold: impl Fn(Plane) -> f32x8 + Sync) -> impl Iterator<Item = f32> {
        let planes = (0..self.cells[2] + 1).into_par_iter();
        let planes = planes.with_min_len(CELLS_PER_TASK.div_ceil(self.strides[2] as usize));
        let folded: Vec<Lanes> = planes.map(|z| fold(self.plane(z)).to_array()).collect();
        folded.into_iter().flatten()
    }

    pub fn dot(&self, a: &[f32], b: &[f32]) -> f64 {
        let lanes = self.reduce(|plane| {
            let (a, b) = (plane.view(a, 0), plane.view(b, 0));
            (0..plane.length).fold(f32x8::ZERO, |sum, i| sum + a.at(i) * b.at(i))
        });
        lanes.map(f64::from).sum()
    }

    /// The largest magnitude in `field`.
    pub fn peak(&self, field: &[f32]) -> f32 {
        let lanes = self.reduce(|plane| {
            let values = plane.view(field, 0);
            (0..plane.length).fold(f32x8::ZERO, |peak, i| peak.fast_max(values.at(i).abs()))
        });
        lanes.fold(0.0, f32::max)
    }
}
