//! Drawing a layer as a thin surface.

use super::{
    keys::{key, keys},
    motion::Force,
};
use crate::base::bounds::Bounds;

keys! {
    /// Draws a layer as the thin sheet that its particles lie on, as a real flame is. Each particle
    /// measures the gap to its neighbours, grows to close it, and shines for the area that it stands
    /// for. `alpha` and the depth of `soot` are then those of one sheet seen face on, whatever the rate.
    ///
    /// The layer needs a `rate`, and a shape that is a curve: a `ring`, a `line`, `sheets`, a mesh's
    /// `patches` or an image's `outline`. A variance of place or motion would scatter the sheet.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Sheet {
        keys:
        /// The most that a particle grows, as a multiple of `size`. Stretched farther, the sheet tears.
        growth: f32 = 4.0, key().within(Bounds::new(1.0, 32.0)).slider(1.0, 8.0);
    }
}

/// A particle is this many times as wide as the gap that it closes.
pub(crate) const GAPS_A_WIDTH: f32 = 4.6;

impl Sheet {
    /// The area that a particle of `size` shines for, if it stands for `area` of the sheet. Its twin
    /// is in `particle.wgsl`.
    pub(crate) fn shining_area(self, area: f32, size: f32) -> f32 {
        let largest = (self.growth * size / GAPS_A_WIDTH).powi(2).max(1e-20);
        area * (2.0 - 2.0 * area / largest).clamp(0.0, 1.0)
    }
}

/// Particles find their neighbours where the step has left them.
pub(super) const SHEET: Force<Option<Sheet>> =
    Force { acceleration: None, needs_steps: Option::is_some, bound: |_, _| {} };
