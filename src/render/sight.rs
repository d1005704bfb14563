//! How one view sees each batch of particles: by which path, where on screen and how large.

use glam::{DVec2, IVec2};

use super::{
    Draw, Show,
    gpu::{Resource, Variant},
    particles::{Batch, Simulation},
};
use crate::{
    base::{
        camera::Camera,
        error::{Diagnostic, Result},
        limits::MAX_FRAGMENTS,
    },
    fire::{effect::Blend, particles::Roster},
};

/// The splat tests depth at a particle's centre alone. Where there is depth, particles wider than
/// this many pixels go to the rasteriser, which tests every pixel.
pub(super) const WIDEST_SPLAT_NEAR_DEPTH: f32 = 16.0;
/// Pixels that the blur of the finest planes reaches beyond a particle.
const BLUR_MARGIN: f64 = 4.0;
/// Particles to a pixel above which the place of each within its pixel is lost in the noise of
/// random sampling.
const CROWDED: f64 = 1.0;
/// A particle no wider than this many pixels lights about one.
const ONE_PIXEL: f32 = 3.5;
/// The most texels of its plane that a particle is wide.
const TEXELS_ACROSS: f32 = 9.0;
/// A layer of no more particles than this, such as a flash, shows the outline of each.
const FEW: f64 = 16.0;

/// Mirrored in `deposit.wgsl`.
const MOST_STREAK_POINTS: f64 = 48.0;
/// Four channels of four texels in two planes.
const SUMS_A_POINT: f64 = 32.0;

/// Pixels from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rect {
    pub first: IVec2,
    pub last: IVec2,
}

impl Rect {
    pub fn covering(size: [u32; 2]) -> Self {
        Self { first: IVec2::ZERO, last: glam::UVec2::from(size).as_ivec2() - 1 }
    }

    pub fn union(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    pub fn scissor(self, pass: &mut wgpu::RenderPass<'_>) {
        let (first, size) = (self.first.as_uvec2(), (self.last - self.first + 1).as_uvec2());
        pass.set_scissor_rect(first.x, first.y, size.x, size.y);
    }
}

/// The picture that a layer is drawn into. The composite joins them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sheet {
    /// Light and smoke, which need no order.
    Medium,
    /// Sorted layers, over the medium.
    Covering,
    /// Layers that blend on display values, over the tone-mapped picture.
    Displayed,
    Haze,
}

pub(super) struct Sighting<'a> {
    pub batch: &'a Batch,
    pub sheet: Sheet,
    pub splat: bool,
    pub quads: bool,
    pub smoke: bool,
    /// Splats each particle to one pixel instead of four.
    pub nearest: bool,
    pub rect: Rect,
    /// The least and the greatest width of a particle, in pixels.
    pub widths: [f32; 2],
    /// A generous estimate of the most that one texel receives, which sets the sums' precision.
    pub most_light: f64,
    /// Where there is depth, the streams that may have particles too wide to splat, in rising order.
    wide_streams: Vec<usize>,
    /// Roughly the pixels that its quads would cover, and the sums that its splat would add to.
    fragments: f64,
    traits: Traits,
}

/// What the passes of one view share.
pub(super) struct Sight<'a> {
    pub sightings: Vec<Sighting<'a>>,
    pub simulation: &'a Simulation,
    pub roster: &'a Roster,
    /// `view`, `record`, `cut`, `bilinear` and `surfaces`.
    pub resources: Vec<(&'static str, Resource)>,
    pub size: [u32; 2],
    pub has_depth: bool,
    pub cull: bool,
    pub show: Show,
}

