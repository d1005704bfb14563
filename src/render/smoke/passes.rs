//! Filling the smoke grid, and lighting it.

use glam::{DVec2, DVec3, Vec3};
use wgpu::{TextureFormat, TextureUsages};

use super::grid;
use crate::{
    base::{camera::Camera, error::Result, layout::constants},
    fire::{
        Lighting, Sun,
        particles::{Light, Stream, layout::WORKGROUP},
    },
    render::{
        gpu::{Commands, Gpu, GrowingBuffer, Program, Resource, Texture, Variant, shader_files},
        layout::{DensityParams, FireLight, MOST_LIGHTS, SmokeGrid, SmokeLights},
        particle_program::look_program,
        particles::Batch,
        rect::Rect,
        view_plan::{ENDLESS, ViewPlan},
    },
};

pub(in crate::render) static DENSITY: Program = look_program!(
    "smoke density",
    ["smoke/grid.wgsl", "smoke/density.wgsl"],
    [],
    constants![MOST_DEPTH_A_POINT]
);
pub(in crate::render) static SMOKE_LIGHT: Program = Program {
    declarations: || declarations() + &constants![MOST_LIGHTS, WORKGROUP],
    ..Program::new(
        "smoke light",
        shader_files!["common.wgsl", "smoke/grid.wgsl", "smoke/light.wgsl"],
    )
};

/// Nothing shows from behind this optical depth.
const HIDDEN_DEPTH: f32 = 9.0;
/// More would hide nothing more, and could overflow a cell.
const MOST_DEPTH_A_POINT: f32 = 64.0;
/// From this many particles on, a subsample of a layer is enough.
const MANY_PARTICLES: u32 = 100_000;
/// The points that all the wide particles of a batch may be spread over, and those of one.
const POINTS: [f32; 2] = [200_000.0, 1024.0];

/// Cells of the grid for each thread that lights it. Few of them need light.
const CELLS_A_THREAD: u32 = 64;

/// What `shade.wgsl` shares with Rust.
pub(in crate::render) fn declarations() -> String {
    constants![HIDDEN_DEPTH, ENDLESS]
}

/// The smoke between the sun and the ground.
pub(crate) struct GroundShadow {
    /// Its third channel is the optical depth.
    pub volume: Resource,
    /// The world's x and z at the corner of its first texel, and the metres that all of it covers.
    pub corner: DVec2,
    pub size: DVec2,
    /// The share of it that is in use.
    pub used: DVec2,
}

#[derive(Default)]
pub(in crate::render) struct SmokeVolumes {
    density: GrowingBuffer,
    depth: Option<Texture>,
    light: Option<Texture>,
    seen: GrowingBuffer,
}

/// `new_light` and `seen`.
type LightTargets = [(&'static str, Resource); 2];

/// A volume in `slot` that holds `cells`.
fn volume<'a>(
    gpu: &mut Gpu,
    slot: &'a mut Option<Texture>,
    cells: [u32; 3],
) -> Result<&'a Texture> {
    let fits = |volume: &Texture| {
        let size = volume.view.texture().size();
        let sides = [size.width, size.height, size.depth_or_array_layers];
        sides.into_iter().zip(cells).all(|(side, cells)| (cells..=4 * cells).contains(&side))
    };
    let volume = match slot.take().filter(fits) {
        Some(kept) => kept,
        None => gpu.volume(
            "smoke grid",
            wgpu::TextureDimension::D2,
            cells.map(|count| count.next_power_of_two().max(2)),
            TextureFormat::Rgba16Float,
            TextureUsages::STORAGE_BINDING,
        )?,
    };
    Ok(slot.insert(volume))
}

fn streams<'a>(plan: &'a ViewPlan<'_>, batches: &[&Batch]) -> Vec<&'a Stream> {
    batches
        .iter()
        .flat_map(|batch| &batch.streams)
        .map(|&index| &plan.frame.streams[index])
        .collect()
}

