//! The shape of a particle, in two ways.

use std::borrow::Cow;

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_hanabi::{
    Attribute, BoxedModifier, ExprError, Modifier, ModifierContext, Module, RenderContext,
    RenderModifier, ShaderWriter,
};

/// Edge of the kernel texture, in texels.
const KERNEL_EDGE: u32 = 64;

/// (1 − r²)² in one channel, where r is 1 at the middle of an edge.
pub fn kernel_texture() -> Image {
    let centre = |texel: u32| (2 * texel + 1) as f32 / KERNEL_EDGE as f32 - 1.0;
    let texels = (0..KERNEL_EDGE * KERNEL_EDGE).map(|i| {
        let r_squared = vec2(centre(i % KERNEL_EDGE), centre(i / KERNEL_EDGE)).length_squared();
        ((1.0 - r_squared).max(0.0).powi(2) * 255.0).round() as u8
    });
    let mut image = Image::new(
        Extent3d { width: KERNEL_EDGE, height: KERNEL_EDGE, depth_or_array_layers: 1 },
        TextureDimension::D2,
        texels.collect(),
        TextureFormat::R8Unorm,
        RenderAssetUsages::default(),
    );
    image.sampler = ImageSampler::linear();
    image
}

/// The same kernel as fragment code. hanabi ships no such modifier, but it beats the texture
/// on software adapters, where filtering is slow.
#[derive(Clone, Copy, Reflect)]
#[reflect(no_auto_register)]
pub struct ShaderKernel;

impl Modifier for ShaderKernel {
    fn context(&self) -> ModifierContext {
        ModifierContext::Render
    }

    fn as_render(&self) -> Option<&dyn RenderModifier> {
        Some(self)
    }

    fn as_render_mut(&mut self) -> Option<&mut dyn RenderModifier> {
        Some(self)
    }

    fn into_boxed_render(self: Box<Self>) -> Option<Box<dyn RenderModifier>> {
        Some(self)
    }

    fn attributes(&self) -> Cow<'_, [Attribute]> {
        Cow::Borrowed(&[])
    }

    fn boxed_clone(&self) -> BoxedModifier {
        Box::new(*self)
    }

    fn apply(&self, _: &mut Module, _: &mut ShaderWriter) -> Result<(), ExprError> {
        Err(ExprError::TypeError("the kernel only renders".into()))
    }
}

impl RenderModifier for ShaderKernel {
    fn apply_render(&self, _: &mut Module, context: &mut RenderContext) -> Result<(), ExprError> {
        context.set_needs_uv();
        context.fragment_code += "
            let from_centre = uv * 2.0 - 1.0;
            let falloff = max(1.0 - dot(from_centre, from_centre), 0.0);
            color.a *= falloff * falloff;
        ";
        Ok(())
    }

    fn boxed_render_clone(&self) -> Box<dyn RenderModifier> {
        Box::new(*self)
    }

    fn as_modifier(&self) -> &dyn Modifier {
        self
    }
}
