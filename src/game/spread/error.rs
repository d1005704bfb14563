//! Why a fuel map or a command was refused.

use std::ops::RangeInclusive;

use crate::game::grid::Cell;

/// A fuel map or a command that cannot be used. The fire is left as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause}")]
pub struct SpreadError {
    cause: Cause,
}

impl SpreadError {
    /// The argument or field at fault, such as `cell`, `time` or `spread`.
    pub fn field(&self) -> &'static str {
        match self.cause {
            Cause::OffMap { .. } | Cause::NoFuel(_) => "cell",
            Cause::OutOfRange { field, .. } => field,
        }
    }

    /// The cell at fault, if there is one.
    pub fn cell(&self) -> Option<Cell> {
        match self.cause {
            Cause::OffMap { cell, .. } | Cause::NoFuel(cell) => Some(cell),
            Cause::OutOfRange { cell, .. } => cell,
        }
    }

    /// Names the cell that an out-of-range value belongs to.
    pub(super) fn at(mut self, place: Cell) -> Self {
        if let Cause::OutOfRange { cell, .. } = &mut self.cause {
            *cell = Some(place);
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Cause {
    #[error("cell {cell} is off the map, which runs from {first} to {last}")]
    OffMap { cell: Cell, first: Cell, last: Cell },
    #[error("cell {0} has no fuel to ignite")]
    NoFuel(Cell),
    #[error(
        "{field} is {value}{}, but must be {wanted}",
        cell.map(|cell| format!(" at cell {cell}")).unwrap_or_default()
    )]
    OutOfRange { field: &'static str, value: String, wanted: String, cell: Option<Cell> },
}

impl From<Cause> for SpreadError {
    fn from(cause: Cause) -> Self {
        Self { cause }
    }
}

/// Refuses a value outside `range`, and NaN. `unit` follows the range in the message.
pub(super) fn check_range<T: PartialOrd + std::fmt::Display>(
    field: &'static str,
    value: T,
    range: RangeInclusive<T>,
    unit: &str,
) -> Result<(), SpreadError> {
    if range.contains(&value) {
        return Ok(());
    }
    let wanted = format!("from {} to {} {unit}", range.start(), range.end()).trim_end().into();
    Err(Cause::OutOfRange { field, value: value.to_string(), wanted, cell: None }.into())
}
