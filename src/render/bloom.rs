//! The glow round bright light.

use wgpu::{TextureFormat, TextureUsages};

use super::{
    gpu::{Commands, ComputePass, Program, Resource, Texture, Variant, shader_files},
    layout::BloomLevel,
};
use crate::base::error::Result;

pub(super) static BLOOM: Program = Program {
    flags: &["SMOKE", "COVERED"],
    ..Program::new("bloom", shader_files!["common.wgsl", "post/bloom.wgsl"])
};

/// The coarsest level has about this many rows, so the glow's width follows the picture's.
const COARSEST_ROWS: u32 = 8;
/// The share of the glow from one level on that comes from that level itself.
const OWN_SHARE: f32 = 0.3;
/// Only this many of the coarsest levels shine, so the glow has one shape at every size.
const SHINING_LEVELS: i32 = 5;
/// With fewer rows, the finest level's texels would show.
const FINEST_ROWS: u32 = 80;
/// The most by which the finest level is smaller than the picture: four taps read that many texels.
const MOST_SHRINK: u32 = 4;

/// Of `level` among `count`. The finest takes the shares of any finer ones that are missing.
fn own_share(level: usize, count: usize) -> f32 {
    let coarser = (count - level - 1) as i32;
    let stands_for = SHINING_LEVELS - coarser;
    1.0 - (1.0 - OWN_SHARE).powi(stands_for.clamp(0, if level == 0 { i32::MAX } else { 1 }))
}

#[derive(Default)]
pub(super) struct Bloom {
    /// Each level on the way down, and on the way up.
    levels: Vec<[Option<Texture>; 2]>,
}

impl Bloom {
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        medium: &Texture,
        [smoke, covering]: [Option<&Texture>; 2],
    ) -> Result<Resource> {
        let shrink = 1 << (medium.size()[1] / FINEST_ROWS).clamp(1, MOST_SHRINK).ilog2();
        let count = (medium.size()[1] / shrink / COARSEST_ROWS).max(2).ilog2() + 1;
        self.levels.resize_with(count as usize, Default::default);
        let mut levels = Vec::new();
        for (level, slots) in self.levels.iter_mut().enumerate() {
            let size = medium.size().map(|side| side.div_ceil(shrink << level));
            let (format, usage) = (TextureFormat::Rgba16Float, TextureUsages::STORAGE_BINDING);
            let [down, up] = slots
                .each_mut()
                .map(|slot| commands.gpu.ensure(slot, "bloom", size, format, usage));
            levels.push((down?, up?));
        }
        let shared = [
            ("bilinear", commands.gpu.bilinear()),
            ("smoke", smoke.map_or_else(|| commands.gpu.blank(), Resource::from)),
            ("covering", covering.map_or_else(|| commands.gpu.blank(), Resource::from)),
        ];
        let blank = commands.gpu.blank();
        let run = |pass: &mut ComputePass<'_>,
                   (variant, level): (&Variant, BloomLevel),
                   [source, result]: [&Texture; 2],
                   own: Option<&Texture>| {
            let own = [
                ("source", source.into()),
                ("own", own.map_or_else(|| blank.clone(), Resource::from)),
                ("result", result.into()),
                ("glow", pass.gpu.uniform(&level)),
            ];
            let groups = result.size().map(|side| side.div_ceil(8));
            pass.dispatch((&BLOOM, "blur"), variant, &[&own, &shared], groups)
        };
        let (plain, shrinking) =
            (&Variant::default(), |reach| BloomLevel { reach, ..Default::default() });
        let first =
            &plain.clone().flag("COVERED", covering.is_some()).flag("SMOKE", smoke.is_some());
        let mut coarser = levels[levels.len() - 1].0;
        commands.compute("bloom", |pass| {
            run(pass, (first, shrinking(0.25)), [medium, levels[0].0], None)?;
            for pair in levels.windows(2) {
                run(pass, (plain, shrinking(0.4)), [pair[0].0, pair[1].0], None)?;
            }
            for (level, &(down, up)) in levels.iter().enumerate().rev().skip(1) {
                let enlarging = BloomLevel {
                    own_share: own_share(level, levels.len()),
                    reach: 1.0,
                    roundness: if level > 0 { 0.4 } else { 0.0 },
                };
                run(pass, (plain, enlarging), [coarser, up], Some(down))?;
                coarser = up;
            }
            Ok(())
        })?;
        Ok(coarser.into())
    }
}
