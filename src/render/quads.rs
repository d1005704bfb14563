//! The rasteriser path, and the sorting that its order-dependent blends need.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::{Arc, Weak},
};

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, BufferUsages};

use super::{
    Show,
    gpu::{Buffer, Commands, ComputePass, Gpu, Growing, Raster, Resource, Table, Texture, Variant},
    layout::Merge,
    picture,
    programs::{QUADS, SORT, SORT_KEYS},
    sight::{Sheet, Sight, Sighting},
};
use crate::{
    base::{error::Result, image::Image},
    fire::effect::Blend,
};

/// Instances of a single quad leave most of a GPU's vertex unit idle. Mirrored in `quads.wgsl`.
const QUADS_PER_INSTANCE: u32 = 1024;
/// Pairs that one workgroup of `sort.wgsl` holds.
const SORT_BLOCK: u32 = 512;

#[derive(Default)]
pub(super) struct Quads {
    indices: Option<Buffer>,
    /// One for each sorted batch of the view.
    orders: Vec<Growing>,
    /// By batch, so that a view drawn twice in one submission writes the same to each.
    wide_runs: Vec<Table>,
    /// By the image's address and whether it holds display values, for as long as the image lives.
    pictures: HashMap<(usize, bool), (Weak<Image>, Texture)>,
}

fn blend_state(blend: Blend) -> BlendState {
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

fn blend_of(sight: &Sight<'_>, sighting: &Sighting<'_>) -> Blend {
    if sight.show == Show::Fire { sighting.batch.plan.layer().blend } else { Blend::Add }
}

impl Quads {
    /// Sorts the batches that need it. Returns the order of each sighting that has one.
    pub fn sort(
        &mut self,
        commands: &mut Commands<'_>,
        sight: &Sight<'_>,
    ) -> Result<Vec<Option<Resource>>> {
        self.pictures.retain(|_, (image, _)| image.strong_count() > 0);
        let sorted = |sighting: &Sighting<'_>| blend_of(sight, sighting) == Blend::Alpha;
        self.orders
            .resize_with(sight.sightings.iter().filter(|s| sorted(s)).count(), Growing::default);
        let mut orders = vec![None; sight.sightings.len()];
        if self.orders.is_empty() {
            return Ok(orders);
        }
        commands.compute("sort", |pass| {
            let wanted = sight.sightings.iter().zip(&mut orders).filter(|(s, _)| sorted(s));
            for ((sighting, order), buffer) in wanted.zip(&mut self.orders) {
                let batch = sighting.batch;
                let buffer = buffer.reserve(pass.gpu, "sort keys", u64::from(batch.threads) * 8)?;
                let own = [("order", order.insert(buffer.into()).clone())];
                let resources =
                    [&own[..], &batch.resources, &sight.simulation.resources, &sight.resources];
                pass.dispatch(
                    (&SORT_KEYS, "sort_keys"),
                    sight.variant(sighting, &[]),
                    &resources,
                    batch.groups(),
                )?;
                bitonic_sort(pass, &own, batch.threads)?;
            }
            Ok(())
        })?;
        Ok(orders)
    }

    /// Draws the sightings of `sheet` that go to the rasteriser, over what `target` holds if `keep`
    /// is set.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        sight: &Sight<'_>,
        orders: &[Option<Resource>],
        (sheet, target): (Sheet, &Texture),
        keep: bool,
    ) -> Result<()> {
        let indices = (**self.indices.get_or_insert_with(|| index_buffer(commands.gpu))).clone();
        let name = if sheet == Sheet::Haze { "haze" } else { "quads" };
        let clear = (!keep).then_some(wgpu::Color::TRANSPARENT);
        commands.render(name, &target.view, clear, |pass| {
            pass.pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
            let drawn =
                sight.sightings.iter().zip(orders).filter(|(s, _)| s.quads && s.sheet == sheet);
            for (sighting, order) in drawn {
                let (batch, blend) = (sighting.batch, blend_of(sight, sighting));
                let picture = self.picture(pass.gpu, sight, sighting)?;
                let flags = [
                    sighting.smoke,
                    sight.has_depth,
                    picture.is_some(),
                    order.is_some(),
                    blend == Blend::Alpha,
                    sheet == Sheet::Haze,
                    sighting.splat,
                ];
                let (mut quads, mut wide_runs) = (batch.threads, pass.gpu.blank_integers());
                if sighting.splat {
                    (quads, wide_runs) = self.list_wide_runs(pass.gpu, sight, sighting)?;
                }
                let own = [
                    ("wide_runs", wide_runs),
                    ("picture", picture.unwrap_or_else(|| pass.gpu.blank())),
                    ("order", order.clone().unwrap_or_else(|| batch.resources[1].1.clone())),
                ];
                let raster = Raster {
                    blend: Some(blend_state(blend)),
                    ..Raster::new(target.view.texture().format())
                };
                let resources =
                    [&own[..], &batch.resources, &sight.simulation.resources, &sight.resources];
                pass.bind(&QUADS, sight.variant(sighting, &flags), raster, &resources)?;
                if sheet != Sheet::Haze {
                    sighting.rect.scissor(&mut pass.pass);
                }
                let instances = quads.div_ceil(QUADS_PER_INSTANCE);
                pass.draw_indexed(6 * quads.min(QUADS_PER_INSTANCE), instances);
            }
            Ok(())
        })
    }

    /// Returns the quads to draw, and the table of their runs.
    fn list_wide_runs(
        &mut self,
        gpu: &mut Gpu,
        sight: &Sight<'_>,
        sighting: &Sighting<'_>,
    ) -> Result<(u32, Resource)> {
        let (batch, mut runs) = (sighting.batch, sighting.wide_runs());
        let quads = runs.len() as u32 * batch.run;
        // The last instance runs on into threads that have no particle.
        runs.resize(
            (quads.next_multiple_of(QUADS_PER_INSTANCE) / batch.run) as usize,
            batch.threads,
        );
        let batches = &sight.simulation.batches;
        let index = batches.iter().take_while(|&other| !std::ptr::eq(other, batch)).count();
        self.wide_runs.resize_with(batches.len(), Table::default);
        Ok((quads, self.wide_runs[index].upload(gpu, "thread tables", &runs)?))
    }

    fn picture(
        &mut self,
        gpu: &mut Gpu,
        sight: &Sight<'_>,
        sighting: &Sighting<'_>,
    ) -> Result<Option<Resource>> {
        let layer = sighting.batch.plan.layer();
        let Some(image) = layer.texture.as_ref().filter(|_| sight.show == Show::Fire) else {
            return Ok(None);
        };
        let (_, texture) = match self.pictures.entry((Arc::as_ptr(image).addr(), layer.display)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert((Arc::downgrade(image), picture::upload(gpu, image, layer.display)?))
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

fn bitonic_sort(pass: &mut ComputePass<'_>, order: &[(&str, Resource)], count: u32) -> Result<()> {
    let mut round = |entry: &'static str, distance: u32, mirrored: bool| {
        let merge =
            [("merge", pass.gpu.uniform(&Merge { count, distance, mirrored: mirrored.into() }))];
        let groups = [count.next_power_of_two().div_ceil(SORT_BLOCK), 1];
        pass.dispatch((&SORT, entry), Variant::default(), &[&merge, order], groups)
    };
    round("merge_near", 0, true)?;
    for widest in SORT_BLOCK.ilog2()..count.next_power_of_two().ilog2() {
        for distance in (SORT_BLOCK.ilog2()..=widest).rev() {
            round("merge_far", 1 << distance, distance == widest)?;
        }
        round("merge_near", 0, false)?;
    }
    Ok(())
}
