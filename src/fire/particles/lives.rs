//! A sample of the lives that a layer's births are given: the twin of `life_at` in `birth.wgsl`.

use std::f32::consts::TAU;

use glam::{Mat4, Quat, Vec3, Vec3Swizzles, Vec4};

use super::{
    layout::{LayerParams, Wave},
    waves::WaveTime,
};
use crate::fire::{
    effect::{Creep, Layer, Shape},
    surface::Surface,
};

/// Strata of age in the sample.
pub(super) const AGES: usize = 32;
/// Places sampled at each age. Flicker differs across a flame, and fewer would not follow it.
const SITES: usize = 12;
/// Sites that all fires share: many fires get fewer each, and flicker less faithfully.
const SHARED_SITES: usize = 512;

pub(crate) struct Lives {
    /// A place of birth, and the life there before flicker and puff.
    sites: Vec<Vec4>,
    /// Whether each fire turns the shape by its seed.
    turns: bool,
    /// Of flicker and of puff.
    amounts: [f32; 2],
}

/// [`Lives`] for one fire.
pub(crate) struct Sampler<'a> {
    sites: &'a [Vec4],
    each_age: usize,
    amounts: [f32; 2],
    params: &'a LayerParams,
    /// From a site to the phases of the four flicker waves.
    slopes: Mat4,
}

/// All that a layer's places of birth follow from.
#[derive(Clone, Copy)]
pub(crate) struct Sites<'a> {
    pub layer: &'a Layer,
    pub params: &'a LayerParams,
    pub surface: Option<&'a Surface>,
}

/// On the face of a box that `u.x` picks by area.
fn on_faces(size: Vec3, u: Vec3) -> Vec3 {
    let areas = size.yzx() * size.zxy();
    let pick = (2.0 * u.x).fract() * areas.element_sum();
    let side = if u.x < 0.5 { 0.0 } else { 1.0 };
    let place = match pick {
        _ if pick < areas.x => Vec3::new(side, u.y, u.z),
        _ if pick < areas.x + areas.y => Vec3::new(u.y, side, u.z),
        _ => Vec3::new(u.y, u.z, side),
    };
    (place - 0.5) * size
}

/// The place in the shape for `u` in the unit cube. Sheets are not yet turned.
pub(crate) fn site(
    Sites { layer: Layer { shape, .. }, params, surface }: Sites<'_>,
    u: Vec3,
) -> Vec3 {
    let [axis, across, second] =
        [params.axis, params.across, params.second_across].map(|v| Vec3::from_slice(&v));
    let round = |turns: f32| (TAU * turns).cos() * across + (TAU * turns).sin() * second;
    let radius = shape.geometry().radius.mean;
    match *shape {
        Shape::Point => Vec3::ZERO,
        Shape::Box { size, hollow: false } => (u - 0.5) * Vec3::from(size.mean),
        Shape::Box { size, hollow: true } => on_faces(size.mean.into(), u),
        Shape::Mesh { scale, .. } => surface.map_or(Vec3::ZERO, |surface| surface.place(u) * scale),
        Shape::Image { .. } => surface.map_or(Vec3::ZERO, |surface| surface.place(u)),
        Shape::Disc { .. } | Shape::Cone { .. } => radius * u.y.sqrt() * round(u.x),
        Shape::Ring { .. } => radius * round(u.x),
        Shape::Line { length } => (u.x - 0.5) * length.mean * across,
        Shape::Sphere { hollow, .. } => {
            let height = 1.0 - 2.0 * u.y;
            let outward = height * axis + (1.0 - height * height).sqrt() * round(u.x);
            outward * radius * if hollow { 1.0 } else { u.z.cbrt() }
        }
        Shape::Sheets { count, .. } => {
            let along = u.x * count as f32;
            let from_middle =
                params.measures[1] * ((along.floor() + 0.25) / (count as f32 - 0.75)).sqrt();
            from_middle * round(along.floor() * 0.381_966) + radius * round(along)
        }
    }
}

/// The `index`-th of an even sequence of draws: three for the shape, and one for life.
pub(super) fn draws(index: usize) -> Vec4 {
    (Vec4::new(0.618_034, 0.754_877_7, 0.569_840_3, 0.414_213_57) * index as f32 + 0.5).fract()
}

