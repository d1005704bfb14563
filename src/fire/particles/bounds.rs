//! How far a layer's particles can get, worked out from its parameters.

use glam::{DVec3, Vec3};

use super::{layout::LayerParams, tracers::Tracers, trail::Sweep};
use crate::{
    base::aabb::Aabb,
    fire::{
        effect::{Layer, motion::Motion, shape::Outward},
        history::{Conditions, Envelope, History},
    },
};

/// Bounds on a layer's particles, split by what each part scales and turns with.
pub(crate) struct LayerBounds {
    /// From the place and velocity of birth. It turns with the emitter.
    pub launch: Aabb,
    /// From forces and flow.
    drift: Aabb,
    /// The seconds for which a wind can have carried a particle at its own speed.
    blown_seconds: f32,
    gust: Vec3,
    /// Metres covered for each metre a second inherited.
    coasting: f32,
    /// Axes along which a particle may swing back as far as it went.
    mirrored: glam::BVec3,
    /// A pull to a slanted axis turns motion along one axis of the world into motion along others.
    swings_freely: bool,
    /// From a particle's centre to its farthest lit point.
    margin: f32,
    /// The greatest speed of a particle, wind aside.
    fastest: f32,
    /// Where a mesh lies until a game moves its vertices, and the shape's `scale`.
    rest: Option<(Aabb, f32)>,
    /// Width and length of the bulk of the particles, which LOD goes by.
    pub bulk: [f32; 2],
    /// Where the average particle is half way through its life.
    pub middle: Vec3,
}

/// Metres covered in `time` under `drag`, for each unit of starting speed and of acceleration.
pub(super) fn response(drag: f32, time: f32) -> (f32, f32) {
    if drag * time < 0.01 {
        return (time, time * time / 2.0);
    }
    let coasted = -(-drag * time).exp_m1() / drag;
    (coasted, (time - coasted) / drag)
}

/// The average particle's way by `age`, leaving out pull and swirls: the part that turns with the
/// emitter, the part that forces give, and the seconds for which it has moved with the emitter's
/// velocity (x) and with the wind (y).
pub(super) fn mean_path(layer: &Layer, age: f32) -> [Vec3; 3] {
    let (coasted, pushed) = response(layer.drag.mean, age);
    let along_axis = matches!(layer.shape.geometry().outward, Outward::Along | Outward::Within(_));
    let launch =
        Vec3::from(layer.axis).normalize_or(Vec3::Y) * layer.speed.mean * f32::from(along_axis);
    let lift = Vec3::Y * layer.buoyancy.mean_at(0.3);
    [
        Vec3::from(layer.position.mean)
            + layer.shape.geometry().centre
            + (Vec3::from(layer.velocity.mean) + launch) * coasted,
        (Vec3::from(layer.force.mean) / layer.mass.mean + lift) * pushed,
        Vec3::new(layer.inherit.mean * coasted, age - coasted, 0.0),
    ]
}

/// For a fire that stands still and unturned, in still air.
fn mean_place(layer: &Layer, age: f32) -> Vec3 {
    let [launch, drift, _] = mean_path(layer, age);
    launch + drift
}

/// Made symmetric about the origin along `axes`.
fn mirror(Aabb { min, max }: Aabb, axes: glam::BVec3) -> Aabb {
    Aabb {
        min: Vec3::select(axes, min.min(-max), min),
        max: Vec3::select(axes, max.max(-min), max),
    }
}

