//! Level of detail on the campfire: its births, its light, and how smoothly they change.

use pyrelight::{Headless, Lod, Scene};

use super::Study;
use crate::support::{
    Result,
    pictures::{change, light, mean},
    scenes::{builtin, burning, stand_at, unthinned, with_detail},
};

pub const LINEAR: Lod = Lod::linear(5.0, 50.0, 0.05);
/// In metres: one before `near`, three on the slope and one past `far`.
pub const DISTANCES: [f64; 5] = [3.0, 12.0, 25.0, 41.0, 60.0];
pub const BIRTHS_TOLERANCE: f64 = 0.02;
pub const LIGHT_TOLERANCE: f64 = 0.05;
/// The limits of a [`Pop`].
pub const NO_POP: Pop = Pop { light: 0.02, spike: 1.5 };
/// The share of its distance that the camera of a dolly covers in one frame.
pub const DOLLY_STEP: f64 = 0.02;

/// The share of births that [`LINEAR`] asks for.
pub fn rule(distance: f64) -> f64 {
    1.0 - 0.95 * ((distance - 5.0) / 45.0).clamp(0.0, 1.0)
}

/// The campfire, thinned by nothing but `lod`.
pub fn campfire(lod: Lod) -> Result<Scene> {
    Ok(with_detail(&unthinned(&builtin("campfire", &[])?), |detail| detail.lod = lod))
}

#[derive(Clone, Copy, Default)]
pub struct Amounts {
    pub births: f64,
    pub alive: f64,
    pub light: f64,
}

impl Amounts {
    pub fn over(self, whole: Self) -> Self {
        Self {
            births: self.births / whole.births,
            alive: self.alive / whole.alive,
            light: self.light / whole.light,
        }
    }
}

/// At each of the [`DISTANCES`], summed over the study.
pub fn by_distance(gpu: &mut Headless, study: Study, lod: Lod) -> Result<[Amounts; 5]> {
    let mut sums = [Amounts::default(); 5];
    study.visit(
        &campfire(lod)?,
        |_| Ok(()),
        |world| {
            for (distance, sum) in DISTANCES.into_iter().zip(&mut sums) {
                stand_at(world, distance)?;
                sum.light += light(&gpu.render_linear(world, study.size)?);
                let stats = gpu.renderer().stats()?;
                sum.births += stats.born_per_second;
                sum.alive += stats.alive as f64;
            }
            Ok(())
        },
    )?;
    Ok(sums)
}

/// The worst step of a dolly.
#[derive(Clone, Copy, Debug)]
pub struct Pop {
    /// The relative change in light, besides that of the inverse square law.
    pub light: f64,
    /// The change in the picture, as a multiple of that in the two steps on either side.
    pub spike: f64,
}

/// Closes in from 52 m to 4 m. Time stands still, so that the flame's own motion hides nothing.
pub fn dolly(gpu: &mut Headless, size: [u32; 2], lod: Lod) -> Result<Pop> {
    let mut scene = campfire(lod)?;
    scene.post_mut().bloom = 0.0;
    let mut world = burning(&scene)?;
    let (mut before, mut jump, mut changes) = (None, 0.0_f64, Vec::new());
    let distances =
        std::iter::successors(Some(52.0), |distance| Some(distance * (1.0 - DOLLY_STEP)));
    for distance in distances.take_while(|&distance| distance > 4.0) {
        stand_at(&mut world, distance)?;
        let picture = gpu.render_linear(&world, size)?;
        let seen = light(&picture);
        if seen <= 0.0 {
            return Err(format!("the fire is not seen from {distance:.1} m").into());
        }
        let power = seen * distance * distance;
        if let Some((old_picture, old_power)) = &before {
            jump = jump.max(f64::abs(power / old_power - 1.0));
            changes.push(change(old_picture, &picture) / seen);
        }
        before = Some((picture, power));
    }
    let spikes =
        changes.windows(5).map(|near| near[2] / mean(&[near[0], near[1], near[3], near[4]]));
    Ok(Pop { light: jump, spike: spikes.fold(0.0, f64::max) })
}

/// Births a tick in `paper`, seen from 50 m.
pub fn paper_births(gpu: &mut Headless, size: [u32; 2]) -> Result<f64> {
    let scene = builtin("paper", &[])?;
    let mut world = burning(&scene)?;
    stand_at(&mut world, 50.0)?;
    gpu.simulate(&world, size)?;
    Ok(gpu.renderer().stats()?.born_per_second / scene.settings().tick_rate)
}
