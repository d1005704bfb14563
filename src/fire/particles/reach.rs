//! How far a layer's particles can get, worked out from its parameters.

use glam::{Mat3, Vec3};

use super::layout::LayerParams;
use crate::fire::effect::{Layer, Shape};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub min: Vec3,
    pub max: Vec3,
}

impl Extent {
    pub fn around(centre: Vec3, half: Vec3) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Every sum of a point of each.
    pub fn plus(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max + other.max }
    }

    pub fn times(self, factor: f32) -> Self {
        Self { min: self.min * factor, max: self.max * factor }
    }

    /// Every multiple from 0 to `factor`.
    fn swept(self, factor: f32) -> Self {
        self.times(factor).union(Self::default())
    }

    pub fn turned(self, rotation: Mat3) -> Self {
        let half = rotation.abs() * (self.max - self.min) / 2.0;
        Self::around(rotation * (self.min + self.max) / 2.0, half)
    }
}

/// Bounds on a layer's particles, split by what each part scales and turns with.
pub(crate) struct Reach {
    /// From the place and velocity of birth. It turns with the emitter.
    pub launch: Extent,
    /// From forces and flow.
    drift: Extent,
    /// From the wind. It does not grow with the emitter's scale.
    blown: Extent,
    /// Metres covered for each metre a second inherited.
    pub coasting: f32,
    /// Axes along which a particle may swing back as far as it went.
    mirrored: glam::BVec3,
    /// A pull to a slanted axis turns motion along one axis of the world into motion along others.
    swings_freely: bool,
    /// From a particle's centre to its farthest lit point.
    margin: f32,
    /// Width and length of the bulk of the particles, which LOD goes by.
    pub bulk: [f32; 2],
    /// Where the average particle is half way through its life.
    pub middle: Vec3,
}

/// Metres covered in `time` under `drag`, for each unit of starting speed and of acceleration.
fn response(drag: f32, time: f32) -> (f32, f32) {
    if drag * time < 0.01 {
        return (time, time * time / 2.0);
    }
    let coasted = -(-drag * time).exp_m1() / drag;
    (coasted, (time - coasted) / drag)
}

/// The average particle's place at `age`, leaving out pull and flow.
pub(crate) fn mean_place(layer: &Layer, age: f32) -> Vec3 {
    let (coasted, pushed) = response(layer.drag.mean, age);
    let along_axis =
        matches!(layer.shape, Shape::Cone { .. } | Shape::Box { .. } | Shape::Line { .. });
    let launch =
        Vec3::from(layer.axis).normalize_or(Vec3::Y) * layer.speed.mean * f32::from(along_axis);
    let lift = Vec3::Y * layer.buoyancy.mean_at(0.3);
    Vec3::from(layer.position.mean)
        + (Vec3::from(layer.velocity.mean) + launch) * coasted
        + (Vec3::from(layer.force.mean) / layer.mass.mean + lift) * pushed
}

impl Reach {
    pub fn new(layer: &Layer, params: &LayerParams) -> Self {
        let three = |v: [f32; 4]| Vec3::from_slice(&v);
        let spread = |mean, variance| Extent::around(three(mean), three(variance).abs());
        let ball = |radius: f32| Extent::around(Vec3::ZERO, Vec3::splat(radius));
        let largest = |[mean, variance]: [f32; 2]| mean.abs() + variance.abs();
        let axis = three(params.axis);
        // Whole steps overshoot the smooth motion by up to a tick.
        let time = layer.longest_life() + params.tick_seconds;
        let (coasted, pushed) = response(layer.drag.min().max(0.0), time);

        let flat =
            matches!(layer.shape, Shape::Disc { .. } | Shape::Ring { .. } | Shape::Sheets { .. });
        let across =
            Extent::around(Vec3::ZERO, (Vec3::ONE - axis * axis).max(Vec3::ZERO).map(f32::sqrt));
        let outward = match layer.shape {
            _ if flat || layer.heading.is_some() => across,
            Shape::Cone { angle, .. } if angle.max() < 90.0 && layer.speed.min() >= 0.0 => across
                .times(angle.max().to_radians().sin())
                .plus(Extent::around(axis, Vec3::ZERO).swept(1.0)),
            _ => ball(1.0),
        };
        let velocity = spread(params.velocity, params.velocity_variance)
            .plus(outward.times(largest(params.speed)));
        let launch = spread(params.position, params.position_variance)
            .plus(if flat { across } else { ball(1.0) }.times(layer.shape.reach()))
            .plus(velocity.swept(coasted));
        let launch = if layer.orbit.is_some() { Extent::default() } else { launch };

        let force = spread(params.force, params.force_variance);
        let (least_lift, most_lift) = layer.buoyancy.range();
        let acceleration = force
            .times(1.0 / layer.mass.min())
            .union(force.times(1.0 / layer.mass.max()))
            .plus(Extent { min: Vec3::Y * least_lift, max: Vec3::Y * most_lift })
            .plus(ball(largest(params.radial) + largest(params.tangential)));
        // The flow changes direction as a particle crosses it; this much of its limit is never passed
        // for a whole life.
        let carried = 0.6 * params.flow_limit * time;
        let orbit = layer.orbit.as_ref().map(|orbit| orbit.radius.range());
        let drift = acceleration
            .swept(pushed)
            .plus(ball(carried + orbit.map_or(0.0, |(least, most)| most.max(-least))));

        let (still_coasted, _) = response(layer.drag.max(), time);
        let fastest = (velocity.min.abs().max(velocity.max.abs())
            + acceleration.min.abs().max(acceleration.max.abs()) * coasted)
            .length()
            + 2.0 * params.flow_limit;
        let size = layer.size.range().1.max(0.0);
        let corner = if layer.texture.is_some() { params.aspect.hypot(1.0) } else { 1.0 };
        let pulled =
            across.max.cmpgt(Vec3::splat(1e-3)) & glam::BVec3::splat(layer.pull.max() > 0.0);

        let life = (layer.life.mean + layer.life.max()) / 2.0;
        let (mean_coasted, _) = response(layer.drag.mean, life);
        let scatter = three(params.velocity_variance).max_element()
            + largest(params.speed) * outward.min.abs().min(outward.max.abs()).max_element();
        let width = 2.0 * (layer.shape.reach() + three(params.position_variance).max_element())
            + scatter * mean_coasted
            + 0.2 * carried
            + 2.0 * orbit.map_or(0.0, |(least, most)| most.max(-least))
            + size;
        Self {
            launch,
            drift,
            blown: spread(params.wind, params.gust).swept(time - still_coasted),
            coasting: coasted * largest(params.inheritance),
            mirrored: pulled | glam::BVec3::new(false, layer.bounce.is_some(), false),
            swings_freely: pulled.all(),
            margin: size * corner / 2.0 + 1.5 * fastest * layer.streak.max().min(time),
            bulk: [width, width.max((mean_place(layer, life) - mean_place(layer, 0.0)).length())],
            middle: mean_place(layer, life / 2.0),
        }
    }

    /// Round the place of birth, given `launch` as the emitter turns it.
    pub fn extent(&self, launch: Extent, scale: f32, growth: f32) -> Extent {
        let Extent { min, max } = launch.plus(self.drift).times(scale).plus(self.blown);
        let margin = self.margin * scale * growth;
        if self.swings_freely {
            return Extent::around(Vec3::ZERO, Vec3::splat(max.max(-min).length() + margin));
        }
        Extent {
            min: Vec3::select(self.mirrored, min.min(-max), min) - margin,
            max: Vec3::select(self.mirrored, max.max(-min), max) + margin,
        }
    }
}
