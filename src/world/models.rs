//! Draws a scene's models, behind and among its fire.

use std::sync::Arc;

use glam::{DVec3, Mat4, Vec3};
use wgpu::{CompareFunction, LoadOp, TextureFormat, TextureUsages, TextureView};

use crate::base::rotation::from_degrees;
use crate::{
    base::{
        camera::Camera,
        error::Result,
        image::linear_to_srgb,
        layout::{constants, shared_structs},
    },
    fire::{Mesh, particles::Light},
    render::gpu::{Buffer, Commands, Gpu, Program, Raster, Texture, Variant, shader_files},
    scene::{Model, Scene},
};

/// The fires that light one model: those that give it most.
const MODEL_LIGHTS: u32 = 8;
const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// Of a mesh that has no colours.
const GREY: Vec3 = Vec3::splat(0.4);

pub(super) static MODELS: Program = Program {
    declarations: || constants![MODEL_LIGHTS],
    ..Program::new("models", shader_files!["common.wgsl", "sprites/models.wgsl"])
};

// The fields are described in WGSL.
shared_structs! {
    struct ModelParams {
        to_clip: [f32; 16],
        placement: [f32; 16],
        color: [f32; 3],
        scale: f32,
        ambient: [f32; 3],
        size: f32,
        to_sun: [f32; 3],
        seconds: f32,
        sun: [f32; 3],
        lights: u32,
        start: [f32; 3],
        speed: f32,
        eccentricity: f32,
        grow: f32,
        burn: f32,
        _padding: f32,
        fires: [[f32; 4]; 2 * MODEL_LIGHTS as usize],
    }
}

#[derive(Default)]
pub(super) struct ModelLayer {
    meshes: Vec<(Arc<Mesh>, Buffer)>,
    color: Option<Texture>,
    depth: Option<Texture>,
}

impl ModelLayer {
    /// Draws into the sprite layer's colour and depth, or without that into its own, and returns them.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        (scene, time): (&Scene, f64),
        (camera, lights): (&Camera, &[Light]),
        sprites: Option<(TextureView, TextureView)>,
    ) -> Result<(TextureView, TextureView)> {
        self.upload(commands.gpu, &scene.models);
        let is_first = sprites.is_none();
        let (gpu, size, usage) =
            (&mut *commands.gpu, camera.size(), TextureUsages::RENDER_ATTACHMENT);
        let (color, depth) = match sprites {
            Some(views) if scene.models.is_empty() => return Ok(views),
            Some(views) => views,
            None => (
                gpu.ensure(&mut self.color, "backdrop", size, FORMAT, usage)?.view.clone(),
                gpu.ensure(&mut self.depth, "depth", size, TextureFormat::Depth32Float, usage)?
                    .view
                    .clone(),
            ),
        };
        let colors =
            [Some(Commands::attachment(&color, is_first.then_some(wgpu::Color::TRANSPARENT)))];
        let load = if is_first { LoadOp::Clear(0.0) } else { LoadOp::Load };
        let depths = wgpu::RenderPassDepthStencilAttachment {
            view: &depth,
            depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        };
        let raster =
            Raster { depth: Some((CompareFunction::GreaterEqual, true)), ..Raster::new(FORMAT) };
        commands.render_with("models", &colors, Some(depths), |pass| {
            for (mesh, corners) in &self.meshes {
                for model in scene.models.iter().filter(|model| Arc::ptr_eq(&model.mesh, mesh)) {
                    let params = pass.gpu.uniform(&params(model, (scene, time), camera, lights));
                    let resources = [("model", params), ("corners", corners.into())];
                    pass.bind(&MODELS, &Variant::default(), raster, &[&resources])?;
                    pass.draw(0..3 * mesh.triangles.len() as u32, 1);
                }
            }
            Ok(())
        })?;
        Ok((color, depth))
    }

    fn upload(&mut self, gpu: &mut Gpu, models: &[Model]) {
        let mut old = std::mem::take(&mut self.meshes);
        for Model { mesh, .. } in models {
            let is_it = |held: &(Arc<Mesh>, Buffer)| Arc::ptr_eq(&held.0, mesh);
            if !self.meshes.iter().any(is_it) {
                let kept = old.iter().position(is_it).map(|index| old.swap_remove(index));
                self.meshes.push(kept.unwrap_or_else(|| (mesh.clone(), corners(gpu, mesh))));
            }
        }
    }
}

fn corners(gpu: &mut Gpu, mesh: &Mesh) -> Buffer {
    let corner = |&index: &u32| {
        let color = mesh.colors.get(index as usize).unwrap_or(&GREY).map(linear_to_srgb);
        let bytes = (color * 255.0).round().extend(0.0).to_array().map(|value| value as u8);
        let [x, y, z] = mesh.positions[index as usize].to_array().map(f32::to_bits);
        [x, y, z, u32::from_le_bytes(bytes)]
    };
    let corners: Vec<[u32; 4]> = mesh.triangles.as_flattened().iter().map(corner).collect();
    gpu.buffer_with("model", bytemuck::cast_slice(&corners), wgpu::BufferUsages::STORAGE)
}

fn params(
    model: &Model,
    (scene, time): (&Scene, f64),
    camera: &Camera,
    lights: &[Light],
) -> ModelParams {
    let (eye, lighting) = (camera.eye(), scene.lighting);
    let origin = (DVec3::from(model.position) - eye).as_vec3();
    let placement = Mat4::from_rotation_translation(from_degrees(model.rotation), origin);
    let centre = placement.transform_point3(model.mesh.centroid * model.scale);

    let from_eye = |light: &Light| (DVec3::from(light.position) - eye).as_vec3();
    let received = |light: &Light| {
        light.power / (from_eye(light).distance_squared(centre) + model.size.powi(2))
    };
    let mut brightest: Vec<&Light> = lights.iter().collect();
    brightest.sort_by(|a, b| received(b).total_cmp(&received(a)));
    brightest.truncate(MODEL_LIGHTS as usize);
    let mut fires = [[0.0; 4]; 2 * MODEL_LIGHTS as usize];
    for (pair, light) in fires.as_chunks_mut().0.iter_mut().zip(&brightest) {
        let intensity = Vec3::from(light.color) * light.power * lighting.fire;
        *pair =
            [from_eye(light).extend(light.radius.max(1e-3)).into(), intensity.extend(0.0).into()];
    }

    let moon = (Vec3::new(-0.52, 0.78, 0.35), lighting.moon);
    let (to_sun, sun) = lighting.outside.sun.map_or(moon, |sun| (sun.unit_direction(), sun.color));
    let (seconds, creep) =
        model.burning.map_or((-1.0, Default::default()), |(start, creep)| (time - start, creep));
    ModelParams {
        to_clip: camera.to_clip(eye).to_cols_array(),
        placement: placement.to_cols_array(),
        color: model.color,
        scale: model.scale,
        ambient: lighting.outside.ambient,
        size: model.size,
        to_sun: to_sun.into(),
        seconds: seconds as f32,
        sun,
        lights: brightest.len() as u32,
        start: creep.from,
        speed: creep.speed,
        eccentricity: creep.eccentricity(),
        grow: creep.grow,
        burn: creep.burn,
        _padding: 0.0,
        fires,
    }
}
