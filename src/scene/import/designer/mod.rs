//! Particle Designer emitters: container, then fields, then a layer, then the text of a scene.

mod blend;
mod container;
mod convert;
mod emission;
mod engine;
mod fields;
mod framing;
mod pool;
mod random;
mod sprite;
mod texture;
mod write;

use std::path::Path;

use super::imported::{Imported, Options};
use crate::{base::error::Result, fire::effect::Layer};

pub(super) fn import(path: &Path, options: &Options) -> Result<Imported> {
    let mut fields = container::read(path)?;
    let mut layer = Layer { axis: [0.0, 0.0, 1.0], display: true, ..Layer::default() };
    let cap = emission::apply(&mut fields, &mut layer)?;
    convert::apply(&mut fields, options, &mut layer)?;
    let source_factor = blend::apply(&mut fields, &mut layer)?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    // A bare TOML key is ASCII.
    let name = slug(&stem.replace(|c: char| !c.is_ascii(), " "));
    let texture = texture::find(&mut fields)?;
    let texture_file = texture.as_ref().and_then(|texture| texture.file.clone());
    let texture = texture.map(|texture| {
        let wanted =
            options.texture_name.clone().unwrap_or_else(|| format!("{}-texture", slug(&stem)));
        let name = texture_name(&wanted, &texture.own_name);
        (name, sprite::as_drawn(texture, fields.engine, source_factor))
    });
    let toml = write::scene(&write::Scene {
        source: &path.file_name().unwrap_or_default().to_string_lossy(),
        name: &name,
        texture: texture.as_ref().map(|(name, _)| name.as_str()),
        time: emission::moment(&layer),
        view: framing::view(&layer),
        layers: &emission::within_cap(layer, cap),
    });
    Ok(Imported { toml, texture, texture_file, warnings: fields.into_warnings() })
}

/// A word that is safe as a file name.
fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    slug.truncate(slug.floor_char_boundary(100));
    if slug.is_empty() { "imported".into() } else { slug }
}

/// A bare PNG name after `wanted` that is not `taken`, even where letter case is ignored.
fn texture_name(wanted: &str, taken: &str) -> String {
    let bare = texture::last_component(wanted);
    let stem = match bare.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("png") => stem,
        _ => bare,
    };
    // What no system refuses in a file name is kept, so that different scenes get different textures.
    let stem = stem.replace(|c: char| c.is_control() || r#"<>:"|?*"#.contains(c), "-");
    let stem = stem[..stem.floor_char_boundary(200)].trim_matches(['.', ' ', '-']);
    let stem = if stem.is_empty() { "imported" } else { stem };
    let name = format!("{stem}.png");
    if name.eq_ignore_ascii_case(taken) { format!("{stem}-2.png") } else { name }
}
