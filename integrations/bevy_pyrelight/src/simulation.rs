//! Keeps Pyrelight's fires in step with the entities.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{entity::EntityHashMap, query::QueryData},
    prelude::*,
};
use pyrelight::{Emitter, FireId, Fires, effect::Effect};

use crate::{
    asset::FireEffect,
    components::{BurntOut, EffectSource, Fire, FireSettings, FireTeleport},
    meshes::Meshes,
    pose::{LEAST_SCALE, Pose, Stretch},
    report::{Fault, Faults},
};

#[derive(Resource)]
pub(crate) struct Simulation {
    pub fires: Fires,
    /// One for each of `fires`. Those that are dying down may have outlived their entities.
    pub burning: BTreeMap<FireId, Burning>,
    lit: EntityHashMap<Lit>,
}

#[derive(Clone)]
pub(crate) struct Burning {
    pub entity: Entity,
    pub effect: Arc<Effect>,
    pub is_visible: bool,
    pub layers: RenderLayers,
    pub casts_shadows: bool,
}

/// What an entity's fire was last given. It stays after the fire has burnt out, so that it is not
/// lit again.
struct Lit {
    id: FireId,
    fire: Fire,
    /// Where it was lit.
    transform: GlobalTransform,
    /// That of its mesh, when it was lit.
    stretch: Stretch,
    effect: Arc<Effect>,
    has_moved: bool,
    has_moved_vertices: bool,
}

impl Default for Simulation {
    fn default() -> Self {
        let fires = Fires::new(default()).expect("the default settings are valid");
        Self { fires, burning: default(), lit: default() }
    }
}

pub(crate) fn advance(
    mut simulation: ResMut<Simulation>,
    time: Res<Time<Virtual>>,
    settings: Res<FireSettings>,
    mut faults: Local<Faults<()>>,
) {
    let fires = &mut simulation.fires;
    let mut apply = || {
        fires.set_time(time.elapsed_secs_f64())?;
        fires.set_settings(settings.simulation.clone())?;
        let wind = settings.wind + Vec3::from(settings.simulation.wind.mean);
        if fires.wind() == wind.to_array() { Ok(()) } else { fires.set_wind(wind.into()) }
    };
    faults.note((), "FireSettings do not apply", apply());
}

#[derive(QueryData)]
pub(crate) struct FireEntity {
    entity: Entity,
    fire: &'static Fire,
    transform: &'static GlobalTransform,
    visibility: Option<&'static InheritedVisibility>,
    layers: Option<&'static RenderLayers>,
    teleports: Has<FireTeleport>,
}

pub(crate) fn follow_entities(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    entities: Query<FireEntity>,
    assets: Res<Assets<FireEffect>>,
    mut meshes: Meshes,
    mut faults: Local<Faults>,
) {
    let gone: Vec<_> = simulation.lit.extract_if(|&entity, _| !entities.contains(entity)).collect();
    gone.into_iter().for_each(|(_, lit)| simulation.let_die(lit.id));
    for item in &entities {
        let entity = item.entity;
        let followed = simulation.follow(&item, &assets, &mut meshes);
        faults.note(entity, format_args!("the Fire of entity {entity} is wrong"), followed);
        if item.teleports {
            commands.entity(entity).try_remove::<FireTeleport>();
        }
    }
}

/// Forgets the fires that have no particle left.
pub(crate) fn retire(mut commands: Commands, mut simulation: ResMut<Simulation>) {
    let Simulation { fires, burning, lit } = &mut *simulation;
    fires.remove_finished();
    for (id, Burning { entity, .. }) in burning.extract_if(.., |&id, _| fires.get(id).is_none()) {
        if lit.get(&entity).is_some_and(|lit| lit.id == id) {
            commands.trigger(BurntOut { entity });
        }
    }
}

/// An effect, and the scale at which it burns on an entity that is not scaled.
type Fitted = (Arc<Effect>, f32);

/// Sets the keys that can change only as if they had always held.
fn edit(emitter: &mut Emitter, fire: &Fire) {
    (emitter.saturation, emitter.local, emitter.prewarm) =
        (fire.saturation, fire.local, fire.prewarm);
    (emitter.repeat, emitter.seed) = (fire.repeat, fire.seed);
}

impl Simulation {
    fn let_die(&mut self, id: FireId) {
        // Either fails only if it has burnt out already.
        if self.fires.controls(id).is_some_and(|controls| controls.time_scale == 0.0) {
            let _ = self.fires.set_time_scale(id, 1.0);
        }
        let _ = self.fires.stop(id);
    }

