//! One fire: an effect, where it is and when it burns.

use std::sync::Arc;

use super::effect::Effect;

/// One fire: an effect, where it is and when it burns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// What burns. Emitters that share one `Arc` are simulated and drawn together.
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
    /// When it starts, in seconds.
    pub start: f64,
    /// When births stop. Live particles run to their end.
    pub stop: Option<f64>,
    /// Seconds after which the effect starts afresh, again and again.
    pub repeat: Option<f64>,
    /// Makes the endless layers fully grown at `start`.
    pub prewarm: bool,
    /// Multiplies every length of the effect.
    pub scale: f32,
    /// Multiplies the alpha of every layer.
    pub intensity: f32,
    /// How much of their own colour the layers keep. At 0 they are white, for `tint` to colour.
    pub saturation: f32,
    /// Multiplies the colour of every layer.
    pub tint: [f32; 3],
    /// Multiplies the light that it casts on the world.
    pub light: f32,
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
            scale: 1.0,
            intensity: 1.0,
            saturation: 1.0,
            tint: [1.0; 3],
            light: 1.0,
            seed: None,
        }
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
