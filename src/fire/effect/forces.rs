//! The forces that are a single value.

use glam::Vec3;

use super::{
    motion::Force,
    value::{Curve, Spread},
};
use crate::base::aabb::Aabb;

fn is_set(spread: &Spread<f32>) -> bool {
    *spread != Spread::default()
}

pub(super) const FORCE: Force<Spread<[f32; 3]>> = Force {
    acceleration: None,
    needs_steps: |_| false,
    bound: |force, motion| motion.force = force.range(),
};

pub(super) const MASS: Force<Spread<f32>> = Force {
    acceleration: None,
    needs_steps: |_| false,
    bound: |mass, motion| motion.mass = [mass.min(), mass.max()],
};

pub(super) const BUOYANCY: Force<Curve<f32>> = Force {
    acceleration: None,
    needs_steps: |lift| lift.range().0 != lift.range().1,
    bound: |lift, motion| {
        let (least, most) = lift.range();
        motion.accelerate(Aabb { min: Vec3::Y * least, max: Vec3::Y * most });
    },
};

pub(super) const DRAG: Force<Spread<f32>> = Force {
    acceleration: None,
    needs_steps: is_set,
    bound: |drag, motion| motion.drag = [drag.min().max(0.0), drag.max()],
};

pub(super) const PULL: Force<Spread<f32>> = Force {
    acceleration: Some(("pull", |pull, m| {
        let stiffness = pull.at(m.draw).clamp(0.0, m.step_seconds.powi(-2));
        -stiffness * m.place.reject_from_normalized(m.axis)
    })),
    needs_steps: is_set,
    bound: |pull, motion| motion.swings = pull.max() > 0.0,
};

pub(super) const RADIAL: Force<Spread<f32>> = Force {
    acceleration: Some(("radial", |radial, m| radial.at(m.draw) * m.place.normalize_or_zero())),
    needs_steps: is_set,
    bound: |radial, motion| motion.accelerate(Aabb::ball(radial.largest())),
};

pub(super) const TANGENTIAL: Force<Spread<f32>> = Force {
    acceleration: Some(("tangential", |tangential, m| {
        tangential.at(m.draw) * m.axis.cross(m.place.normalize_or_zero())
    })),
    ..RADIAL
};

pub(super) const BOUNCE: Force<Option<Spread<f32>>> = Force {
    acceleration: None,
    needs_steps: Option::is_some,
    bound: |bounce, motion| motion.bounces = bounce.is_some(),
};
