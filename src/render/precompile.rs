//! Compiling, ahead of any frame, every pipeline that an effect can need.

use std::sync::Arc;

use super::{
    batch_view::{Attachment, attachment, can_cull, can_splat_nearest, is_lit},
    bloom::BLOOM,
    composite::COMPOSITE,
    depth::{self, LINEAR_DEPTH},
    gpu::{Gpu, Library, Program, Raster, Stages, Variant},
    importance::IMPORTANCE,
    motion::{self, MOTION},
    output::Output,
    particles::programs::{BIRTH, STEP},
    quads::QUADS,
    resolution::Resolution,
    smoke::{DENSITY, SMOKE_LIGHT},
    sort::{SORT, SORT_KEYS},
    splat::{DEPOSIT, LIST_CUT, RESOLVE, WIPE},
    target::{Show, Target},
    variants::Look,
};
use crate::{
    base::error::Result,
    fire::{
        Collider, ColliderShape, Emitter, Fires, Settings,
        effect::{Blend, Effect},
        particles::{LayerPlan, PlanCache, instancing::FEWEST_INSTANCES},
    },
};

/// The work of [`Renderer::precompile`](crate::Renderer::precompile). It borrows nothing, so it can
/// go to another thread while frames are drawn.
#[must_use = "nothing is compiled until it is run"]
pub struct Precompile {
    library: Arc<Library>,
    effect: Arc<Effect>,
    settings: Settings,
    output: Output,
}

/// `false`, and `true` as well if it can be.
fn cases(can_be: bool) -> impl Iterator<Item = bool> {
    [false].into_iter().chain(can_be.then_some(true))
}