impl SmokeVolumes {
    /// `grid`, `smoke_depth` and `smoke_light` for a view. Without smoke in it, this does nothing.
    pub fn in_view(
        &mut self,
        commands: &mut Commands<'_>,
        plan: &ViewPlan<'_>,
        camera: &Camera,
        fires: &[Light],
    ) -> Result<[(&'static str, Resource); 3]> {
        let smoky = || plan.batches.iter().filter(|view| view.smoke);
        let mut resources = Self::blank(commands.gpu);
        let Some(rect) = smoky().map(|view| view.rect).reduce(Rect::union) else {
            return Ok(resources);
        };
        let batches: Vec<&Batch> = smoky().map(|view| view.batch).collect();
        let mut streams = streams(plan, &batches);
        streams.retain(|stream| camera.sees_box(stream.bounds[0], stream.bounds[1]));
        let is_lit = batches.iter().any(|batch| plan.is_lit(batch));
        let grid = grid::in_view(camera, plan.frame.anchor, rect, &streams, is_lit);
        let lit = is_lit.then(|| self.light_and_list(commands, &grid)).transpose()?;
        let [(_, uniform), (_, depth), (_, light)] = &mut resources;
        *uniform = commands.gpu.uniform(&grid);
        *depth = self.fill(commands, plan, &batches, (&grid, lit.as_ref()))?.into();
        if let Some(lit) = lit {
            let lights = smoke_lights(plan.lighting, fires, camera.eye(), plan.frame.anchor);
            illuminate(commands, (&grid, &lit), depth, &lights)?;
            [(_, *light), _] = lit;
        }
        Ok(resources)
    }

    /// The same for a view without smoke.
    pub fn blank(gpu: &mut Gpu) -> [(&'static str, Resource); 3] {
        let grid = gpu.uniform(&SmokeGrid::default());
        [("grid", grid), ("smoke_depth", gpu.blank_array()), ("smoke_light", gpu.blank_array())]
    }

    /// The shadow that smoke throws `within` two corners of the ground.
    pub fn on_ground(
        &mut self,
        commands: &mut Commands<'_>,
        plan: &ViewPlan<'_>,
        sun: Sun,
        within: [DVec2; 2],
    ) -> Result<Option<GroundShadow>> {
        let batches: Vec<&Batch> =
            plan.simulation.batches.iter().filter(|batch| batch.plan.layer().absorbs()).collect();
        let to_sun = sun.unit_direction().as_dvec3();
        let grid = grid::on_ground(to_sun, plan.frame.anchor, &streams(plan, &batches), within);
        let Some((grid, [corner, size])) = grid.filter(|_| to_sun.y > 0.01) else {
            return Ok(None);
        };
        let volume = self.fill(commands, plan, &batches, (&grid, None))?;
        let used = Vec3::from(grid.cells).truncate().as_dvec2()
            / glam::UVec2::from(volume.size()).as_dvec2();
        Ok(Some(GroundShadow { volume: volume.into(), corner, size: size / used, used }))
    }

    /// Adds the smoke of `batches` to `grid`, and sweeps it from front to back.
    fn fill(
        &mut self,
        commands: &mut Commands<'_>,
        plan: &ViewPlan<'_>,
        batches: &[&Batch],
        (grid, lit): (&SmokeGrid, Option<&LightTargets>),
    ) -> Result<&Texture> {
        let cells = grid.cells.map(|count| count as u32);
        let bytes = 4 * u64::from(cells.iter().product::<u32>());
        let density = self.density.reserve(commands.gpu, "smoke grid", bytes)?;
        commands.clear(density, 0..bytes);
        let depth = volume(commands.gpu, &mut self.depth, cells)?;
        let shared = [
            ("grid", commands.gpu.uniform(grid)),
            ("density", density.into()),
            ("result", depth.into()),
        ];
        commands.compute("smoke", |pass| {
            for batch in batches {
                // Neither may follow the layout of the pool, which depends on earlier frames.
                let streams = || batch.streams.iter().map(|&index| &plan.frame.streams[index]);
                let counts = || streams().map(|stream| (stream.particles * stream.share()) as u32);
                let spacing = match counts().max().unwrap_or(0) / MANY_PARTICLES {
                    0 => 1,
                    1..4 => 4,
                    _ => 8,
                };
                let samples = (counts().sum::<u32>() / spacing).max(1);
                let params = DensityParams {
                    spacing,
                    most_points: (POINTS[0] / samples as f32).clamp(1.0, POINTS[1]),
                };
                let own = [&[("params", pass.gpu.uniform(&params))][..], &shared].concat();
                let groups = [batch.threads.div_ceil(spacing * WORKGROUP), 1];
                pass.dispatch(
                    (&DENSITY, "add_particles"),
                    &plan.variant(batch),
                    &plan.resources(batch, &own),
                    groups,
                )?;
            }
            pass.dispatch(
                (&SMOKE_LIGHT, if lit.is_some() { "sweep_and_list" } else { "sweep" }),
                &Variant::default(),
                &[&shared, lit.map_or(&[], |lit| lit)],
                [cells[0].div_ceil(8), cells[1].div_ceil(8)],
            )
        })?;
        Ok(depth)
    }

    /// With an empty list.
    fn light_and_list(
        &mut self,
        commands: &mut Commands<'_>,
        grid: &SmokeGrid,
    ) -> Result<LightTargets> {
        let cells = grid.cells.map(|count| count as u32);
        let light = volume(commands.gpu, &mut self.light, cells)?;
        let bytes = 4 + 4 * u64::from(cells.iter().product::<u32>());
        let seen = self.seen.reserve(commands.gpu, "smoke grid", bytes)?;
        commands.clear(seen, 0..4);
        Ok([("new_light", light.into()), ("seen", seen.into())])
    }
}

fn illuminate(
    commands: &mut Commands<'_>,
    (grid, lit): (&SmokeGrid, &LightTargets),
    depth: &Resource,
    lights: &SmokeLights,
) -> Result<()> {
    let gpu = &mut *commands.gpu;
    let resources = [
        ("grid", gpu.uniform(grid)),
        ("lights", gpu.uniform(lights)),
        ("bilinear", gpu.bilinear()),
        ("smoke_depth", depth.clone()),
    ];
    let cells = grid.cells.iter().product::<f32>() as u32;
    let groups = [cells.div_ceil(CELLS_A_THREAD * WORKGROUP), 1];
    commands.compute("smoke light", |pass| {
        pass.dispatch((&SMOKE_LIGHT, "illuminate"), &Variant::default(), &[&resources, lit], groups)
    })
}

/// The sun, the sky, and the fires that are brightest from `eye`.
fn smoke_lights(lighting: Lighting, fires: &[Light], eye: DVec3, anchor: DVec3) -> SmokeLights {
    let seen = |light: &Light| {
        f64::from(light.power) / (eye.distance_squared(light.position.into()) + 1.0)
    };
    let mut fires: Vec<&Light> = fires.iter().collect();
    fires.sort_by(|a, b| seen(b).total_cmp(&seen(a)));
    let sun = lighting.sun.unwrap_or(Sun::new([0.0, 1.0, 0.0], [0.0; 3]));
    let mut lights = SmokeLights {
        to_sun: sun.unit_direction().into(),
        count: MOST_LIGHTS.min(fires.len() as u32),
        sun: Vec3::from(sun.color).extend(0.0).into(),
        sky: Vec3::from(lighting.ambient).extend(0.0).into(),
        ..SmokeLights::default()
    };
    for (slot, fire) in lights.fires.iter_mut().zip(fires) {
        *slot = FireLight {
            position: (DVec3::from(fire.position) - anchor).as_vec3().into(),
            core: (2.0 * fire.radius).powi(2).max(1e-9),
            intensity: (Vec3::from(fire.color) * fire.power / std::f32::consts::PI)
                .extend(0.0)
                .into(),
        };
    }
    lights
}
