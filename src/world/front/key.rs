//! Names for the front's fires, by which the renderer knows them from frame to frame.

use glam::IVec2;

use super::effects::TOP_LEVEL;
use crate::game::grid::MAX_SIDE;

/// No two cells of one map agree in so many low bits of both x and y.
const BITS: u32 = MAX_SIDE.next_power_of_two().ilog2();
const PROP: u32 = 2 * (TOP_LEVEL + 1);
const _: () = assert!((PROP + 1) << (2 * BITS) <= 1 << 31);

#[derive(Clone, Copy)]
pub(super) struct FireKey(pub u32);

impl FireKey {
    pub fn of_block(block: IVec2, level: u32, is_flame: bool) -> Self {
        Self::new(2 * level + u32::from(is_flame), block)
    }

    pub fn of_prop(cell: IVec2) -> Self {
        Self::new(PROP, cell)
    }

    fn new(kind: u32, place: IVec2) -> Self {
        let low = place.as_uvec2() & ((1 << BITS) - 1);
        Self((kind << BITS | low.y) << BITS | low.x)
    }
}