/// A variant for each way of setting `flags`.
fn mixes(flags: &[&'static str]) -> impl Iterator<Item = Variant> {
    (0..1 << flags.len()).map(|bits| {
        let flags = flags.iter().enumerate();
        flags.fold(Variant::default(), |all, (bit, name)| all.flag(name, bits >> bit & 1 == 1))
    })
}

impl Precompile {
    pub(crate) fn new(
        gpu: &Gpu,
        (effect, settings): (&Arc<Effect>, &Settings),
        target: &Target<'_>,
        resolution: Resolution,
    ) -> Self {
        Self {
            library: gpu.library().clone(),
            effect: effect.clone(),
            settings: settings.clone(),
            output: Output::new(target, Show::Fire, resolution),
        }
    }

    /// Compiles the pipelines that are not there yet, and hands each to the renderer.
    pub fn run(self) -> Result<()> {
        let mut fires = Fires::new(self.settings.clone())?;
        fires.spawn(Emitter::new(self.effect.clone(), [0.0; 3]))?;
        self.for_any_effect()?;
        self.for_fires(&fires)?;
        // The first collider changes the steps of every layer.
        fires.add_collider(Collider::new(ColliderShape::Plane, [0.0; 3]))?;
        self.for_fires(&fires)
    }

    fn for_fires(&self, fires: &Fires) -> Result<()> {
        let mut plans = PlanCache::default();
        plans.follow(fires);
        let mut layers = fires.iter().flat_map(|(_, fire)| plans.of(fire).to_vec());
        layers.try_for_each(|plan| self.for_layer(&plan))
    }

    /// Instancing doubles the work, so it waits until there are layers enough to use it.
    fn for_layer(&self, plan: &LayerPlan) -> Result<()> {
        self.for_motion(plan, false)?;
        self.for_looks(plan, false)?;
        let Some(signature) = plan.signature else { return Ok(()) };
        let layers = {
            let mut all = self.library.precompiled();
            let precompiled = all.entry(signature).or_default();
            precompiled.layers += 1;
            precompiled.layers
        };
        if layers >= FEWEST_INSTANCES {
            self.for_motion(plan, true)?;
            self.for_looks(plan, true)?;
            self.library.precompiled().entry(signature).or_default().is_instanced = true;
        }
        Ok(())
    }

    fn compute(&self, program: &Program, entries: &[&'static str], of: &Variant) -> Result<()> {
        let compile = |&entry| self.library.precompile(program, of, Stages::Compute(entry));
        entries.iter().try_for_each(compile)
    }

    fn raster(&self, program: &Program, (variant, raster): (Variant, Raster)) -> Result<()> {
        self.library.precompile(program, &variant, Stages::Raster(raster))
    }

    fn for_any_effect(&self) -> Result<()> {
        let (output, plain) = (&self.output, Variant::default);
        let depth = output.depth.map(|samples| depth::converting(samples > 1));
        let reducing = depth.filter(|_| output.resolution != Resolution::Full);
        for raster in [depth, depth.and(Some(depth::NEAREST)), reducing.and(Some(depth::REDUCING))]
            .into_iter()
            .flatten()
        {
            self.raster(&LINEAR_DEPTH, (plain(), raster))?;
        }
        for variant in mixes(&["BLURRED", "SHARP", "COARSER"]) {
            self.compute(&RESOLVE, &["resolve"], &variant)?;
        }
        self.compute(&WIPE, &["wipe"], &plain())?;
        if depth.is_some() {
            self.compute(&LIST_CUT, &["list_cut"], &plain())?;
        }
        for variant in mixes(&["SMOKE", "COVERED"]).filter(|_| output.glows) {
            self.compute(&BLOOM, &["blur"], &variant)?;
        }
        if self.settings.detail.cull > 0.0 {
            self.compute(&IMPORTANCE, &["measure", "find_median", "find_gain"], &plain())?;
        }
        // Other effects may share the view, so it can have any kind of layer.
        let draws = [output.draws(false, true), output.draws(true, true)].concat();
        let mut draws = draws.into_iter().chain(output.motion_draw()).chain(output.reactive_draw());
        draws.try_for_each(|raster| self.raster(&COMPOSITE, (output.variant(), raster)))
    }

    fn for_motion(&self, plan: &LayerPlan, is_instanced: bool) -> Result<()> {
        let variant = |constants| Variant::of_layer(constants).flag("INSTANCED", is_instanced);
        for stage in plan.stages() {
            self.compute(&BIRTH, &["birth"], &variant(stage.birth))?;
            if !plan.is_ballistic {
                self.compute(&STEP, &["advance"], &variant(stage.step))?;
            }
        }
        Ok(())
    }

    /// With the sun and without, and with thick smoke, thin smoke and none in view.
    fn for_looks(&self, plan: &LayerPlan, is_instanced: bool) -> Result<()> {
        let Some(attachment) = attachment(plan, Show::Fire) else { return Ok(()) };
        let detail = &self.settings.detail;
        for has_sun in [false, true] {
            for (others, is_thin) in [(false, false), (true, false), (true, true)] {
                let look = Look {
                    plan,
                    show: Show::Fire,
                    is_instanced,
                    culling: (detail.cull > 0.0).then_some(detail.importance),
                    is_lit: is_lit(plan, has_sun),
                    has_smoke: others || plan.layer().absorbs(),
                    has_thin_smoke: is_thin,
                    has_depth: self.output.depth.is_some(),
                };
                self.for_look(&look, attachment)?;
            }
        }
        Ok(())
    }

    fn for_look(&self, look: &Look<'_>, attachment: Attachment) -> Result<()> {
        let (layer, plain) = (look.plan.layer(), Variant::default());
        let can_splat = attachment == Attachment::Medium && layer.texture.is_none();
        for wide_only in cases(can_splat && look.has_depth) {
            self.raster(&QUADS, look.quads(attachment, wide_only))?;
        }
        for nearest in cases(can_splat_nearest(look.plan)).filter(|_| can_splat) {
            let variant = look.summing(attachment).flag("NEAREST", nearest);
            self.compute(&DEPOSIT, &["deposit"], &variant)?;
        }
        if let Some(pipeline) = self.output.motion_draw().and(motion::pipeline(look, attachment)) {
            self.raster(&MOTION, pipeline)?;
        }
        if layer.absorbs() {
            self.compute(&DENSITY, &["add_particles"], &look.variant())?;
            self.compute(&SMOKE_LIGHT, &["sweep", "sweep_and_list", "illuminate"], &plain)?;
        }
        if layer.blend == Blend::Alpha {
            self.compute(&SORT_KEYS, &["sort_keys"], &look.variant())?;
            self.compute(&SORT, &["merge_near", "merge_far"], &plain)?;
        }
        if look.culling.is_some() && can_cull(look.plan) {
            let whole = Look { culling: None, ..*look }.variant();
            self.compute(&IMPORTANCE, &["add_samples", "score"], &whole)?;
        }
        Ok(())
    }
}
