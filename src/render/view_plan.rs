//! What the passes of one view share.

use super::{
    batch_view::{Attachment, BatchView, is_lit},
    gpu::{Gpu, Resource, Variant},
    layout::{FogParams, View},
    particles::{Batch, Simulation},
    rect::Rect,
    target::{Show, Target},
    variants::Look,
};
use crate::{
    base::camera::Camera,
    fire::{Importance, Lighting, particles::FramePlan},
};

/// Stands for an infinite depth.
pub(super) const ENDLESS: f32 = 1e20;

/// What the passes of one view share.
pub(super) struct ViewPlan<'a> {
    pub batches: Vec<BatchView<'a>>,
    pub simulation: &'a Simulation,
    pub frame: &'a FramePlan,
    /// For each stream of the frame, what `motion::drift` gives.
    pub drifts: &'a [[f32; 4]],
    pub view: View,
    /// `view`, `importance_map`, `culling`, `bilinear` and `scene_depth`.
    pub resources: Vec<(&'static str, Resource)>,
    pub size: [u32; 2],
    pub has_depth: bool,
    pub has_fog: bool,
    pub has_range: bool,
    /// What decides culling, if that is on.
    pub culling: Option<Importance>,
    pub show: Show,
    pub lighting: Lighting,
}

impl ViewPlan<'_> {
    pub fn look<'a>(&self, batch: &'a Batch) -> Look<'a> {
        Look {
            plan: &batch.plan,
            show: self.show,
            is_instanced: batch.is_instanced,
            culling: self.culling,
            is_lit: self.is_lit(batch),
            has_smoke: self.has_smoke(),
            has_thin_smoke: self.has_thin_smoke(),
            has_depth: self.has_depth,
        }
    }

    /// Sets those of the general flags that a batch needs in this frame.
    pub fn with_general(&self, variant: Variant, batch: &Batch) -> Variant {
        let streams = || batch.streams.iter().map(|&stream| &self.frame.streams[stream]);
        variant
            .flag(
                "CHANGING",
                streams().any(|stream| self.frame.histories[stream.history].1.len() > 1),
            )
            .flag("LOCAL", streams().any(|stream| stream.local_rotation.is_some()))
            .flag("GREYED", streams().any(|stream| stream.saturation < 1.0))
            .flag("FOG", self.has_fog)
            .flag("RANGE", self.has_range)
    }

    /// The constants of `particle.wgsl` for a batch.
    pub fn variant(&self, batch: &Batch) -> Variant {
        self.with_general(self.look(batch).variant(), batch)
    }

    /// The same with the constants of `shade.wgsl`, for a pass that adds to the sums.
    pub fn summing_variant(&self, view: &BatchView<'_>) -> Variant {
        self.with_general(self.look(view.batch).summing(view.attachment), view.batch)
    }

    /// Takes the fog and the depth range of `target`.
    pub fn set_fog_and_range(&mut self, gpu: &mut Gpu, camera: &Camera, target: &Target<'_>) {
        let (anchor, fog) = (self.frame.anchor, target.fog.filter(|_| self.show == Show::Fire));
        let range = target.range.unwrap_or([-ENDLESS, ENDLESS]);
        let mut air = FogParams {
            eye: (camera.eye() - anchor).as_vec3().into(),
            range: range.map(|depth| depth.clamp(-ENDLESS, ENDLESS)),
            ..FogParams::default()
        };
        if let Some(fog) = fog {
            air.fog_base = (fog.base - anchor.y) as f32;
            (air.fog_color, air.fog_opacity) = (fog.color, fog.opacity);
            (air.falloff, air.thinning) = (fog.coefficients(), fog.height.map_or(0.0, f32::recip));
        }
        (self.has_fog, self.has_range) = (fog.is_some(), target.range.is_some());
        self.resources.retain(|(name, _)| *name != "view");
        self.resources.push(("view", gpu.uniform(&View { air, ..self.view })));
    }

    pub fn has_smoke(&self) -> bool {
        self.batches.iter().any(|view| view.smoke)
    }

    /// Whether there is smoke, and all of it is so thin that one sum will do for it and the flames.
    pub fn has_thin_smoke(&self) -> bool {
        self.has_smoke() && self.batches.iter().all(|view| !view.smoke || view.is_thin)
    }

    /// Whether a batch scatters the light of the sun, the sky and fires.
    pub fn is_lit(&self, batch: &Batch) -> bool {
        self.show == Show::Fire && is_lit(&batch.plan, self.lighting.sun.is_some())
    }

    /// What `particle.wgsl` reads for a batch, after a pass's `own` resources.
    pub fn resources<'a>(
        &'a self,
        batch: &'a Batch,
        own: &'a [(&'static str, Resource)],
    ) -> [&'a [(&'static str, Resource)]; 4] {
        [own, &batch.resources, &self.simulation.resources, &self.resources]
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
