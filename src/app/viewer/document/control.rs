//! A control: a plain value, or `{ keys = [{ time, value }, ...] }`.

use serde_json::{Value, json};

use super::{
    curve::Spread,
    tree::{get, items, numbers, rounded, vector},
};

/// The least time between two keys, in seconds.
pub const KEY_GAP: f64 = 0.01;

/// The time that a key made at `time` gets.
pub fn key_time(time: f64) -> f64 {
    rounded(time, 2)
}

/// The time of a key or a waypoint.
pub fn time_of(key: &Value) -> f64 {
    get(key, "time").as_f64().unwrap_or_default()
}

/// Where the key at `time` is among `times`, or else where it would go.
pub fn find_key(times: impl Iterator<Item = f64>, time: f64) -> Result<usize, usize> {
    let times: Vec<_> = times.collect();
    let index = times.partition_point(|&other| other < key_time(time) - KEY_GAP / 2.0);
    let is_there = times.get(index).is_some_and(|&next| next < key_time(time) + KEY_GAP / 2.0);
    if is_there { Ok(index) } else { Err(index) }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// The value while there are no keys. Its variance holds with them too.
    plain: Spread,
    keys: Vec<(f64, Vec<f64>)>,
}

impl Control {
    pub fn read(value: &Value, default: &Value) -> Self {
        let plain = Spread::read(value, default);
        let key = |key| (time_of(key), numbers(get(key, "value"), plain.mean.len()));
        Self { keys: items(get(value, "keys")).iter().map(key).collect(), plain }
    }

    pub fn write(&self) -> Value {
        if !self.is_keyed() {
            return self.plain.write();
        }
        let keys = self.keys.iter().map(|(time, to)| json!({ "time": time, "value": vector(to) }));
        let mut control = json!({ "keys": keys.collect::<Value>() });
        if self.plain.variance.iter().any(|&part| part != 0.0) {
            control["variance"] = vector(&self.plain.variance);
        }
        control
    }

    pub fn is_keyed(&self) -> bool {
        !self.keys.is_empty()
    }

    pub fn key_at(&self, time: f64) -> Result<usize, usize> {
        find_key(self.keys.iter().map(|key| key.0), time)
    }

    pub fn at(&self, time: f64) -> Spread {
        let around = |index: usize| (self.keys[..index].last(), self.keys.get(index));
        let mean = match self.key_at(time).map_or_else(around, |at| (self.keys.get(at), None)) {
            (Some((start, from)), Some((end, to))) => {
                let share = (time - start) / (end - start);
                from.iter()
                    .zip(to)
                    .map(|(from, to)| rounded(from + (to - from) * share, 4))
                    .collect()
            }
            (Some((_, only)), None) | (None, Some((_, only))) => only.clone(),
            (None, None) => self.plain.mean.clone(),
        };
        Spread { mean, variance: self.plain.variance.clone() }
    }

    /// Changes the value at `time`: by a key there if it has keys, and else at all times.
    pub fn set(&mut self, time: f64, value: Spread) {
        if self.is_keyed() && value.mean != self.at(time).mean {
            let index = self.add_key(time);
            self.keys[index].1.clone_from(&value.mean);
        }
        self.plain = value;
    }

    /// Makes sure of a key at `time`, which leaves the values as they are, and returns its index.
    pub fn add_key(&mut self, time: f64) -> usize {
        self.key_at(time).unwrap_or_else(|index| {
            self.keys.insert(index, (key_time(time), self.at(time).mean));
            index
        })
    }

    /// The last key leaves its value behind.
    pub fn remove_key(&mut self, index: usize) {
        if index < self.keys.len() {
            self.plain.mean = self.keys.remove(index).1;
        }
    }
}
