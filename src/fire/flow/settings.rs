//! What to solve, and the limits on it.

use super::obstacle::Obstacle;
use crate::base::bounds::{Bounds, Fault};

/// The most cells that a solve may use, counting [`FlowSettings::refinement`].
pub const MAX_CELLS: u32 = 1 << 22;
/// The most cells up a table.
pub const MAX_ROWS: u32 = 512;
/// The most frames in a table.
pub const MAX_FRAMES: u32 = 256;
/// The most that `cells` times the number of frames may be: the depth of one 3D texture.
pub const MAX_SLICES: u32 = 2048;
/// The most memory that a table may take.
pub const MAX_TABLE_BYTES: u32 = 64 << 20;
/// The most that cells times steps may be, with steps counted as if the gas kept its top speed.
pub const MAX_WORK: u64 = 20_000_000_000;
/// The most obstacles in a flow.
pub const MAX_OBSTACLES: usize = 64;

/// How many cells the fastest gas may cross in one step.
pub(super) const COURANT: f32 = 2.0;

/// A source of hot gas in still air, and the table to make of its motion.
///
/// The domain is square in plan, centred on the origin, and stands on solid ground at y = 0. Its
/// sides and top are open. Lengths are in metres and times in seconds. The default is a fire 1 m
/// across on a coarse grid.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlowSettings {
    /// The domain's size along x and z.
    pub width: f32,
    /// The domain's height, which is rounded to whole cells.
    pub height: f32,
    /// The table's cells along x and z. Cells are cubes.
    pub cells: u32,
    /// How much finer than the table the solver's grid is. Time grows as its fourth power.
    pub refinement: f32,
    /// The radius of the source, a level disc with a rounded rim.
    pub source_radius: f32,
    /// The height of the source's centre.
    pub source_height: f32,
    /// The source's extent from bottom to top. Twice the radius makes it a ball.
    pub source_thickness: f32,
    /// The upward speed of gas in the source.
    pub source_speed: f32,
    /// The heat of gas in the source. Heat above 1 counts as 1, so richer gas stays hot for longer.
    pub fuel: f32,
    /// How uneven the source is, in space and time, from 0 to 1.
    pub lumpiness: f32,
    /// The size of a lump, as a share of the source's radius.
    pub lump_size: f32,
    /// Pulses of the source a second. A loop rounds it to hold a whole number of them.
    pub puff_rate: f32,
    /// The depth of those pulses, from 0 to 1.
    pub puff_amount: f32,
    /// The upward acceleration of gas at heat 1.
    pub lift: f32,
    /// The density of air over that of gas at heat 1. Light gas necks and rolls up more.
    pub density_ratio: f32,
    /// The rate at which heat decays, per second.
    pub cooling: f32,
    /// The strength of vorticity confinement, which keeps the eddies of hot gas spinning.
    pub confinement: f32,
    /// The rate at which gas at heat 1 swells, in volumes a second.
    pub expansion: f32,
    /// The time in which `expansion` fades to nothing. In a loop it never does.
    pub expansion_time: f32,
    /// How long the source burns, from the start of the solve. In a loop it never stops.
    pub burn_time: f32,
    /// The time solved before the table starts, in which a plume can fill the domain.
    pub warm_up: f32,
    /// The time that the table covers.
    pub duration: f32,
    /// The table's frames a second, rounded so that `duration` holds a whole number.
    pub frame_rate: f32,
    /// Whether the table's end leads back to its start. If not, its last frame is held.
    pub looped: bool,
    /// Chooses the lumps.
    pub seed: u32,
    /// Solids that the gas goes round.
    pub obstacles: Vec<Obstacle>,
}

