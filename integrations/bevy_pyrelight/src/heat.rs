//! Asking how hot a place is.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::simulation::Simulation;

/// What a point or a sphere feels of one fire.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heat {
    /// The one with the [`Fire`](crate::Fire). It may have been despawned, if that is dying down.
    pub entity: Entity,
    /// Whether it touches the flame.
    pub in_flame: bool,
    /// 1 in the flame, falling to 0 a few of the flame's widths away.
    pub level: f32,
    /// From the flame.
    pub distance: f32,
}

/// Questions about the fires, as [`FireSystems`](crate::FireSystems) last left them. They need no
/// GPU, and a hidden fire is as hot as any other.
#[derive(SystemParam)]
pub struct FireHeat<'w> {
    simulation: Res<'w, Simulation>,
}

impl FireHeat<'_> {
    /// The heat at `point`, from the fire that gives it the most; `None` if no fire is near.
    pub fn at(&self, point: Vec3) -> Option<Heat> {
        self.within(point, 0.0)
    }

    /// The greatest heat within a sphere.
    pub fn within(&self, centre: Vec3, radius: f32) -> Option<Heat> {
        let heat = self.simulation.fires.heat_within(centre.as_dvec3().into(), radius.into())?;
        let pyrelight::Heat { fire, in_flame, level, distance, .. } = heat;
        Some(Heat { entity: self.simulation.burning.get(&fire)?.entity, in_flame, level, distance })
    }
}
