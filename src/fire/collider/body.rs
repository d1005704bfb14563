//! One added collider, and what a game has done to it since.

use glam::{DVec3, Mat3, Quat, Vec3};

use super::shape::{Collider, ColliderShape};
use crate::{
    base::aabb::Aabb,
    fire::{control::Calls, emitter::Waypoint, track::Track},
};

/// Steps in which a line is followed towards a solid. One that takes more only grazes it.
const MOST_STEPS: usize = 48;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Body {
    pub collider: Collider,
    /// That of its shape.
    pub radius: f32,
    /// When it was added, from which its path counts, and when it was removed.
    pub added: f64,
    pub removed: Option<f64>,
    /// Positions and rotations from calls, which replace its own.
    pub moves: Calls<([f64; 3], [f32; 3])>,
}

/// Where a collider is at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub position: DVec3,
    pub rotation: Quat,
}

impl Body {
    /// `None` while it does not exist. One that was added at time 0 was always there.
    pub fn at(&self, time: f64) -> Option<Placement> {
        if self.added > 0.0 && time < self.added || self.removed.is_some_and(|end| time >= end) {
            return None;
        }
        let Collider { position, rotation, ref path, looped, .. } = self.collider;
        let moved = self.moves.at(time);
        let (position, rotation) = moved.unwrap_or((position, rotation));
        let rest = Waypoint { rotation, ..Waypoint::new(0.0, position) };
        let track =
            Track::along(if moved.is_some() { &[] } else { path }, rest, self.added, looped);
        let here = track.at(time);
        Some(Placement { position: here.position.into(), rotation: track.orientation(&here) })
    }

    /// A quick test, which is true of most colliders in a large world.
    pub fn rests_beyond(&self, origin: DVec3, reach: f32) -> bool {
        let apart = f64::from(self.radius + reach);
        origin.distance_squared(self.collider.position.into()) > apart * apart
            && self.collider.path.is_empty()
            && self.moves.0.is_empty()
    }

    /// Whether `at` gives the same for every time from `time` on.
    pub fn is_steady_since(&self, time: f64) -> bool {
        self.collider.path.is_empty()
            && !self.moves.any_after(time)
            && (self.added == 0.0 || self.added <= time)
            && self.removed.is_none_or(|end| end <= time)
    }
}

impl Placement {
    fn to_own(self, point: DVec3) -> Vec3 {
        self.rotation.inverse() * (point - self.position).as_vec3()
    }

    /// Whether `shape`, placed here, may reach into the box `extent` round `origin`.
    pub fn touches(self, shape: &ColliderShape, origin: DVec3, extent: Aabb) -> bool {
        let around = |offset: Vec3| Aabb::around(offset, Vec3::ZERO);
        let extent = extent.plus(around((origin - self.position).as_vec3()));
        let rotation = Mat3::from_quat(self.rotation);
        let in_own = extent.turned(rotation.transpose());
        match shape.extent() {
            Some(own) => own.turned(rotation).overlaps(extent) && own.overlaps(in_own),
            None => in_own.min.y <= 0.0,
        }
    }

    /// The share of the way from `from` to `to` at which a line enters `shape`. One that starts
    /// inside it enters nothing.
    pub fn first_hit(self, shape: &ColliderShape, from: DVec3, to: DVec3) -> Option<f32> {
        let (from, to) = (self.to_own(from), self.to_own(to));
        let (length, mut gone) = (from.distance(to), 0.0);
        let close = (1e-4 * length).max(1e-4);
        for step in 0..MOST_STEPS {
            let distance = shape.distance(from.lerp(to, gone / length.max(1e-20)));
            if distance < close {
                return (step > 0).then_some((gone / length).min(1.0));
            }
            gone += distance;
            // A line that ends on the surface meets it, since the next would start within it.
            if gone > length + close {
                break;
            }
        }
        None
    }
}
