//! An emitter's settings by name, whichever container they came in.

use std::{
    collections::BTreeMap,
    ops::Range,
    path::{Path, PathBuf},
};

use super::engine::Engine;
use crate::{
    base::error::{Diagnostic, Result, quoted},
    fire::effect::Spread,
    scene::import::text,
};

/// Real emitters have about 55.
const MAX_FIELDS: usize = 256;
/// Keeps every product and square of the settings finite.
const MAX_NUMBER: f64 = 1e6;

pub(super) struct Field {
    /// As the file spells it.
    pub name: String,
    /// Numbers and booleans too, as XML has them; `None` is a list or the like.
    pub value: Option<String>,
    pub span: Option<Range<usize>>,
}

/// Keys are the plist's, in any letter case. Those never asked for are reported at the end.
pub(super) struct Fields {
    path: PathBuf,
    /// The text that spans point into.
    source: String,
    pub engine: Engine,
    /// Each with whether it has been asked for.
    fields: BTreeMap<String, (Field, bool)>,
    warnings: Vec<Diagnostic>,
}

impl Fields {
    pub fn new(path: &Path, source: &str, engine: Engine) -> Self {
        Self {
            path: path.into(),
            source: source.into(),
            engine,
            fields: BTreeMap::new(),
            warnings: Vec::new(),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn insert(&mut self, key: &str, field: Field) -> Result<()> {
        if self.fields.len() + self.warnings.len() >= MAX_FIELDS {
            let message = format!("not an emitter: it has more than {MAX_FIELDS} keys");
            return Err(Diagnostic::new(message).in_file(&self.path).into());
        }
        let key = key.trim().to_ascii_lowercase();
        let differs = self.fields.get(&key).is_some_and(|(old, _)| old.value != field.value);
        self.fields.insert(key.clone(), (field, false));
        if differs {
            self.warn(&key, "is given twice; the last value is used");
        }
        Ok(())
    }

    pub fn has(&self, key: &str) -> bool {
        self.fields.contains_key(&key.to_ascii_lowercase())
    }

    /// Marks keys as known, though they have no bearing on the effect.
    pub fn ignore(&mut self, keys: &[&str]) {
        for key in keys {
            if let Some((_, asked)) = self.fields.get_mut(&key.to_ascii_lowercase()) {
                *asked = true;
            }
        }
    }

    fn parsed<T>(
        &mut self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        self.ignore(&[key]);
        let Some((field, _)) = self.fields.get(&key.to_ascii_lowercase()) else { return Ok(None) };
        let value = field.value.as_deref().ok_or_else(|| "must be a single value".to_owned());
        Ok(Some(value.and_then(parse).map_err(|cause| self.fault(key, &cause))?))
    }

    pub fn text(&mut self, key: &str) -> Result<String> {
        Ok(self.parsed(key, |text| Ok(text.trim().to_owned()))?.unwrap_or_default())
    }

    pub fn flag(&mut self, key: &str) -> Result<bool> {
        Ok(self.parsed(key, text::boolean)?.unwrap_or(false))
    }

    pub fn optional(&mut self, key: &str) -> Result<Option<f32>> {
        self.parsed(key, |text| match text::number(text)? {
            number if number.abs() <= MAX_NUMBER => Ok(number as f32),
            _ => Err(format!("is beyond the limit of ±{MAX_NUMBER}")),
        })
    }

    pub fn number(&mut self, key: &str) -> Result<f32> {
        Ok(self.optional(key)?.unwrap_or(0.0))
    }

    /// Drops the fraction of the number at `key`.
    pub fn truncate(&mut self, key: &str) -> Result<()> {
        let whole = self.number(key)?.trunc();
        if let Some((field, _)) = self.fields.get_mut(&key.to_ascii_lowercase()) {
            field.value = Some(whole.to_string());
        }
        Ok(())
    }

    /// A negative variance means the same as a positive one.
    pub fn spread(&mut self, mean: &str, variance: &str) -> Result<Spread<f32>> {
        let spread = Spread::new(self.number(mean)?, self.number(variance)?.abs());
        if f64::from(spread.mean.abs() + spread.variance) > MAX_NUMBER {
            let rest = format!("and its variance reach beyond the limit of ±{MAX_NUMBER}");
            return Err(self.fault(mean, &rest).into());
        }
        Ok(spread)
    }

    /// A quantity that is clamped at 0, and whose mean in a scene cannot be below that.
    pub fn amount(&mut self, mean: &str, variance: &str) -> Result<Spread<f32>> {
        let spread = self.spread(mean, variance)?;
        if spread.mean >= 0.0 {
            return Ok(spread);
        }
        self.warn(mean, "is negative; 0 is used, with a variance that keeps the largest value");
        Ok(Spread::new(0.0, spread.max().max(0.0)))
    }

    /// A sentence that starts with `key`, and points at it.
    pub fn fault(&self, key: &str, rest: &str) -> Diagnostic {
        let field = self.fields.get(&key.to_ascii_lowercase()).map(|(field, _)| field);
        let name = quoted(field.map_or(key, |field| &field.name));
        let fault = Diagnostic::new(format!("{name} {rest}")).in_file(&self.path);
        let Some(span) = field.and_then(|field| field.span.clone()) else { return fault };
        let mut fault = fault.at(&self.source, span);
        // A line that holds a whole texture helps nobody.
        fault.place.take_if(|place| place.text.len() > 400);
        fault
    }

    pub fn warn(&mut self, key: &str, rest: &str) {
        self.warnings.push(self.fault(key, rest));
    }

    pub fn into_warnings(mut self) -> Vec<Diagnostic> {
        let unknown = self.fields.iter().filter(|(_, (_, asked))| !asked);
        let unknown: Vec<_> =
            unknown.map(|(key, _)| self.fault(key, "is not a known key, and is ignored")).collect();
        self.warnings.extend(unknown);
        self.warnings
    }
}
