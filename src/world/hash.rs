//! Random bits that stay with a cell from frame to frame.

use glam::IVec2;

/// Hashes the coordinates of a cell.
pub(super) fn cell_hash(cell: IVec2) -> u32 {
    let bits = (cell.x as u32).wrapping_add((cell.y as u32).wrapping_mul(0x9e37_79b9));
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x21f0_aaad);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x735a_2d97);
    bits ^ (bits >> 15)
}

/// Four numbers from 0 to 1 that stay with a cell.
pub(super) fn cell_draws(cell: IVec2) -> [f32; 4] {
    cell_hash(cell).to_le_bytes().map(|byte| f32::from(byte) / 255.0)
}
