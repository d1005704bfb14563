//! One view's pictures, and the order of the passes that fill and join them.

use wgpu::{TextureFormat, TextureUsages};

use super::{
    batch_view::Attachment,
    bloom::Bloom,
    composite::composite,
    depth::LinearDepth,
    gpu::{Commands, Resource, Texture},
    importance::ImportanceMap,
    quads::{HAZE_SHRINK, Quads},
    rect::Rect,
    sort::Sorter,
    splat::SplatPass,
    target::{Show, Target},
    view_plan::ViewPlan,
};
use crate::base::error::Result;

#[derive(Default)]
pub(super) struct ViewImages {
    pub importance: ImportanceMap,
    medium: Option<Texture>,
    /// Outside this the medium is empty.
    dirty: Option<Rect>,
    /// Covering, displayed and haze.
    attachments: [Option<Texture>; 3],
    pub depth: LinearDepth,
    sorter: Sorter,
    splat: SplatPass,
    quads: Quads,
    bloom: Bloom,
}

impl ViewImages {
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        plan: &ViewPlan<'_>,
        target: &Target<'_>,
    ) -> Result<()> {
        plan.check_fill()?;
        let orders = self.sorter.sort(commands, plan)?;
        self.fill_medium(commands, plan, &orders)?;
        let kinds = [
            (Attachment::Covering, TextureFormat::Rgba16Float, 1),
            // Eight bits clip at white after every blend, as the engines that this imitates do.
            (Attachment::Displayed, TextureFormat::Rgba8Unorm, 1),
            (Attachment::Haze, TextureFormat::Rgba16Float, HAZE_SHRINK),
        ];
        let mut attachments = [None; 3];
        for (((attachment, format, shrink), slot), used) in
            kinds.into_iter().zip(&mut self.attachments).zip(&mut attachments)
        {
            if plan.uses(attachment) {
                let size = plan.size.map(|side| side.div_ceil(shrink));
                let texture = commands.gpu.ensure(
                    slot,
                    "image",
                    size,
                    format,
                    TextureUsages::RENDER_ATTACHMENT,
                )?;
                self.quads.draw(commands, plan, &orders, (attachment, texture), false)?;
                *used = Some(texture);
            }
        }
        let Some(medium) = &self.medium else { return Ok(()) };
        let glows = target.post.bloom > 0.0 && plan.show == Show::Fire && plan.rect().is_some();
        let bloom = glows.then(|| self.bloom.draw(commands, medium, attachments[0])).transpose()?;
        composite(commands, plan, target, medium, attachments, bloom)
    }

    fn fill_medium(
        &mut self,
        commands: &mut Commands<'_>,
        plan: &ViewPlan<'_>,
        orders: &[Option<Resource>],
    ) -> Result<()> {
        if self.medium.as_ref().is_none_or(|medium| medium.size() != plan.size) {
            self.dirty = None;
        }
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING;
        let medium = commands.gpu.ensure(
            &mut self.medium,
            "image",
            plan.size,
            TextureFormat::Rgba16Float,
            usage,
        )?;
        let own = || plan.batches.iter().filter(|view| view.attachment == Attachment::Medium);
        let rect = own().map(|view| view.rect).reduce(Rect::union);
        let dirty = std::mem::replace(&mut self.dirty, rect);
        let splatted = rect.filter(|_| own().any(|view| view.splat));
        if let Some(rect) = splatted {
            // Splatting last frame's part as well would wipe it, but make the bytes depend on it.
            if dirty.is_some_and(|old| old.union(rect) != rect) {
                commands
                    .render("clear", &medium.view, Some(wgpu::Color::TRANSPARENT), |_| Ok(()))?;
            }
            self.splat.draw(commands, plan, rect, medium)?;
        }
        if own().any(|view| view.quads) {
            self.quads.draw(
                commands,
                plan,
                orders,
                (Attachment::Medium, medium),
                splatted.is_some(),
            )?;
        } else if splatted.is_none() && dirty.is_some() {
            commands.render("clear", &medium.view, Some(wgpu::Color::TRANSPARENT), |_| Ok(()))?;
        }
        Ok(())
    }
}
