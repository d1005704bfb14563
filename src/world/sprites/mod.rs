//! The world that fires burn in: ground, walls, props and actors, lit by those fires.
//!
//! A frame is at most six draws and one dispatch, however much is in it. Shadow maps are marched for
//! the lamps near walls (`lamps`), silhouettes are laid on the ground (`cards`), the ground is lit
//! (`ground`), and one pass draws ground, overlays, walls and cards with depth.

mod art;
mod cards;
mod chunks;
mod ground;
mod lamps;
mod land;
mod marks;
pub(crate) mod shaders;
mod sheet;
mod view;

use glam::{DVec3, IVec2};
use wgpu::{BlendState, CompareFunction, TextureFormat, TextureUsages, TextureView};

use art::Art;
use cards::Cards;
use ground::{Painter, Plan};
use lamps::Lamps;
use land::Land;
use shaders::{CARDS, GROUND, MARKS, SHADOWS, Stage, WALLS};
use view::View;

use super::World;
use crate::{
    base::{camera::Camera, error::Result},
    fire::particles::Light,
    render::gpu::{Commands, Gpu, Growing, Raster, Resource, Table, Texture, Variant},
    scene::Scene,
};

const LIGHT_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
const RIPPLES_A_SECOND: f64 = 1.5;

type Bindings = Vec<(&'static str, Resource)>;

/// Draws everything in a scene but its fire.
#[derive(Default)]
pub(crate) struct SpriteLayer {
    art: Option<Art>,
    land: Option<Land>,
    painter: Painter,
    buffers: Buffers,
    shadow_maps: Option<Texture>,
    color: Option<Texture>,
    depth: Option<Texture>,
}

#[derive(Default)]
struct Buffers {
    lamps: Table,
    bins: Table,
    silhouettes: Growing,
    marks: Growing,
    faces: Growing,
    cards: Growing,
}

/// One frame's lists, on the GPU.
struct Batch {
    plan: Option<Plan>,
    variant: Variant,
    /// The map's, which for the ground come before the shared ones.
    of_land: Bindings,
    shared: Bindings,
    lamps: Lamps,
    silhouettes: u32,
    marks: u32,
    faces: u32,
    cards: u32,
}

impl SpriteLayer {
    /// Whether the scene has anything for this layer to draw.
    pub fn is_needed(scene: &Scene) -> bool {
        scene.terrain.is_some() || !scene.props.is_empty()
    }

    /// Gives linear light, and reversed depth.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        world: &World,
        camera: &Camera,
        lights: &[Light],
    ) -> Result<(TextureView, TextureView)> {
        let mut batch = self.gather(commands.gpu, world, &View::new(camera), lights)?;
        let shadow_maps = self.march_shadows(commands, &batch)?;
        batch.shared.push(("shadow_maps", shadow_maps));
        if let Some(plan) = &batch.plan {
            let bindings = [&batch.of_land[..], &batch.shared];
            let painted =
                self.painter.paint(commands, plan, batch.silhouettes, batch.variant, bindings)?;
            batch.of_land.push(("painted", painted));
        }
        let (gpu, size, usage) =
            (&mut *commands.gpu, camera.size(), TextureUsages::RENDER_ATTACHMENT);
        let color = gpu.ensure(&mut self.color, "backdrop", size, LIGHT_FORMAT, usage)?;
        let depth =
            gpu.ensure(&mut self.depth, "depth", size, TextureFormat::Depth32Float, usage)?;
        batch.compose(commands, &color.view, &depth.view, world.scene().background)?;
        Ok((color.view.clone(), depth.view.clone()))
    }

    fn gather(
        &mut self,
        gpu: &mut Gpu,
        world: &World,
        view: &View,
        lights: &[Light],
    ) -> Result<Batch> {
        let (art, land) = (&mut self.art, &mut self.land);
        let art = load(gpu, world.scene(), art, land)?;
        let of_land = land.as_mut().map(|land| land.resources(gpu, world.time())).transpose()?;
        let (of_land, land) = (of_land.unwrap_or_default(), land.as_ref());
        let chunks = land.map(|land| &land.chunks);

        let lamps = Lamps::new(world, lights, view, chunks);
        let plan = land.and_then(|land| Plan::new(gpu, land, view, lamps.lamps.len()));
        let mut stage = stage(world, view, land);
        lamps.describe(&mut stage);
        plan.iter().for_each(|plan| plan.describe(view, &mut stage));

        let standing = chunks.map(|chunks| chunks.in_view(view)).unwrap_or_default();
        let on_map = standing.props.iter().map(|&(sprite, cell)| {
            let height = chunks.map_or(0.0, |chunks| chunks.wall_at(cell));
            (sprite, DVec3::new(cell.x.into(), height.into(), cell.y.into()))
        });
        let cards = Cards::new(world, on_map, art, view);
        let (silhouettes, marks) =
            (cards.silhouettes(&lamps, stage.shaded), marks::of(world, view));

        let buffers = &mut self.buffers;
        let shared = vec![
            ("stage", gpu.uniform(&stage)),
            ("bilinear", gpu.bilinear()),
            ("colors", (&art.colors).into()),
            ("reliefs", (&art.reliefs).into()),
            ("lamps", buffers.lamps.upload(gpu, "lights", &lamps.lamps)?),
            ("bins", buffers.bins.upload(gpu, "lists of lights", &lamps.bins)?),
            ("silhouettes", buffers.silhouettes.upload(gpu, "shadows of sprites", &silhouettes)?),
            ("marks", buffers.marks.upload(gpu, "overlays", &marks)?),
            ("faces", buffers.faces.upload(gpu, "walls", &standing.faces)?),
            ("cards", buffers.cards.upload(gpu, "sprites", &cards.cards)?),
        ];
        let is_tiled = land.is_some_and(|land| land.layers().is_some());
        Ok(Batch {
            plan,
            variant: Variant::of(&[chunks.is_some_and(|chunks| chunks.has_walls()), is_tiled]),
            of_land,
            shared,
            lamps,
            silhouettes: silhouettes.len() as u32,
            marks: marks.len() as u32,
            faces: standing.faces.len() as u32,
            cards: cards.cards.len() as u32,
        })
    }

    fn march_shadows(&mut self, commands: &mut Commands<'_>, batch: &Batch) -> Result<Resource> {
        let count = batch.lamps.shadowed;
        if count == 0 {
            return Ok(commands.gpu.blank());
        }
        let ([angles, distances], columns) = batch.lamps.shadow_layout();
        let size = [angles * columns, distances * count.div_ceil(columns).next_power_of_two()];
        let (format, usage) = (TextureFormat::Rgba8Unorm, TextureUsages::STORAGE_BINDING);
        let maps =
            commands.gpu.ensure(&mut self.shadow_maps, "shadow maps", size, format, usage)?;
        commands.compute("shadows", |pass| {
            let resources = [&[("shadow_target", maps.into())], &batch.of_land[..], &batch.shared];
            pass.dispatch((&SHADOWS, "march"), Variant::default(), &resources, [angles / 64, count])
        })?;
        Ok(maps.into())
    }
}

