//! Fire that spreads over a grid of fuel, on the CPU alone.
//!
//! A [`Wildfire`] is a [`FuelMap`] and a history of ignitions, dousing and wind. From those it
//! finds when each cell catches and goes out. Cells are 1 m wide, with their centres at their
//! coordinates.
//!
//! ```
//! use pyrelight::grid::Cell;
//! use pyrelight::spread::{Fuel, FuelMap, Wildfire};
//!
//! let grass = Fuel::new(0.5, 6.0);
//! let map = FuelMap::from_fn(Cell::new(0, 0), [64, 64], |cell| (cell.x != 40).then_some(grass))?;
//! let mut fire = Wildfire::new(map);
//! fire.ignite(0.0, Cell::new(30, 30))?;
//! fire.set_time(300.0)?;
//!
//! assert_eq!(fire.burn(Cell::new(35, 30)).map(|burn| burn.lit.round()), Some(10.0));
//! assert!(fire.burn(Cell::new(41, 30)).is_none());
//! # Ok::<(), pyrelight::spread::SpreadError>(())
//! ```

mod burns;
mod chunked;
mod embers;
mod error;
mod front;
mod fuel;
mod history;
mod ray;
#[cfg(feature = "serde")]
mod save;
mod solver;
mod states;
mod wildfire;
mod wind;

pub use burns::Burn;
pub use embers::Embers;
pub use error::SpreadError;
pub use fuel::{Fuel, FuelMap};
pub use wildfire::Wildfire;
pub use wind::FrontVelocity;
