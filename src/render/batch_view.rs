//! How one view sees one batch of particles: by which path, where on screen and how large.

use glam::DVec2;

use super::{
    particles::Batch,
    rect::Rect,
    target::{Draw, Show},
};
use crate::{
    base::{
        camera::Camera,
        error::{Diagnostic, Result},
        limits::MAX_FRAGMENTS,
    },
    fire::{
        effect::Blend,
        particles::{FramePlan, KERNEL_MEAN, LayerPlan, Stream},
    },
};

/// The splat tests depth at a particle's centre alone. Where there is depth, particles wider than
/// this many pixels go to the rasteriser if a surface may cut them. That tests every pixel.
pub(super) const WIDEST_SPLAT_NEAR_DEPTH: f32 = 16.0;
/// The splat draws a streak as at most this many points.
pub(super) const MOST_STREAK_POINTS: f32 = 48.0;
/// Pixels that the blur of the finest planes reaches beyond a particle.
const BLUR_MARGIN: f64 = 4.0;
/// Particles to a pixel above which the place of each within its pixel is lost in the noise of
/// random sampling.
const CROWDED: f64 = 1.0;
/// A particle no wider than this many pixels lights about one.
const ONE_PIXEL: f32 = 3.5;
/// The most texels of its plane that a particle is wide.
const TEXELS_ACROSS: f32 = 9.0;
/// Smoke is thin below this optical depth, of the whole and of each particle.
const THIN_DEPTH: f64 = 0.3;
/// Four channels of four texels in two planes.
const SUMS_A_POINT: f64 = 32.0;

/// The image that a layer is drawn into. The composite joins them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attachment {
    /// Light and smoke, which are summed.
    Medium,
    /// Sorted layers, over the medium.
    Covering,
    /// Layers that blend on display values, over the tone-mapped picture.
    Displayed,
    Haze,
}

impl Attachment {
    pub fn format(self) -> wgpu::TextureFormat {
        match self {
            // Eight bits clip at white after every blend, as the engines that this imitates do.
            Self::Displayed => wgpu::TextureFormat::Rgba8Unorm,
            _ => wgpu::TextureFormat::Rgba16Float,
        }
    }
}

/// What holds for every batch of a view.
#[derive(Clone, Copy)]
pub(super) struct ViewOptions {
    pub draw: Draw,
    pub show: Show,
    pub has_depth: bool,
    /// The most light that can fall on smoke.
    pub incident: f32,
}

pub(super) struct BatchView<'a> {
    pub batch: &'a Batch,
    pub attachment: Attachment,
    pub splat: bool,
    pub quads: bool,
    pub smoke: bool,
    /// Whether its smoke hardly hides any of itself.
    pub is_thin: bool,
    /// Splats each particle to one pixel instead of four.
    pub nearest: bool,
    pub rect: Rect,
    /// The least and the greatest width of a particle, in pixels.
    pub widths: [f32; 2],
    /// A generous estimate of the most that one texel receives, which sets the sums' precision.
    pub most_light: f64,
    /// Roughly the most sums that its splat adds to.
    pub sums: f64,
}

/// One stream on screen. Lengths are in pixels.
struct StreamView {
    /// In the frame's plan.
    index: usize,
    corners: [DVec2; 2],
    widths: [f32; 2],
    particles: f64,
    /// What one texel would receive if the particles were spread over their bulk, and if they were
    /// squeezed into a line.
    spread_light: f64,
    squeezed_light: f64,
    covered_pixels: f64,
    sums_a_particle: f64,
}

