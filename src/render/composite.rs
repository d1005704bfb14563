//! The last pass: joins a view's images, applies the tone curve and writes the target.

use glam::UVec2;

use super::{
    depth::SceneDepth,
    gpu::{Commands, Program, Raster, Resource, Texture, shader_files},
    layout::CompositeParams,
    output::Output,
    particle_program::show_constants,
    rect::Rect,
    target::Target,
    view_plan::ViewPlan,
};
use crate::base::{
    error::Result,
    image::{linear_to_srgb, srgb_to_linear},
    layout::constant,
};

pub(super) static COMPOSITE: Program = Program {
    flags: &[
        "SMOKE",
        "COVERED",
        "DISPLAYED",
        "HAZE",
        "BLOOM",
        "DEPTH",
        "THIN_SMOKE",
        "GENERAL",
        "BACKDROP",
        "OPEN_BACKDROP",
        "OPAQUE",
        "FILM",
        "DITHER",
        "ENCODE",
        "REDUCED",
    ],
    general: &["SMOKE", "COVERED", "DISPLAYED", "HAZE", "BLOOM", "DEPTH", "THIN_SMOKE", "GENERAL"],
    numbers: &["SHOW"],
    declarations: || {
        let bit = |(bit, name): (usize, &&str)| constant(&format!("{name}_BIT"), 1_u32 << bit);
        CONTENTS.iter().enumerate().map(bit).collect::<String>() + &show_constants()
    },
    ..Program::new("composite", shader_files!["common.wgsl", "post/composite.wgsl"])
};

/// The flags of what a view may hold, in the order of their bits.
const CONTENTS: [&str; 7] =
    ["SMOKE", "COVERED", "DISPLAYED", "HAZE", "BLOOM", "DEPTH", "THIN_SMOKE"];

/// A view's images. Those that it does not use are missing.
pub(super) struct Inputs<'a> {
    pub medium: &'a Texture,
    pub smoke: Option<&'a Texture>,
    pub covering: Option<&'a Texture>,
    pub displayed: Option<&'a Texture>,
    pub haze: Option<&'a Texture>,
    pub bloom: Option<Resource>,
    pub motion: Option<Resource>,
    /// Only where the fire is scaled up.
    pub depth: Option<SceneDepth>,
}

/// `size` is that of the host's camera.
pub(super) fn composite(
    commands: &mut Commands<'_>,
    plan: &ViewPlan<'_>,
    (target, output, size): (&Target<'_>, &Output, [u32; 2]),
    inputs: Inputs<'_>,
) -> Result<()> {
    let [r, g, b, a] = target.clear.unwrap_or_default();
    // On a whole step of the output, dither leaves the background as it is.
    let on_a_step = |value: f32| srgb_to_linear((linear_to_srgb(value) * 255.0).round() / 255.0);
    let linear = [r, g, b].map(|value| if output.dithers { on_a_step(value) } else { value });
    let [r, g, b] = linear.map(|value| if output.encodes { linear_to_srgb(value) } else { value });
    let Inputs { medium, smoke, covering, displayed, haze, bloom, motion, depth } = inputs;
    let [smoke, covering, displayed, haze] =
        [smoke, covering, displayed, haze].map(|image| image.map(Resource::from));
    let (full_depth, reduced_depth) = depth.map(|depth| (depth.full, depth.reduced)).unzip();
    let present = [&smoke, &covering, &displayed, &haze, &bloom, &full_depth].map(Option::is_some);
    let present = [&present[..], &[plan.has_thin_smoke()]].concat();
    let flags = CONTENTS.into_iter().zip(present.iter().copied());
    let variant = flags.fold(output.variant(), |all, (name, is_set)| all.flag(name, is_set));
    let draws = output.draws(displayed.is_some(), plan.has_smoke() || covering.is_some());

    // A pass can clear only the whole of a texture.
    let paints_background = target.clear.is_some() && target.corner.is_some();
    let everywhere = bloom.is_some() || output.has_backdrop || paints_background;
    let (corner, shrink) =
        (UVec2::from(target.corner.unwrap_or_default()), output.resolution.shrink());
    let of_fire = plan.rect().map(|rect| rect.enlarged(shrink, size));
    let rect = if everywhere { Some(Rect::covering(size)) } else { of_fire };

    let gpu = &mut *commands.gpu;
    let [red, green, blue] = linear;
    let params = CompositeParams {
        background: if output.is_opaque { [red, green, blue, 1.0] } else { [r, g, b, a] },
        size: size.map(|side| side as f32),
        exposure: target.post.exposure,
        bloom: target.post.bloom,
        corner: corner.as_vec2().into(),
        whole: target.size().map(|side| side as f32),
        reduced_size: plan.size.map(|side| side as f32),
        motion_scale: target.motion.map_or([0.0; 2], |motion| motion.scale),
        shrink: shrink as f32,
        images: present.iter().rfold(0, |bits, &is_set| bits << 1 | u32::from(is_set)),
        ..CompositeParams::default()
    };
    let params = gpu.uniform(&params);
    let or_blank = |image: Option<Resource>| image.unwrap_or_else(|| gpu.blank());
    let resources = [
        ("params", params),
        ("medium", medium.into()),
        ("smoke", or_blank(smoke)),
        ("covering", or_blank(covering)),
        ("displayed", or_blank(displayed)),
        ("haze", or_blank(haze)),
        ("bloom", or_blank(bloom)),
        ("moved", or_blank(motion)),
        ("backdrop", or_blank(target.backdrop.filter(|_| output.has_backdrop).map(Resource::from))),
        ("full_depth", full_depth.unwrap_or_else(|| gpu.blank_integers())),
        ("reduced_depth", reduced_depth.unwrap_or_else(|| gpu.blank_integers())),
        ("bilinear", gpu.bilinear()),
    ];
    let mut write = |name, attachment, rect: Option<Rect>, draws: &[Raster]| {
        commands.render_for_host(name, &[Some(attachment)], None, |pass| {
            let (Some(rect), corner) = (rect, corner.as_ivec2()) else { return Ok(()) };
            Rect { first: rect.first + corner, last: rect.last + corner }.scissor(&mut pass.pass);
            draws.iter().try_for_each(|&raster| {
                pass.bind(&COMPOSITE, &variant, raster, &[&resources])?;
                pass.draw(0..3, 1);
                Ok(())
            })
        })
    };
    let [r, g, b, a] = [r, g, b, a].map(f64::from);
    let clear = target.clear.filter(|_| !paints_background).map(|_| wgpu::Color { r, g, b, a });
    let color = wgpu::RenderPassColorAttachment {
        resolve_target: target.resolve,
        ..Commands::attachment(target.color, clear)
    };
    write("composite", color, rect, &draws)?;
    let vectors = target.motion.map(|motion| motion.vectors).zip(output.motion_draw());
    let masks = [vectors, target.reactive.zip(output.reactive_draw())];
    let mut masks = masks.into_iter().flatten().filter(|_| of_fire.is_some());
    masks.try_for_each(|(view, draw)| {
        write(draw.fragment, Commands::attachment(view, None), of_fire, &[draw])
    })
}
