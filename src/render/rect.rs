//! Rectangles of pixels.

use glam::IVec2;

/// Pixels from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rect {
    pub first: IVec2,
    pub last: IVec2,
}

impl Rect {
    pub fn covering(size: [u32; 2]) -> Self {
        Self { first: IVec2::ZERO, last: glam::UVec2::from(size).as_ivec2() - 1 }
    }

    pub fn union(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    pub fn scissor(self, pass: &mut wgpu::RenderPass<'_>) {
        let (first, size) = (self.first.as_uvec2(), (self.last - self.first + 1).as_uvec2());
        pass.set_scissor_rect(first.x, first.y, size.x, size.y);
    }
}
