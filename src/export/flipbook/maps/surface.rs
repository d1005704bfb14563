//! Motion and depth: those of the particles over each pixel, averaged by how much each is seen.

use glam::{DVec3, UVec2, Vec2, Vec2Swizzles, Vec3, Vec4, Vec4Swizzles};

use crate::{
    base::{error::Result, image::Image},
    export::{
        flipbook::{
            baker::Baker,
            cell::{self, VISIBLE},
            trial::Axes,
        },
        pixels::places,
    },
    fire::effect::Blend,
    render::Particle,
    world::World,
};

/// The most texels along a side of a cell. Both maps are smooth, so a larger cell is interpolated.
const MOST_TEXELS: u32 = 192;
/// Thinning keeps the light, so this many particles stand for them all.
const BUDGET: u32 = 120_000;
/// A narrower particle is widened and dimmed, so that it cannot slip between texels.
const LEAST_RADIUS: f32 = 1.5;
/// Motion is blurred by the cell's longer side over this, and so reaches past the fire's edge.
const BLUR_DIVISOR: u32 = 64;
/// Motion fades out where the weight is below this share of the cell's mean.
const FAINT: f32 = 1e-3;

/// A particle on the grid of texels.
struct Disc {
    centre: Vec2,
    radius: f32,
    /// By the next cell, in cells.
    motion: Vec2,
    /// Metres beyond the first emitter.
    depth: f32,
    light: f32,
    optical_depth: f32,
}

pub(super) struct Surfaces {
    size: UVec2,
    /// For each texel of each cell: motion and depth, both times the weight, and the weight.
    cells: Vec<Vec<Vec4>>,
}

impl Surfaces {
    pub fn bake(baker: &mut Baker<'_>) -> Result<Self> {
        let cell = UVec2::from(baker.flipbook.cell);
        let size = (cell * MOST_TEXELS / cell.max_element()).clamp(UVec2::ONE, cell);
        let mut scene = baker.scene.clone();
        scene.settings.detail.budget = scene.settings.detail.budget.min(BUDGET);
        let start = baker.world(&scene)?;
        let origin = start.fires().ids().next().and_then(|id| start.fires().position(id));
        let mut surfaces = Self { size, cells: Vec::new() };
        baker.each_cell(&scene, |baker, world, index| {
            (baker.step)()?;
            let mut discs =
                surfaces.discs(baker, world, index, origin.unwrap_or_default().into())?;
            discs.sort_by(|a, b| a.depth.total_cmp(&b.depth));
            surfaces.add_cell(&discs);
            Ok(())
        })?;
        Ok(surfaces)
    }

    /// The sheet, and the motion that 127 steps stand for.
    pub fn motion(&self, baker: &Baker<'_>) -> Result<(Image, f32)> {
        let conventions = baker.flipbook.conventions();
        let cell = UVec2::from(baker.flipbook.cell).as_vec2();
        let unit = if conventions.motion_in_cells { Vec2::ONE } else { cell }
            * Vec2::new(1.0, if conventions.motion_green_up { -1.0 } else { 1.0 });
        let radius = (self.size.max_element() / BLUR_DIVISOR).max(1);
        let motions = |sums: &Vec<Vec4>| -> Vec<Vec4> {
            let sums = cell::blurred(sums.clone(), self.size.into(), radius);
            let mean = sums.iter().map(|sum| sum.w).sum::<f32>() / sums.len() as f32;
            let floor = (FAINT * mean).max(f32::MIN_POSITIVE);
            sums.iter().map(|sum| (sum.xy() * unit / (sum.w + floor)).xyxy()).collect()
        };
        let cells: Vec<_> = self.cells.iter().map(motions).collect();
        let largest = cells.iter().flatten().map(|motion| motion.abs().max_element());
        let scale = largest.fold(1e-3 * (unit / cell).abs().max_element(), f32::max);
        let byte = |motion: f32| (128.0 + 127.0 * motion / scale).round() as u8;
        Ok((self.sheet(baker, &cells, |it| [byte(it.x), byte(it.y), 0, 255])?, scale))
    }

    /// The sheet, and the depths that 255 and 1 stand for.
    pub fn depth(&self, baker: &Baker<'_>) -> Result<(Image, [f32; 2])> {
        let depth = |sum: Vec4| (sum.w >= VISIBLE).then(|| sum.z / sum.w);
        let depths = || self.cells.iter().flatten().copied().filter_map(depth);
        let near = depths().reduce(f32::min).unwrap_or_default();
        let far = depths().fold(near + 1e-3, f32::max);
        let grey =
            |depth: f32| (255.0 - 254.0 * ((depth - near) / (far - near)).min(1.0)).round() as u8;
        let pixel =
            |sum| depth(sum).map_or([0, 0, 0, 255], |it| [grey(it), grey(it), grey(it), 255]);
        Ok((self.sheet(baker, &self.cells, pixel)?, [near, far]))
    }

