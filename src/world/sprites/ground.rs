//! Lighting the ground: in texture space when close, and in screen space at reduced resolution
//! when its texels outnumber the pixels.

use glam::{DVec2, DVec3, UVec2};
use wgpu::{BlendComponent, BlendOperation, BlendState, TextureFormat, TextureUsages};

use super::{
    shaders::{GROUND, Globals, SILHOUETTES},
    tilemap::GpuTilemap,
    view::{Rect, View},
};
use crate::{
    base::error::Result,
    render::gpu::{Commands, Gpu, Raster, Resource, Texture, Variant},
};

/// Linear HDR colour, for the lit ground and the finished layer.
pub(super) const LIGHT_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// The resolutions that the shadow mask of sprites may have, in texels a metre.
const MASK_DENSITIES: [f64; 3] = [6.0, 12.0, 24.0];
/// How far the shadow mask extends from the middle of the view, in texels.
const MASK_RADIUS: f64 = 960.0;
/// The ground's texels are lit in texture space while there are at most this many for each pixel.
const MOST_TEXELS_A_PIXEL: f64 = 1.25;
/// With more lights than this in view, screen-space lighting runs at quarter resolution, not half.
const MANY_LAMPS: usize = 64;

/// How one frame's ground is drawn.
pub(super) struct GroundPlan {
    pub seen: Rect,
    shaded: Rect,
    mask_density: f64,
    /// The size of the lighting pass's target.
    size: UVec2,
    /// Whether that target holds lit texels of the ground, or only the light at each pixel.
    in_texture_space: bool,
    relief: f32,
    coarseness: u32,
}

impl GroundPlan {
    /// `None` if no ground is in view.
    pub fn new(gpu: &Gpu, tilemap: &GpuTilemap, view: &View, lights: usize) -> Option<Self> {
        let extent = tilemap.extent();
        let seen = view.visible_part(extent, 0.0)?.grown(0.1).whole_cells().intersection(extent)?;
        let focus = view.origin_cell.as_dvec2().clamp(seen.min, seen.max);
        let corner = |point: DVec2| DVec3::new(point.x, 0.0, point.y);
        let metres = view.least_height_at(corner(seen.min), corner(seen.max));
        let [.., finest] = MASK_DENSITIES;
        let is_enough = |density: &f64| density * metres >= 0.75 * f64::from(view.size[1]);
        let mask_density = MASK_DENSITIES.into_iter().find(is_enough).unwrap_or(finest);
        let shaded =
            Rect::around(focus, MASK_RADIUS / mask_density).whole_cells().intersection(seen)?;

        let (texels, pixels) = (seen.size() * tilemap.density.as_dvec2(), UVec2::from(view.size));
        let share =
            texels.element_product() / pixels.as_dvec2().element_product() / MOST_TEXELS_A_PIXEL;
        let fits = texels.max_element() <= gpu.limits.max_texture_dimension_2d.into();
        let in_texture_space = share <= 1.0 && fits;
        let coarseness = if lights > MANY_LAMPS { 4 } else { 2 };
        let size = if in_texture_space {
            texels.as_uvec2()
        } else {
            pixels.map(|side| side.div_ceil(coarseness))
        };
        // Screen-space lighting has no normal mapping, so fade that out before the switch.
        let relief = (2.5 * (1.0 - share)).clamp(0.0, 1.0) as f32;
        Some(Self { seen, shaded, mask_density, size, in_texture_space, relief, coarseness })
    }

    pub fn write_uniforms(&self, view: &View, globals: &mut Globals) {
        (globals.seen, globals.shaded) =
            (view.local_rect(self.seen), view.local_rect(self.mask_extent()));
        (globals.relief, globals.coarseness) = (self.relief, self.coarseness as f32);
    }

    /// The entry point that puts the ground on screen.
    pub fn fragment(&self) -> &'static str {
        if self.in_texture_space { "magnify" } else { "minify" }
    }

    /// Rounded up, so that a moving camera keeps its texture.
    fn mask_extent(&self) -> Rect {
        let size: DVec2 = (self.shaded.size() / 8.0).ceil() * 8.0;
        Rect { max: self.shaded.min + size, ..self.shaded }
    }
}

/// The render targets of the shadow mask and of the ground's lighting.
#[derive(Default)]
pub(super) struct GroundPasses {
    shadow_mask: Option<Texture>,
    lit_ground: Option<Texture>,
}

impl GroundPasses {
    /// Draws the shadow mask and lights the ground. Returns the binding `lit_ground`.
    pub fn render(
        &mut self,
        commands: &mut Commands<'_>,
        plan: &GroundPlan,
        silhouettes: u32,
        variant: &Variant,
        [map_bindings, shared]: [&[(&str, Resource)]; 2],
    ) -> Result<Resource> {
        let (usage, clear) = (TextureUsages::RENDER_ATTACHMENT, Some(wgpu::Color::TRANSPARENT));
        let shadow_mask = if silhouettes == 0 {
            commands.gpu.blank()
        } else {
            let size = (plan.mask_extent().size() * plan.mask_density).as_uvec2().into();
            let format = TextureFormat::Rgba8Unorm;
            let shadow_mask = commands.gpu.ensure(
                &mut self.shadow_mask,
                "sprites' shadows",
                size,
                format,
                usage,
            )?;
            let darker = BlendComponent {
                src_factor: wgpu::BlendFactor::One,
                dst_factor: wgpu::BlendFactor::One,
                operation: BlendOperation::Max,
            };
            let blend = Some(BlendState { color: darker, alpha: darker });
            commands.render("silhouettes", &shadow_mask.view, clear, |pass| {
                pass.bind(
                    &SILHOUETTES,
                    &Variant::default(),
                    Raster { blend, ..Raster::new(format) },
                    &[shared],
                )?;
                pass.draw(0..6, silhouettes);
                Ok(())
            })?;
            shadow_mask.into()
        };

        let largest = commands.gpu.limits.max_texture_dimension_2d;
        let capacity = match plan.in_texture_space {
            true => plan.size.map(|side| side.next_multiple_of(256).min(largest)),
            false => plan.size,
        };
        let lit_ground = commands.gpu.ensure(
            &mut self.lit_ground,
            "ground",
            capacity.into(),
            LIGHT_FORMAT,
            usage,
        )?;
        let fragment = if plan.in_texture_space { "light_texels" } else { "light_pixels" };
        commands.render("ground", &lit_ground.view, clear, |pass| {
            let raster = Raster { vertex: "cover_target", fragment, ..Raster::new(LIGHT_FORMAT) };
            pass.bind(
                &GROUND,
                variant,
                raster,
                &[&[("shadow_mask", shadow_mask)], map_bindings, shared],
            )?;
            pass.pass.set_scissor_rect(0, 0, plan.size.x, plan.size.y);
            pass.draw(0..3, 1);
            Ok(())
        })?;
        Ok(lit_ground.into())
    }
}
