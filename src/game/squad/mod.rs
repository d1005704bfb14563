//! Squads that follow a leader without piling up, and monsters that hunt them. Nothing here uses
//! the GPU, and the same calls with the same seed give the same ticks.
//!
//! ```
//! use pyrelight::grid::{Cell, Grid};
//! use pyrelight::squad::{Crowd, Squad};
//!
//! let mut crowd = Crowd::new(Grid::new(32, 16)?, 7, 60.0);
//! let squad = crowd.add_squad(&Squad::new(Cell::new(4, 4)))?;
//! crowd.send_leader(squad, Cell::new(20, 9))?;
//! for _ in 0..600 {
//!     crowd.tick();
//! }
//! assert_eq!(crowd.leader(squad).unwrap().cell, Cell::new(20, 9));
//! assert!(crowd.actors().iter().all(|actor| !actor.moving));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod actor;
mod assign;
mod board;
mod body;
mod classic;
mod config;
mod crowd;
mod danger;
mod error;
mod fires;
mod formation;
mod geometry;
mod leader;
mod local_map;
mod membership;
mod monster;
mod motion;
mod options;
mod random;
mod round;
mod routing;
#[cfg(feature = "serde")]
mod save;
mod scratch;
mod simulation;
mod spawn;
mod squad_state;
mod steering;
mod stepping;
mod tiles;
mod traffic;
mod unblocking;
#[cfg(feature = "serde")]
mod validation;
mod yielding;

pub use actor::{Actor, Role, Slot, SquadId};
pub use config::{Danger, Fire, Monster, Squad, Strategy, Walk};
pub use crowd::Crowd;
pub use error::CrowdError;
