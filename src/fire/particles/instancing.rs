//! Drawing many layers in one dispatch.
//!
//! Layers that differ only in their numbers run the same shaders. When there are many, they share a
//! pool, and each particle reads its layer's numbers from a table instead of a uniform buffer.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    mem::offset_of,
    sync::Arc,
};

use super::{
    layout::{FlowParams, LayerParams, Wave},
    params::Constants,
};
use crate::{
    base::layout::constant,
    fire::effect::{Blend, Layer},
};

/// The table is slower to read, so fewer layers than this keep their own dispatches.
pub(crate) const FEWEST_INSTANCES: u32 = 8;

/// The same for layers that can share a dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Signature(u64);

impl Signature {
    /// `None` if the layer has a table or a texture of its own, or must be drawn in its turn.
    pub(super) fn new(
        layer: &Layer,
        constants: &Constants,
        [has_surface, is_general]: [bool; 2],
    ) -> Option<Self> {
        let has_tables = has_surface || layer.parent.is_some() || layer.texture.is_some();
        let is_summed = matches!(layer.blend, Blend::Add | Blend::Smoke | Blend::Haze);
        (is_summed && !layer.display && !has_tables).then(|| {
            let flow = layer.advection().map(|(_, flow)| Arc::as_ptr(flow));
            let shaders = [&constants.birth, &constants.step, &constants.look];
            let mut hasher = DefaultHasher::new();
            // General shaders may round differently, so a pool must not mix the two kinds.
            (shaders, is_general, layer.blend as u32, flow).hash(&mut hasher);
            Self(hasher.finish())
        })
    }
}

// `choose_layer` reads the fields that come before these, and those of a flow and a wave, by hand.
const _: () = assert!(offset_of!(LayerParams, sheet_areas) == 8 * 16);
const _: () = assert!(offset_of!(FlowParams, _padding) == 52 && offset_of!(Wave, _padding) == 36);

/// Where the parts of a layer start in the table.
pub(crate) fn declarations() -> String {
    let starts = [
        ("SHEET_AREAS", offset_of!(LayerParams, sheet_areas)),
        ("FLOW", offset_of!(LayerParams, flow)),
        ("SWIRLS", offset_of!(LayerParams, swirls)),
        ("WRINKLES", offset_of!(LayerParams, wrinkles)),
        ("FLICKERS", offset_of!(LayerParams, flickers)),
        ("PUFFS", offset_of!(LayerParams, puffs)),
        ("GUSTS", offset_of!(LayerParams, gusts)),
        ("KEYS", size_of::<LayerParams>()),
    ];
    starts.map(|(name, byte)| constant(&format!("{name}_TEXEL"), byte as u32 / 16)).concat()
}
