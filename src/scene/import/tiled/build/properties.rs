//! The custom properties that reach a layer, a tile or an object.

use crate::scene::import::{text, tiled::model::PropertyMap};

/// Errors are whole sentences that name the property, but not its owner.
pub(super) struct Properties<'a>(Vec<&'a PropertyMap>);

impl<'a> Properties<'a> {
    /// Later maps override earlier ones.
    pub fn new(maps: impl IntoIterator<Item = &'a PropertyMap>) -> Self {
        Self(maps.into_iter().collect())
    }

    /// Each name that seems to be a slip for one of `keys`, with that key. Any other name may be
    /// the game's own.
    pub fn slips<'k>(&self, keys: &[&'k str]) -> impl Iterator<Item = (&str, &'k str)> {
        // A template lends its properties to every instance, so this must stay quick.
        const MOST: usize = 100;
        self.0.iter().flat_map(|map| map.keys().take(MOST)).filter_map(|name| {
            let mut near = keys.iter().filter(|key| key.len().abs_diff(name.len()) <= 1);
            Some((name.as_str(), *near.find(|key| strsim::osa_distance(key, name) == 1)?))
        })
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        let value = self.0.iter().rev().find_map(|map| map.get(name))?;
        Some(value.as_str()).filter(|value| !value.is_empty())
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
        self.parsed(name, |written| text::choice(written, choices))
    }
}
