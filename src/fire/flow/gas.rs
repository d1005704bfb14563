//! The state of the gas on a staggered grid, and its step through time.

use rayon::prelude::*;
use wide::f32x8;

use super::{
    advection::{Cargo, sweep},
    confinement::Confinement,
    grid::{Field, Grid},
    noise::lerp,
    openings::Openings,
    pressure::Pressure,
    settings::{COURANT, FlowSettings},
    source::Source,
};
use crate::base::bounds::Fault;

/// Gas this many times as fast as its forces can explain has blown up.
const RUNAWAY: f32 = 4.0;
/// Fuel below this is dropped, before it decays to slow subnormal numbers.
const TRACE: f32 = 1e-4;
/// The least speed that errors are measured against, in cells a second.
const CRAWL: f32 = 1.0;

/// Velocity and heat in each cell of a table, x fastest.
pub(super) type Frame = Vec<[f32; 4]>;

pub(super) struct Gas<'a> {
    settings: &'a FlowSettings,
    grid: Grid,
    cell_size: f32,
    open: Openings,
    source: Source<'a>,
    pressure: Pressure,
    confinement: Confinement,
    velocity: [Field; 3],
    /// The velocity at the start of the step, which carries everything through it.
    carrier: [Field; 3],
    /// Heat before it is capped at 1.
    fuel: Field,
    heat: Field,
    scratch: Field,
    /// The highest speed along each axis.
    peaks: [f32; 3],
    time: f64,
    steps: u32,
    /// The sum over steps of the error that the pressure solve left.
    divergence: f64,
}

impl<'a> Gas<'a> {
    /// Still air.
    pub fn new(settings: &'a FlowSettings) -> Result<Self, Fault> {
        let grid = Grid::new(settings.solver_cells());
        let cell_size = settings.width / grid.cells[0] as f32;
        let open = Openings::new(&grid, cell_size, &settings.obstacles);
        Ok(Self {
            settings,
            grid,
            cell_size,
            source: Source::new(settings, &grid, cell_size, &open)?,
            pressure: Pressure::new(grid, &open),
            confinement: Confinement::new(&grid, &open),
            open,
            velocity: [(); 3].map(|()| grid.field()),
            carrier: [(); 3].map(|()| grid.field()),
            fuel: grid.field(),
            heat: grid.field(),
            scratch: grid.field(),
            peaks: [0.0; 3],
            time: 0.0,
            steps: 0,
            divergence: 0.0,
        })
    }

    /// The mean error that the pressure solve has left.
    pub fn divergence(&self) -> f32 {
        (self.divergence / f64::from(self.steps.max(1))) as f32
    }

