//! One spawned fire: its emitter, and what a game has done to it since.

use super::{
    clock::Clock,
    control::{Calls, Controls, Keyframe, Lerp, interpolate},
    emitter::{Emitter, Waypoint},
    move_log::MoveLog,
    pose::Vertices,
    settings::Settings,
    track::Track,
};

/// Seconds of history kept beyond the longest life: the slowest tick, and as much again.
pub(super) const SPARE_MEMORY: f64 = 2.0;

/// A handle to one fire of one [`Fires`](crate::Fires), which never gives it out again. It means
/// nothing to another, but holds in its clones and its saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct FireId(pub(crate) u64);

impl FireId {
    /// The least id of a fire that is not spawned, but derived from something else.
    pub(crate) const FIRST_DERIVED: Self = Self(1 << 48);
}

#[derive(Clone, Debug)]
pub(crate) struct Fire {
    pub emitter: Emitter,
    /// The time from which the emitter's own times count.
    pub epoch: f64,
    /// Where calls have put it, which replaces the emitter's own motion.
    pub(super) moves: Vec<Waypoint>,
    /// Where calls have aimed it.
    pub(super) turns: Vec<Waypoint>,
    pub(super) move_log: MoveLog,
    pub(super) calls: ControlCalls,
    pub clock: Clock,
}

/// What calls have set, which replaces the emitter's values and keyframes from then on.
#[derive(Clone, Debug, Default)]
pub(super) struct ControlCalls {
    pub strength: Calls<f32>,
    pub scale: Calls<f32>,
    pub intensity: Calls<f32>,
    pub tint: Calls<[f32; 3]>,
    pub light: Calls<f32>,
    pub vertices: Calls<Vertices>,
}

impl Fire {
    pub(super) fn new(emitter: Emitter, epoch: f64, settings: &Settings) -> Self {
        let (moves, turns, move_log, calls, clock) = Default::default();
        let mut fire = Self { emitter, epoch, moves, turns, move_log, calls, clock };
        fire.reset_clock(settings);
        fire
    }

    /// Makes its clock what its emitter asks for.
    pub(super) fn reset_clock(&mut self, settings: &Settings) {
        let rate = match self.period_ticks(settings).zip(settings.period_ticks()) {
            Some((own, scene)) if self.emitter.steady_rate() > 0.0 => own as f64 / scene as f64,
            _ => self.emitter.steady_rate(),
        };
        self.clock = self.emitter.clock(self.epoch, rate);
    }

    /// The ticks of its own clock after which it repeats, in a scene that loops.
    pub fn period_ticks(&self, settings: &Settings) -> Option<i64> {
        settings
            .period_ticks()
            .map(|ticks| ((ticks as f64 * self.emitter.steady_rate()).round() as i64).max(1))
    }

    /// Its own time at a time of its emitter's, such as `start`.
    pub fn own_time(&self, since_spawning: f64) -> f64 {
        self.clock.own_time(self.epoch + since_spawning)
    }

    pub fn track(&self) -> Track<'_> {
        Track::new(&self.emitter, self.epoch, [&self.moves, &self.turns])
    }

    /// Whether calls have moved it.
    pub(super) fn is_steered(&self) -> bool {
        !self.moves.is_empty()
    }

    pub fn controls(&self, time: f64) -> Controls {
        fn value<T: Lerp>(
            calls: &Calls<T>,
            keys: &[Keyframe<T>],
            plain: T,
            [time, epoch]: [f64; 2],
        ) -> T {
            calls.at(time).or_else(|| interpolate(keys, time - epoch)).unwrap_or(plain)
        }
        let (Self { emitter, calls, .. }, keys) = (self, &self.emitter.keys);
        let times = [time, self.epoch];
        Controls {
            strength: value(&calls.strength, &keys.strength, emitter.strength, times),
            scale: value(&calls.scale, &keys.scale, emitter.scale, times),
            intensity: value(&calls.intensity, &keys.intensity, emitter.intensity, times),
            tint: value(&calls.tint, &keys.tint, emitter.tint, times),
            light: value(&calls.light, &keys.light, emitter.light, times),
            time_scale: (self.clock.rate(time) / self.emitter.froude_rate()) as f32,
        }
    }

    /// Whether no control that its particles feel changes after `time`.
    pub(super) fn are_controls_steady_since(&self, time: f64) -> bool {
        let (calls, keys) = (&self.calls, &self.emitter.keys);
        let numbers = [
            (&calls.strength, &keys.strength),
            (&calls.scale, &keys.scale),
            (&calls.intensity, &keys.intensity),
        ];
        let since = time - self.epoch;
        numbers.iter().all(|(calls, keys)| {
            !calls.any_after(time) && keys.last().is_none_or(|key| key.time <= since)
        }) && !calls.tint.any_after(time)
            && !calls.vertices.any_after(time)
            && keys.tint.last().is_none_or(|key| key.time <= since)
    }

    /// Whether it has started and not stopped, and has some strength.
    pub fn is_burning(&self, time: f64) -> bool {
        let (emitter, since) = (&self.emitter, time - self.epoch);
        since >= emitter.start
            && emitter.stop.is_none_or(|stop| since < stop)
            && !self.is_finished(time)
            && self.controls(time).strength > 0.0
    }

    /// No particle that is alive at `time` or later was born before the time returned.
    pub(super) fn horizon(&self, time: f64) -> f64 {
        let remembered = f64::from(self.emitter.effect.longest_life()) + SPARE_MEMORY;
        self.clock.scene_time(self.clock.own_time(time) - remembered).unwrap_or(time)
    }

    pub(super) fn is_finished(&self, time: f64) -> bool {
        let Emitter { effect, start, stop, repeat, .. } = &self.emitter;
        let stopped = stop.map(|stop| self.own_time(stop) + f64::from(effect.longest_life()));
        let spent = effect
            .length()
            .filter(|_| repeat.is_none())
            .map(|length| self.own_time(*start) + f64::from(length));
        stopped.into_iter().chain(spent).any(|end| self.clock.own_time(time) > end)
    }
}