impl Default for FlowSettings {
    fn default() -> Self {
        Self {
            width: 2.4,
            height: 4.0,
            cells: 24,
            refinement: 1.0,
            source_radius: 0.5,
            source_height: 0.0,
            source_thickness: 0.0,
            source_speed: 0.3,
            fuel: 2.0,
            lumpiness: 0.6,
            lump_size: 0.5,
            puff_rate: 1.5,
            puff_amount: 0.6,
            lift: 25.0,
            density_ratio: 3.0,
            cooling: 1.5,
            confinement: 0.5,
            expansion: 0.0,
            expansion_time: 60.0,
            burn_time: 60.0,
            warm_up: 2.0,
            duration: 2.0,
            frame_rate: 20.0,
            looped: true,
            seed: 0,
            obstacles: Vec::new(),
        }
    }
}

impl FlowSettings {
    pub(crate) const EXTENT: Bounds = Bounds::new(0.01, 1000.0);
    pub(crate) const CELLS: Bounds = Bounds::new(8.0, 128.0);
    pub(crate) const REFINEMENT: Bounds = Bounds::new(1.0, 3.0);
    pub(crate) const SOURCE_RADIUS: Bounds = Bounds::new(0.001, 500.0);
    pub(crate) const SOURCE_EXTENT: Bounds = Bounds::new(0.0, 1000.0);
    pub(crate) const SOURCE_SPEED: Bounds = Bounds::new(0.0, 100.0);
    pub(crate) const FUEL: Bounds = Bounds::new(0.0, 20.0);
    pub(crate) const LUMP_SIZE: Bounds = Bounds::new(0.05, 4.0);
    pub(crate) const PUFF_RATE: Bounds = Bounds::new(0.0, 50.0);
    pub(crate) const LIFT: Bounds = Bounds::new(0.0, 200.0);
    pub(crate) const DENSITY_RATIO: Bounds = Bounds::new(1.0, 8.0);
    pub(crate) const COOLING: Bounds = Bounds::new(0.0, 100.0);
    pub(crate) const CONFINEMENT: Bounds = Bounds::new(0.0, 20.0);
    pub(crate) const EXPANSION: Bounds = Bounds::new(0.0, 100.0);
    pub(crate) const SECONDS: Bounds = Bounds::new(0.0, 60.0);
    pub(crate) const DURATION: Bounds = Bounds::new(0.05, 60.0);
    pub(crate) const FRAME_RATE: Bounds = Bounds::new(1.0, 240.0);

