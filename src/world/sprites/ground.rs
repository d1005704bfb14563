//! Choosing how finely the ground is lit, and the passes that light it.

use glam::{DVec2, DVec3, UVec2};
use wgpu::{BlendComponent, BlendOperation, BlendState, TextureFormat, TextureUsages};

use super::{
    LIGHT_FORMAT,
    land::Land,
    shaders::{CASTS, GROUND, Stage},
    view::{Rect, View},
};
use crate::{
    base::error::Result,
    render::gpu::{Commands, Gpu, Raster, Resource, Texture, Variant},
};

/// The shadows of sprites have one of these many texels a metre, and reach this many texels from
/// the middle of the view.
const SHADE_DENSITIES: [f64; 3] = [6.0, 12.0, 24.0];
const SHADED_REACH: f64 = 960.0;
/// The ground's texels are lit one by one while there are at most this many for each pixel.
const MOST_TEXELS_A_PIXEL: f64 = 1.25;
/// With more lamps than this in view, light is found at a quarter of the resolution, not at half.
const MANY_LAMPS: usize = 64;

/// How one frame's ground is drawn.
pub(super) struct Plan {
    seen: Rect,
    shaded: Rect,
    shade_density: f64,
    /// Of the picture that is drawn first.
    size: UVec2,
    /// Whether that picture is the lit texels of the art, or only the light on screen.
    by_texel: bool,
    relief: f32,
    coarseness: u32,
}

impl Plan {
    /// `None` if no ground is in view.
    pub fn new(gpu: &Gpu, land: &Land, view: &View, lamps: usize) -> Option<Self> {
        let extent = land.extent();
        let seen = view.seen_of(extent, 0.0)?.grown(0.1).whole_cells().overlap(extent)?;
        let focus = view.home.as_dvec2().clamp(seen.min, seen.max);
        let corner = |point: DVec2| DVec3::new(point.x, 0.0, point.y);
        let metres = view.least_height_at(corner(seen.min), corner(seen.max));
        let [.., finest] = SHADE_DENSITIES;
        let is_enough = |density: &f64| density * metres >= 0.75 * f64::from(view.size[1]);
        let shade_density = SHADE_DENSITIES.into_iter().find(is_enough).unwrap_or(finest);
        let shaded =
            Rect::round(focus, SHADED_REACH / shade_density).whole_cells().overlap(seen)?;

        let (texels, pixels) = (seen.size() * land.density.as_dvec2(), UVec2::from(view.size));
        let share =
            texels.element_product() / pixels.as_dvec2().element_product() / MOST_TEXELS_A_PIXEL;
        let fits = texels.max_element() <= gpu.limits.max_texture_dimension_2d.into();
        let by_texel = share <= 1.0 && fits;
        let coarseness = if lamps > MANY_LAMPS { 4 } else { 2 };
        let size =
            if by_texel { texels.as_uvec2() } else { pixels.map(|side| side.div_ceil(coarseness)) };
        // Relief has faded by the time that the other way, which has none, takes over.
        let relief = (2.5 * (1.0 - share)).clamp(0.0, 1.0) as f32;
        Some(Self { seen, shaded, shade_density, size, by_texel, relief, coarseness })
    }

    pub fn describe(&self, view: &View, stage: &mut Stage) {
        (stage.seen, stage.shaded) =
            (view.local_rect(self.seen), view.local_rect(self.shade_extent()));
        (stage.relief, stage.coarseness) = (self.relief, self.coarseness as f32);
    }

    /// The entry point that puts the ground on screen.
    pub fn fragment(&self) -> &'static str {
        if self.by_texel { "magnify" } else { "minify" }
    }

    /// Rounded up, so that a moving camera keeps its texture.
    fn shade_extent(&self) -> Rect {
        let size: DVec2 = (self.shaded.size() / 8.0).ceil() * 8.0;
        Rect { max: self.shaded.min + size, ..self.shaded }
    }
}

/// The pictures that the ground is drawn from.
#[derive(Default)]
pub(super) struct Painter {
    shade: Option<Texture>,
    painted: Option<Texture>,
}

impl Painter {
    /// Draws `silhouettes` shadows and lights the ground. Gives the binding `painted`.
    pub fn paint(
        &mut self,
        commands: &mut Commands<'_>,
        plan: &Plan,
        silhouettes: u32,
        variant: Variant,
        [of_land, shared]: [&[(&str, Resource)]; 2],
    ) -> Result<Resource> {
        let (usage, clear) = (TextureUsages::RENDER_ATTACHMENT, Some(wgpu::Color::TRANSPARENT));
        let shade = if silhouettes == 0 {
            commands.gpu.blank()
        } else {
            let size = (plan.shade_extent().size() * plan.shade_density).as_uvec2().into();
            let format = TextureFormat::Rgba8Unorm;
            let shade =
                commands.gpu.ensure(&mut self.shade, "sprites' shadows", size, format, usage)?;
            let darker = BlendComponent {
                src_factor: wgpu::BlendFactor::One,
                dst_factor: wgpu::BlendFactor::One,
                operation: BlendOperation::Max,
            };
            let blend = Some(BlendState { color: darker, alpha: darker });
            commands.render("silhouettes", &shade.view, clear, |pass| {
                pass.bind(
                    &CASTS,
                    Variant::default(),
                    Raster { blend, ..Raster::new(format) },
                    &[shared],
                )?;
                pass.draw(0..6, silhouettes);
                Ok(())
            })?;
            shade.into()
        };

        let largest = commands.gpu.limits.max_texture_dimension_2d;
        let room = match plan.by_texel {
            true => plan.size.map(|side| side.next_multiple_of(256).min(largest)),
            false => plan.size,
        };
        let painted =
            commands.gpu.ensure(&mut self.painted, "ground", room.into(), LIGHT_FORMAT, usage)?;
        let fragment = if plan.by_texel { "paint" } else { "illuminate" };
        commands.render("ground", &painted.view, clear, |pass| {
            let raster = Raster { vertex: "whole", fragment, ..Raster::new(LIGHT_FORMAT) };
            pass.bind(&GROUND, variant, raster, &[&[("shade", shade)], of_land, shared])?;
            pass.pass.set_scissor_rect(0, 0, plan.size.x, plan.size.y);
            pass.draw(0..3, 1);
            Ok(())
        })?;
        Ok(painted.into())
    }
}
