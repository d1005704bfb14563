//! A fire's history as the shaders read it, and the space that it sweeps.

use glam::{Mat3, Vec3};

use super::layout::{Pose, fixed_point};
use crate::{
    base::aabb::Aabb,
    fire::history::{History, Moment},
};

pub(super) fn poses(history: &History) -> impl Iterator<Item = Pose> {
    let placed = history.moments.iter().map(|moment| (moment, fixed_point(moment.position)));
    placed.map(|(moment, [x, y, z])| Pose {
        x,
        y,
        z,
        offset: offset(history, moment).into(),
        height: moment.position.y as f32,
        velocity: moment.velocity.into(),
        scale: moment.scale,
        tint: moment.tint.into(),
        intensity: moment.intensity,
        rotation: moment.rotation.into(),
        inherited: moment.inherited.into(),
        wind: moment.wind.into(),
        ..Pose::default()
    })
}

/// From the fire's present place to where the particles of `moment` move from.
fn offset(history: &History, moment: &Moment) -> Vec3 {
    if history.local_rotation.is_some() {
        Vec3::ZERO
    } else {
        (moment.position - history.position).as_vec3()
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
    let moments = &history.moments[..count.clamp(1, history.moments.len())];
    let point = |point: Vec3| Aabb::around(point, Vec3::ZERO);
    let wind = moments.iter().map(|moment| point(moment.wind)).reduce(Aabb::union)?;
    let mut rotation = None;
    let mut sweep: Option<Sweep> = None;
    for moment in moments.iter().filter(|moment| moment.scale > 0.0) {
        let is_new = rotation.replace(moment.rotation) != Some(moment.rotation);
        let turned = is_new.then(|| launch.turned(Mat3::from_quat(moment.rotation)));
        let sweep = sweep.get_or_insert(Sweep {
            trail: point(offset(history, moment)),
            launch: turned.unwrap_or(launch),
            inherited: Vec3::ZERO,
            wind,
            scales: [moment.scale; 2],
            detail_scale: 0.0,
            intensity: 0.0,
            tint: Vec3::ZERO,
            is_turned: false,
        });
        sweep.trail = sweep.trail.union(point(offset(history, moment)));
        sweep.launch = turned.map_or(sweep.launch, |turned| sweep.launch.union(turned));
        sweep.inherited = sweep.inherited.max(moment.inherited.abs());
        sweep.scales = [sweep.scales[0].min(moment.scale), sweep.scales[1].max(moment.scale)];
        sweep.detail_scale = sweep.detail_scale.max(moment.detail_scale);
        sweep.intensity = sweep.intensity.max(moment.intensity);
        sweep.tint = sweep.tint.max(moment.tint);
        sweep.is_turned |= history.local_rotation.is_some_and(|now| now != moment.rotation);
    }
    sweep
}
