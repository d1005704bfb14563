//! Which shader variants draw a layer. Frames and precompiling both ask here, so they agree.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use super::{
    batch_view::Attachment,
    gpu::{Raster, Variant},
    target::Show,
};
use crate::fire::{effect::Blend, particles::LayerPlan};

/// All that picks a layer's pipelines in one view, but for the programs' general flags.
#[derive(Clone, Copy)]
pub(super) struct Look<'a> {
    pub plan: &'a LayerPlan,
    pub show: Show,
    pub is_instanced: bool,
    pub is_culled: bool,
    /// Whether it scatters the light of the sun, the sky and fires.
    pub is_lit: bool,
    /// Whether any layer in the view is smoke.
    pub has_smoke: bool,
    pub has_depth: bool,
}

impl Look<'_> {
    /// The constants of `particle.wgsl`.
    pub fn variant(&self) -> Variant {
        Variant::of_layer(&self.plan.constants.look)
            .flag("INSTANCED", self.is_instanced)
            .flag("CULL", self.is_culled)
            .flag("LIT", self.is_lit)
            .number("SHOW", self.show as u32)
    }

    /// The same with the constants of `shade.wgsl`, for a pass that draws.
    pub fn drawing(&self, attachment: Attachment) -> Variant {
        self.variant()
            .flag("SMOKE", self.plan.layer().absorbs() && self.show == Show::Fire)
            .flag("ORDERED", self.is_ordered(attachment))
            .flag("DEPTH", self.has_depth)
    }

    /// For the rasteriser. With `wide_only` it draws what the splat leaves.
    pub fn quads(&self, attachment: Attachment, wide_only: bool) -> (Variant, Raster) {
        let (blend, is_ordered) = (self.blend(), self.is_ordered(attachment));
        let variant = self
            .drawing(attachment)
            .flag("TEXTURED", self.plan.layer().texture.is_some() && self.show == Show::Fire)
            .flag("COVERS", blend == Blend::Alpha)
            .flag("DISPLAYED", attachment == Attachment::Displayed)
            .flag("HAZE", attachment == Attachment::Haze)
            .flag("WIDE_ONLY", wide_only);
        let raster = Raster {
            blend: Some(blend_state(blend)),
            fragment: if is_ordered { "both_sums" } else { "fragment" },
            targets: if is_ordered { 2 } else { 1 },
            ..Raster::new(attachment.format())
        };
        (variant, raster)
    }

    /// The debug views add up every layer.
    pub fn blend(&self) -> Blend {
        if self.show == Show::Fire { self.plan.layer().blend } else { Blend::Add }
    }

    fn is_ordered(&self, attachment: Attachment) -> bool {
        self.has_smoke && attachment == Attachment::Medium
    }
}

pub(super) fn blend_state(blend: Blend) -> BlendState {
    let keeping = |dst_factor| BlendComponent {
        src_factor: BlendFactor::One,
        dst_factor,
        operation: BlendOperation::Add,
    };
    match blend {
        Blend::Alpha => BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        Blend::Screen => BlendState {
            color: keeping(BlendFactor::OneMinusSrc),
            alpha: keeping(BlendFactor::One),
        },
        _ => BlendState { color: keeping(BlendFactor::One), alpha: keeping(BlendFactor::One) },
    }
}
