//! Lines, maps and shortest paths on a square grid. Nothing here uses the GPU.
//!
//! Cells count from the top left: x right, y down. A move goes to one of the eight neighbours and
//! costs 1 or √2. A diagonal move needs both side cells open, so no path cuts a corner.
//!
//! ```
//! use pyrelight::grid::{Cell, Grid, Pathfinder};
//!
//! let mut grid = Grid::from_rows(&["...", ".@.", "..."])?;
//! let mut finder = Pathfinder::new();
//! let (from, to) = (Cell::new(0, 1), Cell::new(2, 1));
//! assert_eq!(finder.shortest(&grid, from, to).map(|path| path.length()), Some(4.0));
//!
//! grid.set_open(Cell::new(1, 1), true);
//! assert_eq!(finder.shortest(&grid, from, to).map(|path| path.length()), Some(2.0));
//! # Ok::<(), pyrelight::grid::MapError>(())
//! ```

mod astar;
mod cell;
mod direction;
mod error;
mod frontier;
mod jump;
mod line;
mod map;
mod pathfinder;
mod regions;
mod scenario;
mod spot;
mod stops;
mod straighten;
mod terrain;
mod text;

pub use cell::{Cell, MAX_SIDE, octile};
pub use error::MapError;
pub use line::{Diagonal, Line, diagonal, line};
pub use map::Map;
pub use pathfinder::{Path, Pathfinder};
pub use scenario::{Query, Scenario};
pub use terrain::Grid;
