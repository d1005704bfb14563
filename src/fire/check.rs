//! Whether emitters and settings are within the limits.

use super::{Detail, Emitter, Keyframe, Keyframes, Lighting, Lod, Post, Settings, Waypoint};
use crate::base::{
    bounds::{Bounds, Fault},
    error::Result,
    limits::{MAX_KEYFRAMES, MAX_REPEATS_ALIVE, MAX_WAYPOINTS},
};

type Checked = Result<(), Fault>;

impl Emitter {
    /// Checks all but the effect.
    pub(crate) fn check_keys(&self) -> Checked {
        Bounds::POSITION.check_all("position", self.position)?;
        Bounds::SIGNED.check_all("velocity", self.velocity)?;
        Bounds::SIGNED.check_all("rotation", self.rotation)?;
        Bounds::SCALE.check("scale", self.scale)?;
        Bounds::LIGHT.check("intensity", self.intensity)?;
        Bounds::SHARE.check("saturation", self.saturation)?;
        Bounds::LIGHT.check_all("tint", self.tint)?;
        Bounds::LIGHT.check("light", self.light)?;
        Bounds::SHARE.check("strength", self.strength)?;
        Bounds::TIME_SCALE.check("time_scale", self.time_scale)?;
        let Keyframes { strength, scale, intensity, tint, light, time_scale } = &self.keys;
        check_keyframes("tint", tint, |key, value| Bounds::LIGHT.check_all(key, value))?;
        for (key, keys, bounds) in [
            ("strength", strength, Bounds::SHARE),
            ("scale", scale, Bounds::SCALE),
            ("intensity", intensity, Bounds::LIGHT),
            ("light", light, Bounds::LIGHT),
            ("time_scale", time_scale, Bounds::TIME_SCALE),
        ] {
            check_keyframes(key, keys, |key, value| bounds.check(key, value))?;
        }
        check_path(&self.path, self.looped)?;
        self.check_times()
    }

    fn check_times(&self) -> Checked {
        Bounds::TIME.check("start", self.start)?;
        if let Some(stop) = self.stop {
            Bounds::TIME.check("stop", stop)?;
            Fault::unless(stop >= self.start, "stop", "`stop` is before `start`")?;
        }
        let Some(repeat) = self.repeat else { return Ok(()) };
        Bounds::REPEAT.check("repeat", repeat)?;
        let lasts = |(root, life): (&super::effect::Layer, f32)| {
            root.delay.max() + root.duration.map_or(0.0, |duration| duration.max()) + life
        };
        let layers = self.effect.families();
        let alive = (f64::from(layers.map(lasts).fold(0.0, f32::max)) / repeat).ceil();
        if alive > f64::from(MAX_REPEATS_ALIVE) {
            let message = format!(
                "`repeat` keeps {alive} repeats alive at once, above the limit of {MAX_REPEATS_ALIVE}"
            );
            return Err(Fault::new("repeat", message));
        }
        Ok(())
    }
}

pub(super) fn check_path(path: &[Waypoint], looped: bool) -> Checked {
    if path.len() > MAX_WAYPOINTS {
        let message = format!("`path` is above the limit of {MAX_WAYPOINTS} waypoints");
        return Err(Fault::new("path", message));
    }
    for waypoint in path {
        Bounds::TIME.check("path.time", waypoint.time)?;
        Bounds::POSITION.check_all("path.position", waypoint.position)?;
        Bounds::SIGNED.check_all("path.rotation", waypoint.rotation)?;
    }
    let rises = path.is_sorted_by(|a, b| a.time < b.time);
    Fault::unless(rises, "path", "the times of `path` must rise")?;
    match path.last() {
        Some(last) if looped => Bounds::REPEAT.check("loop", last.time).map_err(|_| {
            let least = Bounds::REPEAT.min;
            Fault::new("loop", format!("a path that loops must last {least} s or more"))
        }),
        _ => Ok(()),
    }
}

fn check_keyframes<T: Copy>(
    key: &str,
    keys: &[Keyframe<T>],
    check: impl Fn(&str, T) -> Checked,
) -> Checked {
    if keys.len() > MAX_KEYFRAMES {
        return Err(Fault::new(key, format!("`{key}` is above the limit of {MAX_KEYFRAMES} keys")));
    }
    for keyframe in keys {
        Bounds::TIME.check(&format!("{key}.time"), keyframe.time)?;
        check(key, keyframe.value)?;
    }
    match keys.is_sorted_by(|a, b| a.time < b.time) {
        true => Ok(()),
        false => Err(Fault::new(key, format!("the times of `{key}` must rise"))),
    }
}

impl Settings {
    /// Fails if it holds a value that a scene file could not.
    pub(crate) fn check(&self) -> Result<()> {
        Bounds::TICK_RATE.check("tick_rate", self.tick_rate)?;
        for (mean, variance) in self.wind.mean.into_iter().zip(self.wind.variance) {
            Bounds::SIGNED.check_spread("wind", mean, variance)?;
        }
        check_keyframes("wind", &self.wind_keys, |key, value| {
            Bounds::SIGNED.check_all(key, value)
        })?;
        if let Some(period) = self.period {
            Bounds::REPEAT.check("period", period)?;
        }
        Ok(self.detail.check_keys()?)
    }
}

impl Detail {
    pub(crate) fn check_keys(&self) -> Checked {
        if let Lod::Linear { near, far, floor } = self.lod {
            Bounds::LENGTH.check("lod.near", near)?;
            Bounds::LENGTH.check("lod.far", far)?;
            Bounds::SHARE.check("lod.floor", floor)?;
            if near >= far {
                let message = format!("`lod.near` is {near}, but must be below `lod.far`, {far}");
                return Err(Fault::new("lod.near", message));
            }
        }
        Bounds::SHARE.check("cull", self.cull)?;
        Bounds::REFRESH.check("refresh", self.refresh)?;
        Bounds::BUDGET.check("budget", self.budget)
    }
}

impl Lighting {
    pub(crate) fn check_keys(&self) -> Checked {
        Bounds::LIGHT.check_all("ambient", self.ambient)?;
        let Some(sun) = self.sun else { return Ok(()) };
        Bounds::LIGHT.check_all("sun.color", sun.color)?;
        Bounds::SIGNED.check_all("sun.direction", sun.direction)?;
        let has_length = sun.direction.iter().any(|part| part.abs() >= 1e-6);
        Fault::unless(has_length, "sun.direction", "`sun.direction` cannot be zero")
    }
}

impl Post {
    /// Fails if it holds a value that a scene file could not.
    pub(crate) fn check(&self) -> Result<()> {
        Bounds::LIGHT.check("exposure", self.exposure)?;
        Ok(Bounds::BLOOM.check("bloom", self.bloom)?)
    }
}
