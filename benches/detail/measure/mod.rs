//! The figures of detail that are not timings. `tests/detail` guards them with this same code.

pub mod births;
pub mod cull;
pub mod field;
pub mod lod;

use pyrelight::{Headless, Image, Scene, Stats, World};

use crate::support::{
    Result,
    pictures::{error, mean},
};

/// Ticks between moments: a prime, so that they fall on all ages of a record of importance.
const MOMENT_TICKS: u32 = 23;

/// The frames that a figure is averaged over.
#[derive(Clone, Copy)]
pub struct Study {
    pub size: [u32; 2],
    pub seeds: u32,
    pub moments: u32,
}

/// One scene in each frame of a study.
pub struct Shots {
    pub pictures: Vec<Image>,
    pub stats: Vec<Stats>,
}

impl Study {
    /// Calls `look` at each moment of each seed, with no bloom and no dither to hide an error.
    /// `prepare` gets each world at time 0.
    pub fn visit<T>(
        &self,
        scene: &Scene,
        prepare: impl Fn(&mut World) -> Result,
        mut look: impl FnMut(&mut World) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut scene = scene.clone();
        (scene.post_mut().bloom, scene.post_mut().dither) = (0.0, false);
        let (rate, mut seen) = (scene.settings().tick_rate, Vec::new());
        let first = (scene.time() * rate).round();
        for seed in 0..self.seeds {
            scene.settings_mut().seed = u64::from(seed) + 1;
            let mut world = World::new(&scene)?;
            prepare(&mut world)?;
            for moment in seed * self.moments..(seed + 1) * self.moments {
                world.seek((first + f64::from(moment * MOMENT_TICKS)) / rate)?;
                seen.push(look(&mut world)?);
            }
        }
        Ok(seen)
    }

    pub fn shoot(&self, gpu: &mut Headless, scene: &Scene) -> Result<Shots> {
        self.shoot_with(gpu, scene, |_| Ok(()))
    }

    pub fn shoot_with(
        &self,
        gpu: &mut Headless,
        scene: &Scene,
        prepare: impl Fn(&mut World) -> Result,
    ) -> Result<Shots> {
        let shots = self.visit(scene, prepare, |world| {
            Ok((gpu.render(world, self.size)?, gpu.renderer().stats()?))
        })?;
        let (pictures, stats) = shots.into_iter().unzip();
        Ok(Shots { pictures, stats })
    }
}

impl Shots {
    /// Mean FLIP over the lit pixels, averaged over the frames.
    pub fn error(&self, reference: &Self) -> Result<f64> {
        let errors = reference.pictures.iter().zip(&self.pictures).map(|(a, b)| error(a, b));
        Ok(mean(&errors.collect::<Result<Vec<_>>>()?))
    }

    pub fn mean(&self, figure: impl Fn(&Stats) -> f64) -> f64 {
        mean(&self.stats.iter().map(figure).collect::<Vec<_>>())
    }
}
