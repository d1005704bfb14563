//! Values that a scene's keys or a game's calls change while a fire burns.

use glam::Vec3;

/// A control's value at one time. Between keyframes it follows a straight line, and outside them
/// it is constant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Keyframe<T> {
    /// In seconds.
    pub time: f64,
    /// The value then.
    pub value: T,
}

impl<T> Keyframe<T> {
    /// `value` at `time`.
    pub const fn new(time: f64, value: T) -> Self {
        Self { time, value }
    }
}

/// The keyframes of an emitter's controls, in order of time. Each list that has any replaces the
/// emitter's plain value of the same name. Their times count from its spawning.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is described on `Emitter`")]
pub struct Keyframes {
    pub strength: Vec<Keyframe<f32>>,
    pub scale: Vec<Keyframe<f32>>,
    pub intensity: Vec<Keyframe<f32>>,
    pub tint: Vec<Keyframe<[f32; 3]>>,
    pub light: Vec<Keyframe<f32>>,
    pub time_scale: Vec<Keyframe<f32>>,
}

impl Keyframes {
    /// Makes them all `seconds` later.
    pub(crate) fn delay(&mut self, seconds: f64) {
        let Self { strength, scale, intensity, tint, light, time_scale } = self;
        let numbers = [strength, scale, intensity, light, time_scale].into_iter().flatten();
        let times =
            numbers.map(|key| &mut key.time).chain(tint.iter_mut().map(|key| &mut key.time));
        times.for_each(|time| *time += seconds);
    }
}

/// The controls of one fire at one time. Each is described on [`Emitter`](crate::Emitter).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is described on `Emitter`")]
pub struct Controls {
    pub strength: f32,
    pub scale: f32,
    pub intensity: f32,
    pub tint: [f32; 3],
    pub light: f32,
    pub time_scale: f32,
}

pub(crate) trait Lerp: Copy + PartialEq {
    fn lerp(self, to: Self, along: f32) -> Self;
}

impl Lerp for f32 {
    fn lerp(self, to: Self, along: f32) -> Self {
        self + (to - self) * along
    }
}

impl Lerp for [f32; 3] {
    fn lerp(self, to: Self, along: f32) -> Self {
        (Vec3::from(self) + (Vec3::from(to) - Vec3::from(self)) * along).into()
    }
}

/// The value of `keys` at `time`, if there are any.
pub(crate) fn interpolate<T: Lerp>(keys: &[Keyframe<T>], time: f64) -> Option<T> {
    let next = keys.partition_point(|key| key.time <= time);
    match (keys[..next].last(), keys.get(next)) {
        (Some(a), Some(b)) => {
            Some(a.value.lerp(b.value, ((time - a.time) / (b.time - a.time)) as f32))
        }
        (before, after) => before.or(after).map(|only| only.value),
    }
}

/// The values that calls have given a control. Each holds from its time until the next.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Calls<T>(pub Vec<Keyframe<T>>);

impl<T> Default for Calls<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone + PartialEq> Calls<T> {
    /// The time of a call that is made before anything is born, and so has always held.
    pub const ALWAYS: f64 = f64::MIN;

    pub fn at(&self, time: f64) -> Option<T> {
        self.0[..self.0.partition_point(|call| call.time <= time)]
            .last()
            .map(|call| call.value.clone())
    }

    /// Whether any came after `time`.
    pub fn any_after(&self, time: f64) -> bool {
        self.0.last().is_some_and(|call| call.time > time)
    }

    /// Adds a call in place of any later ones, and forgets those that were over by `horizon`.
    pub fn record(&mut self, time: f64, value: T, horizon: f64) {
        self.0.truncate(self.0.partition_point(|call| call.time < time));
        if self.0.last().is_none_or(|last| last.value != value) {
            self.0.push(Keyframe { time, value });
        }
        let stale = self.0.partition_point(|call| call.time < horizon);
        self.0.drain(..stale.saturating_sub(1));
    }
}
