//! A layer as its keys by name. A key that a save lacks has its default, so saves outlast new keys.

use std::{collections::BTreeMap, mem::discriminant};

use serde::{Deserialize, Serialize};

use super::assets::Files;
use crate::{
    base::error::{Error, Result, quoted},
    fire::effect::{
        Blend, Collide, Curve, Event, Key, Layer, Shape, Spread,
        keys::{KeyValue, Keys, Kinds, LayerKey},
    },
};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedLayer {
    name: String,
    /// By dotted path, such as `turbulence.size`.
    keys: Values,
}

type Values = BTreeMap<String, Value>;

/// A save holds a variant's position, so add new ones at the end. A spread is its mean and variance.
#[derive(Serialize, Deserialize)]
enum Value {
    /// An optional key that has no value, or a table that is switched off.
    Off,
    /// A table, whose keys are stored under their own paths.
    On,
    Flag(bool),
    Count(u32),
    Number(f32),
    Vector([f32; 3]),
    Spread([f32; 2]),
    VectorSpread([[f32; 3]; 2]),
    Curve(SavedCurve<f32>),
    ColorCurve(SavedCurve<[f32; 3]>),
    Word(String),
    /// The number of a picture, a mesh or a flow.
    File(u32),
    Collide(#[serde(with = "SavedCollide")] Collide),
    Event(#[serde(with = "SavedEvent")] Event),
}

/// Add new variants at the end.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Collide")]
enum SavedCollide {
    Auto,
    Slide,
    Bounce,
    Die,
    Off,
}

/// Add new variants at the end.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Event")]
enum SavedEvent {
    Life,
    Death,
    Hit,
}

#[derive(Serialize, Deserialize)]
enum SavedCurve<T> {
    Constant([T; 2]),
    Linear([[T; 2]; 2]),
    Keys(Vec<(f32, [T; 2])>),
}

fn pair<T>(spread: Spread<T>) -> [T; 2] {
    [spread.mean, spread.variance]
}

fn spread<T>([mean, variance]: [T; 2]) -> Spread<T> {
    Spread { mean, variance }
}

impl<T: Copy> SavedCurve<T> {
    fn of(curve: &Curve<T>) -> Self {
        match *curve {
            Curve::Constant(value) => Self::Constant(pair(value)),
            Curve::Linear { start, end } => Self::Linear([start, end].map(pair)),
            Curve::Keys(ref keys) => {
                Self::Keys(keys.iter().map(|key| (key.at, pair(key.value))).collect())
            }
        }
    }

    fn restore(self) -> Curve<T> {
        match self {
            Self::Constant(value) => Curve::Constant(spread(value)),
            Self::Linear([start, end]) => Curve::Linear { start: spread(start), end: spread(end) },
            Self::Keys(keys) => Curve::Keys(
                keys.into_iter().map(|(at, value)| Key { at, value: spread(value) }).collect(),
            ),
        }
    }
}

const BLENDS: [Blend; 5] = [Blend::Add, Blend::Smoke, Blend::Alpha, Blend::Screen, Blend::Haze];

/// A new blend belongs in [`BLENDS`] too.
fn blend_word(blend: Blend) -> &'static str {
    match blend {
        Blend::Add => "add",
        Blend::Smoke => "smoke",
        Blend::Alpha => "alpha",
        Blend::Screen => "screen",
        Blend::Haze => "haze",
    }
}

fn shape_word(shape: &Shape) -> Option<&'static str> {
    let mut other = Shape::default();
    let is_its_kind = |&(index, _): &(usize, &str)| {
        other.set_kind(index);
        discriminant(&other) == discriminant(shape)
    };
    shape.kinds().into_iter().enumerate().find(is_its_kind).map(|(_, word)| word)
}

impl SavedLayer {
    pub fn of(layer: &Layer, files: &mut Files) -> Result<Self> {
        // The table of keys does not show which kind or which file a key holds.
        let mut hidden = |path: &str| match shape_word(&layer.shape).filter(|_| path == "shape") {
            Some(word) => Ok(Value::Word(word.into())),
            None => Ok(files.number(layer, path)?.map_or(Value::Off, Value::File)),
        };
        let mut keys = Values::new();
        write(layer.clone().keys(), "", &mut hidden, &mut keys)?;
        Ok(Self { name: layer.name.clone(), keys })
    }

