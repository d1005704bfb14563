//! Where the pyramid's planes lie, on the screen and in their buffers.

use std::ops::Range;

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

/// Of one pyramid.
pub(super) const PLANES: u32 = 16;

/// What one pyramid must hold.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub rect: Rect,
    /// The lowest and the highest plane that any particle can reach.
    pub planes: [u32; 2],
    /// Whether plane 0 gets light without marks.
    pub unmarked: bool,
}

/// The planes of the pyramids for some rows of the picture. Those that no particle reaches have a
/// window but no room.
pub(super) struct PlaneLayout {
    pub extents: Vec<Extent>,
    pub planes: [Plane; 2 * PLANES as usize],
    pub sum_bytes: u64,
    pub mark_bytes: u64,
}

impl PlaneLayout {
    fn new(extents: Vec<Extent>) -> Self {
        let (mut sums, mut marks) = (0, 0);
        let planes = std::array::from_fn(|index| {
            let (pyramid, index) = (index / PLANES as usize, index as u32 % PLANES);
            let Some(&Extent { rect, planes: [lowest, highest], unmarked }) = extents.get(pyramid)
            else {
                return Plane { marks: marks as u32, ..Plane::default() };
            };
            let (first, size) = window(rect, index.saturating_sub(1));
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
            if (lowest..=highest).contains(&index) {
                sums += size.as_u64vec2().element_product();
                marks += words.as_u64vec2().element_product();
            }
            plane
        });
        Self { extents, planes, sum_bytes: sums * TEXEL_BYTES, mark_bytes: marks * 4 }
    }

    /// The sums of each plane that gets light without marks.
    pub fn unmarked_bytes(&self) -> impl Iterator<Item = Range<u64>> {
        self.planes.iter().filter(|plane| plane.unmarked != 0).map(|plane| {
            let first = u64::from(plane.sums);
            let end = first + UVec2::from(plane.size).as_u64vec2().element_product();
            first * TEXEL_BYTES..end * TEXEL_BYTES
        })
    }

    /// In bands of rows, each with at most about `most_bytes` of sums. The first extent holds the
    /// others.
    pub fn bands(extents: &[Extent], most_bytes: u64) -> Vec<Self> {
        let whole = extents[0].rect;
        // As if every pyramid covered every row, since in some bands they do.
        let tall = extents.iter().map(|extent| Extent { rect: whole, ..*extent });
        let count = Self::new(tall.collect()).sum_bytes.div_ceil(most_bytes) as i32;
        let rows = (whole.last.y - whole.first.y) / count + 1;
        let band = |top: i32| {
            let within = |corner: IVec2| {
                corner.with_y(corner.y.clamp(top, whole.last.y.min(top + rows - 1)))
            };
            let cut = |extent: &Extent| Extent {
                rect: Rect { first: within(extent.rect.first), last: within(extent.rect.last) },
                ..*extent
            };
            Self::new(extents.iter().map(cut).collect())
        };
        (whole.first.y..=whole.last.y).step_by(rows as usize).map(band).collect()
    }
}
