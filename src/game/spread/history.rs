//! What the game has done to a fire, and when.

use super::{
    chunked::ChunkedVec,
    error::{SpreadError, check_range},
    fuel::FuelMap,
};
use crate::{
    base::limits::{MAX_MAGNITUDE, MAX_TIME},
    game::grid::Cell,
};

/// The wind changes only at multiples of this many seconds. Each change costs a pass over the
/// front and a row of the wind table, which would be too much for every frame.
pub(super) const WIND_STEP: f64 = 0.25;

#[derive(Clone, Copy)]
pub(super) enum Action {
    Ignite(Cell),
    Douse { centre: Cell, radius: f32 },
    Wind([f32; 2]),
}

#[derive(Clone, Copy)]
pub(super) struct Command {
    pub time: f64,
    pub action: Action,
}

impl Command {
    pub fn new(time: f64, action: Action, map: &FuelMap) -> Result<Self, SpreadError> {
        let time = check_time(time)?;
        match action {
            Action::Ignite(cell) => map.check_ignitable(cell)?,
            Action::Douse { radius, .. } => {
                check_range("radius", radius, 0.0..=MAX_MAGNITUDE, "m")?
            }
            Action::Wind(wind) => {
                for part in wind {
                    check_range("wind", part, -MAX_MAGNITUDE..=MAX_MAGNITUDE, "m/s")?;
                }
            }
        }
        Ok(Self { time, action })
    }

    /// When it takes effect.
    pub fn start(&self) -> f64 {
        match self.action {
            Action::Wind(_) => (self.time / WIND_STEP).ceil() * WIND_STEP,
            _ => self.time,
        }
    }
}

/// Returns a valid time, with -0 made 0.
pub(super) fn check_time(time: f64) -> Result<f64, SpreadError> {
    check_range("time", time, 0.0..=MAX_TIME, "s").map(|()| time.abs())
}

/// Commands sorted by when they take effect, then by their time, then as they were given.
#[derive(Clone, Default)]
pub(super) struct History {
    commands: ChunkedVec<Command>,
}

impl History {
    pub fn get(&self, index: usize) -> Option<Command> {
        self.commands.get(index).copied()
    }

    /// The number of commands that have taken effect by `time`.
    pub fn started_by(&self, time: f64) -> usize {
        self.commands.partition_point(|command| command.start() <= time)
    }

    /// Returns the index that the command gets.
    pub fn insert(&mut self, command: Command) -> usize {
        let key = |command: &Command| (command.start(), command.time);
        let index = self.commands.partition_point(|other| key(other) <= key(&command));
        let later = self.commands.split_off(index);
        [command].into_iter().chain(later).for_each(|command| self.commands.push(command));
        index
    }

    /// Removes those of the commands after `time` that are meant.
    pub fn forget_after(&mut self, time: f64, is_meant: impl Fn(Action) -> bool) {
        let pending = self.commands.split_off(self.started_by(time));
        let kept =
            pending.into_iter().filter(|command| command.time <= time || !is_meant(command.action));
        kept.for_each(|command| self.commands.push(command));
    }
}
