//! One fire: an effect, where it is and when it burns.

use std::sync::Arc;

use super::{clock::Clock, control::Keyframes, effect::Effect};

/// One fire: an effect, where it is and when it burns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// What burns. Emitters with equal effects are simulated and drawn together.
    pub effect: Arc<Effect>,
    /// Where it is at time 0, in metres.
    pub position: [f64; 3],
    /// Of the emitter itself, in metres a second.
    pub velocity: [f64; 3],
    /// Degrees about x, then y, then z. It turns the shape, position and velocity of births; the
    /// forces keep to the world's axes.
    pub rotation: [f32; 3],
    /// Places to pass through, in order of time, which replace `position` and `rotation`.
    pub path: Vec<Waypoint>,
    /// Starts the path again from time 0 when it reaches its last waypoint.
    pub looped: bool,
    /// Follows a curve through the waypoints, instead of straight lines.
    pub smooth: bool,
    /// Makes live particles move and turn with it, as for a fire inside a vehicle.
    pub local: bool,
    /// When it starts, in seconds.
    pub start: f64,
    /// When births stop. Live particles run to their end.
    pub stop: Option<f64>,
    /// Seconds after which the effect starts afresh, again and again.
    pub repeat: Option<f64>,
    /// Makes the endless layers fully grown at `start`.
    pub prewarm: bool,
    /// The share of its full power, from 0 to 1. A weaker fire is a smaller one, whose height follows
    /// `strength`^0.4. At 0 it is out.
    pub strength: f32,
    /// Multiplies every length of the effect.
    pub scale: f32,
    /// Slows its clock by √`scale`, as Froude's law does a real fire's, so that a large one does not
    /// move like a miniature.
    pub froude: bool,
    /// How fast its own clock runs: 0 pauses it. `repeat` is on that clock, and its other times on
    /// the scene's.
    pub time_scale: f32,
    /// Multiplies the alpha of every layer.
    pub intensity: f32,
    /// How much of their own colour the layers keep. At 0 they are white, for `tint` to colour.
    pub saturation: f32,
    /// Multiplies the colour of every layer.
    pub tint: [f32; 3],
    /// Multiplies the light that it casts on the world.
    pub light: f32,
    /// Values over time for `strength`, `scale`, `intensity`, `tint`, `light` and `time_scale`.
    pub keys: Keyframes,
    /// Picks its flames, together with the seed of the settings. By default it is the number of
    /// fires spawned before it.
    pub seed: Option<u64>,
}

impl Emitter {
    /// A still fire at `position` that starts at time 0 and never stops.
    pub fn new(effect: impl Into<Arc<Effect>>, position: [f64; 3]) -> Self {
        Self {
            effect: effect.into(),
            position,
            velocity: [0.0; 3],
            rotation: [0.0; 3],
            path: Vec::new(),
            looped: false,
            start: 0.0,
            stop: None,
            repeat: None,
            prewarm: false,
            smooth: false,
            local: false,
            strength: 1.0,
            scale: 1.0,
            froude: false,
            time_scale: 1.0,
            keys: Keyframes::default(),
            intensity: 1.0,
            saturation: 1.0,
            tint: [1.0; 3],
            light: 1.0,
            seed: None,
        }
    }

    /// When its last particle dies, if `repeat` is ignored. `None` if it burns on, or its clock
    /// stops first.
    pub fn end(&self) -> Option<f64> {
        let spent = self.effect.length().and_then(|length| self.after(self.start, length));
        let stopped = self.stop.and_then(|stop| self.after(stop, self.effect.longest_life()));
        spent.into_iter().chain(stopped).reduce(f64::min)
    }

    /// When `seconds` have passed on its own clock since `time`.
    pub(crate) fn after(&self, time: f64, seconds: f32) -> Option<f64> {
        let clock = self.clock(0.0, self.steady_rate());
        clock.scene_time(clock.own_time(time) + f64::from(seconds))
    }

    /// Its clock from `epoch` on, which runs at `steady_rate` unless it has keyframes.
    pub(super) fn clock(&self, epoch: f64, steady_rate: f64) -> Clock {
        let keys = &self.keys.time_scale;
        Clock::new(epoch, keys, if keys.is_empty() { steady_rate } else { self.froude_rate() })
    }

    /// By Froude's law, a fire s times as large takes √s times as long.
    pub(crate) fn froude_rate(&self) -> f64 {
        if self.froude { f64::from(self.scale).sqrt().recip() } else { 1.0 }
    }

    /// The rate of its clock, if that has no keyframes.
    pub(super) fn steady_rate(&self) -> f64 {
        self.froude_rate() * f64::from(self.time_scale)
    }
}

/// Where an [`Emitter`] is at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// In seconds.
    pub time: f64,
    /// In metres.
    pub position: [f64; 3],
    /// Degrees about x, then y, then z.
    pub rotation: [f32; 3],
    /// Arrives in one jump, at `time`, leaving no trail.
    pub jump: bool,
}

impl Waypoint {
    /// A place reached in a straight line from the waypoint before.
    pub fn new(time: f64, position: [f64; 3]) -> Self {
        Self { time, position, rotation: [0.0; 3], jump: false }
    }
}
