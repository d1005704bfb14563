//! What a camera drew.

use std::{fs::File, ops::Range, path::Path};

use bevy::prelude::*;

/// sRGB bytes.
#[derive(PartialEq)]
pub struct Picture {
    pub size: UVec2,
    pub bytes: Vec<u8>,
}

impl Picture {
    pub fn pixel(&self, x: u32, y: u32) -> Vec3 {
        let texel = &self.bytes[4 * (y * self.size.x + x) as usize..];
        Color::srgb_u8(texel[0], texel[1], texel[2]).to_linear().to_vec3()
    }

    /// The sum of linear red, green and blue.
    pub fn light(&self, columns: Range<u32>) -> Vec3 {
        columns.flat_map(|x| (0..self.size.y).map(move |y| self.pixel(x, y))).sum()
    }

    pub fn red(&self) -> f32 {
        self.light(0..self.size.x).x
    }

    /// The red of the left and of the right half.
    pub fn halves(&self) -> [f32; 2] {
        let middle = self.size.x / 2;
        [0..middle, middle..self.size.x].map(|columns| self.light(columns).x)
    }

    /// The column round which the red light lies.
    pub fn centre(&self) -> f32 {
        (0..self.size.x).map(|x| (x as f32 + 0.5) * self.light(x..x + 1).x).sum::<f32>()
            / self.red()
    }

    /// Writes it into the folder that `PYRELIGHT_PICTURES` names, if that is set.
    pub fn keep(&self, name: &str) {
        let Some(folder) = std::env::var_os("PYRELIGHT_PICTURES") else { return };
        let file = File::create(Path::new(&folder).join(name).with_extension("png")).unwrap();
        let mut encoder = png::Encoder::new(file, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_image_data(&self.bytes).unwrap();
    }
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, share: f32) {
    let is_near = (actual - expected).abs() <= share * expected.abs();
    assert!(is_near, "{actual} is not within {share} of {expected}");
}
