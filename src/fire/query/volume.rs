//! Where one fire's particles are now: the bands of its profiles, placed by its history.
//!
//! Each band stands where the emitter was when its particles were born, turned and scaled as the
//! emitter was then, and moved on by the speed that they inherited and the wind that they have met.

use std::sync::Arc;

use glam::{DVec3, Mat3, Quat, Vec2, Vec3};

use super::{
    model::radius_of,
    profile::{Band, Profile},
};
use crate::{
    base::aabb::Aabb,
    fire::{
        Fire, FireId, Fires,
        collider::NearColliders,
        effect::Collide,
        history::History,
        particles::{
            layout::Wave,
            mean_particle::{MeanParticle, Origin},
            obstacles::history_of,
            schedule::{Births, TICK, fire_seed, schedule},
        },
    },
};

/// A band that motion has drawn out is laid down this many times for each of its own lengths along
/// the way, up to [`MOST_COPIES`].
const COPIES_A_LENGTH: f32 = 6.0;
const MOST_COPIES: f32 = 8.0;

/// Metres that a flame spreads over a collider, for each that it would have gone through it.
const SPREAD: f32 = 0.7;

/// One band, in the world.
struct Piece {
    band: Arc<Band>,
    middle: DVec3,
    rotation: Quat,
    scale: f32,
    /// The height below which none of it lies.
    floor: f64,
    /// Whether colliders shield what lies behind them from it.
    is_shielded: bool,
}

#[derive(Default)]
pub(super) struct Volume {
    pieces: Vec<Piece>,
    cubic_metres: f32,
    colliders: Option<NearColliders>,
}

impl Volume {
    pub fn new(fires: &Fires, (id, fire): (FireId, &Fire), profiles: &[Profile]) -> Self {
        let (mut volume, settings) = (Self::default(), fires.settings());
        let ticks = profiles.iter().map(|p| (p.seconds() / p.plan.params.tick_seconds) as usize);
        let Some(ticks) = ticks.max() else { return volume };
        let plans = || profiles.iter().map(|profile| &profile.plan);
        let history = if fires.has_colliders() || plans().any(|plan| plan.parent.is_some()) {
            history_of((fires, fire), (fires.time(), None), plans())
        } else {
            History::new((fires, fire), (fires.time(), ticks + 3), None)
        };
        let seed = fire_seed(settings, id, fire);
        for profile in profiles {
            let (mut placer, now) = (Placer::new(profile, &history), history.moment(0));
            let origins = MeanParticle { history: &history, birth: now, wind: now.conditions.wind }
                .origins(&profile.plan);
            schedule((fire, seed), &profile.plan, settings, history.tick, |births| {
                let Some(ages) = placer.ages(&births) else { return };
                for &origin in &origins {
                    placer.origin = origin;
                    let [youngest, oldest] = ages.map(|age| age - origin.wait);
                    for band in &profile.bands {
                        let [from, to] = band.ages;
                        if youngest < to && oldest >= from {
                            volume.add(&placer, band, [from.max(youngest), to.min(oldest)]);
                        }
                    }
                }
            });
        }
        volume.colliders = history.colliders;
        volume
    }

    /// The share of the way from a piece's middle to `point` that is free of colliders.
    fn free_share(&self, piece: &Piece, point: DVec3) -> f32 {
        let colliders = self.colliders.as_ref().filter(|_| piece.is_shielded);
        colliders.and_then(|near| near.first_hit(piece.middle, point)).unwrap_or(1.0)
    }

    fn add(&mut self, placer: &Placer<'_>, band: &Arc<Band>, [from, to]: [f32; 2]) {
        let copies = match [from, to].map(|age| placer.place(band, age)) {
            [Some(first), Some(last)] => {
                let way = first.rotation.inverse() * (last.middle - first.middle).as_vec3();
                let lengths = way.abs() / ((band.hull.max - band.hull.min) * first.scale);
                (COPIES_A_LENGTH * lengths.max_element()).ceil().clamp(1.0, MOST_COPIES)
            }
            _ => 2.0,
        };
        let ages = (0..copies as u32).map(|copy| from + (to - from) * (copy as f32 + 0.5) / copies);
        for piece in ages.filter_map(|age| placer.place(band, age)) {
            self.cubic_metres += band.volume * piece.scale.powi(3) / copies;
            self.pieces.push(piece);
        }
    }

    /// The metres from `point` to it, which are 0 inside; `None` if that is more than `most`.
    pub fn distance(&self, point: DVec3, most: f32) -> Option<f32> {
        let mut nearest = None;
        for piece in &self.pieces {
            let offset = (point - piece.middle).as_vec3();
            let local = piece.rotation.inverse() * offset / piece.scale;
            let sunk = (piece.floor - point.y).max(0.0) as f32;
            let to = |part: &Aabb| {
                let outside = (part.min - local).max(local - part.max).max(Vec3::ZERO);
                (outside.length() * piece.scale).max(sunk)
            };
            if offset.is_finite()
                && to(&piece.band.hull) <= nearest.unwrap_or(most)
                && self.free_share(piece, point) == 1.0
            {
                let distance = piece.band.boxes.iter().map(to).fold(f32::INFINITY, f32::min);
                nearest = (distance <= nearest.unwrap_or(most)).then_some(distance).or(nearest);
            }
            if nearest == Some(0.0) {
                break;
            }
        }
        nearest
    }

    /// Of a ball that is as large, but no larger than `unscaled` at its greatest scale: the repeats
    /// of an effect lie on one another.
    pub fn radius(&self, unscaled: f32) -> f32 {
        let scale = self.pieces.iter().map(|piece| piece.scale).fold(0.0, f32::max);
        radius_of(self.cubic_metres).min(unscaled * scale)
    }

