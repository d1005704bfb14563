//! What culling saves, and what it does to the picture.

use pyrelight::{Headless, Importance, Scene};

use super::{Shots, Study};
use crate::support::{Result, pictures::change, scenes::with_detail};

pub const SHARE: f32 = 0.25;
pub const SHARE_TOLERANCE: f64 = 0.03;
pub const MOST_ERROR: f64 = 0.035;
/// How many times larger the error of plain thinning must be.
pub const LEAST_GAIN: f64 = 3.0;
pub const FLICKER_TOLERANCE: f64 = 0.1;

pub fn culled(scene: &Scene, cull: f32, importance: Importance) -> Scene {
    with_detail(scene, |detail| (detail.cull, detail.importance) = (cull, importance))
}

pub fn unculled(scene: &Scene) -> Scene {
    with_detail(scene, |detail| detail.cull = 0.0)
}

#[derive(Clone, Copy, Debug)]
pub struct Culling {
    /// The share by which fewer particles are drawn.
    pub saved: f64,
    pub error: f64,
}

/// `whole` is the same study with nothing culled.
pub fn against(gpu: &mut Headless, study: Study, scene: &Scene, whole: &Shots) -> Result<Culling> {
    let shots = study.shoot(gpu, scene)?;
    let [drawn, all] = [&shots, whole].map(|shots| shots.mean(|stats| stats.drawn as f64));
    Ok(Culling { saved: 1.0 - drawn / all, error: shots.error(whole)? })
}

/// The change in display values from tick to tick, as a multiple of the unculled scene's. Each
/// moment runs on for a whole cycle of recording, so that it holds a refresh.
pub fn flicker(gpu: &mut Headless, study: Study, scene: &Scene) -> Result<f64> {
    let (rate, ticks) = (scene.settings().tick_rate, scene.settings().detail.refresh);
    let mut changes = |scene: &Scene| -> Result<f64> {
        let changes = study.visit(
            scene,
            |_| Ok(()),
            |world| {
                let (mut before, mut sum) = (gpu.render(world, study.size)?, 0.0);
                for _ in 0..ticks {
                    world.seek(world.time() + 1.0 / rate)?;
                    let picture = gpu.render(world, study.size)?;
                    sum += change(&before, &picture);
                    before = picture;
                }
                Ok(sum)
            },
        )?;
        Ok(changes.iter().sum())
    };
    Ok(changes(scene)? / changes(&unculled(scene))?)
}
