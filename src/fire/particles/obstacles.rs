//! Which colliders a fire's particles can reach.

use std::sync::Arc;

use super::{plan::LayerPlan, trail::sweep};
use crate::{
    base::aabb::Aabb,
    fire::{Fire, Fires, effect::Collide, history::History},
};

/// Bounds allow for particles this many times their size.
pub(super) const ROOM_TO_GROW: f32 = 2.0;

impl LayerPlan {
    /// Whether it, or an ancestor, heeds colliders.
    pub(super) fn is_deflected(&self) -> bool {
        self.collide != Collide::Off || self.parent.as_ref().is_some_and(|p| p.is_deflected())
    }
}

/// The history of a fire at `time`, as far back as `plans` need, with its colliders.
pub(crate) fn history_of<'a>(
    (fires, fire): (&Fires, &Fire),
    (time, earlier): (f64, Option<&History>),
    plans: impl Iterator<Item = &'a Arc<LayerPlan>> + Clone,
) -> History {
    let count = plans.clone().map(|plan| plan.history_ticks()).max().unwrap_or(0);
    let mut history = History::new((fires, fire), (time, count), earlier);
    // A local fire's particles are not where they were in the world, so they meet nothing.
    let extents =
        plans.filter(|plan| plan.is_deflected() && !fire.emitter.local).filter_map(|plan| {
            let sweep = sweep(&history, plan.history_ticks(), plan.bounds.launch_in(&history))?;
            Some([
                plan.bounds.extent(&sweep, ROOM_TO_GROW),
                plan.bounds.deflected(&sweep, ROOM_TO_GROW),
            ])
        });
    if let Some(extents) = extents.reduce(|a, b| [0, 1].map(|kind| Aabb::union(a[kind], b[kind]))) {
        history.find_colliders((fires, fire), (time, count), extents);
    }
    history
}
