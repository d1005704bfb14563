//! The map of importance that culling consults.

use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::{
    batch_view::can_cull,
    gpu::{Buffer, Commands, ComputePass, Gpu, GrowingBuffer, Program, Resource, Texture, Variant},
    layout::ImportanceParams,
    particle_program::look_program,
    view_plan::{ViewPlan, precision_scale},
};
use crate::{
    base::{camera::Camera, error::Result, layout::constants},
    fire::{Post, Tonemap, particles::layout::WORKGROUP},
};

pub(super) static IMPORTANCE: Program = look_program!(
    "importance",
    ["particles/importance.wgsl"],
    [],
    constants![SAMPLE_SPACING, BINS]
);

/// One particle in this many is looked at.
const SAMPLE_SPACING: u32 = 8;
/// Of each of the two histograms.
const BINS: u32 = 256;
const HISTOGRAM_BYTES: u64 = 2 * 4 * BINS as u64;
/// Cells down the picture, whatever its size in pixels.
const ROWS: u32 = 120;

/// What a map was made of. It serves every frame with the same key.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ImportanceKey {
    pub revision: u64,
    /// The tick at which its stretch of `refresh` ticks begins.
    pub first_tick: i64,
    pub size: [u32; 2],
}

#[derive(Default)]
pub(super) struct ImportanceMap {
    /// With the camera and the time at which it was made.
    pub made: Option<(ImportanceKey, Camera, f64)>,
    texture: Option<Texture>,
    culling: Option<Buffer>,
    totals: GrowingBuffer,
}

impl ImportanceMap {
    /// `importance_map` and `culling`, sized for `camera` if they are `needed`.
    pub fn resources(
        &mut self,
        gpu: &mut Gpu,
        camera: &Camera,
        needed: bool,
    ) -> Result<[(&'static str, Resource); 2]> {
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM;
        let culling =
            Resource::from(&*self.culling.get_or_insert_with(|| gpu.buffer("culling", 16, usage)));
        if !needed {
            return Ok([("importance_map", gpu.blank()), ("culling", culling)]);
        }
        let (format, usage) = (TextureFormat::Rgba16Float, TextureUsages::STORAGE_BINDING);
        let texture =
            gpu.ensure(&mut self.texture, "importance", cells(camera.size), format, usage)?;
        Ok([("importance_map", texture.into()), ("culling", culling)])
    }

    /// Records anew, so that the share `keep` of the particles is drawn. `plan` must not cull.
    pub fn refresh(
        &mut self,
        commands: &mut Commands<'_>,
        plan: &ViewPlan<'_>,
        post: Post,
        keep: f32,
    ) -> Result<()> {
        let (Some(texture), Some(culling)) = (&self.texture, &self.culling) else { return Ok(()) };
        let samples: Vec<_> = plan.batches.iter().filter(|s| can_cull(&s.batch.plan)).collect();
        let [columns, rows] = texture.size();
        let bytes = HISTOGRAM_BYTES + u64::from(columns * rows) * 12;
        let totals = self.totals.reserve(commands.gpu, "importance totals", bytes)?;
        commands.clear(totals, 0..bytes);
        let params = ImportanceParams {
            cells: [columns as i32, rows as i32],
            precision_scale: precision_scale(samples.iter().map(|s| s.most_light).sum()),
            exposure: post.exposure,
            keep,
            filmic: f32::from(post.tonemap == Tonemap::Film),
        };
        let own = [
            ("params", commands.gpu.uniform(&params)),
            ("totals", totals.into()),
            ("new_map", texture.into()),
            ("new_culling", culling.into()),
        ];
        let over_samples = |pass: &mut ComputePass<'_>, entry: &'static str| {
            samples.iter().try_for_each(|view| {
                let batch = view.batch;
                let groups = [batch.threads.div_ceil(SAMPLE_SPACING * WORKGROUP), 1];
                pass.dispatch(
                    (&IMPORTANCE, entry),
                    &plan.variant(batch),
                    &plan.resources(batch, &own),
                    groups,
                )
            })
        };
        commands.compute("importance", |pass| {
            let plain = &Variant::default();
            over_samples(pass, "add_samples")?;
            pass.dispatch(
                (&IMPORTANCE, "measure"),
                plain,
                &[&own],
                [columns.div_ceil(8), rows.div_ceil(8)],
            )?;
            pass.dispatch((&IMPORTANCE, "find_median"), plain, &[&own], [1, 1])?;
            over_samples(pass, "score")?;
            pass.dispatch((&IMPORTANCE, "find_gain"), plain, &[&own], [1, 1])
        })
    }
}

fn cells([width, height]: [u32; 2]) -> [u32; 2] {
    let cell = height.div_ceil(ROWS).max(2);
    [width.div_ceil(cell), height.div_ceil(cell)]
}