    fn speed(&self) -> f32 {
        self.peaks.into_iter().fold(CRAWL * self.cell_size, f32::max)
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn has_reached(&self, time: f64) -> bool {
        self.steps > 0 && self.time >= time
    }

    /// Takes the first of the fewest equal steps that reach `end` within the Courant bound.
    pub fn step_towards(&mut self, end: f64) -> Result<(), Fault> {
        if self.steps == 0 {
            // A step of no length lights the source, so that a frame at time 0 shows it.
            return self.step(0.0);
        }
        // Slow gas may be about to speed up, so steps are never very long.
        let speed = self.speed().max(self.settings.top_speed() / 8.0);
        let steps = ((end - self.time) / f64::from(COURANT * self.cell_size / speed)).ceil();
        let seconds = (end - self.time) / steps;
        self.time = if steps > 1.0 { self.time + seconds } else { end };
        self.step(seconds as f32)
    }

    fn step(&mut self, seconds: f32) -> Result<(), Fault> {
        let (settings, grid, time) = (self.settings, self.grid, self.time as f32);
        self.advect(seconds);
        let kept = f32x8::splat(1.0 / (1.0 + settings.cooling * seconds));
        grid.update(&mut self.fuel, |_| {
            move |_, fuel| fuel.simd_gt(f32x8::splat(TRACE)).select(fuel * kept, f32x8::ZERO)
        });
        if settings.looped || time < settings.burn_time {
            self.source.feed(time, &mut self.fuel, &mut self.velocity[1]);
        }
        grid.update(&mut self.heat, |plane| {
            let fuel = plane.view(&self.fuel, 0);
            move |i, _| fuel.at(i).fast_min(f32x8::ONE)
        });
        if settings.confinement > 0.0 {
            let strength = settings.confinement * seconds;
            self.confinement.apply(&grid, &mut self.velocity, &self.heat, &self.open, strength);
        }
        let lift = f32x8::splat(settings.lift * seconds / 2.0);
        grid.update(&mut self.velocity[1], |plane| {
            let [below, above] = [-grid.strides[1], 0].map(|offset| plane.view(&self.heat, offset));
            let open = plane.view(&self.open.faces[1], 0);
            move |i, speed| speed + lift * (below.at(i) + above.at(i)) * open.at(i)
        });

        // Expansion fades, because frames blended in time could not follow a sudden stop.
        let left = if settings.looped { 1.0 } else { 1.0 - time / settings.expansion_time };
        let swelling = settings.expansion * left.max(0.0) * self.cell_size;
        let speed = self.speed().max(swelling);
        if self.steps == 0 || settings.density_ratio > 1.0 {
            self.pressure.weigh(&self.heat, settings.density_ratio);
        }
        let error = self.pressure.project(&mut self.velocity, &self.heat, swelling, speed);
        self.peaks = self.velocity.each_ref().map(|speeds| grid.peak(speeds));
        self.divergence += f64::from(error);
        self.steps += 1;
        let limit = RUNAWAY * settings.top_speed().max(CRAWL * self.cell_size);
        if error.is_finite() && self.speed() <= limit { Ok(()) } else { Err(self.blow_up()) }
    }

    fn advect(&mut self, seconds: f32) {
        let Self { grid, open, velocity, carrier, fuel, scratch, .. } = self;
        carrier.clone_from(velocity);
        // Taking the axes in reverse on every other step cancels most of the error of splitting.
        let order = if self.steps.is_multiple_of(2) { [0, 1, 2] } else { [2, 1, 0] };
        let components = velocity.iter_mut().zip(&open.faces).enumerate();
        let cargoes = components
            .map(|(axis, (values, open))| Cargo { values, open, faces: Some(axis) })
            .chain([Cargo { values: fuel, open: &open.cells, faces: None }]);
        let scale = seconds / self.cell_size;
        for mut cargo in cargoes {
            for axis in order {
                let sweeps = (self.peaks[axis] * scale).ceil().max(1.0);
                for _ in 0..sweeps as u32 {
                    sweep(grid, &mut cargo, axis, &carrier[axis], scale / sweeps, scratch);
                }
            }
        }
    }

    /// Blames confinement, the only force that feeds on the motion that it makes, unless it is too
    /// weak. Otherwise gas was forced through a gap.
    fn blow_up(&self) -> Fault {
        let FlowSettings { confinement, expansion, source_speed, .. } = *self.settings;
        let suspects = [
            ("confinement", confinement > 1.0),
            ("expansion", expansion > 0.0),
            ("source_speed", source_speed > 0.0),
            ("confinement", confinement > 0.0),
        ];
        let key = suspects.into_iter().find(|suspect| suspect.1).map_or("lift", |(key, _)| key);
        Fault::new(key, format!("the flow blew up after {:.2} s; lower `{key}`", self.time))
    }

    /// The gas at the centres of the table's cells.
    pub fn frame(&self) -> Frame {
        let (grid, cells) = (&self.grid, self.settings.table_cells());
        let at_centre = |index: usize| {
            let mean = |axis: usize| {
                let speeds = &self.velocity[axis];
                0.5 * (speeds[index] + speeds[index + grid.strides[axis] as usize])
            };
            [mean(0), mean(1), mean(2), self.heat[index]]
        };
        let ratio = grid.cells[0] as f32 / cells[0] as f32;
        let place = |n: usize| {
            let place = (n as f32 + 0.5) * ratio - 0.5;
            (place as usize, place - (place as usize) as f32)
        };
        let mut frame = vec![[0.0; 4]; cells.iter().product()];
        frame.par_chunks_mut(cells[0]).enumerate().for_each(|(row, values)| {
            let ((y, v), (z, w)) = (place(row % cells[1]), place(row / cells[1]));
            for (x, value) in values.iter_mut().enumerate() {
                let (x, u) = place(x);
                let line = |y, z| between(u, |step| at_centre(grid.index([x + step, y, z])));
                *value = between(w, |on| between(v, |up| line(y + up, z + on)));
            }
        });
        frame
    }
}

/// The value that is `share` of the way from `end(0)` to `end(1)`.
#[inline(always)]
pub(super) fn between(share: f32, end: impl Fn(usize) -> [f32; 4]) -> [f32; 4] {
    let from = end(0);
    if share == 0.0 {
        return from;
    }
    let to = end(1);
    std::array::from_fn(|channel| lerp(from[channel], to[channel], share))
}
