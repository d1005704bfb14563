//! One view's pictures, and the order of the passes that fill and join them.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::{
    Show, Target,
    bloom::Bloom,
    gpu::{Commands, Raster, Resource, Texture, Variant},
    importance::Record,
    layout::{Finish, Unproject},
    programs::{COMPOSITE, SURFACES},
    quads::Quads,
    sight::{Rect, Sheet, Sight},
    splat::Splatter,
};
use crate::{
    base::{
        camera::Camera,
        error::{Error, Result},
        image::linear_to_srgb,
    },
    fire::Tonemap,
};

/// Mirrored in `quads.wgsl`.
const HAZE_SHRINK: u32 = 4;

#[derive(Default)]
pub(super) struct Canvas {
    pub record: Record,
    medium: Option<Texture>,
    /// Outside this the medium is empty.
    stained: Option<Rect>,
    /// Covering, displayed and haze.
    sheets: [Option<Texture>; 3],
    surfaces: Option<Texture>,
    splatter: Splatter,
    quads: Quads,
    bloom: Bloom,
}

impl Canvas {
    /// The host's depth as metres in front of the camera.
    pub fn surfaces(
        &mut self,
        commands: &mut Commands<'_>,
        camera: &Camera,
        depth: &wgpu::TextureView,
        corner: [u32; 2],
    ) -> Result<Resource> {
        let multisampled = depth.texture().sample_count() > 1;
        // There it would read as zero, and silently hide every fire.
        if multisampled && commands.gpu.device.adapter_info().backend == wgpu::Backend::Gl {
            return Err(Error::invalid("wgpu's GL backend cannot read a multisampled depth"));
        }
        // GL cannot always render to floats of this size, so the bits go in an integer.
        let (format, usage) = (TextureFormat::R32Uint, TextureUsages::RENDER_ATTACHMENT);
        let surfaces =
            commands.gpu.ensure(&mut self.surfaces, "depth", camera.size, format, usage)?;
        let unproject = Unproject {
            from_clip: camera.projection.inverse().as_mat4().to_cols_array_2d(),
            forward: camera.forward_sign() as f32,
            corner: corner.map(|pixels| pixels as i32),
            size: camera.size.map(|side| side as f32),
            ..Unproject::default()
        };
        let resources = [
            ("unproject", commands.gpu.uniform(&unproject)),
            ("depth", depth.into()),
            ("multisampled_depth", depth.into()),
        ];
        let fragment = if multisampled { "multisampled" } else { "fragment" };
        commands.render("depth", &surfaces.view, Some(wgpu::Color::BLACK), |pass| {
            pass.bind(
                &SURFACES,
                Variant::default(),
                Raster { fragment, ..Raster::new(format) },
                &[&resources],
            )?;
            pass.draw(0..3, 1);
            Ok(())
        })?;
        Ok(surfaces.into())
    }

    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        sight: &Sight<'_>,
        target: &Target<'_>,
    ) -> Result<()> {
        sight.check_fill()?;
        let orders = self.quads.sort(commands, sight)?;
        self.fill_medium(commands, sight, &orders)?;
        let kinds = [
            (Sheet::Covering, TextureFormat::Rgba16Float, 1),
            // Eight bits clip at white after every blend, as the engines that this imitates do.
            (Sheet::Displayed, TextureFormat::Rgba8Unorm, 1),
            (Sheet::Haze, TextureFormat::Rgba16Float, HAZE_SHRINK),
        ];
        let mut sheets = [None; 3];
        for (((sheet, format, shrink), slot), used) in
            kinds.into_iter().zip(&mut self.sheets).zip(&mut sheets)
        {
            if sight.uses(sheet) {
                let size = sight.size.map(|side| side.div_ceil(shrink));
                let texture = commands.gpu.ensure(
                    slot,
                    "image",
                    size,
                    format,
                    TextureUsages::RENDER_ATTACHMENT,
                )?;
                self.quads.draw(commands, sight, &orders, (sheet, texture), false)?;
                *used = Some(texture);
            }
        }
        let Some(medium) = &self.medium else { return Ok(()) };
        let glows = target.post.bloom > 0.0 && sight.show == Show::Fire && sight.rect().is_some();
        let bloom = glows.then(|| self.bloom.draw(commands, medium, sheets[0])).transpose()?;
        composite(commands, sight, target, medium, sheets, bloom)
    }

    fn fill_medium(
        &mut self,
        commands: &mut Commands<'_>,
        sight: &Sight<'_>,
        orders: &[Option<Resource>],
    ) -> Result<()> {
        if self.medium.as_ref().is_none_or(|medium| medium.size() != sight.size) {
            self.stained = None;
        }
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING;
        let medium = commands.gpu.ensure(
            &mut self.medium,
            "image",
            sight.size,
            TextureFormat::Rgba16Float,
            usage,
        )?;
        let own = || sight.sightings.iter().filter(|sighting| sighting.sheet == Sheet::Medium);
        let rect = own().map(|sighting| sighting.rect).reduce(Rect::union);
        let stained = std::mem::replace(&mut self.stained, rect);
        let splatted = rect.filter(|_| own().any(|sighting| sighting.splat));
        if let Some(rect) = splatted {
            // Splatting last frame's part as well would wipe it, but make the bytes depend on it.
            if stained.is_some_and(|old| old.union(rect) != rect) {
                commands
                    .render("clear", &medium.view, Some(wgpu::Color::TRANSPARENT), |_| Ok(()))?;
            }
            self.splatter.draw(commands, sight, rect, medium)?;
        }
        if own().any(|sighting| sighting.quads) {
            self.quads.draw(
                commands,
                sight,
                orders,
                (Sheet::Medium, medium),
                splatted.is_some(),
            )?;
        } else if splatted.is_none() && stained.is_some() {
            commands.render("clear", &medium.view, Some(wgpu::Color::TRANSPARENT), |_| Ok(()))?;
        }
        Ok(())
    }
}