impl LayerBounds {
    pub(super) fn new(
        layer: &Layer,
        motion: &Motion,
        params: &LayerParams,
        tracers: &Tracers,
    ) -> Self {
        let (axis, shape) = (Vec3::from_slice(&params.axis), layer.shape.geometry());
        // Whole steps overshoot the smooth motion by up to a tick.
        let time = layer.longest_life() + params.tick_seconds;
        let (coasted, pushed) = response(motion.drag[0], time);

        let flat = shape.outward == Outward::Across;
        let across =
            Aabb::around(Vec3::ZERO, (Vec3::ONE - axis * axis).max(Vec3::ZERO).map(f32::sqrt));
        let outward = match shape.outward {
            _ if flat || layer.heading.is_some() => across,
            Outward::Within(angle) if angle < 90.0 && layer.speed.min() >= 0.0 => across
                .times(angle.to_radians().sin())
                .plus(Aabb::around(axis, Vec3::ZERO).swept(1.0)),
            _ => Aabb::ball(1.0),
        };
        let velocity = layer.velocity.range().plus(outward.times(layer.speed.largest()));
        let launch = (layer.position.range())
            .plus(
                shape
                    .extent
                    .unwrap_or(if flat { across } else { Aabb::ball(1.0) }.times(shape.reach)),
            )
            .plus(velocity.swept(coasted));
        let launch = if motion.orbit.is_some() { Aabb::default() } else { launch };

        let [light, heavy] = motion.mass.map(|mass| motion.force.times(1.0 / mass));
        let acceleration = light.union(heavy).plus(motion.acceleration);
        // Swirls change direction as a particle crosses them; this much of their limit is never
        // passed for a whole life.
        let carried = 0.6 * motion.turbulence * time;
        let orbit = motion.orbit.unwrap_or(0.0);
        let drift = acceleration.swept(pushed).plus(Aabb::ball(carried + orbit));

        let (still_coasted, _) = response(motion.drag[1], time);
        let fastest = (velocity.min.abs().max(velocity.max.abs())
            + acceleration.min.abs().max(acceleration.max.abs()) * coasted)
            .length()
            + 2.0 * (motion.turbulence + motion.flow);
        let size = layer.size.range().1.max(0.0);
        let corner = if layer.texture.is_some() { params.aspect.hypot(1.0) } else { 1.0 };
        let pulled = across.max.cmpgt(Vec3::splat(1e-3)) & glam::BVec3::splat(motion.swings);

        let life = (layer.life.mean + layer.life.max()) / 2.0;
        let (mean_coasted, _) = response(layer.drag.mean, life);
        let scatter = Vec3::from(layer.velocity.variance).max_element()
            + layer.speed.largest() * outward.min.abs().min(outward.max.abs()).max_element();
        let half_width = shape.extent.map_or(shape.reach, |e| (e.max - e.min).max_element() / 2.0);
        let width = 2.0 * (half_width + Vec3::from(layer.position.variance).max_element())
            + scatter * mean_coasted
            + 0.2 * carried
            + 2.0 * orbit
            + size;
        let bounds = Self {
            launch,
            drift,
            blown_seconds: time - still_coasted,
            gust: Vec3::from_slice(&params.gust),
            coasting: coasted * layer.inherit.largest(),
            mirrored: pulled | glam::BVec3::new(false, motion.bounces, false),
            swings_freely: pulled.all(),
            margin: layer.wrinkles.as_ref().map_or(0.0, |wrinkles| wrinkles.reach() / 2.0)
                + layer.widths().1.max(0.0) * corner / 2.0
                + 1.5 * fastest * layer.streak.max().min(time),
            fastest,
            rest: layer.shape.as_mesh().map(|mesh| (mesh.extent, shape.measures.mean[0])),
            bulk: [width, width.max((mean_place(layer, life) - mean_place(layer, 0.0)).length())],
            middle: mean_place(layer, life / 2.0),
        };
        if layer.flow.is_none() || tracers.0.is_empty() {
            bounds
        } else {
            bounds.in_flow(tracers, carried, size)
        }
    }

    /// The bounds of a layer that rides a flow. Its `tracers` say where it goes, and swirls can
    /// carry a particle `carried` farther.
    fn in_flow(self, tracers: &Tracers, carried: f32, size: f32) -> Self {
        // Each fire turns the flow about the vertical in its own way.
        let radii = || tracers.0.iter().map(|sample| sample.place.with_y(0.0).length());
        let heights = || tracers.0.iter().map(|sample| sample.place.y);
        let count = tracers.0.len() as f32;
        let (radius, top) = (radii().fold(0.0, f32::max), heights().fold(0.0, f32::max));
        let mean_height = heights().sum::<f32>() / count;
        let spread = (heights().map(|y| (y - mean_height).powi(2)).sum::<f32>() / count).sqrt();
        let width = 3.0 * radii().sum::<f32>() / count + size;
        // So few tracers miss the farthest particles.
        let reach = Vec3::new(radius, top, radius) * Vec3::new(1.4, 1.3, 1.4);
        let traced = Aabb { min: (-reach).with_y(heights().fold(0.0, f32::min)), max: reach };
        Self {
            drift: self
                .drift
                .plus(Aabb::ball(-0.6 * carried))
                .union(traced.plus(Aabb::ball(0.3 * carried))),
            bulk: [width, width.max(3.5 * spread)],
            middle: Vec3::Y * mean_height,
            ..self
        }
    }

