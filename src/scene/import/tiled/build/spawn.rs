//! Objects that place fires, squads and monsters.

use glam::IVec2;

use super::{
    footprint::{Footprint, cell},
    properties::Properties,
};
use crate::{
    game::{
        grid::{Cell, Grid},
        squad::{Monster, Squad, Strategy, Walk},
    },
    scene::import::{text::whole, tiled::loaded::Spawn},
};

#[derive(Clone, Copy)]
pub(super) enum Role {
    Fire,
    Squad,
    Monster,
}

impl Role {
    /// What an object is whose class or name is `word`.
    pub fn named(word: &str) -> Option<Self> {
        match word.to_ascii_lowercase().replace(['_', ' '], "-").as_str() {
            "fire" => Some(Self::Fire),
            "squad" | "player-start" => Some(Self::Squad),
            "monster" => Some(Self::Monster),
            _ => None,
        }
    }

    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Fire => &["effect", "scale", "intensity", "light", "height", "prop"],
            Self::Squad => {
                &["followers", "strategy", "walk", "repeat", "speed", "pause", "follow_range"]
            }
            Self::Monster => &["speed", "sight"],
        }
    }

    pub fn spawn(self, footprint: &Footprint, properties: &Properties) -> Result<Spawn, String> {
        let position = footprint.position();
        let to_cell = |cell: IVec2| Cell::new(cell.x, cell.y);
        let start = to_cell(cell(position));
        let mut stops: Vec<_> = footprint.stops().into_iter().map(to_cell).collect();
        stops.dedup();
        // The first point is where the actor starts, so it is the last that it comes to.
        let round: Vec<_> = match &stops[..] {
            [first, rest @ ..] if !rest.is_empty() => rest.iter().chain([first]).copied().collect(),
            _ => Vec::new(),
        };
        Ok(match self {
            Self::Fire => Spawn::Fire {
                effect: properties.text("effect").unwrap_or("campfire").into(),
                position: [position.x, properties.number("height", 0.0)?.into(), position.y],
                scale: properties.number("scale", 1.0)?,
                intensity: properties.number("intensity", 1.0)?,
                light: properties.number("light", 1.0)?,
                prop: properties.text("prop").map(String::from),
            },
            Self::Squad => Spawn::Squad(squad(start, round, footprint.is_closed(), properties)?),
            Self::Monster => {
                let mut monster = Monster::new(start);
                monster.patrol = round;
                monster.speed = properties.number("speed", monster.speed)?;
                monster.sight = properties.number("sight", monster.sight)?;
                Spawn::Monster(monster)
            }
        })
    }
}

fn squad(
    start: Cell,
    round: Vec<Cell>,
    closed: bool,
    properties: &Properties,
) -> Result<Squad, String> {
    let strategies: Vec<_> = Strategy::ALL.iter().map(|&each| (each.name(), each)).collect();
    let walks = [("shortest", Walk::Shortest), ("diagonal", Walk::Diagonal)];
    let followers =
        properties.parsed("followers", |text| whole(text, 0..=Squad::MAX_FOLLOWERS.into()))?;

    let mut squad = Squad::new(start);
    squad.followers = followers.map_or(squad.followers, |count| count as u32);
    squad.strategy = properties.choice("strategy", &strategies)?.unwrap_or(squad.strategy);
    squad.walk = properties.choice("walk", &walks)?.unwrap_or(squad.walk);
    squad.speed = properties.number("speed", squad.speed)?;
    squad.pause = properties.number("pause", squad.pause)?;
    squad.follow_range = properties.number("follow_range", squad.follow_range)?;
    squad.repeat = properties.flag("repeat", closed && !round.is_empty())?;
    squad.route = round;
    if !closed && !squad.repeat {
        squad.route.pop();
    }
    Ok(squad)
}

/// Why the actor of `spawn` cannot stand or walk where it is told to, if it cannot.
pub(super) fn obstacle(spawn: &Spawn, grid: &Grid) -> Option<String> {
    let (start, stops) = match spawn {
        Spawn::Fire { .. } => return None,
        Spawn::Squad(squad) => (squad.start, &squad.route),
        Spawn::Monster(monster) => (monster.start, &monster.patrol),
    };
    let cell = *[start].iter().chain(stops).find(|&&cell| !grid.connected(start, cell))?;
    Some(match (grid.contains(cell), grid.is_open(cell)) {
        (false, _) => format!("cell {cell} is off the map"),
        (_, false) => format!("cell {cell} is solid"),
        _ => format!("cell {cell} cannot be reached from {start}"),
    })
}
