//! All that a save holds. Loading checks it as any other input is checked.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    assets::{Files, SavedFiles, Table},
    colliders::SavedColliders,
    fire::{SavedFire, SavedKeys, restore_calls, restore_keys, save_keys},
    layer::SavedLayer,
};
use crate::{
    base::{
        bounds::Bounds,
        error::{Error, Result},
        limits::{MAX_EMITTERS, MAX_SAVED_LAYERS},
    },
    fire::{
        Detail, FireId, Fires, Importance, Lod, Sampling, Settings,
        effect::{Effect, Spread},
    },
};

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    settings: SavedSettings,
    time: f64,
    spawned: u64,
    wind_calls: SavedKeys<[f32; 3]>,
    /// In order of their handles.
    fires: Vec<(u64, SavedFire)>,
    effects: Vec<(String, Vec<SavedLayer>)>,
    colliders: SavedColliders,
    files: SavedFiles,
}

impl State {
    pub fn of(fires: &Fires) -> Result<Self> {
        // The rest is worked out from these, or is true of this process alone.
        let Fires {
            settings,
            time,
            fires,
            spawned,
            wind_calls,
            colliders,
            revision: _,
            lineage: _,
            effects: _,
            memo: _,
        } = fires;
        let (mut effects, mut files) = (Table::default(), Files::default());
        let fires =
            fires.iter().map(|(id, fire)| (id.0, SavedFire::of(fire, &mut effects))).collect();
        check_parts(effects.items.iter().map(|effect| effect.layers.len()))?;
        let effects = effects.items.iter().map(|effect| {
            let Effect { name, layers } = &**effect;
            let layers = layers.iter().map(|layer| SavedLayer::of(layer, &mut files));
            Ok((name.clone(), layers.collect::<Result<_>>()?))
        });
        Ok(Self {
            settings: SavedSettings::of(settings),
            time: *time,
            spawned: *spawned,
            wind_calls: save_keys(&wind_calls.0),
            fires,
            effects: effects.collect::<Result<_>>()?,
            colliders: SavedColliders::of(colliders, &mut files.meshes),
            files: SavedFiles::of(&files)?,
        })
    }

    pub fn restore(self) -> Result<Fires> {
        check_parts(self.effects.iter().map(|(_, layers)| layers.len()))?;
        if self.fires.len() > MAX_EMITTERS {
            return Err(Error::invalid(format!("the limit is {MAX_EMITTERS} fires at once")));
        }
        // The last leaves room for all the fires that a game could go on to spawn.
        let handles =
            self.fires.iter().map(|&(id, _)| id).chain([self.spawned, FireId::FIRST_DERIVED.0 / 2]);
        if !handles.is_sorted_by(|a, b| a < b) {
            return Err(Error::invalid("the handles of the fires are out of order"));
        }
        let mut fires = Fires::new(self.settings.restore())?;
        fires.set_time(self.time)?;
        (fires.spawned, fires.lineage) = (self.spawned, None);
        fires.wind_calls = restore_calls("wind", self.wind_calls, |key, wind| {
            Bounds::SIGNED.check_all(key, wind)
        })?;

        let files = self.files.restore()?;
        fires.colliders = Arc::new(self.colliders.restore(&files.meshes.items)?);
        let mut effects = Vec::new();
        for (name, layers) in self.effects {
            let layers = layers.into_iter().map(|layer| layer.restore(&files));
            let effect = Arc::new(Effect { name, layers: layers.collect::<Result<_>>()? });
            effect.check()?;
            fires.effects.add(&effect);
            effects.push(effect);
        }
        for (id, fire) in self.fires {
            let fire = fire
                .restore(&effects)
                .map_err(|error| Error::invalid(format!("in fire {id}, {error}")))?;
            fires.fires.insert(FireId(id), fire);
        }
        Ok(fires)
    }
}

/// Takes the number of layers in each effect.
fn check_parts(layers: impl Iterator<Item = usize>) -> Result<()> {
    match layers.map(|layers| 1 + layers).sum() {
        ..=MAX_SAVED_LAYERS => Ok(()),
        parts => Err(Error::invalid(format!(
            "there are {parts} effects and layers, above the limit of {MAX_SAVED_LAYERS} in a save"
        ))),
    }
}

#[derive(Serialize, Deserialize)]
struct SavedSettings {
    seed: u64,
    tick_rate: f64,
    /// Its mean and its variance.
    wind: [[f32; 3]; 2],
    wind_keys: SavedKeys<[f32; 3]>,
    period: Option<f64>,
    #[serde(with = "SavedDetail")]
    detail: Detail,
}

impl SavedSettings {
    fn of(settings: &Settings) -> Self {
        let Settings { seed, tick_rate, wind, wind_keys, period, detail } = settings.clone();
        let (wind, wind_keys) = ([wind.mean, wind.variance], save_keys(&wind_keys));
        Self { seed, tick_rate, wind, wind_keys, period, detail }
    }

    fn restore(self) -> Settings {
        let Self { seed, tick_rate, wind: [mean, variance], wind_keys, period, detail } = self;
        let (wind, wind_keys) = (Spread { mean, variance }, restore_keys(wind_keys));
        Settings { seed, tick_rate, wind, wind_keys, period, detail }
    }
}

// These fix the stored layout of public types. A save holds a variant's position, so add new ones
// at the end.

#[derive(Serialize, Deserialize)]
#[serde(remote = "Detail")]
struct SavedDetail {
    #[serde(with = "SavedSampling")]
    sampling: Sampling,
    #[serde(with = "SavedLod")]
    lod: Lod,
    cull: f32,
    #[serde(with = "SavedImportance")]
    importance: Importance,
    refresh: u32,
    budget: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Sampling")]
enum SavedSampling {
    Even,
    Random,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Lod")]
enum SavedLod {
    Off,
    Screen,
    Linear { near: f32, far: f32, floor: f32 },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Importance")]
enum SavedImportance {
    Both,
    Visual,
    Curvature,
    None,
}
