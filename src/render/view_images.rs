//! One view's pictures, and the order of the passes that fill and join them.

use wgpu::{TextureFormat, TextureUsages};

use super::{
    batch_view::Attachment,
    bloom::Bloom,
    composite::{Inputs, composite},
    depth::{LinearDepth, SceneDepth},
    gpu::{Commands, Texture},
    importance::ImportanceMap,
    motion::MotionSums,
    output::Output,
    quads::{HAZE_SHRINK, Quads},
    rect::Rect,
    resolution::Resolution,
    smoke::SmokeVolumes,
    sort::Sorter,
    splat::SplatPass,
    target::Target,
    view_plan::ViewPlan,
};
use crate::base::{camera::Camera, error::Result};

#[derive(Default)]
pub(super) struct ViewImages {
    pub importance: ImportanceMap,
    pub depth: LinearDepth,
    pub smoke_grid: SmokeVolumes,
    /// The two sums of `shade.wgsl`.
    medium: SumImage,
    smoke: SumImage,
    /// Covering, displayed and haze.
    attachments: [Option<Texture>; 3],
    sorter: Sorter,
    pub splat: SplatPass,
    quads: Quads,
    bloom: Bloom,
    motion: MotionSums,
}

#[derive(Default)]
struct SumImage {
    texture: Option<Texture>,
    /// Outside this it is empty.
    dirty: Option<Rect>,
}

impl SumImage {
    /// Makes it empty, but for `rect` if the splat is about to replace that.
    fn begin(
        &mut self,
        commands: &mut Commands<'_>,
        size: [u32; 2],
        rect: Option<Rect>,
        is_splatted: bool,
    ) -> Result<&Texture> {
        if self.texture.as_ref().is_none_or(|texture| texture.size() != size) {
            self.dirty = None;
        }
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING;
        let texture = commands.gpu.ensure(
            &mut self.texture,
            "image",
            size,
            TextureFormat::Rgba16Float,
            usage,
        )?;
        let replaced = rect.filter(|_| is_splatted);
        // Splatting last frame's part as well would wipe it, but make the bytes depend on it.
        if std::mem::replace(&mut self.dirty, rect)
            .is_some_and(|old| replaced.is_none_or(|new| old.union(new) != new))
        {
            commands.render("clear", &texture.view, Some(wgpu::Color::TRANSPARENT), |_| Ok(()))?;
        }
        Ok(texture)
    }
}

impl ViewImages {
    /// `size` is that of the host's camera.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        plan: &ViewPlan<'_>,
        (target, output, size): (&Target<'_>, &Output, [u32; 2]),
        depth: Option<SceneDepth>,
    ) -> Result<()> {
        let mut orders = self.sorter.sort(commands, plan)?;
        let summed = || plan.batches.iter().filter(|view| view.attachment == Attachment::Medium);
        let has_two_sums = !plan.has_thin_smoke();
        let smoky = || summed().filter(|view| view.smoke && has_two_sums);
        let rects = [
            summed().map(|view| view.rect).reduce(Rect::union),
            smoky().map(|view| view.rect).reduce(Rect::union),
        ];
        let splats = [summed().any(|view| view.splat), smoky().any(|view| view.splat)];
        let medium = self.medium.begin(commands, plan.size, rects[0], splats[0])?;
        let smoke = rects[1]
            .map(|_| self.smoke.begin(commands, plan.size, rects[1], splats[1]))
            .transpose()?;
        let sums: Vec<&Texture> = [medium].into_iter().chain(smoke).collect();
        let splatted: Vec<(Rect, &Texture)> = (0..sums.len())
            .filter(|&i| splats[i])
            .filter_map(|i| Some((rects[i]?, sums[i])))
            .collect();
        if !splatted.is_empty() {
            self.splat.draw(commands, plan, &splatted, &mut orders)?;
        }
        if summed().any(|view| view.quads) {
            self.quads.draw(commands, plan, &orders, (Attachment::Medium, &sums))?;
        }

        let kinds = [
            (Attachment::Covering, 1),
            (Attachment::Displayed, 1),
            (Attachment::Haze, HAZE_SHRINK),
        ];
        let mut attachments = [None; 3];
        for (((attachment, shrink), slot), used) in
            kinds.into_iter().zip(&mut self.attachments).zip(&mut attachments)
        {
            if plan.uses(attachment) {
                let size = plan.size.map(|side| side.div_ceil(shrink));
                let texture = commands.gpu.ensure(
                    slot,
                    "image",
                    size,
                    attachment.format(),
                    TextureUsages::RENDER_ATTACHMENT,
                )?;
                self.quads.draw(commands, plan, &orders, (attachment, &[texture]))?;
                *used = Some(texture);
            }
        }
        let [covering, displayed, haze] = attachments;
        let glows = output.glows && plan.rect().is_some();
        let bloom =
            glows.then(|| self.bloom.draw(commands, medium, [smoke, covering])).transpose()?;
        let moves = output.motion_draw().is_some() && plan.rect().is_some();
        let motion = target.motion.filter(|_| moves).map(|motion| {
            let previous = output.resolution.reduce(&Camera { size, ..motion.previous });
            let indices = self.quads.indices(commands.gpu);
            self.motion.draw(commands, plan, (previous, motion.seconds), &indices)
        });
        let (motion, depth) =
            (motion.transpose()?, depth.filter(|_| output.resolution != Resolution::Full));
        let inputs = Inputs { medium, smoke, covering, displayed, haze, bloom, motion, depth };
        composite(commands, plan, (target, output, size), inputs)
    }
}
