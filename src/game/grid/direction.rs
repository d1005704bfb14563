//! The eight moves, numbered clockwise from east. Even ones are straight. A set of moves is a byte.

use super::Cell;

/// The offset of each direction.
pub(super) const OFFSETS: [(i32, i32); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// `direction`, turned clockwise by `eighths` of a full turn.
#[inline]
pub(super) const fn turn(direction: usize, eighths: isize) -> usize {
    direction.wrapping_add_signed(eighths) % 8
}

/// The set that holds `direction` alone.
#[inline]
pub(super) const fn bit(direction: usize) -> u8 {
    1 << direction
}

/// The move by `step`, whose coordinates are −1, 0 or 1, as a set: empty if `step` is zero.
#[inline]
pub(super) fn bit_of(step: Cell) -> u8 {
    const BITS: [u8; 9] = [bit(5), bit(6), bit(7), bit(4), 0, bit(0), bit(3), bit(2), bit(1)];
    BITS[(3 * step.y + step.x + 4) as usize]
}

/// The directions in `set`.
#[inline]
pub(super) fn each(mut set: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let direction = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(direction)
    })
}

/// What each direction adds to an index into rows of `stride` cells.
#[inline]
pub(super) fn index_steps(stride: usize) -> [isize; 8] {
    OFFSETS.map(|(dx, dy)| dy as isize * stride as isize + dx as isize)
}

/// The legal moves from an open cell with these `open` neighbours: a diagonal needs both its sides.
#[inline]
pub(super) const fn legal_moves(open: u8) -> u8 {
    const STRAIGHT: u8 = 0b0101_0101;
    open & (STRAIGHT | (open.rotate_left(1) & open.rotate_right(1)))
}