    fn discs(
        &self,
        baker: &mut Baker<'_>,
        world: &World,
        index: u32,
        origin: DVec3,
    ) -> Result<Vec<Disc>> {
        let (flipbook, axes) = (baker.flipbook, Axes::of(&baker.viewpoint));
        let (camera, cell) = (world.camera(flipbook.inner()), UVec2::from(flipbook.cell).as_vec2());
        let seconds = baker.timeline.time(index + 1) - baker.timeline.time(index);
        let in_cell = |place: DVec3| {
            Some((Vec2::from(camera.project(place.into())?) + flipbook.padding as f32) / cell)
        };
        let disc = |particle: &Particle| {
            let (light, optical_depth) = strengths(world, particle)?;
            let place = DVec3::from(particle.position);
            let at = in_cell(place)?;
            let rim = in_cell(place + axes.right * f64::from(particle.size / 2.0))?;
            let next = in_cell(place + Vec3::from(particle.velocity).as_dvec3() * seconds)?;
            let radius = (rim.x - at.x).abs() * self.size.x as f32;
            let share = particle.weight * (radius / LEAST_RADIUS).min(1.0).powi(2);
            Some(Disc {
                centre: at * self.size.as_vec2(),
                radius: radius.max(LEAST_RADIUS),
                motion: next - at,
                depth: axes.forward.dot(place - origin) as f32,
                light: light * share,
                optical_depth: optical_depth * share,
            })
        };
        Ok(baker.headless.particles(world, flipbook.inner())?.iter().filter_map(disc).collect())
    }

    /// `discs` run from front to back.
    fn add_cell(&mut self, discs: &[Disc]) {
        let mut sums = vec![Vec4::ZERO; self.size.element_product() as usize];
        let mut clear = vec![1.0_f32; sums.len()];
        for disc in discs {
            let [first, last] = [-disc.radius, disc.radius]
                .map(|reach| (disc.centre + reach + 0.5).as_uvec2().min(self.size));
            let value = disc.motion.extend(disc.depth).extend(1.0);
            for y in first.y..last.y {
                for x in first.x..last.x {
                    let offset = (Vec2::new(x as f32, y as f32) + 0.5 - disc.centre) / disc.radius;
                    let kernel = (1.0 - offset.length_squared()).max(0.0).powi(2);
                    let texel = (y * self.size.x + x) as usize;
                    let hidden = 1.0 - (-disc.optical_depth * kernel).exp();
                    sums[texel] +=
                        value * (clear[texel] * hidden.max((disc.light * kernel).min(1.0)));
                    clear[texel] *= 1.0 - hidden;
                }
            }
        }
        self.cells.push(sums);
    }

    /// Interpolates `cells` of texels to pixels.
    fn sheet(
        &self,
        baker: &Baker<'_>,
        cells: &[Vec<Vec4>],
        convert: impl Fn(Vec4) -> [u8; 4],
    ) -> Result<Image> {
        let texels_a_pixel = self.size.as_vec2() / UVec2::from(baker.flipbook.cell).as_vec2();
        let mut sheet = baker.blank_sheet()?;
        for (index, texels) in (0..).zip(cells) {
            let pixel = |pixel: [u32; 2]| {
                let at =
                    ((UVec2::from(pixel).as_vec2() + 0.5) * texels_a_pixel - 0.5).max(Vec2::ZERO);
                let [a, b, c, d] = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| {
                    let texel = (at.as_uvec2() + step).min(self.size - 1);
                    texels[(texel.y * self.size.x + texel.x) as usize]
                });
                convert(a.lerp(b, at.x.fract()).lerp(c.lerp(d, at.x.fract()), at.y.fract()))
            };
            baker.paste(places(baker.flipbook.cell).map(pixel), index, &mut sheet)?;
        }
        Ok(sheet)
    }
}

/// The light that a particle gives at its centre, and its optical depth there; `None` for haze.
fn strengths(world: &World, particle: &Particle) -> Option<(f32, f32)> {
    let layers = &world.scene().emitters.get(particle.emitter)?.emitter.effect.layers;
    let layer = layers.iter().find(|layer| *layer.name == *particle.layer)?;
    let light = particle.alpha * Vec3::from(particle.color).max_element();
    let soot = layer.soot.as_ref().map(|soot| soot.depth.mean_at(particle.age / particle.life));
    match layer.blend {
        Blend::Haze => None,
        Blend::Smoke | Blend::Alpha => Some((0.0, particle.alpha)),
        _ => Some((light, soot.unwrap_or_default())),
    }
}
