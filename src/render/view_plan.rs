//! What the passes of one view share.

use super::{
    batch_view::{Attachment, BatchView, can_cull, is_lit},
    gpu::{Resource, Variant},
    particles::{Batch, Simulation},
    rect::Rect,
    target::Show,
};
use crate::{
    base::{
        error::{Diagnostic, Result},
        limits::MAX_FRAGMENTS,
    },
    fire::{Lighting, effect::Blend, particles::FramePlan},
};

/// What the passes of one view share.
pub(super) struct ViewPlan<'a> {
    pub batches: Vec<BatchView<'a>>,
    pub simulation: &'a Simulation,
    pub frame: &'a FramePlan,
    /// `view`, `importance_map`, `culling`, `bilinear` and `scene_depth`.
    pub resources: Vec<(&'static str, Resource)>,
    pub size: [u32; 2],
    pub has_depth: bool,
    pub cull: bool,
    pub show: Show,
    pub lighting: Lighting,
}

impl ViewPlan<'_> {
    /// The constants of `particle.wgsl` for a batch.
    pub fn variant(&self, batch: &Batch) -> Variant {
        let streams = || batch.streams.iter().map(|&stream| &self.frame.streams[stream]);
        Variant::of_layer(&batch.plan.constants.look)
            .flag("CHANGING", streams().any(|stream| stream.poses.len() > 1))
            .flag("LOCAL", streams().any(|stream| stream.local_rotation.is_some()))
            .flag("GREYED", streams().any(|stream| stream.saturation < 1.0))
            .flag("CULL", self.cull && can_cull(batch))
            .flag("LIT", self.is_lit(batch))
            .number("SHOW", self.show as u32)
    }

    /// The same with the constants of `shade.wgsl`, for a pass that draws.
    pub fn drawing_variant(&self, view: &BatchView<'_>) -> Variant {
        self.variant(view.batch)
            .flag("SMOKE", view.smoke)
            .flag("ORDERED", self.has_smoke() && view.attachment == Attachment::Medium)
            .flag("DEPTH", self.has_depth)
    }

    pub fn has_smoke(&self) -> bool {
        self.batches.iter().any(|view| view.smoke)
    }

    /// Whether a batch scatters the light of the sun, the sky and fires.
    pub fn is_lit(&self, batch: &Batch) -> bool {
        self.show == Show::Fire && is_lit(batch, self.lighting)
    }

    /// What `particle.wgsl` reads for a batch, after a pass's `own` resources.
    pub fn resources<'a>(
        &'a self,
        batch: &'a Batch,
        own: &'a [(&'static str, Resource)],
    ) -> [&'a [(&'static str, Resource)]; 4] {
        [own, &batch.resources, &self.simulation.resources, &self.resources]
    }

    /// The debug views add up every layer.
    pub fn blend(&self, batch: &Batch) -> Blend {
        if self.show == Show::Fire { batch.plan.layer().blend } else { Blend::Add }
    }

    /// Refuses a view that would keep the GPU busy until the driver resets the GPU.
    pub fn check_fill(&self) -> Result<()> {
        let fragments: f64 = self.batches.iter().map(|view| view.fragments).sum();
        if fragments > MAX_FRAGMENTS {
            let cause = format!(
                "particles would cover {fragments:.1e} pixels in one frame, and the limit is {MAX_FRAGMENTS:e}"
            );
            return Err(Diagnostic::new(cause).with_help("use fewer or smaller particles").into());
        }
        Ok(())
    }

    pub fn uses(&self, attachment: Attachment) -> bool {
        self.batches.iter().any(|view| view.attachment == attachment)
    }

    pub fn rect(&self) -> Option<Rect> {
        self.batches.iter().map(|view| view.rect).reduce(Rect::union)
    }
}

/// The largest power of two by which sums of at most `most_light` still fit 31 bits.
pub(super) fn precision_scale(most_light: f64) -> f32 {
    (30.0 - most_light.log2()).floor().clamp(-60.0, 20.0).exp2() as f32
}
