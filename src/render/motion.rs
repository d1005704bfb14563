//! How the fire moves over the screen, for a host's motion vectors.

use glam::DVec3;
use wgpu::{TextureFormat, TextureUsages};

use super::{
    batch_view::Attachment,
    gpu::{Commands, Program, Raster, Resource, Table, Texture, Variant},
    layout::LastFrame,
    particle_program::look_program,
    quads::QUADS_PER_INSTANCE,
    smoke,
    variants::{Look, blend_state},
    view_plan::ViewPlan,
};
use crate::{
    base::{camera::Camera, error::Result, layout::constants},
    fire::{Fires, effect::Blend, particles::Stream},
};

pub(super) static MOTION: Program = look_program!(
    "motion",
    ["smoke/air.wgsl", "smoke/grid.wgsl", "smoke/shade.wgsl", "post/motion.wgsl"],
    ["SMOKE", "ORDERED", "DEPTH", "COVERS"],
    constants![QUADS_PER_INSTANCE, MOTION_SHRINK] + &smoke::declarations()
);

/// Motion varies slowly, so it is summed in an image this many times smaller each way.
const MOTION_SHRINK: u32 = 4;

/// How a stream moves besides its particles' own velocities: `drifts` of `motion.wgsl`.
pub(super) fn drift(fires: &Fires, stream: &Stream, time: f64) -> [f32; 4] {
    let Some(fire) = fires.fire(stream.fire) else { return [0.0; 4] };
    let mut carried = DVec3::ZERO;
    if stream.local_rotation.is_some() {
        let rate = fires.settings().tick_rate;
        carried = (stream.position - fire.track().position(time - rate.recip())) * rate;
    }
    carried.extend(fire.clock.rate(time)).as_vec4().into()
}

/// `None` for haze, which has no light of its own to move.
pub(super) fn pipeline(look: &Look<'_>, attachment: Attachment) -> Option<(Variant, Raster)> {
    let variant = look.drawing(attachment).flag("COVERS", look.blend() == Blend::Alpha);
    let blend = Some(blend_state(Blend::Add));
    let raster = Raster { blend, ..Raster::new(TextureFormat::Rgba16Float) };
    (attachment != Attachment::Haze).then_some((variant, raster))
}

#[derive(Default)]
pub(super) struct MotionSums {
    image: Option<Texture>,
    drifts: Table,
}

impl MotionSums {
    /// Sums the motion since `previous` saw the particles, `seconds` ago. `indices` are the quads'.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        plan: &ViewPlan<'_>,
        (previous, seconds): (Camera, f32),
        indices: &wgpu::Buffer,
    ) -> Result<Resource> {
        let gpu = &mut *commands.gpu;
        let rings = plan.simulation.batches.iter().flat_map(|batch| &batch.spans);
        let drifts: Vec<[f32; 4]> = rings.map(|&(stream, _)| plan.drifts[stream]).collect();
        let to_clip = previous.to_clip(plan.frame.anchor).to_cols_array_2d();
        let own = [
            ("last_frame", gpu.uniform(&LastFrame { to_clip, seconds, ..LastFrame::default() })),
            ("drifts", self.drifts.upload(gpu, "emitters' layers", &drifts)?),
        ];
        let size = plan.size.map(|side| side.div_ceil(MOTION_SHRINK));
        let (format, usage) = (TextureFormat::Rgba16Float, TextureUsages::RENDER_ATTACHMENT);
        let image = gpu.ensure(&mut self.image, "motion", size, format, usage)?;
        commands.render("motion", &image.view, Some(wgpu::Color::TRANSPARENT), |pass| {
            pass.pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
            for (batch, attachment) in plan.batches.iter().map(|view| (view.batch, view.attachment))
            {
                let Some((variant, raster)) = pipeline(&plan.look(batch), attachment) else {
                    continue;
                };
                let variant = plan.with_general(variant, batch);
                pass.bind(&MOTION, &variant, raster, &plan.resources(batch, &own))?;
                let instances = batch.threads.div_ceil(QUADS_PER_INSTANCE);
                pass.draw_indexed(6 * batch.threads.min(QUADS_PER_INSTANCE), instances);
            }
            Ok(())
        })?;
        Ok(image.into())
    }
}
