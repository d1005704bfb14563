//! Vorticity confinement (Fedkiw, Stam and Jensen, 2001), which gives back the spin that a coarse
//! grid loses.

use wide::f32x8;

use super::{
    grid::{Field, Grid, Plane},
    openings::Openings,
};

pub(super) struct Confinement {
    /// Vorticity times the size of a cell.
    curl: [Field; 3],
    magnitude: Field,
    /// The strength over the length of the magnitude's gradient.
    gain: Field,
    /// One component of the change in velocity, at cell centres.
    push: Field,
    /// 1 in cells whose every neighbour is open, so that walls and borders make no spin.
    interior: Field,
}

impl Confinement {
    pub fn new(grid: &Grid, open: &Openings) -> Self {
        let mut interior = open.cells.clone();
        for stride in grid.strides {
            grid.update(&mut interior, |plane| {
                let [low, high] = [-stride, stride].map(|offset| plane.view(&open.cells, offset));
                move |i, inside| inside * low.at(i) * high.at(i)
            });
        }
        let [x, y, z, magnitude, gain, push] = [(); 6].map(|()| grid.field());
        Self { curl: [x, y, z], magnitude, gain, push, interior }
    }

    /// Spins up the eddies of hot gas. `strength` includes the length of the step.
    pub fn apply(
        &mut self,
        grid: &Grid,
        velocity: &mut [Field; 3],
        heat: &[f32],
        open: &Openings,
        strength: f32,
    ) {
        let Self { curl, magnitude, gain, push, interior } = self;
        let strides = grid.strides;
        for (axis, curl) in curl.iter_mut().enumerate() {
            let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
            grid.update(curl, |plane| {
                let slope = |of: usize, along: usize| {
                    let (face, step) = (strides[of], strides[along]);
                    let [p, q, r, s] = [step, face + step, -step, face - step]
                        .map(|offset| plane.view(&velocity[of], offset));
                    move |i| (p.at(i) + q.at(i)) - (r.at(i) + s.at(i))
                };
                let (first, second, inside) = (slope(b, a), slope(a, b), plane.view(interior, 0));
                move |i, _| (first(i) - second(i)) * f32x8::splat(0.25) * inside.at(i)
            });
        }
        grid.update(magnitude, |plane| {
            let [x, y, z] = [0, 1, 2].map(|axis| plane.view(&curl[axis], 0));
            move |i, _| length(x.at(i), y.at(i), z.at(i))
        });
        let gradient = |plane: Plane, axis: usize| {
            let [low, high] = [-1, 1].map(|side| plane.view(magnitude, side * strides[axis]));
            move |i| high.at(i) - low.at(i)
        };
        grid.update(gain, |plane| {
            let ([x, y, z], heat) =
                ([0, 1, 2].map(|axis| gradient(plane, axis)), plane.view(heat, 0));
            move |i, _| {
                // The root lets cool smoke keep some of its eddies.
                let strength = f32x8::splat(strength) * heat.at(i).sqrt();
                strength / (length(x(i), y(i), z(i)) + f32x8::splat(1e-6))
            }
        });
        for (axis, speeds) in velocity.iter_mut().enumerate() {
            let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
            grid.update(push, |plane| {
                let (towards_a, towards_b) = (gradient(plane, a), gradient(plane, b));
                let [curl_a, curl_b, gain] = [&curl[a], &curl[b], gain].map(|f| plane.view(f, 0));
                move |i, _| gain.at(i) * (towards_a(i) * curl_b.at(i) - towards_b(i) * curl_a.at(i))
            });
            grid.update(speeds, |plane| {
                let (low, high) = (plane.view(push, -strides[axis]), plane.view(push, 0));
                let open = plane.view(&open.faces[axis], 0);
                move |i, speed| speed + f32x8::splat(0.5) * (low.at(i) + high.at(i)) * open.at(i)
            });
        }
    }
}

#[inline(always)]
fn length(x: f32x8, y: f32x8, z: f32x8) -> f32x8 {
    (x * x + y * y + z * z).sqrt()
}
