//! Which shader variants draw a layer. Frames and precompiling both ask here, so they agree.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use super::{
    batch_view::{Attachment, can_cull},
    gpu::{Raster, Variant},
    target::Show,
};
use crate::fire::{Importance, effect::Blend, particles::LayerPlan};

/// All that picks a layer's pipelines in one view, but for the programs' general flags.
#[derive(Clone, Copy)]
pub(super) struct Look<'a> {
    pub plan: &'a LayerPlan,
    pub show: Show,
    pub is_instanced: bool,
    /// What decides culling, if that is on.
    pub culling: Option<Importance>,
    /// Whether it scatters the light of the sun, the sky and fires.
    pub is_lit: bool,
    /// Whether any layer in the view is smoke.
    pub has_smoke: bool,
    /// Whether all that smoke is thin.
    pub has_thin_smoke: bool,
    pub has_depth: bool,
}

impl Look<'_> {
    /// The constants of `particle.wgsl`.
    pub fn variant(&self) -> Variant {
        Variant::of_layer(&self.plan.constants.look)
            .flag("INSTANCED", self.is_instanced)
            .flag("CULL", self.culling.is_some() && can_cull(self.plan))
            .flag("LIT", self.is_lit)
            .number("SHOW", self.show as u32)
    }

    /// The same with the constants of `shade.wgsl`, for a pass that draws.
    pub fn drawing(&self, attachment: Attachment) -> Variant {
        self.variant()
            .flag("SMOKE", self.is_smoke())
            .flag("ORDERED", self.is_ordered(attachment))
            .flag("DEPTH", self.has_depth)
    }

    /// The same for a pass that adds to the sums.
    pub fn summing(&self, attachment: Attachment) -> Variant {
        // Light is thin smoke of no depth, so sparse layers of both can share a pipeline.
        let is_as_smoke = self.is_smoke() || self.plan.is_general && self.is_ordered(attachment);
        let is_thin = self.has_thin_smoke && is_as_smoke;
        let variant = self.with_smoke_culling(self.drawing(attachment));
        variant.flag("SMOKE", is_thin).flag("THIN_SMOKE", is_thin)
    }

    pub fn inspecting(&self) -> Variant {
        self.with_smoke_culling(self.variant())
    }

    /// Thin smoke hides nothing.
    fn with_smoke_culling(&self, variant: Variant) -> Variant {
        let is_thick = self.has_smoke && !self.has_thin_smoke;
        let culling = self.culling.filter(|_| is_thick && self.is_smoke());
        let heeds_curvature = matches!(culling, Some(Importance::Both | Importance::Curvature));
        variant.flag("CULL_SMOKE", culling.is_some()).flag("CULL_FLAT_SMOKE", heeds_curvature)
    }

    fn is_smoke(&self) -> bool {
        self.plan.layer().absorbs() && self.show == Show::Fire
    }

    /// For the rasteriser. With `wide_only` it draws what the splat leaves.
    pub fn quads(&self, attachment: Attachment, wide_only: bool) -> (Variant, Raster) {
        let (blend, is_ordered) = (self.blend(), self.is_ordered(attachment));
        let variant = self
            .summing(attachment)
            .flag("TEXTURED", self.plan.layer().texture.is_some() && self.show == Show::Fire)
            .flag("COVERS", blend == Blend::Alpha)
            .flag("DISPLAYED", attachment == Attachment::Displayed)
            .flag("HAZE", attachment == Attachment::Haze)
            .flag("WIDE_ONLY", wide_only);
        let (fragment, targets) = match (is_ordered, self.has_thin_smoke) {
            (false, _) => ("fragment", 1),
            (true, true) => ("one_sum", 1),
            (true, false) => ("both_sums", 2),
        };
        let raster = Raster {
            blend: Some(blend_state(blend)),
            fragment,
            targets,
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
