//! The questions that `Fires` answers.

use glam::DVec3;

use super::{index::Index, reach::HEAT_RADII, volume::Volume};
use crate::fire::{FireId, Fires, particles::Light};

/// What a point or a sphere feels of one fire.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heat {
    /// The fire that gives it.
    pub fire: FireId,
    /// Whether it touches the flame.
    pub in_flame: bool,
    /// 1 in the flame. Outside, it falls about as 1 / (1 + d / r)², and ends at d = 5 r. Here d is
    /// `distance`, and r the radius of a ball as large as the flame.
    pub level: f32,
    /// From the flame, in metres.
    pub distance: f32,
}

/// Questions about the present time. They need no GPU, and do not depend on cameras or thinning.
///
/// A place or a radius that is not finite, or a radius below 0, is near no fire.
impl Fires {
    /// The heat at `point`, from the fire that gives it the most; `None` if no fire is near.
    ///
    /// The flame is the space that a fire's burning particles tend to fill. It follows the fire's
    /// moves, turns, controls and wind, but not each tongue. Sparks and smoke are no part of it.
    pub fn heat_at(&self, point: [f64; 3]) -> Option<Heat> {
        self.heat_within(point, 0.0)
    }

    /// The greatest heat within a sphere. Of fires that give as much, it names the first spawned.
    pub fn heat_within(&self, centre: [f64; 3], radius: f64) -> Option<Heat> {
        let rank = |heat: &Heat| (heat.in_flame, heat.level);
        let heats = self.heats_within(centre, radius).into_iter();
        heats.reduce(|hottest, heat| if rank(&heat) > rank(&hottest) { heat } else { hottest })
    }

    /// The heat within a sphere from each fire that gives it any, in order of spawning. With it a
    /// game can add them up, or leave out the torch that its hero carries.
    pub fn heats_within(&self, centre: [f64; 3], radius: f64) -> Vec<Heat> {
        let Some(centre) = checked_centre(centre, radius) else { return Vec::new() };
        let flames: Vec<_> = Index::ask(self, |index| {
            let near = index.near(centre, |_| radius).into_iter();
            near.filter_map(|id| Some((id, index.flame(self, id)?))).collect()
        });
        let heats = flames.into_iter().filter_map(|(fire, (volume, size))| {
            let from_centre = volume.distance(centre, radius as f32 + HEAT_RADII * size)?;
            let distance = (from_centre - radius as f32).max(0.0);
            let falloff = |radii: f32| (1.0 + radii).powi(-2);
            let level = (falloff(distance / size.max(f32::MIN_POSITIVE)) - falloff(HEAT_RADII))
                / (1.0 - falloff(HEAT_RADII));
            (level > 0.0).then_some(Heat { fire, in_flame: distance == 0.0, level, distance })
        });
        heats.collect()
    }

    /// Opposite corners of the box round a fire's flame, as [`heat_at`](Self::heat_at) has it;
    /// `None` if it has no flame now.
    pub fn flame_bounds(&self, id: FireId) -> Option<[[f64; 3]; 2]> {
        let (volume, _) = Index::ask(self, |index| index.flame(self, id))?;
        volume.bounds().map(|corners| corners.map(DVec3::into))
    }

    /// Opposite corners of a tight box round a fire's flame, sparks and smoke; `None` if it has no
    /// particle now. A rare particle strays outside.
    pub fn bounds(&self, id: FireId) -> Option<[[f64; 3]; 2]> {
        let model = Index::ask(self, |index| index.model(id))?;
        let volume = Volume::new(self, (id, self.fire(id)?), model.visible());
        volume.bounds().map(|corners| corners.map(DVec3::into))
    }

    /// The lights that give some point of a sphere `least` or more, by [`Light::power`] over the
    /// square of the distance, in order of spawning. The lower `least`, the more fires are looked at.
    pub fn lights_reaching(&self, centre: [f64; 3], radius: f64, least: f32) -> Vec<Light> {
        let Some(centre) = checked_centre(centre, radius) else { return Vec::new() };
        let range =
            |power: f32| radius + (f64::from(power) / f64::from(least.max(0.0).abs())).sqrt();
        Index::ask(self, |index| {
            let lights =
                index.near(centre, range).into_iter().filter_map(|id| index.light(self, id));
            lights
                .filter(|light| centre.distance(light.position.into()) <= range(light.power))
                .collect()
        })
    }
}

fn checked_centre(centre: [f64; 3], radius: f64) -> Option<DVec3> {
    Some(DVec3::from(centre))
        .filter(|centre| centre.is_finite() && (0.0..f64::INFINITY).contains(&radius))
}
