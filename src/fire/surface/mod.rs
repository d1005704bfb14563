//! Meshes and pictures as tables, from which a birth finds its place in constant time.

mod alias;
mod entries;
mod outline;
mod patches;
mod picture;

use glam::Vec3;

use self::entries::{Entry, by_area};
use super::effect::Shape;

pub(crate) struct Surface {
    entries: Vec<Entry>,
    /// Those of a mesh; none for a picture.
    vertices: Vec<Vec3>,
    is_curve: bool,
}

impl Surface {
    /// `None` unless `shape` is a mesh or a picture.
    pub fn of(shape: &Shape) -> Option<Self> {
        let is_curve = shape.geometry().draws == 1;
        let (entries, vertices) = match shape {
            Shape::Mesh { mesh: Some(mesh), patches, radius, scale, .. } => {
                let entries = match patches {
                    0 => by_area(mesh),
                    &count => patches::entries(mesh, count, radius.mean / scale),
                };
                (entries, mesh.positions.clone())
            }
            Shape::Image { image: Some(image), outline, .. } => {
                let size = Vec3::from(shape.geometry().measures.mean).truncate();
                let pixels = picture::Pixels::new(image, size);
                (if *outline { outline::entries(&pixels) } else { pixels.entries() }, Vec::new())
            }
            _ => return None,
        };
        Some(Self { entries, vertices, is_curve })
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The entries, and then the vertices.
    pub fn texels(&self) -> Vec<[u32; 4]> {
        let vertices = self.vertices.iter().map(|v| v.extend(0.0).to_array().map(f32::to_bits));
        bytemuck::cast_slice(&self.entries).iter().copied().chain(vertices).collect()
    }

    /// About where the draws `u` put a birth, before the shape's `scale`.
    pub fn place(&self, u: Vec3) -> Vec3 {
        entries::place(&self.entries, &self.vertices, self.is_curve, u)
    }
}