impl StreamView {
    fn new(
        (index, stream): (usize, &Stream),
        camera: &Camera,
        options: ViewOptions,
    ) -> Option<Self> {
        let seen = camera.footprint(stream.bounds[0], stream.bounds[1])?;
        let pixels = f64::from(camera.size[0]) * f64::from(camera.size[1]);
        let (plan, layer) = (&stream.plan, stream.plan.layer());
        let [least, scale] = stream.scales.map(|scale| scale * stream.growth);
        let narrowest = plan.sizes.0.max(0.0) * least * seen.magnification[0] as f32;
        let widest = plan.sizes.1.max(0.0) * scale * seen.magnification[1] as f32;
        // The blur reaches about a width. The bounds allow for that, but not for growth.
        let margin = BLUR_MARGIN + f64::from(widest - widest / stream.growth);

        let peak = if options.show == Show::Fire {
            peak(stream, options.incident)
        } else {
            4.0 * stream.intensity.max(1.0)
        };
        let texels = (widest / stream.growth).min(TEXELS_ACROSS).powi(2) * KERNEL_MEAN;
        let piled = stream.particles * f64::from(peak * texels);
        let across = (2.0 * stream.width.max(1.0) / stream.pixels.sqrt()).min(1.0);

        // A streak shows about this share of the way that a particle goes in its life.
        let streaked = f64::from(layer.streak.max() / layer.longest_life().max(1e-6)).min(1.0);
        let streak = (seen.last - seen.first).length() * streaked;
        let width = stream.magnification * f64::from(plan.sizes.1 * scale);
        let particles = stream.particles * stream.share();
        Some(Self {
            index,
            corners: [seen.first - margin, seen.last + margin],
            widths: [narrowest, widest],
            particles,
            spread_light: piled * across * across,
            squeezed_light: piled * across,
            covered_pixels: particles * (width.max(2.0) * width.hypot(streak)).min(pixels),
            sums_a_particle: streak.clamp(1.0, MOST_STREAK_POINTS.into()) * SUMS_A_POINT,
        })
    }
}

/// The most that one particle adds to a channel, with what it reflects by `glow` or scatters.
fn peak(stream: &Stream, incident: f32) -> f32 {
    let plan = &stream.plan;
    // As in `particle.wgsl`, for the size that gives a texel most.
    let filling = TEXELS_ACROSS / stream.magnification as f32;
    let size = filling.max(plan.sizes.0 * stream.scales[0]).min(plan.sizes.1 * stream.scales[1]);
    let spread = stream.light[3].powi(2) + 0.25 * size * size;
    let reflected = plan.layer().glow.mean * stream.light[0] / spread.max(1e-6);
    let own = plan.peak * (stream.tint.max_element().max(1.0) + reflected);
    let lit =
        if plan.layer().blend == Blend::Smoke { own } else { plan.peak_depth } * incident.max(1.0);
    stream.intensity * (own + lit * f32::from(plan.layer().absorbs()))
}

/// Whether the map of importance culls it. Its light is simply a sum, which weights can keep whole.
pub(super) fn can_cull(plan: &LayerPlan) -> bool {
    let layer = plan.layer();
    layer.blend == Blend::Add && !layer.display && !layer.absorbs()
}

pub(super) fn is_lit(plan: &LayerPlan, has_sun: bool) -> bool {
    let layer = plan.layer();
    layer.soot.is_some() || layer.blend == Blend::Smoke && has_sun
}

/// `None` if `show` leaves the layer out.
pub(super) fn attachment(plan: &LayerPlan, show: Show) -> Option<Attachment> {
    let layer = plan.layer();
    match (show, layer.blend) {
        (Show::Fire, Blend::Haze) => Some(Attachment::Haze),
        (Show::Fire, _) if layer.display => Some(Attachment::Displayed),
        (Show::Fire, Blend::Alpha) => Some(Attachment::Covering),
        (_, Blend::Haze) => None,
        (Show::Importance | Show::Curvature, _) if !can_cull(plan) => None,
        _ => Some(Attachment::Medium),
    }
}

/// Whether each stream is thin, and all of them are too where they overlap within `pixels`.
fn is_thin<'a>(mut streams: impl Iterator<Item = &'a Stream>, pixels: f64) -> bool {
    let mut piled = 0.0;
    streams.all(|stream| {
        let (mean, particle) = (stream.optical_depth(), stream.plan.peak_depth * stream.intensity);
        piled += mean * (stream.pixels / pixels).min(1.0);
        mean.max(piled).max(particle.into()) < THIN_DEPTH
    })
}

/// Whether any of a layer's particles can be splatted, given their least and greatest width.
fn is_splatted(plan: &LayerPlan, is_flash: bool, widths: [f32; 2], options: ViewOptions) -> bool {
    attachment(plan, options.show) == Some(Attachment::Medium)
        && options.draw != Draw::Quads
        && !(options.draw == Draw::Auto && is_flash && widths[1] > TEXELS_ACROSS)
        && (plan.layer().texture.is_none() || options.show != Show::Fire)
}

