//! The host's depth, as metres in front of the camera.

use wgpu::{TextureFormat, TextureUsages};

use super::{
    gpu::{Commands, Program, Raster, Resource, Texture, Variant, shader_files},
    layout::Unproject,
};
use crate::base::{camera::Camera, error::Result, layout::constants};

pub(super) static LINEAR_DEPTH: Program = Program {
    declarations: || constants![DEPTH_TILE],
    ..Program::new("depth", shader_files!["common.wgsl", "post/depth.wgsl"])
};

/// Pixels along the side of a tile of the nearest distances.
pub(super) const DEPTH_TILE: u32 = 16;

/// GL cannot always render to floats of this size, so the bits go in an integer.
const FORMAT: TextureFormat = TextureFormat::R32Uint;

/// The distances at the target's size, and at the fire's.
#[derive(Clone)]
pub(super) struct SceneDepth {
    pub full: Resource,
    pub reduced: Resource,
}

#[derive(Default)]
pub(super) struct LinearDepth([Option<Texture>; 3]);

pub(super) fn converting(is_multisampled: bool) -> Raster {
    let fragment = if is_multisampled { "multisampled" } else { "fragment" };
    Raster { fragment, ..Raster::new(FORMAT) }
}

pub(super) const REDUCING: Raster = Raster { fragment: "reduce", ..Raster::new(FORMAT) };
pub(super) const NEAREST: Raster = Raster { fragment: "nearest", ..Raster::new(FORMAT) };

impl LinearDepth {
    /// The least of `distances`, which are `size` large, in each tile.
    pub fn nearest(
        &mut self,
        commands: &mut Commands<'_>,
        distances: &Resource,
        size: [u32; 2],
    ) -> Result<Resource> {
        let (size, usage) =
            (size.map(|side| side.div_ceil(DEPTH_TILE)), TextureUsages::RENDER_ATTACHMENT);
        let result = commands.gpu.ensure(&mut self.0[2], "depth", size, FORMAT, usage)?;
        commands.render("depth", &result.view, Some(wgpu::Color::BLACK), |pass| {
            let source = [("distances", distances.clone())];
            pass.bind(&LINEAR_DEPTH, &Variant::default(), NEAREST, &[&source])?;
            pass.draw(0..3, 1);
            Ok(())
        })?;
        Ok(result.into())
    }

    pub fn convert(
        &mut self,
        commands: &mut Commands<'_>,
        (camera, shrink): (&Camera, u32),
        depth: &wgpu::TextureView,
        corner: [u32; 2],
    ) -> Result<SceneDepth> {
        let multisampled = depth.texture().sample_count() > 1;
        let unproject = Unproject {
            from_clip: camera.projection.inverse().as_mat4().to_cols_array_2d(),
            forward: camera.forward_sign() as f32,
            corner: corner.map(|pixels| pixels as i32),
            size: camera.size.map(|side| side as f32),
            shrink: shrink as i32,
            ..Unproject::default()
        };
        let unproject = [("unproject", commands.gpu.uniform(&unproject))];
        let mut draw = |slot: &mut Option<Texture>, size, raster, source: (&str, Resource)| {
            let usage = TextureUsages::RENDER_ATTACHMENT;
            let result = commands.gpu.ensure(slot, "depth", size, FORMAT, usage)?;
            commands.render("depth", &result.view, Some(wgpu::Color::BLACK), |pass| {
                pass.bind(&LINEAR_DEPTH, &Variant::default(), raster, &[&unproject, &[source]])?;
                pass.draw(0..3, 1);
                Ok(())
            })?;
            Result::<_>::Ok(Resource::from(result))
        };
        let [full, reduced, _] = &mut self.0;
        let source = if multisampled { "multisampled_depth" } else { "depth" };
        let full = draw(full, camera.size, converting(multisampled), (source, depth.into()))?;
        let reduced = match camera.size.map(|side| side.div_ceil(shrink)) {
            _ if shrink == 1 => full.clone(),
            size => draw(reduced, size, REDUCING, ("distances", full.clone()))?,
        };
        Ok(SceneDepth { full, reduced })
    }
}
