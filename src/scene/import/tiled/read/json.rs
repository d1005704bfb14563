//! A JSON tree that suits maps. `serde_json::Value` takes 72 bytes for each cell of a layer, and
//! has no limit on the number of values.

use std::{cell::Cell, fmt, path::Path};

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::{
    base::error::Result,
    scene::import::{text::json_fault, tiled::model::MAX_CELLS},
};

/// Values in one file, apart from the cells of layers.
const MAX_VALUES: usize = 4_000_000;

pub(super) enum Json {
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    /// A list of nothing but 32-bit integers. A negative one has its top bit set.
    Integers(Vec<u32>),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let mut parser = serde_json::Deserializer::from_str(text);
        let tree = Builder { values: &Cell::new(0), cells: &Cell::new(0) }.deserialize(&mut parser);
        let tree = tree.and_then(|tree| parser.end().map(|()| tree));
        Ok(tree.map_err(|error| json_fault(path, text, &error))?)
    }

    pub fn entries(&self) -> &[(String, Json)] {
        if let Self::Object(entries) = self { entries } else { &[] }
    }

    /// The value of the key `name`, in any letter case, unless it is null.
    pub fn get(&self, name: &str) -> Option<&Json> {
        let (_, value) = self.entries().iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value).filter(|value| !matches!(value, Self::Null))
    }

    /// A single value, spelt as in XML.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Bool(flag) => Some(flag.to_string()),
            Self::Number(number) => Some(number.to_string()),
            Self::String(text) => Some(text.trim().into()),
            _ => None,
        }
    }

    pub fn integer(&self) -> Option<u32> {
        let &Self::Number(number) = self else { return None };
        let fits = number.fract() == 0.0 && (i32::MIN.into()..=u32::MAX.into()).contains(&number);
        fits.then_some(number as i64 as u32)
    }
}

/// Builds a tree, and counts what has gone into it.
#[derive(Clone, Copy)]
struct Builder<'a> {
    values: &'a Cell<usize>,
    cells: &'a Cell<usize>,
}

impl Builder<'_> {
    fn count<E: de::Error>(self, values: usize, cells: usize) -> Result<(), E> {
        for (total, more, limit, unit) in
            [(self.values, values, MAX_VALUES, "values"), (self.cells, cells, MAX_CELLS, "cells")]
        {
            total.update(|total| total + more);
            if total.get() > limit {
                return Err(E::custom(format!("it has more than the limit of {limit} {unit}")));
            }
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Json;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Json, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json, E> {
        Ok(Json::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        Ok(Json::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::String(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        let (mut integers, mut list) = (Vec::new(), Vec::new());
        while let Some(item) = items.next_element_seed(self)? {
            if let Some(integer) = item.integer().filter(|_| list.is_empty()) {
                self.count(0, 1)?;
                integers.push(integer);
            } else {
                self.count(integers.len() + 1, 0)?;
                list.extend(integers.drain(..).map(|integer| Json::Number(integer.into())));
                list.push(item);
            }
        }
        Ok(if list.is_empty() { Json::Integers(integers) } else { Json::List(list) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key()? {
            self.count(1, 0)?;
            entries.push((key, map.next_value_seed(self)?));
        }
        Ok(Json::Object(entries))
    }
}
