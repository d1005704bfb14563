//! Where the pyramid's planes lie, on the screen and in their buffers.

use glam::{IVec2, UVec2};

use crate::render::{layout::Plane, rect::Rect};

pub(super) const TEXEL_BYTES: u64 = 16;
/// A word of marks stands for this many texels, with a bit for each row.
pub(super) const MARK_SIZE: UVec2 = UVec2::new(8, 32);

/// The texels of one level that cover a rectangle of pixels, with the margin that the finer levels
/// and the blur read. Without its outermost texels it is a whole number of 2×2 blocks.
pub(super) fn window(rect: Rect, level: u32) -> (IVec2, UVec2) {
    let first = (((rect.first >> level) - 2) & -2) - 1;
    (first, ((((rect.last >> level) + 2) | 1) + 2 - first).as_uvec2())
}

/// The planes of one rectangle. Those that no particle reaches have a window but no room.
pub(super) struct PlaneLayout {
    pub rect: Rect,
    pub planes: [Plane; 16],
    pub sum_bytes: u64,
    pub mark_bytes: u64,
}

impl PlaneLayout {
    /// `unmarked` says that plane 0 gets light without marks.
    pub fn new(rect: Rect, [lowest, highest]: [u32; 2], unmarked: bool) -> Self {
        let (mut sums, mut marks) = (0, 0);
        let planes = std::array::from_fn(|index| {
            let (first, size) = window(rect, (index as u32).saturating_sub(1));
            // A strip reads the words to its right and below it too.
            let words = size / MARK_SIZE + UVec2::new(1, 2);
            let plane = Plane {
                first: first.into(),
                size: size.into(),
                sums: sums as u32,
                marks: marks as u32,
                mark_columns: words.x,
                unmarked: if unmarked && index == 0 { u32::MAX } else { 0 },
            };
            if (lowest..=highest).contains(&(index as u32)) {
                sums += size.as_u64vec2().element_product();
                marks += words.as_u64vec2().element_product();
            }
            plane
        });
        Self { rect, planes, sum_bytes: sums * TEXEL_BYTES, mark_bytes: marks * 4 }
    }

    /// The same in bands of rows, each with at most about `most_bytes` of sums.
    pub fn bands(rect: Rect, planes: [u32; 2], unmarked: bool, most_bytes: u64) -> Vec<Self> {
        let count = Self::new(rect, planes, unmarked).sum_bytes.div_ceil(most_bytes) as i32;
        let rows = (rect.last.y - rect.first.y) / count + 1;
        (rect.first.y..=rect.last.y)
            .step_by(rows as usize)
            .map(|top| Rect {
                first: rect.first.with_y(top),
                last: rect.last.with_y(rect.last.y.min(top + rows - 1)),
            })
            .map(|band| Self::new(band, planes, unmarked))
            .collect()
    }
}
