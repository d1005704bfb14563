//! A user's own sprites, and the names of all sprites.

use std::{collections::BTreeMap, path::Path};

use super::{
    field::{Record, Rule, check_keys, field, read_fields, read_new},
    format::check_format,
    inputs::{Inputs, asked_at},
    keys::{AtlasKeys, AtlasOrPath},
    model::Atlas,
    node::{Node, Site},
    syntax,
    words::{choices, quoted},
};
use crate::base::{error::Result, files, image::Image, limits::MAX_SCENE_PIXELS};

/// The sprites that a scene can name: those of its own atlas, and the built-in ones.
#[derive(Clone, Copy)]
pub(super) struct Sprites<'a>(pub Option<&'a Atlas>);

impl Sprites<'_> {
    /// The name as the atlases spell it, which is in lower case.
    pub fn find(self, written: &str, site: &Site) -> Result<String> {
        let (name, builtin) = (written.to_lowercase(), Atlas::builtin());
        let atlases = self.0.into_iter().chain([&*builtin]);
        if atlases.clone().any(|atlas| atlas.sprites.contains_key(&name)) {
            return Ok(name);
        }
        // Names with dots are the parts of walls and actors, which no one means here.
        let names = atlases.flat_map(|atlas| atlas.sprites.keys());
        let known: Vec<_> =
            names.filter(|known| known.contains('.') == name.contains('.')).collect();
        let message = format!("there is no sprite called {}", quoted(written));
        Err(site.error_with(message, choices(written, &known)))
    }

    /// The empty name is no sprite.
    pub fn find_optional(self, written: Option<String>, site: &Site) -> Result<Option<String>> {
        written.filter(|name| !name.is_empty()).map(|name| self.find(&name, site)).transpose()
    }
}

/// Loads the `atlas` at `node`, of a scene in `folder`.
pub(super) fn load(
    atlas: AtlasOrPath,
    node: &Node,
    folder: &Path,
    inputs: &mut Inputs,
) -> Result<Atlas> {
    let path = match atlas {
        AtlasOrPath::Atlas(keys) => return cut(keys, node, folder, inputs),
        AtlasOrPath::Path(written) => inputs.find(folder, &written, &node.site)?,
    };
    let tree = files::read_text(&path).and_then(|text| syntax::parse(&path, &text));
    let tree = tree.map_err(|error| asked_at(&node.site, error))?;
    if tree.has("format") {
        check_format(&tree)?;
    }
    let keys = match tree.get("atlas") {
        Some(table) => {
            check_keys(&tree, "atlas file", &["format", "atlas"])?;
            read_new(table, Rule::new("atlas"))?
        }
        None => {
            let (mut keys, mut format) = (AtlasKeys::default(), 0_u32);
            let mut fields = keys.fields();
            fields.push(field("format", &mut format, ""));
            read_fields(&tree, "atlas", fields)?;
            keys
        }
    };
    cut(keys, tree.nearest("atlas"), path.parent().unwrap_or(folder), inputs)
}

fn cut(keys: AtlasKeys, node: &Node, folder: &Path, inputs: &mut Inputs) -> Result<Atlas> {
    let image = inputs.image(folder, &keys.image, &node.nearest("image").site)?;
    let (mut sprites, mut pixels) = (BTreeMap::new(), 0);
    for (sprite, entry) in keys.sprites.0.iter().zip(node.nearest("sprites").entries()) {
        let [x, y, width, height] = sprite.rect;
        let (site, name) = (&entry.value.nearest("rect").site, quoted(&entry.key));
        let (right, bottom) = (x + width * sprite.frames, y + height);
        if width == 0 || height == 0 {
            return Err(site.error(format!("sprite {name} has no width or no height")));
        }
        if right > image.width() || bottom > image.height() {
            return Err(site.error(format!(
                "a frame of sprite {name} is outside {}: it reaches ({right}, {bottom}), but the image is {}x{}",
                quoted(&keys.image),
                image.width(),
                image.height()
            )));
        }
        pixels += u64::from((right - x) * height);
        if pixels > MAX_SCENE_PIXELS {
            let limit = MAX_SCENE_PIXELS;
            return Err(
                site.error(format!("the sprites are above the limit of {limit} pixels in all"))
            );
        }
        let frames =
            (0..sprite.frames).map(|frame| crop(&image, [x + frame * width, y, width, height]));
        sprites.insert(entry.key.to_lowercase(), frames.collect::<Result<_>>()?);
    }
    Ok(Atlas { pixels_per_metre: keys.pixels_per_metre, sprites })
}

fn crop(image: &Image, [x, y, width, height]: [u32; 4]) -> Result<Image> {
    let rows = image.pixels().chunks(image.width() as usize).skip(y as usize).take(height as usize);
    let pixels = rows.flat_map(|row| &row[x as usize..][..width as usize]);
    Image::new(width, height, pixels.copied().collect())
}