impl Batch {
    fn compose(
        &self,
        commands: &mut Commands<'_>,
        color: &TextureView,
        depth: &TextureView,
        background: [f32; 3],
    ) -> Result<()> {
        let [r, g, b] = background.map(f64::from);
        let color = Commands::attachment(color, Some(wgpu::Color { r, g, b, a: 1.0 }));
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
        let (plain, walled) =
            (Variant::default(), Variant { flags: self.variant.flags & 1, ..self.variant });
        commands.render_with("sprites", color, Some(depth), |pass| {
            if let Some(plan) = &self.plan {
                let raster = Raster { fragment: plan.fragment(), ..solid };
                pass.bind(&GROUND, self.variant, raster, &[&self.of_land, &self.shared])?;
                pass.draw(0..6, 1);
            }
            for (program, variant, raster, count) in [
                (&MARKS, plain, flat, self.marks),
                (&WALLS, walled, solid, self.faces),
                (&CARDS, walled, blended, self.cards),
            ] {
                if count > 0 {
                    pass.bind(program, variant, raster, &[&self.shared, &self.of_land])?;
                    pass.draw(0..6, count);
                }
            }
            Ok(())
        })
    }
}

/// Makes the art and the land those of `scene`, unless they already are.
fn load<'a>(
    gpu: &mut Gpu,
    scene: &Scene,
    art: &'a mut Option<Art>,
    land: &mut Option<Land>,
) -> Result<&'a Art> {
    let art = match art.take().filter(|art| art.is_of(scene)) {
        Some(kept) => art.insert(kept),
        None => {
            *land = None;
            art.insert(Art::new(gpu, scene)?)
        }
    };
    land.take_if(|land| !land.is_of(scene));
    if let Some(terrain) = scene.terrain.as_ref().filter(|_| land.is_none()) {
        *land = Some(Land::new(gpu, terrain, art)?);
    }
    Ok(art)
}

/// The uniforms, but for those of the lamps and of the ground's plan.
fn stage(world: &World, view: &View, land: Option<&Land>) -> Stage {
    let scene = world.scene();
    let stage = Stage {
        ambient: scene.lighting.ambient,
        moon: scene.lighting.moon,
        background: scene.background,
        ripple: (world.time() * RIPPLES_A_SECOND) as u32,
        distant_pixel: chunks::MOST_CELLS_IN_VIEW as f32 / view.size[1] as f32,
        ..view.stage()
    };
    land.map_or(stage, |land| Stage {
        origin: (view.home - land.first_cell()).into(),
        map_size: land.size().into(),
        density: land.density.into(),
        layers: land.layers().unwrap_or_default(),
        ..stage
    })
}

/// Well-mixed bits that depend on the cell alone.
fn cell_hash(cell: IVec2) -> u32 {
    let bits = (cell.x as u32).wrapping_add((cell.y as u32).wrapping_mul(0x9e37_79b9));
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x21f0_aaad);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x735a_2d97);
    bits ^ (bits >> 15)
}
