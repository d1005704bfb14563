//! What a spreading fire has done to the ground in view, as a texture that the ground samples.

use glam::{DVec2, IVec2, UVec2};
use wgpu::{TextureFormat, TextureUsages};

use super::view::Rect;
use crate::{
    base::error::Result,
    game::{
        grid::Cell,
        spread::{Burn, Wildfire},
    },
    render::gpu::{Gpu, Resource, Texture},
};

/// A cell blackens while the front goes this many metres. Being more than a cell, it makes the
/// filtered edge move evenly.
const CHARRING_METRES: f32 = 1.5;
/// Seconds for which embers glow on after a cell is out, unless it was doused.
const GLOW_SECONDS: f32 = 7.0;
const DOUSED_GLOW_SECONDS: f32 = 0.5;
/// With more cells than this across the view, a texel stands for several.
const MOST_TEXELS: u32 = 1024;
/// Cells past the view, since the ground's lookup is warped.
const MARGIN: f64 = 2.0;

/// How black a cell is, and how hot its embers are, each from 0 to 1.
fn scorch(wildfire: &Wildfire, burn: Burn) -> [f32; 2] {
    let (age, cooling) = ((wildfire.time() - burn.lit) as f32, (wildfire.time() - burn.out) as f32);
    let fuel = wildfire.map().fuel(burn.cell).filter(|_| cooling < GLOW_SECONDS);
    let Some(fuel) = fuel else { return [1.0, 0.0] };
    let speed = wildfire.front_velocity(burn.cell).map_or(fuel.spread, |front| front.speed);
    let charred = age * (speed / CHARRING_METRES).max(1.0 / (fuel.burn + GLOW_SECONDS));
    let mut heat = 1.0 - age / (fuel.burn + GLOW_SECONDS);
    if age - cooling < fuel.burn - 1e-3 {
        heat *= (1.0 - cooling / DOUSED_GLOW_SECONDS).min(1.0);
    }
    [charred.min(1.0), heat.max(0.0)]
}

/// `size` texels from `first`, row by row. Each shows the first of its 2^`shift` cells a side.
fn texels(wildfire: &Wildfire, first: IVec2, size: UVec2, shift: u32) -> Vec<[u8; 2]> {
    let texel = |burn| scorch(wildfire, burn).map(|share| (share * 255.0) as u8);
    let count = size.element_product();
    // By texel or by burnt cell, whichever are fewer.
    if wildfire.burns().len() > count as usize {
        let cells = (0..count).map(|index| {
            let cell = (first + UVec2::new(index % size.x, index / size.x).as_ivec2()) << shift;
            Cell::new(cell.x, cell.y)
        });
        return cells.map(|cell| wildfire.burn(cell).map_or([0; 2], texel)).collect();
    }
    let mut texels = vec![[0; 2]; count as usize];
    for burn in wildfire.burns() {
        let cell = IVec2::new(burn.cell.x, burn.cell.y);
        let place = ((cell >> shift) - first).as_uvec2();
        if place.cmplt(size).all() && cell >> shift << shift == cell {
            texels[(place.y * size.x + place.x) as usize] = texel(burn);
        }
    }
    texels
}

#[derive(Default)]
pub(super) struct ScorchMap(Option<Texture>);

impl ScorchMap {
    /// Returns the binding `scorch`, and the ground that it covers.
    pub fn upload(
        &mut self,
        gpu: &mut Gpu,
        wildfire: &Wildfire,
        seen: Rect,
    ) -> Result<(Resource, Rect)> {
        let seen = seen.grown(MARGIN);
        let stride = (seen.size().max_element() as u32).div_ceil(MOST_TEXELS).next_power_of_two();
        let shift = stride.ilog2();
        let first: IVec2 = seen.min.ceil().as_ivec2() >> shift;
        // Rounded up, so that a moving camera keeps its texture.
        let size = ((seen.max.as_ivec2() >> shift) - first + 1).as_uvec2();
        let size = size.map(|side| side.next_multiple_of(64));
        let texels = texels(wildfire, first, size, shift);
        let (format, usage) = (TextureFormat::Rg8Unorm, TextureUsages::COPY_DST);
        let texture = gpu.ensure(&mut self.0, "burnt ground", size.into(), format, usage)?;
        gpu.queue.write_texture(
            texture.view.texture().as_image_copy(),
            texels.as_flattened(),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(2 * size.x), ..Default::default() },
            texture.view.texture().size(),
        );
        let corner = |texel: DVec2| (first.as_dvec2() + texel - 0.5) * f64::from(stride);
        Ok((texture.into(), Rect { min: corner(DVec2::ZERO), max: corner(size.as_dvec2()) }))
    }
}
