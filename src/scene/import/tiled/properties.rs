//! Custom properties, by names in any letter case. All of them arrive as strings.

use std::collections::BTreeMap;

use tiled::PropertyValue;

use crate::scene::import::text::{self, quoted};

/// Errors are whole sentences that name the property, but not its owner.
#[derive(Default)]
pub(super) struct Properties<'a>(BTreeMap<String, &'a str>);

impl<'a> Properties<'a> {
    /// Later sets override earlier ones.
    pub fn new(sets: impl IntoIterator<Item = &'a tiled::Properties>) -> Self {
        let mut all = BTreeMap::new();
        for set in sets {
            // Sorted, so that names that differ only in case give the same result every time.
            for (name, value) in set.iter().collect::<BTreeMap<_, _>>() {
                if let PropertyValue::StringValue(value) = value {
                    all.insert(name.to_lowercase().replace(['-', ' '], "_"), value.as_str());
                }
            }
        }
        Self(all)
    }

    /// Each name that seems to be a slip for one of `keys`, with that key. Any other name may be
    /// the game's own.
    pub fn slips<'k>(&self, keys: &[&'k str]) -> impl Iterator<Item = (&str, &'k str)> {
        self.0.keys().filter(|name| name.len() < 20).filter_map(|name| {
            let key = keys.iter().find(|key| strsim::damerau_levenshtein(key, name) == 1)?;
            Some((name.as_str(), *key))
        })
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.0.get(name).copied().filter(|value| !value.is_empty())
    }

    pub fn parsed<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        self.text(name).map(parse).transpose().map_err(|why| format!("the property `{name}` {why}"))
    }

    pub fn number(&self, name: &str, default: f32) -> Result<f32, String> {
        Ok(self.parsed(name, text::number)?.map_or(default, |number| number as f32))
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool, String> {
        Ok(self.parsed(name, text::boolean)?.unwrap_or(default))
    }

    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>, String> {
        self.parsed(name, |written| {
            let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(written));
            found.map(|&(_, choice)| choice).ok_or_else(|| {
                let words: Vec<_> = choices.iter().map(|&(word, _)| word).collect();
                format!("must be one of {}, not {}", words.join(", "), quoted(written))
            })
        })
    }
}
