//! Fires, emitters and settings.

use std::sync::Arc;

use pyrelight::{
    Detail, Emitter, FireId, Fires, Importance, Light, Lod, Post, Result, Sampling, Settings,
    Tonemap, Waypoint,
    effect::{Effect, Spread},
};

implements!(Emitter { Clone, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Emitter {
    effect: Arc<Effect>, position: [f64; 3], velocity: [f64; 3], rotation: [f32; 3],
    path: Vec<Waypoint>, looped: bool, start: f64, stop: Option<f64>, repeat: Option<f64>,
    prewarm: bool, scale: f32, intensity: f32, saturation: f32, tint: [f32; 3], light: f32,
    seed: Option<u64>,
});
functions!(<Emitter> {
    fn new(effect: impl Into<Arc<Effect>>, position: [f64; 3]) -> Emitter;
});

implements!(Waypoint { Clone, Copy, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Waypoint { time: f64, position: [f64; 3], rotation: [f32; 3], jump: bool });
functions!(<Waypoint> {
    fn new(time: f64, position: [f64; 3]) -> Waypoint;
});

implements!(FireId {
    Clone, Copy, std::fmt::Debug, PartialEq, Eq, PartialOrd, Ord, std::hash::Hash, ThreadSafe,
    PanicSafe,
});

implements!(Fires { Clone, std::fmt::Debug, ThreadSafe, PanicSafe });
functions!(<Fires> {
    fn new(settings: Settings) -> Result<Fires>;
    fn settings(it: &Fires) -> &Settings;
    fn set_settings(it: &mut Fires, settings: Settings) -> Result<()>;
    fn time(it: &Fires) -> f64;
    fn set_time(it: &mut Fires, time: f64) -> Result<()>;
    fn spawn(it: &mut Fires, emitter: Emitter) -> Result<FireId>;
    fn move_to(it: &mut Fires, id: FireId, position: [f64; 3]) -> Result<()>;
    fn teleport(it: &mut Fires, id: FireId, position: [f64; 3]) -> Result<()>;
    fn turn(it: &mut Fires, id: FireId, rotation: [f32; 3]) -> Result<()>;
    fn retune(it: &mut Fires, id: FireId, edit: impl FnOnce(&mut Emitter)) -> Result<()>;
    fn stop(it: &mut Fires, id: FireId) -> Result<()>;
    fn remove(it: &mut Fires, id: FireId) -> bool;
    fn remove_finished(it: &mut Fires);
    fn get(it: &Fires, id: FireId) -> Option<&Emitter>;
    fn position(it: &Fires, id: FireId) -> Option<[f64; 3]>;
    fn ids(it: &Fires) -> impl Iterator<Item = FireId> + '_;
});

implements!(Post { Clone, Copy, std::fmt::Debug, PartialEq, Default, ThreadSafe, PanicSafe });
fields!(Post { exposure: f32, bloom: f32, tonemap: Tonemap, dither: bool });
const _: Post = Post::LINEAR;

implements!(Tonemap {
    Clone, Copy, std::fmt::Debug, Default, PartialEq, Eq, std::hash::Hash, ThreadSafe, PanicSafe,
});
variants!(Tonemap { Film, None });

implements!(Settings { Clone, std::fmt::Debug, PartialEq, Default, ThreadSafe, PanicSafe });
fields!(Settings {
    seed: u64, tick_rate: f64, wind: Spread<[f32; 3]>, period: Option<f64>, detail: Detail,
});

implements!(Detail { Clone, std::fmt::Debug, PartialEq, Default, ThreadSafe, PanicSafe });
fields!(Detail {
    sampling: Sampling,
    lod: Lod,
    cull: f32,
    importance: Importance,
    refresh: u32,
    budget: u32,
});

implements!(Sampling {
    Clone, Copy, std::fmt::Debug, Default, PartialEq, Eq, ThreadSafe, PanicSafe,
});
variants!(Sampling { Even, Random });

implements!(Lod { Clone, Copy, std::fmt::Debug, Default, PartialEq, ThreadSafe, PanicSafe });
variants!(Lod { Off, Screen, Linear { near: f32, far: f32, floor: f32 } });
functions!(<Lod> {
    const fn linear(near: f32, far: f32, floor: f32) -> Lod;
});

implements!(Importance {
    Clone, Copy, std::fmt::Debug, Default, PartialEq, Eq, ThreadSafe, PanicSafe,
});
variants!(Importance { Both, Visual, Curvature, None });

implements!(Light { Clone, Copy, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Light { fire: FireId, position: [f64; 3], color: [f32; 3], power: f32, radius: f32 });
