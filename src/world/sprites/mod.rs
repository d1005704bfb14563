//! The world that fires burn in: ground, walls, props and actors, lit by those fires.
//!
//! A frame is at most six draws and one dispatch, however much is in it:
//!
//! 1. Each fire becomes a `PointLight`; those near walls get a shadow map (`lights`).
//! 2. The shadows of sprites are drawn into a mask over the ground (`sprite_shadows`).
//! 3. The ground is lit into a texture (`ground`).
//! 4. One pass with depth draws the ground, the overlays, the walls and the billboards.

mod atlas;
mod billboards;
mod chunks;
mod ground;
mod lights;
mod overlays;
mod packing;
mod scorch;
pub(crate) mod shaders;
mod sprite_shadows;
mod tilemap;
mod view;

use glam::{DVec2, DVec3, Vec3};
use wgpu::{BlendState, CompareFunction, TextureFormat, TextureUsages, TextureView};

use atlas::GpuAtlas;
use billboards::Billboards;
use ground::{GroundPasses, GroundPlan, LIGHT_FORMAT};
use lights::BinnedLights;
use scorch::ScorchMap;
use shaders::{BILLBOARDS, FADE_MARGIN, GROUND, Globals, OVERLAYS, SHADOWS, WALLS};
use tilemap::GpuTilemap;
use view::View;

use super::World;
use crate::{
    base::{camera::Camera, error::Result},
    fire::particles::Light,
    render::GroundShadow,
    render::gpu::{Commands, Gpu, GrowingBuffer, Raster, Resource, Table, Texture, Variant},
};

const TO_MOON: Vec3 = Vec3::new(-0.52, 0.78, 0.35);
/// The sine of the lowest sun whose shadows are drawn at their full length.
const LOWEST_SUN: f32 = 0.25;
const WATER_FRAMES_A_SECOND: f64 = 1.5;
const EMBER_PULSES_A_SECOND: f64 = 0.6;

