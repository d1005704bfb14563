//! Motion vectors: the particles' velocities on screen, averaged by how much each is seen.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::{cell, settings::Flipbook};
use crate::{
    base::{camera::Camera, error::Result, image::Image},
    render::Particle,
};

/// The blur's radius is the cell's longer side over this.
const BLUR_DIVISOR: u32 = 64;
/// Motion fades out where the weight is below this share of the cell's mean.
const FAINT: f32 = 1e-3;

pub(super) struct Motion<'a> {
    flipbook: &'a Flipbook,
    /// In pixels from one cell to the next, padding included.
    cells: Vec<Vec<Vec2>>,
}

impl<'a> Motion<'a> {
    pub fn new(flipbook: &'a Flipbook) -> Self {
        Self { flipbook, cells: Vec::new() }
    }

    /// `camera` sees the cell without its padding, and the next cell is `seconds` later.
    pub fn add_cell(&mut self, particles: &[Particle], camera: &Camera, seconds: f64) {
        let [width, height] = self.flipbook.cell;
        let padding = Vec2::splat(self.flipbook.padding as f32);
        // Motion × weight, and weight.
        let mut sums = vec![Vec3::ZERO; (width * height) as usize];
        for particle in particles {
            let step = Vec3::from(particle.velocity).as_dvec3() * seconds;
            let ends = [particle.position, (DVec3::from(particle.position) + step).into()];
            let [Some(from), Some(to)] = ends.map(|end| camera.project(end).map(Vec2::from)) else {
                continue;
            };
            let at = from + padding;
            if (0.0..width as f32).contains(&at.x) && (0.0..height as f32).contains(&at.y) {
                // Dark smoke counts too, by what it hides.
                let strength = Vec3::from(particle.color).max_element().max(0.1);
                let weight = particle.alpha * particle.weight * particle.size.powi(2) * strength;
                sums[(at.y as u32 * width + at.x as u32) as usize] +=
                    (to - from).extend(1.0) * weight;
            }
        }
        let radius = (width.max(height) / BLUR_DIVISOR).max(1) as usize;
        // Three box blurs each way are close to a Gaussian.
        for length in [width, height].repeat(3) {
            sums = blurred_and_transposed(&sums, length as usize, radius);
        }
        let mean = sums.iter().map(|sum| sum.z).sum::<f32>() / sums.len() as f32;
        let floor = (FAINT * mean).max(f32::MIN_POSITIVE);
        self.cells.push(sums.iter().map(|sum| sum.xy() / (sum.z + floor)).collect());
    }

    /// The sheet, and the pixels of motion that 127 steps stand for.
    pub fn finish(self) -> Result<(Image, f32)> {
        let largest = self.cells.iter().flatten().map(|motion| motion.abs().max_element());
        let scale = largest.fold(1e-3, f32::max);
        let [width, height] = self.flipbook.cell;
        let mut sheet = cell::blank(self.flipbook.size())?;
        for (index, motions) in (0..).zip(&self.cells) {
            let byte = |pixels: f32| (128.0 + 127.0 * pixels / scale).round() as u8;
            let pixels = motions.iter().map(|it| [byte(it.x), byte(it.y), 0, 255]).collect();
            let image = Image::new(width, height, pixels)?;
            cell::paste(&image, &mut sheet, self.flipbook.corner(index));
        }
        Ok((sheet, scale))
    }
}

/// Sums along rows of `length`, which become columns.
fn blurred_and_transposed(values: &[Vec3], length: usize, radius: usize) -> Vec<Vec3> {
    let window = move |row: &[Vec3], x: usize| -> Vec3 {
        row[x.saturating_sub(radius)..(x + radius + 1).min(length)].iter().sum()
    };
    (0..length).flat_map(|x| values.chunks(length).map(move |row| window(row, x))).collect()
}
