//! A layer's keys as the shaders take them: their values in a uniform buffer, a WGSL function that
//! reads each, and constants that compile away what a layer does not use.
//!
//! `turbulence.strength` is read by `key_turbulence_strength(id, at)`, and `HAS_TURBULENCE` says
//! whether its code is compiled. That may be so for a layer that lacks it: see `general.rs`. Where
//! zeros would not switch a key off, a function such as `has_bounce()` tells.

use super::{general, sampling};
use crate::{
    base::{layout::constant, limits::MAX_KEYS},
    fire::effect::{
        Layer,
        flat::{FlatKey, Form},
        keys::MOTION,
    },
};

/// The first key has no gap before it, so that word says whether a curve's start and end are drawn
/// independently. It is 0 for a key that is off.
const ONE_DRAW: f32 = 1.0;
const TWO_ENDS: f32 = 2.0;

/// The keys that the shaders can read.
pub(super) fn packed_keys(layer: &Layer) -> Vec<FlatKey> {
    layer.flat_keys().into_iter().filter(|key| !key.is_of_kind).collect()
}

fn name(key: &FlatKey) -> String {
    key.path.replace('.', "_")
}

/// Each key with its first row in the buffer. A row is a mean or a variance.
fn rows(keys: &[FlatKey]) -> impl Iterator<Item = (&FlatKey, usize)> {
    keys.iter().scan(0, |next, key| {
        let first = *next;
        *next += row_count(key);
        Some((key, first))
    })
}

fn row_count(key: &FlatKey) -> usize {
    match key.form {
        Form::Table => 0,
        Form::Plain | Form::Spread => 2,
        Form::Curve { .. } => 2 * MAX_KEYS,
    }
}

/// The contents of the `keys` buffer.
pub(super) fn buffer(layer: &Layer, keys: &[FlatKey]) -> Vec<[u32; 4]> {
    let mut values = vec![[0.0_f32; 4]; keys.iter().map(row_count).sum()];
    for (key, first) in rows(keys) {
        for (index, point) in key.values.iter().enumerate() {
            let gap = (point.at - key.values[index.saturating_sub(1)].at).max(1e-6);
            let ([x, y, z], [dx, dy, dz]) = (point.value.mean, point.value.variance);
            values[first + 2 * index] = [x, y, z, point.at];
            let has_two_ends = key.form == Form::Curve { has_two_ends: true };
            let draws = if has_two_ends { TWO_ENDS } else { ONE_DRAW };
            values[first + 2 * index + 1] =
                [dx, dy, dz, if index == 0 { draws } else { 1.0 / gap }];
        }
    }
    let steps = sampling::steps(layer, keys);
    [bytemuck::cast_slice(&values), bytemuck::cast_slice(&steps)].concat()
}

/// The constants of one layer for a pass that reads the keys for which `is_read` holds. Leaving
/// out the others lets more layers share a pipeline.
pub(super) fn layer_constants(
    keys: &[FlatKey],
    is_read: impl Fn(&FlatKey) -> bool,
    is_general: bool,
) -> String {
    let mut text = String::new();
    let varies = |key: &FlatKey| (0..3).any(|part| key.varies(part));
    for key in keys {
        let (name, is_read) = (name(key).to_uppercase(), is_read(key));
        let is_among = |always: &[&str]| is_general && always.contains(&&*key.path);
        if let Some(is_on) = key.is_on {
            text += &constant(
                &format!("HAS_{name}"),
                is_read && (is_on || is_among(&general::OPTIONS)),
            );
        }
        if let Form::Curve { .. } = key.form {
            let is_common = is_among(&general::CURVES);
            let count = (key.values.len() as u32).max(general::CURVE_KEYS * u32::from(is_common));
            text += &constant(&format!("{name}_KEYS"), count * u32::from(is_read));
            text += &constant(&format!("{name}_VARIES"), is_read && (is_common || varies(key)));
        }
    }
    let is_varying_force =
        |key: &FlatKey| is_force(key) && is_read(key) && (is_general || varies(key));
    text + &constant("FORCES_VARY", keys.iter().any(is_varying_force))
}

/// Whether it is a member of the WGSL struct `Forces`, which a particle keeps for life.
fn is_force(key: &FlatKey) -> bool {
    key.group == MOTION && matches!(key.form, Form::Plain | Form::Spread)
}

/// The `keys` buffer, and the functions that read it. They are the same for every layer.
pub(crate) fn declarations() -> String {
    let keys = packed_keys(&Layer::default());
    let value_rows: usize = keys.iter().map(row_count).sum();
    let step_rows = sampling::draw_count(&keys) / 4;
    let mut text = constant("TWO_ENDS", TWO_ENDS)
        + &constant("VALUE_ROWS", value_rows as u32)
        + &format!(
            "struct Keys {{ values: array<vec4f, {value_rows}>, steps: array<vec4u, {step_rows}> }}\n"
        );
    let (mut members, mut values) = (String::new(), Vec::new());
    for (key, row) in rows(&keys).filter(|(key, _)| key.form != Form::Table) {
        let name = name(key);
        let (kind, part) = if key.parts == 1 { ("f32", "x") } else { ("vec3f", "xyz") };
        let least = if key.bounds.min == 0.0 { "0.0" } else { "-1e30" };
        let most =
            if ["color", "alpha"].contains(&key.path.as_str()) { "layer.ceiling" } else { "1e30" };
        let upper = name.to_uppercase();
        let (parameters, value) = match (key.form, key.draw) {
            (Form::Curve { .. }, draw) => {
                let (varies, draw) =
                    draw.map_or(("false".into(), 0), |draw| (format!("{upper}_VARIES"), draw));
                let curve =
                    format!("Curve({row}u, {upper}_KEYS, {varies}, {draw}u, {}u)", key.parts);
                (
                    "id: Identity, at: f32",
                    format!("over_life(id, {curve}, at, vec2f({least}, {most}))"),
                )
            }
            (Form::Spread, Some(draw)) => {
                let varies = if key.group == MOTION { "FORCES_VARY" } else { "true" };
                ("id: Identity", format!("spread(id, {row}u, {varies}, {draw}u, {least})"))
            }
            _ => ("", format!("key_row({row}u)")),
        };
        text += &format!("fn key_{name}({parameters}) -> {kind} {{ return {value}.{part}; }}\n");
        if key.is_on.is_some() {
            let is_on = format!("HAS_{upper} && key_row({}u).w != 0.0", row + 1);
            text += &format!("fn has_{name}() -> bool {{ return {is_on}; }}\n");
        }
        if is_force(key) {
            members += &format!("{name}: {kind}, ");
            values.push(format!("key_{name}({})", if parameters.is_empty() { "" } else { "id" }));
        }
    }
    let values = values.join(", ");
    text + &format!(
        "struct Forces {{ {members}}}\nfn forces_of(id: Identity) -> Forces {{ return Forces({values}); }}\n"
    )
}
