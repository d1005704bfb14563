//! One fire as it is saved: its emitter, and what a game has done to it since.
//!
//! Each type is taken apart field by field, so that a new field does not compile until it is saved.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::assets::{Table, numbered};
use crate::{
    base::{
        bounds::{Bounds, Fault},
        error::Result,
        limits::{MAX_MAGNITUDE, MAX_TIME},
    },
    fire::{
        clock::{Clock, Segment},
        control::{Calls, Keyframe, Keyframes},
        effect::Effect,
        emitter::{Emitter, Waypoint},
        instance::{ControlCalls, Fire},
        pose::Vertices,
    },
};

/// What history can hold. It reaches back before time 0, follows an emitter's velocity out of the
/// world, and runs on a clock that `time_scale` and `froude` together can speed up.
const PAST: Bounds = Bounds::new(-MAX_TIME, 2.0 * MAX_TIME);
const PLACE: Bounds =
    Bounds::new(-2.0 * MAX_MAGNITUDE as f64 * MAX_TIME, 2.0 * MAX_MAGNITUDE as f64 * MAX_TIME);
const ANGLE: Bounds = Bounds::new(2.0 * Bounds::SIGNED.min, 2.0 * Bounds::SIGNED.max);
const RATE: Bounds = Bounds::new(0.0, 40.0 * Bounds::TIME_SCALE.max);
const OWN_TIME: Bounds = Bounds::new(-RATE.max * PAST.max, RATE.max * PAST.max);

/// Times and values.
pub(super) type SavedKeys<T> = Vec<(f64, T)>;
/// Time, position, rotation and `jump`.
pub(super) type SavedPath = Vec<(f64, [f64; 3], [f32; 3], bool)>;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedFire {
    emitter: SavedEmitter,
    epoch: f64,
    moves: SavedPath,
    turns: SavedPath,
    /// Of `strength`, `scale`, `intensity` and `light`.
    calls: [SavedKeys<f32>; 4],
    tint_calls: SavedKeys<[f32; 3]>,
    vertices: SavedKeys<Vec<[f32; 3]>>,
    /// Each segment's `time`, `own`, `rate` and `slope`.
    clock: Vec<[f64; 4]>,
}

pub(super) fn save_keys<T: Copy>(keys: &[Keyframe<T>]) -> SavedKeys<T> {
    keys.iter().map(|key| (key.time, key.value)).collect()
}

pub(super) fn restore_keys<T>(keys: SavedKeys<T>) -> Vec<Keyframe<T>> {
    keys.into_iter().map(|(time, value)| Keyframe { time, value }).collect()
}

pub(super) fn restore_calls<T: Clone>(
    key: &str,
    calls: SavedKeys<T>,
    check: impl Fn(&str, T) -> Result<(), Fault>,
) -> Result<Calls<T>> {
    let times = calls.iter().map(|call| call.0);
    check_times(key, times.skip_while(|&time| time == Calls::<f32>::ALWAYS))?;
    calls.iter().try_for_each(|call| check(key, call.1.clone()))?;
    Ok(Calls(restore_keys(calls)))
}

fn check_times(key: &str, times: impl Iterator<Item = f64> + Clone) -> Result<(), Fault> {
    let name = format!("{key}.time");
    times.clone().try_for_each(|time| PAST.check(&name, time))?;
    Fault::unless(times.is_sorted(), key, &format!("the times of `{key}` must rise"))
}

pub(super) fn save_path(path: &[Waypoint]) -> SavedPath {
    path.iter()
        .map(|&Waypoint { time, position, rotation, jump }| (time, position, rotation, jump))
        .collect()
}

pub(super) fn restore_path(path: SavedPath) -> Vec<Waypoint> {
    path.into_iter()
        .map(|(time, position, rotation, jump)| Waypoint { time, position, rotation, jump })
        .collect()
}

fn restore_motion(key: &str, path: SavedPath) -> Result<Vec<Waypoint>> {
    let path = restore_path(path);
    check_times(key, path.iter().map(|waypoint| waypoint.time))?;
    for waypoint in &path {
        PLACE.check_all("position", waypoint.position)?;
        ANGLE.check_all("rotation", waypoint.rotation)?;
    }
    Ok(path)
}

fn restore_clock(saved: Vec<[f64; 4]>) -> Result<Clock> {
    let segments: Vec<_> = saved
        .into_iter()
        .map(|[time, own, rate, slope]| Segment { time, own, rate, slope })
        .collect();
    check_times("clock", segments.iter().map(|segment| segment.time))?;
    for segment in &segments {
        OWN_TIME.check("clock.own", segment.own)?;
        RATE.check("clock.rate", segment.rate)?;
    }
    let is_sound = segments.is_sorted_by(|a, b| a.own <= b.own && !a.slope.is_nan())
        && segments.last().is_none_or(|last| last.slope == 0.0);
    Fault::unless(is_sound, "clock", "a fire's clock must run forwards, and end at a steady rate")?;
    Ok(Clock { segments })
}

