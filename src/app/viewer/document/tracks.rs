//! The things in a scene that have keys in time.

use glam::DVec3;
use pyrelight::Result;
use serde_json::{Value, json};

use super::{
    Document,
    control::{Control, KEY_GAP, find_key, key_time, time_of},
    emitters::place,
    schema::{self, initial},
    tree::{Address, entries, get, items, numbers, remove, rounded, slot},
};

#[derive(Clone, Debug, Hash, PartialEq)]
pub enum Track {
    /// The waypoints of an emitter or a collider, by its list and its place there.
    Path(&'static str, usize),
    /// A control of an emitter, or with `None` of the scene.
    Control(Option<usize>, &'static str),
}

impl Track {
    /// Every track that `emitter` and the scene can have.
    pub fn all(emitter: Option<usize>) -> Vec<Self> {
        let controls = |owner, schema: &'static Value| {
            let keys = entries(&schema["properties"]).filter(|(_, key)| key["x-control"] == true);
            keys.map(move |(name, _)| Self::Control(owner, name))
        };
        let own = emitter.into_iter().flat_map(|index| {
            std::iter::once(Self::Path("emitter", index))
                .chain(controls(emitter, schema::emitter()))
        });
        own.chain(controls(None, schema::scene())).collect()
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Path(..) => "path",
            Self::Control(_, name) => name,
        }
    }

    /// Of the table that holds it.
    fn owner(&self) -> Address {
        match *self {
            Self::Path(list, index) => Address::item(list, index),
            Self::Control(Some(index), _) => Address::item("emitter", index),
            Self::Control(None, _) => Address::default(),
        }
    }

    /// Of its list of keys.
    fn keys(&self) -> Address {
        let address = self.owner().join(self.name());
        if let Self::Path(..) = self { address } else { address.join("keys") }
    }
}

/// The time and the place of each waypoint of an emitter or a collider.
pub fn waypoints(keys: &Value) -> Vec<(f64, DVec3)> {
    // One without a position keeps the position before it.
    let path = items(get(keys, "path")).iter().scan(position(keys), |last, waypoint| {
        *last = if get(waypoint, "position").is_null() { *last } else { position(waypoint) };
        Some((time_of(waypoint), *last))
    });
    path.collect()
}

fn position(keys: &Value) -> DVec3 {
    DVec3::from_slice(&numbers(get(keys, "position"), 3))
}

/// Where a collider is at `time`.
pub fn place_at(keys: &Value, time: f64) -> DVec3 {
    let path = waypoints(keys);
    let lap = path.last().map(|last| last.0).filter(|&lap| lap > 0.0 && *get(keys, "loop") == true);
    let time = lap.map_or(time, |lap| time % lap);
    let next = path.partition_point(|waypoint| waypoint.0 <= time);
    match (path[..next].last(), path.get(next)) {
        (Some(from), Some(to)) => from.1.lerp(to.1, (time - from.0) / (to.0 - from.0)),
        (before, after) => before.or(after).map_or(position(keys), |only| only.1),
    }
}

impl Document {
    pub fn key_times(&self, track: &Track) -> Vec<f64> {
        items(track.keys().get(&self.values)).iter().map(time_of).collect()
    }

    /// A control of an emitter, or with `None` of the scene.
    pub fn control(&self, owner: Option<usize>, name: &'static str) -> Control {
        let schema = owner.map_or(schema::scene(), |_| schema::emitter());
        let table = Track::Control(owner, name).owner().get(&self.values);
        Control::read(get(table, name), &initial(&schema["properties"][name]))
    }

    pub fn edit_control(
        &mut self,
        (owner, name): (Option<usize>, &'static str),
        change: impl FnOnce(&mut Control),
    ) -> Result<()> {
        let mut control = self.control(owner, name);
        change(&mut control);
        self.set(&Track::Control(owner, name).owner().join(name), control.write())
    }

    /// Adds a key that changes nothing. `position` is where the emitter of a path is at `time`.
    pub fn add_key(&mut self, track: &Track, time: f64, position: [f64; 3]) -> Result<()> {
        if let Track::Control(owner, name) = *track {
            return self.edit_control((owner, name), |control| _ = control.add_key(time));
        }
        let mut path = items(track.keys().get(&self.values)).to_vec();
        if let Err(index) = find_key(path.iter().map(time_of), time) {
            path.insert(index, json!({ "time": key_time(time), "position": place(position) }));
        }
        self.set(&track.keys(), path.into())
    }

    /// Moves a key in time, as far as its neighbours let it.
    pub fn slide_key(&mut self, track: &Track, index: usize, time: f64) -> Result<()> {
        let times = self.key_times(track);
        let low = index.checked_sub(1).and_then(|before| times.get(before));
        let low = low.map_or(0.0, |before| before + KEY_GAP);
        let high = times.get(index + 1).map_or(f64::MAX, |after| after - KEY_GAP);
        if index >= times.len() || low > high {
            return Ok(());
        }
        let time = rounded(key_time(time).clamp(low, high), 6);
        self.set(&track.keys().join(index).join("time"), time.into())
    }

    pub fn remove_key(&mut self, track: &Track, index: usize) -> Result<()> {
        if let Track::Control(owner, name) = *track {
            return self.edit_control((owner, name), |control| control.remove_key(index));
        }
        self.edit_at(&track.owner(), |emitter| match slot(emitter, "path").as_array_mut() {
            Some(path) if path.len() > 1 && index < path.len() => _ = path.remove(index),
            _ => remove(emitter, "path"),
        })
    }
}
