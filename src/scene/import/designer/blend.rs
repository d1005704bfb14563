//! A pair of OpenGL blend factors as one of our blends.

use super::fields::Fields;
use crate::{
    base::error::Result,
    fire::effect::{Blend, Layer},
};

const ZERO: i32 = 0;
const ONE: i32 = 1;
const SOURCE_COLOR: i32 = 768;
const ONE_MINUS_SOURCE_COLOR: i32 = 769;
const SOURCE_ALPHA: i32 = 770;
const ONE_MINUS_SOURCE_ALPHA: i32 = 771;
const TARGET_ALPHA: i32 = 772;
const ONE_MINUS_TARGET_ALPHA: i32 = 773;
const ONE_MINUS_TARGET_COLOR: i32 = 775;
const SOURCE_ALPHA_SATURATED: i32 = 776;

/// What a fragment's colour is multiplied by as it is blended, as far as its texture is concerned.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SourceFactor {
    /// Its alpha.
    Alpha,
    /// Its alpha, unless the texture is premultiplied: engines treat the pair 1, 771 so.
    Over,
    /// Something that has no alpha in it.
    Other,
}

/// Sets the blend of `layer`. The factors also decide whether the particle's alpha counts.
pub(super) fn apply(fields: &mut Fields, layer: &mut Layer) -> Result<SourceFactor> {
    let source = factor(fields, "blendFuncSource", SOURCE_ALPHA)?;
    let target = factor(fields, "blendFuncDestination", ONE)?;
    let (blend, uses_alpha) = match (source, target) {
        (SOURCE_ALPHA, ONE) => (Blend::Add, true),
        (ONE, ONE) => (Blend::Add, false),
        // Engines take a source factor of one here as a wish to premultiply the colour too.
        (SOURCE_ALPHA | ONE, ONE_MINUS_SOURCE_ALPHA) => (Blend::Alpha, true),
        (ONE_MINUS_TARGET_COLOR, ONE) | (ONE, ONE_MINUS_SOURCE_COLOR) => (Blend::Screen, false),
        _ => {
            let (nearest, name) = match (source, target) {
                (ONE_MINUS_TARGET_COLOR, _) | (_, ONE_MINUS_SOURCE_COLOR) => {
                    (Blend::Screen, "screen")
                }
                (_, ONE) => (Blend::Add, "add"),
                _ => (Blend::Alpha, "alpha"),
            };
            let rest = format!(
                "and `blendFuncDestination` make a blend that has no equal here; `{name}` is used"
            );
            fields.warn("blendFuncSource", &rest);
            (nearest, true)
        }
    };
    layer.blend = blend;
    if !uses_alpha {
        layer.alpha = 1.0.into();
    }
    Ok(match source {
        SOURCE_ALPHA => SourceFactor::Alpha,
        _ if uses_alpha => SourceFactor::Over,
        _ => SourceFactor::Other,
    })
}

/// The factor as it acts on an opaque target.
fn factor(fields: &mut Fields, key: &str, default: i32) -> Result<i32> {
    Ok(match fields.optional(key)?.map_or(default, |code| code as i32) {
        TARGET_ALPHA => ONE,
        ONE_MINUS_TARGET_ALPHA | SOURCE_ALPHA_SATURATED => ZERO,
        code @ (ZERO | ONE | SOURCE_COLOR..=ONE_MINUS_TARGET_COLOR) => code,
        code => {
            fields.warn(key, &format!("is {code}, which is not a blend factor; {default} is used"));
            default
        }
    })
}
