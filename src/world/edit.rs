//! Taking in an edited scene without walking its actors from time 0 again.

use std::sync::Arc;

use super::state::World;
use crate::{
    base::error::Result,
    fire::{Emitter, Keyframes},
    game::grid::Grid,
    scene::Scene,
};

impl World {
    /// Becomes the world of an edited `scene` at the present time. It keeps its viewpoint and the
    /// host's art, and what was done to its fires is undone. On an error nothing changes.
    ///
    /// Actors stay where they are, with their orders, unless the map's size or the tick rate has
    /// changed. It returns false if the edit might have made them walk otherwise. They then go on as
    /// before it, and only [`World::new`] shows where they would be.
    pub fn edit(&mut self, scene: &Scene) -> Result<bool> {
        let mut edited = Self::new(scene)?;
        let has_actors = edited.crowd().is_some_and(|crowd| !crowd.actors().is_empty());
        if spreads_alike(&self.scene, scene) {
            edited.wildfire.clone_from(&self.wildfire);
        }
        // Only the spreading fire can fail here, so it goes before anything is taken.
        let fresh = edited.timeline.take();
        edited.seek(self.time())?;
        let extent = |grid: &Grid| (grid.origin(), grid.width(), grid.height());
        let stage = |scene: &Scene| (scene.grid().map(extent), scene.settings.tick_rate);
        let kept =
            self.timeline.take().filter(|_| has_actors && stage(&self.scene) == stage(scene));
        edited.timeline = fresh.map(|fresh| match kept {
            Some(kept) => kept.remembering_as(&fresh),
            None => fresh,
        });
        edited.set_viewpoint(self.viewpoint);
        edited.set_overlays(self.overlays());
        edited.host = std::mem::take(&mut self.host);
        let is_exact = !has_actors || walk_alike(&self.scene, scene);
        *self = edited;
        self.seek(self.time()).map(|()| is_exact)
    }
}

fn spreads_alike(a: &Scene, b: &Scene) -> bool {
    let (Some(first), Some(second)) = (&a.spreading, &b.spreading) else {
        return a.spreading.is_none() && b.spreading.is_none();
    };
    let (a, b) = (&a.settings, &b.settings);
    (&first.fuel, &first.ignitions, first.embers)
        == (&second.fuel, &second.ignitions, second.embers)
        && (a.seed, a.wind.mean, &a.wind_keys) == (b.seed, b.wind.mean, &b.wind_keys)
}

/// Whether all that actors can feel is the same.
fn walk_alike(a: &Scene, b: &Scene) -> bool {
    let no_effect = Arc::default();
    let fires = |scene: &Scene| -> Vec<_> {
        let felt = scene.emitters.iter().map(|placed| {
            let Emitter { effect, keys, .. } = &placed.emitter;
            let reach = effect.layers.first().map(|flame| flame.shape.reach());
            let end = effect.length();
            let (intensity, tint, light) = Default::default();
            let keys = Keyframes { intensity, tint, light, ..keys.clone() };
            let (intensity, saturation, tint, light) = Default::default();
            let effect = Arc::clone(&no_effect);
            let unlit = Emitter {
                effect,
                keys,
                intensity,
                saturation,
                tint,
                light,
                ..placed.emitter.clone()
            };
            (placed.carrier, reach, end, unlit)
        });
        felt.collect()
    };
    let clock = |scene: &Scene| (scene.settings.seed, scene.settings.tick_rate);
    (a.grid(), &a.squads, &a.monsters, clock(a)) == (b.grid(), &b.squads, &b.monsters, clock(b))
        && spreads_alike(a, b)
        && fires(a) == fires(b)
}