    /// The layer, which is yet to be checked.
    pub fn restore(self, files: &Files) -> Result<Layer> {
        let Self { name, mut keys } = self;
        let (mut layer, mut named) = (Layer { name, ..Layer::default() }, Vec::new());
        read(layer.keys(), "", &mut keys, &mut named)?;
        named.iter().try_for_each(|(path, number)| files.attach(&mut layer, path, *number))?;
        match keys.first_key_value() {
            None => Ok(layer),
            Some((path, _)) => Err(Error::invalid(format!(
                "layer {} has the key {}, which this version of Pyrelight does not know",
                quoted(&layer.name),
                quoted(path)
            ))),
        }
    }
}

fn impossible(path: &str) -> Error {
    Error::invalid(format!("`{path}` has a value that this version of Pyrelight does not know"))
}

fn write(
    keys: Vec<LayerKey<'_>>,
    prefix: &str,
    hidden: &mut dyn FnMut(&str) -> Result<Value>,
    values: &mut Values,
) -> Result<()> {
    for LayerKey { rule, value: (value, _), .. } in keys {
        let (path, mut inner) = (format!("{prefix}{}", rule.key), Vec::new());
        let value = match value {
            KeyValue::Flag(&mut flag) => Value::Flag(flag),
            KeyValue::Count(&mut count) => Value::Count(count),
            KeyValue::Number(&mut number) => Value::Number(number),
            KeyValue::Vector(&mut vector) | KeyValue::Lengths(&mut vector) => Value::Vector(vector),
            KeyValue::Spread(&mut it) | KeyValue::OptionalSpread(&mut Some(it)) => {
                Value::Spread(pair(it))
            }
            KeyValue::VectorSpread(&mut it) => Value::VectorSpread(pair(it)),
            KeyValue::Curve(it) | KeyValue::OptionalCurve(Some(it)) => {
                Value::Curve(SavedCurve::of(it))
            }
            KeyValue::OptionalSpread(None) | KeyValue::OptionalCurve(None) => Value::Off,
            KeyValue::ColorCurve(it) => Value::ColorCurve(SavedCurve::of(it)),
            KeyValue::Blend(&mut blend) => Value::Word(blend_word(blend).into()),
            KeyValue::Collide(&mut it) => Value::Collide(it),
            KeyValue::Event(&mut it) => Value::Event(it),
            KeyValue::Name(name) => Value::Word(name.clone()),
            KeyValue::File => hidden(&path)?,
            KeyValue::Table(table) if !table.is_on() => Value::Off,
            KeyValue::Table(table) => {
                inner = table.switch_on();
                Value::On
            }
            KeyValue::Kinds(table) => {
                inner = table.keys();
                hidden(&path)?
            }
        };
        write(inner, &format!("{path}."), hidden, values)?;
        values.insert(path, value);
    }
    Ok(())
}