    fn follow(
        &mut self,
        item: &FireEntityItem,
        assets: &Assets<FireEffect>,
        meshes: &mut Meshes,
    ) -> Result<(), Fault> {
        let entity = item.entity;
        let same = self.lit.get(&entity).filter(|lit| lit.fire.effect == item.fire.effect);
        let stretch = same.map_or_else(|| meshes.stretch(entity), |lit| lit.stretch);
        let fitted = match &item.fire.effect {
            EffectSource::Builtin(name) => match same {
                Some(lit) => Some((lit.effect.clone(), 1.0)),
                None => Some((Effect::builtin(name)?, 1.0)),
            },
            // Bevy reports an asset that fails to load.
            EffectSource::Asset(handle) => assets.get(handle).map(|asset| (asset.0.clone(), 1.0)),
            EffectSource::Mesh => meshes.burning(entity, stretch)?,
        };
        let Some(fitted) = fitted else { return Ok(()) };
        // A reloaded effect replaces one that burns, but another mesh needs a fire of its own.
        let is_on_mesh = item.fire.effect == EffectSource::Mesh;
        let kept = same.filter(|lit| {
            let can_reload = !is_on_mesh && self.fires.get(lit.id).is_some();
            can_reload || Arc::ptr_eq(&lit.effect, &fitted.0)
        });
        let id = match kept {
            Some(lit) => lit.id,
            None => self.light(item, &fitted, stretch)?,
        };
        let (Some(lit), Some(_)) = (self.lit.get_mut(&entity), self.fires.get(id)) else {
            return Ok(());
        };
        let result = lit.update(&mut self.fires, item, fitted);
        let burning = Burning {
            entity,
            effect: lit.effect.clone(),
            is_visible: item.visibility.is_none_or(|visibility| visibility.get()),
            layers: item.layers.cloned().unwrap_or_default(),
            casts_shadows: item.fire.shadows,
        };
        self.burning.insert(id, burning);
        if is_on_mesh
            && let Some(vertices) = meshes.vertices(entity, stretch, lit.has_moved_vertices)?
        {
            lit.has_moved_vertices = true;
            self.fires.set_vertices(id, &vertices)?;
        }
        Ok(result?)
    }

    fn light(
        &mut self,
        item: &FireEntityItem,
        (effect, size): &Fitted,
        stretch: Stretch,
    ) -> pyrelight::Result<FireId> {
        let (fire, pose) = (item.fire, Pose::new(item.transform));
        let mut emitter = Emitter::new(effect.clone(), pose.position());
        edit(&mut emitter, fire);
        (emitter.rotation, emitter.scale) =
            (pose.degrees(), (size * pose.scale()).max(LEAST_SCALE));
        emitter.froude = fire.effect == EffectSource::Mesh;
        (emitter.strength, emitter.intensity) = (fire.strength, fire.intensity);
        (emitter.light, emitter.time_scale) = (fire.light, fire.time_scale);
        emitter.tint = fire.tint.to_linear().to_f32_array_no_alpha();
        let id = self.fires.spawn(emitter)?;
        let (fire, transform, effect) = (fire.clone(), *item.transform, effect.clone());
        let lit = Lit {
            id,
            fire,
            transform,
            stretch,
            effect,
            has_moved: false,
            has_moved_vertices: false,
        };
        if let Some(old) = self.lit.insert(item.entity, lit) {
            self.let_die(old.id);
        }
        Ok(id)
    }
}

impl Lit {
    /// Passes on only what has changed, so that a fire at rest costs nothing.
    fn update(
        &mut self,
        fires: &mut Fires,
        item: &FireEntityItem,
        (effect, size): Fitted,
    ) -> pyrelight::Result<()> {
        let (id, old, new) = (self.id, &self.fire, item.fire);
        self.has_moved |= self.transform != *item.transform;
        // Its rests are recorded too, or its next move would be spread over them.
        if self.has_moved {
            let pose = Pose::new(item.transform);
            let go = if item.teleports { Fires::teleport } else { Fires::move_to };
            go(fires, id, pose.position())?;
            fires.turn(id, pose.degrees())?;
            fires.set_scale(id, (size * pose.scale()).max(LEAST_SCALE))?;
        }
        let edits = |it: &Fire| (it.saturation, it.local, it.prewarm, it.repeat, it.seed);
        if edits(old) != edits(new) || !Arc::ptr_eq(&self.effect, &effect) {
            fires.retune(id, |emitter| {
                edit(emitter, new);
                emitter.effect = effect.clone();
            })?;
            self.effect = effect;
        }
        if old != new {
            fires.set_strength(id, new.strength)?;
            fires.set_intensity(id, new.intensity)?;
            fires.set_tint(id, new.tint.to_linear().to_f32_array_no_alpha())?;
            fires.set_light(id, new.light)?;
            if old.time_scale != new.time_scale {
                fires.set_time_scale(id, new.time_scale)?;
            }
            self.fire = new.clone();
        }
        Ok(())
    }
}