type Bindings = Vec<(&'static str, Resource)>;

/// Draws everything in a scene but its fire.
#[derive(Default)]
pub(crate) struct SpriteLayer {
    atlas: Option<GpuAtlas>,
    tilemap: Option<GpuTilemap>,
    ground: GroundPasses,
    scorch: ScorchMap,
    buffers: Buffers,
    shadow_maps: Option<Texture>,
    color: Option<Texture>,
    depth: Option<Texture>,
}

#[derive(Default)]
struct Buffers {
    lights: Table,
    bins: Table,
    silhouettes: GrowingBuffer,
    overlays: GrowingBuffer,
    faces: GrowingBuffer,
    billboards: GrowingBuffer,
}

/// One frame's uploaded bindings and instance counts.
struct DrawList {
    plan: Option<GroundPlan>,
    /// Of the ground, and of all else that is lit.
    ground_variant: Variant,
    variant: Variant,
    /// The map's bindings. The ground prefers them to shared ones of the same name.
    map_bindings: Bindings,
    shared: Bindings,
    lights: BinnedLights,
    silhouettes: u32,
    overlays: u32,
    faces: u32,
    billboards: u32,
}

impl SpriteLayer {
    /// Whether the world has anything for this layer to draw.
    pub fn is_needed(world: &World) -> bool {
        let (scene, host) = (world.scene(), &world.host);
        scene.terrain.is_some()
            || host.atlas.is_some()
            || !(scene.props.is_empty() && host.sprites.is_empty() && host.actors.is_empty())
    }

    /// Opposite corners of the ground that smoke could be seen to shadow.
    pub fn ground_in_view(world: &World, camera: &Camera) -> Option<[DVec2; 2]> {
        let grid = world.scene().grid()?;
        let min = DVec2::new(grid.origin().x.into(), grid.origin().y.into());
        let map =
            view::Rect { min, max: min + DVec2::new(grid.width().into(), grid.height().into()) };
        let seen = View::new(camera).visible_part(map.grown(FADE_MARGIN), 0.0)?;
        Some([seen.min, seen.max])
    }

    /// Returns the linear colour and the reversed-Z depth.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        world: &World,
        camera: &Camera,
        (fire_lights, smoke): (&[Light], Option<GroundShadow>),
    ) -> Result<(TextureView, TextureView)> {
        let mut draws =
            self.prepare(commands.gpu, world, &View::new(camera), (fire_lights, smoke))?;
        let shadow_maps = self.render_shadow_maps(commands, &draws)?;
        draws.shared.push(("shadow_maps", shadow_maps));
        if let Some(plan) = &draws.plan {
            let bindings = [&draws.map_bindings[..], &draws.shared];
            let lit_ground = self.ground.render(
                commands,
                plan,
                draws.silhouettes,
                &draws.ground_variant,
                bindings,
            )?;
            draws.map_bindings.push(("lit_ground", lit_ground));
        }
        let (gpu, size, usage) =
            (&mut *commands.gpu, camera.size(), TextureUsages::RENDER_ATTACHMENT);
        let color = gpu.ensure(&mut self.color, "backdrop", size, LIGHT_FORMAT, usage)?;
        let depth =
            gpu.ensure(&mut self.depth, "depth", size, TextureFormat::Depth32Float, usage)?;
        draws.draw(commands, &color.view, &depth.view)?;
        Ok((color.view.clone(), depth.view.clone()))
    }

    fn prepare(
        &mut self,
        gpu: &mut Gpu,
        world: &World,
        view: &View,
        (fire_lights, smoke): (&[Light], Option<GroundShadow>),
    ) -> Result<DrawList> {
        let (atlas, tilemap) = (&mut self.atlas, &mut self.tilemap);
        let atlas = load(gpu, world, atlas, tilemap)?;
        let map_bindings =
            tilemap.as_mut().map(|tilemap| tilemap.resources(gpu, world.time())).transpose()?;
        let (map_bindings, tilemap) = (map_bindings.unwrap_or_default(), tilemap.as_ref());
        let chunks = tilemap.map(|tilemap| &tilemap.chunks);

        let lights = BinnedLights::new(world, fire_lights, view, chunks);
        let plan =
            tilemap.and_then(|tilemap| GroundPlan::new(gpu, tilemap, view, lights.lights.len()));
        let mut globals = uniforms(world, view, tilemap);
        if let Some(smoke) = &smoke {
            let covered = view::Rect { min: smoke.corner, max: smoke.corner + smoke.size };
            globals.smoke = view.local_rect(covered);
            globals.smoke_used = smoke.used.as_vec2().into();
        }
        let mut scorch = gpu.blank();
        if let Some((wildfire, plan)) = world.wildfire().zip(plan.as_ref()) {
            let covered;
            (scorch, covered) = self.scorch.upload(gpu, wildfire, plan.seen)?;
            globals.scorched = view.local_rect(covered);
        }
        lights.write_uniforms(&mut globals);
        plan.iter().for_each(|plan| plan.write_uniforms(view, &mut globals));

        let visible = chunks.map(|chunks| chunks.in_view(view)).unwrap_or_default();
        let on_map = visible.props.iter().map(|&(sprite, cell)| {
            let height = chunks.map_or(0.0, |chunks| chunks.wall_at(cell));
            (sprite, DVec3::new(cell.x.into(), height.into(), cell.y.into()))
        });
        let billboards = Billboards::new(world, on_map, atlas, view);
        let (silhouettes, overlays) = (
            sprite_shadows::silhouettes(&billboards.instances, view, &lights, &globals),
            overlays::shapes(world, view),
        );

        let buffers = &mut self.buffers;
        let shared = vec![
            ("smoke_shadow", smoke.map_or_else(|| gpu.blank_array(), |smoke| smoke.volume)),
            ("scorch", scorch),
            ("globals", gpu.uniform(&globals)),
            ("bilinear", gpu.bilinear()),
            ("colors", (&atlas.colors).into()),
            ("normals", (&atlas.normals).into()),
            ("lights", buffers.lights.upload(gpu, "lights", &lights.lights)?),
            ("bins", buffers.bins.upload(gpu, "lists of lights", &lights.bins)?),
            ("silhouettes", buffers.silhouettes.upload(gpu, "shadows of sprites", &silhouettes)?),
            ("overlays", buffers.overlays.upload(gpu, "overlays", &overlays)?),
            ("faces", buffers.faces.upload(gpu, "walls", &visible.faces)?),
            ("billboards", buffers.billboards.upload(gpu, "sprites", &billboards.instances)?),
        ];
        let variant =
            Variant::default().flag("WALLS", chunks.is_some_and(|chunks| chunks.has_walls()));
        let is_tiled = tilemap.is_some_and(|tilemap| tilemap.layers().is_some());
        Ok(DrawList {
            plan,
            ground_variant: variant
                .clone()
                .flag("TILED", is_tiled)
                .flag("SCORCHED", world.wildfire().is_some()),
            variant,
            map_bindings,
            shared,
            lights,
            silhouettes: silhouettes.len() as u32,
            overlays: overlays.len() as u32,
            faces: visible.faces.len() as u32,
            billboards: billboards.instances.len() as u32,
        })
    }

    fn render_shadow_maps(
        &mut self,
        commands: &mut Commands<'_>,
        draws: &DrawList,
    ) -> Result<Resource> {
        let count = draws.lights.shadowed;
        if count == 0 {
            return Ok(commands.gpu.blank());
        }
        let ([angles, distances], columns) = draws.lights.shadow_layout();
        let size = [angles * columns, distances * count.div_ceil(columns).next_power_of_two()];
        let (format, usage) = (TextureFormat::Rgba8Unorm, TextureUsages::STORAGE_BINDING);
        let maps =
            commands.gpu.ensure(&mut self.shadow_maps, "shadow maps", size, format, usage)?;
        commands.compute("shadows", |pass| {
            let resources =
                [&[("shadow_target", maps.into())], &draws.map_bindings[..], &draws.shared];
            pass.dispatch(
                (&SHADOWS, "march"),
                &Variant::default(),
                &resources,
                [angles / 64, count],
            )
        })?;
        Ok(maps.into())
    }
}

