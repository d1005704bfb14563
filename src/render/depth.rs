//! The host's depth, as metres in front of the camera.

use wgpu::{TextureFormat, TextureUsages};

use super::{
    gpu::{Commands, Program, Raster, Resource, Texture, Variant, shader_files},
    layout::Unproject,
};
use crate::base::{
    camera::Camera,
    error::{Error, Result},
};

pub(super) static LINEAR_DEPTH: Program =
    Program::new("depth", shader_files!["common.wgsl", "post/depth.wgsl"]);

#[derive(Default)]
pub(super) struct LinearDepth(Option<Texture>);

impl LinearDepth {
    pub fn convert(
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
        let scene_depth = commands.gpu.ensure(&mut self.0, "depth", camera.size, format, usage)?;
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
        commands.render("depth", &scene_depth.view, Some(wgpu::Color::BLACK), |pass| {
            pass.bind(
                &LINEAR_DEPTH,
                &Variant::default(),
                Raster { fragment, ..Raster::new(format) },
                &[&resources],
            )?;
            pass.draw(0..3, 1);
            Ok(())
        })?;
        Ok(scene_depth.into())
    }
}
