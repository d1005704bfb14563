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
mod classic;
mod config;
mod crowd;
mod error;
mod fires;
mod floor;
mod formation;
mod geometry;
mod glide;
mod leader;
mod monster;
mod muster;
mod party;
mod stepping;
mod survey;
mod work;

pub use actor::{Actor, Role, Slot, SquadId};
pub use config::{Fire, Monster, Squad, Strategy, Walk};
pub use crowd::Crowd;
pub use error::CrowdError;
