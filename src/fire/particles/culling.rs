//! Culling at birth, for the layers of an effect that are opaque.
//!
//! Such a layer shows only its outline and its skin, so it looks much the same with fewer particles
//! that are each denser. A birth's importance is the area that the layer covers over the particles
//! that share it. The layer's traced paths give that before anything is born.

use std::sync::Arc;

use super::plan::LayerPlan;
use crate::fire::{Detail, Importance};

/// From this mean optical depth on, a layer is opaque.
const OPAQUE: f64 = 1.5;
/// No layer is thinned to fewer particles than this, or to a smaller share.
const FEWEST_PARTICLES: f64 = 5000.0;
const LEAST_SHARE: f64 = 1.0 / 16.0;

/// The particles that a layer has alive at most, and the importance of each if it is opaque.
fn measure(plan: &LayerPlan) -> Option<[f64; 2]> {
    let particles = plan.particles;
    let area = f64::from(plan.bounds.bulk[0] * plan.bounds.bulk[1]);
    let depth = particles * f64::from(plan.absorbing_area) / area;
    (depth >= OPAQUE).then(|| [particles, area / particles])
}

/// The share of its births that culling leaves to `plan`, which is one of an effect's `plans`.
pub(super) fn born_share(plan: &LayerPlan, plans: &[Arc<LayerPlan>], detail: &Detail) -> f64 {
    let is_on =
        detail.cull > 0.0 && matches!(detail.importance, Importance::Both | Importance::Visual);
    let Some([particles, own]) = is_on.then(|| measure(plan)).flatten() else { return 1.0 };
    let greatest = plans.iter().filter_map(|plan| Some(measure(plan)?[1])).fold(own, f64::max);
    // A share in full proportion to importance would blur the sheets of a flame.
    let kept = 1.0 - f64::from(detail.cull);
    let share = kept * (own / greatest).sqrt().max(kept * kept);
    // Only whole octaves stay evenly spaced.
    let least = LEAST_SHARE.max(FEWEST_PARTICLES / particles);
    share.max(least).log2().ceil().exp2().min(1.0)
}
