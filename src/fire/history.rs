//! A fire's recent past, tick by tick of its own clock.
//!
//! The births and the step of one tick use the controls and the wind as they were when that tick
//! began. So a control never changes a frame that came before it.

use std::{ops::Range, sync::Arc};

use glam::{DVec3, Quat, Vec3};

use super::{
    collider::NearColliders, fires::Fires, instance::Fire, pose::VertexSummary, track::Track,
};
use crate::base::aabb::Aabb;

/// A flame's height follows this power of its heat release, by Heskestad's and McCaffrey's laws.
const SIZE_EXPONENT: f32 = 0.4;
/// A smaller flame is a little thinner too, which keeps its light near its share of the power.
const ALPHA_EXPONENT: f32 = 0.1;
/// Calls move a fire in straight pieces, whose velocity jumps from each to the next. Particles
/// inherit its mean over this many seconds, or they would leave in stripes.
pub(super) const INHERIT_SECONDS: f64 = 1.0 / 15.0;

/// More ticks than a frame usually has to guess at.
const RECENT_TICKS: usize = 8;

/// Where a fire is at the end of one tick, and how it moves.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Kinematics {
    pub position: DVec3,
    /// Over the tick. Like the wind, it is in metres a second of the fire's own clock.
    pub velocity: Vec3,
    /// What births inherit.
    pub inherited: Vec3,
}

/// The rest of a fire's state. It changes far less often than its motion, and so is kept apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Conditions {
    pub rotation: Quat,
    pub wind: Vec3,
    /// With the effect of `strength`. At 0, nothing is born.
    pub scale: f32,
    /// Without it, for LOD. Following the strength would replay particles whenever that rose.
    pub detail_scale: f32,
    pub intensity: f32,
    pub tint: Vec3,
    /// If a game has moved its mesh's vertices.
    pub vertices: Option<VertexSummary>,
}

/// One fire at the end of one tick.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub motion: &'a Kinematics,
    pub conditions: &'a Conditions,
}

/// The moments of one fire, newest first. The last of each list stands for all earlier ones.
#[derive(Clone, Debug)]
pub(crate) struct History {
    /// Of the newest: the first tick of the fire's clock that is not before the frame.
    pub tick: i64,
    /// Ticks by which the frame precedes it.
    pub lag: f64,
    pub motions: Vec<Kinematics>,
    pub conditions: Vec<Conditions>,
    /// Where the fire is, and for a local fire how it is turned, at the time of the frame.
    pub position: DVec3,
    pub local_rotation: Option<Quat>,
    /// The moved vertices of each moment, or none.
    pub vertices: Vec<Option<Arc<[Vec3]>>>,
    /// `None` until [`find_colliders`](Self::find_colliders) is called.
    pub colliders: Option<NearColliders>,
    /// Of the fire's move log.
    revision: u64,
}

/// How much of a fire's history is unchanged since the last frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Agreement {
    Whole,
    /// The births up to this tick are the same.
    Until(i64),
    /// The wind or a collider differs, which any live particle may have felt.
    Nothing,
}

/// The scene's time at a tick of a fire's clock, unless the fire is paused before it.
fn time_of(fires: &Fires, fire: &Fire, tick: i64) -> Option<f64> {
    fire.clock.scene_time(tick as f64 / fires.settings().tick_rate)
}

impl Conditions {
    /// The controls and the wind at `time`.
    fn unturned(fires: &Fires, fire: &Fire, time: f64) -> Self {
        let controls = fire.controls(time);
        let (size, alpha) = match controls.strength {
            1.0 => (1.0, 1.0),
            strength => (strength.powf(SIZE_EXPONENT), strength.powf(ALPHA_EXPONENT)),
        };
        Self {
            vertices: fire.calls.vertices.at(time).map(|posed| posed.summary),
            rotation: Quat::IDENTITY,
            wind: Vec3::from(fires.wind_at(time)) / fire.emitter.froude_rate() as f32,
            // Any smaller, and dividing by it could overflow.
            scale: Some(controls.scale * size).filter(|&scale| scale > 1e-6).unwrap_or(0.0),
            detail_scale: controls.scale,
            intensity: controls.intensity * alpha,
            tint: controls.tint.into(),
        }
    }
}

