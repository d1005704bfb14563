//! The fires of one `Fires` by place, and what has been worked out for each at the present time.
//!
//! The first query builds it. Later ones file again only the fires that have changed or are moving.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, PoisonError},
};

use glam::DVec3;

use super::{
    grid::{Cells, Grid},
    memo::Own,
    model::{HeatModel, Models},
    reach::{Reach, strongest_wind},
    volume::Volume,
};
use crate::fire::{
    FireId, Fires,
    particles::{Light, light::light_of},
};

/// Bounds allow for this many times the wind, so that a rising wind seldom outdates them.
const WIND_TO_SPARE: f32 = 1.5;

struct Entry {
    model: Arc<HeatModel>,
    reach: Reach,
    cells: Cells,
}

/// A fire's flame, and its radius.
pub(super) type Flame = (Arc<Volume>, f32);

#[derive(Default)]
pub(super) struct Index {
    /// `None` until it is built.
    time: Option<f64>,
    /// The speed that the bounds allow for.
    wind: f32,
    entries: HashMap<FireId, Entry>,
    grid: Grid,
    moving: BTreeSet<FireId>,
    /// Those that have been asked for since anything changed.
    flames: HashMap<FireId, Flame>,
    lights: HashMap<FireId, Option<Light>>,
}

impl Index {
    /// Brings the index of `fires` up to date, and asks it.
    pub fn ask<T>(fires: &Fires, question: impl FnOnce(&mut Self) -> T) -> T {
        let mut own = fires.memo.own.lock().unwrap_or_else(PoisonError::into_inner);
        let Own { index, changed, has_new_surroundings } = &mut *own;
        let index: &mut Self = index.get();
        if std::mem::take(has_new_surroundings)
            || !changed.is_empty()
            || index.time != Some(fires.time())
        {
            index.follow(fires, std::mem::take(changed));
        }
        question(index)
    }

    fn follow(&mut self, fires: &Fires, mut changed: Vec<FireId>) {
        let wind = strongest_wind(fires);
        let suits_wind = wind <= self.wind && self.wind <= (wind + 1.0) * WIND_TO_SPARE.powi(2);
        match self.time.filter(|&time| time <= fires.time() && suits_wind) {
            Some(time) if time == fires.time() => {}
            Some(_) => changed.extend(&self.moving),
            None => {
                self.wind = (wind + 1.0) * WIND_TO_SPARE;
                changed.extend(fires.ids());
            }
        }
        self.time = Some(fires.time());
        self.flames.clear();
        self.lights.clear();
        changed.sort_unstable();
        changed.dedup();
        let mut models = fires.memo.models.lock().unwrap_or_else(PoisonError::into_inner);
        changed.into_iter().for_each(|id| self.file(fires, id, models.get()));
    }

    fn file(&mut self, fires: &Fires, id: FireId, models: &mut Models) {
        let was = self.entries.get(&id).map(|entry| entry.cells);
        let Some(fire) = fires.fire(id) else {
            was.into_iter().for_each(|cells| self.grid.remove(id, cells));
            self.entries.remove(&id);
            self.moving.remove(&id);
            return;
        };
        let model = models.of(fires, fire);
        let reach = Reach::new(fires, fire, &model, self.wind);
        let cells = Cells::of(reach.bounds);
        self.grid.file(id, was, cells, reach.power);
        if reach.is_moving {
            self.moving.insert(id);
        } else {
            self.moving.remove(&id);
        }
        self.entries.insert(id, Entry { model, reach, cells });
    }

    /// In order of spawning, the fires whose bounds are within `range(their power)` of `centre`.
    pub fn near(&self, centre: DVec3, range: impl Fn(f32) -> f64) -> Vec<FireId> {
        let mut ids = self.grid.near(centre, &range);
        ids.retain(|id| {
            let Reach { bounds: [min, max], power, .. } = self.entries[id].reach;
            (min - centre).max(centre - max).max(DVec3::ZERO).length() <= range(power)
        });
        ids
    }

    pub fn model(&self, id: FireId) -> Option<Arc<HeatModel>> {
        self.entries.get(&id).map(|entry| entry.model.clone())
    }

    pub fn flame(&mut self, fires: &Fires, id: FireId) -> Option<Flame> {
        let (fire, model) = (fires.fire(id)?, &self.entries.get(&id)?.model);
        let flame = self.flames.entry(id).or_insert_with(|| {
            let volume = Volume::new(fires, (id, fire), &model.flames);
            let radius = volume.radius(model.radius);
            (Arc::new(volume), radius)
        });
        Some(flame.clone())
    }

    pub fn light(&mut self, fires: &Fires, id: FireId) -> Option<Light> {
        let (fire, model) = (fires.fire(id)?, &self.entries.get(&id)?.model);
        *self.lights.entry(id).or_insert_with(|| light_of(fires, (id, fire), &model.plans))
    }
}
