//! The keys of `[[emitter]]`.

use super::{control::control, squad_index::SquadIndex};
use crate::{
    base::{
        bounds::Bounds,
        limits::{MAX_EMITTERS, MAX_WAYPOINTS},
    },
    fire::{Emitter, Waypoint, effect::Effect},
    scene::field::{Blank, Field, Record, field},
};

pub(in crate::scene) struct EmitterKeys {
    pub effect: String,
    /// Its effect is a placeholder.
    pub emitter: Emitter,
    pub carrier: SquadIndex,
    pub prop: Option<String>,
    pub grid: Option<Scatter>,
}

impl Default for EmitterKeys {
    fn default() -> Self {
        Self {
            effect: "campfire".into(),
            emitter: Emitter::new(Effect::default(), [0.0; 3]),
            carrier: SquadIndex(None),
            prop: None,
            grid: None,
        }
    }
}

impl Record for EmitterKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        let emitter = &mut self.emitter;
        vec![
            field("effect", &mut self.effect, "What burns: a name from this file, a built-in effect, or a path.")
                .path(),
            field("position", &mut emitter.position, "Where it is at time 0.").position(),
            field("velocity", &mut emitter.velocity, "Of the emitter itself.").unit("m/s").slider(-10.0, 10.0),
            field("rotation", &mut emitter.rotation, "About x, then y, then z. It turns births; forces keep to the world's axes.")
                .degrees(),
            field("path", &mut emitter.path, "Places to pass through, in order of time, which replace `position` and `rotation`.")
                .at_most(MAX_WAYPOINTS),
            field("loop", &mut emitter.looped, "Starts the `path` again when it reaches its last waypoint."),
            field("smooth", &mut emitter.smooth, "Follows a curve through the `path`, instead of straight lines."),
            field("local", &mut emitter.local, "Makes live particles move and turn with it, as for a fire inside a vehicle."),
            field("start", &mut emitter.start, "When it starts.").seconds(),
            field("stop", &mut emitter.stop, "When births stop. Live particles run to their end.").seconds(),
            field("repeat", &mut emitter.repeat, "The time after which the effect starts afresh, again and again.")
                .within(Bounds::REPEAT).unit("s").slider(0.5, 10.0),
            field("prewarm", &mut emitter.prewarm, "Makes the endless layers fully grown at `start`."),
            control("strength", (&mut emitter.strength, &mut emitter.keys.strength), "The share of its full power. A weaker fire is a smaller one, and at 0 it is out.")
                .share(),
            control("time_scale", (&mut emitter.time_scale, &mut emitter.keys.time_scale), "How fast its own clock runs: 0 pauses it.")
                .within(Bounds::TIME_SCALE).slider(0.0, 2.0),
            field("froude", &mut emitter.froude, "Slows its clock by √`scale`, so that a large fire does not move like a miniature."),
            control("scale", (&mut emitter.scale, &mut emitter.keys.scale), "Multiplies every length of the effect.")
                .within(Bounds::SCALE).log_slider(0.1, 10.0),
            control("intensity", (&mut emitter.intensity, &mut emitter.keys.intensity), "Multiplies the alpha of every layer.")
                .within(Bounds::LIGHT).slider(0.0, 4.0),
            field("saturation", &mut emitter.saturation, "How much of their own colour the layers keep. At 0 they are white, for `tint` to colour.")
                .share(),
            control("tint", (&mut emitter.tint, &mut emitter.keys.tint), "Multiplies the colour of every layer.").color().slider(0.0, 1.0),
            control("light", (&mut emitter.light, &mut emitter.keys.light), "Multiplies the light that it casts on the world.")
                .within(Bounds::LIGHT).slider(0.0, 4.0),
            field("seed", &mut emitter.seed, "Picks its flames, whatever fires come before it. By default it is their number.")
                .within(Bounds::new(0.0, u64::MAX as f64)).slider(0.0, 100.0).derived(),
            field("carrier", &mut self.carrier, "The squad whose leader carries it; `position` is then measured from the leader's feet."),
            field("prop", &mut self.prop, "The sprite that holds the flame, in a scene with a map. By default `logs` for a campfire or bonfire, `stick` for a torch and `candle` for a candle.")
                .derived(),
            field("grid", &mut self.grid, "Makes many copies, in rows and columns centred on `position`."),
        ]
    }
}

impl Record for Waypoint {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("time", &mut self.time, "When it is here.").seconds(),
            field("position", &mut self.position, "Where it is; by default where it was.").position().derived(),
            field("rotation", &mut self.rotation, "How it is turned; by default as it was.").degrees().derived(),
            field("jump", &mut self.jump, "Arrives in one jump, leaving no trail."),
        ]
    }
}

impl Blank for Waypoint {
    fn blank() -> Self {
        Self::new(0.0, [0.0; 3])
    }
}

/// An emitter's `grid`.
pub(in crate::scene) struct Scatter {
    pub count: [u32; 2],
    pub spacing: [f64; 2],
    pub jitter: f64,
    pub scale_variance: f32,
    pub delay: f64,
}

impl Default for Scatter {
    fn default() -> Self {
        Self { count: [1; 2], spacing: [2.0; 2], jitter: 0.0, scale_variance: 0.0, delay: 0.0 }
    }
}

impl Record for Scatter {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("count", &mut self.count, "Copies along x and along z.")
                .within(Bounds::new(1.0, MAX_EMITTERS as f64)).slider(1.0, 50.0),
            field("spacing", &mut self.spacing, "Between copies, along x and along z.")
                .within(Bounds::LENGTH).unit("m").slider(0.0, 20.0),
            field("jitter", &mut self.jitter, "Each copy is moved by up to this much along x and along z.")
                .within(Bounds::LENGTH).unit("m").slider(0.0, 10.0),
            field("scale_variance", &mut self.scale_variance, "Each copy's scale is `scale` ± this, which must stay above 0.")
                .within(Bounds::SCALE.of_variance()).slider(0.0, 0.9),
            field("delay", &mut self.delay, "Each copy starts and stops up to this much later.").seconds(),
        ]
    }
}
