//! The front's many lights, pooled into a few.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};

use crate::fire::particles::Light;

/// A pooled light's radius, as a share of the spacing. It is wide, so that a row of them is even.
const RADIUS: f32 = 0.14;

/// Shares each light among the four nearest points of a lattice, so that none jumps as it moves.
pub(super) fn pooled(lights: &[Light], spacing: f32) -> impl Iterator<Item = Light> {
    let mut pools = BTreeMap::new();
    for light in lights {
        let position = DVec3::from(light.position);
        let place = position.xz() / f64::from(spacing);
        for corner in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let point = place.floor().as_ivec2() + corner;
            let share = (DVec2::ONE - (place - point.as_dvec2()).abs()).element_product();
            let power = light.power * share as f32;
            let (_, total, moment, color) =
                pools.entry(point.to_array()).or_insert((light.fire, 0.0, DVec3::ZERO, Vec3::ZERO));
            *total += f64::from(power);
            *moment += position * f64::from(power);
            *color += Vec3::from(light.color) * power;
        }
    }
    pools.into_values().filter(|pool| pool.1 > 1e-6).map(move |(fire, power, moment, color)| {
        Light {
            fire,
            position: (moment / power).into(),
            color: (color / color.max_element()).into(),
            power: power as f32,
            radius: RADIUS * spacing,
        }
    })
}
