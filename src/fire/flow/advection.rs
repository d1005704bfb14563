//! Carries fields along the flow, one axis at a time, by cubic upwind interpolation.
//!
//! That is third order in space, where MacCormack's scheme is second, and a sweep reads only
//! neighbours in line, so it needs no gather.

use wide::f32x8;

use super::grid::{Field, Grid};

/// A field to carry.
pub(super) struct Cargo<'a> {
    pub values: &'a mut Field,
    pub open: &'a [f32],
    /// The axis whose faces hold it, or none for cell centres.
    pub faces: Option<usize>,
}

/// Moves `cargo` along `axis` by `speeds` times `scale` cells, which must be at most one.
pub(super) fn sweep(
    grid: &Grid,
    cargo: &mut Cargo,
    axis: usize,
    speeds: &[f32],
    scale: f32,
    scratch: &mut Field,
) {
    let stride = grid.strides[axis];
    let back = cargo.faces.map_or(0, |axis| -grid.strides[axis]);
    let (values, open, is_bounded) = (&cargo.values[..], cargo.open, cargo.faces.is_none());
    let [scale, two, sixth] = [scale / 4.0, 2.0, 1.0 / 6.0].map(f32x8::splat);
    grid.update(scratch, |plane| {
        let line = |field, steps: isize| plane.view(field, steps * stride);
        let (low2, low, here) = (line(values, -2), line(values, -1), line(values, 0));
        let (high, high2) = (line(values, 1), line(values, 2));
        let (open_low, open, open_high) = (line(open, -1), line(open, 0), line(open, 1));
        let (a, b) = (line(speeds, 0), line(speeds, 1));
        let (c, d) = (plane.view(speeds, back), plane.view(speeds, back + stride));
        move |i, _| {
            let travel = ((a.at(i) + b.at(i)) + (c.at(i) + d.at(i))) * scale;
            let forwards = travel.simd_gt(f32x8::ZERO);
            let (low, here, high, t) = (low.at(i), here.at(i), high.at(i), travel.abs());
            let upwind = forwards.select(low, high);
            let slope = upwind - here;
            let bend_here = (low - here) + (high - here);
            let bend_upwind = forwards.select(low2.at(i), high2.at(i)) - upwind - slope;
            let bend = (two - t) * bend_here + (f32x8::ONE + t) * bend_upwind;
            // Beside a solid or the border there is no curvature to measure.
            let bend = bend * (open_low.at(i) * open_high.at(i));
            let mut value = here + t * (slope - (f32x8::ONE - t) * sixth * bend);
            if is_bounded {
                value = value.fast_max(here.fast_min(upwind)).fast_min(here.fast_max(upwind));
            }
            value * open.at(i)
        }
    });
    std::mem::swap(cargo.values, scratch);
}
