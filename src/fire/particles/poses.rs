//! A fire's history as the shaders read it, and the space that it sweeps.

use glam::{Mat3, Vec3};

use super::layout::{Pose, fixed_point};
use crate::{
    base::aabb::Aabb,
    fire::history::{History, Kinematics, Moment},
};

pub(super) fn poses(history: &History) -> impl Iterator<Item = Pose> {
    (0..history.len()).map(|ago| {
        let Moment { motion, conditions } = history.moment(ago);
        let [x, y, z] = fixed_point(motion.position);
        Pose {
            x,
            y,
            z,
            offset: offset(history, motion).into(),
            height: motion.position.y as f32,
            velocity: motion.velocity.into(),
            scale: conditions.scale,
            tint: conditions.tint.into(),
            intensity: conditions.intensity,
            rotation: conditions.rotation.into(),
            inherited: motion.inherited.into(),
            wind: conditions.wind.into(),
            ..Pose::default()
        }
    })
}

/// From the fire's present place to where the particles born in `motion` move from.
fn offset(history: &History, motion: &Kinematics) -> Vec3 {
    if history.local_rotation.is_some() {
        Vec3::ZERO
    } else {
        (motion.position - history.position).as_vec3()
    }
}

/// The extremes of some moments.
pub(super) struct Sweep {
    /// Where the emitter has been.
    pub trail: Aabb,
    /// A layer's launch, as the emitter has turned it.
    pub launch: Aabb,
    /// The speed that particles may have inherited along each axis.
    pub inherited: Vec3,
    pub wind: Aabb,
    /// The least and the greatest.
    pub scales: [f32; 2],
    pub detail_scale: f32,
    pub intensity: f32,
    pub tint: Vec3,
    /// Whether live particles have been turned with the fire.
    pub is_turned: bool,
}

/// Over the last `count` ticks; `None` if the fire was out throughout.
pub(super) fn sweep(history: &History, count: usize, launch: Aabb) -> Option<Sweep> {
    let count = count.clamp(1, history.len());
    let point = |point: Vec3| Aabb::around(point, Vec3::ZERO);
    let moments = (0..count).map(|ago| history.moment(ago));
    let (trail, inherited) = moments
        .filter(|moment| moment.conditions.scale > 0.0)
        .map(|Moment { motion, .. }| (point(offset(history, motion)), motion.inherited.abs()))
        .reduce(|all, one| (all.0.union(one.0), all.1.max(one.1)))?;
    let conditions = history.conditions.iter().take(count);
    let wind = conditions.clone().map(|then| point(then.wind)).reduce(Aabb::union)?;
    let mut rotation = None;
    let mut sweep: Option<Sweep> = None;
    for then in conditions.filter(|then| then.scale > 0.0) {
        let is_new = rotation.replace(then.rotation) != Some(then.rotation);
        let turned = is_new.then(|| launch.turned(Mat3::from_quat(then.rotation)));
        let sweep = sweep.get_or_insert(Sweep {
            trail,
            launch: turned.unwrap_or(launch),
            inherited,
            wind,
            scales: [then.scale; 2],
            detail_scale: 0.0,
            intensity: 0.0,
            tint: Vec3::ZERO,
            is_turned: false,
        });
        sweep.launch = turned.map_or(sweep.launch, |turned| sweep.launch.union(turned));
        sweep.scales = [sweep.scales[0].min(then.scale), sweep.scales[1].max(then.scale)];
        sweep.detail_scale = sweep.detail_scale.max(then.detail_scale);
        sweep.intensity = sweep.intensity.max(then.intensity);
        sweep.tint = sweep.tint.max(then.tint);
        sweep.is_turned |= history.local_rotation.is_some_and(|now| now != then.rotation);
    }
    sweep
}
