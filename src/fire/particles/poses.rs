//! An emitter's recent motion, tick by tick, as the shaders read it.

use glam::{DVec3, Mat3, Quat, Vec3};

use super::layout::Pose;
use crate::{base::aabb::Aabb, fire::Track};

/// Appends the poses at `tick` and at `count - 1` ticks before it, with offsets from `present`.
pub(super) fn append(
    poses: &mut Vec<Pose>,
    track: Track<'_>,
    present: DVec3,
    (tick, tick_rate): (i64, f64),
    count: usize,
) {
    let count = if track.is_still() { 1 } else { count };
    let mut here = track.at(tick as f64 / tick_rate);
    for ago in 1..=count as i64 {
        let before = track.at((tick - ago) as f64 / tick_rate);
        let position = DVec3::from(here.position);
        let glides = !track.jumps(before.time, here.time);
        let velocity = (position - DVec3::from(before.position)) * tick_rate * f64::from(glides);
        poses.push(Pose {
            offset: (position - present).as_vec3().into(),
            height: position.y as f32,
            velocity: velocity.as_vec3().into(),
            rotation: track.orientation(&here).into(),
            ..Pose::default()
        });
        here = before;
    }
}

/// Where the emitter has been over `poses`, and `launch` as it has turned and thrown it.
pub(super) fn sweep(poses: &[Pose], launch: Aabb, coasting: f32) -> (Aabb, Aabb) {
    let mut rotation = None;
    let (mut trail, mut turned, mut thrown) = (Aabb::default(), None, Aabb::default());
    for pose in poses {
        trail = trail.union(Aabb::around(pose.offset.into(), Vec3::ZERO));
        let throw = Vec3::from(pose.velocity) * coasting;
        thrown = thrown.union(Aabb::around(Vec3::ZERO, throw.abs()));
        if rotation.replace(pose.rotation) != Some(pose.rotation) {
            let now = launch.turned(Mat3::from_quat(Quat::from_array(pose.rotation)));
            turned = Some(turned.map_or(now, |before: Aabb| before.union(now)));
        }
    }
    (trail, turned.unwrap_or(launch).plus(thrown))
}