/// The place of birth for `draws`, and the life there before flicker and puff.
pub(super) fn site_and_life(sites: Sites<'_>, draws: Vec4) -> Vec4 {
    let (Sites { layer, params, .. }, place) = (sites, site(sites, draws.truncate()));
    let off_axis = place.reject_from_normalized(Vec3::from_slice(&params.axis));
    let tapered = 1.0 - layer.taper * (off_axis.length_squared() * params.rim).min(1.0);
    place.extend(layer.life.at(2.0 * draws.w - 1.0) * tapered)
}

/// The factor by which flicker and puff change the life of a birth at `place` and `time`.
pub(crate) fn flickered(
    Sites { layer, params, .. }: Sites<'_>,
    place: Vec3,
    time: WaveTime,
) -> f32 {
    let [flicker, puff] =
        [&params.flickers[..], &params.puffs[..]].map(|waves| Wave::sum(waves, place, time, 0.0).x);
    (1.0 + layer.flicker.map_or(0.0, |f| f.amount) * (1.0 - 2.0 * flicker.abs()).max(-1.0))
        * (1.0 + layer.puff.map_or(0.0, |p| p.amount) * puff)
}

impl Lives {
    pub fn new(sites: Sites<'_>) -> Self {
        let layer = sites.layer;
        let sites = (0..AGES * SITES).map(|index| site_and_life(sites, draws(index)));
        let amounts =
            [layer.flicker.map_or(0.0, |f| f.amount), layer.puff.map_or(0.0, |p| p.amount)];
        Self { sites: sites.collect(), amounts, turns: matches!(layer.shape, Shape::Sheets { .. }) }
    }

    /// The mean share of their life that `creep` leaves births, and the centre of those that burn.
    pub fn crept(&self, creep: &Creep, seconds: f32) -> (f32, Vec3) {
        let sites = self.sites.iter().map(|site| site.truncate());
        let sum: Vec4 = sites.map(|site| site.extend(1.0) * creep.share(site, seconds)).sum();
        (sum.w / self.sites.len() as f32, sum.truncate() / sum.w.max(1e-9))
    }

    pub fn sampler<'a>(
        &'a self,
        params: &'a LayerParams,
        fire_seed: u32,
        crowd: usize,
    ) -> Sampler<'a> {
        let turns = if self.turns { fire_seed as f32 / 2_f32.powi(32) } else { 0.0 };
        let back = Quat::from_axis_angle(Vec3::from_slice(&params.axis), -TAU * turns);
        let [a, b, c, d] = params.flickers.map(|wave| (back * Vec3::from(wave.slope)).extend(0.0));
        let each_age = (SHARED_SITES / crowd.max(1)).clamp(1, SITES);
        Sampler {
            sites: &self.sites,
            each_age,
            amounts: self.amounts,
            params,
            slopes: Mat4::from_cols(a, b, c, d).transpose(),
        }
    }
}

impl Sampler<'_> {
    /// The lives of one stratum, born `early` ticks before `clock`.
    pub fn lives(
        &self,
        stratum: usize,
        clock: WaveTime,
        early: f32,
    ) -> impl ExactSizeIterator<Item = f32> {
        let (LayerParams { flickers, puffs, .. }, [flicker, puff]) = (self.params, self.amounts);
        let beat: f32 = puffs.iter().map(|wave| wave.amplitude[0] * wave.at(clock, early)).sum();
        let phases = Vec4::from(flickers.map(|wave| wave.phase(clock, early)));
        let amplitudes = Vec4::from(flickers.map(|wave| wave.amplitude[0]));
        self.sites[stratum * self.each_age..][..self.each_age].iter().map(move |&site| {
            let x = (self.slopes * site + phases).fract_gl() - 0.5;
            // Half a turn on, a wave has the other sign, which the fold takes away.
            let folded = amplitudes.dot(x * (8.0 - 16.0 * x.abs())).abs();
            site.w * (1.0 + flicker * (1.0 - 2.0 * folded).max(-1.0)) * (1.0 + puff * beat)
        })
    }
}