impl DrawList {
    fn draw(
        &self,
        commands: &mut Commands<'_>,
        color: &TextureView,
        depth: &TextureView,
    ) -> Result<()> {
        let color = Commands::attachment(color, Some(wgpu::Color::TRANSPARENT));
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(0.0),
                store: wgpu::StoreOp::Store,
            }),
            stencil_ops: None,
        };
        let solid = Raster {
            depth: Some((CompareFunction::GreaterEqual, true)),
            ..Raster::new(LIGHT_FORMAT)
        };
        let blended = Raster { blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..solid };
        let flat = Raster { depth: Some((CompareFunction::Always, false)), ..blended };
        let (plain, walled) = (&Variant::default(), &self.variant);
        commands.render_with("sprites", &[Some(color)], Some(depth), |pass| {
            if let Some(plan) = &self.plan {
                let raster = Raster { fragment: plan.fragment(), ..solid };
                pass.bind(
                    &GROUND,
                    &self.ground_variant,
                    raster,
                    &[&self.map_bindings, &self.shared],
                )?;
                pass.draw(0..6, 1);
            }
            for (program, variant, raster, count) in [
                (&OVERLAYS, plain, flat, self.overlays),
                (&WALLS, walled, solid, self.faces),
                (&BILLBOARDS, walled, blended, self.billboards),
            ] {
                if count > 0 {
                    pass.bind(program, variant, raster, &[&self.shared, &self.map_bindings])?;
                    pass.draw(0..6, count);
                }
            }
            Ok(())
        })
    }
}

/// Uploads the atlas and the map of `world`, if they have changed.
fn load<'a>(
    gpu: &mut Gpu,
    world: &World,
    atlas: &'a mut Option<GpuAtlas>,
    tilemap: &mut Option<GpuTilemap>,
) -> Result<&'a GpuAtlas> {
    let (scene, sources) = (world.scene(), world.host.atlases(world.scene()));
    let atlas = match atlas.take().filter(|atlas| atlas.matches(scene, &sources)) {
        Some(kept) => atlas.insert(kept),
        None => {
            *tilemap = None;
            atlas.insert(GpuAtlas::new(gpu, scene, sources)?)
        }
    };
    tilemap.take_if(|tilemap| !tilemap.matches(scene));
    if let Some(terrain) = scene.terrain.as_ref().filter(|_| tilemap.is_none()) {
        *tilemap = Some(GpuTilemap::new(gpu, terrain, atlas)?);
    }
    Ok(atlas)
}

/// The frame's uniforms, except those that the lights and the ground fill in.
fn uniforms(world: &World, view: &View, tilemap: Option<&GpuTilemap>) -> Globals {
    let scene = world.scene();
    // A sun takes the moon's place.
    let (to_key, key_color) =
        scene.lighting.outside.sun.map_or((TO_MOON, scene.lighting.moon.into()), |sun| {
            let direction = sun.unit_direction();
            (
                direction.with_y(direction.y.max(LOWEST_SUN)),
                Vec3::from(sun.color) * direction.y.max(0.0),
            )
        });
    let globals = Globals {
        ambient: scene.lighting.outside.ambient,
        moon: key_color.into(),
        to_moon: to_key.into(),
        ripple: (world.time() * WATER_FRAMES_A_SECOND) as u32,
        ember_phase: (world.time() * EMBER_PULSES_A_SECOND).fract() as f32,
        distant_pixel: chunks::MOST_CELLS_IN_VIEW as f32 / view.size[1] as f32,
        ..view.uniforms()
    };
    tilemap.map_or(globals, |tilemap| Globals {
        origin: (view.origin_cell - tilemap.first_cell()).into(),
        map_size: tilemap.size().into(),
        density: tilemap.density.into(),
        layers: tilemap.layers().unwrap_or_default(),
        ..globals
    })
}