    /// Those of a child, which starts anywhere that its `parent` gets.
    pub(super) fn after(self, parent: &Self) -> Self {
        let reached = |part: Aabb| match parent.swings_freely {
            true => Aabb::ball(part.reach()),
            false => mirror(part, parent.mirrored),
        };
        let thrown = Aabb::ball(parent.fastest * self.coasting);
        Self {
            launch: self.launch.plus(Aabb::default().union(parent.launch)),
            drift: self.drift.plus(reached(parent.drift)).plus(thrown),
            blown_seconds: self.blown_seconds + self.coasting + parent.blown_seconds,
            coasting: self.coasting + parent.coasting,
            mirrored: self.mirrored | parent.mirrored,
            swings_freely: self.swings_freely || parent.swings_freely,
            fastest: self.fastest + parent.fastest,
            rest: parent.rest,
            bulk: [0, 1].map(|side| self.bulk[side] + parent.bulk[side]),
            middle: self.middle + parent.middle,
            ..self
        }
    }

    /// `launch`, with room for where a game has moved the mesh's vertices.
    pub(super) fn launch_in(&self, history: &History) -> Aabb {
        let Some((rest, scale)) = self.rest else { return self.launch };
        let posed = history.conditions.iter().filter_map(|then| Some(then.vertices?.extent));
        let Aabb { min, max } = posed.fold(rest, Aabb::union);
        self.launch.plus(Aabb { min: min - rest.min, max: max - rest.max }.times(scale))
    }

    /// How far a game had moved the middle of the mesh.
    pub(crate) fn posed_shift(&self, conditions: &Conditions) -> Vec3 {
        let moved = self.rest.zip(conditions.vertices);
        moved.map_or(Vec3::ZERO, |((rest, scale), posed)| {
            (posed.extent.centre() - rest.centre()) * scale
        })
    }

    /// [`extent`](Self::extent), where colliders may turn particles any way. They add no speed.
    pub(super) fn deflected(&self, sweep: &Sweep, growth: f32) -> Aabb {
        let free = self.extent(&Sweep { trail: Aabb::default(), ..*sweep }, growth);
        let farthest = free.max.max(-free.min).max_element();
        // Gas that only rises is not turned down.
        let thrown = sweep.launch.reach() * sweep.scales[1];
        let min = Vec3::splat(-farthest).with_y(free.min.y.min(-thrown));
        Aabb { min, max: Vec3::splat(farthest) }.plus(sweep.trail)
    }

    /// Opposite corners of a box that holds all that can come from within `envelope`.
    pub(super) fn round(&self, envelope: &Envelope, growth: f32) -> [DVec3; 2] {
        let Conditions { wind, scale, detail_scale, intensity, tint, .. } = envelope.conditions;
        let sweep = Sweep {
            trail: Aabb::default(),
            launch: Aabb::ball(self.launch.min.abs().max(self.launch.max.abs()).length()),
            inherited: Vec3::splat(envelope.speed),
            wind: Aabb::around(wind, Vec3::ZERO),
            scales: [scale; 2],
            detail_scale,
            intensity,
            tint,
            is_turned: true,
        };
        let reach = f64::from(self.extent(&sweep, growth).max.max_element());
        [envelope.corners[0] - reach, envelope.corners[1] + reach]
    }

    /// Round the fire's present place, with room for particles `growth` times their size.
    pub(super) fn extent(&self, sweep: &Sweep, growth: f32) -> Aabb {
        let [small, large] = sweep.scales.map(|scale| sweep.launch.plus(self.drift).times(scale));
        let thrown = Aabb::around(Vec3::ZERO, sweep.inherited * self.coasting);
        let blown = sweep.wind.plus(Aabb::around(Vec3::ZERO, self.gust)).swept(self.blown_seconds);
        let Aabb { min, max } = small.union(large).plus(thrown).plus(blown);
        let margin = self.margin * sweep.scales[1] * growth;
        let round_birth = if self.swings_freely || sweep.is_turned {
            Aabb::ball(max.max(-min).length() + margin)
        } else {
            mirror(Aabb { min, max }, self.mirrored).plus(Aabb::ball(margin))
        };
        round_birth.plus(sweep.trail)
    }
}
