//! The public face of a spreading fire: commands in, burn times out.

use std::fmt;

use super::{
    burns::Burn,
    embers::Embers,
    error::{SpreadError, check_range},
    fuel::FuelMap,
    history::{Action, Command, History, WIND_STEP, check_time},
    solver::Solver,
    wind::FrontVelocity,
};
use crate::{base::limits::MAX_TIME, game::grid::Cell};

/// A ramp of wind is cut into steps of this many m/s, unless that makes them too short or too many.
const RAMP_STEP: f64 = 0.05;
const MAX_RAMP_STEPS: f64 = 256.0;

/// Fire that spreads over a [`FuelMap`].
///
/// Each command has a time, which may be past, present or future, and is kept as history. The
/// result depends on that history alone, bit for bit: not on the steps in which time was advanced,
/// nor on how early a command was given. Commands with the same time run in the order given.
///
/// Queries know what has happened up to [`time`](Self::time). A clone shares the burnt ground with
/// its original, so it is a cheap snapshot, or a way to look ahead.
#[derive(Clone)]
pub struct Wildfire {
    pub(super) solver: Solver,
    pub(super) history: History,
}

impl Wildfire {
    /// A map at time 0, in still air, with nothing alight.
    pub fn new(map: FuelMap) -> Self {
        Self { solver: Solver::new(map, None), history: History::default() }
    }

    /// As [`new`](Self::new), but embers can carry the fire over gaps.
    ///
    /// # Errors
    /// If `chance` is not from 0 to 1, or `range` is not from 0 to 8,192 m.
    pub fn with_embers(map: FuelMap, embers: Embers) -> Result<Self, SpreadError> {
        embers.check()?;
        Ok(Self { solver: Solver::new(map, Some(embers)), history: History::default() })
    }

    /// The fuel as it was before the fire.
    pub fn map(&self) -> &FuelMap {
        &self.solver.map
    }

    /// The present, in seconds.
    pub fn time(&self) -> f64 {
        self.solver.time
    }

    /// Moves the present forwards or backwards, and keeps every command.
    ///
    /// # Errors
    /// If `time` is not from 0 to [`MAX_TIME`], as with every method that changes the fire.
    pub fn set_time(&mut self, time: f64) -> Result<(), SpreadError> {
        let time = check_time(time)?;
        if time < self.time() {
            self.solver.rewind(&self.history, time);
        }
        self.solver.advance(&self.history, time);
        Ok(())
    }

    /// Moves the present to `time`, and forgets the commands for later times.
    ///
    /// # Errors
    /// If `time` is out of range.
    pub fn roll_back(&mut self, time: f64) -> Result<(), SpreadError> {
        self.set_time(time)?;
        self.history.forget_after(time, |_| true);
        Ok(())
    }

    /// Lights `cell` at `time`, unless it has caught or been doused by then.
    ///
    /// # Errors
    /// If the cell is off the map or has no fuel.
    pub fn ignite(&mut self, time: f64, cell: Cell) -> Result<(), SpreadError> {
        self.command(time, Action::Ignite(cell))
    }

    /// Soaks the cells within `radius` metres of `centre` at `time`. Those alight go out, and none
    /// of them catches or passes fire on afterwards. The circle may reach off the map.
    ///
    /// # Errors
    /// If `radius` is not from 0 to 10⁶.
    pub fn douse(&mut self, time: f64, centre: Cell, radius: f32) -> Result<(), SpreadError> {
        self.command(time, Action::Douse { centre, radius })
    }

    /// Sets the wind, in m/s along the grid's x and y, from the first quarter second at or after
    /// `time`. It may be called on every frame.
    ///
    /// # Errors
    /// If a component is not from -10⁶ to 10⁶.
    pub fn set_wind(&mut self, time: f64, wind: [f32; 2]) -> Result<(), SpreadError> {
        self.command(time, Action::Wind(wind))
    }

    /// Sets the wind from the present on, in place of any later changes.
    pub(crate) fn hold_wind(&mut self, wind: [f32; 2]) -> Result<(), SpreadError> {
        self.set_wind(self.time(), wind)?;
        self.history.forget_after(self.time(), |action| matches!(action, Action::Wind(_)));
        Ok(())
    }