impl Sight<'_> {
    /// The variant of a particle program, given its own `flags`.
    pub fn variant(&self, sighting: &Sighting<'_>, flags: &[bool]) -> Variant {
        look(sighting.batch, sighting.traits, self.cull, self.show, flags)
    }

    /// Refuses a view that would keep the GPU busy until the driver resets the GPU.
    pub fn check_fill(&self) -> Result<()> {
        let fragments: f64 = self.sightings.iter().map(|sighting| sighting.fragments).sum();
        if fragments > MAX_FRAGMENTS {
            let cause = format!(
                "particles would cover {fragments:.1e} pixels in one frame, and the limit is {MAX_FRAGMENTS:e}"
            );
            return Err(Diagnostic::new(cause).with_help("use fewer or smaller particles").into());
        }
        Ok(())
    }

    pub fn uses(&self, sheet: Sheet) -> bool {
        self.sightings.iter().any(|sighting| sighting.sheet == sheet)
    }

    pub fn rect(&self) -> Option<Rect> {
        self.sightings.iter().map(|sighting| sighting.rect).reduce(Rect::union)
    }
}

/// Only additive kernels are culled: their light is simply a sum, which weights can keep whole.
pub(super) fn can_cull(batch: &Batch) -> bool {
    let layer = batch.plan.layer();
    layer.blend == Blend::Add && !layer.display
}

/// What any of a batch's emitters asks of the shaders.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    moving: bool,
    greyed: bool,
}

impl Traits {
    pub fn of(batch: &Batch, roster: &Roster) -> Self {
        let streams = || batch.streams.iter().map(|&stream| &roster.streams[stream]);
        Self {
            moving: streams().any(|stream| stream.moving),
            greyed: streams().any(|stream| stream.saturation < 1.0),
        }
    }
}

pub(super) fn look(
    batch: &Batch,
    traits: Traits,
    cull: bool,
    show: Show,
    flags: &[bool],
) -> Variant {
    let (layer, params) = (batch.plan.layer(), &batch.plan.params);
    let (glow, streak) = (params.glow != [0.0; 2], params.streak != [0.0; 2]);
    let Traits { moving, greyed } = traits;
    let shared =
        [moving, greyed, layer.turbulence.is_some(), glow, streak, cull && can_cull(batch)];
    batch.plan.features.look(&[&shared, flags].concat(), show as u32)
}

