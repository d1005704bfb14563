//! The last pass: joins a view's images, applies the tone curve and writes the target.

use glam::UVec2;

use super::{
    gpu::{Commands, Program, Raster, Resource, Texture, Variant, shader_files},
    layout::CompositeParams,
    particle_program::show_constants,
    rect::Rect,
    target::{Show, Target},
    view_plan::ViewPlan,
};
use crate::{
    base::{error::Result, image::linear_to_srgb},
    fire::Tonemap,
};

pub(super) static COMPOSITE: Program = Program {
    flags: &[
        "SMOKE",
        "COVERED",
        "DISPLAYED",
        "HAZE",
        "BLOOM",
        "BACKDROP",
        "FILM",
        "DITHER",
        "ENCODE",
    ],
    numbers: &["SHOW"],
    declarations: show_constants,
    ..Program::new("composite", shader_files!["common.wgsl", "post/composite.wgsl"])
};

pub(super) fn composite(
    commands: &mut Commands<'_>,
    plan: &ViewPlan<'_>,
    target: &Target<'_>,
    medium: &Texture,
    attachments: [Option<&Texture>; 3],
    bloom: Option<Resource>,
) -> Result<()> {
    let (post, encode) = (target.post, target.needs_encoding());
    let film = post.tonemap == Tonemap::Film;
    let backdrop = target.backdrop.filter(|_| plan.show == Show::Fire);
    let [covered, displayed, haze] = attachments.map(|attachment| attachment.is_some());
    let variant = Variant::default()
        .flag("SMOKE", plan.batches.iter().any(|view| view.smoke))
        .flag("COVERED", covered)
        .flag("DISPLAYED", displayed)
        .flag("HAZE", haze)
        .flag("BLOOM", bloom.is_some())
        .flag("BACKDROP", backdrop.is_some())
        .flag("FILM", film)
        .flag("DITHER", film && post.dither && !target.is_float() && !target.linear)
        .flag("ENCODE", encode)
        .number("SHOW", plan.show as u32);
    // A pass can clear only the whole of a texture.
    let paints_background = target.clear.is_some() && target.corner.is_some();
    let everywhere = bloom.is_some() || backdrop.is_some() || paints_background;
    let corner = UVec2::from(target.corner.unwrap_or_default());
    let rect = if everywhere { Some(Rect::covering(plan.size)) } else { plan.rect() };

    let gpu = &mut *commands.gpu;
    let [r, g, b, a] = target.clear.unwrap_or_default();
    let [r, g, b] = [r, g, b].map(|value| if encode { linear_to_srgb(value) } else { value });
    let background = [r, g, b, a];
    let finish = CompositeParams {
        background,
        size: plan.size.map(|side| side as f32),
        exposure: post.exposure,
        bloom: post.bloom,
        corner: corner.as_vec2().into(),
        whole: target.size().map(|side| side as f32),
    };
    let finish = gpu.uniform(&finish);
    let [covering, displayed, haze] =
        attachments.map(|attachment| attachment.map_or_else(|| gpu.blank(), Resource::from));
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
            pass.bind(&COMPOSITE, &variant, raster, &[&resources])?;
            let corner = corner.as_ivec2();
            Rect { first: rect.first + corner, last: rect.last + corner }.scissor(&mut pass.pass);
            pass.draw(0..3, 1);
        }
        Ok(())
    })
}
