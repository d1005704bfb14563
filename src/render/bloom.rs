//! The glow round bright light.

use wgpu::{TextureFormat, TextureUsages};

use super::{layout::Glow, programs::BLOOM};
use crate::{
    Result,
    gpu::{Commands, ComputePass, Resource, Texture, Variant},
};

/// The coarsest level has about this many rows, so the glow's width follows the picture's.
const COARSEST_ROWS: u32 = 8;
/// The share of the glow from one level on that comes from that level itself.
const OWN_SHARE: f32 = 0.3;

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
        covering: Option<&Texture>,
    ) -> Result<Resource> {
        let count = (medium.size()[1] / 4 / COARSEST_ROWS).max(2).ilog2() + 1;
        self.levels.resize_with(count as usize, Default::default);
        let mut levels = Vec::new();
        for (level, slots) in self.levels.iter_mut().enumerate() {
            let size = medium.size().map(|side| side.div_ceil(4 << level));
            let (format, usage) = (TextureFormat::Rgba16Float, TextureUsages::STORAGE_BINDING);
            let [down, up] = slots
                .each_mut()
                .map(|slot| commands.gpu.ensure(slot, "bloom", size, format, usage));
            levels.push((down?, up?));
        }
        let shared = [
            ("bilinear", commands.gpu.bilinear()),
            ("covering", covering.map_or_else(|| commands.gpu.blank(), Resource::from)),
            ("glow", commands.gpu.uniform(&Glow { weights: [OWN_SHARE, 1.0 - OWN_SHARE] })),
        ];
        let run = |pass: &mut ComputePass<'_>, entry, [source, coarser, result]: [&Texture; 3]| {
            let own =
                [("source", source.into()), ("coarser", coarser.into()), ("result", result.into())];
            let variant = Variant::of(&[entry == "gather" && covering.is_some()]);
            pass.dispatch(
                (&BLOOM, entry),
                variant,
                &[&own, &shared],
                result.size().map(|side| side.div_ceil(8)),
            )
        };
        let mut coarser = levels[levels.len() - 1].0;
        commands.compute("bloom", |pass| {
            run(pass, "gather", [medium, medium, levels[0].0])?;
            for pair in levels.windows(2) {
                run(pass, "shrink", [pair[0].0, medium, pair[1].0])?;
            }
            for &(down, up) in levels.iter().rev().skip(1) {
                run(pass, "enlarge", [down, coarser, up])?;
                coarser = up;
            }
            Ok(())
        })?;
        Ok(coarser.into())
    }
}