impl<'a> Sighting<'a> {
    /// `None` if the view shows nothing of the batch.
    pub fn new(
        batch: &'a Batch,
        roster: &Roster,
        camera: &Camera,
        (draw, show, has_depth): (Draw, Show, bool),
    ) -> Option<Self> {
        let (plan, layer) = (&batch.plan, batch.plan.layer());
        let debug = show != Show::Fire;
        let sheet = match layer.blend {
            Blend::Haze if debug => return None,
            _ if matches!(show, Show::Importance | Show::Curvature) && !can_cull(batch) => {
                return None;
            }
            _ if debug => Sheet::Medium,
            Blend::Haze => Sheet::Haze,
            _ if layer.display => Sheet::Displayed,
            Blend::Alpha => Sheet::Covering,
            _ => Sheet::Medium,
        };
        let screen = Rect::covering(camera.size).last.as_dvec2();
        let (mut first, mut last) = (DVec2::MAX, DVec2::MIN);
        let (mut widths, mut particles, mut bulk) = ([f32::MAX, 0.0], 0.0, 0.0);
        let (mut most_light, mut squeezed) = (0.0, 0.0_f64);
        let (mut covers, mut taps, area) = (0.0, 0.0, (screen + 1.0).element_product());
        let mut wide_streams = Vec::new();
        // A streak shows about this share of the way that a particle goes in its life.
        let streaked = f64::from(layer.streak.max() / layer.longest_life().max(1e-6)).min(1.0);
        for &index in &batch.streams {
            let stream = &roster.streams[index];
            let Some(seen) = camera.footprint(stream.bounds[0], stream.bounds[1]) else { continue };
            let scale = stream.scale * stream.growth;
            let narrowest = plan.sizes.0.max(0.0) * scale * seen.magnification[0] as f32;
            let widest = plan.sizes.1.max(0.0) * scale * seen.magnification[1] as f32;
            widths = [widths[0].min(narrowest), widths[1].max(widest)];
            if has_depth && widest > WIDEST_SPLAT_NEAR_DEPTH {
                wide_streams.push(index);
            }
            // The blur reaches about a width. The bounds allow for that, but not for growth.
            let margin = BLUR_MARGIN + f64::from(widest - widest / stream.growth);
            (first, last) = (first.min(seen.first - margin), last.max(seen.last + margin));
            // As in `particle.wgsl`, for the size that gives a texel most.
            let filling = TEXELS_ACROSS / stream.magnification as f32;
            let size = filling.max(plan.sizes.0 * stream.scale).min(plan.sizes.1 * stream.scale);
            let spread = stream.light[3].powi(2) + 0.25 * size * size;
            let reflected = plan.params.glow[0] * stream.light[0] / spread.max(1e-6);
            let peak =
                plan.peak * stream.intensity * (stream.tint.max_element().max(1.0) + reflected);
            let peak = if debug { 4.0 * stream.intensity.max(1.0) } else { peak };
            let across = (widest / stream.growth).min(TEXELS_ACROSS);
            let texels = across * across * std::f32::consts::PI / 12.0;
            let piled = stream.particles * f64::from(peak * texels);
            // Any one stream may be squeezed into a line; the rest lie on it as they are spread.
            let across = (2.0 * stream.width.max(1.0) / stream.pixels.sqrt()).min(1.0);
            squeezed = squeezed.max(piled * across);
            most_light += piled * across * across;
            let width = stream.magnification * f64::from(plan.sizes.1 * scale);
            let streak = (seen.last - seen.first).length() * streaked;
            let count = stream.particles * stream.share();
            covers += count * (width.max(2.0) * width.hypot(streak)).min(area);
            taps += count * streak.clamp(1.0, MOST_STREAK_POINTS) * SUMS_A_POINT;
            particles += count;
            bulk += stream.pixels;
        }
        if first.x > last.x {
            return None;
        }
        let [first, last] =
            [first, last].map(|corner| corner.clamp(DVec2::ZERO, screen).as_ivec2());
        wide_streams.sort_unstable();
        // Overexposed, the splat's outline shows as a square. So few cost the rasteriser little.
        let is_flash = batch.streams.iter().all(|&stream| {
            let particles = roster.streams[stream].particles;
            particles <= FEW && particles * f64::from(plan.peak) > 1.0
        });
        let splat = sheet == Sheet::Medium
            && draw != Draw::Quads
            && !(draw == Draw::Auto && is_flash && widths[1] > TEXELS_ACROSS)
            && (layer.texture.is_none() || debug)
            && !(has_depth && widths[0] > WIDEST_SPLAT_NEAR_DEPTH);
        let covered = f64::from((last - first + 1).element_product()).min(bulk);
        let plain = !plan.features.is_even() && plan.params.streak == [0.0; 2];
        let quads = !splat || !wide_streams.is_empty();
        Some(Self {
            batch,
            sheet,
            splat,
            quads,
            smoke: layer.blend == Blend::Smoke && !debug,
            nearest: plain && particles > CROWDED * covered && widths[1] <= ONE_PIXEL,
            rect: Rect { first, last },
            widths,
            wide_streams,
            fragments: f64::from(quads) * covers + f64::from(splat) * taps,
            most_light: most_light + squeezed,
            traits: Traits::of(batch, roster),
        })
    }

    /// The first thread of each run that may hold a particle too wide to splat.
    pub fn wide_runs(&self) -> Vec<u32> {
        let spans = self.batch.spans.iter();
        let wide = spans.filter(|(stream, _)| self.wide_streams.binary_search(stream).is_ok());
        wide.flat_map(|(_, threads)| threads.clone().step_by(self.batch.run as usize)).collect()
    }
}

/// The largest power of two by which sums of at most `most_light` still fit 31 bits.
pub(super) fn precision_scale(most_light: f64) -> f32 {
    (30.0 - most_light.log2()).floor().clamp(-60.0, 20.0).exp2() as f32
}
