//! What of a target picks the pipelines that write to it.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, TextureFormat};

use super::{
    gpu::{Raster, Variant},
    resolution::Resolution,
    target::{Show, Target},
};
use crate::fire::Tonemap;

/// Brightens towards white without passing it.
const SCREEN: BlendState = BlendState {
    color: BlendComponent { dst_factor: BlendFactor::OneMinusSrc, ..BlendComponent::OVER },
    alpha: BlendComponent::OVER,
};
const GREATER: BlendComponent = BlendComponent {
    src_factor: BlendFactor::One,
    dst_factor: BlendFactor::One,
    operation: BlendOperation::Max,
};

/// A target without its textures.
#[derive(Clone, Copy)]
pub(super) struct Output {
    format: TextureFormat,
    samples: u32,
    show: Show,
    is_film: bool,
    is_float: bool,
    is_open: bool,
    /// Over a known colour the shader blends by itself, which spares reading the target.
    replaces: bool,
    /// Tone-mapped fire goes over an opaque colour, which it must not darken.
    pub is_opaque: bool,
    pub dithers: bool,
    pub encodes: bool,
    pub glows: bool,
    pub has_backdrop: bool,
    pub resolution: Resolution,
    /// The samples of its depth.
    pub depth: Option<u32>,
    motion: Option<TextureFormat>,
    reactive: Option<TextureFormat>,
}

impl Output {
    pub fn new(target: &Target<'_>, show: Show, resolution: Resolution) -> Self {
        let (is_film, is_fire) = (target.post.tonemap == Tonemap::Film, show == Show::Fire);
        let has_backdrop = target.backdrop.is_some() && is_fire;
        let format = |view: &wgpu::TextureView| view.texture().format();
        Self {
            format: target.format,
            samples: target.color.texture().sample_count(),
            show,
            is_film,
            is_float: target.is_float(),
            is_open: target.has_open_backdrop,
            replaces: has_backdrop || target.clear.is_some(),
            is_opaque: is_film && is_fire && target.clear.is_some_and(|[.., alpha]| alpha == 1.0),
            dithers: is_film && target.post.dither && !target.is_float() && !target.linear,
            encodes: target.needs_encoding(),
            glows: target.post.bloom > 0.0 && is_fire,
            has_backdrop,
            resolution,
            depth: target.depth.map(|depth| depth.texture().sample_count()),
            motion: target.motion.filter(|_| is_fire).map(|motion| format(motion.vectors)),
            reactive: target.reactive.filter(|_| is_fire).map(format),
        }
    }

    /// The constants of `composite.wgsl`, but for those that say which images there are.
    pub fn variant(&self) -> Variant {
        Variant::default()
            .flag("BACKDROP", self.has_backdrop)
            .flag("OPEN_BACKDROP", self.is_open)
            .flag("OPAQUE", self.is_opaque)
            .flag("FILM", self.is_film)
            .flag("DITHER", self.dithers)
            .flag("ENCODE", self.encodes)
            .flag("REDUCED", self.resolution != Resolution::Full)
            .number("SHOW", self.show as u32)
    }

    /// The draws into the colour, for a view with layers that blend on display values, or that
    /// hide what is behind them.
    pub fn draws(&self, is_displayed: bool, hides: bool) -> Vec<Raster> {
        let screens = self.is_film && !self.is_float && !is_displayed && self.show == Show::Fire;
        let over = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        // One alpha cannot both hide the host's picture and keep flame from darkening it.
        let draws: &[(&str, Option<BlendState>)] = match (self.replaces, screens, hides) {
            (true, ..) => &[("fragment", None)],
            (_, false, _) => &[("fragment", over)],
            (_, true, false) => &[("fragment", Some(SCREEN))],
            (_, true, true) => &[("opacity", over), ("fragment", Some(SCREEN))],
        };
        let plain = Raster { samples: self.samples, ..Raster::new(self.format) };
        draws.iter().map(|&(fragment, blend)| Raster { fragment, blend, ..plain }).collect()
    }

    pub fn motion_draw(&self) -> Option<Raster> {
        let blend = Some(BlendState::ALPHA_BLENDING);
        self.motion.map(|format| Raster { fragment: "motion", blend, ..Raster::new(format) })
    }

    pub fn reactive_draw(&self) -> Option<Raster> {
        let blend = Some(BlendState { color: GREATER, alpha: GREATER });
        self.reactive.map(|format| Raster { fragment: "reactive", blend, ..Raster::new(format) })
    }
}
