//! Saving and loading a [`Crowd`] through serde.
//!
//! A save is a version, a checksum and the state as postcard bytes. The state holds infinities, and
//! floats that must come back to the last bit, which text formats do not promise.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{
    Actor, Crowd, Role, board::Board, body::Body, crowd::TICK_RATES, danger::DangerMap,
    fires::Fires, monster::MonsterState, simulation::Simulation, squad_state::SquadState,
    validation::validate,
};
use crate::game::grid::{Cell, Grid};

/// Raise this when any type in [`State`] changes, and keep reading the older versions.
const VERSION: u32 = 1;
/// Room for the largest grid and some 200,000 actors.
const MAX_BYTES: usize = 64 << 20;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Crowd")]
struct Save {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    /// The CRC-32 of `state`.
    checksum: u32,
    state: Vec<u8>,
}

/// Fails before the rest is read, which a later version may lay out differently.
fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(de::Error::custom(format!(
            "the crowd was saved in format {other}, and this version of Pyrelight reads format {VERSION}"
        ))),
    }
}

#[derive(Serialize, Deserialize)]
struct State<'a> {
    size: [u32; 2],
    origin: Cell,
    /// One bit for each cell, row by row.
    open: Vec<u8>,
    tick: u64,
    tick_rate: f64,
    seed: u64,
    squads_added: u32,
    stale: bool,
    fires: Cow<'a, Fires>,
    danger: Cow<'a, DangerMap>,
    actors: Cow<'a, [Actor]>,
    bodies: Cow<'a, [Body]>,
    squads: Cow<'a, [SquadState]>,
    monsters: Cow<'a, [MonsterState]>,
}

impl<'a> State<'a> {
    fn of(simulation: &'a Simulation) -> Self {
        let &Simulation { ref board, seed, squads_added, stale, .. } = simulation;
        let (width, height, origin) =
            (board.grid.width(), board.grid.height(), board.grid.origin());
        let mut open = vec![0; (width * height).div_ceil(8) as usize];
        for index in 0..width * height {
            let cell =
                Cell::new(origin.x + (index % width) as i32, origin.y + (index / width) as i32);
            open[index as usize / 8] |= u8::from(board.grid.is_open(cell)) << (index % 8);
        }
        Self {
            size: [width, height],
            origin,
            open,
            tick: board.tick,
            tick_rate: board.tick_rate,
            seed,
            squads_added,
            stale,
            fires: Cow::Borrowed(&board.fires),
            danger: Cow::Borrowed(&board.danger),
            actors: Cow::Borrowed(&board.actors),
            bodies: Cow::Borrowed(&board.bodies),
            squads: Cow::Borrowed(&simulation.squads),
            monsters: Cow::Borrowed(&simulation.monsters),
        }
    }

    fn restore(self) -> Result<Simulation, &'static str> {
        let [width, height] = self.size;
        if (u64::from(width) * u64::from(height)).div_ceil(8) != self.open.len() as u64 {
            return Err("the map's size does not match its cells");
        }
        if !TICK_RATES.contains(&self.tick_rate) {
            return Err("the tick rate is out of range");
        }
        let is_open = |Cell { x, y }| {
            let index = y as usize * width as usize + x as usize;
            self.open[index / 8] >> (index % 8) & 1 == 1
        };
        let grid =
            Grid::from_fn(width, height, is_open).map_err(|_| "the map's size is out of range")?;
        let mut board = Board::new(grid.with_origin(self.origin), self.tick_rate);
        board.set_tick(self.tick);
        (board.fires, board.danger) = (self.fires.into_owned(), self.danger.into_owned());
        (board.actors, board.bodies) = (self.actors.into_owned(), self.bodies.into_owned());
        for (id, (actor, body)) in board.actors.iter().zip(&board.bodies).enumerate() {
            if !body.present {
                board.free_ids[usize::from(actor.role == Role::Monster)].insert(id);
            } else if actor.role == Role::Leader {
                board.leaders.push(id);
            }
        }
        let simulation = Simulation {
            board,
            squads: self.squads.into_owned(),
            monsters: self.monsters.into_owned(),
            squads_added: self.squads_added,
            seed: self.seed,
            stale: self.stale,
        };
        validate(&simulation).map(|()| simulation)
    }
}

fn check_size(bytes: &[u8]) -> Result<(), String> {
    match bytes.len() {
        ..=MAX_BYTES => Ok(()),
        length => {
            Err(format!("the saved crowd has {length} bytes, above the limit of {MAX_BYTES}"))
        }
    }
}

fn load(save: &Save) -> Result<Simulation, String> {
    check_size(&save.state)?;
    let damaged = |cause: &str| format!("the saved crowd is damaged: {cause}");
    if crc32fast::hash(&save.state) != save.checksum {
        return Err(damaged("its checksum is wrong"));
    }
    match postcard::take_from_bytes::<State<'_>>(&save.state) {
        Ok((state, [])) => state.restore().map_err(damaged),
        Ok(_) => Err(damaged("there are bytes after its end")),
        Err(error) => Err(damaged(&error.to_string())),
    }
}

impl Serialize for Crowd {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let state = postcard::to_allocvec(&State::of(&self.state)).map_err(ser::Error::custom)?;
        check_size(&state).map_err(ser::Error::custom)?;
        Save { version: VERSION, checksum: crc32fast::hash(&state), state }.serialize(serializer)
    }
}

/// A save that is damaged, above 64 MiB or of a newer format is an error.
impl<'de> Deserialize<'de> for Crowd {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(&Save::deserialize(deserializer)?).map(Self::from_state).map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_oversized_save_is_refused() {
        let save = Save { version: VERSION, checksum: 0, state: vec![0; MAX_BYTES + 1] };
        assert!(load(&save).is_err_and(|cause| cause.contains("above the limit")));
    }
}
