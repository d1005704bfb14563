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

    /// The pixels that it reaches when it is scaled up `by` a factor, to a picture of `size`.
    pub fn enlarged(self, by: u32, size: [u32; 2]) -> Self {
        let (by, blur) = (by as i32, by as i32 / 2);
        let last = ((self.last + 1) * by - 1 + blur).min(Self::covering(size).last);
        Self { first: (self.first * by - blur).max(IVec2::ZERO), last }
    }

    pub fn scissor(self, pass: &mut wgpu::RenderPass<'_>) {
        let (first, size) = (self.first.as_uvec2(), (self.last - self.first + 1).as_uvec2());
        pass.set_scissor_rect(first.x, first.y, size.x, size.y);
    }
}