/// Where a moving fire has lately been, found without its history.
pub(crate) struct Envelope {
    pub corners: [DVec3; 2],
    pub speed: f32,
    /// Its controls and its wind, which have not changed.
    pub conditions: Conditions,
}

impl Envelope {
    /// Over the last `count` ticks. `None` unless all that the fire does is to move.
    pub fn new(fires: &Fires, fire: &Fire, time: f64, count: usize) -> Option<Self> {
        let (tick, track) = (fires.settings().tick_rate.recip(), fire.track());
        let from = time - (count + 2) as f64 * tick - INHERIT_SECONDS;
        let only_moves = !track.is_still()
            && fire.clock.segments.is_empty()
            && fire.calls.vertices.0.is_empty()
            && fire.are_controls_steady_since(from)
            && fires.is_wind_steady_since(from);
        only_moves.then(|| {
            let (corners, speed) = track.extent(from, time + tick);
            Self {
                corners,
                speed: speed as f32,
                conditions: Conditions::unturned(fires, fire, time),
            }
        })
    }
}

impl History {
    /// The last `count` ticks of a fire at `time`. An `earlier` history of it only saves work.
    pub fn new(
        (fires, fire): (&Fires, &Fire),
        (time, count): (f64, usize),
        earlier: Option<&Self>,
    ) -> Self {
        let (tick_rate, track, is_local) =
            (fires.settings().tick_rate, fire.track(), fire.emitter.local);
        let (tick, lag) = fires.settings().tick_at(fire.clock.own_time(time));
        let time_of = |ago: usize| time_of(fires, fire, tick - ago as i64).unwrap_or(time);
        let oldest = time_of(count);
        let are_controls_steady =
            fire.are_controls_steady_since(oldest) && fires.is_wind_steady_since(oldest);
        let is_steady = are_controls_steady && track.is_still();
        let count = if is_steady { 1 } else { count.max(1) };
        let window =
            if fire.is_steered() { (INHERIT_SECONDS * tick_rate).ceil() as usize } else { 1 };

        let kept = earlier.and_then(|it| it.still_true(fire, (tick, time_of), [count, window]));
        let (kept_motions, was_unturned) = kept.unwrap_or_default();
        let fresh = count - kept_motions.len();
        let mut motions = Vec::with_capacity(count + window);
        let rate = tick_rate * f64::from(!is_local);
        sample_motions(&mut motions, (track, time_of), [fresh, window], rate);
        motions.extend_from_slice(kept_motions);
        if motions.iter().all(|motion| *motion == motions[0]) {
            motions.truncate(1);
        }

        let mut conditions: Vec<Conditions> = Vec::new();
        let unknown_from = if was_unturned { time_of(fresh) } else { oldest };
        let is_turned_steadily = track.is_unturned_between(unknown_from, time_of(0));
        let mut cursor = track.cursor();
        let mut turned = None;
        for ago in 0..if are_controls_steady && is_turned_steadily { 1 } else { count } {
            let (here, later) = (cursor.back_to(time_of(ago)).0, conditions.last().copied());
            let is_turned_alike =
                turned.replace(here.rotation) == Some(here.rotation) && !track.is_aimed();
            let rotation = later
                .filter(|_| is_turned_alike)
                .map_or_else(|| track.orientation(&here), |it| it.rotation);
            let controlled = later
                .filter(|_| are_controls_steady)
                .unwrap_or_else(|| Conditions::unturned(fires, fire, time_of(ago + 1)));
            let then = Conditions { rotation, ..controlled };
            if later != Some(then) {
                conditions.resize(ago, later.unwrap_or(then));
                conditions.push(then);
            }
        }
        let posed = |ago| fire.calls.vertices.at(time_of(ago + 1)).map(|posed| posed.positions);
        let is_posed = !fire.calls.vertices.0.is_empty();
        let vertices =
            (0..motions.len().max(conditions.len()) * usize::from(is_posed)).map(posed).collect();
        let now = is_local.then(|| track.at(time));
        Self {
            tick,
            lag,
            position: now.map_or(motions[0].position, |now| now.position.into()),
            local_rotation: now.map(|now| track.orientation(&now)),
            motions,
            conditions,
            vertices,
            colliders: None,
            revision: fire.move_log.revision(),
        }
    }