    /// Changes the wind linearly between two keys, each a time and a wind, and leaves it at the
    /// second. This is a series of [`set_wind`](Self::set_wind) commands.
    ///
    /// # Errors
    /// If a wind is out of range, or the second key is before the first.
    pub fn ramp_wind(
        &mut self,
        (start, from): (f64, [f32; 2]),
        (end, to): (f64, [f32; 2]),
    ) -> Result<(), SpreadError> {
        Command::new(start, Action::Wind(from), self.map())?;
        check_range("time", end, start..=MAX_TIME, "s")?;
        let last = Command::new(end, Action::Wind(to), self.map())?;

        let change = [0, 1].map(|axis| f64::from(to[axis]) - f64::from(from[axis]));
        let wanted = (change[0].abs().max(change[1].abs()) / RAMP_STEP).max(1.0);
        let steps = wanted.min((end - start) / WIND_STEP).min(MAX_RAMP_STEPS).ceil();
        let now = self.time();
        for step in (0..steps as u32).map(f64::from) {
            // Each step has the wind of its middle, which keeps the mean.
            let share = (step + 0.5) / steps;
            let wind = [0, 1].map(|axis| (f64::from(from[axis]) + change[axis] * share) as f32);
            let time = start + (end - start) * step / steps;
            self.record(Command { time, action: Action::Wind(wind) });
        }
        self.record(last);
        self.solver.advance(&self.history, now);
        Ok(())
    }

    /// The wind that drove the fire at `time`.
    pub fn wind_at(&self, time: f64) -> [f32; 2] {
        self.solver.wind.wind_at(time)
    }

    /// A cell's times, if it has caught.
    pub fn burn(&self, cell: Cell) -> Option<Burn> {
        self.solver.record_of(cell).map(|index| self.solver.log[index].burn)
    }

    /// Whether a cell with fuel has been doused, before or after it caught.
    pub fn is_doused(&self, cell: Cell) -> bool {
        self.solver.is_doused(cell)
    }

    /// How the front moved as it lit a cell. `None` if the cell has not caught, or was lit by an
    /// ignition or an ember.
    pub fn front_velocity(&self, cell: Cell) -> Option<FrontVelocity> {
        let index = self.solver.record_of(cell)?;
        let record = Some(self.solver.log[index]).filter(|record| record.source != index)?;
        Some(self.solver.wind.velocity(record.burn.lit, record.normal, self.map().spread(cell)))
    }

    /// Every cell that has caught, in the order in which they did. The other lists keep that order.
    pub fn burns(&self) -> impl ExactSizeIterator<Item = Burn> {
        self.solver.log.burns(0..self.solver.log.len() as usize)
    }

    /// The cells with `lit <= time < out`.
    pub fn alight_at(&self, time: f64) -> impl Iterator<Item = Burn> {
        self.solver.log.overlapping(time, time)
    }

    /// The cells with `after < lit <= until`. Consecutive spans list each cell once; start with a
    /// negative time to include the cells lit at 0.
    pub fn lit_between(&self, after: f64, until: f64) -> impl ExactSizeIterator<Item = Burn> {
        let log = &self.solver.log;
        log.burns(log.lit_by(after)..log.lit_by(until))
    }

    /// The cells with `after < out <= until`.
    pub fn out_between(&self, after: f64, until: f64) -> impl Iterator<Item = Burn> {
        self.solver.log.overlapping(after, until).filter(move |burn| burn.out <= until)
    }

    fn command(&mut self, time: f64, action: Action) -> Result<(), SpreadError> {
        let now = self.time();
        self.record(Command::new(time, action, self.map())?);
        self.solver.advance(&self.history, now);
        Ok(())
    }

    /// Adds a command to the history, and undoes whatever should have come after it.
    fn record(&mut self, command: Command) {
        let index = self.history.insert(command);
        if index < self.solver.commands_run || command.start() < self.solver.time {
            self.solver.rewind(&self.history, command.start().next_down());
        }
    }
}

impl fmt::Debug for Wildfire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wildfire")
            .field("map", self.map())
            .field("time", &self.time())
            .field("burnt", &self.solver.log.len())
            .finish_non_exhaustive()
    }
}
