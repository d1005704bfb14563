//! Where a fire has lately been: as the shaders read it, and as the space that it sweeps.

use glam::{DVec3, Mat3, Vec3};

use super::layout::TrailPoint;
use crate::{
    base::aabb::Aabb,
    fire::history::{History, Kinematics},
};

pub(super) fn trail(history: &History) -> impl Iterator<Item = TrailPoint> {
    history.motions.iter().map(|motion| TrailPoint {
        offset: offset(history, motion.position).into(),
        height: motion.position.y as f32,
        velocity: motion.velocity.into(),
        ..TrailPoint::default()
    })
}

/// From the fire's present place to where the particles born at `position` move from.
fn offset(history: &History, position: DVec3) -> Vec3 {
    if history.local_rotation.is_some() {
        Vec3::ZERO
    } else {
        (position - history.position).as_vec3()
    }
}

/// The corners of a box round `motions`, and the most that births inherit along each axis.
fn extremes<'a>(mut motions: impl Iterator<Item = &'a Kinematics>) -> Option<([DVec3; 2], Vec3)> {
    let first = motions.next()?;
    let start = ([first.position; 2], first.inherited.abs());
    Some(motions.fold(start, |([min, max], inherited), it| {
        ([min.min(it.position), max.max(it.position)], inherited.max(it.inherited.abs()))
    }))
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
    let (corners, inherited) = if history.conditions.iter().all(|then| then.scale > 0.0) {
        extremes(history.motions.iter().take(count))
    } else {
        let moments = (0..count).map(|ago| history.moment(ago));
        extremes(moments.filter(|it| it.conditions.scale > 0.0).map(|it| it.motion))
    }?;
    let [min, max] = corners.map(|corner| offset(history, corner));
    let trail = Aabb { min, max };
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