    /// Its motions that are also the oldest of the `count` up to `tick`, and whether it faced one way.
    fn still_true(
        &self,
        fire: &Fire,
        (tick, time_of): (i64, impl Fn(usize) -> f64),
        [count, window]: [usize; 2],
    ) -> Option<(&[Kinematics], bool)> {
        let same_until = fire.move_log.same_until(self.revision)?;
        let passed = usize::try_from(tick - self.tick).ok()?;
        // The track is forgotten before its first move, and may not have been then.
        if fire.moves.first().is_some_and(|first| first.time >= time_of(count + window)) {
            return None;
        }
        // The newest motion of a paused fire depends on the frame's time, so it is never kept.
        let fresh = (passed + 1..count).find(|&ago| time_of(ago) < same_until)?;
        Some((self.motions.get(fresh - passed..count - passed)?, self.conditions.len() == 1))
    }

    /// Finds those of the last `count` ticks before `time`: see [`NearColliders::find`].
    pub fn find_colliders(
        &mut self,
        (fires, fire): (&Fires, &Fire),
        (time, count): (f64, usize),
        extents: [Aabb; 2],
    ) {
        let began = |ago: usize| time_of(fires, fire, self.tick - 1 - ago as i64).unwrap_or(time);
        let times = (0..=count).map(began).collect();
        self.colliders = Some(NearColliders::find(&fires.colliders, times, self.position, extents));
    }

    pub fn meets_colliders(&self) -> bool {
        self.colliders.as_ref().is_some_and(|near| !near.list.is_empty())
    }

    /// The ticks that it tells apart.
    pub fn len(&self) -> usize {
        self.motions.len().max(self.conditions.len())
    }

    pub fn moment(&self, ago: usize) -> Moment<'_> {
        Moment { motion: entry(&self.motions, ago), conditions: entry(&self.conditions, ago) }
    }

    /// Where a particle is that was born at `moment`, and has since gone `place` from there.
    pub fn to_world(&self, moment: Moment<'_>, place: Vec3) -> DVec3 {
        match self.local_rotation {
            Some(now) => {
                self.position + (now * (moment.conditions.rotation.inverse() * place)).as_dvec3()
            }
            None => moment.motion.position + place.as_dvec3(),
        }
    }

    /// Compares the last `count` ticks, as far as `earlier` reached.
    pub fn agreement(&self, earlier: &Self, count: usize) -> Agreement {
        let Ok(passed) = usize::try_from(self.tick - earlier.tick) else {
            return Agreement::Nothing;
        };
        let colliders_agree = match (&self.colliders, &earlier.colliders) {
            (Some(new), Some(old)) => new.agree_with(old, passed),
            _ => !self.meets_colliders() && !earlier.meets_colliders(),
        };
        if !colliders_agree {
            return Agreement::Nothing;
        }
        let conditions = [&self.conditions[..], &earlier.conditions];
        if oldest_change(conditions, passed..count, |it| it.wind).is_some() {
            return Agreement::Nothing;
        }
        let reshaped =
            oldest_change(conditions, passed..count, |it| (it.rotation, it.scale, it.vertices));
        // Away from colliders, only the height of a birth matters.
        let is_placed = self.meets_colliders() || earlier.meets_colliders();
        let axes = if is_placed { Vec3::ONE } else { Vec3::Y };
        // Nearly always only the newest ticks differ, and comparing bytes rules the rest out fast.
        let recent = (passed + RECENT_TICKS).min(count);
        let [new, old] = [
            self.motions.get(recent..count),
            earlier.motions.get(recent.saturating_sub(passed)..count.saturating_sub(passed)),
        ]
        .map(|motions| motions.map(bytemuck::cast_slice::<_, u8>));
        let end = if new.is_some() && new == old { recent } else { count };
        let moved = oldest_change([&self.motions, &earlier.motions], passed..end, |it| {
            (it.position * axes.as_dvec3(), it.velocity * axes, it.inherited)
        });
        reshaped
            .max(moved)
            .map_or(Agreement::Whole, |ago| Agreement::Until(self.tick - 1 - ago as i64))
    }
}

