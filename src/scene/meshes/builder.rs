//! Gathers the parts of a model into one mesh, with a colour at each vertex.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};

use crate::{
    base::{
        error::{Error, Result},
        files,
        image::{Image, srgb_to_linear},
    },
    fire::{Mesh, mesh::check_triangle_count},
};

/// The colour of a part that has no material: pale wood.
pub(super) const PLAIN: Vec3 = Vec3::new(0.45, 0.3, 0.17);

pub(super) struct Builder<'a> {
    folder: &'a Path,
    used: &'a mut Vec<PathBuf>,
    positions: Vec<[f32; 3]>,
    colors: Vec<Vec3>,
    indices: Vec<u32>,
}

impl<'a> Builder<'a> {
    pub fn new(model: &'a Path, used: &'a mut Vec<PathBuf>) -> Self {
        let folder = model.parent().unwrap_or(Path::new(""));
        Self { folder, used, positions: Vec::new(), colors: Vec::new(), indices: Vec::new() }
    }

    /// The file that the model means by `written`, if there is one.
    pub fn find(&mut self, written: &str) -> Option<PathBuf> {
        let path = Some(files::resolve(self.folder, written)).filter(|path| path.is_file())?;
        self.used.push(path.clone());
        Some(path)
    }

    /// Fails unless so many more triangles and vertices are within the limit.
    pub fn check_room(&self, triangles: usize, vertices: usize) -> Result<()> {
        let vertices = self.positions.len().saturating_add(vertices);
        check_triangle_count((self.indices.len() / 3).saturating_add(triangles).max(vertices / 3))
    }

    /// `indices` count within `vertices`, which are each a position and a colour.
    pub fn add(&mut self, vertices: &[(Vec3, Vec3)], indices: &[u32]) -> Result<()> {
        self.check_room(indices.len() / 3, vertices.len())?;
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
            let count = vertices.len();
            return Err(Error::invalid(format!("a triangle names vertex {index} of {count}")));
        }
        let first = self.positions.len() as u32;
        self.indices.extend(indices.iter().map(|index| first + index));
        self.positions.extend(vertices.iter().map(|vertex| vertex.0.to_array()));
        self.colors.extend(vertices.iter().map(|vertex| vertex.1.max(Vec3::ZERO).min(Vec3::ONE)));
        Ok(())
    }

    pub fn finish(self) -> Result<Mesh> {
        let mut mesh = Mesh::new(&self.positions, &self.indices)?;
        mesh.colors = self.colors;
        Ok(mesh)
    }
}

/// The linear colour of a repeating texture, with `place` from its top left.
pub(super) fn texel(image: &Image, place: Vec2) -> Vec3 {
    let size = glam::UVec2::new(image.width(), image.height());
    let pixel = (place.fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
    let [r, g, b, _] = image.pixels()[(pixel.y * size.x + pixel.x) as usize];
    Vec3::from([r, g, b].map(|byte| srgb_to_linear(f32::from(byte) / 255.0)))
}
