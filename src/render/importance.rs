//! The record of importance that culling consults.

use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::{
    gpu::{Buffer, Commands, ComputePass, Gpu, Growing, Resource, Texture, Variant},
    layout::Survey,
    programs::RECORD,
    sight::{Sight, Sighting, can_cull, precision_scale},
};
use crate::{
    base::{camera::Camera, error::Result},
    fire::{Post, Tonemap, particles::layout::WORKGROUP},
};

/// Mirrored in `record.wgsl`.
const PILOT_SPACING: u32 = 8;
const HISTOGRAM_BYTES: u64 = 2 * 256 * 4;
/// Cells down the picture, whatever its size in pixels.
const ROWS: u32 = 120;

/// What a record was made of. It serves every frame with the same key.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct RecordKey {
    pub revision: u64,
    /// The tick at which its stretch of `refresh` ticks begins.
    pub first_tick: i64,
    pub size: [u32; 2],
}

#[derive(Default)]
pub(super) struct Record {
    /// With the camera and the time at which it was made.
    pub made: Option<(RecordKey, Camera, f64)>,
    texture: Option<Texture>,
    cut: Option<Buffer>,
    tally: Growing,
}

impl Record {
    /// `record` and `cut`, sized for `camera` if they are `needed`.
    pub fn resources(
        &mut self,
        gpu: &mut Gpu,
        camera: &Camera,
        needed: bool,
    ) -> Result<[(&'static str, Resource); 2]> {
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM;
        let cut = Resource::from(&*self.cut.get_or_insert_with(|| gpu.buffer("cut", 16, usage)));
        if !needed {
            return Ok([("record", gpu.blank()), ("cut", cut)]);
        }
        let (format, usage) = (TextureFormat::Rgba16Float, TextureUsages::STORAGE_BINDING);
        let texture =
            gpu.ensure(&mut self.texture, "importance", cells(camera.size), format, usage)?;
        Ok([("record", texture.into()), ("cut", cut)])
    }

    /// Records anew, so that the share `keep` of the particles is drawn. `sight` must not cull.
    pub fn refresh(
        &mut self,
        commands: &mut Commands<'_>,
        sight: &Sight<'_>,
        post: Post,
        keep: f32,
    ) -> Result<()> {
        let (Some(texture), Some(cut)) = (&self.texture, &self.cut) else { return Ok(()) };
        let [columns, rows] = texture.size();
        let bytes = HISTOGRAM_BYTES + u64::from(columns * rows) * 12;
        let tally = self.tally.reserve(commands.gpu, "importance tally", bytes)?;
        commands.encoder.clear_buffer(tally, 0, Some(bytes));
        let pilots: Vec<_> = sight.sightings.iter().filter(|s| can_cull(s.batch)).collect();
        let survey = Survey {
            cells: [columns as i32, rows as i32],
            precision_scale: precision_scale(pilots.iter().map(|s| s.most_light).sum()),
            exposure: post.exposure,
            keep,
            filmic: f32::from(post.tonemap == Tonemap::Film),
        };
        let own = [
            ("survey", commands.gpu.uniform(&survey)),
            ("tally", tally.into()),
            ("new_record", texture.into()),
            ("new_cut", cut.into()),
        ];
        let over_pilots = |pass: &mut ComputePass<'_>, entry: &'static str| {
            pilots.iter().try_for_each(|sighting: &&Sighting<'_>| {
                let batch = sighting.batch;
                let resources =
                    [&own[..], &batch.resources, &sight.simulation.resources, &sight.resources];
                let groups = [batch.threads.div_ceil(PILOT_SPACING * WORKGROUP), 1];
                pass.dispatch((&RECORD, entry), sight.variant(sighting, &[]), &resources, groups)
            })
        };
        commands.compute("importance", |pass| {
            let plain = Variant::default();
            over_pilots(pass, "sketch")?;
            pass.dispatch(
                (&RECORD, "measure"),
                plain,
                &[&own],
                [columns.div_ceil(8), rows.div_ceil(8)],
            )?;
            pass.dispatch((&RECORD, "find_median"), plain, &[&own], [1, 1])?;
            over_pilots(pass, "score")?;
            pass.dispatch((&RECORD, "find_gain"), plain, &[&own], [1, 1])
        })
    }
}

fn cells([width, height]: [u32; 2]) -> [u32; 2] {
    let cell = height.div_ceil(ROWS).max(2);
    [width.div_ceil(cell), height.div_ceil(cell)]
}
