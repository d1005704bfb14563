//! Spreads and curves, between their several spellings and one form that is easy to edit.

use pyrelight::limits::MAX_KEYS;
use serde_json::{Value, json};

use super::tree::{get, items, numbers, rounded, vector};

/// The least distance between two keys, which must rise.
const GAP: f64 = 0.01;

/// A mean and a variance, each of one number or of three.
#[derive(Clone, Debug, PartialEq)]
pub struct Spread {
    pub mean: Vec<f64>,
    pub variance: Vec<f64>,
}

impl Spread {
    /// `default` gives the number of parts, and the mean if `value` has none.
    pub fn read(value: &Value, default: &Value) -> Self {
        let count = items(default).len().max(1);
        let mean = if value.is_object() { get(value, "mean") } else { value };
        Self {
            mean: numbers(if mean.is_null() { default } else { mean }, count),
            variance: numbers(get(value, "variance"), count),
        }
    }

    pub fn write(&self) -> Value {
        if self.variance.iter().all(|&part| part == 0.0) {
            return vector(&self.mean);
        }
        json!({ "mean": vector(&self.mean), "variance": vector(&self.variance) })
    }

    fn towards(&self, other: &Self, share: f64) -> Self {
        let mix = |a: &[f64], b: &[f64]| {
            a.iter().zip(b).map(|(a, b)| rounded(a + (b - a) * share, 5)).collect()
        };
        Self { mean: mix(&self.mean, &other.mean), variance: mix(&self.variance, &other.variance) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Constant,
    /// `{ start, end }`.
    Ramp,
    Keys,
}

/// A value over a particle's life. It always has a key.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub form: Form,
    pub keys: Vec<(f64, Spread)>,
}

impl Curve {
    pub fn read(value: &Value, default: &Value) -> Self {
        let spread = |value| Spread::read(value, default);
        let (start, end) = (get(value, "start"), get(value, "end"));
        if !start.is_null() || !end.is_null() {
            return Self { form: Form::Ramp, keys: vec![(0.0, spread(start)), (1.0, spread(end))] };
        }
        if !value[0].is_array() && !value[0].is_object() {
            return Self { form: Form::Constant, keys: vec![(0.0, spread(value))] };
        }
        let keys = items(value).iter().map(|key| match key {
            Value::Array(_) => (&key[0], &key[1]),
            _ => (get(key, "at"), get(key, "value")),
        });
        let keys = keys.map(|(at, value)| (at.as_f64().unwrap_or_default(), spread(value)));
        Self { form: Form::Keys, keys: keys.collect() }
    }

    /// The curve, with its keys spelt as they are in `old`.
    pub fn write(&self, old: &Value) -> Value {
        let key = |(at, value): &(f64, Spread)| match old[0] {
            Value::Object(_) => json!({ "at": at, "value": value.write() }),
            _ => json!([at, value.write()]),
        };
        match (self.form, &self.keys[..]) {
            (Form::Constant, [(_, only)]) => only.write(),
            (Form::Ramp, [(_, start), (_, end)]) => {
                json!({ "start": start.write(), "end": end.write() })
            }
            _ => self.keys.iter().map(key).collect(),
        }
    }

    pub fn at(&self, at: f64) -> Spread {
        let next = self.keys.partition_point(|key| key.0 <= at);
        let (before, after) = (&self.keys[next.saturating_sub(1)], self.keys.get(next));
        match after {
            Some(after) if next > 0 => {
                before.1.towards(&after.1, (at - before.0) / (after.0 - before.0))
            }
            _ => before.1.clone(),
        }
    }

    pub fn set_form(&mut self, form: Form) {
        self.keys = match form {
            // The middle, since many curves start and end at nothing.
            Form::Constant => vec![(0.0, self.at(0.5))],
            Form::Keys if self.form != Form::Constant => self.keys.clone(),
            _ => vec![(0.0, self.at(0.0)), (1.0, self.at(1.0))],
        };
        self.form = form;
    }

    /// Adds a key that leaves the curve as it is, and returns its index, if there is room.
    pub fn insert(&mut self, at: f64) -> Option<usize> {
        let at = rounded(at.clamp(0.0, 1.0), 2);
        if self.keys.len() >= MAX_KEYS || self.keys.iter().any(|key| (key.0 - at).abs() < GAP / 2.0)
        {
            return None;
        }
        let index = self.keys.partition_point(|key| key.0 < at);
        self.keys.insert(index, (at, self.at(at)));
        self.form = Form::Keys;
        Some(index)
    }

    pub fn remove(&mut self, index: usize) {
        if self.keys.len() > 1 {
            self.keys.remove(index);
            self.form = if self.keys.len() == 1 { Form::Constant } else { Form::Keys };
        }
    }

    /// Moves a key in time, as far as its neighbours let it. The ends of a ramp stay.
    pub fn slide(&mut self, index: usize, at: f64) {
        let low = index.checked_sub(1).map_or(0.0, |before| self.keys[before].0 + GAP);
        let high = self.keys.get(index + 1).map_or(1.0, |after| after.0 - GAP);
        if self.form == Form::Keys && low <= high {
            self.keys[index].0 = rounded(rounded(at, 2).clamp(low, high), 4);
        }
    }
}