    pub fn bounds(&self) -> Option<[DVec3; 2]> {
        let boxes = self.pieces.iter().filter_map(|piece| {
            let turned =
                piece.band.boxes.iter().map(|part| part.turned(Mat3::from_quat(piece.rotation)));
            let Aabb { min, max } = turned.reduce(Aabb::union)?.times(piece.scale);
            Some([min, max].map(|corner| {
                let ways = DVec3::AXES.map(|axis| axis * corner.as_dvec3());
                let free =
                    ways.map(|way| way * f64::from(self.free_share(piece, piece.middle + way)));
                let corner = piece.middle + free.into_iter().sum::<DVec3>();
                corner.with_y(corner.y.max(piece.floor))
            }))
        });
        boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
}

/// Places the bands of one profile.
struct Placer<'a> {
    profile: &'a Profile,
    history: &'a History,
    /// How far the wind has carried a particle that is now so many steps old.
    blown: Vec<Vec3>,
    /// Where the particles that are being placed were born.
    origin: Origin,
}

impl<'a> Placer<'a> {
    fn new(profile: &'a Profile, history: &'a History) -> Self {
        let (params, h) = (&profile.plan.params, profile.step_seconds);
        let (gust, drag) = (Vec3::from_slice(&params.gust), profile.plan.layer().drag.mean);
        let mut sum = Vec3::ZERO;
        let blown = profile.response.iter().enumerate().map(|(step, &response)| {
            let ago = step as f32 * h / params.tick_seconds;
            let mut wind = history.moment(ago as usize).conditions.wind;
            if gust != Vec3::ZERO {
                wind += gust * Wave::sum(&params.gusts, Vec3::ZERO, [history.tick as u32, 0], ago);
            }
            sum += pushed(profile, response, wind * drag * h);
            sum
        });
        Self { profile, history, blown: blown.collect(), origin: Origin::EMITTER }
    }

    /// The seconds since the last and the first of `births`, if any is born.
    fn ages(&self, births: &Births) -> Option<[f32; 2]> {
        let &History { tick, lag, .. } = self.history;
        let [youngest, oldest] = [births.numbers.end - 1, births.numbers.start].map(|birth| {
            (births.age(birth, tick) as f64 / TICK as f64 - lag) as f32
                * self.profile.plan.params.tick_seconds
        });
        (oldest >= 0.0).then_some([youngest, oldest])
    }

    /// As if all its particles were born `age` seconds ago; `None` if the fire was out then.
    fn place(&self, band: &Arc<Band>, age: f32) -> Option<Piece> {
        let (profile, history, layer) = (self.profile, self.history, self.profile.plan.layer());
        let tick_seconds = profile.plan.params.tick_seconds;
        let ticks = (age + self.origin.wait) / tick_seconds + history.lag as f32;
        let birth = history.moment(ticks as usize);
        if birth.conditions.scale == 0.0 || birth.conditions.intensity == 0.0 {
            return None;
        }
        let rotation = birth
            .conditions
            .rotation
            .lerp(history.moment(ticks as usize + 1).conditions.rotation, ticks.fract());
        let steps = age / profile.step_seconds;
        let [step, next] = [0, 1].map(|on| (steps as usize + on).min(self.blown.len() - 1));
        let response = profile.response[step].lerp(profile.response[next], steps.fract());
        let launch = band.launch + profile.plan.bounds.posed_shift(birth.conditions);
        let way = self.origin.place
            + (rotation * launch + band.drift) * birth.conditions.scale
            + pushed(profile, response, birth.motion.inherited * layer.inherit.mean)
            + self.blown[step].lerp(self.blown[next], steps.fract());
        let middle =
            history.to_world(birth, way - birth.motion.velocity * ticks.fract() * tick_seconds);

        // A flame on a mesh lies round its own solid.
        let is_shielded = profile.plan.collide != Collide::Off && profile.plan.surface.is_none();
        let start = history.to_world(
            birth,
            self.origin.place + rotation * Vec3::from(layer.position.mean) * birth.conditions.scale,
        );
        let (mut middle, mut scale) = (middle, birth.conditions.scale);
        if let Some(share) = history
            .colliders
            .as_ref()
            .filter(|_| is_shielded)
            .and_then(|near| near.first_hit(start, middle))
        {
            if profile.plan.collide == Collide::Die {
                return None;
            }
            // It stops short, and the way that it has left becomes its spread over the surface.
            let (length, radius) = (start.distance(middle) as f32, band.hull.reach().max(1e-6));
            let short = share - (0.1 * radius * scale / length).min(0.5 * share);
            scale += SPREAD * (1.0 - share) * length / radius;
            middle = start.lerp(middle, short.into());
        }

        // A flow stays upright however the emitter is turned, and so does an orbit.
        let is_upright = layer.flow.is_some() || layer.orbit.is_some();
        let own = if is_upright { Quat::IDENTITY } else { rotation };
        let is_held = layer.bounce.is_some() && birth.motion.position.y >= 0.0;
        let floor = if is_held && history.local_rotation.is_none() { 0.0 } else { f64::MIN };
        middle.is_finite().then(|| Piece {
            band: band.clone(),
            middle: middle.with_y(middle.y.max(floor)),
            rotation: history
                .local_rotation
                .map_or(own, |now| now * birth.conditions.rotation.inverse() * own),
            scale,
            floor,
            is_shielded,
        })
    }
}

/// How far a push of `velocity` moves a particle, by one `response` of a profile.
fn pushed(profile: &Profile, response: Vec2, velocity: Vec3) -> Vec3 {
    let along = velocity.project_onto_normalized(Vec3::from_slice(&profile.plan.params.axis));
    along * response.x + (velocity - along) * response.y
}
