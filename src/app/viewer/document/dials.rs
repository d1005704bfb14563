//! Smoke and wildness: each is one number that scales several keys of an effect together.

use serde_json::Value;

use super::{
    curve::Curve,
    schema::{self, initial},
    tree::{Address, entries, get, is_on, significant},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dial {
    Smoke,
    Wildness,
}

impl Dial {
    /// The curves that it scales in a layer, as paths of keys.
    fn curves(self, name: &str, layer: &Value) -> Vec<&'static [&'static str]> {
        let has = |key| is_on(get(layer, key));
        // A wick is drawn as smoke is, and a sheet's soot is part of its flame.
        let drifts = ["buoyancy", "turbulence", "flow"].into_iter().any(has)
            || name.to_lowercase().contains("smoke");
        let blend = get(layer, "blend").as_str().unwrap_or_default();
        let candidates: [(bool, &[&str]); 2] = match self {
            Self::Smoke => [
                (blend.eq_ignore_ascii_case("smoke") && drifts, &["alpha"]),
                (has("soot") && !has("sheet"), &["soot", "depth"]),
            ],
            Self::Wildness => [
                (has("turbulence"), &["turbulence", "strength"]),
                (has("wrinkles"), &["wrinkles", "depth"]),
            ],
        };
        candidates.into_iter().filter_map(|(is_there, path)| is_there.then_some(path)).collect()
    }

    /// Each curve that it scales among `layers`, and where that is.
    fn find(self, layers: &Value) -> impl Iterator<Item = (Address, Curve)> {
        entries(layers).flat_map(move |(name, layer)| {
            self.curves(name, layer).into_iter().map(move |path| {
                let address = path.iter().fold(Address::of(name), |at, key| at.join(key));
                let schema = path.iter().fold(schema::layer(), |at, key| &at["properties"][key]);
                let curve = Curve::read(address.get(layers), &initial(schema));
                (address, curve)
            })
        })
    }

    /// How many times as much `layers` has as `usual` has, if it has any.
    pub fn setting(self, layers: &Value, usual: &Value) -> Option<f64> {
        let peak = |curve: Curve| curve.keys.iter().map(|key| key.1.mean[0]).fold(0.0, f64::max);
        let [now, usual] = [layers, usual]
            .map(|layers| self.find(layers).map(|(_, curve)| peak(curve)).sum::<f64>());
        (now > 0.0).then(|| if usual > 0.0 { now / usual } else { 1.0 })
    }

    /// `layers` with `factor` times as much.
    pub fn turned(self, layers: &Value, factor: f64) -> Value {
        let mut turned = layers.clone();
        for (address, mut curve) in self.find(layers) {
            for (_, key) in &mut curve.keys {
                let parts = key.mean.iter_mut().chain(&mut key.variance);
                parts.for_each(|part| *part = significant(*part * factor, 3));
            }
            *address.slot(&mut turned) = curve.write(address.get(layers));
        }
        turned
    }
}
