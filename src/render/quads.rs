//! The rasteriser path.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::{Arc, Weak},
};

use wgpu::BufferUsages;

use super::{
    batch_view::{Attachment, BatchView},
    gpu::{Buffer, Commands, Gpu, Program, Resource, Texture},
    particle_program::look_program,
    smoke,
    target::Show,
    texture,
    view_plan::ViewPlan,
};
use crate::base::{error::Result, image::Image, layout::constants};

pub(super) static QUADS: Program = look_program!(
    "quads",
    [
        "smoke/air.wgsl",
        "smoke/grid.wgsl",
        "smoke/shade.wgsl",
        "smoke/cull.wgsl",
        "particles/quads.wgsl"
    ],
    ["SMOKE", "ORDERED", "DEPTH", "TEXTURED", "COVERS", "DISPLAYED", "HAZE", "WIDE_ONLY"],
    constants![QUADS_PER_INSTANCE, HAZE_SHRINK] + &smoke::declarations()
);

/// Quads in the index buffer. Instances of a single quad leave most of a GPU's vertex unit idle.
pub(super) const QUADS_PER_INSTANCE: u32 = 1024;
/// Haze is drawn into an image this many times smaller each way.
pub(super) const HAZE_SHRINK: u32 = 4;

#[derive(Default)]
pub(super) struct Quads {
    indices: Option<Buffer>,
    /// By the image's address and whether it holds display values, for as long as the image lives.
    pictures: HashMap<(usize, bool), (Weak<Image>, Texture)>,
}

impl Quads {
    /// Draws the batches of `attachment` that go to the rasteriser. Sums are added to what the
    /// `targets` hold, and any other attachment is cleared first. `orders` lists each batch's
    /// particles, if it is sorted or the splat has drawn some of them.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        plan: &ViewPlan<'_>,
        orders: &[Option<Resource>],
        (attachment, targets): (Attachment, &[&Texture]),
    ) -> Result<()> {
        self.pictures.retain(|_, (image, _)| image.strong_count() > 0);
        let indices = self.indices(commands.gpu);
        let name = if attachment == Attachment::Haze { "haze" } else { "quads" };
        let clear = (attachment != Attachment::Medium).then_some(wgpu::Color::TRANSPARENT);
        let colors: Vec<_> =
            targets.iter().map(|target| Some(Commands::attachment(&target.view, clear))).collect();
        commands.render_with(name, &colors, None, |pass| {
            pass.pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
            let drawn = plan
                .batches
                .iter()
                .zip(orders)
                .filter(|(s, _)| s.quads && s.attachment == attachment);
            for (view, order) in drawn {
                let batch = view.batch;
                let picture = self.picture(pass.gpu, plan, view)?;
                let (variant, raster) = plan.look(batch).quads(attachment, view.splat);
                let own = [
                    ("picture", picture.unwrap_or_else(|| pass.gpu.blank())),
                    ("order", order.clone().unwrap_or_else(|| batch.resources[0].1.clone())),
                ];
                let variant = plan.with_general(variant, batch);
                pass.bind(&QUADS, &variant, raster, &plan.resources(batch, &own))?;
                if attachment != Attachment::Haze {
                    view.rect.scissor(&mut pass.pass);
                }
                match order.as_ref().filter(|_| view.splat) {
                    Some(list) => pass.draw_indexed_indirect(list),
                    None => {
                        let instances = batch.threads.div_ceil(QUADS_PER_INSTANCE);
                        pass.draw_indexed(6 * batch.threads.min(QUADS_PER_INSTANCE), instances);
                    }
                }
            }
            Ok(())
        })
    }

    /// Those of one instance's quads.
    pub fn indices(&mut self, gpu: &mut Gpu) -> wgpu::Buffer {
        (**self.indices.get_or_insert_with(|| index_buffer(gpu))).clone()
    }

    fn picture(
        &mut self,
        gpu: &mut Gpu,
        plan: &ViewPlan<'_>,
        view: &BatchView<'_>,
    ) -> Result<Option<Resource>> {
        let layer = view.batch.plan.layer();
        let Some(image) = layer.texture.as_ref().filter(|_| plan.show == Show::Fire) else {
            return Ok(None);
        };
        let (_, texture) = match self.pictures.entry((Arc::as_ptr(image).addr(), layer.display)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert((Arc::downgrade(image), texture::upload(gpu, image, layer.display)?))
            }
        };
        Ok(Some(Resource::from(&*texture)))
    }
}

fn index_buffer(gpu: &mut Gpu) -> Buffer {
    let corners =
        (0..QUADS_PER_INSTANCE as u16).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|c| 4 * quad + c));
    gpu.buffer_with(
        "quad indices",
        bytemuck::cast_slice(&corners.collect::<Vec<u16>>()),
        BufferUsages::INDEX,
    )
}
