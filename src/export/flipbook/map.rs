//! The kinds of map that a flipbook can have.

/// Kelvin at white, in the map of temperature.
pub(super) const HOTTEST: f32 = 4000.0;

/// A kind of data that can be baked beside the colours, on the same grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Map {
    /// The smoke as lit from six sides, in two sheets that are packed as Unity does. The first has
    /// right, top, back and opacity, and the second left, bottom, front and emission.
    SixWay,
    /// The way that the smoke or flame faces.
    Normal,
    /// The fire's own light, over black.
    Emission,
    /// Of the flame that shows.
    Temperature,
    /// Of what shows, from white for the nearest to black for nothing.
    Depth,
}

impl Map {
    /// Every map.
    pub const ALL: &[Self] =
        &[Self::SixWay, Self::Normal, Self::Emission, Self::Temperature, Self::Depth];

    /// As `bake --maps` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::SixWay => "six-way",
            other => other.sheet_names()[0],
        }
    }

    pub(super) fn sheet_names(self) -> &'static [&'static str] {
        match self {
            Self::SixWay => &["six-way-a", "six-way-b"],
            Self::Normal => &["normal"],
            Self::Emission => &["emission"],
            Self::Temperature => &["temperature"],
            Self::Depth => &["depth"],
        }
    }
}
