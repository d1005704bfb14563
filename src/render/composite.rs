//! The last pass: joins a view's images, applies the tone curve and writes the target.

use glam::UVec2;
use wgpu::{BlendComponent, BlendState};

use super::{
    gpu::{Commands, Program, Raster, Resource, Texture, Variant, shader_files},
    layout::CompositeParams,
    particle_program::show_constants,
    rect::Rect,
    target::{Show, Target},
    view_plan::ViewPlan,
};
use crate::{
    base::{
        error::Result,
        image::{linear_to_srgb, srgb_to_linear},
    },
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
        "OPEN_BACKDROP",
        "OPAQUE",
        "FILM",
        "DITHER",
        "ENCODE",
    ],
    numbers: &["SHOW"],
    declarations: show_constants,
    ..Program::new("composite", shader_files!["common.wgsl", "post/composite.wgsl"])
};

/// A view's images. Those that it does not use are missing.
pub(super) struct Inputs<'a> {
    pub medium: &'a Texture,
    pub smoke: Option<&'a Texture>,
    pub covering: Option<&'a Texture>,
    pub displayed: Option<&'a Texture>,
    pub haze: Option<&'a Texture>,
    pub bloom: Option<Resource>,
}

/// Brightens towards white without passing it.
const SCREEN: BlendState = BlendState {
    color: BlendComponent { dst_factor: wgpu::BlendFactor::OneMinusSrc, ..BlendComponent::OVER },
    alpha: BlendComponent::OVER,
};

pub(super) fn composite(
    commands: &mut Commands<'_>,
    plan: &ViewPlan<'_>,
    target: &Target<'_>,
    inputs: Inputs<'_>,
) -> Result<()> {
    let (post, encode) = (target.post, target.needs_encoding());
    let film = post.tonemap == Tonemap::Film;
    let dither = film && post.dither && !target.is_float() && !target.linear;
    let backdrop = target.backdrop.filter(|_| plan.show == Show::Fire);
    let [r, g, b, a] = target.clear.unwrap_or_default();
    // On a whole step of the output, dither leaves the background as it is.
    let on_a_step = |value: f32| srgb_to_linear((linear_to_srgb(value) * 255.0).round() / 255.0);
    let linear = [r, g, b].map(|value| if dither { on_a_step(value) } else { value });
    let [r, g, b] = linear.map(|value| if encode { linear_to_srgb(value) } else { value });
    let is_opaque = a == 1.0;
    let variant = Variant::default()
        .flag("SMOKE", inputs.smoke.is_some())
        .flag("COVERED", inputs.covering.is_some())
        .flag("DISPLAYED", inputs.displayed.is_some())
        .flag("HAZE", inputs.haze.is_some())
        .flag("BLOOM", inputs.bloom.is_some())
        .flag("BACKDROP", backdrop.is_some())
        .flag("OPEN_BACKDROP", target.has_open_backdrop)
        .flag("OPAQUE", is_opaque)
        .flag("FILM", film)
        .flag("DITHER", dither)
        .flag("ENCODE", encode)
        .number("SHOW", plan.show as u32);
    // A pass can clear only the whole of a texture.
    let paints_background = target.clear.is_some() && target.corner.is_some();
    let everywhere = inputs.bloom.is_some() || backdrop.is_some() || paints_background;
    let corner = UVec2::from(target.corner.unwrap_or_default());
    let rect = if everywhere { Some(Rect::covering(plan.size)) } else { plan.rect() };

    // Over a known colour the shader blends by itself, which spares reading the target.
    let replaces = backdrop.is_some() || target.clear.is_some();
    let screens =
        film && !target.is_float() && inputs.displayed.is_none() && plan.show == Show::Fire;
    let hides = inputs.smoke.is_some() || inputs.covering.is_some();
    let over = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    // One alpha cannot both hide the host's picture and keep flame from darkening it.
    let draws: &[(&str, Option<BlendState>)] = match (replaces, screens, hides) {
        (true, ..) => &[("fragment", None)],
        (_, false, _) => &[("fragment", over)],
        (_, true, false) => &[("fragment", Some(SCREEN))],
        (_, true, true) => &[("opacity", over), ("fragment", Some(SCREEN))],
    };

    let gpu = &mut *commands.gpu;
    let params = CompositeParams {
        background: if is_opaque { [linear[0], linear[1], linear[2], 1.0] } else { [r, g, b, a] },
        size: plan.size.map(|side| side as f32),
        exposure: post.exposure,
        bloom: post.bloom,
        corner: corner.as_vec2().into(),
        whole: target.size().map(|side| side as f32),
    };
    let params = gpu.uniform(&params);
    let or_blank = |image: Option<&Texture>| image.map_or_else(|| gpu.blank(), Resource::from);
    let resources = [
        ("params", params),
        ("medium", inputs.medium.into()),
        ("smoke", or_blank(inputs.smoke)),
        ("covering", or_blank(inputs.covering)),
        ("displayed", or_blank(inputs.displayed)),
        ("haze", or_blank(inputs.haze)),
        ("bloom", inputs.bloom.unwrap_or_else(|| gpu.blank())),
        ("backdrop", backdrop.map_or_else(|| gpu.blank(), Resource::from)),
        ("bilinear", gpu.bilinear()),
    ];
    let [r, g, b, a] = [r, g, b, a].map(f64::from);
    let clear = target.clear.filter(|_| !paints_background).map(|_| wgpu::Color { r, g, b, a });
    let color = wgpu::RenderPassColorAttachment {
        resolve_target: target.resolve,
        ..Commands::attachment(target.color, clear)
    };
    commands.render_with("composite", &[Some(color)], None, |pass| {
        let (Some(rect), corner) = (rect, corner.as_ivec2()) else { return Ok(()) };
        Rect { first: rect.first + corner, last: rect.last + corner }.scissor(&mut pass.pass);
        draws.iter().try_for_each(|&(fragment, blend)| {
            let samples = target.color.texture().sample_count();
            let raster = Raster { fragment, blend, samples, ..Raster::new(target.format) };
            pass.bind(&COMPOSITE, &variant, raster, &[&resources])?;
            pass.draw(0..3, 1);
            Ok(())
        })
    })
}
