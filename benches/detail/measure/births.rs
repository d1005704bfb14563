//! The births that each method needs to come as near to a converged frame.
//!
//! It is measured on a campfire whose flame is plain particles, since a sheet is always sampled evenly,
//! and on that flame alone: embers are seen one by one, so more of them make
//! another picture and not a truer one.

use pyrelight::{Headless, Lod, Sampling, Scene, Source, World};

use super::{Shots, Study};
use crate::support::{
    Result,
    pictures::mean,
    scenes::{keep_flame, unthinned, with_detail},
};

/// The converged flame has this many times the births, each as many times fainter.
pub const CONVERGED: f32 = 6.0;
/// Each point of a curve has half the births of the one before.
pub const POINTS: usize = 8;
/// The points of the random curve at whose errors the methods are compared.
pub const LEVELS: std::ops::Range<usize> = 1..4;
pub const LEAST_SAVING: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Method {
    pub sampling: Sampling,
    pub cull: f32,
}

pub const RANDOM: Method = Method { sampling: Sampling::Random, cull: 0.0 };
pub const EVEN: Method = Method { sampling: Sampling::Even, cull: 0.0 };

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub births: f64,
    pub drawn: f64,
    pub error: f64,
}

fn campfire(lod: Lod) -> Result<Scene> {
    let text = include_str!("../../../tests/release/frozen/new/campfire.toml");
    let scene = Scene::parse(&Source::new("campfire", text), &[])?;
    Ok(with_detail(&unthinned(&scene), |detail| detail.lod = lod))
}

pub fn converged(gpu: &mut Headless, study: Study) -> Result<Shots> {
    let scene = with_detail(&campfire(Lod::Off)?, |detail| detail.sampling = Sampling::Even);
    study.shoot_with(gpu, &scene, |world| {
        keep_flame(world, |effect, intensity| {
            let rate = &mut effect.layers[0].rate;
            (rate.mean, rate.variance) = (rate.mean * CONVERGED, rate.variance * CONVERGED);
            *intensity /= CONVERGED;
        })
    })
}

/// The first `points` points, thinned by a linear LOD whose floor is reached at once.
pub fn curve(
    gpu: &mut Headless,
    study: Study,
    method: Method,
    converged: &Shots,
    points: usize,
) -> Result<Vec<Point>> {
    let point = |halvings| {
        let lod = Lod::linear(0.1, 0.2, 0.5_f32.powi(halvings as i32));
        let scene = with_detail(&campfire(lod)?, |detail| {
            (detail.sampling, detail.cull) = (method.sampling, method.cull)
        });
        let shots =
            study.shoot_with(gpu, &scene, |world: &mut World| keep_flame(world, |_, _| ()))?;
        Ok(Point {
            births: shots.mean(|stats| stats.born_per_second),
            drawn: shots.mean(|stats| stats.drawn as f64),
            error: shots.error(converged)?,
        })
    };
    (0..points).map(point).collect()
}

/// Where `curve` first passes `error`, interpolated on logarithmic axes. It never extrapolates.
pub fn at_error(curve: &[Point], error: f64) -> Option<Point> {
    let pair = curve.windows(2).find(|pair| (pair[0].error..pair[1].error).contains(&error))?;
    let (a, b) = (pair[0], pair[1]);
    let along = (error / a.error).ln() / (b.error / a.error).ln();
    let between = |a: f64, b: f64| a * (b / a).powf(along);
    Some(Point { births: between(a.births, b.births), drawn: between(a.drawn, b.drawn), error })
}

/// How many times less of `cost` a curve needs than the random one: the geometric mean over the
/// [`LEVELS`], or `None` if it misses one of them.
pub fn saving(random: &[Point], curve: &[Point], cost: fn(&Point) -> f64) -> Option<f64> {
    let ratio = |level: &Point| Some((cost(level) / cost(&at_error(curve, level.error)?)).ln());
    Some(mean(&random[LEVELS].iter().map(ratio).collect::<Option<Vec<_>>>()?).exp())
}