/// Takes the value of each key out of `values`. The paths and numbers of files go to `files`.
fn read(
    keys: Vec<LayerKey<'_>>,
    prefix: &str,
    values: &mut Values,
    files: &mut Vec<(String, u32)>,
) -> Result<()> {
    for LayerKey { rule, value: (key, _), .. } in keys {
        let path = format!("{prefix}{}", rule.key);
        let Some(value) = values.remove(&path) else { continue };
        match (key, value) {
            (KeyValue::Flag(key), Value::Flag(flag)) => *key = flag,
            (KeyValue::Count(key), Value::Count(count)) => *key = count,
            (KeyValue::Number(key), Value::Number(number)) => *key = number,
            (KeyValue::Vector(key) | KeyValue::Lengths(key), Value::Vector(vector)) => {
                *key = vector
            }
            (KeyValue::Spread(key), Value::Spread(it)) => *key = spread(it),
            (KeyValue::VectorSpread(key), Value::VectorSpread(it)) => *key = spread(it),
            (KeyValue::OptionalSpread(key), Value::Spread(it)) => *key = Some(spread(it)),
            (KeyValue::OptionalSpread(key), Value::Off) => *key = None,
            (KeyValue::Curve(key), Value::Curve(it)) => *key = it.restore(),
            (KeyValue::ColorCurve(key), Value::ColorCurve(it)) => *key = it.restore(),
            (KeyValue::OptionalCurve(key), Value::Curve(it)) => *key = Some(it.restore()),
            (KeyValue::OptionalCurve(key), Value::Off) => *key = None,
            (KeyValue::Blend(key), Value::Word(word)) => {
                let blend = BLENDS.into_iter().find(|&blend| blend_word(blend) == word);
                *key = blend.ok_or_else(|| impossible(&path))?;
            }
            (KeyValue::Collide(key), Value::Collide(it)) => *key = it,
            (KeyValue::Event(key), Value::Event(it)) => *key = it,
            (KeyValue::Name(key), Value::Word(name)) => *key = name,
            (KeyValue::File, Value::Off) => {}
            (KeyValue::File, Value::File(number)) => files.push((path, number)),
            (KeyValue::Table(table), Value::Off) => table.switch_off(),
            (KeyValue::Table(table), Value::On) => {
                read(table.switch_on(), &format!("{path}."), values, files)?
            }
            (KeyValue::Kinds(table), Value::Word(word)) => {
                let index = table.kinds().iter().position(|&kind| kind == word);
                table.set_kind(index.ok_or_else(|| impossible(&path))?);
                read(table.keys(), &format!("{path}."), values, files)?;
            }
            _ => return Err(impossible(&path)),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{base::image::Image, fire::flow::Flow};

    /// Gives every key a value of its own that is not its default, and returns how many there are.
    fn change(keys: Vec<LayerKey<'_>>, round: usize, next: &mut f32) -> usize {
        let mut count = keys.len();
        for LayerKey { value: (value, _), .. } in keys {
            *next += 1.0;
            let one = Spread::new(*next, 0.5);
            let three = Spread::new([*next, 1.0, 2.0], [3.0, 4.0, 5.0]);
            let curves = [
                Curve::Constant(one),
                Curve::linear(one, 7.0),
                Curve::Keys(vec![Key::new(0.5, one)]),
            ];
            match value {
                KeyValue::Flag(key) => *key = !*key,
                KeyValue::Count(key) => *key = *next as u32,
                KeyValue::Number(key) => *key = *next,
                KeyValue::Vector(key) | KeyValue::Lengths(key) => *key = three.mean,
                KeyValue::Collide(key) => *key = Collide::Die,
                KeyValue::Event(key) => *key = Event::Hit,
                KeyValue::Name(key) => *key = next.to_string(),
                KeyValue::Spread(key) => *key = one,
                KeyValue::OptionalSpread(key) => *key = Some(one),
                KeyValue::VectorSpread(key) => *key = three,
                KeyValue::Curve(key) => *key = curves[round % 3].clone(),
                KeyValue::OptionalCurve(key) => *key = Some(curves[round % 3].clone()),
                KeyValue::ColorCurve(key) => *key = Curve::linear(three, [9.0; 3]),
                KeyValue::Blend(key) => *key = BLENDS[round % BLENDS.len()],
                KeyValue::File => {}
                KeyValue::Table(table) => count += change(table.switch_on(), round, next),
                KeyValue::Kinds(table) => {
                    table.set_kind(round);
                    count += change(table.keys(), round, next);
                }
            }
        }
        count
    }

    #[test]
    fn no_key_is_left_out() {
        for round in 0..Shape::Point.kinds().len() {
            let mut layer = Layer { name: "all".into(), ..Layer::default() };
            let count = change(layer.keys(), round, &mut 1e4);
            layer.texture = Some(Arc::new(Image::new(1, 1, vec![[9; 4]]).unwrap()));
            layer.flow.as_mut().unwrap().table = Some(Flow::builtin("pool").unwrap());
            let mut files = Files::default();
            let saved = SavedLayer::of(&layer, &mut files).unwrap();
            assert_eq!(saved.keys.len(), count);
            assert_eq!(saved.restore(&files).unwrap(), layer);
        }
    }

    #[test]
    fn a_missing_key_has_its_default_and_an_unknown_one_is_refused() {
        let with = |path: &str| {
            let keys = Values::from([(path.into(), Value::Number(0.5))]);
            SavedLayer { name: "layer".into(), keys }.restore(&Files::default())
        };
        assert_eq!(with("taper").unwrap(), Layer { taper: 0.5, ..Layer::default() });
        assert!(with("sparkle").unwrap_err().to_string().contains("sparkle"));
        assert!(with("blend").unwrap_err().to_string().contains("blend"));
    }
}
