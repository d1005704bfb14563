//! How the pool of a child layer is brought forward.
//!
//! All the children of one particle get their slots when it is born. Each slot then follows the
//! parent, by the parent's own shaders, until its event, and from there on holds the child. So a
//! child needs nothing from its parent's pool, and neither thinning nor seeking can part them.

use std::sync::Arc;

use super::{layout::Lineage, plan::LayerPlan, sampling::mix};
use crate::fire::effect::Event;

/// The birth and step passes of one generation, which all run on the youngest's pool.
pub(crate) struct Stage<'a> {
    pub plan: &'a LayerPlan,
    pub birth: &'a Arc<str>,
    pub step: &'a Arc<str>,
    pub lineage: Lineage,
}

impl LayerPlan {
    /// Its first ancestor, or itself.
    pub fn root(&self) -> &Self {
        self.parent.as_deref().map_or(self, Self::root)
    }

    /// From its first ancestor to itself.
    pub fn stages(&self) -> Vec<Stage<'_>> {
        let mut chain: Vec<&Self> =
            std::iter::successors(Some(self), |plan| plan.parent.as_deref()).collect();
        chain.reverse();
        let stage = |(generation, &plan): (usize, &&'_ Self)| {
            let child = chain.get(generation + 1);
            let on = child.and_then(|child| child.layer().parent.as_ref()).map(|parent| parent.on);
            let rate = child.map_or(1.0, |child| child.layer().rate.mean);
            Lineage {
                generation: generation as u32,
                group: self.group,
                slots_each: self.group / plan.group,
                salt: if generation == 0 { 0 } else { mix(1, plan.index as u64) },
                event: on.unwrap_or(Event::Life) as u32,
                children: child.map_or(1, |child| child.group / plan.group),
                ticks_apart: (rate * plan.params.tick_seconds).max(1e-9).recip(),
                _padding: 0,
            }
        };
        let lineages: Vec<_> = chain.iter().enumerate().map(stage).collect();
        let stages = chain.into_iter().zip(lineages).map(|(plan, lineage)| {
            let constants = &plan.constants;
            let [birth, step] = match &constants.as_ancestor {
                Some(ancestor) if plan.id != self.id => ancestor.each_ref(),
                _ => [&constants.birth, &constants.step],
            };
            Stage { plan, birth, step, lineage }
        });
        stages.collect()
    }
}
