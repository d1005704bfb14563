//! Bit rows that tell a straight jump where to stop, many cells at a time.

use super::{
    direction::{bit, turn},
    spot::Spot,
};

/// For each straight direction, one bit a cell: set at walls and at jump points.
///
/// Each plane is laid out along its own direction, so every scan is a count of trailing zeros.
#[derive(Clone)]
pub(super) struct Stops {
    /// East, south, west, north.
    planes: [Vec<u8>; 4],
    columns: usize,
    rows: usize,
}

/// The turns that a walker going straight in `direction` must try at a cell with these `moves`:
/// those into an opening that a wall hid from the cell before.
pub(super) const fn forced_turns(direction: usize, moves: u8) -> u8 {
    const fn side(direction: usize, moves: u8, sign: isize) -> u8 {
        let (ahead, aside, behind) =
            (turn(direction, sign), turn(direction, 2 * sign), turn(direction, 3 * sign));
        if moves & bit(aside) != 0 && moves & bit(behind) == 0 {
            bit(aside) | bit(ahead)
        } else {
            0
        }
    }
    side(direction, moves, 1) | side(direction, moves, -1)
}

/// For each set of moves, the planes in which such a cell is a stop.
const PLANES_STOPPED: [u8; 256] = {
    let mut table = [0; 256];
    let mut entry = 0;
    while entry < 256 * 4 {
        let (moves, plane) = (entry / 4, entry % 4);
        if moves == 0 || forced_turns(2 * plane, moves as u8) != 0 {
            table[moves] |= 1 << plane;
        }
        entry += 1;
    }
    table
};

impl Stops {
    pub fn new(moves: &[u8], columns: usize) -> Self {
        // Eight spare bytes let a scan read a whole word anywhere.
        let planes = std::array::from_fn(|_| vec![0; moves.len() / 8 + 9]);
        let mut stops = Self { planes, columns, rows: moves.len() / columns };
        for (y, row) in (0..).zip(moves.chunks_exact(columns)) {
            for (x, &moves) in (0..).zip(row) {
                if PLANES_STOPPED[usize::from(moves)] != 0 {
                    stops.set(Spot { x, y }, moves);
                }
            }
        }
        stops
    }

    /// Records that the cell at `spot` has these `moves`.
    #[inline]
    pub fn set(&mut self, spot: Spot, moves: u8) {
        let stopped = PLANES_STOPPED[usize::from(moves)];
        for plane in 0..4 {
            let position = self.position(2 * plane, spot);
            let byte = &mut self.planes[plane][position / 8];
            *byte = *byte & !(1 << (position % 8)) | (stopped >> plane & 1) << (position % 8);
        }
    }

    /// The place of `spot` in the plane of a straight `direction`. A move that way adds one.
    #[inline]
    pub fn position(&self, direction: usize, spot: Spot) -> usize {
        let (x, y) = (spot.x as usize, spot.y as usize);
        let forward =
            if direction.is_multiple_of(4) { y * self.columns + x } else { x * self.rows + y };
        if direction < 4 { forward } else { self.columns * self.rows - 1 - forward }
    }

    /// The number of moves from `position` to the next stop. The border ensures that there is one.
    #[inline]
    pub fn distance(&self, direction: usize, position: usize) -> usize {
        let plane = &self.planes[direction / 2];
        let mut next = position + 1;
        loop {
            let bytes =
                plane[next / 8..next / 8 + 8].try_into().expect("the range is eight bytes long");
            let word = u64::from_le_bytes(bytes) >> (next % 8);
            if word != 0 {
                return next - position + word.trailing_zeros() as usize;
            }
            next += 56;
        }
    }
}
