//! What a caller describes: squads, monsters and fires.

use crate::game::grid::Cell;

/// How followers choose where to stand.
///
/// The first four are the classic rules, kept for comparison: their followers pass through
/// one another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Strategy {
    /// Everyone walks to the leader's cell.
    Leader,
    /// Each stops a random 0.8 to 1.6 cells short of the leader.
    Lag,
    /// When the leader stops, each takes the least claimed of the eight cells round it, ties at
    /// random.
    LeastUsed,
    /// As [`LeastUsed`](Self::LeastUsed), but ties go to the side that the follower is on.
    Preferred,
    /// Followers walk in formation, never share a cell, and settle on the cells nearest the leader.
    #[default]
    Optimal,
}

impl Strategy {
    /// Every strategy, from the simplest to the best.
    pub const ALL: &[Self] =
        &[Self::Leader, Self::Lag, Self::LeastUsed, Self::Preferred, Self::Optimal];

    /// The name used in scene files, such as `least-used`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Leader => "leader",
            Self::Lag => "lag",
            Self::LeastUsed => "least-used",
            Self::Preferred => "preferred",
            Self::Optimal => "optimal",
        }
    }
}

/// How a leader walks between stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Walk {
    /// A shortest path, in Bresenham legs.
    #[default]
    Shortest,
    /// Diagonally until one axis is done, then straight; a shortest path where that is blocked.
    Diagonal,
}

/// A leader and its followers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Squad {
    /// The leader's first cell. Followers start on the free cells nearest to it.
    pub start: Cell,
    /// How many follow, at most [`MAX_FOLLOWERS`](Self::MAX_FOLLOWERS); 0 makes a lone walker.
    pub followers: u32,
    /// Where the first followers start, for those that should not start beside the leader.
    pub follower_starts: Vec<Cell>,
    /// How followers choose where to stand.
    pub strategy: Strategy,
    /// How the leader walks between stops.
    pub walk: Walk,
    /// The leader's stops, in order. It sets off for the first at once.
    pub route: Vec<Cell>,
    /// Whether the first stop follows the last.
    pub repeat: bool,
    /// The leader's speed in cells a second, at most 1000. A follower that lags takes two steps to
    /// the leader's one.
    pub speed: f32,
    /// Seconds spent at each stop.
    pub pause: f32,
    /// A follower at rest lets a walking leader get this many cells away before it sets off.
    pub follow_range: f32,
}

impl Squad {
    /// The most followers that one leader can have.
    pub const MAX_FOLLOWERS: u32 = 64;

    /// Seven `optimal` followers with a follow range of 3, and no route; 4 cells a second, with a
    /// pause of 1 second.
    pub fn new(start: Cell) -> Self {
        Self {
            start,
            followers: 7,
            follower_starts: Vec::new(),
            strategy: Strategy::default(),
            walk: Walk::default(),
            route: Vec::new(),
            repeat: false,
            speed: 4.0,
            pause: 1.0,
            follow_range: 3.0,
        }
    }
}

/// An actor that patrols, chases the leaders it sees, and shuns fire.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Monster {
    /// Its first cell.
    pub start: Cell,
    /// Cells visited in turn, for ever. With none, it prowls at random near `start`.
    pub patrol: Vec<Cell>,
    /// Cells a second.
    pub speed: f32,
    /// How many cells away it can see a leader.
    pub sight: f32,
}

impl Monster {
    /// A prowler that walks 3 cells a second and sees 8 cells far.
    pub fn new(start: Cell) -> Self {
        Self { start, patrol: Vec::new(), speed: 3.0, sight: 8.0 }
    }
}

/// A fire, in cell coordinates: cell (x, y) is centred on (x, y).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fire {
    /// Its centre.
    pub position: [f32; 2],
    /// Monsters shun the cells nearer than this.
    pub radius: f32,
    /// Squads walk round the cells nearer than this; 0 for none.
    pub hazard: f32,
}

impl Fire {
    /// A fire that monsters shun and squads ignore, such as a carried torch.
    pub const fn new(x: f32, y: f32, radius: f32) -> Self {
        Self { position: [x, y], radius, hazard: 0.0 }
    }

    /// Makes squads walk round it too, `radius` cells away. Meant for fires that stay put: leaders
    /// plan again whenever a hazard changes.
    #[must_use]
    pub const fn hazard(mut self, radius: f32) -> Self {
        self.hazard = radius;
        self
    }
}

/// What a spreading fire is doing to one cell. See [`Crowd::set_danger`](super::Crowd::set_danger).
///
/// Actors keep a cell away from both kinds of danger. They differ only to one who must cross some
/// to get away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Danger {
    /// Nothing, or nothing any more.
    #[default]
    None,
    /// The cell is about to burn.
    Threatened,
    /// The cell burns.
    Burning,
}