/// Refuses a view that would keep the GPU busy for many seconds.
pub(super) fn check_fill(frame: &FramePlan, camera: &Camera, options: ViewOptions) -> Result<()> {
    let fragments = |(index, stream): (usize, &Stream)| {
        attachment(&stream.plan, options.show)?;
        let view = StreamView::new((index, stream), camera, options)?;
        let splat = is_splatted(&stream.plan, stream.is_flash(), view.widths, options);
        let quads = !splat || options.has_depth && view.widths[1] > WIDEST_SPLAT_NEAR_DEPTH;
        // A wide particle takes only one of the two paths, and quads are the dearer.
        let is_any_narrow = !options.has_depth || view.widths[0] <= WIDEST_SPLAT_NEAR_DEPTH;
        let sums = view.particles * view.sums_a_particle * f64::from(splat && is_any_narrow);
        Some(f64::from(quads) * view.covered_pixels + sums)
    };
    let fragments: f64 = frame.streams.iter().enumerate().filter_map(fragments).sum();
    if fragments > MAX_FRAGMENTS {
        let cause = format!(
            "particles would cover {fragments:.1e} pixels in one frame, and the limit is {MAX_FRAGMENTS:e}"
        );
        return Err(Diagnostic::new(cause).with_help("use fewer or smaller particles").into());
    }
    Ok(())
}

/// Whether a crowd of a layer's particles may be splatted to one pixel each.
pub(super) fn can_splat_nearest(plan: &LayerPlan) -> bool {
    !plan.is_even && plan.layer().streak == 0.0.into()
}

impl<'a> BatchView<'a> {
    /// `None` if the view shows nothing of the batch.
    pub fn new(
        batch: &'a Batch,
        frame: &FramePlan,
        camera: &Camera,
        options: ViewOptions,
    ) -> Option<Self> {
        let (layer, attachment) = (batch.plan.layer(), attachment(&batch.plan, options.show)?);
        let screen = Rect::covering(camera.size).last.as_dvec2();
        let on_screen =
            |&index: &usize| StreamView::new((index, &frame.streams[index]), camera, options);
        let streams: Vec<StreamView> = batch.streams.iter().filter_map(on_screen).collect();
        let sum = |value: &dyn Fn(&StreamView) -> f64| streams.iter().map(value).sum::<f64>();

        let corners = streams.iter().map(|stream| stream.corners);
        let corners = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let [first, last] = corners.map(|corner| corner.clamp(DVec2::ZERO, screen).as_ivec2());
        let widths = streams.iter().map(|stream| stream.widths);
        let widths = widths.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let has_wide = options.has_depth && widths[1] > WIDEST_SPLAT_NEAR_DEPTH;

        // Overexposed, the splat's outline shows as a square. A few quads are cheap.
        let flashes = batch.streams.iter().all(|&index| frame.streams[index].is_flash());
        let splat = is_splatted(&batch.plan, flashes, widths, options);
        let quads = !splat || has_wide;
        let bulk = sum(&|stream| frame.streams[stream.index].pixels);
        let covered = f64::from((last - first + 1).element_product()).min(bulk);
        let is_crowded = sum(&|stream| stream.particles) > CROWDED * covered;
        let sums_a_particle = streams.iter().map(|it| it.sums_a_particle).fold(0.0, f64::max);
        // Any one stream may be squeezed into a line; the rest lie on it as they are spread.
        let squeezed = streams.iter().map(|stream| stream.squeezed_light).fold(0.0, f64::max);
        Some(Self {
            batch,
            attachment,
            splat,
            quads,
            smoke: layer.absorbs() && options.show == Show::Fire,
            is_thin: is_thin(
                streams.iter().map(|view| &frame.streams[view.index]),
                (corners[1] - corners[0]).element_product(),
            ),
            nearest: can_splat_nearest(&batch.plan) && is_crowded && widths[1] <= ONE_PIXEL,
            rect: Rect { first, last },
            widths,
            most_light: sum(&|stream| stream.spread_light) + squeezed,
            sums: f64::from(batch.threads) * sums_a_particle,
        })
    }
}
