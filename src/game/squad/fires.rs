//! Which cells are too near a [`Fire`].

use super::Fire;
use crate::game::grid::Cell;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Disc {
    centre: [f32; 2],
    radius: f32,
}

impl Disc {
    /// `None` for a disc that covers nothing.
    fn new(centre: [f32; 2], radius: f32) -> Option<Self> {
        (radius > 0.0 && centre.iter().all(|x| x.is_finite())).then_some(Self { centre, radius })
    }

    fn covers(&self, cell: Cell) -> bool {
        self.distance_squared(cell) < self.radius * self.radius
    }

    fn distance_squared(&self, cell: Cell) -> f32 {
        let (x, y) = (cell.x as f32 - self.centre[0], cell.y as f32 - self.centre[1]);
        x * x + y * y
    }

    /// The distance from the rim: negative inside.
    fn clearance(&self, cell: Cell) -> f32 {
        self.distance_squared(cell).sqrt() - self.radius
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Fires {
    /// What monsters shun.
    lights: Vec<Disc>,
    /// What squads walk round.
    hazards: Vec<Disc>,
}

impl Fires {
    /// Replaces the fires, and says whether the hazards changed.
    pub fn set(&mut self, fires: &[Fire]) -> bool {
        self.lights.clear();
        self.lights.extend(fires.iter().filter_map(|fire| Disc::new(fire.position, fire.radius)));
        let hazards = fires.iter().filter_map(|fire| Disc::new(fire.position, fire.hazard));
        let changed = !hazards.clone().eq(self.hazards.iter().copied());
        if changed {
            self.hazards.clear();
            self.hazards.extend(hazards);
        }
        changed
    }

    #[cfg(feature = "serde")]
    pub fn is_valid(&self) -> bool {
        let mut discs = self.lights.iter().chain(&self.hazards);
        discs.all(|disc| Disc::new(disc.centre, disc.radius).is_some())
    }

    pub fn is_hazard(&self, cell: Cell) -> bool {
        self.hazards.iter().any(|disc| disc.covers(cell))
    }

    pub fn is_lit(&self, cell: Cell) -> bool {
        self.lights.iter().any(|disc| disc.covers(cell))
    }

    /// Whether `cell` is lit by a fire that a walk to `goal` could avoid.
    pub fn is_in_the_way(&self, cell: Cell, goal: Cell) -> bool {
        self.lights.iter().any(|disc| disc.covers(cell) && !disc.covers(goal))
    }

    /// How deep in the light `cell` is, summed over the fires.
    pub fn heat(&self, cell: Cell) -> f32 {
        self.lights.iter().filter(|disc| disc.covers(cell)).map(|disc| -disc.clearance(cell)).sum()
    }

    /// How far `cell` is from the light that shelters `target`; infinite if there is none.
    pub fn clearance(&self, cell: Cell, target: Cell) -> f32 {
        let shelters = self.lights.iter().filter(|disc| disc.covers(target));
        shelters.map(|disc| disc.clearance(cell)).fold(f32::INFINITY, f32::min)
    }
}