impl SavedFire {
    pub fn of(fire: &Fire, effects: &mut Table<Effect>) -> Self {
        let Fire { emitter, epoch, moves, turns, move_log: _, calls, clock: Clock { segments } } =
            fire;
        let ControlCalls { strength, scale, intensity, tint, light, vertices } = calls;
        Self {
            emitter: SavedEmitter::of(emitter, effects),
            epoch: *epoch,
            moves: save_path(moves),
            turns: save_path(turns),
            calls: [strength, scale, intensity, light].map(|calls| save_keys(&calls.0)),
            tint_calls: save_keys(&tint.0),
            vertices: vertices
                .0
                .iter()
                .map(|call| (call.time, bytemuck::cast_slice(&call.value.positions).into()))
                .collect(),
            clock: segments
                .iter()
                .map(|&Segment { time, own, rate, slope }| [time, own, rate, slope])
                .collect(),
        }
    }

    pub fn restore(self, effects: &[Arc<Effect>]) -> Result<Fire> {
        let emitter = self.emitter.restore(effects)?;
        emitter.check_keys()?;
        Bounds::TIME.check("epoch", self.epoch)?;
        let [strength, scale, intensity, light] = self.calls;
        let within = |bounds: Bounds| move |key: &str, value: f32| bounds.check(key, value);
        let vertices = self.vertices.iter().map(|(time, positions)| {
            emitter.effect.check_vertex_count(positions.len())?;
            Ok((*time, Vertices::new(positions)?))
        });
        let vertices = restore_calls("vertices", vertices.collect::<Result<_>>()?, |_, _| Ok(()))?;
        Ok(Fire {
            emitter,
            epoch: self.epoch,
            moves: restore_motion("moves", self.moves)?,
            turns: restore_motion("turns", self.turns)?,
            move_log: Default::default(),
            calls: ControlCalls {
                vertices,
                strength: restore_calls("strength", strength, within(Bounds::SHARE))?,
                scale: restore_calls("scale", scale, within(Bounds::SCALE))?,
                intensity: restore_calls("intensity", intensity, within(Bounds::LIGHT))?,
                light: restore_calls("light", light, within(Bounds::LIGHT))?,
                tint: restore_calls("tint", self.tint_calls, |key, tint| {
                    Bounds::LIGHT.check_all(key, tint)
                })?,
            },
            clock: restore_clock(self.clock)?,
        })
    }
}

/// Declares the saved emitter from the fields of [`Emitter`] that are stored as they are.
macro_rules! saved_emitter {
    ($($field:ident: $type:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        struct SavedEmitter {
            effect: u32,
            path: SavedPath,
            /// Of `strength`, `scale`, `intensity`, `light` and `time_scale`.
            keys: [SavedKeys<f32>; 5],
            tint_keys: SavedKeys<[f32; 3]>,
            $($field: $type,)*
        }

        impl SavedEmitter {
            fn of(emitter: &Emitter, effects: &mut Table<Effect>) -> Self {
                let Emitter { effect, path, keys, $($field,)* } = emitter;
                let Keyframes { strength, scale, intensity, tint, light, time_scale } = keys;
                Self {
                    effect: effects.number(effect),
                    path: save_path(path),
                    keys: [strength, scale, intensity, light, time_scale].map(|it| save_keys(it)),
                    tint_keys: save_keys(tint),
                    $($field: *$field,)*
                }
            }

            fn restore(self, effects: &[Arc<Effect>]) -> Result<Emitter> {
                let [strength, scale, intensity, light, time_scale] = self.keys.map(restore_keys);
                let tint = restore_keys(self.tint_keys);
                Ok(Emitter {
                    effect: numbered(effects, self.effect, "effect")?,
                    path: restore_path(self.path),
                    keys: Keyframes { strength, scale, intensity, tint, light, time_scale },
                    $($field: self.$field,)*
                })
            }
        }
    };
}

saved_emitter! {
    position: [f64; 3],
    velocity: [f64; 3],
    rotation: [f32; 3],
    looped: bool,
    smooth: bool,
    local: bool,
    start: f64,
    stop: Option<f64>,
    repeat: Option<f64>,
    prewarm: bool,
    strength: f32,
    scale: f32,
    froude: bool,
    time_scale: f32,
    intensity: f32,
    saturation: f32,
    tint: [f32; 3],
    light: f32,
    seed: Option<u64>,
}