    /// Each real number with its key and range, in the order in which files store them.
    pub(super) fn numbers(&mut self) -> [(&'static str, Bounds, &mut f32); 22] {
        [
            ("width", Self::EXTENT, &mut self.width),
            ("height", Self::EXTENT, &mut self.height),
            ("refinement", Self::REFINEMENT, &mut self.refinement),
            ("source_radius", Self::SOURCE_RADIUS, &mut self.source_radius),
            ("source_height", Self::SOURCE_EXTENT, &mut self.source_height),
            ("source_thickness", Self::SOURCE_EXTENT, &mut self.source_thickness),
            ("source_speed", Self::SOURCE_SPEED, &mut self.source_speed),
            ("fuel", Self::FUEL, &mut self.fuel),
            ("lumpiness", Bounds::SHARE, &mut self.lumpiness),
            ("lump_size", Self::LUMP_SIZE, &mut self.lump_size),
            ("puff_rate", Self::PUFF_RATE, &mut self.puff_rate),
            ("puff_amount", Bounds::SHARE, &mut self.puff_amount),
            ("lift", Self::LIFT, &mut self.lift),
            ("density_ratio", Self::DENSITY_RATIO, &mut self.density_ratio),
            ("cooling", Self::COOLING, &mut self.cooling),
            ("confinement", Self::CONFINEMENT, &mut self.confinement),
            ("expansion", Self::EXPANSION, &mut self.expansion),
            ("expansion_time", Self::DURATION, &mut self.expansion_time),
            ("burn_time", Self::SECONDS, &mut self.burn_time),
            ("warm_up", Self::SECONDS, &mut self.warm_up),
            ("duration", Self::DURATION, &mut self.duration),
            ("frame_rate", Self::FRAME_RATE, &mut self.frame_rate),
        ]
    }

    /// Refuses a value out of range, and a grid, table or amount of work past its limit.
    pub(crate) fn check(&self) -> Result<(), Fault> {
        for (key, bounds, value) in self.clone().numbers() {
            bounds.check(key, *value)?;
        }
        Self::CELLS.check("cells", self.cells)?;
        if self.obstacles.len() > MAX_OBSTACLES {
            let message = format!("the limit is {MAX_OBSTACLES} `obstacles` in a flow");
            return Err(Fault::new("obstacles", message));
        }
        self.obstacles.iter().try_for_each(Obstacle::check)?;
        let fits = self.source_radius <= self.width / 2.0;
        Fault::unless(fits, "source_radius", "`source_radius` must be at most half of `width`")?;
        let fits = self.source_height < self.height;
        Fault::unless(fits, "source_height", "`source_height` must be less than `height`")?;
        let [_, rows, _] = self.table_cells();
        Fault::unless(rows >= 4, "height", "`height` must be at least 4 cells")?;

        let volume = |cells: [usize; 3]| cells.iter().map(|&n| n as f64).product::<f64>();
        let (cells, frames) = (volume(self.solver_cells()), self.frames() as f64);
        let cell_size = self.width / self.solver_cells()[0] as f32;
        let solved = self.warm_up + self.duration + self.overlap() as f32 / self.table_rate();
        let steps = solved * (self.top_speed() / (COURANT * cell_size) + self.table_rate());
        let slices = f64::from(self.cells) * frames;
        let bytes = 4.0 * volume(self.table_cells()) * frames;
        let work = cells * f64::from(steps);
        let longest = if self.warm_up > self.duration { "warm_up" } else { "duration" };
        let limits: [(_, f64, _, f64, _); 6] = [
            ("height", rows as f64, "cells from ground to top", MAX_ROWS.into(), "cells"),
            ("cells", cells, "cells to solve", MAX_CELLS.into(), "refinement"),
            ("duration", frames, "frames", MAX_FRAMES.into(), "frame_rate"),
            ("frame_rate", slices, "slices (`cells` times frames)", MAX_SLICES.into(), "duration"),
            ("cells", bytes, "bytes", MAX_TABLE_BYTES.into(), "frame_rate"),
            ("cells", work, "updates of a cell", MAX_WORK as f64, longest),
        ];
        limits.into_iter().try_for_each(|(key, amount, unit, limit, other)| {
            let message = format!(
                "the flow needs {amount:.0} {unit}, but the limit is {limit}; lower `{key}` or `{other}`"
            );
            Fault::unless(amount <= limit, key, &message)
        })
    }

    pub(super) fn table_cells(&self) -> [usize; 3] {
        let rows = self.height / self.width * self.cells as f32;
        [self.cells as usize, (rows + 0.5) as usize, self.cells as usize]
    }

    /// The solver's grid, which is as wide as the table and at least as tall.
    pub(super) fn solver_cells(&self) -> [usize; 3] {
        let [columns, rows, _] = self.table_cells();
        let across = (columns as f32 * self.refinement + 0.5) as usize;
        [across, (rows * across).div_ceil(columns), across]
    }

    /// The gaps between frames, counting the one that closes a loop.
    fn intervals(&self) -> usize {
        ((self.duration * self.frame_rate + 0.5) as usize).max(1)
    }

    pub(super) fn frames(&self) -> usize {
        self.intervals() + usize::from(!self.looped)
    }

    /// `frame_rate` after rounding.
    pub(super) fn table_rate(&self) -> f32 {
        self.intervals() as f32 / self.duration
    }

    /// The frames at the end of a loop that fade into those before its start.
    pub(super) fn overlap(&self) -> usize {
        if self.looped { self.frames().div_ceil(6) } else { 0 }
    }

    /// The speed of gas that leaves the source, swells to the sides and rises without drag.
    pub(super) fn top_speed(&self) -> f32 {
        let swelling = self.expansion * self.width / 6.0;
        2.0 * self.source_speed + swelling + (2.0 * self.lift * self.height).sqrt()
    }
}
