//! The births of one layer of one fire, and how many of them exist.

use std::{ops::Range, sync::Arc};

use glam::{DVec3, Quat, Vec3};

use super::{
    plan::LayerPlan,
    schedule::Births,
    thinning::{Thinning, wanted_share},
};
use crate::{
    base::camera::Camera,
    fire::{FireId, Lod, history::Agreement},
};

/// Survivors of thinning grow until they are this many times as wide as the mean gap between them
/// on screen. Any more, and the blur does more harm than the gaps.
const GAPS_COVERED: f64 = 4.0;
/// The same under screen LOD. Its own gaps are under a pixel, so blur costs little. In those that a
/// budget adds, blur measures worse than the lattice that it hides, but looks more like fire.
const FINE_GAPS_COVERED: f64 = 8.5;
/// In pixels.
const WIDEST_GROWN: f64 = 16.0;

/// Screen LOD fills this many pixels with a few thousand particles.
const MEASURING_PIXELS: f64 = 400.0;

/// The births of one layer of one fire, and how many of them exist.
pub(crate) struct Stream {
    pub plan: Arc<LayerPlan>,
    pub fire: FireId,
    /// The first tick of its fire's clock that is not before the frame, and the ticks by which it is
    /// later.
    pub tick: i64,
    pub lag: f64,
    /// How far its fire's past is what it was in the frame before.
    pub agreement: Agreement,
    pub fire_seed: u32,
    pub births: Births,
    pub position: DVec3,
    /// How a local fire is turned now.
    pub local_rotation: Option<Quat>,
    /// Corners of a box that holds all its light.
    pub bounds: [DVec3; 2],
    /// The least and the greatest scale of its live particles.
    pub scales: [f32; 2],
    /// The scale by which LOD measures it.
    pub(super) detail_scale: f32,
    /// Metres over which its emitter has spread it.
    pub(super) trail: f32,
    /// The greatest among its live particles.
    pub intensity: f32,
    pub tint: Vec3,
    pub saturation: f32,
    /// The fire's intensity and the height of its centre, if the layer reflects it.
    pub light: [f32; 4],
    /// The place of its fire among the plan's histories.
    pub history: usize,
    /// Its fire's trail and the colliders near that, in the plan's tables.
    pub trail_points: Range<usize>,
    pub colliders: Range<usize>,
    /// The most that can be alive before thinning.
    pub particles: f64,
    /// Pixels that its bulk covers in the view where it is largest.
    pub pixels: f64,
    /// Of a typical particle in that view, in pixels.
    pub width: f64,
    /// Pixels to a metre in that view.
    pub magnification: f64,
    /// The share of births that LOD and culling ask for.
    pub(super) wanted: f64,
    pub(crate) thinning: Thinning,
    pub growth: f32,
}

impl Stream {
    /// Measures it in pixels, and finds the share that LOD asks for.
    pub(super) fn measure_on_screen(&mut self, lod: Lod, cameras: &[Camera], eyes: &[DVec3]) {
        let middle = self.position + (self.plan.bounds.middle * self.detail_scale).as_dvec3();
        let magnification = cameras.iter().zip(eyes).map(|(camera, eye)| {
            let distance = if camera.is_orthographic() { 1.0 } else { eye.distance(middle) };
            camera.focal() / distance.max(1e-3)
        });
        let magnification = magnification.fold(0.0, f64::max);
        self.magnification = magnification;
        let pixels_at = |scale: f32| {
            let [width, length] = self.plan.bounds.bulk.map(|metres| metres * scale);
            f64::from(width * (length + self.trail)) * magnification.powi(2)
        };
        let to_fill = self.pixels_to_fill(pixels_at(self.detail_scale));
        self.pixels = pixels_at(self.scales[1]);
        self.width =
            f64::from(self.plan.layer().size.mean_at(0.5) * self.scales[1]) * magnification;
        let distance = eyes.iter().map(|eye| eye.distance(self.position)).fold(f64::MAX, f64::min);
        self.wanted = wanted_share(lod, distance, to_fill, self.particles);
    }

    /// A sheet has sharper detail than a cloud, and so keeps more particles. One without soot needs a
    /// few thousand to measure its area, for as long as it covers some pixels.
    fn pixels_to_fill(&self, pixels: f64) -> f64 {
        let layer = self.plan.layer();
        match (layer.sheet, &layer.soot) {
            (None, _) => pixels,
            (Some(_), Some(_)) => 2.0 * pixels,
            (Some(_), None) => (2.0 * pixels).max(MEASURING_PIXELS.min(10.0 * pixels)),
        }
    }

    /// The factor on its particles' size, when the budget thins it by `factor`.
    pub(super) fn growth(&self, factor: f64, lod: Lod) -> f64 {
        let share = self.wanted * factor;
        let gap = (self.pixels / (self.particles * share)).sqrt();
        let covered = if lod == Lod::Screen { FINE_GAPS_COVERED } else { GAPS_COVERED };
        let closing = (covered * gap).min(WIDEST_GROWN) / self.width;
        // Never more than restores the overlap that the layer has unthinned.
        closing.min(share.powf(-0.5)).clamp(1.0, 1e4)
    }

    /// With `share` of its births. A ring also holds the particles that died young.
    pub(super) fn most_alive(&self, share: f64) -> f64 {
        let held = self.particles * share;
        if self.births.is_brief(self.plan.span_ticks) {
            return held;
        }
        let expected = held * self.plan.survival;
        // The count's variance is below the number of the dead, so this is five deviations or more.
        held.min(expected + 5.0 * (held - expected).sqrt())
    }

    /// Whether it is a few overexposed particles, which show the outline of each.
    pub fn is_flash(&self) -> bool {
        self.particles <= 16.0 && self.particles * f64::from(self.plan.peak) > 1.0
    }

    /// The mean through its bulk.
    pub fn optical_depth(&self) -> f64 {
        let area = f64::from(self.plan.absorbing_area * self.intensity * self.scales[1].powi(2));
        self.particles * area * self.magnification.powi(2) / self.pixels.max(1e-9)
    }

    /// The share of its births that exist.
    pub fn share(&self) -> f64 {
        self.thinning.share()
    }
}
