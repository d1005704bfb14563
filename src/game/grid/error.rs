//! What can be wrong with a map or a scenario, and where.

use super::{Cell, MAX_SIDE};

/// A map or scenario that cannot be used.
///
/// It displays the cause alone, so that the caller can add the file's name and the place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct MapError {
    cause: Cause,
    line: Option<usize>,
    column: Option<usize>,
}

impl MapError {
    /// The line of the text, or the row given to [`Grid::from_rows`](super::Grid::from_rows), from 1.
    ///
    /// LF, CRLF and a lone CR each end a line.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The character within the line, from 1. A byte-order mark is not counted.
    pub fn column(&self) -> Option<usize> {
        self.column
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error(
        "a map of {width} by {height} cells is not allowed: each side must be from 1 to {MAX_SIDE}"
    )]
    Size { width: usize, height: usize },
    #[error("the {name} must be a whole number from 1 to {MAX_SIDE}, not `{found}`")]
    Side { name: &'static str, found: String },
    #[error("expected {expected}, found `{found}`")]
    Unexpected { expected: &'static str, found: String },
    #[error("expected {expected}, found the end of the file")]
    Ended { expected: &'static str },
    #[error("the map type `{0}` is not supported: only `octile` is")]
    MapType(String),
    #[error("unknown letter {0:?}: open cells are . G S and blocked cells are @ O T W")]
    Letter(char),
    #[error("the row's length is {found}, but the map's width is {width}")]
    RowLength { found: usize, width: usize },
    #[error("the map ends after {found} of its {height} rows")]
    TooFewRows { found: usize, height: usize },
    #[error("there are more rows than the map's height of {height}")]
    TooManyRows { height: usize },
    #[error("the scenario version `{0}` is not supported: only 1 is")]
    Version(String),
    #[error(
        "a query has 9 fields (bucket, map, width, height, start x, start y, goal x, goal y, length), not {0}"
    )]
    FieldCount(usize),
    #[error("the {name} must be a whole number that fits 32 bits, not `{found}`")]
    Number { name: &'static str, found: String },
    #[error("the length must be a number, 0 or more, not `{0}`")]
    Length(String),
    #[error("the length `{0}` has a decimal comma: write it with a point")]
    DecimalComma(String),
    #[error("the query is for a map of {} by {} cells, but this one is {} by {}", .query[0], .query[1], .map[0], .map[1])]
    OtherSize { query: [u32; 2], map: [u32; 2] },
    #[error("the {end} {cell} is off the map")]
    OffMap { end: &'static str, cell: Cell },
    #[error("the {end} {cell} is in a wall")]
    InWall { end: &'static str, cell: Cell },
}

impl Cause {
    pub fn on_line(self, line: usize) -> MapError {
        MapError { cause: self, line: Some(line), column: None }
    }

    pub fn at(self, line: usize, column: usize) -> MapError {
        MapError { cause: self, line: Some(line), column: Some(column) }
    }
}

impl From<Cause> for MapError {
    fn from(cause: Cause) -> Self {
        Self { cause, line: None, column: None }
    }
}