/// Fills `motions` for `count` ticks, whose times `time_of` gives. Births inherit the mean velocity
/// of `window` ticks, and a step of a metre is a speed of `rate`.
fn sample_motions(
    motions: &mut Vec<Kinematics>,
    (track, time_of): (Track<'_>, impl Fn(usize) -> f64),
    [count, window]: [usize; 2],
    rate: f64,
) {
    let mut cursor = track.cursor();
    let mut here = DVec3::from(cursor.back_to(time_of(0)).0.position);
    motions.extend((1..count + window).map(|ago| {
        let (before, has_jumped) = cursor.back_to(time_of(ago));
        let position = std::mem::replace(&mut here, before.position.into());
        let velocity = if has_jumped { Vec3::ZERO } else { ((position - here) * rate).as_vec3() };
        Kinematics { position, velocity, inherited: velocity }
    }));
    let share = (window as f32).recip();
    for ago in 0..count {
        let velocities = motions[ago..ago + window].iter().map(|motion| motion.velocity);
        motions[ago].inherited = velocities.sum::<Vec3>() * share;
    }
    motions.truncate(count);
}

/// The entry of a history's list for `ago` ticks back.
fn entry<T>(list: &[T], ago: usize) -> &T {
    &list[ago.min(list.len() - 1)]
}

/// The oldest of `ticks` at which two lists differ in `key`. The old one begins where `ticks` does.
fn oldest_change<T, K: PartialEq>(
    [new, old]: [&[T]; 2],
    ticks: Range<usize>,
    key: impl Fn(&T) -> K,
) -> Option<usize> {
    let end = ticks.end.min(new.len().max(ticks.start.saturating_add(old.len())));
    let differs = |&ago: &usize| key(entry(new, ago)) != key(entry(old, ago - ticks.start));
    let ago = (ticks.start..end).rfind(differs)?;
    // The last entries stand for all earlier ticks.
    Some(if ago + 1 == end { ticks.end } else { ago })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::fire::{Emitter, Settings, Waypoint, effect::Effect};

    const COUNT: usize = 30;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 48,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn an_earlier_history_changes_nothing(
            calls in prop::collection::vec((0..400, 0.0..1.0_f64), 600),
        ) {
            let mut fires = Fires::new(Settings::default()).unwrap();
            let mut emitter = Emitter::new(Effect::builtin("torch").unwrap(), [0.0; 3]);
            let turned = Waypoint { rotation: [0.0, 90.0, 0.0], ..Waypoint::new(1.0, [3.0; 3]) };
            emitter.path = vec![Waypoint::new(0.0, [0.0; 3]), turned];
            let id = fires.spawn(emitter).unwrap();
            let (mut saved, mut earlier, mut reused) = (fires.clone(), None::<History>, 0);
            for (index, (call, x)) in calls.into_iter().enumerate() {
                match call {
                    0 => saved = fires.clone(),
                    1 => std::mem::swap(&mut fires, &mut saved),
                    2 => fires.set_time((fires.time() - x).max(0.0)).unwrap(),
                    3 => fires.set_time_scale(id, (3.0 * x).floor() as f32).unwrap(),
                    4 => fires.retune(id, |it| it.local = x < 0.5).unwrap(),
                    5 => {
                        let tick_rate = 50.0 + (20.0 * x).round();
                        fires.set_settings(Settings { tick_rate, ..Settings::default() }).unwrap();
                    }
                    6 => fires.turn(id, [0.0, 90.0 * x as f32, 0.0]).unwrap(),
                    7 => {
                        // A move so far ahead makes the fire forget its present track.
                        let now = fires.time();
                        fires.set_time(now + 2.0 + x).unwrap();
                        fires.move_to(id, [x; 3]).unwrap();
                        fires.set_time(now).unwrap();
                    }
                    8..14 => fires.teleport(id, [x; 3]).unwrap(),
                    14..20 => fires.set_strength(id, x as f32).unwrap(),
                    20..180 if index > 60 => fires.move_to(id, [x, 0.0, fires.time()]).unwrap(),
                    _ => fires.set_time(fires.time() + x / 20.0).unwrap(),
                }
                if index % 3 != 0 {
                    continue;
                }
                let fire = fires.fire(id).unwrap();
                let [alone, helped] = [None, earlier.as_ref()]
                    .map(|earlier| History::new((&fires, fire), (fires.time(), COUNT), earlier));
                prop_assert_eq!(&alone.motions, &helped.motions);
                prop_assert_eq!(&alone.conditions, &helped.conditions);
                let known = earlier.and_then(|it| fire.move_log.same_until(it.revision));
                reused += u32::from(known.is_some_and(|until| until > fires.time() - 0.2));
                earlier = Some(helped);
            }
            prop_assert!(reused > 100, "{}", reused);
        }
    }
}