fn composite(
    commands: &mut Commands<'_>,
    sight: &Sight<'_>,
    target: &Target<'_>,
    medium: &Texture,
    sheets: [Option<&Texture>; 3],
    bloom: Option<Resource>,
) -> Result<()> {
    let (post, encode) = (target.post, target.needs_encoding());
    let film = post.tonemap == Tonemap::Film;
    let backdrop = target.backdrop.filter(|_| sight.show == Show::Fire);
    let [covered, displayed, haze] = sheets.map(|sheet| sheet.is_some());
    let variant = Variant::of(&[
        sight.sightings.iter().any(|sighting| sighting.smoke),
        covered,
        displayed,
        haze,
        bloom.is_some(),
        backdrop.is_some(),
        film,
        film && post.dither && !target.is_float() && !target.linear,
        encode,
    ]);
    // A pass can clear only the whole of a texture.
    let paints_background = target.clear.is_some() && target.corner.is_some();
    let everywhere = bloom.is_some() || backdrop.is_some() || paints_background;
    let corner = UVec2::from(target.corner.unwrap_or_default());
    let rect = if everywhere { Some(Rect::covering(sight.size)) } else { sight.rect() };

    let gpu = &mut *commands.gpu;
    let [r, g, b, a] = target.clear.unwrap_or_default();
    let [r, g, b] = [r, g, b].map(|value| if encode { linear_to_srgb(value) } else { value });
    let background = [r, g, b, a];
    let finish = Finish {
        background,
        size: sight.size.map(|side| side as f32),
        exposure: post.exposure,
        bloom: post.bloom,
        corner: corner.as_vec2().into(),
        whole: target.size().map(|side| side as f32),
    };
    let finish = gpu.uniform(&finish);
    let [covering, displayed, haze] =
        sheets.map(|sheet| sheet.map_or_else(|| gpu.blank(), Resource::from));
    let resources = [
        ("finish", finish),
        ("medium", medium.into()),
        ("covering", covering),
        ("displayed", displayed),
        ("haze", haze),
        ("bloom", bloom.unwrap_or_else(|| gpu.blank())),
        ("backdrop", backdrop.map_or_else(|| gpu.blank(), Resource::from)),
        ("bilinear", gpu.bilinear()),
    ];
    let [r, g, b, a] = background.map(f64::from);
    let clear = target.clear.filter(|_| !paints_background).map(|_| wgpu::Color { r, g, b, a });
    // Over a known colour the shader blends by itself, which spares reading the target.
    let replaces = backdrop.is_some() || target.clear.is_some();
    let raster = Raster {
        blend: (!replaces).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        samples: target.color.texture().sample_count(),
        ..Raster::new(target.format)
    };
    let color = wgpu::RenderPassColorAttachment {
        resolve_target: target.resolve,
        ..Commands::attachment(target.color, clear)
    };
    commands.render_with("composite", color, None, |pass| {
        if let Some(rect) = rect {
            pass.bind(
                &COMPOSITE,
                variant.with_numbers(&[sight.show as u32]),
                raster,
                &[&resources],
            )?;
            let corner = corner.as_ivec2();
            Rect { first: rect.first + corner, last: rect.last + corner }.scissor(&mut pass.pass);
            pass.draw(0..3, 1);
        }
        Ok(())
    })
}
