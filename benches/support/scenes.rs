//! The scenes that are measured.

use std::sync::Arc;

use pyrelight::{Detail, Lod, Scene, Source, World, effect::Effect, limits::MAX_BUDGET};

use super::Result;

/// Births a second, which is also the number alive, and the size at birth.
pub const PLUME_CASES: [(u32, f64); 3] = [(10_000, 0.2), (100_000, 0.05), (1_000_000, 0.01)];

/// A built-in scene with `KEY=VALUE` overrides.
pub fn builtin(name: &str, overrides: &[String]) -> Result<Scene> {
    Ok(Scene::parse(&Source::open(name)?, overrides)?)
}

/// The plume, at a time when it is fully grown. No budget thins it.
pub fn plume(rate: impl Into<f64>, size: f64) -> Result<Scene> {
    let overrides = [
        "time=2.0".into(),
        format!("detail.budget={MAX_BUDGET}"),
        format!("effect.plume.flame.rate={}", rate.into()),
        format!("effect.plume.flame.size={{ start = {size}, end = {} }}", size / 2.0),
    ];
    builtin("plume", &overrides)
}

/// The same with a drag too slight to see. A layer with none is placed by a formula and takes no
/// steps, which no layer of real fire can do.
pub fn stepped_plume(rate: u32, size: f64) -> Result<World> {
    let mut world = burning(&plume(rate, size)?)?;
    keep_flame(&mut world, |effect, _| effect.layers[0].drag = 1e-9.into())?;
    Ok(world)
}

pub fn with_detail(scene: &Scene, edit: impl FnOnce(&mut Detail)) -> Scene {
    let mut scene = scene.clone();
    edit(&mut scene.settings_mut().detail);
    scene
}

/// Every particle born and drawn.
pub fn unthinned(scene: &Scene) -> Scene {
    with_detail(scene, |detail| {
        (detail.lod, detail.cull, detail.budget) = (Lod::Off, 0.0, MAX_BUDGET)
    })
}

/// The scene at the moment that it names.
pub fn burning(scene: &Scene) -> Result<World> {
    let mut world = World::new(scene)?;
    world.seek(scene.time())?;
    Ok(world)
}

/// Strips the first fire down to its first layer, and edits what is left.
pub fn keep_flame(world: &mut World, edit: impl FnOnce(&mut Effect, &mut f32)) -> Result {
    let id = world.fires().ids().next().ok_or("the scene has no fire")?;
    Ok(world.fires_mut().retune(id, |emitter| {
        let effect = Arc::make_mut(&mut emitter.effect);
        effect.layers.truncate(1);
        edit(effect, &mut emitter.intensity);
    })?)
}

/// Moves the camera along its line from the first fire until it is `distance` from it.
pub fn stand_at(world: &mut World, distance: f64) -> Result {
    let fire = world.fires().ids().next().and_then(|id| world.fires().position(id));
    let fire = glam::DVec3::from(fire.ok_or("the scene has no fire")?);
    let mut viewpoint = world.viewpoint();
    let away = (glam::DVec3::from(viewpoint.position) - fire).normalize();
    viewpoint.position = (fire + away * distance).into();
    world.set_viewpoint(Some(viewpoint));
    Ok(())
}
