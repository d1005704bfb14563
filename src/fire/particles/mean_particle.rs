//! Where a layer's average particle is: after its parents, and short of colliders.

use glam::Vec3;

use super::{plan::LayerPlan, radiance::look_up};
use crate::fire::{
    effect::{Collide, Event},
    history::{History, Moment},
};

/// Straight pieces in which its path is tested against colliders.
const PIECES: usize = 8;
/// Moments of a parent's life that stand for all its children's births.
const BIRTHS_IN_A_LIFE: usize = 8;
/// It stops this share of a piece short of a collider, so that its light stays on the near side.
const STANDOFF: f32 = 0.3;

/// A birth of some of a group's particles.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    /// Seconds after the birth of their first ancestor.
    pub wait: f32,
    /// From where the emitter was at that birth.
    pub place: Vec3,
    /// Of the group.
    pub share: f32,
}

impl Origin {
    /// That of a layer without a parent.
    pub const EMITTER: Self = Self { wait: 0.0, place: Vec3::ZERO, share: 1.0 };
}

pub(crate) struct MeanParticle<'a> {
    pub history: &'a History,
    /// The fire at the birth of the first ancestor.
    pub birth: Moment<'a>,
    pub wind: Vec3,
}

impl MeanParticle<'_> {
    /// As if nothing were in the way.
    fn free_place(&self, plan: &LayerPlan, origin: Vec3, age: f32) -> Vec3 {
        let at = age / plan.life.max(1e-9);
        let [launch, drift, carried] =
            plan.radiance.places.each_ref().map(|knots| look_up(knots, at));
        let launch = launch + plan.bounds.posed_shift(self.birth.conditions);
        let inherited =
            if plan.parent.is_some() { Vec3::ZERO } else { self.birth.motion.inherited };
        origin
            + (self.birth.conditions.rotation * launch + drift) * self.birth.conditions.scale
            + inherited * carried.x
            + self.wind * carried.y
    }

    /// The age and the place at which it first meets a collider or, if `on_ground`, the ground.
    pub fn first_hit(
        &self,
        plan: &LayerPlan,
        origin: Vec3,
        on_ground: bool,
    ) -> Option<(f32, Vec3)> {
        let colliders = self.history.colliders.as_ref().filter(|_| plan.collide != Collide::Off);
        if colliders.is_none_or(|near| near.list.is_empty()) && !on_ground {
            return None;
        }
        let piece = plan.layer().life.mean / PIECES as f32;
        (0..PIECES).find_map(|index| {
            let ends =
                [index, index + 1].map(|end| self.free_place(plan, origin, end as f32 * piece));
            let [from, to] = ends.map(|end| self.history.to_world(self.birth, end));
            let landing =
                (on_ground && from.y >= 0.0 && to.y < 0.0).then(|| from.y / (from.y - to.y));
            let share =
                colliders.and_then(|near| near.first_hit(from, to)).or(landing.map(|s| s as f32))?;
            let short = index as f32 + share - STANDOFF;
            let place = self.free_place(plan, origin, short.max(0.5 * share) * piece);
            Some(((index as f32 + share) * piece, place))
        })
    }

    /// Its place at `age`, unless a collider has ended it.
    pub fn place(&self, plan: &LayerPlan, origin: Vec3, age: f32) -> Option<Vec3> {
        match self.first_hit(plan, origin, false) {
            Some((hit, place)) if age >= hit => (plan.collide != Collide::Die).then_some(place),
            _ => Some(self.free_place(plan, origin, age)),
        }
    }

    /// Where and when the particles of `plan` are born.
    pub fn origins(&self, plan: &LayerPlan) -> Vec<Origin> {
        let Some((parent, keys)) = plan.parent.as_deref().zip(plan.layer().parent.as_ref()) else {
            return vec![Origin::EMITTER];
        };
        let (life, mut origins) = (parent.layer().life.mean, Vec::new());
        for from in self.origins(parent) {
            let after = |(age, place): (f32, Vec3), share: f32| Origin {
                wait: from.wait + age,
                place,
                share: from.share * share,
            };
            let at = |age: f32| Some((age, self.place(parent, from.place, age)?));
            let hit = || self.first_hit(parent, from.place, parent.layer().bounce.is_some());
            match keys.on {
                Event::Life => {
                    let each = life / BIRTHS_IN_A_LIFE as f32;
                    let births = (0..BIRTHS_IN_A_LIFE).filter_map(|i| at((i as f32 + 0.5) * each));
                    origins.extend(births.map(|birth| after(birth, each / parent.life)));
                }
                Event::Death => origins.extend(at(life).or_else(hit).map(|end| after(end, 1.0))),
                Event::Hit => origins.extend(hit().map(|hit| after(hit, 1.0))),
            }
        }
        origins
    }
}
