//! A layer's keys as one list of numbers, which the check and the GPU's packing walk through.

use super::{
    keys::{KeyValue, Keys, LayerKey},
    layer::Layer,
    value::{Curve, Key, Spread},
};
use crate::base::bounds::Bounds;

pub(crate) struct FlatKey {
    /// Such as `turbulence.size`.
    pub path: String,
    pub group: &'static str,
    pub bounds: Bounds,
    pub draw: Option<u32>,
    /// Whether it is switched on; `None` unless it can be off.
    pub is_on: Option<bool>,
    /// False if it, or its table, is off.
    pub is_in_use: bool,
    /// Whether it belongs to one kind of its table alone.
    pub is_of_kind: bool,
    pub form: Form,
    /// 1 for a number, whose value is then repeated, and 3 for a vector.
    pub parts: u32,
    /// Several for a curve, and none if it is off.
    pub values: Vec<Key<[f32; 3]>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Table,
    Plain,
    Spread,
    /// `has_two_ends` if its start and its end are drawn independently.
    Curve {
        has_two_ends: bool,
    },
}

impl FlatKey {
    /// Whether particles differ in one part of it.
    pub fn varies(&self, part: usize) -> bool {
        self.values.iter().any(|key| key.value.variance[part] != 0.0)
    }
}

impl Layer {
    /// Every layer gives the same list of keys, but for those of its kind of shape.
    pub(crate) fn flat_keys(&self) -> Vec<FlatKey> {
        let mut flat = Vec::new();
        flatten(self.clone().keys(), None, &mut flat);
        flat
    }
}

type Numbers = (Form, u32, Vec<Key<[f32; 3]>>);

fn widen(spread: Spread<f32>) -> Spread<[f32; 3]> {
    Spread::new([spread.mean; 3], [spread.variance; 3])
}

fn single(form: Form, parts: u32, value: Option<Spread<[f32; 3]>>) -> Numbers {
    (form, parts, value.map(|value| Key { at: 0.0, value }).into_iter().collect())
}

fn curve<T: Copy + Default>(
    curve: Option<&Curve<T>>,
    parts: u32,
    widen: fn(Spread<T>) -> Spread<[f32; 3]>,
) -> Numbers {
    let keys = curve.into_iter().flat_map(Curve::to_keys);
    let form = Form::Curve { has_two_ends: matches!(curve, Some(Curve::Linear { .. })) };
    (form, parts, keys.map(|key| Key { at: key.at, value: widen(key.value) }).collect())
}

fn flatten(keys: Vec<LayerKey<'_>>, table: Option<&FlatKey>, flat: &mut Vec<FlatKey>) {
    for LayerKey { rule, value: (value, draw), notes, .. } in keys {
        let (mut is_on, mut is_of_kind, mut inner) = (None, false, Vec::new());
        let (form, parts, values) = match value {
            KeyValue::Flag(_)
            | KeyValue::Blend(_)
            | KeyValue::Collide(_)
            | KeyValue::Event(_)
            | KeyValue::Name(_)
            | KeyValue::File => continue,
            KeyValue::Count(&mut count) => single(Form::Plain, 1, Some([count as f32; 3].into())),
            KeyValue::Number(&mut number) => single(Form::Plain, 1, Some([number; 3].into())),
            KeyValue::Vector(&mut vector) | KeyValue::Lengths(&mut vector) => {
                single(Form::Plain, 3, Some(vector.into()))
            }
            KeyValue::Spread(&mut spread) => single(Form::Spread, 1, Some(widen(spread))),
            KeyValue::VectorSpread(&mut spread) => single(Form::Spread, 3, Some(spread)),
            KeyValue::OptionalSpread(spread) => {
                is_on = Some(spread.is_some());
                single(Form::Spread, 1, spread.map(widen))
            }
            KeyValue::Curve(numbers) => curve(Some(numbers), 1, widen),
            KeyValue::ColorCurve(colors) => curve(Some(colors), 3, |color| color),
            KeyValue::OptionalCurve(numbers) => {
                is_on = Some(numbers.is_some());
                curve(numbers.as_ref(), 1, widen)
            }
            KeyValue::Table(optional) => {
                is_on = Some(optional.is_on());
                inner = optional.switch_on();
                single(Form::Table, 0, None)
            }
            KeyValue::Kinds(kinds) => {
                (is_of_kind, inner) = (true, kinds.keys());
                single(Form::Table, 0, None)
            }
        };
        let mut key = FlatKey {
            path: rule.key.into(),
            group: notes.group.unwrap_or_default(),
            bounds: rule.bounds,
            draw,
            is_on,
            is_in_use: is_on != Some(false),
            is_of_kind,
            form,
            parts,
            values,
        };
        if let Some(table) = table {
            key.path = format!("{}.{}", table.path, key.path);
            (key.group, key.is_of_kind) = (notes.group.unwrap_or(table.group), table.is_of_kind);
            if table.is_on == Some(false) {
                key.is_in_use = false;
                key.values.clear();
                key.is_on = key.is_on.map(|_| false);
            }
        }
        flatten(inner, Some(&key), flat);
        flat.push(key);
    }
}
