//! The stored form of a [`Wildfire`]: its map, its history and its time.
//!
//! Loading gives the same commands again, so a file is checked as any other input is and cannot
//! hold a state that play could not reach.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{
    embers::Embers,
    error::{SpreadError, check_range},
    fuel::{Fuel, FuelMap},
    history::Action,
    wildfire::Wildfire,
};
use crate::game::grid::Cell;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Wildfire", deny_unknown_fields)]
struct Saved {
    /// First, so that a newer layout is refused for its version.
    #[serde(deserialize_with = "known_version")]
    version: u32,
    origin: [i32; 2],
    size: [u32; 2],
    /// Row by row, runs of a number of cells and their `[spread, burn]`.
    fuel: Vec<(u32, Option<[f32; 2]>)>,
    /// Chance, range and seed.
    embers: Option<(f32, f32, u64)>,
    commands: Vec<(f64, SavedAction)>,
    time: f64,
}

/// Binary formats store a variant's position, so add new ones at the end.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SavedAction {
    Ignite([i32; 2]),
    Douse([i32; 2], f32),
    Wind([f32; 2]),
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(Error::custom(format_args!(
            "the saved fire has version {other}, but only {VERSION} is supported"
        ))),
    }
}

impl Saved {
    fn new(fire: &Wildfire) -> Self {
        let (map, pair) = (fire.map(), |cell: Cell| [cell.x, cell.y]);
        let mut runs = Vec::new();
        for cell in map.cells_between(map.origin(), map.last()) {
            let fuel = map.fuel(cell).map(|fuel| [fuel.spread, fuel.burn]);
            match runs.last_mut() {
                Some((count, last)) if *last == fuel => *count += 1,
                _ => runs.push((1, fuel)),
            }
        }
        let commands = (0..).map_while(|index| fire.history.get(index)).map(|command| {
            let action = match command.action {
                Action::Ignite(cell) => SavedAction::Ignite(pair(cell)),
                Action::Douse { centre, radius } => SavedAction::Douse(pair(centre), radius),
                Action::Wind(wind) => SavedAction::Wind(wind),
            };
            (command.time, action)
        });
        Self {
            version: VERSION,
            origin: pair(map.origin()),
            size: map.size(),
            fuel: runs,
            embers: fire.solver.embers.map(|embers| (embers.chance, embers.range, embers.seed)),
            commands: commands.collect(),
            time: fire.time(),
        }
    }

    fn load(self) -> Result<Wildfire, SpreadError> {
        let area = u64::from(self.size[0]) * u64::from(self.size[1]);
        let stored = self.fuel.iter().map(|&(count, _)| u64::from(count)).sum();
        check_range("fuel", stored, area..=area, "cells")?;
        let mut cells = self.fuel.iter().flat_map(|&(count, fuel)| {
            std::iter::repeat_n(fuel.map(|[spread, burn]| Fuel::new(spread, burn)), count as usize)
        });
        let map = FuelMap::from_fn(self.origin.into(), self.size, |_| cells.next().flatten())?;
        let mut fire = match self.embers {
            Some((chance, range, seed)) => {
                Wildfire::with_embers(map, Embers::new(chance, range, seed))?
            }
            None => Wildfire::new(map),
        };
        for (time, action) in self.commands {
            match action {
                SavedAction::Ignite(cell) => fire.ignite(time, cell.into()),
                SavedAction::Douse(centre, radius) => fire.douse(time, centre.into(), radius),
                SavedAction::Wind(wind) => fire.set_wind(time, wind),
            }?;
        }
        fire.set_time(self.time)?;
        Ok(fire)
    }
}

impl Serialize for Wildfire {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved::new(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Wildfire {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.load().map_err(Error::custom)
    }
}
